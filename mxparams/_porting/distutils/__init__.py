"""Stands in for `distutils` where Python no longer has it. Only `distutils.version` is offered."""
