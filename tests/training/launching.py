"""Starting scripts under `mxparams run`, alone or as MPI workers on this machine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.processes import ROOT

PROGRAM = Path(__file__).with_name("program.py")
MPIEXEC = shutil.which(
    "mpiexec", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
)


def launch(script, *arguments, workers=1, seconds=50):
    """The finished process. The launcher ends its workers when their time is up."""
    launcher = [MPIEXEC, "-n", str(workers)] if workers > 1 else []
    limits = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPIEXEC_TIMEOUT": str(seconds)}
    done = subprocess.run(
        [*launcher, sys.executable, "-m", "mxparams", "run", str(script), *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), **limits},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=seconds + 15,
    )
    assert "TIMED OUT" not in done.stdout + done.stderr
    return done


def train(prefix, workers=1, **settings):
    return launch(PROGRAM, json.dumps({"prefix": str(prefix), **settings}), workers=workers)


def outcome(prefix, workers=1, **settings):
    """Each worker's final weights and state."""
    done = train(prefix, workers, **settings)
    assert done.returncode == 0, done.stderr[-3000:]
    return [dict(np.load(f"{prefix}.{rank}.npz")) for rank in range(workers)]


def bits(arrays):
    return {name: array.tobytes() for name, array in arrays.items()}
