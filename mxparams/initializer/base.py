"""`Initializer`: the entry points, the hooks that subclasses override, and the registry."""

import json
import logging
import math
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeVar

import numpy as np

from mxparams import ndarray as nd
from mxparams import registry
from mxparams.executor.devices import is_cupy
from mxparams.initializer import names
from mxparams.initializer.targets import readable, writable
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, InvalidValue, kind_of, require
from mxparams.ops.printing import printable

Hook = Callable[[str, NDArray], None]
Registered = TypeVar("Registered", bound=type)


class InitDesc(str):
    """A parameter's name, with its variable's attributes and the initializer of the whole network."""

    attrs: Mapping[str, Any]
    global_init: Any

    def __new__(cls, name: str, attrs: Mapping[str, Any] | None = None, global_init: Any = None) -> Self:
        described = super().__new__(cls, name)
        described.attrs, described.global_init = attrs or {}, global_init
        return described


class Initializer:
    """Fills parameters in place, each according to its name.

    There are three ways in, with MXNet's rules for each (`names.py` has the tables):

        initializer.apply("fc1_weight", array)          Scala's; `apply_all` takes a dict
        initializer("fc1_weight", array)                Python's older one
        initializer(InitDesc("fc1_weight"), array)      what Module and Gluon use

    A subclass overrides `initWeight` or `_init_weight`, and other hooks as it likes. The two spellings
    of a hook are one, whichever way the call comes in. Hooks receive the name and an `mx.nd` array.
    Keyword arguments given to this constructor are the options that `dumps` and `repr` show.
    """

    _kwargs: dict[str, Any] = {}  # for subclasses that never call the constructor
    _verbose = False

    def __init__(self, **kwargs: Any) -> None:
        self._kwargs = kwargs

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Give a hook that a subclass wrote in one spelling its other spelling too."""
        super().__init_subclass__(**kwargs)
        for twins in names.TWINS.items():
            nearest = next(vars(base) for base in cls.__mro__ if not vars(base).keys().isdisjoint(twins))
            for written, missing in (twins, twins[::-1]):
                if missing not in nearest:
                    setattr(cls, missing, nearest[written])

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._kwargs.items())
        return f"{type(self).__name__}({options})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Initializer):
            return NotImplemented
        return type(self) is type(other) and _plain(self._kwargs) == _plain(other._kwargs)

    def __hash__(self) -> int:
        return hash(type(self))

    def dumps(self) -> str:
        """The name and options as JSON, which `create` reads and symbol files hold."""
        self._kwargs = _plain(self._kwargs)
        return json.dumps([type(self).__name__.lower(), self._kwargs])

    def _for_variable(self, name: str, shape: Any) -> tuple["Initializer", Any]:
        """What a symbol file holds for a variable with this `init`: an initializer, and a shape if known."""
        return self, shape

    def set_verbosity(
        self, verbose: bool = False, print_func: Callable[[NDArray], Any] | None = None
    ) -> Self:
        """Log each array that is filled, as `print_func(array)`: by default its root mean square."""
        self._verbose, self._print_func = verbose, print_func or _root_mean_square
        return self

    # The entry points.

    def apply(self, name: str, arr: Any) -> None:
        """Fill an NDArray, NumPy array or CuPy array by Scala's rules for names."""
        self._fill(self._scala_hook(_checked(name)), name, arr)

    def apply_all(self, arrays: Mapping[str, Any]) -> None:
        """`apply` to each name and array of a dict. If any of them fails, no array changes."""
        for name, array in arrays.items():
            with writable(array, name):
                if type(self).apply is Initializer.apply:
                    self._scala_hook(_checked(name))  # so that not even the generator moves on
        drafts = {name: readable(array, name).copy() for name, array in arrays.items()}
        for name, draft in drafts.items():
            self.apply(name, draft)
        for name, draft in drafts.items():
            with writable(arrays[name], name) as target:
                draft.copyto(target)

    def __call__(self, desc: str, arr: Any) -> None:
        """Fill an array by Python's rules for names. A variable's own `__init__` attribute comes first."""
        if isinstance(desc, InitDesc):
            own, desc.global_init = desc.attrs.get("__init__"), desc.global_init or self
            self._fill(create(own)._init_weight if own else self._hook(names.DESCRIBED, desc), desc, arr)
        else:
            self._legacy_init(desc, arr)

    def _legacy_init(self, name: str, arr: Any) -> None:
        self._fill(self._hook(names.PLAIN, _checked(name)), name, arr)

    def _scala_hook(self, name: str) -> Hook:
        return self._hook(names.SCALA, name)

    def _hook(self, table: names.Table, name: str) -> Hook:
        hook = getattr(self, names.hook_name(table, name) or "_init_default")
        if getattr(hook, "__func__", None) is Initializer._init_default:
            raise _unknown(name, table)
        return hook

    def _fill(self, hook: Hook, name: str, array: Any) -> None:
        with writable(array, name) as target:
            hook(name, target)
            self._verbose_print(name, getattr(hook, "__name__", "").removeprefix("_init_"), target)

    def _verbose_print(self, desc: str, init: Any, arr: NDArray) -> None:
        if self._verbose:
            logging.info("Initialized %s as %s: %s", printable(desc), init, self._print_func(arr))

    # The hooks.

    def _init_weight(self, name: str, arr: NDArray) -> None:
        """Fill a weight. Every initializer has its own way."""
        raise NotImplementedError(f"{type(self).__name__} must override initWeight or _init_weight")

    def _init_zero(self, name: str, arr: NDArray) -> None:
        """Fill with 0."""
        arr[:] = 0

    def _init_one(self, name: str, arr: NDArray) -> None:
        """Fill with 1."""
        arr[:] = 1

    def _init_default(self, name: str, arr: NDArray) -> None:
        """Fill a parameter whose name has no known ending. Unless overridden, this refuses it."""
        raise _unknown(name, names.DESCRIBED if isinstance(name, InitDesc) else names.PLAIN)

    initWeight, initDefault = _init_weight, _init_default
    initZero = initBias = initBeta = _init_bias = _init_beta = _init_quantized_bias = _init_zero
    initGamma = _init_gamma = _init_one

    def initBilinear(self, name: str, arr: NDArray) -> None:
        """Fill an upsampling kernel as Scala does, for a factor of half its width."""
        fill_bilinear(name, arr, round_up=False)

    def _init_bilinear(self, name: str, arr: NDArray) -> None:
        fill_bilinear(name, arr, round_up=True)

    def _init_loc_bias(self, name: str, arr: NDArray) -> None:
        require(arr.shape == (6,), f"{name} holds an affine map, so its shape must be (6,), not {arr.shape}")
        arr[:] = np.eye(2, 3).ravel()

    def _init_quantized_weight(self, name: str, arr: NDArray) -> None:
        arr[:] = nd.random.randint(-127, 127, dtype="int32").asscalar()


_register = registry.get_register_func(Initializer, "initializer")
alias = registry.get_alias_func(Initializer, "initializer")
create = registry.get_create_func(Initializer, "initializer")


def register(klass: Registered) -> Registered:
    """A class decorator: `create` and symbol files then know the initializer by its lower-case name."""
    return _register(klass)


def fill_bilinear(name: str, arr: NDArray, round_up: bool) -> None:
    """Put the kernel of bilinear upsampling into every channel."""
    require(arr.ndim == 4, f"a bilinear kernel has 4 axes, but {name} has shape {arr.shape}")
    factor = math.ceil(arr.shape[3] / 2) if round_up else arr.shape[3] / 2
    peak = factor - (1 + factor % 2) / 2
    down, across = (1 - abs(np.arange(size) - peak) / factor for size in arr.shape[2:])
    arr[:] = np.outer(down, across).astype(np.float32)


def _checked(name: Any) -> str:
    if not isinstance(name, str):
        raise InvalidType(f"the name of a parameter must be text, not {kind_of(name)}")
    return name


def _unknown(name: str, table: names.Table) -> InvalidValue:
    return InvalidValue(
        f"Unknown initialization pattern for {name}: the known names are {', '.join(table)}. "
        "Rename it, give its variable an `init=`, or override initDefault"
    )


def _plain(value: Any) -> Any:
    """Options with their arrays and NumPy numbers as Python's own lists and numbers."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, NDArray):
        value = value.asnumpy()
    return value.tolist() if isinstance(value, np.ndarray | np.generic) or is_cupy(value) else value


def _root_mean_square(array: NDArray) -> str:
    return str(np.sqrt(np.mean(np.square(array.asnumpy(), dtype=np.float32))))
