"""Sparse storage, and the forms that operators take on it."""
