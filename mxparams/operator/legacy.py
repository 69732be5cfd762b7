"""The operators in Python from before `CustomOp`, where one object both describes and computes."""

from itertools import count
from typing import Any

from mxparams import symbol
from mxparams.name import NameManager
from mxparams.operator.custom import register
from mxparams.operator.protocol import Arrays, CustomOp, CustomOpProp

_serial_numbers = count()


class PythonOp:
    """Call an instance on Symbols to add it to a graph. Such a graph cannot be loaded by another process.

    With `need_top_grad` False the operator is a loss, whose `backward` runs without a head gradient.
    """

    need_top_grad_ = True
    _name_hint = "_ndarray"

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.get_symbol(*args, **kwargs)

    def get_symbol(self, *args: Any, name: str | None = None, **kwargs: Any) -> Any:
        """A node that runs this object on the given Symbols."""
        op_type = f"{type(self).__name__}_{next(_serial_numbers)}"
        register(op_type)(type("Adapter", (_Adapter,), {"op": self}))
        name = NameManager._current.value.get(name, self._name_hint)
        with NameManager():  # or a prefix would be put before the name twice
            return symbol.Custom(*args, op_type=op_type, name=name, **kwargs)

    def forward(self, in_data: list[Any], out_data: list[Any]) -> None:
        """Fill `out_data`: by default with the first input."""
        out_data[0][:] = in_data[0]

    def backward(
        self, out_grad: list[Any], in_data: list[Any], out_data: list[Any], in_grad: list[Any]
    ) -> None:
        """Fill `in_grad`: by default with ones."""
        in_grad[0][:] = 1

    def infer_shape(self, in_shape: list[Any]) -> tuple[Any, ...]:
        """The shapes of the inputs and of the outputs."""
        return in_shape, in_shape[:1]

    def list_arguments(self) -> list[str]:
        """The names of the inputs."""
        return ["data"]

    def list_outputs(self) -> list[str]:
        """The names of the outputs."""
        return ["output"]

    def need_top_grad(self) -> bool:
        """Whether `backward` reads `out_grad`."""
        return self.need_top_grad_


class NDArrayOp(PythonOp):
    """An operator that works on NDArrays."""


class NumpyOp(PythonOp):
    """An operator that works on NumPy arrays."""

    _name_hint = "_native"


class _Adapter(CustomOpProp, CustomOp):
    """Runs `op` as a `Custom` operator."""

    op: PythonOp

    def __init__(self) -> None:
        super().__init__(self.op.need_top_grad())

    def list_arguments(self) -> list[str]:
        return self.op.list_arguments()

    def list_outputs(self) -> list[str]:
        return self.op.list_outputs()

    def infer_shape(self, in_shape: list[Any]) -> tuple[Any, ...]:
        return self.op.infer_shape(in_shape)

    def create_operator(self, ctx: Any, in_shapes: list[Any], in_dtypes: list[Any]) -> CustomOp:
        return self

    def forward(self, is_train: bool, req: list[str], in_data: Arrays, out_data: Arrays, aux: Arrays) -> None:
        self._run(self.op.forward, "out_data", in_data=in_data, out_data=out_data)

    def backward(
        self,
        req: list[str],
        out_grad: Arrays,
        in_data: Arrays,
        out_data: Arrays,
        in_grad: Arrays,
        aux: Arrays,
    ) -> None:
        self._run(
            self.op.backward,
            "in_grad",
            out_grad=out_grad,
            in_data=in_data,
            out_data=out_data,
            in_grad=in_grad,
        )

    def _run(self, method: Any, written: str, **groups: Arrays) -> None:
        if not isinstance(self.op, NumpyOp):
            method(**groups)
            return
        on_host = {key: [array.asnumpy() for array in arrays] for key, arrays in groups.items()}
        results = list(zip(groups[written], on_host[written]))
        method(**on_host)
        for target, result in results:
            target[...] = result
