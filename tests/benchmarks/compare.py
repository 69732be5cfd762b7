"""`make bench`: times mxparams beside MXNet and, if installed, PyTorch and ONNX Runtime, and prints Markdown.

It exits with 1 if a workload fails or gives another checksum than MXNet's. Linux only.
"""

import argparse
import ast
import math
import os
import platform
import re
import statistics
import sys
import tempfile
from importlib import metadata, util
from pathlib import Path

from tests.benchmarks import limits
from tests.benchmarks.processes import Failure, Side, in_turns, run, timed
from tests.benchmarks.report import Report

PYTHON = Side([sys.executable], {})
OURS = PYTHON.plus("-m", "mxparams", "run")
DEMO = Path(__file__).parents[2] / "compat_docs" / "examples" / "legacy_autoencoder.py"
PAIRS = {  # a label: the workload that is judged, and the one that it is compared with
    "fluent chain / mx.nd call": ("pairs.fluent_chain", "pairs.nd_call"),
    "mx.np / mx.nd calls": ("pairs.small_calls_np", "pairs.small_calls_nd"),
    "a Gluon step with / without set_np": ("pairs.gluon_step_np", "pairs.gluon_step_nd"),
    "GpuRmsprop / RMSProp": ("pairs.gpu_rmsprop_10m", "workloads.rmsprop_10m"),
    "20,000 / 2,000 graph nodes": ("pairs.graph_large", "pairs.graph_small"),
    "200,000 / 20,000 CSV rows": ("pairs.csv_large", "pairs.csv_small"),
    "400 / 40 MB checkpoint": ("pairs.checkpoint_large", "pairs.checkpoint_small"),
    "10M / 100K embedding rows": ("pairs.sparse_embedding_large", "pairs.sparse_embedding_small"),
}


def declared(module):
    """Each workload's name, and whether it has a batch. Read from the source, whose imports we may lack."""
    tree = ast.parse(Path(__file__).with_name(f"{module}.py").read_text())
    return {node.name: len(node.args.args) > 1 for node in tree.body if getattr(node, "decorator_list", None)}


class Bench:
    def __init__(self, args):
        self.mxnet, self.names, self.rounds = Side([args.mxnet], {}), args.names, args.rounds
        self.report, self.faults = Report(), 0

    def chosen(self, labels):
        return [label for label in labels if any(name in label for name in self.names or [""])]

    def measured(self, label, sides, threads=1):
        """The results of the sides, or None after a row that says what went wrong."""
        try:
            return in_turns(sides, threads, self.rounds)
        except Failure as error:
            self.report.row(label, f"FAILED: {error}")
            self.faults += 1

    def machine(self, threads):
        name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        present = [
            package for package in ("numpy", "numba", "torch", "onnxruntime") if util.find_spec(package)
        ]
        versions = ", ".join(f"{package} {metadata.version(package)}" for package in present)
        sides = {limit: PYTHON.measuring(f"limits.{limit}") for limit in declared("limits")}
        found = {count: in_turns(sides, count, 3) for count in threads}
        rates = "; ".join(
            f"{limits.GIGAFLOP / found[count]['gemm'].seconds:.0f} GFLOP/s on {threads_text(count)}"
            for count in threads
        )
        bandwidth = limits.GIGABYTES / found[threads[0]]["bandwidth"].seconds
        self.report.paragraph(
            f"{name[1] if name else platform.machine()}, {len(os.sched_getaffinity(0))} cores; "
            f"Python {platform.python_version()}, {versions}.\n"
            f"A large float32 matrix product runs at {rates}.\n"
            f"One core reads and writes memory at {bandwidth:.0f} GB/s."
        )

    def peers(self, module, name):
        """The other sides that can run a workload."""
        has_torch, found = util.find_spec("torch"), {}
        if module == "whole" and name.endswith("_infer"):
            found["`optimize_for`"] = self.mxnet.measuring(f"whole.{name}_optimized")
            if util.find_spec("onnxruntime"):
                found["ONNX Runtime"] = OURS.measuring(f"whole.{name}_onnx")
        if module == "whole" and has_torch:
            found["PyTorch"] = OURS.measuring(f"whole.{name}_torch")
        elif has_torch and name in declared("pytorch"):
            found["PyTorch"] = PYTHON.measuring(f"pytorch.{name}")
        return found

    def against_peers(self, title, module, threads):
        """A table of a module's workloads. Returns each one's ratios by side. Peers get the first count."""
        ours = ["mxparams", *(f"on {threads_text(count)}" for count in threads[1:])]
        names, ratios = self.chosen(declared(module)), {}
        peers = list(dict.fromkeys(side for name in names for side in self.peers(module, name)))
        if names:
            self.report.table(title, "workload", "MXNet ms", *ours, *peers, "MXNet MB", "our MB")
        for name in names:
            pair = {
                "MXNet": self.mxnet.measuring(f"{module}.{name}"),
                "ours": OURS.measuring(f"{module}.{name}"),
            }
            runs = [self.measured(name, pair | self.peers(module, name), threads[0])]
            runs += [self.measured(name, pair, count) for count in threads[1:]]
            if all(runs):
                base, own = runs[0]["MXNet"], runs[0]["ours"]
                ratios[name] = {
                    label: run["ours"].seconds / run["MXNet"].seconds for label, run in zip(ours, runs)
                }
                ratios[name] |= {
                    side: runs[0][side].seconds / base.seconds for side in peers if side in runs[0]
                }
                # Two of MXNet's own back ends already differ by 1e-3 after two steps of training.
                tolerance = 1e-2 if name.endswith("_train") else 2e-3
                wrong = not all(
                    math.isclose(run["ours"].checksum, base.checksum, rel_tol=tolerance) for run in runs
                )
                self.faults += wrong
                cells = [*map(ratios[name].get, ours + peers), f"{base.peak_mb:,.0f}", f"{own.peak_mb:,.0f}"]
                self.report.row(name + " WRONG RESULT" * wrong, base.seconds * 1e3, *cells)
        if ratios:
            means = (statistics.geometric_mean(row[side] for row in ratios.values()) for side in ours)
            self.report.row(
                "**geometric mean**", "", *(f"**{x:.2f}**" for x in means), *[""] * (len(peers) + 2)
            )
            self.say_who_is_faster(ratios, peers)
        return ratios

    def say_who_is_faster(self, ratios, peers):
        losses = {
            side: [
                name
                for name, row in ratios.items()
                if (row | {"MXNet": 1}).get(side, math.inf) < row["mxparams"]
            ]
            for side in ("MXNet", *peers)
        }
        if sentences := [f"{who} is faster on {', '.join(names)}." for who, names in losses.items() if names]:
            self.report.paragraph("\n".join(sentences))

    def growth(self):
        batched = [name for name, has_batch in declared("workloads").items() if has_batch]
        rows = {label: [OURS.measuring(name) for name in pair] for label, pair in PAIRS.items()}
        for name in batched:
            rows[f"{name}, 10 times the batch"] = [
                OURS.measuring(f"workloads.{name}", n) for n in ("10", "1")
            ]
        if labels := self.chosen(rows):
            self.report.table("mxparams against itself", "", "ms", "against ms", "ratio")
        for label in labels:
            if found := self.measured(label, dict(enumerate(rows[label]))):
                self.report.row(
                    label, found[0].seconds * 1e3, found[1].seconds * 1e3, found[0].seconds / found[1].seconds
                )

    def start_up(self):
        self.report.table("Starting", "", "ms", "MXNet ms", "ratio")
        sources = {
            "import": "import {}",
            "import and first operator": "import {} as mx; (mx.nd.ones(2) + 1).asnumpy()",
        }
        for label, source in sources.items():
            ours, base = (
                timed(side, source.format(name), 3).seconds
                for side, name in [(PYTHON, "mxparams"), (self.mxnet, "mxnet")]
            )
            self.report.row(label, ours * 1e3, base * 1e3, ours / base)
        with tempfile.TemporaryDirectory() as folder:

            def demo(side):
                return run(side.plus(str(DEMO)), cwd=tempfile.mkdtemp(dir=folder))[0]

            base, uncached = demo(self.mxnet), OURS.plus(NUMBA_CACHE_DIR=folder, XDG_CACHE_HOME=folder)
            for label in ("the demo, with no kernel compiled yet", "the demo, again"):
                ours = demo(uncached)
                self.report.row(label, ours * 1e3, base * 1e3, ours / base)

    def loading_peak(self):
        with tempfile.TemporaryDirectory() as folder:
            path, start = Path(folder, "big.params"), "from mxparams import nd; "
            timed(PYTHON, f"{start}nd.save({str(path)!r}, [nd.ones((2**24,))] * 6)")
            loaded, idle = (timed(PYTHON, start + rest) for rest in (f"nd.load({str(path)!r})", ""))
            ratio = (loaded.peak_mb - idle.peak_mb) * 2**20 / path.stat().st_size
        self.report.paragraph(f"Loading a checkpoint peaks at {ratio:.2f} times its size above the import.")


def threads_text(count):
    return "one thread" if count == 1 else f"{count} threads"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the rows whose labels have one of these")
    parser.add_argument("--mxnet", required=True, help="a Python that has real MXNet")
    parser.add_argument(
        "--threads", type=int, nargs="+", default=[1, 2], help="further counts get a column each"
    )
    parser.add_argument("--rounds", type=int, default=5, help="turns for each side")
    parser.add_argument("--write", action="store_true", help="put the first two tables into the manual")
    args = parser.parse_args()
    if args.write and args.names:
        parser.error("--write needs all rows")

    bench = Bench(args)
    bench.machine(args.threads)
    ratios = bench.against_peers("Whole networks", "whole", args.threads)
    bench.against_peers("Operators, optimizers and files", "workloads", args.threads)
    if args.write:
        if not bench.faults:
            bench.report.write(ratios)
        return int(bench.faults > 0)
    bench.against_peers("Other workloads", "others", args.threads[:1])
    bench.growth()
    if bench.chosen(["checkpoint"]):
        bench.loading_peak()
    if bench.chosen(["import and demo"]):
        bench.start_up()
    return int(bench.faults > 0)


if __name__ == "__main__":
    sys.exit(main())
