"""Loops for numba. Importing any of them imports numba, so that waits for `jit.pays_off`."""
