"""The names that scripts import from `mxnet.base`."""

from typing import Any

import numpy as np

from mxparams import _absent
from mxparams.ops.errors import MXNetError, Unsupported
from mxparams.version import MXNET_VERSION

__all__ = ["MXNetError", "NotImplementedForSymbol", "integer_types", "numeric_types", "string_types"]
__version__ = MXNET_VERSION

string_types = (str,)
integer_types = (int, np.integer)
numeric_types = (float, int, np.generic)
mx_real_t = np.float32

_C_INTERFACE = {
    "_LIB", "check_call", "c_array", "c_str", "c_str_array", "mx_uint", "mx_float",
    "NDArrayHandle", "SymbolHandle"
}  # fmt: skip


class NotImplementedForSymbol(Unsupported):
    """Something was asked of a Symbol that only an NDArray can do."""

    def __init__(self, function: Any, alias: str | None = None, *args: Any) -> None:
        what = alias or getattr(function, "__name__", function)
        super().__init__(what if " " in what else f"{what} works on an NDArray only: a Symbol has no values")


def py_str(text: bytes | str) -> str:
    """Text from UTF-8 bytes."""
    return text if isinstance(text, str) else text.decode()


def data_dir() -> str:
    """The folder for downloaded models and data sets."""
    from mxparams._formats import download  # it brings in the network modules

    return download.data_dir()


def _as_list(value: Any) -> Any:
    """Private in MXNet too, yet scripts import it."""
    return value if isinstance(value, list | tuple) else [value]


def __getattr__(name: str) -> Any:
    if name in _C_INTERFACE:
        return _absent.Absent(f"mxnet.base.{name}", "it belongs to MXNet's C library")
    raise _absent.missing(__name__, name)
