"""The gradient of a weight that many small layers share, as the cells of an unrolled network do.

sum(dy_t.T @ x_t) = stack(dy).T @ stack(x)        sum(channel_sum(dy_t)) = channel_sum(stack(dy))
"""

from mxparams.executor.compiler.program import Instr, Program, Var
from mxparams.ops.primitives.elementwise import add, channel_sum, concat_rows
from mxparams.ops.primitives.products import matmul

FEWEST_TERMS = 4
SMALL = 1 << 15  # elements; an operand above this, and above the weight's size, is not worth copying


def stack_shared_gradients(program: Program) -> None:
    """Replace long sums of such terms by one term each. Sums that read the same values share their stack."""
    uses = program.uses()
    sums: dict[Var, list[Instr]] = {}  # the terms of each sum that no later one has taken up
    for instr in program.backward:
        if _is_term(instr):
            sums[instr.outs[0]] = [instr]
        elif instr.op is add and all(var in sums and uses[var] == 1 for var in instr.args):
            sums[instr.outs[0]] = sums.pop(instr["x"]) + sums.pop(instr["y"])
    code: list[Instr] = []
    stacks: dict[tuple[Var, ...], Var] = {}

    def stack(parts: tuple[Var, ...]) -> Var:
        if parts not in stacks:
            stacks[parts] = concat_rows(program, *parts)
        return stacks[parts]

    for instr in program.backward:
        if len(terms := sums.get(instr.outs[0], []) if instr.outs else []) >= FEWEST_TERMS:
            first = terms[0]
            program.begin(code, first.node, first.label)
            operands = map(stack, zip(*map(_operands, terms)))
            instr = Instr(first.op, tuple(operands), instr.outs, first.node, first.label, first.params)
        code.append(instr)  # the old terms are now dead code
    program.backward = code


def _operands(term: Instr) -> tuple[Var, ...]:
    return term.args[:2]


def _is_term(instr: Instr) -> bool:
    if instr.op is matmul:
        sums_rows = instr["transpose_a"] and not instr["transpose_b"]
    else:
        sums_rows = instr.op is channel_sum and instr["axis"] == 1
    return sums_rows and all(
        var.ndim == 2 and var.size <= max(SMALL, instr.outs[0].size) for var in _operands(instr)
    )
