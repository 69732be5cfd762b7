"""The few functions in which networks spend their time. Layers call them, and kernels attach to them.

Each is a plain function on `xp`, its reference. `ops/kernels/table.py` lists the faster forms.
"""
