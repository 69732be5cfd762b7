"""`Initializer`: the entry points, the hooks that subclasses override, and the registry."""

import json
import logging
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from mxparams import _homes, registry
from mxparams import ndarray as nd
from mxparams.executor.devices import is_cupy
from mxparams.initializer import names
from mxparams.ndarray import NDArray
from mxparams.ndarray.targets import readable, writable
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, kind_of, require
from mxparams.ops.options import Shape
from mxparams.ops.printing import printable

Hook = Callable[[str, NDArray], None]
Registered = TypeVar("Registered", bound=type)

# An overridden `apply` stands between an entry point and the inherited one, which reads these.
_rules_in_force: ContextVar[names.Table] = ContextVar("rules_in_force", default=names.SCALA)
_inside_apply: ContextVar[tuple[int, ...]] = ContextVar("inside_apply", default=())  # the initializers' ids


class Choice(NamedTuple):
    """What an initializer does about a name: it fills the array by a hook, or hands it to a `delegate`."""

    rule: str
    fill: Hook
    delegate: Any = None
    rules: names.Table = names.SCALA  # those in force during `fill`
    overridden: Any = None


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
    An overridden `apply` is called by the other two ways too, whose rules the inherited one then follows.
    Keyword arguments given to this constructor are the options that `dumps` and `repr` show.
    """

    _kwargs: dict[str, Any] = {}  # for subclasses that never call the constructor
    _verbose = False
    _yields_to_own_init = True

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
        if cls.apply is not Initializer.apply and not hasattr(cls.apply, "is_tracked"):
            cls.apply = _track_apply(cls.apply)  # type: ignore[method-assign]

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
        rules = _rules_in_force.get()
        self._carry_out(self._match(_checked(name), rules), name, arr)

    def apply_all(self, arrays: Mapping[str, Any]) -> None:
        """`apply` to each name and array of a dict. If any of them fails, no array changes."""
        for name, array in arrays.items():
            with writable(array, name):
                self._follow(_checked(name), names.SCALA)  # so that not even the generator moves on
        drafts = {name: readable(array, name).copy() for name, array in arrays.items()}
        for name, draft in drafts.items():
            self.apply(name, draft)
        for name, draft in drafts.items():
            with writable(arrays[name], name) as target:
                draft.copyto(target)

    def __call__(self, desc: str, arr: Any) -> None:
        """Fill an array by Python's rules for names. A variable's own `__init__` attribute comes first."""
        if isinstance(desc, InitDesc):
            desc.global_init = desc.global_init or (self if self._yields_to_own_init else None)
            self._run(names.DESCRIBED, desc, arr)
        else:
            self._legacy_init(desc, arr)

    def _legacy_init(self, name: str, arr: Any) -> None:
        self._run(names.PLAIN, _checked(name), arr)

    def explain(self, target: Any, **shapes: Any) -> names.Explanation:
        """Who would fill each parameter of a Symbol, Module, Block or dict of arrays, and on what scale.

        Keywords give the shapes of a Symbol's inputs. Nothing is filled, and no random number is drawn.
        """
        rules, parameters = _list_parameters(target, self, shapes)
        return names.Explanation({str(name): self._explain(name, rules, shape) for name, shape in parameters})

    # Who fills a parameter. Filling and `explain` both ask `_choose`.

    def _choose(self, name: str, rules: names.Table) -> Choice:
        by_apply = type(self).apply is not Initializer.apply and id(self) not in _inside_apply.get()
        own = own_init(name, rules)
        if own and (by_apply or self._yields_to_own_init):
            if own is self:
                return self._choose(name, names.OWN)
            own = create(own) if isinstance(own, str) else own
            fill = partial(own._run, names.OWN) if isinstance(own, Initializer) else own
            return Choice("own init", fill, own, names.OWN, overridden=self)
        if by_apply:
            return Choice("overridden apply", self.apply, rules=rules)
        return self._match(name, rules)

    def _match(self, name: str, rules: names.Table) -> Choice:
        pattern, hook_name = names.match(rules, name)
        hook = getattr(self, hook_name)
        if getattr(hook, "__func__", None) is Initializer._init_default:
            raise _unknown(name, rules)
        return Choice(pattern, hook)

    def _follow(self, name: str, rules: names.Table) -> list[Choice]:
        """The choices from this initializer down to the one that fills the array."""
        if rules in (names.PLAIN, names.DESCRIBED) and not is_ours(type(self).__call__):
            return [Choice("overridden __call__", self.__call__)]
        choice = self._choose(name, rules)
        if isinstance(choice.delegate, Initializer):
            return [choice, *choice.delegate._follow(name, choice.rules)]
        return [choice]

    def _explain(self, name: str, rules: names.Table, shape: Shape | None) -> names.Explained:
        try:
            choices = self._follow(name, rules)
        except MXNetError as error:
            return names.Explained(f"error: {error}", None, "", None, ())
        chain = [self, *(choice.delegate for choice in choices if choice.delegate is not None)]
        winner, fill = chain[-1], choices[-1].fill
        hook = names.TWINS.get(spelling := getattr(fill, "__name__", ""), spelling)
        draws = isinstance(winner, Initializer) and hook == "_init_weight" and is_ours(fill)
        scale = winner._scale(shape, scala=spelling == "initWeight") if draws else None
        steps = [choice for choice in choices if choice.delegate is not self]  # Gluon comes back to a Mixed
        losers = [choice.overridden for choice in steps if choice.overridden is not None]
        rule = " > ".join(dict.fromkeys(choice.rule for choice in steps))
        shown = {python: scala for scala, python in names.TWINS.items()}.get(hook, hook)
        return names.Explained(rule, winner, "" if winner is fill else shown, scale, tuple(losers))

    def _scale(self, shape: Shape | None, scala: bool) -> float | None:
        """The bound or standard deviation of random weights of this shape, if there is one."""
        return None

    def _run(self, rules: names.Table, name: str, arr: Any) -> None:
        self._carry_out(self._choose(name, rules), name, arr)

    def _carry_out(self, choice: Choice, name: str, arr: Any) -> None:
        with _setting(_rules_in_force, choice.rules):
            self._fill(choice.fill, name, arr)

    def _fill(self, hook: Hook, name: str, array: Any) -> None:
        with writable(array, name) as target:
            hook(name, target)
            self._verbose_print(name, getattr(hook, "__name__", "").removeprefix("_init_"), target)

    def _verbose_print(self, desc: str, init: Any, arr: NDArray) -> None:
        if self._verbose:
            logging.info("Initialized %s as %s: %s", printable(desc), init, self._print_func(arr))

    # The hooks.

    def _init_weight(self, name: str, arr: Any) -> None:
        """Fill a weight. Every initializer has its own way."""
        raise NotImplementedError(f"{type(self).__name__} must override initWeight or _init_weight")

    def _init_zero(self, name: str, arr: Any) -> None:
        """Fill with 0."""
        arr[...] = 0

    def _init_one(self, name: str, arr: Any) -> None:
        """Fill with 1."""
        arr[...] = 1

    def _init_default(self, name: str, arr: Any) -> None:
        """Fill a parameter whose name has no known ending. Unless overridden, this refuses it."""
        raise _unknown(name, names.DESCRIBED if isinstance(name, InitDesc) else names.PLAIN)

    initWeight, initDefault = _init_weight, _init_default
    initZero = initBias = initBeta = _init_bias = _init_beta = _init_quantized_bias = _init_zero
    initGamma = _init_gamma = _init_one

    def initBilinear(self, name: str, arr: Any) -> None:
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


def is_ours(function: Any) -> bool:
    """Whether mxparams wrote a hook, and not a user's subclass."""
    return _homes.is_ours(getattr(function, "func", function))


def own_init(name: str, rules: names.Table) -> Any:
    """A variable's own initializer, under the rules that heed one."""
    return (getattr(name, "attrs", {}).get("__init__") or None) if rules is names.DESCRIBED else None


@contextmanager
def _setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _track_apply(apply: Any) -> Any:
    """An overridden `apply` that may call its own initializer without being entered again."""

    @wraps(apply)
    def tracked(self: Initializer, *args: Any, **kwargs: Any) -> Any:
        with _setting(_inside_apply, (*_inside_apply.get(), id(self))):
            return apply(self, *args, **kwargs)

    vars(tracked)["is_tracked"] = True
    return tracked


def _list_parameters(
    target: Any, initializer: Initializer, shapes: dict[str, Any]
) -> tuple[names.Table, list[tuple[str, Any]]]:
    """The rules by which a target is filled, and the name and shape of each of its parameters."""
    if hasattr(target, "peer"):  # of `mxparams.scala`
        return names.SCALA, _list_parameters(target.peer, initializer, shapes)[1]
    if isinstance(target, Mapping) and not hasattr(target, "initialize"):
        return names.SCALA, [(name, readable(array, name).shape) for name, array in target.items()]
    if hasattr(target, "initialize"):  # a Block or its ParameterDict
        params = target.collect_params() if hasattr(target, "collect_params") else target
        return names.DESCRIBED, [
            (InitDesc(name, {"__init__": initializer if param.init is None else param.init}), param.shape)
            for name, param in params.items()
        ]
    if hasattr(target, "_modules"):  # a SequentialModule
        parts = [_list_parameters(module, initializer, {})[1] for module in target._modules]
        return names.DESCRIBED, [parameter for part in parts for parameter in part]
    symbol = getattr(target, "symbol", target)
    if not hasattr(symbol, "list_inputs"):
        raise InvalidType(f"explain takes a Symbol, Module, Block or dict of arrays, not {kind_of(target)}")
    if getattr(target, "binded", False):
        shapes = {desc[0]: desc[1] for desc in (*target.data_shapes, *(target.label_shapes or ()))} | shapes
    inputs = {*shapes, *getattr(target, "data_names", ()), *getattr(target, "label_names", ())}
    arg_shapes, _, aux_shapes = symbol.infer_shape_partial(**shapes)
    variables, attributes = symbol.list_arguments() + symbol.list_auxiliary_states(), symbol.attr_dict()
    found = dict(zip(variables, (arg_shapes or []) + (aux_shapes or [])))
    return names.DESCRIBED, [
        (InitDesc(name, attributes.get(name)), found.get(name))
        for name in variables
        if name not in inputs and not name.endswith(("data", "label"))
    ]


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
