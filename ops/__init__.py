"""What operators compute: raw NumPy or CuPy arrays in and out."""
