"""A backward pass that is itself recorded, so that gradients can be differentiated.

No gradient is written twice for this. An operator's `higher_order` says how its one `backward` is reused.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mxparams.executor.devices import Device
from mxparams.executor.dispatch import Computed, attach
from mxparams.executor.tape import Record
from mxparams.ndarray import NDArray
from mxparams.ndarray.ndarray import allocate, call, new_value, wrap
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import Unsupported
from mxparams.ops.primitives.base import Primitive, Tracer

Map = Callable[[list[Array]], list[Array]]


def recorded_gradients(node: Record, grads: list[Any], wanted: list[bool]) -> list[Any]:
    """What `Record.gradients` gives, as NDArrays on the tape."""
    grads = [allocate(s.shape, s.dtype, s.device) if g is None else g for g, s in zip(grads, node.specs)]
    op = node.call.kernel
    inputs = [
        None if array is None else new_value(array, spec, source)
        for array, spec, source in zip(node.inputs, node.call.inputs, node.sources)
    ]
    outputs = [
        new_value(array, spec, (node, i)) for i, (array, spec) in enumerate(zip(node.outputs, node.specs))
    ]
    if op.higher_order == "traced":
        traced = [_trace_all(values) for values in (grads, inputs, outputs)]
        found = node.call.device.run(node.call.backward, TracedBackend(), *traced, node.memo, wanted)
        return [None if gradient is None else gradient.value for gradient in found]

    def vjp(arrays: list[Array]) -> list[Array]:
        return [gradient for gradient in node.gradients(arrays, wanted) if gradient is not None]

    raw = node.gradients([grad._data for grad in grads], wanted)
    found = [None if g is None else _copy_to(g, spec.device) for g, spec in zip(raw, node.call.inputs)]
    results = [gradient for gradient in found if gradient is not None]
    if op.higher_order == "linear":
        attach(
            _Step(node.call.op.name, len(grads), len(results), vjp, _make_jvp(node, found)), grads, results
        )
    elif results:
        # Its gradient depends on everything that it saw, in a way that nothing here knows.
        seen = grads + [value for value in inputs + outputs if value is not None]
        attach(_Step(node.call.op.name, len(seen), len(results), vjp, None), seen, results)
    return found


def _trace_all(values: list[Any]) -> list[Any]:
    return [None if value is None else Traced(value) for value in values]


def _make_jvp(node: Record, found: list[Any]) -> Map:
    """The forward function of a linear operator, as a map of just those inputs that got a gradient."""
    step, kept = node.call, node.inputs

    def push(arrays: list[Array]) -> list[Array]:
        given, inputs = iter(arrays), []
        for name, spec, array, gradient in zip(step.op.input_names, step.inputs, kept, found):
            if gradient is not None:
                inputs.append(next(given))
            elif array is not None and name in step.op.index_inputs:
                inputs.append(array)
            else:
                inputs.append(allocate(spec.shape, spec.dtype, spec.device)._data)
        return step.device.run(step.forward, [step.device.receive(a) for a in inputs], (), True)[0]

    return push


class _Step(Computed):
    """What the tape holds for a gradient: a linear map with its transpose, or without one if unknown."""

    name = "a gradient"
    higher_order = "linear"

    def __init__(self, of: str, inputs: int, outputs: int, function: Map, transpose: Map | None) -> None:
        super().__init__(inputs, outputs)
        self._of, self._function, self._transpose = of, function, transpose

    def forward(self, xp: Backend, *inputs: Array) -> list[Array]:
        return self._function(list(inputs))

    def backward(self, grads: list[Array]) -> list[Array]:
        if self._transpose is None:
            raise Unsupported(f"{self._of} has only a first derivative")
        return self._transpose(grads)


def _infix(name: str) -> Any:
    def method(self: "Traced", other: Any) -> "Traced":
        if isinstance(other, Traced) or np.ndim(other):
            other = _lifted(other, self.value._spec.device).astype(self.dtype, copy=False)
        return Traced(getattr(self.value, name)(other if isinstance(other, NDArray) else float(other)))

    return method


def _copy_to(array: Array, device: Device) -> NDArray:
    return wrap(device.run(device.receive(array).copy), device)


def _lifted(operand: Any, device: Device) -> NDArray:
    return operand.value if isinstance(operand, Traced) else _copy_to(operand, device)


class Traced:
    """An NDArray that behaves as a NumPy array does, as far as "traced" gradients need."""

    __array_ufunc__ = None  # so that `raw_array * traced` comes here

    def __init__(self, value: NDArray) -> None:
        self.value, self.shape, self.ndim, self.size = value, value.shape, value.ndim, value.size
        self.dtype = value._spec.dtype

    __add__, __radd__, __sub__, __rsub__ = map(_infix, ["__add__", "__radd__", "__sub__", "__rsub__"])
    __mul__, __rmul__, __pow__, __rpow__ = map(_infix, ["__mul__", "__rmul__", "__pow__", "__rpow__"])
    __truediv__, __rtruediv__ = map(_infix, ["__truediv__", "__rtruediv__"])
    __and__ = __mul__  # comparisons give 0 and 1
    __lt__, __le__, __gt__, __ge__ = map(_infix, ["__lt__", "__le__", "__gt__", "__ge__"])
    __eq__, __ne__ = map(_infix, ["__eq__", "__ne__"])

    def __neg__(self) -> "Traced":
        return Traced(-self.value)

    def __matmul__(self, other: "Traced") -> "Traced":
        return Traced(call("dot" if self.ndim == 2 else "batch_dot", self.value, other.value))

    @property
    def T(self) -> "Traced":
        """The axes in reverse order."""
        return Traced(self.value.T)

    def transpose(self, axes: Any) -> "Traced":
        """The axes in another order."""
        return Traced(self.value.transpose(axes))

    def swapaxes(self, first: int, second: int) -> "Traced":
        """Two axes exchanged."""
        return Traced(self.value.swapaxes(first % self.ndim, second % self.ndim))

    def reshape(self, *shape: Any) -> "Traced":
        """Another shape."""
        return Traced(self.value.reshape(*shape))

    def astype(self, dtype: Any, copy: bool = True) -> "Traced":
        """Another dtype."""
        return Traced(self.value.astype(dtype, copy))

    def sum(self, axis: Any = None, keepdims: bool = False) -> "Traced":
        """The sum over some axes."""
        return self if axis == () else Traced(self.value.sum(axis=axis, keepdims=keepdims))


class TracedBackend(Tracer):
    """The `xp` for `Traced` arrays. A function of one array is the operator of the same name."""

    def __getattr__(self, name: str) -> Callable[[Any], Any]:
        return lambda x: Traced(call(name, x.value)) if isinstance(x, Traced) else getattr(np, name)(x)

    def emit(self, primitive: Primitive, arrays: Sequence[Any], params: Mapping[str, Any]) -> Any:
        """A primitive's reference, on traced arrays."""
        return primitive.reference(self, *arrays, **params)

    def result_type(self, *operands: Any) -> np.dtype:
        """The dtype of the arrays among the operands."""
        return next(operand.dtype for operand in operands if isinstance(operand, Traced))

    def broadcast_to(self, array: Traced, shape: tuple[int, ...]) -> Traced:
        """The array stretched to a shape."""
        return Traced(array.value.broadcast_to(shape))

    def where(self, condition: Any, chosen: Any, other: Any) -> Traced:
        """`chosen` where the condition holds, and `other` elsewhere."""
        operands = (condition, chosen, other)
        model = next(operand for operand in operands[::-1] if isinstance(operand, Traced))
        shape = np.broadcast_shapes(*(getattr(operand, "shape", ()) for operand in operands))
        zero = Traced(allocate(shape, model.dtype, model.value._spec.device))
        return Traced(call("where", *((zero + operand).value for operand in operands)))
