"""Running a Symbol on given inputs, and comparing its outputs and gradients with what they should be."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.context import Context, current_context
from mxparams.ops.errors import require
from mxparams.symbol import Symbol
from mxparams.test_utils.comparing import (
    Tolerance,
    assert_almost_equal,
    default_numeric_eps,
    get_tolerance,
    get_tols,
)


class _Trial:
    """A Symbol bound to test inputs. The dtype "asnumpy" lets each input keep its own."""

    def __init__(self, sym: Symbol, location: Any, aux_states: Any, ctx: Context | None, dtype: Any) -> None:
        self.symbol, self.ctx, self.dtype = sym, ctx or current_context(), dtype
        self.args = self._inputs("location", location, sym.list_arguments())
        self.aux = self._inputs("aux_states", aux_states or {}, sym.list_auxiliary_states())
        self.noise: dict[str, np.ndarray] = {}
        self.grads: dict[str, nd.NDArray] = {}

    def array(self, value: Any) -> nd.NDArray:
        """An NDArray as it is, and anything else converted."""
        if isinstance(value, nd.NDArray):
            return value
        return nd.array(value, self.ctx, np.asarray(value).dtype if self.dtype == "asnumpy" else self.dtype)

    def bind(self, requests: Mapping[str, str], storage: Mapping[str, str] | None = None) -> Any:
        """An executor whose dense gradients start as noise, so that a missing write or sum shows."""
        for name in sorted(requests):
            like, stype = self.args[name], (storage or {}).get(name) or "default"
            if stype == "default":
                self.grads[name] = nd.array(np.random.normal(0, 0.01, like.shape), self.ctx, like.dtype)
            else:
                self.grads[name] = nd.zeros(like.shape, self.ctx, like.dtype, stype)
            self.noise[name] = self.grads[name].asnumpy()
        self.requests = requests
        return self.symbol.bind(self.ctx, self.args, self.grads, requests, self.aux)

    def check_gradient(self, name: str, true: Any, source: str, **tolerances: Any) -> None:
        """Compare one gradient array with what its request makes of the true gradient."""
        found, request = self.grads[name].asnumpy(), self.requests[name]
        assert_almost_equal(
            self.noise[name] if request == "null" else true,
            found - self.noise[name] if request == "add" else found,
            names=(f"the {source} gradient of {name}", "backward's"),
            **tolerances,
        )

    def _inputs(self, what: str, given: Any, names: list[str]) -> dict[str, nd.NDArray]:
        given = _by_name(given, names)
        require(set(given) == set(names), f"{what} has {sorted(given)}, but the Symbol takes {names}")
        return {name: self.array(value) for name, value in given.items()}


def simple_forward(sym: Symbol, ctx: Context | None = None, is_train: bool = False, **inputs: Any) -> Any:
    """The output, or the list of them, for NumPy inputs given by name."""
    outputs = _Trial(sym, inputs, None, ctx, np.float32).bind({}).forward(is_train)
    return outputs[0].asnumpy() if len(outputs) == 1 else [output.asnumpy() for output in outputs]


def check_symbolic_forward(
    sym: Symbol,
    location: Any,
    expected: Any,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    aux_states: Any = None,
    ctx: Context | None = None,
    equal_nan: bool = False,
    dtype: Any = np.float32,
) -> list[nd.NDArray]:
    """Assert that the outputs for the inputs `location` are as expected, and return them."""
    outputs = _Trial(sym, location, aux_states, ctx, dtype).bind({}).forward()
    names = sym.list_outputs()
    wanted = [expected[name] for name in names] if isinstance(expected, Mapping) else expected
    for name, true, output in zip(names, wanted, outputs):
        assert_almost_equal(true, output, rtol, atol, (f"the expected {name}", "forward's"), equal_nan)
    return outputs


def check_symbolic_backward(
    sym: Symbol,
    location: Any,
    out_grads: Any,
    expected: Any,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    aux_states: Any = None,
    grad_req: Any = "write",
    ctx: Context | None = None,
    grad_stypes: Mapping[str, str] | None = None,
    equal_nan: bool = False,
    dtype: Any = np.float32,
) -> dict[str, nd.NDArray]:
    """Assert that the gradients for the head gradients `out_grads` are as expected, and return them."""
    trial, names = _Trial(sym, location, aux_states, ctx, dtype), sym.list_arguments()
    wanted = _by_name(expected, names)
    requests = dict.fromkeys(names, grad_req) if isinstance(grad_req, str) else _by_name(grad_req, names)
    executor = trial.bind({name: requests[name] for name in wanted}, grad_stypes)
    executor.forward(is_train=True)
    if isinstance(out_grads, Mapping):
        out_grads = [out_grads[name] for name in sym.list_outputs()]
    executor.backward([trial.array(head) for head in out_grads or ()])
    for name, true in wanted.items():
        trial.check_gradient(name, true, "expected", rtol=rtol, atol=atol, equal_nan=equal_nan)
    return trial.grads


def check_numeric_gradient(
    sym: Symbol,
    location: Any,
    aux_states: Any = None,
    numeric_eps: Tolerance = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    grad_nodes: Any = None,
    use_forward_train: bool = True,
    ctx: Context | None = None,
    grad_stype_dict: Mapping[str, str] | None = None,
    dtype: Any = np.float32,
) -> None:
    """Assert that `backward` agrees with central differences of a random weighting of the one output.

    `grad_nodes` lists the arguments to check, or maps them to their `grad_req`.
    """
    require(len(sym) == 1, f"the Symbol must have one output, but has {len(sym)}")
    trial = _Trial(sym, location, aux_states, ctx, dtype)
    names = sym.list_arguments() if grad_nodes is None else grad_nodes
    requests = names if isinstance(names, Mapping) else dict.fromkeys(names, "write")
    states = {name: state.copy() for name, state in trial.aux.items()}
    probe = sym.bind(trial.ctx, trial.args, aux_states=trial.aux)

    def output() -> np.ndarray:
        probe.copy_params_from({}, states)
        return probe.forward(use_forward_train)[0].asnumpy()

    first = output()
    weights = np.asarray(np.random.random_sample(first.shape) + 0.1, first.dtype)
    step = get_tolerance(first, numeric_eps, default_numeric_eps())
    executor = trial.bind(requests, grad_stype_dict)
    executor.forward(is_train=True)
    executor.backward(nd.array(weights, trial.ctx, weights.dtype))
    for name in requests:
        slopes = _differences(trial.args[name], lambda: np.sum(output().astype(float) * weights), step)
        trial.check_gradient(name, slopes.astype(dtype), "numeric", rtol=rtol, atol=atol)


def check_consistency(
    sym: Symbol | list[Symbol],
    ctx_list: list[dict[str, Any]],
    scale: float = 1.0,
    grad_req: str = "write",
    arg_params: Mapping[str, Any] | None = None,
    aux_params: Mapping[str, Any] | None = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    raise_on_err: bool = True,
    ground_truth: Mapping[str, Any] | None = None,
    equal_nan: bool = False,
    use_uniform: bool = False,
    rand_type: Any = np.float64,
) -> Mapping[str, Any]:
    """Assert that several bindings agree with the most precise of them, and return its results by name.

    Each item of `ctx_list` holds the arguments of one `simple_bind`; `sym` may list a Symbol for each.
    """
    symbols = [sym] * len(ctx_list) if isinstance(sym, Symbol) else sym
    executors = [s.simple_bind(grad_req=grad_req, **how) for s, how in zip(symbols, ctx_list, strict=True)]
    inputs = {**(arg_params or {}), **(aux_params or {})}
    for name, array in sorted(executors[0].arg_dict.items()):
        if name not in inputs:
            shape = array.shape
            unit = np.random.uniform(-0.92, 0.92, shape) if use_uniform else np.random.randn(*shape)
            inputs[name] = np.asarray(unit * scale, rand_type)
    for executor in executors:
        for name, array in (executor.arg_dict | executor.aux_dict).items():
            array[...] = inputs.get(name, 0)

    by_precision = sorted(executors, key=lambda executor: np.dtype(executor.outputs[0].dtype).itemsize)
    coarsest, finest = by_precision[0], by_precision[-1]
    for is_train in (False,) if grad_req == "null" else (False, True):
        for executor in executors:
            executor.forward(is_train)
        if is_train:
            for executor in executors:
                heads = zip(coarsest.outputs, executor.outputs)  # values that every dtype can hold
                executor.backward([nd.array(head.asnumpy(), out.context, out.dtype) for head, out in heads])
        truth = ground_truth or _results(finest, is_train)
        for number, executor in enumerate(executors):
            of_outputs = get_tols(executor.outputs[0], finest.outputs[0], rtol, atol)
            for name, found in _results(executor, is_train).items():
                relative, absolute = map(max, of_outputs, get_tols(found, truth[name], rtol, atol))
                labels = f"{name} of binding {number}", "the reference"
                try:
                    assert_almost_equal(found, truth[name], relative, absolute, labels, equal_nan)
                except AssertionError as error:
                    if raise_on_err:
                        raise
                    print(error)
    return truth


def _results(executor: Any, with_gradients: bool) -> dict[str, nd.NDArray]:
    gradients = executor.grad_dict if with_gradients else {}
    return executor.output_dict | {name: grad for name, grad in gradients.items() if grad is not None}


def _by_name(values: Any, names: Iterable[str]) -> dict[str, Any]:
    return dict(values) if isinstance(values, Mapping) else dict(zip(names, values))


def _differences(array: nd.NDArray, function: Any, step: float) -> np.ndarray:
    """The slope of `function()` along each element of an array that it reads. Integers have none."""
    original = array.asnumpy()
    slopes = np.zeros(original.shape)
    for index in np.ndindex(original.shape) if original.dtype.kind == "f" else ():
        ends = []
        for offset in (step / 2, -step / 2):
            nudged = original.copy()
            nudged[index] += offset
            array[...] = nudged
            ends.append((float(nudged[index]), function()))
        (high, above), (low, below) = ends
        slopes[index] = (above - below) / (high - low or step)  # the step as the dtype rounded it
    array[...] = original
    return slopes
