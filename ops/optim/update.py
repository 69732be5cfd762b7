"""`Update`: the base of operators that take one optimizer step, and the arithmetic that their rules share."""

import inspect
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from mxparams.ops.declaration import Array, Backend, Operator, Schema
from mxparams.ops.dtypes import FLOAT16, FLOAT32, FLOATS
from mxparams.ops.errors import MXNetError, add_location
from mxparams.ops.facts import Dtypes
from mxparams.ops.primitives.elementwise import update

OFF = -1.0  # the value of a limit that is not to be applied
_MOST_RECENT = 256  # settings kept whole; the weights of one training step mostly share a few


class _Step(threading.local):
    size = 0


_step = _Step()


class one_step:
    """Within it, weights of this size in all are updated. The small ones get a kernel if the whole would."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __enter__(self) -> None:
        self._outer, _step.size = _step.size, self._size

    def __exit__(self, *exception: object) -> None:
        _step.size = self._outer


class Retunable(Operator):
    """An operator with options, such as a learning rate, that may differ in every call.

    They steer no inference, so instances that differ only in them share the executor's checked calls.
    """

    varying: ClassVar[tuple[str, ...]] = ()
    _recent: ClassVar[dict[Any, Any]] = {}
    _is_shared = False  # whether other weights get the same instance, so that tracing it pays

    @classmethod
    def configure(cls, options: Mapping[str, Any]) -> Self:
        key = (cls, *options, *options.values())
        try:
            op = cls._recent.get(key)
        except TypeError:  # a list among the values
            return cls._retuned(options)
        if op is None:
            if len(cls._recent) > _MOST_RECENT:
                cls._recent.clear()
            op = cls._recent[key] = cls._retuned(options)
            op._is_shared = True
        return op

    @classmethod
    def _retuned(cls, options: Mapping[str, Any]) -> Self:
        steady, declared = dict(options), cls.schema().options
        changing = [(name, steady.pop(name)) for name in cls.varying if name in steady]
        key = (None, *options, *steady.values())
        try:
            model = cls._configured[key]
        except KeyError:
            model = cls._configured[key] = super().configure(options)
            _ = model.input_names, model.output_names  # worked out now, for the copies to inherit
        except TypeError:  # a list among the values
            return super().configure(options)
        op = object.__new__(cls)
        fields = vars(op)
        fields.update(vars(model))
        try:
            for name, value in changing:
                option = declared[name]
                fields[name] = value if type(value) is option.annotation else option.parse(value)
            op.check()
        except MXNetError as error:
            raise add_location(error, cls.name) from None
        return op


class Update(Retunable):
    """One step for one weight. A subclass has options and `rule(self, xp, weight, grad, *states)`.

    The rule changes `weight` and the states in place, and only reads `grad`. Its parameters name the
    operator's inputs. On the host it is given one block after another, and float16 comes as float32.
    """

    varying: ClassVar[tuple[str, ...]] = ("lr", "wd", "rescale_grad", "momentum", "t", "eta")
    accepts = FLOATS
    has_master: ClassVar[bool] = False
    arrays: ClassVar[tuple[str, ...]]

    rule: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if hasattr(cls, "rule"):
            cls.arrays = (*list(inspect.signature(cls.rule).parameters)[2:], *["weight32"] * cls.has_master)
            cls.aux = vars(cls).get("aux", cls.arrays[2:])

    @classmethod
    @cache
    def schema(cls) -> Schema:
        found = super().schema()
        return found._replace(inputs=cls.arrays, variadic=False) if found.variadic else found

    def infer_dtype(self, dtypes: Dtypes) -> None:
        if not self.has_master:
            dtypes.same()
            return
        for name in self.aux:
            setattr(dtypes, name, FLOAT32)
        dtypes.same("weight", "grad", "out")

    def forward(self, xp: Backend, *arrays: Array, out: Array) -> Array:
        if out is arrays[0] and out.dtype != FLOAT16 and not self.has_master:
            self.parts(xp, self.rule, arrays)
        else:
            self.parts(xp, self._on_copies, (out, *arrays))
        return out

    def parts(self, xp: Backend, function: Callable[..., None], arrays: Sequence[Array]) -> None:
        """Call a function on each block. A rule that needs whole rows cuts the arrays in its own way."""
        update(xp, *arrays, rule=function, among=_step.size if self._is_shared else 0)

    def _on_copies(self, xp: Backend, out: Array, weight: Array, grad: Array, *states: Array) -> None:
        if self.has_master:
            new, states = states[-1], states[:-1]
        else:
            new = weight.astype(np.promote_types(weight.dtype, FLOAT32))
        wide = [state.astype(new.dtype, copy=False) for state in states]
        self.rule(xp, new, grad.astype(new.dtype, copy=False), *wide)
        for target, result in zip((out, *states), (new, *wide)):
            if target is not result:
                target[...] = result


def with_master(plain: type[Update], name: str) -> Any:
    """The mixed-precision form of an update: its rule works on `weight32`, a float32 copy of the weight."""
    summary = f"`{plain.name}` on float32 states and `weight32`; the result has the dtype of `weight`."
    return type(name, (plain,), {"__doc__": summary, "name": name, "has_master": True})


def scaled(xp: Backend, grad: Array, factor: Any, limit: float, weight: Array = None, wd: float = 0) -> Array:
    """A new array: `grad * factor + wd * weight`, clipped to the limit."""
    if not (wd and factor):
        return clip(xp, grad * factor + weight * wd if wd else grad * factor, limit)
    result = weight * (wd / factor)  # in this order it needs no second array
    result += grad
    if factor != 1:
        result *= factor
    return clip(xp, result, limit)


def clip(xp: Backend, array: Array, limit: float) -> Array:
    """Clip in place to [-limit, limit], unless the limit is negative."""
    return array.clip(-limit, limit, out=array) if limit >= 0 else array


def blend(average: Array, keep: float, value: Array) -> None:
    """Move an exponential average towards a value: `average = keep * average + (1 - keep) * value`."""
    keep = as_float32(keep)
    average *= keep
    average += value * (1 - keep)


def blend_square(average: Array, keep: float, value: Array) -> Array:
    """`blend` with the square of a value. Returns its temporary array, for the caller to reuse."""
    keep = as_float32(keep)
    spare = value * value
    spare *= 1 - keep
    average *= keep
    average += spare
    return spare


@lru_cache(maxsize=256)
def as_float32(value: float) -> float:
    """An option as MXNet holds it. That shows in the fifth digit of `1 - 0.999`."""
    return float(np.float32(value))
