"""The Param classes. Each gets its fields, setters and getters from its operator's declaration in `ops`.

The two below are written out for their examples. The others are made when they are first asked for.
`params.pyi` shows them all in full.
"""

from typing import Any

from mxparams.javaapi.param import Param, derived
from mxparams.javaapi.signatures import function_names, signature_of


@derived
class MakeLossParam(Param):
    """Makes any array a loss.

    param = MakeLossParam(error).setGrad_scale(2.0).setNormalization("batch")
    loss = execute(param)[0]
    """


@derived
class IdentityAttachKLSparseRegParam(Param):
    """Keeps the units of a sigmoid layer mostly silent.

    The Param keeps `moving_avg` from run to run; `setMoving_avg` shares one between Params.

    param = IdentityAttachKLSparseRegParam(hidden).setSparseness_target(0.05).setPenalty(0.01)
    code = execute(param)[0]
    """


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [f"{function}Param" for function in function_names() if signature_of(function).has_param_class]
    function = name.removesuffix("Param")
    if function == name or function not in function_names():
        raise AttributeError(f"javaapi has no attribute {name!r}")
    if not signature_of(function).has_param_class:
        raise AttributeError(f"there is no {name}: NDArray.{function} takes its few arguments directly")
    return globals().setdefault(name, derived(type(name, (Param,), {"__module__": __name__})))
