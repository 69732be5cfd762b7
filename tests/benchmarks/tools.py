"""Times the porting commands, start-up included: `python -m tests.benchmarks.tools [FOLDER]`.

`check` reads FOLDER, such as MXNet's `example`. `inspect` reads a checkpoint of 1 GB, which is made here.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from mxparams._formats import params

ARRAYS, ARRAY_SHAPE, RUNS = 1024, (512, 512), 3

_CHILD = """
import sys
from mxparams._porting.cli import main
status = main(sys.argv[1:])
from tests.benchmarks.measure import peak_mb
print(peak_mb())
sys.exit(status)
"""


def measure(*arguments):
    """Print the median time of a command, its peak memory and its last line."""
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        done = subprocess.run([sys.executable, "-c", _CHILD, *arguments], capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            sys.exit(done.stderr)
    *_, summary, peak = done.stdout.splitlines()
    print(f"{arguments[0]:8} {sorted(times)[RUNS // 2]:6.2f} s {float(peak):5.0f} MB   {summary}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default=str(Path(__file__).parents[2] / "compat_docs"))
    measure("check", parser.parse_args().folder)
    with tempfile.TemporaryDirectory() as scratch:
        record = params.Record(np.ones(ARRAY_SHAPE, np.float32), ARRAY_SHAPE)
        params.save(f"{scratch}/big.params", [record] * ARRAYS, [f"arg:w{index}" for index in range(ARRAYS)])
        measure("inspect", f"{scratch}/big.params")


if __name__ == "__main__":
    main()
