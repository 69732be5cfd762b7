"""The team of workers that `mpiexec` or `srun` started.

MPI hangs if workers make different calls. So before each call all workers say what they are about to
do, as does one that ends. If they differ, that is an error; and a worker's error ends the whole job.
"""

import atexit
import os
import stat
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from mxparams.ops.errors import MXNetError, Unsupported, import_extra
from mxparams.training.team import ALONE, Team

_LAUNCHER_SIZES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")
_LAUNCHER_LINKS = ("PMI_FD", "PMI_PORT")
_TAKEN_PLACE = "MXPARAMS_MPI_PLACE"
_ENDING = "ending"
_INTENT = np.dtype([("purpose", "S112"), ("numbers", np.float64, 2)])
_EAGER_SECONDS = 0.05  # a longer wait is spent asleep


class OutOfStep(MXNetError):
    """The workers no longer do the same thing."""


@cache
def join() -> Team:
    """This process's team: all that the launcher started, or itself alone."""
    if os.environ.get(_TAKEN_PLACE) == _place():  # a worker started this program, which is no worker itself
        return ALONE
    launched = next((int(os.environ[name]) for name in _LAUNCHER_SIZES if name in os.environ), 1)
    if launched == 1 and "PMIX_RANK" not in os.environ:
        if int(os.environ.get("DMLC_NUM_WORKER") or 1) > 1:
            raise Unsupported(
                "MXNet's launch.py and its parameter servers are not supported: start the workers with "
                "mpiexec -n N mxparams run SCRIPT"
            )
        return ALONE
    if "PMI_FD" in os.environ and "mpi4py.MPI" not in sys.modules and not _is_socket(os.environ["PMI_FD"]):
        raise MXNetError(
            "the program that started this one did not pass on its link to mpiexec; "
            "let mpiexec start the workers itself"
        )
    MPI = import_extra("mpi4py.MPI", "dist", "a job of several workers")
    for name in _LAUNCHER_LINKS:  # a child that used them would abort the job
        os.environ.pop(name, None)
    os.environ[_TAKEN_PLACE] = _place()
    if MPI.COMM_WORLD.size > 1:
        return MpiTeam(MPI)
    if launched > 1:
        raise MXNetError(
            f"{launched} workers were started, but MPI connects this one to no other. Use the mpiexec of the "
            "MPI library that mpi4py loads, or tell srun its protocol, as in --mpi=pmi2"
        )
    return ALONE


def _place() -> str:
    """Which place in which job the environment offers. A launcher that a worker starts offers others."""
    names = (*_LAUNCHER_LINKS, "PMIX_NAMESPACE", "PMIX_RANK", "SLURM_STEP_ID")
    return ";".join(os.environ.get(name, "") for name in names)


def _is_socket(descriptor: str) -> bool:
    try:
        return stat.S_ISSOCK(os.fstat(int(descriptor)).st_mode)
    except (OSError, ValueError):
        return False


class MpiTeam(Team):
    """Several workers. Values other than NumPy arrays travel pickled, between these processes only."""

    def __init__(self, mpi: Any) -> None:
        self._mpi, self._world = mpi, mpi.COMM_WORLD.Dup()  # the script may use MPI too
        self.rank, self.size = self._world.rank, self._world.size
        self._ours, self._all = np.zeros(1, _INTENT), np.zeros(self.size, _INTENT)
        self._fault, self._process = "", os.getpid()
        self._earlier_hook, sys.excepthook = sys.excepthook, self._fail
        atexit.register(self._leave)

    def numbers(self, own: Sequence[float], purpose: str) -> Sequence[Sequence[float]]:
        if self._fault:
            raise OutOfStep(self._fault)
        self._ours[0] = purpose.encode(), (*own, 0, 0)[:2]
        self._wait(self._world.Iallgather(self._ours.view(np.uint8), self._all.view(np.uint8)))
        first, *others = self._all["purpose"].tolist()
        for rank, other in enumerate(others, 1):
            if other != first:
                self._fault = (
                    f"the workers are out of step: worker 0 is {first.decode()}, but worker {rank} is "
                    f"{other.decode()}. All need the same network and the same number of batches; "
                    "mx.io.ResizeIter gives them that number"
                )
                raise OutOfStep(self._fault)
        return self._all["numbers"].T[: len(own)].tolist()

    def meet(self, purpose: str) -> None:
        self.numbers((), purpose)

    def add_up(self, values: Any, purpose: str) -> None:
        self.meet(purpose)
        self._world.Allreduce(self._mpi.IN_PLACE, values)

    def collect(self, value: Any, purpose: str, everywhere: bool = True) -> list[Any]:
        self.meet(purpose)
        return self._world.allgather(value) if everywhere else self._world.gather(value) or []

    def announce(self, value: Any, purpose: str) -> Any:
        self.meet(purpose)
        return self._world.bcast(value)

    def abort(self, status: int) -> None:
        """End every worker."""
        if os.getpid() == self._process and not self._mpi.Is_finalized():
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError, ValueError):
                    stream.flush()
            time.sleep(0.1)  # for the launcher to pass the message on
            self._mpi.COMM_WORLD.Abort(status)

    def _wait(self, request: Any) -> None:
        patience = time.monotonic() + _EAGER_SECONDS
        while not request.Test():
            if time.monotonic() > patience:
                time.sleep(0.001)
            elif hasattr(os, "sched_yield"):
                os.sched_yield()

    def _fail(self, *error: Any) -> None:
        try:
            print(f"mxparams: worker {self.rank} of {self.size} failed, which ends the job", file=sys.stderr)
            self._earlier_hook(*error)
        finally:
            self.abort(1)

    def _leave(self) -> None:
        if os.getpid() != self._process or self._mpi.Is_finalized():  # a forked child is no worker
            return
        try:
            self.meet(_ENDING)
        except OutOfStep as error:
            print(f"mxparams: {error}", file=sys.stderr)
            self.abort(1)
