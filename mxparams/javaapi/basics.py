"""Java's small value classes: shapes, devices, dtypes, layouts and descriptions of inputs."""

import math
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, Self, TypeVar

import attrs

from mxparams import context
from mxparams.ops.dtypes import BY_CODE, as_dtype
from mxparams.ops.errors import require
from mxparams.ops.options import Option

T = TypeVar("T")

_SIZES = Option("a Shape", tuple[int, ...], ())


class Shape(tuple[int, ...]):
    """The sizes of an array's axes, as in `Shape([2, 3])`. It is a tuple, with Java's methods as well."""

    def __new__(cls, dims: Iterable[int] | int = (), *more: int) -> Self:
        return super().__new__(cls, _SIZES.parse(dims) + _SIZES.parse(more))

    def get(self, dim: int) -> int:
        """The size of one axis."""
        return self[dim]

    def length(self) -> int:
        """The number of axes."""
        return len(self)

    def product(self) -> int:
        """The number of elements."""
        return math.prod(self)

    def head(self) -> int:
        """The size of the first axis."""
        return self[0]

    def drop(self, dim: int) -> "Shape":
        """The shape without its first `dim` axes."""
        return Shape(self[dim:])

    def slice(self, start: int, end: int) -> "Shape":
        """The axes from `start` up to `end`."""
        return Shape(self[start:end])

    def toArray(self) -> list[int]:
        """The sizes as a list."""
        return list(self)

    def toString(self) -> str:
        """The shape as Java prints it: `(2,3)`."""
        return f"({','.join(map(str, self))})"

    def equals(self, other: object) -> bool:
        """Whether the other is the same shape."""
        return self == other

    def hashCode(self) -> int:
        """A hash of the sizes."""
        return hash(self)

    def __add__(self, other: tuple[Any, ...]) -> "Shape":
        return Shape((*self, *other))

    @classmethod
    def create(cls, *dims: int) -> Self:
        """The shape with these sizes."""
        return cls(dims)

    apply, __call__, size, toVector = get, get, length, toArray


class Context(context.Context):
    """A device. It is an `mx.Context`, with Java's methods as well."""

    @classmethod
    def cpu(cls, deviceId: int = 0) -> Self:
        """The host."""
        return cls("cpu", deviceId)

    @classmethod
    def gpu(cls, deviceId: int = 0) -> Self:
        """A GPU."""
        return cls("gpu", deviceId)

    @classmethod
    def defaultCtx(cls) -> Self:
        """The device of new arrays."""
        return cls(context.current_context())

    @property
    def deviceId(self) -> int:
        """The device's number among those of its kind."""
        return self.device_id

    def deviceType(self) -> str:
        """The kind of device, such as "cpu"."""
        return self.device_type

    def deviceTypeid(self) -> int:
        """MXNet's number for the kind of device."""
        return self.device_typeid

    def withScope(self, body: Callable[[], T]) -> T:
        """Call a function with this device as the default."""
        with self:
            return body()

    def toString(self) -> str:
        """The device as text, such as `cpu(0)`."""
        return str(self)

    def equals(self, other: object) -> bool:
        """Whether the other is the same device."""
        return self == other

    def hashCode(self) -> int:
        """A hash of the device."""
        return hash(self)


class DType(StrEnum):
    """An element type. Each member is also NumPy's name for it, and can be called, as Java has to."""

    Float32 = "float32"
    Float64 = "float64"
    Float16 = "float16"
    UInt8 = "uint8"
    Int32 = "int32"
    Int8 = "int8"
    Int64 = "int64"
    Bool = "bool"
    Unknown = "unknown"

    def __call__(self) -> Self:
        return self

    @classmethod
    def of(cls, dtype: Any) -> "DType":
        """The member for a NumPy dtype or its name."""
        return dtype if isinstance(dtype, cls) else cls(as_dtype(dtype).name)

    def id(self) -> int:
        """MXNet's number for the type."""
        return -1 if self is DType.Unknown else BY_CODE.index(as_dtype(self.value))


class Layout(StrEnum):
    """The meaning of an array's axes; N is the batch. Each member can be called, as Java has to."""

    UNDEFINED = "__undefined__"
    NCHW = "NCHW"
    NTC = "NTC"
    NT = "NT"
    N = "N"

    def __call__(self) -> Self:
        return self


def _as_dtype(dtype: Any) -> DType:
    return DType.of(dtype)  # type checkers take only a plain function as a converter


@attrs.frozen
class DataDesc:
    """One input of a model."""

    name: str
    shape: Shape = attrs.field(converter=Shape)
    dtype: DType = attrs.field(default=DType.Float32, converter=_as_dtype)
    layout: str = Layout.UNDEFINED

    def __attrs_post_init__(self) -> None:
        name, layout, shape = self.name, self.layout, self.shape
        fits = layout == Layout.UNDEFINED or len(layout) == len(shape)
        require(fits, f"{name}: the layout {layout} does not have the axes of the shape {shape}")

    @staticmethod
    def getBatchAxis(layout: str | None) -> int:
        """The position of N in a layout, and 0 if there is no layout."""
        if layout is None or layout == Layout.UNDEFINED:
            return 0
        require("N" in layout, f"the layout {layout} has no batch axis N")
        return layout.index("N")

    def toString(self) -> str:
        """The description as Java prints it."""
        return f"DataDesc[{self.name},{self.shape.toString()},{self.dtype},{self.layout}]"
