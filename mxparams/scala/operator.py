"""Operators that a user writes: Scala's `CustomOp` and `CustomOpProp`."""

import copy
from collections.abc import Sequence
from typing import Any

from mxparams import operator
from mxparams.javaapi.basics import DType, Shape
from mxparams.scala.boundary import to_python, to_scala
from mxparams.scala.ndarray import NDArray

Arrays = Sequence[NDArray]


class CustomOp:
    """The computation. Both methods write into the arrays that they are given, through `assign`."""

    def forward(self, isTrain: bool, req: list[str], inData: Arrays, outData: Arrays, aux: Arrays) -> None:
        """Fill `outData`."""
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def backward(
        self, req: list[str], outGrad: Arrays, inData: Arrays, outData: Arrays, inGrad: Arrays, aux: Arrays
    ) -> None:
        """Fill `inGrad`."""
        raise NotImplementedError(f"{type(self).__name__} must define backward")

    def assign(self, dst: NDArray, req: str, src: NDArray) -> None:
        """Write `src` to `dst`, add it, or do nothing, as `req` says."""
        operator.CustomOp().assign(dst.nd, req, to_python(src))


class CustomOpProp:
    """The description: names, shapes and dtypes. `kwargs` has the call's options, as text."""

    needTopGrad = False
    kwargs: dict[str, str] = {}

    def __init__(self, needTopGrad: bool = False) -> None:
        self.needTopGrad = needTopGrad

    def listArguments(self) -> list[str]:
        """The names of the inputs."""
        return ["data"]

    def listOutputs(self) -> list[str]:
        """The names of the outputs."""
        return ["output"]

    def listAuxiliaryStates(self) -> list[str] | None:
        """The names of the arrays that the operator updates itself."""
        return None

    def inferShape(self, inShape: list[Shape]) -> tuple[Any, Any, Any]:
        """The shapes of the inputs, outputs and states."""
        return inShape, inShape[:1], None

    def inferType(self, inType: list[DType]) -> tuple[Any, Any, Any]:
        """Their dtypes. By default the first input decides."""
        return (
            inType,
            inType[:1] * len(self.listOutputs()),
            inType[:1] * len(self.listAuxiliaryStates() or ()),
        )

    def declareBackwardDependency(
        self, outGrad: list[int], inData: list[int], outData: list[int]
    ) -> list[int]:
        """Which of these arrays, given as numbers, `backward` reads."""
        return (outGrad if self.needTopGrad else []) + inData + outData

    def createOperator(self, ctx: str, inShapes: list[list[int]], inDtypes: list[int]) -> CustomOp:
        """The computation for inputs of these shapes and dtypes."""
        raise NotImplementedError(f"{type(self).__name__} must define createOperator")


class Operator:
    """The registry of custom operators."""

    @staticmethod
    def register(regName: str, opProp: CustomOpProp) -> None:
        """Let `Custom` run this operator as `op_type=regName`."""
        operator.register(regName)(type(type(opProp).__name__, (_PythonProp,), {"prototype": opProp}))


class _PythonOp(operator.CustomOp):
    def __init__(self, scala: CustomOp) -> None:
        self.scala = scala

    def forward(self, is_train: bool, req: Any, in_data: Any, out_data: Any, aux: Any) -> None:
        self.scala.forward(is_train, req, *to_scala((in_data, out_data, aux)))

    def backward(self, req: Any, out_grad: Any, in_data: Any, out_data: Any, in_grad: Any, aux: Any) -> None:
        self.scala.backward(req, *to_scala((out_grad, in_data, out_data, in_grad, aux)))


class _PythonProp(operator.CustomOpProp):
    prototype: CustomOpProp

    def __init__(self, **options: str) -> None:
        super().__init__(self.prototype.needTopGrad)
        self.scala = copy.copy(self.prototype)  # each node has options of its own
        self.scala.kwargs = options

    def list_arguments(self) -> list[str]:
        return list(self.scala.listArguments())

    def list_outputs(self) -> list[str]:
        return list(self.scala.listOutputs())

    def list_auxiliary_states(self) -> list[str]:
        return list(self.scala.listAuxiliaryStates() or ())

    def infer_shape(self, in_shape: list[Any]) -> tuple[Any, ...]:
        return tuple(list(group or ()) for group in self.scala.inferShape(list(map(Shape, in_shape))))

    def infer_type(self, in_type: list[Any]) -> tuple[Any, ...]:
        known = [DType.Unknown if dtype is None else DType.of(dtype) for dtype in in_type]
        groups = self.scala.inferType(known)
        first = str(known[0]) if known else "float32"
        return tuple(
            [first if dtype is DType.Unknown else str(dtype) for dtype in group or ()] for group in groups
        )

    def declare_backward_dependency(
        self, out_grad: list[int], in_data: list[int], out_data: list[int]
    ) -> list[int]:
        return list(self.scala.declareBackwardDependency(out_grad, in_data, out_data))

    def create_operator(self, ctx: Any, in_shapes: list[Any], in_dtypes: list[Any]) -> operator.CustomOp:
        return _PythonOp(self.scala.createOperator(str(ctx), list(map(list, in_shapes)), in_dtypes))
