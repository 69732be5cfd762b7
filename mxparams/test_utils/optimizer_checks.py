"""Comparing an optimizer with a reference."""

from typing import Any

from mxparams import ndarray as nd
from mxparams.test_utils.comparing import compare_ndarray_tuple
from mxparams.test_utils.samples import rand_ndarray


def compare_optimizer(
    opt1: Any,
    opt2: Any,
    shape: Any,
    dtype: Any,
    w_stype: str = "default",
    g_stype: str = "default",
    rtol: float = 1e-4,
    atol: float = 1e-5,
    compare_states: bool = True,
    ntensors: int = 1,
) -> None:
    """Assert that one step of `opt2` does what one of `opt1` does on dense copies of the same arrays.

    With a list of `ntensors` shapes, `opt2` updates them all in one call.
    """

    def draw(shape: Any, stype: str, density: float | None) -> nd.NDArray:
        if stype == "default":
            return nd.random.uniform(shape=shape, dtype=dtype)
        return rand_ndarray(shape, stype, density, dtype)

    together = isinstance(shape, list)
    pairs = [(draw(one, w_stype, 1), draw(one, g_stype, None)) for one in (shape if together else [shape])]
    expected = []
    for index, pair in enumerate(pairs):
        weight, grad = (array.tostype("default") for array in pair)
        state = opt1.create_state_multi_precision(index, weight)
        opt1.update_multi_precision(index, weight, grad, state)
        expected.append((weight, state if compare_states else None))

    weights, grads = zip(*pairs)
    states = [opt2.create_state_multi_precision(index, weight) for index, weight in enumerate(weights)]
    if together:
        opt2.update_multi_precision(list(range(ntensors)), weights, grads, states)
    else:
        opt2.update_multi_precision(0, weights[0], grads[0], states[0])
    compare_ndarray_tuple(tuple(expected), tuple(zip(weights, states)), rtol, atol)
