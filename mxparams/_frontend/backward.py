"""Starting a backward pass: the checks on the heads and their gradients."""

from typing import Any, cast

from mxparams._frontend.wrapper import unwrapping
from mxparams.executor.collective import backward_together, meetings
from mxparams.executor.modes import switched
from mxparams.executor.pending import pending
from mxparams.executor.tape import Origin, Record, backpropagate, origin_of
from mxparams.executor.values import Value
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, kind_of


@unwrapping
def backward(heads: Any, head_grads: Any = None, retain_graph: bool = False, train_mode: bool = True) -> None:
    """Give every variable the gradient of the heads, each weighted by its head gradient or by ones."""
    starts = head_gradients(heads := as_list(heads), head_grads)
    with switched(recording=False, training=train_mode):
        if not ((pending or meetings) and backward_together(heads, [dy for _, dy in starts], retain_graph)):
            backpropagate([(origin, gradient._data) for origin, gradient in starts], retain_graph)


def as_list(arrays: Any) -> list[Any]:
    return [arrays] if isinstance(arrays, Value) else list(arrays)


def recorded_origin(array: Any) -> Origin:
    if not isinstance(array, Value):
        raise InvalidType(f"only an NDArray can be differentiated, not {kind_of(array)}")
    if origin := origin_of(array):
        return origin
    if array._origin and isinstance(array._origin[0], Record):
        raise MXNetError("this recording was freed by an earlier backward; give that one retain_graph=True")
    raise MXNetError(
        "cannot differentiate an array that was not recorded: call attach_grad() on the variables, "
        "and compute it inside `with autograd.record():`"
    )


def head_gradients(heads: Any, head_grads: Any) -> list[tuple[Origin, Any]]:
    heads = as_list(heads)
    given = [None] * len(heads) if head_grads is None else as_list(head_grads)
    if len(given) != len(heads):
        raise InvalidValue(f"there are {len(heads)} head(s), but {len(given)} head gradient(s)")
    starts = []
    for head, gradient in zip(heads, given):
        origin = recorded_origin(head)
        if gradient is None:
            gradient = head._function("ones_like")(head.detach())
        elif not isinstance(gradient, Value) or gradient._spec.shape != head.shape:
            found = getattr(gradient, "shape", gradient)
            raise InvalidValue(f"a head gradient must be an NDArray of shape {head.shape}, not {found}")
        starts.append(
            (origin, cast(Any, gradient).as_in_context(head.context).astype(head.dtype, copy=False))
        )
    return starts
