"""The threads and processes that make a `DataLoader`'s batches."""

import itertools
import multiprocessing
import os
import random
import signal
import socket
import sys
import threading
import traceback
import weakref
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import numpy as np

from mxparams._frontend.array_kinds import is_np_array, set_np_array
from mxparams._frontend.shape_rules import is_np_shape, set_np_shape
from mxparams.executor import devices, modes
from mxparams.gluon.data import transport
from mxparams.ops.errors import MXNetError

Job = Callable[[Any], Any]  # from a batch's indices to the batch
Runner = Callable[[Any, int], Any]  # the same, with a seed for its random choices
_pool_numbers = itertools.count()


class WorkerDied(MXNetError):
    """A worker process ended before it gave its batch."""


class Workers:
    """Runs a job in `count` threads or processes, which end when this is dropped or terminated.

    Each process is tended by a thread that waits for its answers, and so notices its death at once.
    """

    def __init__(self, job: Job, count: int, in_threads: bool) -> None:
        self._tasks: SimpleQueue[Any] = SimpleQueue()
        self._processes: list[_Process] = []
        self._owner = os.getpid()
        self._finalizer = weakref.finalize(self, _stop, self._owner, self._tasks, count, self._processes)
        switches = is_np_shape(), is_np_array()
        # Reading NumPy's state, without drawing from it, makes a seeded script repeatable.
        self.last_seed = zlib.crc32(repr((next(_pool_numbers), _numpy_state())).encode()) - 1
        runners: list[Runner]
        if in_threads:
            runners = [lambda task, seed: job(task)] * count  # threads share the script's generators
        else:
            for _ in range(count):
                self._processes.append(_Process(job, switches))
            runners = [process.run for process in self._processes]
        for runner in runners:
            threading.Thread(target=_work, args=(self._tasks, runner, switches), daemon=True).start()

    def submit(self, task: Any) -> Future[Any]:
        """Have the job run on `task` by the next worker that is free."""
        future: Future[Any] = Future()
        self.last_seed += 1
        self._tasks.put((future, task, self.last_seed % 2**32))
        return future

    @property
    def running(self) -> bool:
        """Whether the workers are this process's own, and have not been terminated."""
        return self._finalizer.alive and self._owner == os.getpid()

    def terminate(self) -> None:
        """End the processes now, and the threads after the work that they have."""
        self._finalizer()


def _numpy_state() -> bytes:
    state: Any = np.random.get_state(legacy=False)
    return b"".join(np.asarray(part).tobytes() for part in state["state"].values())


def _stop(owner: int, tasks: SimpleQueue[Any], count: int, processes: Sequence["_Process"]) -> None:
    if os.getpid() == owner:  # a forked child has a copy of every loader
        for _ in range(count):
            tasks.put(None)
        for process in processes:
            process.stop()


def _work(tasks: SimpleQueue[Any], runner: Runner, switches: tuple[bool, bool]) -> None:
    set_np_shape(switches[0])
    set_np_array(switches[1])
    for future, task, seed in iter(tasks.get, None):
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(runner(task, seed))
            except BaseException as error:  # the loader raises it
                future.set_exception(error)
        del future  # or an idle thread would keep a batch, or an error and with it the loader, alive


def _context() -> Any:
    """Python's way to start processes, but `fork` for 3.14's `forkserver`, which old scripts cannot bear.

    They have no main guard, and lambdas in their data sets.
    """
    method = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
    return multiprocessing.get_context("fork" if method == "forkserver" else method)


class _Process:
    """The loader's end of one worker process."""

    def __init__(self, job: Job, switches: tuple[bool, bool]) -> None:
        self._channel, theirs = socket.socketpair()
        self._channel.setblocking(True)  # whatever timeout the script has set for its downloads
        self._process = _context().Process(target=_serve, args=(theirs, job, switches), daemon=True)
        with theirs:
            self._process.start()

    def run(self, task: Any, seed: int) -> Any:
        request = transport.packed((task, seed))
        try:
            transport.send(self._channel, request)
            answer = transport.receive(self._channel)
        except OSError:
            raise WorkerDied(f"DataLoader: worker process {self._process.pid} {self._fate()}") from None
        batch, error = transport.unpacked(answer)
        if error is not None:
            raise error
        return batch

    def _fate(self) -> str:
        self._process.join(1)
        status = self._process.exitcode
        if status is None or status >= 0:
            return f"ended with status {status} before it gave its batch"
        hint = "; the system does that when memory runs out" if status == -9 else ""
        return f"was ended by signal {-status} ({signal.strsignal(-status)}){hint}"

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)  # wakes the thread that waits on it
        self._channel.close()


def _serve(channel: socket.socket, job: Job, switches: tuple[bool, bool]) -> None:
    """The life of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    channel.setblocking(True)
    modes.current.mode = modes.current.mode.but(recording=False, training=False)
    set_np_shape(switches[0])
    set_np_array(switches[1])
    if "cv2" in sys.modules:
        sys.modules["cv2"].setNumThreads(0)  # its threads do not survive a fork
    with suppress(ConnectionError):
        while True:
            transport.send(channel, _answer(job, transport.receive(channel)))


def _end_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(0)


def _answer(job: Job, request: transport.Message) -> transport.Message:
    try:
        task, seed = transport.unpacked(request)
        # Without this, forked workers would all make the same "random" changes.
        for reseed in (random.seed, np.random.seed, devices.seed):
            reseed(seed)
        return transport.packed((job(task), None))
    except Exception as error:  # the loader raises it
        account = f"In a DataLoader's worker process:\n{traceback.format_exc()}"
        error.add_note(account)
        with suppress(Exception):
            message = transport.packed((None, error))
            transport.unpacked(message)  # some exceptions can be pickled, but not made again
            return message
        return transport.packed((None, MXNetError(account)))
