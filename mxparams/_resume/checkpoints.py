"""Resumable checkpoints: `PREFIX-NNNN.params`, and `PREFIX-NNNN.resume` beside it, after NNNN iterations.

The two are saved as one set, and the `.resume` file names the digest of the `.params` file, so two files
that do not belong together are noticed.
"""

import glob
import hashlib
import io
import os
import re
import shutil
import warnings
from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from mxparams._formats import params
from mxparams._formats.atomic import PendingFile, save_bytes, saving_together
from mxparams._formats.files import FileError, FilePath, local_path, reading
from mxparams._resume import archive
from mxparams.ndarray import NDArray, saving
from mxparams.ndarray.records import to_record
from mxparams.ops.errors import InvalidValue, Unsupported, require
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
        self._serial: int | None = None  # counts saves, since a run may go back to fewer iterations
        self._is_claimed = False  # whether the checkpoints under the prefix are this run's
        self._skipped: set[str] = set()
        if team.rank == 0:
            PendingFile(f"{self.prefix}-0000.params").discard()  # a bad folder shows before the training

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_is_claimed": True, "_skipped": set()} | state)  # released pickles lack these

    def claim(self, remedy: str, extensions: tuple[str, ...], own: str | None = None) -> None:
        """Refuse a prefix that has files of these kinds from an earlier run, unless its last is `own`."""
        if self._is_claimed:
            return
        stems = [stem for kind in extensions for stem in self.stems(kind)] if self._team.rank == 0 else []
        last = max(stems, key=lambda stem: (len(stem), stem), default=None)
        last = self._team.announce(last, "looking for earlier checkpoints")
        require(
            last is None or f"{last}.params" == own,
            f"the prefix {self.prefix!r} has checkpoints of an earlier run, up to {last}, which this one "
            f"would overwrite. To go on from them, {remedy}; to start afresh, choose another prefix or "
            "delete them",
        )
        self._is_claimed = True

    def stems(self, extension: str) -> list[str]:
        """`PREFIX-NNNN` for each file with this extension."""
        paths = glob.glob(f"{glob.escape(self.prefix)}-*.{extension}", include_hidden=True)
        numbers = (re.search(rf"-\d{{4,}}(?=\.{extension}$)", path) for path in paths)
        stems = {self.prefix + number[0] for number in numbers if number}
        return sorted(stem for stem in stems if os.path.exists(f"{stem}.{extension}"))

    def save(
        self, number: int, run: Mapping[str, str], weights: Mapping[str, NDArray], shared: Any, own: Any
    ) -> str:
        """Write a checkpoint, and return the name of its weights. `run` describes what it belongs to."""
        workers = self._team.collect(archive.dumps(own), "saving a checkpoint", everywhere=False)
        stem = f"{self.prefix}-{number:04d}"
        if self._team.rank == 0:
            if self._serial is None:
                self._serial = max((serial for serial, _ in self._read_headers()[0]), default=0)
            self._serial += 1
            stream = io.BytesIO()
            params.write(stream, map(to_record, weights.values()), len(weights), list(weights))
            header = {
                "version": FORMAT_VERSION,
                "serial": self._serial,
                "weights": _digest(stream.getbuffer()),
            }
            rest = {"header": header, "run": self._described(run), "shared": shared, "workers": workers}
            with saving_together():
                save_bytes(f"{stem}.resume", archive.dumps(rest))
                save_bytes(f"{stem}.params", stream.getbuffer())
                if stem in self._skipped or not os.path.exists(f"{stem}.resume"):
                    _spare_weights(stem)
                    self._skipped.discard(stem)
        return f"{stem}.params"

    def load(self, run: Mapping[str, str]) -> Checkpoint | None:
        """The newest whole checkpoint, if there is one. One that belongs to another `run` is refused."""
        found = self._team.announce(self._newest() if self._team.rank == 0 else None, "resuming")
        if isinstance(found, str):
            raise InvalidValue(found)
        if found is None:
            self._is_claimed = True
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
        self._is_claimed = True
        own = archive.loads(contents["workers"][self._team.rank])
        return Checkpoint(f"{stem}.params", saving.load_frombuffer(weights) or {}, contents["shared"], own)

    def _described(self, run: Mapping[str, str]) -> dict[str, str]:
        return {**run, "the number of workers": str(self._team.size)}

    def _read_headers(self) -> tuple[list[tuple[int, str]], dict[str, Exception]]:
        """(serial, stem) of each readable `.resume` file, the newest first; and the others' faults."""
        readable, faults = [], {}
        for stem in self.stems("resume"):
            path = f"{stem}.resume"
            try:
                with reading(path) as stream:
                    header = archive.loads(stream, "header")
            except (InvalidValue, FileError) as error:
                faults[stem] = error
                continue
            if header["version"] != FORMAT_VERSION:
                raise Unsupported(
                    f"{path} has format version {header['version']}, and this mxparams reads version "
                    f"{FORMAT_VERSION}: upgrade it"
                )
            readable.append((header["serial"], stem))
        return sorted(readable, reverse=True), dict(faults)

    def _newest(self) -> tuple[str, bytes, bytes] | str | None:
        """The stem and the two files' contents; or why there is no going on; or None, to start afresh."""
        readable, faults = self._read_headers()
        found = None
        for _, stem in readable:
            try:
                weights, rest = _contents(f"{stem}.params"), _contents(f"{stem}.resume")
                matches = archive.loads(rest)["header"]["weights"] == _digest(weights)
                require(matches, "its .params file is damaged, or was replaced")
                found = stem, weights, rest
                break
            except (InvalidValue, FileError) as fault:
                faults[stem] = fault
        self._skipped = {stem for stem in faults if os.path.exists(f"{stem}.params")}
        if self._skipped and not found:
            stem = max(self._skipped)
            return (
                f"no checkpoint of {self.prefix!r} is whole; {stem}.resume: {faults[stem]}. "
                "To start afresh, choose another prefix or delete them"
            )
        for stem, cause in faults.items():
            warnings.warn(f"skipping the checkpoint {stem}.resume: {cause}", stacklevel=2)
        if not found and (plain := self.stems("params")):
            warnings.warn(f"{plain[-1]}.params has no .resume file beside it: starting afresh", stacklevel=2)
        return found


def _contents(path: str) -> bytes:
    with reading(path) as stream:
        return stream.read()


def _spare_weights(stem: str) -> None:
    """MXNet numbers checkpoints by epoch, so one of its own may have the name that an iteration's wants."""
    if os.path.isfile(f"{stem}.params"):
        names = (f"{stem}.params.{number}" for number in count(1))
        spare = next(name for name in names if not os.path.exists(name))
        shutil.copy2(f"{stem}.params", spare)
        warnings.warn(
            f"{stem}.params had no .resume file of its own and was in the way: it is now {spare}. "
            "Give resumable checkpoints a prefix of their own",
            stacklevel=2,
        )


def _digest(data: Any) -> str:
    return hashlib.sha256(data).hexdigest()
