"""What a program need not compute, allocate or keep."""

from mxparams.executor.compiler.program import Instr, Program, Var
from mxparams.ops.primitives.base import Primitive


def drop_dead_code(program: Program) -> None:
    """Drop the instructions that have no effect, and whose results nothing reads."""
    live = set(program.results())

    def drop(code: list[Instr]) -> list[Instr]:
        kept = []
        for instr in reversed(code):
            if instr.effects or not live.isdisjoint(instr.outs):
                kept.append(instr)
                live.update(instr.args)
        return kept[::-1]

    program.rewrite(drop)


def reuse_buffers(program: Program) -> None:
    """Offer a primitive the memory of an argument that nothing else reads.

    Only a primitive's result is sure to have memory of its own. The backward pass never takes what the
    forward one saved, since it may run twice.
    """
    uses = program.uses()

    def reuse(code: list[Instr]) -> list[Instr]:
        owned: set[Var] = set()
        result = []
        for instr in code:
            if isinstance(instr.op, Primitive) and not instr.op.is_view:
                spare = [
                    var for name in instr.op.overwrites if (var := instr[name]) in owned and uses[var] == 1
                ]
                if spare and instr["out"] is None:
                    instr = instr.but(out=spare[0])
                owned.update(instr.outs)
            result.append(instr)
        return result

    program.rewrite(reuse)


def last_uses(code: list[Instr], needed: set[Var]) -> list[list[Var]]:
    """For each instruction, the values to free after it. Those that it reads are added to `needed`."""
    freed = []
    for instr in reversed(code):
        touched = dict.fromkeys(var for var in (*instr.args, *instr.outs) if var is not None)
        freed.append([var for var in touched if var not in needed])
        needed.update(touched)
    return freed[::-1]
