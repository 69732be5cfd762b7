"""Operators on arrays as such: arithmetic, reductions, shapes, indexing and linear algebra."""
