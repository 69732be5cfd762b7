"""Records what real MXNet gives for the table's cases: `python -m tests.ops.record_goldens [FAMILY ...]`."""

import ctypes
import sys
from collections import defaultdict

import mxnet as mx

from tests.ops import golden_files, running, table


def result(name, case):
    """What MXNet computes. An operator that it cannot differentiate has no "grads"."""
    run = running.run_bound if case.settings.bound else running.run_eagerly
    try:
        return run(mx, name, case)
    except mx.MXNetError as error:
        if "non-differentiable" not in str(error):
            raise
    forward_only = table.Case(*case.inputs, **case.options).but(**vars(case.settings) | {"wrt": ()})
    return {part: value for part, value in run(mx, name, forward_only).items() if part != "grads"}


def results(name, cases):
    """The results for those of the cases that have no derived values of their own."""
    found = {}
    for label, case in cases.items():
        if case.settings.expect is None:
            try:
                found[label] = {"result": result(name, case), "fingerprint": running.fingerprint(case)}
                if table.rows()[name].has_symbol and found[label]["result"]["outputs"]:
                    found[label]["names"] = running.names_of(running.symbol_of(mx, name, case))
            except Exception as error:
                raise SystemExit(f"MXNet fails on {name}, {label}: {case}\n{error}") from None
    return found


def aliases():
    """All the names of each operator, by its handle in MXNet's library."""
    names = defaultdict(list)
    for name in mx.operator.get_all_registered_operators():
        handle = ctypes.c_void_p()
        mx.base._LIB.NNGetOpHandle(name.encode(), ctypes.byref(handle))
        names[handle.value].append(name)
    return {name: sorted(group) for group in names.values() for name in group}


def main(chosen):
    families, names = defaultdict(dict), aliases()
    for name, row in table.rows().items():
        if name in names and (not chosen or row.family in chosen):  # MXNet may lack it
            arguments = mx.operator.get_operator_arguments(name)
            families[row.family][name] = {
                "names": names[name],
                "arguments": list(zip(arguments.names, arguments.types)),
                "cases": results(name, table.recorded_cases(name)),
            }
    for family, operators in families.items():
        golden_files.write(family, operators)
        print(f"{family}: {len(operators)} operators")


if __name__ == "__main__":
    main(sys.argv[1:])
