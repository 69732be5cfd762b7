"""Single calls, small and large, beside MXNet: `python -m tests.benchmarks.sweep --mxnet PYTHON [WORD ...]`.

Operators come from the case table, forward and backward, and `calls.py` adds layers, iterators and Symbols.
It prints the calls that take over twice MXNet's time. Both sides run this file, on one thread.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

from tests.ops import running, table

LARGE = 200_000  # elements
SECONDS = 0.03  # for each call
SORTS = ("argsort", "topk")
MARK = "measured: "


class LargeDraw(table.Draw):
    """The same choices, but that the first shape has about `LARGE` elements."""

    has_grown = False

    def shape(self, least=1, most=3, largest=3):
        if self.has_grown:
            return super().shape(least, most, largest)
        ndim, self.has_grown = self.integer(least, most), True
        return (round(LARGE ** (1 / max(ndim, 1))),) * ndim

    def choice(self, *values):
        chosen = super().choice(*values)
        # MXNet would give indices that wrap round, which we refuse.
        return "int32" if isinstance(chosen, str) and chosen == "uint8" and self.operator in SORTS else chosen

    def array(self, shape, *args, **kwargs):
        if np.prod(shape, dtype=float) > 20 * LARGE:
            raise MemoryError
        return super().array(shape, *args, **kwargs)


def operator_call(mx, name, case):
    inputs, wrt = running.arrays_of(mx, case), running.differentiated(case)
    function = running.function(mx.nd, name)
    for index in wrt:
        inputs[index].attach_grad()

    def forward():
        return running.listed(function(*inputs, **case.options))

    def both_ways():
        with mx.autograd.record():
            outputs = forward()
        mx.autograd.backward(outputs)

    return both_ways if wrt else forward


def all_calls(mx):
    """Labels, and what makes each one's call."""
    from tests.benchmarks.calls import CALLS

    for name, row in table.rows().items():
        sampler, dtypes = row.samplers[0]
        for size, draw in (("small", table.Draw), ("large", LargeDraw)):

            def make(name=name, draw=draw(name, 0, dtypes), sampler=sampler):  # noqa: B008
                case = sampler(draw)
                is_large = any(x.size >= LARGE / 4 for x in case.inputs)
                usable = not (case.settings.bound or case.settings.np_shape or case.settings.expect)
                fits = is_large == isinstance(draw, LargeDraw)
                return operator_call(mx, name, case) if usable and fits else None

            yield f"{name}, {size}", make
    for label, make in CALLS.items():
        yield label, lambda make=make: make(mx)


def least_seconds(mx, call):
    times, end = [], None
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        mx.nd.waitall()
        times.append(time.perf_counter() - start)
        end = end or time.perf_counter() + SECONDS  # the first call warms up
    return min(times[1:])


def chosen(label, words):
    return any(word in label for word in words or [""])


def serve(words, skipped):
    import mxnet as mx

    patience = 60 if mx.__name__ == "mxparams" else 3  # seconds; ours may have to compile
    warnings.simplefilter("ignore")
    for label, make in all_calls(mx):
        if label not in skipped and chosen(label, words):
            print(MARK + json.dumps([label, None]), flush=True)
            signal.alarm(patience)
            try:
                if call := make():
                    print(MARK + json.dumps([label, least_seconds(mx, call)]), flush=True)
            except (mx.MXNetError, ValueError, MemoryError):  # a case need not stay valid when it grows
                pass


def measure(command, words, skipped=()):
    """Each call's seconds, or None. One that crashes the process, or never ends, is left out."""
    found = dict.fromkeys(skipped)
    settings = {
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    with tempfile.TemporaryDirectory() as folder:
        while True:
            done = subprocess.run(
                [*command, "-m", __spec__.name, "--serve", json.dumps(list(found)), *words],
                capture_output=True,
                text=True,
                cwd=folder,
                env=os.environ | settings,
                preexec_fn=lambda: os.sched_setaffinity(0, [max(os.sched_getaffinity(0))]),
            )
            lines = [line.removeprefix(MARK) for line in done.stdout.splitlines() if line.startswith(MARK)]
            found.update(map(json.loads, lines))
            if done.returncode == 0:
                return found
            if not lines:
                sys.exit(done.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the calls whose labels have one of these")
    parser.add_argument("--mxnet", help="a Python that has real MXNet")
    parser.add_argument("--keep", type=Path, help="a file in which MXNet's times are kept for the next run")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve(args.words, set(json.loads(args.serve)))
    if args.keep and args.keep.exists():
        theirs = {k: v for k, v in json.loads(args.keep.read_text()).items() if chosen(k, args.words)}
    else:
        theirs = measure([args.mxnet], args.words)
        if args.keep:
            args.keep.write_text(json.dumps(theirs))
    ours = measure(
        [sys.executable, "-m", "mxparams", "run"], args.words, [k for k, v in theirs.items() if not v]
    )
    ratios = {label: (ours[label] or float("inf")) / seconds for label, seconds in theirs.items() if seconds}
    print("| call | MXNet us | ratio |\n|---|--:|--:|")
    for label in sorted(ratios, key=ratios.get, reverse=True):
        if ratios[label] > 2 or args.words:
            print(f"| {label} | {theirs[label] * 1e6:,.0f} | {ratios[label]:.1f} |")
    slow = sum(ratio > 2 for ratio in ratios.values())
    print(
        f"\n{len(ratios)} calls: the median ratio is {statistics.median(ratios.values()):.2f}, "
        f"{slow} ({slow / len(ratios):.1%}) are above 2, and the worst is {max(ratios.values()):.1f}."
    )


if __name__ == "__main__":
    main()
