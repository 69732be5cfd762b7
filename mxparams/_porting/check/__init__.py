"""`mxparams check`: what in some MXNet code is not supported, found without running or importing it."""

from mxparams._porting.check.findings import report
from mxparams._porting.check.walking import check

__all__ = ["check", "report"]
