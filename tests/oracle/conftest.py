"""Checks against a real MXNet, whose interpreter `make test-oracle` names in MXNET_PYTHON."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def run_mxnet():
    """Run Python source, or a script's path, under real MXNet and return what it printed."""

    def run(script, *args, cwd=None):
        program = [str(script)] if isinstance(script, Path) else ["-c", script]
        done = subprocess.run(
            [os.environ["MXNET_PYTHON"], *program, *map(str, args)],
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            cwd=cwd,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout

    return run
