"""Faster forms for NumPy."""
