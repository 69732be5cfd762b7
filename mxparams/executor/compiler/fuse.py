"""Fusing a layer with the steps after it, by a table of rules.

A rule gets two instructions, of which the second is the only reader of the first one's result. It returns
one that does the work of both, or None. Instructions go by the name of their primitive or operator.
"""

import math
from collections.abc import Callable
from dataclasses import replace

from mxparams.executor.compiler.program import Instr, Program, Var
from mxparams.ops.primitives.base import UNBOUNDED
from mxparams.ops.primitives.convolution import conv
from mxparams.ops.primitives.normalization import bn_apply
from mxparams.ops.primitives.pooling import pool
from mxparams.ops.primitives.windows import WindowAxis

Merge = Callable[[Instr, Instr], Instr | None]
RULES: dict[tuple[str, str], Merge] = {}


def rule(firsts: str, seconds: str) -> Callable[[Merge], Merge]:
    """Register a rule for each pair of these names."""

    def register(merge: Merge) -> Merge:
        RULES.update({(first, second): merge for first in firsts.split() for second in seconds.split()})
        return merge

    return register


@rule("conv", "bn_apply")
def _fold_batch_norm(conv: Instr, norm: Instr) -> Instr | None:
    if conv["mean"] or not _is_bare(conv) or norm["x"] is not conv.outs[0] or norm["axis"] != 1:
        return None
    return conv.but(**{name: norm[name] for name in ("mean", "var", "gamma", "beta", "eps")})


@rule("conv conv_grad_input bn_apply matmul", "add elemwise_add broadcast_add")
def _fold_addend(layer: Instr, total: Instr) -> Instr | None:
    (addend,) = (var for var in total.args[:2] if var is not layer.outs[0])
    return layer.but(addend=addend) if _is_bare(layer) and addend.shape == layer.outs[0].shape else None


@rule("conv bn_apply matmul", "relu clip")
def _fold_clip(layer: Instr, clip: Instr) -> Instr | None:
    low, high = _bounds(clip)
    return layer.but(bounds=(low, high)) if layer["bounds"] == UNBOUNDED and low <= high else None


@rule("_backward_relu _backward_clip", "bn_grad")
def _fold_clip_grad(clip_grad: Instr, bn_grad: Instr) -> Instr | None:
    """The mask is computed again from `x`, so the result before the clip need not be saved."""
    is_relu = clip_grad.op.name == "_backward_relu"
    norm = (clip_grad.args[2].source.args[0] if is_relu else clip_grad.args[1]).source  # of the clip's input
    if (
        not norm
        or norm.op is not bn_apply
        or any(norm[name] is not bn_grad[name] for name in ("x", "mean", "beta"))
    ):
        return None
    passes = "positive" if is_relu else "within"
    return bn_grad.but(dy=clip_grad.args[0], passes=passes, bounds=_bounds(clip_grad))


def _is_bare(layer: Instr) -> bool:
    """Whether no sum or clip has been fused into it, after which no earlier step may follow."""
    return layer["addend"] is None and layer.params.get("bounds", UNBOUNDED) == UNBOUNDED


def _bounds(clip: Instr) -> tuple[float, float]:
    op = clip.op.call.kernel
    return (0.0, math.inf) if op.name == "relu" else (op.a_min, op.a_max)


def _pool_first(program: Program, code: list[Instr]) -> list[Instr]:
    """A 1x1 convolution commutes with a mean of whole windows, after which it has fewer pixels."""
    uses, result = program.uses(), code[:1]
    for second in code[1:]:
        first = result[-1]
        if (
            (first.op, second.op) == (conv, pool)
            and second["x"] is first.outs[0]
            and uses[second["x"]] == 1
            and second["kind"] == "avg"
            and all(axis == WindowAxis() for axis in first["window"])
            and not any(axis.pad for axis in second["window"])
            and second["counts"] == tuple(map(_whole_windows, second["window"], second["x"].shape[2:]))
        ):
            pooled = Var(program, (*first["x"].shape[:2], *second["counts"]), first["x"].dtype)
            result[-1] = replace(second.but(x=first["x"]), outs=(pooled,))
            second = replace(first.but(x=pooled), outs=second.outs)
        result.append(second)
    return result


def _whole_windows(axis: WindowAxis, size: int) -> int:
    return (size - axis.span) // axis.stride + 1


def fuse_layers(program: Program) -> None:
    """Apply the rules. The fused instruction takes the place of the second."""
    program.forward = _pool_first(program, program.forward)

    def fuse(code: list[Instr]) -> list[Instr]:
        uses = program.uses()
        fused: dict[Instr, None] = {}
        producers: dict[Var, Instr] = {}  # of the values whose instructions may still move
        for instr in code:
            for var in instr.args:
                if var not in producers or uses[var] > 1:
                    continue
                first = producers[var]
                merge = RULES.get((first.op.name, instr.op.name))
                if merge and (merged := merge(first, instr)):
                    del fused[first]
                    instr = replace(merged, outs=instr.outs, label=f"{first.label}+{instr.label}")
                    break
            fused[instr] = None
            if instr.effects:
                producers.clear()
            elif len(instr.outs) == 1:
                producers[instr.outs[0]] = instr
        return list(fused)

    program.rewrite(fuse)
