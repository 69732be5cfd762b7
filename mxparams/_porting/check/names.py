"""What a dotted name means, asked of the package itself."""

import difflib
import inspect
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

import mxparams
from mxparams import _absent
from mxparams._porting.check.findings import UNSUPPORTED, WARNING, Remark
from mxparams._porting.old_numpy import removed_names
from mxparams.ops.errors import LeftOut

Dotted = tuple[str, ...]

# The roots of the names that are followed. `F` is `mx.nd` or `mx.sym`, as in `hybrid_forward`.
MXNET, NUMPY, EITHER = "mxnet", "numpy", "F"
_REFUSAL = "Not supported: "  # how the docstring of a function that only raises begins
_REMOVED_FROM_NUMPY = removed_names(np)


class Meaning(NamedTuple):
    """The object behind a name, if it is known, and what is wrong with using it."""

    value: Any = None
    remark: Remark | None = None
    exists: bool = True  # whether it can at least be imported


def readings(dotted: Dotted) -> list[Dotted]:
    """The name itself or, for one under `F`, that in `mx.sym` and that in `mx.nd`."""
    return [(MXNET, side, *dotted[1:]) for side in ("sym", "nd")] if dotted[0] == EITHER else [dotted]


def are_both_front_ends(*dotted: Dotted | None) -> bool:
    """Whether these are `mx.nd` and `mx.sym`, under any of their names."""
    found = [meaning(each).value for name in dotted if name for each in readings(name)]
    return all(any(value is module for value in found) for module in (mxparams.nd, mxparams.sym))


@cache
def meaning(dotted: Dotted) -> Meaning:
    """Look a name up. Only mxparams's own modules are imported for that."""
    root, *rest = dotted
    if root == NUMPY:
        return Meaning(remark=_numpy_remark(rest[0]) if len(rest) == 1 else None)
    if root == EITHER:
        in_graph, eager = map(meaning, readings(dotted))
        is_better = not in_graph.exists or (in_graph.remark and not eager.remark)
        return eager if eager.exists and is_better else in_graph
    if not rest:
        return Meaning(mxparams)
    parent = meaning(dotted[:-1])
    if parent.remark:
        return parent
    if not (inspect.ismodule(parent.value) or inspect.isclass(parent.value)):
        return Meaning()
    return _member(parent.value, rest[-1])


def _member(parent: Any, name: str) -> Meaning:
    try:
        value = _attribute(parent, name)
    except AttributeError as error:
        return Meaning(None, Remark(UNSUPPORTED, _why_missing(parent, name, error)), exists=False)
    except (ImportError, mxparams.MXNetError) as error:  # an extra is missing
        return Meaning(None, Remark(WARNING, str(error)))
    if isinstance(value, _absent.Absent):
        return Meaning(value, Remark(UNSUPPORTED, f"not supported; {_absent.advice(value)}"))
    if inspect.ismodule(value) and not value.__name__.startswith("mxparams"):
        return Meaning()  # such as the `np` that one of our modules imports
    return Meaning(value, refusal(value))


def _attribute(parent: Any, name: str) -> Any:
    try:
        return getattr(parent, name)
    except AttributeError:
        if not hasattr(parent, "__path__") or name.startswith("__"):
            raise
        try:
            return import_module(f"{parent.__name__}.{name}")
        except ModuleNotFoundError:
            pass
        raise


def _why_missing(parent: Any, name: str, error: AttributeError) -> str:
    if isinstance(error, LeftOut) and (family := str(error).partition(": ")[2]):
        return family
    in_mxnet = inspect.ismodule(parent) and name in _absent.mxnet_names(parent.__name__)
    if in_mxnet or isinstance(error, LeftOut):
        return "MXNet has it, but mxparams does not; remove it, or copy it into your code"
    similar = difflib.get_close_matches(name, dir(parent), 1, 0.8)
    hint = f"did you mean {similar[0]}?" if similar else "is it from a plugin, a fork or another version?"
    return f"not in mxparams, nor public in MXNet 1.9.1; {hint}"


def refusal(function: Any) -> Remark | None:
    """The remark on a function that is there only to say that it is not supported."""
    summary = (function.__doc__ or "").partition("\n")[0] if inspect.isfunction(function) else ""
    if summary.startswith(_REFUSAL):
        return Remark(UNSUPPORTED, f"not supported: {summary.removeprefix(_REFUSAL).rstrip('.')}")
    return None


@cache
def refused_methods() -> dict[str, Remark]:
    """Methods that only refuse. Their names are MXNet's own, so the object's type need not be known."""
    classes = (mxparams.nd.NDArray, mxparams.sym.Symbol, mxparams.gluon.HybridBlock)
    return {
        name: remark for cls in classes for name, method in vars(cls).items() if (remark := refusal(method))
    }


def _numpy_remark(name: str) -> Remark | None:
    if name in _REMOVED_FROM_NUMPY:
        new = f" (now np.{_REMOVED_FROM_NUMPY[name]})" if _REMOVED_FROM_NUMPY[name] else ""
        return Remark(WARNING, f"removed from NumPy{new}; `mxparams run` and install() restore it")
    if not hasattr(np, name) and name != "matlib":  # that module is there once it is imported
        return Remark(WARNING, f"NumPy {np.__version__} does not have it")
    return None


def public_names(dotted: Dotted) -> list[str]:
    """What `from MODULE import *` gives, and what more it gives in MXNet."""
    module = meaning(dotted).value
    if not inspect.ismodule(module):
        return []
    given = getattr(module, "__all__", None) or [name for name in dir(module) if name[0] != "_"]
    return sorted({*given, *_absent.mxnet_names(module.__name__)} - {"np", "numpy"})  # those stay NumPy's
