"""Running code that was written for MXNet: the `mxnet` alias and the command line."""
