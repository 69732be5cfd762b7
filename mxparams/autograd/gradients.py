"""Gradients of what was recorded."""

from collections.abc import Sequence
from typing import Any

from mxparams._frontend.backward import as_list, head_gradients, recorded_origin
from mxparams._frontend.shape_rules import NUMPY
from mxparams._frontend.wrapper import unwrapping
from mxparams.executor.collective import gradients_together, meetings
from mxparams.executor.dispatch import with_zero_gradient
from mxparams.executor.graph import Node
from mxparams.executor.modes import switched
from mxparams.executor.pending import pending, wait_for, write_later
from mxparams.executor.tape import Leaf, Record, backpropagate, origin_of
from mxparams.executor.walk import post_order
from mxparams.ndarray import NDArray
from mxparams.ndarray.ndarray import allocate
from mxparams.ops.errors import InvalidValue, MXNetError
from mxparams.ops.registry import lookup

Arrays = NDArray | Sequence[NDArray]


@unwrapping
def mark_variables(variables: Arrays, gradients: Arrays, grad_reqs: str | Sequence[str] = "write") -> None:
    """Make arrays variables, whose gradients `backward` writes or adds to the given arrays."""
    variables, gradients = as_list(variables), as_list(gradients)
    requests = [grad_reqs] * len(variables) if isinstance(grad_reqs, str) else grad_reqs
    if [array.shape for array in variables] != [array.shape for array in gradients]:
        raise InvalidValue("mark_variables needs one gradient array for each variable, in its shape")
    if len(requests) != len(variables):
        raise InvalidValue(f"mark_variables has {len(requests)} grad_reqs for {len(variables)} variables")
    for variable, gradient, request in zip(variables, gradients, requests):
        variable._origin = (Leaf(gradient, request), 0)


@unwrapping
def grad(
    heads: Arrays,
    variables: Arrays,
    head_grads: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    train_mode: bool = True,
) -> list[NDArray]:
    """A list of the heads' gradients for these variables, whose own `grad` stays as it is.

    With `create_graph` the gradients are recorded too, so that they can be differentiated.
    """
    heads = as_list(heads)
    for head in heads if pending and create_graph else ():
        wait_for(head)
    variables, starts = as_list(variables), head_gradients(heads, head_grads)
    targets = [origin for variable in variables if (origin := origin_of(variable))]
    if not variables or len(targets) < len(variables):
        raise MXNetError("grad: each of the variables needs attach_grad() before the recording")
    retain = create_graph if retain_graph is None else retain_graph
    if create_graph:
        from mxparams.autograd.higher_order import recorded_gradients

        with switched(recording=True, training=train_mode, shape_rules=NUMPY):
            starts = [(origin, gradient.as_nd_ndarray()) for origin, gradient in starts]
            found = backpropagate(starts, retain, targets, recorded_gradients)
            found = [_zeros_like(v) if g is None else g.copy() for g, v in zip(found, variables)]
            # A constant gradient has a gradient too.
            return [with_zero_gradient([g], variables, v._class)[0] for g, v in zip(found, variables)]
    with switched(recording=False, training=train_mode):
        if (pending or meetings) and (
            queued := gradients_together(heads, [dy for _, dy in starts], retain, targets)
        ):
            return [_fill_later(_zeros_like(v), queued, target) for v, target in zip(variables, targets)]
        found = backpropagate([(origin, gradient._data) for origin, gradient in starts], retain, targets)
    results = [_zeros_like(v, getattr(gradient, "stype", "default")) for gradient, v in zip(found, variables)]
    for result, gradient in zip(results, found):
        if gradient is not None:
            result._store(gradient)
    return results


@unwrapping
def get_symbol(x: NDArray) -> Any:
    """The recording that led to an array, as a Symbol. Its variables and constants become arguments."""
    from mxparams.symbol import Symbol  # recording alone needs no graphs

    start, index = _producer(recorded_origin(wait_for(x) if pending else x))
    nodes: dict[Leaf | Record, Node] = {}
    for number, step in enumerate(post_order([start], lambda step: [s[0] for s in _sources(step) if s])):
        if isinstance(step, Leaf) or step.released:
            nodes[step] = Node(None, f"var{number}", {})
            continue
        op = lookup(step.call.op.name).configure(step.call.op.settings())
        inputs = [
            (nodes[source[0]], source[1]) if source else (Node(None, f"node_{number}_{name}", {}), 0)
            for name, source in zip(op.input_names, _sources(step))
        ]
        nodes[step] = Node(op, f"node_{number}", {k: str(v) for k, v in op.settings().items()}, inputs)
    return Symbol([(nodes[start], index)])


def _fill_later(result: NDArray, queued: Any, target: Any) -> NDArray:
    write_later(result, lambda new, found: Leaf(new, "write").deliver(found._data[target]), [queued], False)
    return result


def _producer(origin: Any) -> Any:
    """The origin, or the one behind it if its record only passes values on."""
    while origin and isinstance(node := origin[0], Record) and not node.released:
        node.expand()
        if not node.is_alias:
            break
        origin = node.sources[origin[1]]
    return origin


def _sources(step: Leaf | Record) -> list[Any]:
    return [*map(_producer, step.sources)]


def _zeros_like(variable: NDArray, stype: str = "default") -> NDArray:
    return allocate(variable.shape, variable._spec.dtype, variable._spec.device, stype, cls=variable._class)
