"""The two classes that a user subclasses to write an operator."""

from typing import Any

from mxparams.context import Context
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue, require

Arrays = list[NDArray]


class CustomOp:
    """The computation. Both methods write into the arrays that they are given, through `assign`."""

    def forward(self, is_train: bool, req: list[str], in_data: Arrays, out_data: Arrays, aux: Arrays) -> None:
        """Fill `out_data`."""

    def backward(
        self,
        req: list[str],
        out_grad: Arrays,
        in_data: Arrays,
        out_data: Arrays,
        in_grad: Arrays,
        aux: Arrays,
    ) -> None:
        """Fill `in_grad`."""

    def assign(self, dst: NDArray, req: str, src: Any) -> None:
        """Write `src` to `dst`, add it, or do nothing, as `req` says."""
        if req not in ("write", "inplace", "add", "null"):
            raise InvalidValue(f"req must be 'write', 'inplace', 'add' or 'null', but it is {req!r}")
        if req != "null":
            dst[...] = dst + src if req == "add" else src


class CustomOpProp:
    """The description: names, shapes and dtypes. Its constructor gets the call's options, as text.

    With `need_top_grad` False the operator is a loss, whose `backward` runs without a head gradient.
    """

    need_top_grad_ = True

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    def list_arguments(self) -> list[str]:
        """The names of the inputs."""
        return ["data"]

    def list_outputs(self) -> list[str]:
        """The names of the outputs."""
        return ["output"]

    def list_auxiliary_states(self) -> list[str]:
        """The names of the arrays that the operator updates itself."""
        return []

    def infer_shape(self, in_shape: list[Any]) -> tuple[Any, ...]:
        """The shapes of the inputs, outputs and states. An input of unknown shape comes as `[]`."""
        return in_shape, in_shape[:1] * len(self.list_outputs()), []

    def infer_type(self, in_type: list[Any]) -> tuple[Any, ...]:
        """The dtypes of the inputs, outputs and states. By default the first input decides."""
        first = in_type[:1]
        return in_type, first * len(self.list_outputs()), first * len(self.list_auxiliary_states())

    def infer_storage_type(self, in_stype: list[str]) -> tuple[Any, ...]:
        """The storage types of the inputs, outputs and states. Override it to take sparse arrays."""
        require(set(in_stype) <= {"default"}, f"inputs stored as {in_stype} need an own infer_storage_type")
        outputs, states = self.list_outputs(), self.list_auxiliary_states()
        return in_stype, ["default"] * len(outputs), ["default"] * len(states)

    def infer_storage_type_backward(
        self,
        ograd_stype: list[str],
        in_stype: list[str],
        out_stype: list[str],
        igrad_stype: list[str],
        aux_stype: list[str],
    ) -> tuple[Any, ...]:
        """The storage types of the five lists of arrays that `backward` gets."""
        return ["default"] * len(ograd_stype), in_stype, out_stype, ["default"] * len(igrad_stype), aux_stype

    def declare_backward_dependency(
        self, out_grad: list[int], in_data: list[int], out_data: list[int]
    ) -> list[int]:
        """Which of these arrays, given as numbers, `backward` reads."""
        return (out_grad if self.need_top_grad_ else []) + in_data + out_data

    def create_operator(self, ctx: Context, in_shapes: list[Any], in_dtypes: list[Any]) -> CustomOp:
        """The computation for inputs of these shapes and dtypes. The dtypes come as MXNet's codes."""
        raise NotImplementedError(f"{type(self).__name__} must define create_operator")
