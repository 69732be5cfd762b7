"""Run MXNet 1.9.1's tests of ONNX export, unchanged, on mxparams. Each runs its graph in ONNX Runtime.

The list is a sample of each test function's cases, less those that MXNet fails or that export nothing.
"""

import contextlib
import shutil
import tempfile

import numpy as np
import pytest

import mxparams as mx
from tests.scores import harness

SOURCE = "tests/python-pytest/onnx/test_operators.py"


class Score:
    """A pytest plugin that picks the listed cases, seeds them, and notes how each ends."""

    def __init__(self, names):
        self.errors = dict.fromkeys(names, "not run")

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.name in self.errors]

    def pytest_runtest_setup(self):
        np.random.seed(42)
        mx.random.seed(42)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            error = None if report.passed else report.longreprtext.strip().splitlines()[-1][:200]
            self.errors[report.nodeid.split("::", 1)[1]] = error


def run_cases(names):
    mx.install()
    score = Score(names)
    pytest.main(["-q", "--tb=line", "--disable-warnings", "--basetemp=scratch"], [score])
    return score.errors


def main():
    args = harness.make_parser(__doc__, SOURCE).parse_args()
    harness.restart_offline()
    names = harness.read_names("onnx_tests.txt", args.k)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copy(args.checkout / SOURCE, scratch)
        errors, crash = harness.run_forked(run_cases, names, verbose=args.v)
    harness.report(errors or dict.fromkeys(names, crash))


if __name__ == "__main__":
    main()
