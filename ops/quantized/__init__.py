"""The operators of int8 graphs. Whole numbers travel with the range of the real ones they stand for."""
