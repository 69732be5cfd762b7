"""Control flow on NDArrays: plain Python, in the form that also works on Symbols."""

from collections.abc import Callable
from typing import Any

from mxparams._frontend.nesting import leaves, nested_like
from mxparams._frontend.wrapper import unwrapping
from mxparams.ndarray.creation import zeros
from mxparams.ndarray.ndarray import NDArray, call
from mxparams.ops.errors import require


@unwrapping
def foreach(body: Callable[..., Any], data: Any, init_states: Any) -> tuple[Any, Any]:
    """Call `body(step of data, states) -> (outputs, states)` along the first axis.

    Returns the stacked outputs and the last states. Each of these may be an array or nested lists.
    """
    sequences, states, steps = leaves(data, "data"), init_states, []
    leaves(states, "init_states")
    lengths = {len(sequence) for sequence in sequences}
    require(
        len(lengths) == 1 and 0 not in lengths, f"foreach needs data of one length, not {sorted(lengths)}"
    )
    for index in range(lengths.pop()):
        outputs, states = body(nested_like(data, (sequence[index] for sequence in sequences)), states)
        steps.append(leaves(outputs, "the body's output"))
    return nested_like(outputs, (call("stack", *column) for column in zip(*steps))), states


@unwrapping
def while_loop(
    cond: Callable[..., Any], func: Callable[..., Any], loop_vars: Any, max_iterations: Any = None
) -> tuple[Any, Any]:
    """Call `func(*loop_vars) -> (outputs, loop_vars)` while `cond(*loop_vars)` is not zero.

    Returns the stacked outputs, with zeros up to `max_iterations` steps, and the last variables.
    """
    require(max_iterations is not None, "while_loop: max_iterations is required")
    variables, limit = leaves(loop_vars, "loop_vars"), int(max_iterations)
    require(variables, "while_loop: loop_vars must hold at least one array")
    steps: list[list[NDArray]] = []
    outputs, last = [], loop_vars
    while len(steps) < limit and cond(*_arguments(nested_like(loop_vars, variables))):
        outputs, last = func(*_arguments(nested_like(loop_vars, variables)))
        new = leaves(last, "the new loop_vars")
        require(
            len(new) == len(variables), f"while_loop: func gave {len(new)} loop_vars for {len(variables)}"
        )
        variables = new
        steps.append(leaves(outputs, "func's output"))
        require(len(steps[-1]) == len(steps[0]), "while_loop: func must give as many outputs in every step")

    def stacked(column: tuple[NDArray, ...]) -> NDArray:
        rest = [zeros(column[0].shape, column[0].context, column[0].dtype)] * (limit - len(column))
        return call("stack", *column, *rest)

    return nested_like(outputs, map(stacked, zip(*steps))), nested_like(last, variables)


@unwrapping
def cond(pred: Any, then_func: Callable[[], Any], else_func: Callable[[], Any]) -> Any:
    """The result of `then_func()` if `pred` is not zero, and otherwise that of `else_func()`."""
    return then_func() if pred else else_func()


def _arguments(variables: Any) -> list[Any]:
    return variables if isinstance(variables, list) else [variables]
