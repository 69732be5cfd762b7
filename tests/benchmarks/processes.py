"""Running the sides of a comparison, each in its own process on the same cores. Linux only."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from typing import NamedTuple

from tests.benchmarks.measure import MARK

TURN_SECONDS = 0.15
TIMED_SOURCE = """
import json, time
from tests.benchmarks.measure import peak_mb
start = time.perf_counter()
{}
print(json.dumps(dict(seconds=time.perf_counter() - start, peak_mb=peak_mb())))
"""


class Side(NamedTuple):
    """A command, and the variables that it gets."""

    command: list
    env: dict

    def plus(self, *arguments, **env):
        return Side([*self.command, *arguments], self.env | env)

    def measuring(self, name, *factor):
        return self.plus("-m", "tests.benchmarks.measure", name, *factor)


class Result(NamedTuple):
    seconds: float
    peak_mb: float
    checksum: float = 0


class Failure(Exception):
    """A process ended early, with this last line."""

    def __init__(self, errors):
        super().__init__((errors.strip().splitlines() or ["the process was killed"])[-1])


def settings(side, threads):
    """The arguments of `subprocess` for a side that may use this many cores."""
    cores = sorted(os.sched_getaffinity(0))[:threads]
    # The first two force an older OpenBLAS kernel. The third would time the compiling of our source.
    unfair = "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"
    env = {key: value for key, value in os.environ.items() if key not in unfair}
    env |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), str(threads))
    return {
        "args": side.command,
        "env": env | side.env,
        "text": True,
        "preexec_fn": lambda: os.sched_setaffinity(0, cores),
    }


def run(side, threads=1, cwd=None):
    """The seconds from the start of a process to its end, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(**settings(side, threads), capture_output=True, cwd=cwd)
    if done.returncode:
        raise Failure(done.stderr)
    return time.perf_counter() - start, done.stdout


def timed(side, source, repeats=1):
    """The median cost of some source in a new process."""
    outputs = [run(side.plus("-c", TIMED_SOURCE.format(source)))[1] for _ in range(repeats)]
    return sorted(Result(**json.loads(output.splitlines()[-1])) for output in outputs)[repeats // 2]


def in_turns(sides, threads, rounds):
    """A result for each of some named sides that run `measure.py`: the median of its turns."""
    with ExitStack() as stack:
        workers = {name: stack.enter_context(_Worker(side, threads)) for name, side in sides.items()}
        checksums = {name: worker.answer()["checksum"] for name, worker in workers.items()}
        turns = [{name: worker.turn() for name, worker in workers.items()} for _ in range(rounds)]
    return {
        name: Result(
            statistics.median(turn[name]["seconds"] for turn in turns),
            turns[-1][name]["peak_mb"],
            checksums[name],
        )
        for name in sides
    }


class _Worker(subprocess.Popen):
    def __init__(self, side, threads):
        self._errors, self._threads = tempfile.TemporaryFile("w+"), threads  # noqa: SIM115
        super().__init__(
            **settings(side, threads), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
        )

    def turn(self):
        if self._threads > 1:
            time.sleep(TURN_SECONDS)  # the threads of the side before spin for a while
        with suppress(BrokenPipeError):  # then `answer` says why
            os.write(self.stdin.fileno(), f"{TURN_SECONDS}\n".encode())
        return self.answer()

    def answer(self):
        for line in self.stdout:
            if line.startswith(MARK):
                return json.loads(line.removeprefix(MARK))
        self._errors.seek(0)
        raise Failure(self._errors.read())
