"""On a GPU, the small updates of a backward pass, such as BatchNorm's moving averages, share a launch."""

from collections import Counter
from contextlib import nullcontext
from itertools import islice

from mxparams.executor.compiler.program import Instr, Program
from mxparams.ops.declaration import Array, Backend
from mxparams.ops.primitives.elementwise import traced_rule, update


class Updates:
    """Several calls of `update`, with their arrays one after another."""

    name, rule = "updates", None

    def __init__(self, xp: Backend, members: list[Instr]) -> None:
        self._xp, self._calls = xp, [(len(instr.args), instr.params) for instr in members]

    def run(self, *arrays: Array) -> list[Array]:
        """Change the arrays."""
        from mxparams.ops.kernels.cuda.updates import together

        rest, are_distinct = iter(arrays), len({array.data.ptr for array in arrays}) == len(arrays)
        with together() if are_distinct else nullcontext():
            for count, params in self._calls:
                update(self._xp, *islice(rest, count), **params)
        return []


def gather_updates(program: Program) -> None:
    """Move to the end those updates whose results the pass does not read."""
    if program.device.kind != "cuda":
        return
    uses = Counter(var for instr in program.backward for var in instr.args)
    members = [
        instr
        for instr in program.backward
        if instr.op is update
        and all(uses[instr.args[n]] == 1 for n, _ in traced_rule(instr.operands()).writes)
    ]
    if len(members) > 1:
        args = tuple(var for instr in members for var in instr.args)
        gathered = Instr(Updates(program.device.xp, members), args, (), "", members[0].label, effects=True)
        program.backward = [*(instr for instr in program.backward if instr not in members), gathered]
