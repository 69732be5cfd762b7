"""`Operator`: the one declaration from which every form of an operator is derived."""

import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from mxparams.ops import dtypes
from mxparams.ops.errors import InvalidValue, MXNetError, add_location
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.options import REQUIRED, Option
from mxparams.ops.shapes import NotYetKnown, ShapeRules

# A NumPy or CuPy array, and the module that goes with it. No one static type covers both.
Array = Any
Backend = Any

FORWARD_EXTRAS = {"training", "rng", "memo", "out", "outs", "out_shape", "out_dtype", "device"}
BACKWARD_EXTRAS = tuple("xp grad grads inputs out outs shapes wanted grad_buffers memo training".split())
PARAMETER_INPUTS = ("weight", "bias", "gamma", "beta", "parameters", "moving_mean", "moving_var")
_MOST_CACHED = 1024  # settings for each operator; a learning rate may differ in every call


class Schema(NamedTuple):
    """What reading an operator's class reveals."""

    options: dict[str, Option]
    inputs: tuple[str, ...]
    variadic: bool
    forward_needs: tuple[str, ...]
    backward_needs: tuple[str, ...]


class Operator:
    """An operator. The annotated fields of a subclass are its options, in MXNet's order.

    `forward(self, xp, ...)` computes on raw arrays with `xp`, which is NumPy or CuPy. Its positional
    parameters are the inputs. It never writes to them (`aux` excepted) and may return a view. It can ask
    for more by keyword-only parameters:

        training, rng          whether this is a training pass; the device's random generator
        memo                   a namespace for whatever `backward` can reuse
        out, outs              arrays to fill, which may be the inputs themselves
        out_shape, out_dtype   as inferred for the first output
        device                 the executor's device, for operators that are declared above `ops`

    `backward(self, ...)` returns the gradient of the first input, or a tuple in the order of the inputs,
    where None means zero. The executor sums or broadcasts each to its input's shape, and casts it. Its
    parameters, too, are chosen by name, and only the arrays that it names are kept alive:

        grad, grads            gradient of the first output, of all outputs; a loss takes neither
        an input's name, inputs, out, outs
        shapes, wanted         each input's shape, and whether its gradient is needed
        grad_buffers           for each input None, or an array in which its gradient may be computed
        xp, memo, training

    An instance holds checked option values and never changes; `configure` makes them.
    """

    name: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()

    aux: ClassVar[tuple[str, ...]] = ()
    """Inputs that are updated in place. In a graph they are auxiliary states."""
    own_states: ClassVar[tuple[str, ...]] = ()
    """Those of `aux` that MXNet's signature leaves out: they come by keyword, or else start afresh."""
    unlisted: ClassVar[tuple[str, ...]] = ()
    """Options that MXNet takes, although its signature, and so Java's, leaves them out."""
    initial_values: ClassVar[Mapping[str, str]] = {}
    """The `__init__` attribute for a variable that feeds each of these inputs."""
    index_inputs: ClassVar[tuple[str, ...]] = ()
    """Inputs that only steer (indices, lengths, a shape to copy): of any dtype, with no gradient."""
    count_option: ClassVar[str | None] = None
    """The option that holds the number of `*inputs`. Front ends fill it in."""
    hidden_outputs: ClassVar[int] = 0
    """How many more outputs MXNet has internally. Its symbol files count them."""
    default_shape: ClassVar[tuple[int, ...] | None] = None
    """For an operator without inputs: the output's shape where nothing else settles it."""
    accepts: ClassVar[tuple[np.dtype, ...]] = dtypes.ALL
    """The dtypes allowed for the first input that is no index."""
    widens_half: ClassVar[bool] = False
    """Whether float16 arrays are handed over as float32, so that sums keep their precision."""
    on_host: ClassVar[bool] = False
    """Whether it runs on NumPy only, so that a GPU's arrays have to travel to the host and back."""
    moves_data: ClassVar[bool] = False
    """Whether `out` may be on another device than the inputs."""
    takes_sparse: ClassVar[bool] = False
    """Whether `forward` and `backward` are handed sparse arrays as they are. See `ops/sparse/form.py`."""
    memo_views_inputs: ClassVar[bool] = True
    """Whether its `memo`, if it has one, may hold views of the inputs."""
    elementwise: ClassVar[bool] = False
    """Whether it treats each element alone, in code that a kernel can trace (`ops/primitives/tracing.py`)."""
    higher_order: ClassVar[Literal["linear", "traced", None]] = None
    """How its gradient is differentiated in turn. "linear": `forward` is linear in its inputs, so it is
    the gradient of `backward`. "traced": `backward` also runs on the recording arrays of autograd."""

    subgraphs: Sequence[Any] = ()
    """The graphs that its node holds."""
    is_control_flow: ClassVar[bool] = False
    """Whether it runs them through the executor, with `run(inputs, mode)` in place of `forward`."""

    forward: Callable[..., Any]
    backward: Callable[..., Any]

    _configured: ClassVar[dict[Any, Any]]
    _schema: ClassVar[Schema]

    def __init_subclass__(cls) -> None:
        cls._configured = {}
        if "name" not in vars(cls):
            cls.name = getattr(cls, "name", cls.__name__)

    def __init__(self, **options: Any) -> None:
        vars(self).update(options)
        self.calls: dict[Any, Any] = {}  # the executor's notes on the inputs that it has seen

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{name}={value!r}' for name, value in self.settings().items())})"

    # What a declaration may override.

    def check(self) -> None:
        """Raise if the options do not go together."""

    def unused_inputs(self) -> tuple[str, ...]:
        """The inputs that these options leave out, such as `bias` under `no_bias`."""
        return ()

    def list_inputs(self) -> tuple[str, ...]:
        """The names of the inputs under these options."""
        if self.count_option:
            return tuple(f"arg{index}" for index in range(getattr(self, self.count_option)))
        return tuple(name for name in self.schema().inputs if name not in self.unused_inputs())

    def list_outputs(self) -> tuple[str, ...]:
        """The names of the outputs under these options; see `numbered`."""
        return ("output",)

    def infer_shape(self, shapes: Shapes) -> None:
        """State what follows about the shapes. By default they are all the same."""
        shapes.same()

    def infer_dtype(self, dtypes: Dtypes) -> None:
        """State what follows about the dtypes. By default all but the indices have the same."""
        dtypes.same(*(name for name in self.input_names if name not in self.index_inputs), "outs")

    def for_shapes(self, shapes: Sequence[Any]) -> Self:
        """The operator whose `infer_dtype` suits inputs of these shapes, as far as they are known."""
        return self

    def adds_own_gradient(self) -> bool:
        """Whether `backward` gives a gradient even where none arrives, as that of a loss does."""
        return self.differentiable and not self.needs_head_gradient

    def lowers(self) -> bool:
        """Whether `forward` and `backward` touch arrays only through primitives, which can then be fused."""
        return False

    def implementation(self) -> "Operator":
        """A simpler operator that does the same under these options, or else this one."""
        return self

    def has_effects(self, training: bool) -> bool:
        """Whether it draws random numbers, writes to an input or runs users' code, and so must run once."""
        return bool(self.aux) or "rng" in self.schema().forward_needs

    def peers(self, training: bool) -> int:
        """How many devices' calls run as one. Above 1, `executor/collective.py` runs them."""
        return 1

    def for_one_node(self) -> Self:
        """The operator as one node of a planned graph runs it: a copy, if it keeps state between passes."""
        return self

    def with_subgraphs(self, subgraphs: Sequence[Any]) -> Self:
        """The operator with the graphs that it runs."""
        if subgraphs:
            raise InvalidValue(f"{self.name} takes no subgraphs")
        return self

    @classmethod
    def listed_arguments(cls) -> list[str]:
        """The inputs and options that MXNet's signature lists, in its order. Others come by keyword only."""
        names = (*cls.schema().inputs, *cls.schema().options)
        return [name for name in names if name not in cls.unlisted + cls.own_states]

    @classmethod
    def cache_key(cls, options: Mapping[str, Any]) -> Any:
        """What is equal for options that give the same operator."""
        return tuple(options.items())

    # What follows from a declaration.

    @classmethod
    def schema(cls) -> Schema:
        """The options, inputs and needs of this class."""
        if "_schema" not in vars(cls):
            cls._schema = _read(cls)
        return cls._schema

    @classmethod
    def configure(cls, options: Mapping[str, Any]) -> Self:
        """The operator with these options, checked. Equal options give the same object."""
        key = cls.cache_key(options)
        try:
            return cls._configured[key]
        except KeyError:
            pass
        except TypeError:  # a list among the values
            key = None
        try:
            values = cls.parse(options)
            if len(cls._configured) > _MOST_CACHED:
                cls._configured.clear()
            op = cls._configured.get(exact := repr(values))
            if op is None:
                op = cls(**values)
                op.check()
                cls._configured[exact] = op
        except MXNetError as error:
            raise add_location(error, cls.name) from None
        # 0.0 == -0.0, so only the exact text tells those apart.
        zeros = [name for name, value in values.items() if type(value) is float and not value]
        if key is not None and all(isinstance(options.get(name), str) for name in zeros):
            cls._configured[key] = op
        return op

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """Checked values for the given options. As in MXNet, an operator that has none ignores any."""
        declared = cls.schema().options
        for name in options:
            if declared and name not in declared and not (name.startswith("__") and name.endswith("__")):
                raise InvalidValue(f"there is no option {name!r}; the options are {', '.join(declared)}")
        for name, option in declared.items():
            if option.default is REQUIRED and name not in options:
                raise InvalidValue(f"{name} is required: {option.allowed}")
        return {name: option.parse(options[name]) for name, option in declared.items() if name in options}

    def settings(self) -> dict[str, Any]:
        """The options that were given, without the defaults."""
        return {name: vars(self)[name] for name in self.schema().options if name in vars(self)}

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        """`list_inputs()`, worked out once."""
        return self.list_inputs()

    @cached_property
    def output_names(self) -> tuple[str, ...]:
        """`list_outputs()`, worked out once."""
        return self.list_outputs()

    @cached_property
    def parameter_places(self) -> set[int]:
        """The inputs that are a layer's weights, or auxiliary states."""
        return {
            place for place, name in enumerate(self.input_names) if name in (*PARAMETER_INPUTS, *self.aux)
        }

    @cached_property
    def differentiable(self) -> bool:
        """Whether any gradient flows back through it."""
        return hasattr(self, "backward")

    @cached_property
    def needs_head_gradient(self) -> bool:
        """Whether `backward` reads the gradient of an output."""
        return not {"grad", "grads"}.isdisjoint(self.schema().backward_needs)

    @cached_property
    def saves_input(self) -> tuple[bool, ...]:
        """For each input, whether `backward` reads it."""
        needs = self.schema().backward_needs
        return tuple(name in needs or "inputs" in needs for name in self.input_names)

    @cached_property
    def saves_outputs(self) -> bool:
        """Whether `backward` reads the outputs."""
        return not {"out", "outs"}.isdisjoint(self.schema().backward_needs)

    @cached_property
    def saves_views(self) -> bool:
        """Whether `backward` reads something else that may be a view of an input."""
        return self.saves_outputs or (self.memo_views_inputs and "memo" in self.schema().backward_needs)

    def refine_shapes(self, inputs: list[Any], outputs: list[Any], rules: ShapeRules) -> bool:
        """Add to both lists, in place, what the shape rule can tell. Return whether it ran to its end."""
        try:
            shapes = Shapes(self, inputs, outputs, rules)
            self.infer_shape(shapes)
            rules.check(self, shapes)
        except NotYetKnown:
            return False
        return True

    def refine_dtypes(self, inputs: list[Any], outputs: list[Any]) -> bool:
        """The same for the dtype rule."""
        is_complete = False
        with suppress(NotYetKnown):
            self.infer_dtype(Dtypes(self.input_names, inputs, outputs))
            is_complete = True
        data = [pair for pair in zip(self.input_names, inputs) if pair[0] not in self.index_inputs]
        name, dtype = data[0] if data else ("the output", outputs[0] if outputs else None)
        if dtype is not None and dtype not in self.accepts:
            raise InvalidValue(
                f"{name} has dtype {dtype}, but must be one of {dtypes.join_names(self.accepts)}"
            )
        return is_complete


def numbered(count: int) -> tuple[str, ...]:
    """MXNet's names for outputs that have no names of their own."""
    return ("output",) if count == 1 else tuple(f"output{index}" for index in range(count))


def _read(cls: type[Operator]) -> Schema:
    options: dict[str, Option] = {}
    for base in reversed(cls.__mro__[: cls.__mro__.index(Operator)]):
        for name, annotation in inspect.get_annotations(base, eval_str=True).items():
            if typing.get_origin(annotation) is not ClassVar:
                options.pop(name, None)  # annotating a field again moves it to its new place
                options[name] = Option(name, annotation, getattr(cls, name, REQUIRED))

    parameters = _parameters(cls.forward)[1:]
    inputs = tuple(p.name for p in parameters if p.kind is not p.KEYWORD_ONLY)
    forward_needs = tuple(p.name for p in parameters if p.kind is p.KEYWORD_ONLY)
    backward_needs = tuple(p.name for p in _parameters(cls.backward)) if hasattr(cls, "backward") else ()
    unknown = {*forward_needs} - FORWARD_EXTRAS | {*backward_needs} - {*BACKWARD_EXTRAS} - {*inputs}
    if unknown:
        raise TypeError(f"{cls.name} asks for {sorted(unknown)}, which the executor cannot supply")
    variadic = any(p.kind is p.VAR_POSITIONAL for p in parameters)
    return Schema(options, inputs, variadic, forward_needs, backward_needs)


def _parameters(method: Callable[..., Any]) -> list[inspect.Parameter]:
    return [p for p in inspect.signature(method).parameters.values() if p.name != "self"]
