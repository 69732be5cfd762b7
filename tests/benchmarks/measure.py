"""Times one workload in this process: `python -m tests.benchmarks.measure MODULE.NAME [BATCH_FACTOR]`.

It prints a line of JSON after the warm-up, and one more for each line of input, which holds the seconds
to measure for. So several processes can take turns, and a busy spell of the machine slows them all alike.

checksum  taken after the warm-up, so that it does not depend on how many steps are timed
seconds   the median time of a step in this turn
peak_mb   the peak resident size of the process
"""

import json
import statistics
import sys
import time
from importlib import import_module
from pathlib import Path

WARM_UP_STEPS = 2
MARK = "measured: "  # sets our lines apart from whatever a workload prints

WORKLOADS = {}


def workload(build):
    """Register `build(rng) -> (step, checksum)`, which are both functions without arguments.

    One that has a batch takes a second argument, by which to multiply its size.
    """
    WORKLOADS[build.__name__] = build
    return build


def peak_mb():
    """From Linux itself: `getrusage` would count the process that started this one as well."""
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields["VmHWM"].split()[0]) / 1024


def serve(name, *factor):
    import numpy as np

    mx = sys.modules.get("mxnet") or sys.modules.get("mxparams")  # PyTorch's workloads have neither

    def timed_step():
        start = time.perf_counter()
        step()
        if mx:
            mx.nd.waitall()
        return time.perf_counter() - start

    if mx:
        mx.random.seed(0)
    step, checksum = WORKLOADS[name](np.random.RandomState(0), *map(int, factor))
    for _ in range(WARM_UP_STEPS):
        timed_step()
    print(MARK + json.dumps({"checksum": checksum()}), flush=True)
    for line in sys.stdin:
        end, times = time.perf_counter() + float(line), []
        while not times or time.perf_counter() < end:
            times.append(timed_step())
        print(MARK + json.dumps({"seconds": statistics.median(times), "peak_mb": peak_mb()}), flush=True)


if __name__ == "__main__":
    module, _, name = sys.argv[1].rpartition(".")
    import_module(f"tests.benchmarks.{module}")
    import_module("tests.benchmarks.measure").serve(name, *sys.argv[2:])
