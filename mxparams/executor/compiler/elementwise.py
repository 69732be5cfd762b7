"""Fusing runs of element-wise instructions, each into one call of `elementwise`, where a kernel takes it."""

from collections import Counter
from typing import Any

import numpy as np

from mxparams.executor.compiler.layout import is_worth_compiling
from mxparams.executor.compiler.program import Instr, Program, Var
from mxparams.executor.rules import Composed
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.primitives.elementwise import add, elementwise, traced_rule
from mxparams.ops.primitives.tracing import Traced

MAX_RUN = 24  # instructions; longer ones take long to compile, and seldom recur
CALL = 1 << 12  # elements that NumPy adds in the time that it takes to call it
WORTH_A_LOOP = 1 << 17  # such additions; compiling takes as long as some thousand runs of that many


def fuse_elementwise(program: Program) -> None:
    """A run is a connected set of instructions with results of one shape. It replaces its last one."""
    uses, xp = program.uses(), program.device.xp
    runs = [*_runs(program.forward), *_runs(program.backward)]
    fused = [(run, _fused(run, uses)) for run in runs]
    fused = [(run, instr) for run, instr in fused if elementwise.candidates(xp, instr.operands())]
    if xp is np:
        paying = _worth_a_loop([instr for _, instr in fused])
        fused = [(run, instr) for run, instr in fused if instr in paying]
    if is_worth_compiling(program, [*program, *(instr for _, instr in fused)]):
        replaced = {member: instr if member is run[-1] else None for run, instr in fused for member in run}
        program.rewrite(lambda code: [new for old in code if (new := replaced.get(old, old))])


def _worth_a_loop(fused: list[Instr]) -> set[Instr]:
    """Runs with the same steps share a loop, so they count together."""
    loops = {instr: traced_rule(instr.operands()).without_values() for instr in fused}
    saved: Counter[Traced] = Counter()
    for instr, loop in loops.items():
        saved[loop] += (instr.outs[0].size + CALL) * (loop.passes - 1)
    return {instr for instr, loop in loops.items() if saved[loop] >= WORTH_A_LOOP}


def _add_rule(xp: Backend, x: Array, y: Array) -> list[Array]:
    return [x + y]


def _rule(instr: Instr) -> Any:
    if instr.op is add:
        return _add_rule if instr.outs[0].dtype in FLOATS else None
    return getattr(instr.op, "rule", None) if instr.outs and not instr.effects else None


def _runs(code: list[Instr]) -> list[list[Instr]]:
    """A run closes as soon as anything else reads one of its results, so moving its members down is safe."""
    runs: dict[int, list[Instr]] = {}
    open_runs: dict[Var, list[Instr]] = {}  # by their results
    order = {instr: place for place, instr in enumerate(code)}
    for instr in code:
        sources = {id(run): run for var in instr.args if (run := open_runs.get(var))}
        joined = [instr] if _rule(instr) else []
        for key, run in sources.items():
            for var in (var for member in run for var in member.outs):
                del open_runs[var]
            if joined and run[0].outs[0].shape == instr.outs[0].shape and len(joined) + len(run) <= MAX_RUN:
                joined += runs.pop(key)
        if joined:
            runs[id(joined)] = joined
            joined.sort(key=order.__getitem__)
            open_runs.update({var: joined for member in joined for var in member.outs})
        if instr.effects:
            open_runs.clear()
    return list(runs.values())


def _fused(run: list[Instr], uses: Counter[Var]) -> Instr:
    made = [var for instr in run for var in instr.outs]
    read = Counter(var for instr in run for var in instr.args if var is not None)
    args = [var for var in read if var not in made]
    outs = [var for var in made if uses[var] > read[var]] or made[-1:]
    number = {var: place for place, var in enumerate(args + made)}
    steps = tuple(
        (_rule(instr), tuple(number[var] for var in instr.args if var is not None)) for instr in run
    )
    rule = Composed(steps, tuple(number[var] for var in outs))
    params = dict(rule=rule, shape=outs[0].shape, dtype=outs[0].dtype, count=len(outs))
    label = "+".join(dict.fromkeys(instr.label for instr in run))
    return Instr(elementwise, tuple(args), tuple(outs), run[-1].node, label, params)
