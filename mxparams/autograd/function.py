"""`Function`: a step of a recording whose gradient the user writes."""

import math
from collections.abc import Sequence
from typing import Any

from mxparams._frontend.wrapper import unwrapping
from mxparams.executor.dispatch import Computed, attach
from mxparams.executor.modes import current, switched
from mxparams.ndarray import NDArray
from mxparams.ndarray.ndarray import wrap
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.errors import InvalidValue, MXNetError
from mxparams.ops.options import Shape
from mxparams.ops.shapes import broadcast


class Function:
    """Subclass it with `forward(*inputs)` and `backward(*output_grads)`, and call an instance once."""

    saved_tensors: tuple[Any, ...] = ()
    _used = False

    def save_for_backward(self, *args: Any) -> None:
        """Keep arrays for `backward`, which finds them in `saved_tensors`."""
        self.saved_tensors = args

    def forward(self, *inputs: Any) -> Any:
        """Compute the output, or a tuple of outputs."""
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def backward(self, *output_grads: NDArray) -> Any:
        """Return one gradient for each input of `forward`."""
        raise NotImplementedError(f"{type(self).__name__} must define backward")

    @unwrapping
    def __call__(self, *inputs: NDArray) -> Any:
        if self._used:
            raise MXNetError(f"this {type(self).__name__} was called before; each call needs a new instance")
        self._used = True
        with switched(recording=False):
            result = self.forward(*inputs)
        if not current.mode.recording:
            return result
        # New names for the outputs, since `forward` may have returned one of its inputs.
        outputs = [array.detach() for array in ([result] if isinstance(result, NDArray) else result)]
        outputs = attach(_UsersStep(self, inputs, outputs), inputs, outputs)
        return outputs[0] if isinstance(result, NDArray) else type(result)(outputs)


class _UsersStep(Computed):
    """What the tape holds for a call of a `Function`."""

    name = "autograd.Function"

    def __init__(self, function: Function, inputs: Sequence[NDArray], outputs: Sequence[NDArray]) -> None:
        super().__init__(len(inputs), len(outputs))
        self._function, self._shapes = function, [array.shape for array in inputs]
        self._homes = [(array._spec.device, array._class) for array in outputs]

    def forward(self, xp: Backend, *inputs: Array) -> Array:
        raise MXNetError("it runs only once")

    def backward(self, grads: list[Array]) -> list[Array]:
        given = [
            wrap(device.run(grad.copy), device, cls=cls) for grad, (device, cls) in zip(grads, self._homes)
        ]
        with switched(recording=False):
            found = self._function.backward(*given)
        found = [found] if isinstance(found, NDArray) else list(found or ())
        if len(found) != len(self._shapes) or not all(map(_fits, found, self._shapes)):
            name = type(self._function).__name__
            shapes = [array.shape if isinstance(array, NDArray) else type(array).__name__ for array in found]
            raise InvalidValue(f"{name}.backward must return NDArrays of shapes {self._shapes}, not {shapes}")
        return [array._data for array in found]


def _fits(gradient: Any, shape: Shape) -> bool:
    """Whether the executor can reshape, broadcast or sum this to the shape of its input."""
    if not isinstance(gradient, NDArray):
        return False
    try:
        return gradient.size == math.prod(shape) or broadcast(gradient.shape, shape) in (
            gradient.shape,
            shape,
        )
    except InvalidValue:
        return False
