"""Saved arrays into parameters. All is checked first, so a file that does not fit changes nothing."""

import difflib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from mxparams import ndarray as nd
from mxparams._formats.files import FilePath, local_path
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context, cpu
from mxparams.executor.devices import device_of
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.parameter.first_values import context_list, merged_shape
from mxparams.gluon.utils import _brief_print_list
from mxparams.ndarray import NDArray
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.errors import kind_of

if TYPE_CHECKING:
    from mxparams.gluon.parameter.variable import Parameter

Named = Mapping[str, "Parameter"]
Arrays = Mapping[str, NDArray]


def read(filename: FilePath) -> dict[str, NDArray]:
    """The named arrays in a file."""
    arrays = nd.load(filename) or {}
    expect(isinstance(arrays, dict), f"{local_path(filename)} holds a list of arrays, without their names")
    return arrays


def check_names(params: Named, arrays: Arrays, source: str, allow_missing: bool, ignore_extra: bool) -> None:
    """Refuse parameters without an array, and the reverse. A shared parameter needs only one of its names."""
    covered = {params[name] for name in arrays if name in params}
    missing = [name for name, param in params.items() if param not in covered]
    extra = [name for name in arrays if name not in params]
    if missing and not allow_missing:
        raise Mismatch(
            f"Parameter '{missing[0]}'{_and_others(missing)} is missing in {source}, which has "
            f"{_candidates(missing[0], extra or list(arrays))}. allow_missing=True loads the rest"
        )
    if extra and not ignore_extra:
        raise Mismatch(
            f"Parameter '{extra[0]}'{_and_others(extra)} of {source} is not in the network, which has "
            f"{_candidates(extra[0], missing or list(params))}. ignore_extra=True loads the rest"
        )


@unwrapping
def assign(params: Named, arrays: Arrays, source: str, ctx: Any, cast_dtype: bool, dtype_source: str) -> None:
    """Give each parameter the array of its name, if there is one."""
    if cast_dtype and dtype_source not in ("current", "saved"):
        raise Mismatch(f"dtype_source {dtype_source!r} is not 'current' or 'saved'")
    accepted = {}
    for name, array in arrays.items():
        if name in params:
            what = f"Parameter '{name}' cannot be loaded from {source}"
            _check_array(params[name], array, cast_dtype, what)
            accepted[params[name]] = array, _destination(params[name], ctx, what)
    for param, (array, contexts) in accepted.items():
        if cast_dtype and dtype_source == "saved" and as_dtype(param.dtype) != array.dtype:
            param.cast(array.dtype)
        array = array.detach().astype(param.dtype or array.dtype, copy=False)
        if array.stype != param._stype:
            array = array.tostype(param._stype)
        if param._data is None:
            param._shape = array.shape
            param._init_impl(array, contexts)
        else:
            param.set_data(array)


def _check_array(param: "Parameter", array: Any, cast_dtype: bool, what: str) -> None:
    expect(isinstance(array, NDArray), f"{what}: its value is {kind_of(array)}, not an NDArray")
    expect(
        merged_shape(param.shape or None, array.shape) == array.shape,
        f"{what}: the network's shape is {param.shape}, but the saved shape is {array.shape}",
    )
    if param.dtype and not cast_dtype:
        own, saved = as_dtype(param.dtype), as_dtype(array.dtype)
        if own != saved:
            raise Mismatch(f"{what}: its dtype is {own}, but {saved} was saved. cast_dtype=True converts it")


def _destination(param: "Parameter", ctx: Any, what: str) -> list[Context]:
    if param._data is None and not param._deferred_init:
        contexts = context_list(ctx or cpu())
    else:
        contexts = param.list_ctx()
        if ctx is not None and set(context_list(ctx)) != set(contexts):
            raise Mismatch(f"{what} to {ctx}: it was initialized on {contexts}. reset_ctx() moves it")
    for context in contexts:
        device_of(context)  # raises for a GPU that does not exist
    return contexts


def _and_others(names: list[str]) -> str:
    return f" (like {len(names) - 1} more)" if len(names) > 1 else ""


def _candidates(name: str, others: list[str]) -> str:
    """Some of the other side's names, the most similar ones if there are any."""
    similar = difflib.get_close_matches(name, others)
    return f"names such as {_brief_print_list(similar or others)}" if others else "no parameters"
