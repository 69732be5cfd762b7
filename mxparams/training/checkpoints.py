"""Resumable checkpoints: `PREFIX-NNNN.params`, and `PREFIX-NNNN.resume` beside it, after NNNN iterations.

The `.resume` file is put in place first and names the digest of the `.params` file. So the pair exists
from the moment that the weights do, and two files that do not belong together are noticed.
"""

import glob
import hashlib
import io
import os
import re
import warnings
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from mxparams.formats import params
from mxparams.formats.atomic import PendingFile, save_bytes
from mxparams.formats.files import FilePath, local_path
from mxparams.ndarray import NDArray, saving
from mxparams.ops.errors import InvalidValue, Unsupported, require
from mxparams.training import archive
from mxparams.training.team import Team

FORMAT_VERSION = 1


class Checkpoint(NamedTuple):
    """What one worker reads."""

    path: str
    weights: dict[str, NDArray]
    shared: Any
    """What is the same on all workers."""
    own: Any


class Checkpoints:
    """The checkpoints under a prefix. All workers make each call, and only rank 0 touches the files."""

    def __init__(self, prefix: FilePath, team: Team) -> None:
        self.prefix, self._team = local_path(prefix), team
        # As a prefix it would find nothing, and the run would start afresh without a word.
        if stem := re.fullmatch(r"(.+)-\d{4,}\.(params|resume)", self.prefix):
            raise InvalidValue(f"{self.prefix} is a checkpoint's file; give its prefix, {stem[1]!r}")
        self._serial: int | None = None  # counts saves, since a later run may have fewer iterations
        if team.rank == 0:
            PendingFile(f"{self.prefix}-0000.params").discard()  # a bad folder shows before the training

    def save(
        self, number: int, run: Mapping[str, str], weights: Mapping[str, NDArray], shared: Any, own: Any
    ) -> str:
        """Write a checkpoint, and return the name of its weights. `run` describes what it belongs to."""
        workers = self._team.collect(archive.dumps(own), "saving a checkpoint", everywhere=False)
        stem = f"{self.prefix}-{number:04d}"
        if self._team.rank == 0:
            if self._serial is None:
                self._serial = max((serial for serial, _ in self._listed()[0]), default=0)
            self._serial += 1
            stream = io.BytesIO()
            params.write(stream, map(saving._record, weights.values()), len(weights), list(weights))
            header = {
                "version": FORMAT_VERSION,
                "serial": self._serial,
                "weights": _digest(stream.getbuffer()),
            }
            rest = {"header": header, "run": self._described(run), "shared": shared, "workers": workers}
            pending = PendingFile(f"{stem}.params")
            with pending.guard() as file:
                file.write(stream.getbuffer())
                file.flush()
                _spare_plain_checkpoint(stem)
                save_bytes(f"{stem}.resume", archive.dumps(rest))
            pending.commit()
        return f"{stem}.params"

    def load(self, run: Mapping[str, str]) -> Checkpoint | None:
        """The newest whole checkpoint, if there is one. One that belongs to another `run` is refused."""
        found = self._team.announce(self._newest() if self._team.rank == 0 else None, "resuming")
        if found is None:
            return None
        stem, weights, rest = found
        contents = archive.loads(rest)
        theirs, ours = contents["run"], self._described(run)
        for name in ours | theirs:
            require(
                theirs.get(name) == ours.get(name),
                f"{stem}.resume is from another network or setup: {name} is {theirs.get(name, 'absent')} "
                f"there and {ours.get(name, 'absent')} here. To start afresh, choose another prefix",
            )
        own = archive.loads(contents["workers"][self._team.rank])
        return Checkpoint(f"{stem}.params", saving.load_frombuffer(weights) or {}, contents["shared"], own)

    def _described(self, run: Mapping[str, str]) -> dict[str, str]:
        return {**run, "the number of workers": str(self._team.size)}

    def _listed(self) -> tuple[list[tuple[int, str]], dict[str, Exception]]:
        """(serial, stem) of each readable `.resume` file, the newest first; and the others' faults."""
        readable, faults = [], {}
        for path in glob.glob(f"{glob.escape(self.prefix)}-*.resume", include_hidden=True):
            stem = path.removesuffix(".resume")
            if not re.fullmatch(r"-\d{4,}", stem[len(self.prefix) :]):
                continue
            try:
                header = archive.loads(path, "header")
            except InvalidValue as error:
                faults[stem] = error
                continue
            if header["version"] != FORMAT_VERSION:
                raise Unsupported(
                    f"{path} has format version {header['version']}, and this mxparams reads version "
                    f"{FORMAT_VERSION}: upgrade it"
                )
            readable.append((header["serial"], stem))
        return sorted(readable, reverse=True), dict(faults)

    def _newest(self) -> tuple[str, bytes, bytes] | None:
        readable, faults = self._listed()
        for stem, fault in faults.items():
            warnings.warn(f"skipping the checkpoint {stem}.resume: {fault}", stacklevel=2)
        for _, stem in readable:
            try:
                require(os.path.exists(f"{stem}.params"), "its .params file is missing")
                weights, rest = Path(f"{stem}.params").read_bytes(), Path(f"{stem}.resume").read_bytes()
                matches = archive.loads(rest)["header"]["weights"] == _digest(weights)
                require(matches, "its .params file is damaged, or was replaced")
                return stem, weights, rest
            except InvalidValue as fault:
                warnings.warn(f"skipping the checkpoint {stem}.resume: {fault}", stacklevel=2)
        if not (readable or faults) and (plain := glob.glob(f"{glob.escape(self.prefix)}-[0-9]*.params")):
            warnings.warn(f"{max(plain)} has no .resume file beside it: starting afresh", stacklevel=2)
        return None


def _spare_plain_checkpoint(stem: str) -> None:
    """MXNet numbers checkpoints by epoch, so one of its own may have the name that an iteration's wants."""
    if os.path.isfile(f"{stem}.params") and not os.path.exists(f"{stem}.resume"):
        names = (f"{stem}.params.{number}" for number in count(1))
        spare = next(name for name in names if not os.path.exists(name))
        os.rename(f"{stem}.params", spare)
        warnings.warn(
            f"{stem}.params had no .resume file and was in the way: it is now {spare}. "
            "Give resumable checkpoints a prefix of their own",
            stacklevel=2,
        )


def _digest(data: Any) -> str:
    return hashlib.sha256(data).hexdigest()
