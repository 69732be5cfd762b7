"""Operators that sample, crop and compare images."""
