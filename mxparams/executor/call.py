"""`Call`: one operator made ready for one kind of inputs. All checking happens here, once."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

import numpy as np

from mxparams.executor.devices import to_host
from mxparams.executor.modes import Mode
from mxparams.executor.rules import Rule, is_identity, rule_of
from mxparams.executor.values import Spec, spec_of
from mxparams.ops.backend import sum_to_shape
from mxparams.ops.declaration import BACKWARD_EXTRAS, Array, Backend, Operator
from mxparams.ops.dtypes import FLOAT16, FLOAT32
from mxparams.ops.errors import InvalidValue, MXNetError
from mxparams.ops.kernels import table  # noqa: F401  (it attaches the kernels to their primitives)
from mxparams.ops.primitives.elementwise import elementwise, reorder
from mxparams.ops.primitives.tracing import MOST_PASSES
from mxparams.ops.shapes import known
from mxparams.ops.thresholds import floor

_WORTH_A_KERNEL = 1 << 12  # elements; copying fewer takes less time than choosing how


class Call:
    """The device, kernel and output specs for an operator on inputs of given specs.

    `like` holds what is demanded of the outputs: the specs of `out=`, or just a device.
    """

    def __init__(self, op: Operator, inputs: Sequence[Spec], like: Sequence[Spec], mode: Mode) -> None:
        _check_count(op, len(inputs))
        self.op, self.inputs, self.mode = op, tuple(inputs), mode
        self.device = (inputs or like)[0].device
        self._check_devices(like)
        self.outputs = self._infer(like)

        self.kernel, self.peers = op.implementation(), op.peers(mode.training)
        schema = self.kernel.schema()
        self._runs_on_host = self.kernel.on_host and self.device.xp is not np
        self._widens = self.kernel.widens_half and any(spec.dtype is FLOAT16 for spec in inputs)
        self.xp: Backend = np if self._runs_on_host else self.device.xp
        self.lowers = self.kernel.lowers() and not self._widens
        self._forward = self._bind_forward()
        self._compiled_backward: dict[tuple[bool, ...], Any] | None = {} if self._may_compile() else None
        if self._compiled_backward is not None and (compiled := self._compiled(None, inputs)):
            self._forward, self._widens = compiled, False
        self._fresh_needs = [name for name in schema.forward_needs if name in ("memo", "out", "outs")]
        self._plain = not (self._runs_on_host or self._widens or self._fresh_needs)
        self._only_memo = self._fresh_needs == ["memo"] and not (self._runs_on_host or self._widens)
        repeats = self._plain and "rng" not in schema.forward_needs and not op.aux  # so a retry does no harm
        self._may_be_direct = (
            repeats
            and self.device.is_direct
            and type(self) is Call
            and self.outputs[:1]
            and self.outputs[0].shape
        )
        self.direct: Any = _no_direct_path
        """The bare array code, once a run on whole arrays has shown that its result needs at most a copy."""

        needs = schema.backward_needs
        self._backward_arguments = _make_getter(needs, (*BACKWARD_EXTRAS, *op.input_names))
        self._no_buffers = [None] * len(inputs)
        self.fills_gradients = "grad_buffers" in needs and not (self._runs_on_host or self._widens)
        self._shapes = [spec.shape for spec in inputs]
        self.keeps_input = self.kernel.saves_input
        self.reads_gradient = "grad" in needs or "grads" in needs
        self.keeps_outputs = self.kernel.saves_outputs

    def with_operator(self, op: Operator) -> "Call":
        """This call for an operator that shares ours' `calls`: one with another learning rate, say."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), op=op, kernel=op.implementation())
        twin._forward, twin.direct = twin._bind_forward(), _no_direct_path
        return twin

    def rule(self, wanted: tuple[bool, ...] | None = None) -> Rule | None:
        """The forward pass or, with `wanted`, the backward one as a rule, if it is element-wise."""
        if not self.kernel.elementwise or len(self.outputs) != 1 or self.outputs[0].shape is None:
            return None
        return rule_of(self.kernel, self.inputs, self.outputs[0], wanted)

    def forward(
        self, arrays: Sequence[Array], targets: Sequence[Array], share: bool
    ) -> tuple[list[Array], Any]:
        """The outputs, and the memo for `backward`. Unless `share`, they have memory of their own."""
        memo = None
        if self._plain:
            results = self._forward(*arrays)
        elif self._only_memo:
            results = self._forward(*arrays, memo=(memo := SimpleNamespace()))
        else:
            extras = {name: self._supply(name, targets) for name in self._fresh_needs}
            memo = extras.get("memo")
            converted = self._convert_inputs(arrays)
            results = self._forward(*converted, **extras)
            self._write_back_aux(arrays, converted)
        if not isinstance(results, (tuple, list)):
            finished = self._finish(results, self.outputs[0], arrays, share)
            if not share and self._may_be_direct:
                self._learn_direct(results, finished)
            return [finished], memo
        return [self._finish(r, spec, arrays, share) for r, spec in zip(results, self.outputs)], memo

    def backward(
        self,
        xp: Backend,
        grads: Sequence[Array],
        inputs: Sequence[Array],
        outs: Any,
        memo: Any,
        wanted: list[bool],
        grad_buffers: Sequence[Array] | None = None,
    ) -> list[Array]:
        """The gradient of each input in its shape and dtype; None where it is zero or not wanted."""
        if self._compiled_backward is not None and xp is self.xp:
            saved, key = (
                [grads[0], *compress(inputs, self.keeps_input), *outs[: self.keeps_outputs]],
                tuple(wanted),
            )
            if key not in self._compiled_backward:
                self._compiled_backward[key] = self._compiled(key, saved)
            if compiled := self._compiled_backward[key]:
                results = iter(compiled(*saved) if sum(key) > 1 else [compiled(*saved)])
                return [next(results) if needed else None for needed in wanted]
        converted = inputs
        if self._runs_on_host or self._widens:
            converted = self._convert_inputs(inputs)
            grads, outs = self._convert_inputs(grads), self._convert_inputs(outs)
        out, grad_buffers, training = (
            outs[0] if outs else None,
            grad_buffers or self._no_buffers,
            self.mode.training,
        )
        extras = xp, grads[0], grads, converted, out, outs, self._shapes, wanted, grad_buffers, memo, training
        found = self.kernel.backward(*self._backward_arguments((*extras, *converted, None)))
        if converted is not inputs:
            self._write_back_aux(inputs, converted)
        return self._fit_gradients(xp, found if isinstance(found, (tuple, list)) else [found], wanted)

    def direct_backward(self, wanted: list[bool], layout: Sequence[str | None]) -> Callable[..., Any] | None:
        """`backward` with less to do, on arrays that have these names. None if it needs more than those."""
        constants = dict(xp=self.xp, shapes=self._shapes, wanted=wanted, training=self.mode.training)
        needs, names = self.kernel.schema().backward_needs, [*layout, *constants]
        if (
            self._runs_on_host
            or self._widens
            or self._compiled_backward is not None
            or not {*needs} <= {*names}
        ):
            return None
        backward, pick, more = self.kernel.backward, _make_getter(needs, names), (*constants.values(),)

        def run(arrays: tuple[Array, ...]) -> list[Array]:
            found = backward(*pick(arrays + more))
            return self._fit_gradients(
                self.xp, found if isinstance(found, (tuple, list)) else (found,), wanted
            )

        return run

    def _may_compile(self) -> bool:
        """Whether any rule of this size could have a kernel. It spares small calls the tracing."""
        shape = self.outputs[0].shape if self.kernel.elementwise else None
        return shape is not None and elementwise.may_have_kernel(self.xp, math.prod(shape) * MOST_PASSES)

    def _compiled(self, wanted: tuple[bool, ...] | None, arrays: Sequence[Any]) -> Callable[..., Any] | None:
        """The kernel that runs a rule in one pass, if there is one."""
        spec, results = self.outputs[0], 1 if wanted is None else sum(wanted)
        if (rule := self.rule(wanted)) is None or is_identity(rule, spec.dtype):
            return None
        call = elementwise.operands(
            arrays, dict(rule=rule, shape=spec.shape, dtype=spec.dtype, count=results)
        )
        kernel = elementwise.choose(self.xp, call)
        return kernel.prepare(call) if kernel else None

    def _learn_direct(self, result: Array, finished: Array) -> None:
        forward = self._forward
        if finished is result and result.base is None:
            self.direct = forward
        elif (
            type(result) is np.ndarray
            and (result.shape, result.dtype) == (finished.shape, finished.dtype)
            and result.size < _WORTH_A_KERNEL
        ):
            self.direct = lambda *arrays: forward(*arrays).copy()  # of a view, or an input itself

    def _fit_gradients(self, xp: Backend, found: Sequence[Array], wanted: list[bool]) -> list[Array]:
        gradients: list[Array] = [None] * len(wanted)
        moves = (self._runs_on_host or self.op.moves_data) and xp is self.xp
        for index, gradient, spec, needed in zip(count(), found, self.inputs, wanted):
            if needed and gradient is not None:
                if gradient.shape != spec.shape:
                    if gradient.size <= 1 and gradient.dtype != spec.dtype:
                        gradient = gradient.astype(spec.dtype)  # before it is broadcast, which then is free
                    gradient = sum_to_shape(xp, gradient, spec.shape)
                if gradient.dtype is not spec.dtype:
                    gradient = gradient.astype(spec.dtype, copy=False)
                gradients[index] = spec.device.receive(gradient) if moves else gradient
        return gradients

    def _check_devices(self, like: Sequence[Spec]) -> None:
        named = [*zip(self.op.input_names, self.inputs), *(("out", spec) for spec in like)]
        for name, spec in named[: len(self.inputs) if self.op.moves_data else None]:
            if not spec.device.mixes_with(self.device):
                raise MXNetError(
                    f"{named[0][0]} is on {self.device}, but {name} is on {spec.device}; "
                    "move one of them with as_in_context"
                )

    def _infer(self, like: Sequence[Spec]) -> tuple[Spec, ...]:
        blank = [None] * (len(self.op.output_names) - len(like))
        shapes, dtypes = [spec.shape for spec in like] + blank, [spec.dtype for spec in like] + blank
        given = [spec.shape for spec in self.inputs]
        self.op.for_shapes(given).refine_dtypes([spec.dtype for spec in self.inputs], dtypes)
        self.op.refine_shapes(given, shapes, self.mode.shape_rules)
        # A shape that stays open depends on the data, and is read from the result.
        shapes = [self.op.default_shape if s is None else s if known(*s) else None for s in shapes]
        if not self.inputs and None in shapes:
            raise InvalidValue(f"its shape is incomplete: {self.mode.shape_rules.unknown_spelling}")
        return tuple(
            spec_of(s, FLOAT32 if d is None else d, self.device, "default") for s, d in zip(shapes, dtypes)
        )

    def _bind_forward(self) -> Any:
        schema, names = self.kernel.schema(), self.op.input_names
        extras = {}
        for name in schema.forward_needs:
            if name in ("out_shape", "out_dtype"):
                extras[name] = getattr(self.outputs[0], name.removeprefix("out_"))
            elif name in ("training", "rng"):
                extras[name] = self.mode.training if name == "training" else self.device.rng
            elif name == "device":
                extras[name] = self.device
        forward = partial(self.kernel.forward, self.xp, **extras)
        if schema.variadic or names == schema.inputs[: len(names)]:
            return forward
        return lambda *arrays, **more: forward(**dict(zip(names, arrays)), **more)  # the inputs have gaps

    def _supply(self, name: str, targets: Sequence[Array]) -> Any:
        if name == "memo":
            return SimpleNamespace()
        if not targets or self._runs_on_host:
            targets = [self.xp.empty(spec.shape, spec.dtype) for spec in self.outputs]
        return targets if name == "outs" else targets[0]

    def _convert_inputs(self, arrays: Sequence[Array]) -> list[Array]:
        """The arrays as the kernel takes them: on the host, or widened, if it is declared so."""
        converted = list(arrays)
        for index, array in enumerate(converted):
            if array is not None and self._runs_on_host:
                converted[index] = array = to_host(array)
            if array is not None and self._widens and array.dtype == FLOAT16:
                converted[index] = array.astype(FLOAT32)
        return converted

    def _write_back_aux(self, arrays: Sequence[Array], converted: Sequence[Array]) -> None:
        if self.op.aux:
            for name, array, copy in zip(self.op.input_names, arrays, converted):
                if copy is not array and name in self.op.aux:
                    array[...] = self.device.receive(copy)

    def _finish(self, result: Array, spec: Spec, arrays: Sequence[Array], share: bool) -> Array:
        xp = self.device.xp
        if type(result) is not xp.ndarray:
            result = xp.asarray(result)
        if result.dtype is not spec.dtype:
            result = result.astype(spec.dtype, copy=False)
        if result.shape != spec.shape:
            shape = result.shape if spec.shape is None else spec.shape
            result = sum_to_shape(xp, result, self.mode.shape_rules.stored(shape))
        if share:
            return result
        if not result.flags.c_contiguous:
            return (
                reorder(xp, result, layout="plain")
                if result.size >= floor(_WORTH_A_KERNEL)
                else result.copy()
            )
        if result.base is None:
            for array in arrays:
                if array is result:
                    return result.copy()
        elif not getattr(result.flags, "writeable", True) or any(
            xp.may_share_memory(result, a) for a in arrays if isinstance(a, xp.ndarray)
        ):
            return result.copy()
        return result


def _no_direct_path(*arrays: Array) -> None:
    """No result, so that `apply_one` falls back to `apply`."""


def _make_getter(names: Sequence[str], layout: Sequence[str | None]) -> Callable[[Any], Any]:
    """What picks the named items from a tuple with this layout. Any other name gets the tuple's last."""
    places = [layout.index(name) if name in layout else len(layout) for name in names]
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def _check_count(op: Operator, inputs: int) -> None:
    names = op.input_names
    if inputs < len(names):
        raise InvalidValue(f"the input {names[inputs]} is missing; it takes {', '.join(names)}")
    if inputs > len(names):
        raise InvalidValue(f"{inputs} arrays were given, but with these options it takes {list(names)}")
