"""`mxparams check`: what in some MXNet code is not supported, found without running or importing it."""

from mxparams.porting.check.findings import report
from mxparams.porting.check.walking import check

__all__ = ["check", "report"]
