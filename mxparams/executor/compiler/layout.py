"""Choosing each primitive's kernel, and putting its images into the layout that the kernel wants."""

from collections.abc import Iterable

from mxparams.executor.compiler.program import Instr, Program, Var
from mxparams.ops.primitives.base import Kernel, Layout, Primitive
from mxparams.ops.primitives.elementwise import add, elementwise, reorder


def is_worth_compiling(program: Program, code: Iterable[Instr]) -> bool:
    """Whether the calls, each as a share of its kernel's floor, add up to one. Then all get kernels."""
    share = 0.0
    for instr in () if program.uses_kernels else code:
        if kernel := _best_kernel(program, instr):
            share += instr.op.work(instr.operands()) / max(kernel.least_work, 1)
            if share >= 1:
                program.uses_kernels = kernel.is_available
                break
    return program.uses_kernels


def choose_kernels(program: Program) -> None:
    """Give each primitive the best kernel that supports it."""
    for instr in program if is_worth_compiling(program, program) else ():
        instr.kernel = _best_kernel(program, instr)


def insert_reorders(program: Program) -> None:
    """Reorder a value once for all its readers, so that the backward pass saves only that copy."""
    reordered: dict[tuple[Var, Layout], Var] = {}

    def insert(code: list[Instr]) -> list[Instr]:
        result: list[Instr] = []

        def in_layout(var: Var, layout: Layout, reader: Instr) -> Var:
            if var.layout != layout and (var, layout) not in reordered:
                copy = reordered[var, layout] = Var(program, var.shape, var.dtype)
                step = Instr(reorder, (var,), (copy,), reader.node, "reorder", {"layout": layout})
                copy.layout, step.kernel = layout, _best_kernel(program, step)
                result.append(step)
            return reordered.get((var, layout), var)

        for instr in code:
            if instr.kernel and (layout := instr.kernel.layout):
                images = {name: instr[name] for name in instr.op.images if instr[name]}
                instr = instr.but(**{name: in_layout(var, layout, instr) for name, var in images.items()})
            result.append(instr)
            if instr.outs:
                instr.outs[0].layout = _layout_of_result(instr)
        return result

    program.forward = insert(program.forward)
    program.backward = insert(program.backward)


def _best_kernel(program: Program, instr: Instr) -> Kernel | None:
    if not isinstance(instr.op, Primitive) or not instr.op.kernels:
        return None
    return next(iter(instr.op.candidates(program.device.xp, instr.operands())), None)


def _layout_of_result(instr: Instr) -> Layout | None:
    """A guess is safe, since kernels take any layout. Element-wise code keeps that of its arguments."""
    if instr.kernel and instr.kernel.layout:
        return instr.kernel.layout
    if instr.op in (add, elementwise) or getattr(instr.op, "rule", None) or getattr(instr.op, "images", None):
        layouts = {var.layout for var in instr.args if var is not None and var.shape == instr.outs[0].shape}
        return layouts.pop() if len(layouts) == 1 else None
    return None
