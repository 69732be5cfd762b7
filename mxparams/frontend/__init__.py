"""What `mx.nd` and `mx.sym` have in common, written once."""
