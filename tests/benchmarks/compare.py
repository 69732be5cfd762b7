"""`make bench`: times the workloads in turn, each in a new process, and prints ratios.

It exits with 1 if a workload fails or gives another checksum than MXNet's. Linux only.
"""

import argparse
import ast
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

OURS = [sys.executable, "-m", "mxparams", "run"]
PAIRS = {  # a label: the workload that is judged, and the one that it is compared with
    "fluent chain / mx.nd call": ("pairs.fluent_chain", "pairs.nd_call"),
    "GpuRmsprop / RMSProp": ("pairs.gpu_rmsprop_10m", "workloads.rmsprop_10m"),
    "20,000 / 2,000 graph nodes": ("pairs.graph_large", "pairs.graph_small"),
    "200,000 / 20,000 CSV rows": ("pairs.csv_large", "pairs.csv_small"),
    "400 / 40 MB checkpoint": ("pairs.checkpoint_large", "pairs.checkpoint_small"),
    "10M / 100K embedding rows": ("pairs.sparse_embedding_large", "pairs.sparse_embedding_small"),
}
TIMED_SOURCE = """
import json, time
from tests.benchmarks.measure import peak_mb
start = time.perf_counter()
{}
print(json.dumps(dict(seconds=time.perf_counter() - start, peak_mb=peak_mb(), checksum=0)))
"""


class Bench:
    def __init__(self, threads, rounds):
        self.threads, self.rounds, self.faults = threads, rounds, 0

    def run(self, command):
        cores = sorted(os.sched_getaffinity(0))[: self.threads]
        # The first two force an older OpenBLAS kernel. The third would time the compiling of our source.
        unfair = "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"
        env = {key: value for key, value in os.environ.items() if key not in unfair}
        env |= dict.fromkeys(
            ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), str(self.threads)
        )
        done = subprocess.run(
            command,
            env=env,
            capture_output=True,
            text=True,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        if done.returncode:
            raise RuntimeError((done.stderr.strip().splitlines() or [f"exit {done.returncode}"])[-1])
        return json.loads(done.stdout.splitlines()[-1])

    def compare(self, label, judged, reference, tolerance=math.inf):
        """Print the round whose ratio is the median."""
        try:
            rounds = [(self.run(reference), self.run(judged)) for _ in range(self.rounds)]
        except RuntimeError as error:
            print(f"{label:30}{error}")
            self.faults += "Unsupported" not in str(error)
            return
        base, ours = sorted(rounds, key=lambda pair: pair[1]["seconds"] / pair[0]["seconds"])[
            self.rounds // 2
        ]
        agrees = tolerance == math.inf or math.isclose(ours["checksum"], base["checksum"], rel_tol=tolerance)
        self.faults += not agrees
        print(
            f"{label:30}{ours['seconds'] * 1e3:10.3f}{base['seconds'] * 1e3:12.3f}"
            f"{ours['seconds'] / base['seconds']:8.3f}{ours['peak_mb']:7.0f}{base['peak_mb']:9.0f}"
            f"{'' if agrees else '  WRONG RESULT'}",
            flush=True,
        )

    def loading_peak(self):
        with tempfile.TemporaryDirectory() as folder:
            path, start = Path(folder, "big.params"), "from mxparams import nd; "
            self.run(timed(sys.executable, f"{start}nd.save({str(path)!r}, [nd.ones((2**24,))] * 6)"))
            loaded, idle = (
                self.run(timed(sys.executable, start + rest)) for rest in (f"nd.load({str(path)!r})", "")
            )
            ratio = (loaded["peak_mb"] - idle["peak_mb"]) * 2**20 / path.stat().st_size
        print(f"Loading a checkpoint peaks at {ratio:.2f} times its size above the import.")


def timed(python, source):
    return [python, "-c", TIMED_SOURCE.format(source)]


def measured(interpreter, name):
    return [*interpreter, "-m", "tests.benchmarks.measure", name]


def shared_workloads():
    """Read from the source, since importing it needs the name `mxnet`."""
    tree = ast.parse(Path(__file__).with_name("workloads.py").read_text())
    return [node.name for node in tree.body if getattr(node, "decorator_list", None)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the rows whose labels have one of these")
    parser.add_argument("--mxnet", required=True, help="a Python that has real MXNet")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    first_operator = "import {} as mx; (mx.nd.ones(2) + 1).asnumpy()"
    rows = {
        label: (timed(sys.executable, source.format("mxparams")), timed(args.mxnet, source.format("mxnet")))
        for label, source in {"import": "import {}", "import and first operator": first_operator}.items()
    }
    for name in shared_workloads():
        # Two of MXNet's own back ends already differ by 1e-3 after two steps of training.
        tolerance = 1e-2 if name.endswith("_train") else 2e-3
        rows[name] = *(measured(side, f"workloads.{name}") for side in (OURS, [args.mxnet])), tolerance
    rows |= {label: [measured(OURS, name) for name in pair] for label, pair in PAIRS.items()}

    bench = Bench(args.threads, args.rounds)
    print(f"{'':30}{'ms':>10}{'against ms':>12}{'ratio':>8}{'MB':>7}{'against':>9}")
    for label, row in rows.items():
        if any(name in label for name in args.names or [""]):
            bench.compare(label, *row)
    if any(name in "checkpoint" for name in args.names or [""]):
        bench.loading_peak()
    return int(bench.faults > 0)


if __name__ == "__main__":
    sys.exit(main())
