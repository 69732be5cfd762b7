"""Losses and regularizers: operators that start a gradient of their own."""
