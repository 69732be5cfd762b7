"""Updates of several weights in one call, each derived from the operator for one."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from mxparams.ops.declaration import Array, Backend, numbered
from mxparams.ops.dtypes import FLOAT32, FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Dtypes, Facts, Shapes
from mxparams.ops.optim import adam, descent, layerwise
from mxparams.ops.optim.update import OFF, Retunable, Update
from mxparams.ops.options import Fraction, Positive, Shape
from mxparams.ops.registry import operator

Numbers = tuple[float, ...]


class Several(Retunable):
    """The inputs are those of `single` for one weight after another, and then the `shared` ones."""

    single: ClassVar[type[Update]]
    each: ClassVar[dict[str, str]] = {}
    """Options with a value for each weight, and what `single` calls them."""
    shared: ClassVar[tuple[str, ...]] = ()
    counter: ClassVar[str] = "num_weights"

    accepts = FLOATS

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.varying = tuple(cls.each)

    @property
    def count(self) -> int:
        """The number of weights."""
        return getattr(self, self.counter)

    @cached_property
    def group(self) -> tuple[str, ...]:
        """The inputs that each weight has for itself."""
        return tuple(name for name in self.single.arrays if name not in self.shared)

    @cached_property
    def aux(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(f"{name}_{index}" for index in range(self.count) for name in self.single.aux)

    def check(self) -> None:
        for name in self.each:
            given = len(getattr(self, name))
            require(given == self.count, f"{name} has {given} values, but {self.counter} is {self.count}")

    def list_inputs(self) -> tuple[str, ...]:
        return (*(f"{name}_{index}" for index in range(self.count) for name in self.group), *self.shared)

    def list_outputs(self) -> tuple[str, ...]:
        return numbered(self.count)

    def infer_shape(self, shapes: Shapes) -> None:
        for name in self.shared:
            setattr(shapes, name, (1,) if name in self.single.arrays else (self.count,))
        for index in range(self.count):
            _tie(shapes, self.group, index)

    def infer_dtype(self, dtypes: Dtypes) -> None:
        for name in self.shared:
            if name not in self.single.arrays or dtypes.peek(name) is None:
                setattr(dtypes, name, FLOAT32)
        for name in self.aux if self.single.has_master else ():
            setattr(dtypes, name, FLOAT32)
        for index in range(self.count):
            _tie(dtypes, self.group[:2] if self.single.has_master else self.group, index)

    def forward(self, xp: Backend, *data: Array, outs: list[Array]) -> list[Array]:
        width, options = len(self.group), self.settings()
        columns = {name: options[listed] for listed, name in self.each.items()}
        common = data[width * self.count :]
        if self.shared == ("lrs", "wds"):
            columns = {
                name: array.tolist() if xp is np else array for name, array in zip(("lr", "wd"), common)
            }
            common = ()
        options = {name: value for name, value in options.items() if name in self.single.schema().options}
        return [
            self.single(**options, **{name: values[index] for name, values in columns.items()}).forward(
                xp, *data[index * width : (index + 1) * width], *common, out=out
            )
            for index, out in enumerate(outs)
        ]


def _tie(facts: Facts, group: tuple[str, ...], index: int) -> None:
    """State that these inputs of one weight, and its output, agree."""
    names = [f"{name}_{index}" for name in group]
    setattr(facts, names[0], facts.outputs.values[index])
    facts.same(*names)
    facts.outputs[index] = facts.peek(names[0])


class _Listed(Several):
    lrs: Numbers
    wds: Numbers

    each = {"lrs": "lr", "wds": "wd"}


class _Preloaded(Several):
    shared = ("lrs", "wds")


class _Sgd(Several):
    rescale_grad: float = 1.0
    clip_gradient: float = OFF
    num_weights: Positive = 1


class _Momentum(Several):
    momentum: float = 0.0


class _AdamW(Several):
    lrs: Numbers
    beta1: Fraction = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    wds: Numbers
    etas: Numbers
    clip_gradient: float = OFF
    num_weights: Positive = 1

    each = {"lrs": "lr", "wds": "wd", "etas": "eta"}
    shared = ("rescale_grad",)


class _Lamb(Several):
    learning_rates: Numbers
    beta1: Fraction = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-6
    wds: Numbers
    rescale_grad: float = 1.0
    lower_bound: float = OFF
    upper_bound: float = OFF
    clip_gradient: float = OFF
    bias_correction: bool = True
    step_count: Shape
    num_tensors: Positive = 1

    each = {"learning_rates": "lr", "wds": "wd", "step_count": "t"}
    counter = "num_tensors"


def _derive(name: str, single: Any, *bases: type[Several], what: str = "") -> None:
    """Declare a form of `single`. Options come in the order of the bases."""
    declaration: Any = type(name, bases[::-1], {"single": single})
    own = ", ".join(key for key in single.arrays if key not in declaration.shared)
    last = f", and then {' and '.join(declaration.shared)}" if declaration.shared else ""
    what = what or f"`{single.name}`"
    declaration.__doc__ = f"{what} for several weights at once. It takes {own} for each in turn{last}."
    operator(name)(declaration)


for _single in (descent.Sgd, descent.MixedSgd, descent.SgdMomentum, descent.MixedSgdMomentum):
    _options = (_Momentum, _Sgd) if "mom" in _single.arrays else (_Sgd,)
    _derive(f"multi_{_single.name}", _single, _Listed, *_options)
    _derive(f"preloaded_multi_{_single.name}", _single, _Preloaded, *_options)
_derive("_multi_adamw_update", adam.AdamW, _AdamW)
_derive("_multi_mp_adamw_update", adam.MixedAdamW, _AdamW)
_derive("_multi_lamb_update", layerwise.Lamb, _Lamb, what="Both phases of LAMB")
_derive("_multi_mp_lamb_update", layerwise.MixedLamb, _Lamb, what="Both phases of mixed-precision LAMB")
