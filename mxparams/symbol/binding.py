"""Finding the arrays for an executor: those that the user gives, or new ones of inferred shapes."""

import math
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context
from mxparams.executor.devices import device_of
from mxparams.executor.graph import Entry, Node
from mxparams.executor.inference import infer_dtypes, infer_shapes, infer_storage
from mxparams.executor.modes import current
from mxparams.executor.tape import GRAD_REQUESTS
from mxparams.executor.values import Spec, spec_of
from mxparams.executor.walk import in_bulk
from mxparams.ndarray import NDArray
from mxparams.ndarray.ndarray import _STORAGE_TYPE_STR_TO_ID
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of
from mxparams.symbol.executor import Executor, context_of, new_array, reused
from mxparams.symbol.inference import read_shape, read_storage, settled

if TYPE_CHECKING:
    from mxparams.symbol.symbol import Symbol

_STORAGE_BY_CODE = {str(code): name for name, code in _STORAGE_TYPE_STR_TO_ID.items() if code >= 0}


class Pool:
    """Where `simple_bind` gets its arrays: from another executor, from old buffers, or new."""

    def __init__(self, donor: Executor | None, shared_names: Collection[str], buffers: dict[str, Any] | None):
        self.donor, self._buffers = donor, buffers
        self._parameters = {*shared_names, *(f"grad of {name}" for name in shared_names)}
        self._shared: dict[str, NDArray | None] = {}
        if donor is not None:
            self._shared.update(donor.aux_dict)
            for name in set(shared_names) & donor.arg_dict.keys():
                self._shared.update({name: donor.arg_dict[name], f"grad of {name}": donor.grad_dict[name]})

    def take(self, name: str, spec: Spec, reusable: bool = True) -> NDArray:
        """An array of this spec, for the input or gradient of this name."""
        if (array := self._shared.get(name)) is not None:
            if (array.shape, array._spec.dtype) != (spec.shape, spec.dtype):
                raise InvalidValue(
                    f"{name} is {spec.dtype} of shape {spec.shape} here, "
                    f"but {array._spec.dtype} of shape {array.shape} in shared_exec"
                )
            return array
        if self._buffers is None or not reusable or name in self._parameters or spec.storage != "default":
            return new_array(spec)
        old = self._buffers.get(name)
        if old is None or old.size < math.prod(spec.shape) or old._spec.dtype != spec.dtype:
            old = self._buffers[name] = new_array(spec)
        return reused(old, spec.shape)


def bind(
    symbol: "Symbol", ctx: Context, args: Any, grads: Any, grad_req: Any, aux: Any, group2ctx: Any, donor: Any
) -> Executor:
    """An executor on the user's arrays."""
    names = symbol.list_arguments()
    return Executor(
        symbol,
        ctx,
        _in_order("args", args, names),
        _in_order("args_grad", grads or {}, names, optional=True),
        _requests(grad_req, names),
        _in_order("aux_states", aux or {}, symbol.list_auxiliary_states()),
        group2ctx,
        donor=donor,
    )


@in_bulk()
def simple_bind(
    symbol: "Symbol",
    ctx: Context,
    grad_req: Any,
    given_shapes: Mapping[str, Any],
    given_dtypes: Mapping[str, Any],
    given_storage: Mapping[str, str],
    group2ctx: Any,
    pool: Pool,
) -> Executor:
    """An executor on arrays from the pool. Names that the graph lacks are passed over, as in MXNet."""
    graph = symbol._graph

    def given(table: Mapping[str, Any]) -> dict[Node, Any]:
        return {node: table[node.name] for node in graph.variables if table.get(node.name) is not None}

    known_shapes = {node: read_shape(node.name, shape) for node, shape in given(given_shapes).items()}
    known_dtypes = {node: as_dtype(dtype) for node, dtype in given(given_dtypes).items()}
    known_storage = {node: _declared_storage(node) for node in graph.variables}
    known_storage |= {node: read_storage(node.name, stype) for node, stype in given(given_storage).items()}

    shapes = infer_shapes(graph, known_shapes, current.mode.shape_rules)
    dtypes = infer_dtypes(graph, known_dtypes, shapes)
    if unsettled := [node.name for node in graph.variables if not settled(shapes[node, 0])]:
        raise InvalidValue(
            f"simple_bind cannot work out the shape of {', '.join(unsettled[:10])} "
            f"from {dict(given_shapes)}; give it by name"
        )
    storage, gradient_storage = infer_storage(graph, known_storage)

    def spec(node: Node, stored: Mapping[Entry, str] = storage) -> Spec:
        device = device_of(context_of(node, ctx, group2ctx))
        return spec_of(shapes[node, 0], dtypes[node, 0], device, stored[node, 0])

    requests = _requests(grad_req or "null", symbol.list_arguments())
    args = [pool.take(node.name, spec(node)) for node in graph.arguments]
    grads = [
        None if request == "null" else pool.take(f"grad of {node.name}", spec(node, gradient_storage))
        for node, request in zip(graph.arguments, requests)
    ]
    aux = [pool.take(node.name, spec(node), reusable=False) for node in graph.aux_states]
    return Executor(symbol, ctx, args, grads, requests, aux, group2ctx, (shapes, dtypes), pool.donor)


def _declared_storage(variable: Node) -> str:
    return _STORAGE_BY_CODE.get(variable.attrs.get("__storage_type__", ""), "default")


@unwrapping
def _in_order(what: str, arrays: Any, names: list[str], optional: bool = False) -> list[Any]:
    if isinstance(arrays, Mapping):
        arrays = [arrays.get(name) for name in names]
    if not isinstance(arrays, list | tuple):
        raise InvalidType(f"{what} must be a list or a dict of NDArrays, not {kind_of(arrays)}")
    if len(arrays) != len(names):
        raise InvalidValue(f"{what} has {len(arrays)} arrays, but there must be one for each of {names}")
    for name, array in zip(names, arrays):
        if array is None and not optional:
            raise InvalidValue(f"{what} has no array for {name}")
        if array is not None and not isinstance(array, NDArray):
            raise InvalidType(f"{name} in {what} must be an NDArray, but it is {kind_of(array)}")
    return list(arrays)


def _requests(grad_req: Any, names: list[str]) -> list[str]:
    if isinstance(grad_req, Mapping):
        grad_req = [grad_req.get(name, "null") for name in names]
    requests = [grad_req] * len(names) if isinstance(grad_req, str) else list(grad_req or ())
    if len(requests) != len(names) or not set(requests) <= set(GRAD_REQUESTS):
        raise InvalidValue(f"grad_req must give one of {GRAD_REQUESTS} for each of {names}, not {grad_req!r}")
    return requests
