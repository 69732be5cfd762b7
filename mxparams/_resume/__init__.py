"""Exact resume: all that a run needs to go on as if it had never stopped.

`fit` and `trainer` say what a Module and a Trainer save, `snapshots` makes plain data of each part,
`checkpoints` finds and pairs the files, and `archive` is the `.resume` format.
"""
