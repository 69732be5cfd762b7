"""Times one workload in this process, and prints a line of JSON: `python -m tests.benchmarks.measure NAME`.

seconds   the median time of a step, after the warm-up
checksum  taken after the warm-up, so that it does not depend on how many steps are timed
peak_mb   the peak resident size of the process
"""

import json
import statistics
import sys
import time
from importlib import import_module
from pathlib import Path

WARM_UP_STEPS, FEWEST_STEPS, MOST_STEPS, SECONDS = 2, 5, 2000, 1.5

WORKLOADS = {}


def workload(build):
    """Register `build(rng) -> (step, checksum)`, which are both functions without arguments."""
    WORKLOADS[build.__name__] = build
    return build


def peak_mb():
    """From Linux itself: `getrusage` would count the process that started this one as well."""
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields["VmHWM"].split()[0]) / 1024


def measure(name):
    import mxnet as mx
    import numpy as np

    def timed_step():
        start = time.perf_counter()
        step()
        mx.nd.waitall()
        return time.perf_counter() - start

    mx.random.seed(0)
    step, checksum = WORKLOADS[name](np.random.RandomState(0))
    for _ in range(WARM_UP_STEPS):
        timed_step()
    value, times = checksum(), []
    while len(times) < FEWEST_STEPS or (sum(times) < SECONDS and len(times) < MOST_STEPS):
        times.append(timed_step())
    return {"seconds": statistics.median(times), "checksum": value, "peak_mb": peak_mb()}


if __name__ == "__main__":
    module, _, name = sys.argv[1].rpartition(".")
    import_module(f"tests.benchmarks.{module}")
    print(json.dumps(import_module("tests.benchmarks.measure").measure(name)))
