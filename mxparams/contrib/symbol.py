"""Another name for `mx.sym.contrib`, which replaces this module as it is imported."""

import sys
from importlib import import_module

sys.modules[__name__] = import_module("mxparams.symbol.contrib")
