"""All Param classes. Two are written out; the others are derived when they are first asked for.

`params.pyi` shows those to editors.
"""

from typing import Any

from mxparams.javaapi.loss_params import IdentityAttachKLSparseRegParam, MakeLossParam  # noqa: F401
from mxparams.javaapi.param import derive
from mxparams.javaapi.signatures import function_names, signature_of


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [f"{function}Param" for function in function_names() if signature_of(function).has_param_class]
    function = name.removesuffix("Param")
    if function == name or function not in function_names():
        raise AttributeError(f"javaapi has no attribute {name!r}")
    if not signature_of(function).has_param_class:
        raise AttributeError(f"there is no {name}: NDArray.{function} takes its few arguments directly")
    return globals().setdefault(name, derive(function))
