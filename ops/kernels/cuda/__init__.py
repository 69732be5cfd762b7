"""Fused kernels for CuPy."""
