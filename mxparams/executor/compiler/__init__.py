"""From a plan to an `Executable`: lower, differentiate, fuse, choose kernels and layouts, plan buffers.

A Program holds dense graphs on one device whose shapes do not depend on the data. The taped interpreter,
`Plan.run`, runs all others, and is the oracle for every pass. `MXPARAMS_PASSES=off` leaves out those that
only make a program faster; it then gives the interpreter's results bit for bit.
"""

import os
from collections.abc import Sequence

from mxparams.executor.compiler.autodiff import differentiate
from mxparams.executor.compiler.elementwise import fuse_elementwise
from mxparams.executor.compiler.executable import Executable
from mxparams.executor.compiler.fuse import fuse_layers
from mxparams.executor.compiler.layout import choose_kernels, insert_reorders
from mxparams.executor.compiler.lower import lower
from mxparams.executor.compiler.memory import drop_dead_code, reuse_buffers
from mxparams.executor.compiler.shared import stack_shared_gradients
from mxparams.executor.compiler.updates import gather_updates
from mxparams.executor.modes import Mode
from mxparams.executor.plan import Plan
from mxparams.executor.values import Value
from mxparams.executor.walk import in_bulk
from mxparams.ops.errors import require

SETTING = "MXPARAMS_PASSES"
PASSES = [
    stack_shared_gradients,
    drop_dead_code,
    gather_updates,
    fuse_layers,
    fuse_elementwise,
    choose_kernels,
    insert_reorders,
    reuse_buffers,
]


def compiled(
    plan: Plan,
    variables: Sequence[Value],
    mode: Mode,
    wanted: tuple[bool, ...] = (),
    heads: tuple[int, ...] | None = None,
) -> Executable | None:
    """The plan's executable, or None if it needs the interpreter.

    `wanted` says which variables get a gradient, and `heads` which outputs are given one: by default, all.
    """
    key = mode, wanted, heads
    if key not in plan.executables:
        with in_bulk():
            plan.executables[key] = _compile(plan, variables, mode, wanted, heads)
    return plan.executables[key]


def _compile(
    plan: Plan,
    variables: Sequence[Value],
    mode: Mode,
    wanted: tuple[bool, ...],
    heads: tuple[int, ...] | None,
) -> Executable | None:
    setting = os.environ.get(SETTING) or "on"
    require(setting in ("on", "off"), f"{SETTING} must be on or off, but it is {setting!r}")
    lowered = lower(plan, [value._spec for value in variables], mode)
    if lowered is None:
        return None
    program, applications = lowered
    differentiate(program, applications, wanted, heads)
    for rewrite in PASSES if setting == "on" else ():
        rewrite(program)
    return Executable(program)
