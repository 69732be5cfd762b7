"""Writing a target's files, running them, and keeping them only if they agree with our own result."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mxparams._formats.atomic import atomic_write, saving_together
from mxparams._formats.files import FileError, FilePath, file_error, local_path
from mxparams.export.checking import trials
from mxparams.export.network import Axes, Network, input_names, network_of
from mxparams.ops.errors import InvalidValue, MXNetError, require

TARGETS = ("onnx", "torch")
TOLERANCE, COARSE_TOLERANCE = 1e-3, 5e-2  # the second where a network computes in float16 or int8


class Report(NamedTuple):
    """What `export` did. An error is the largest difference as a share of the largest output."""

    files: list[str]
    dynamic: Axes
    errors: list[tuple[dict[str, tuple[int, ...]], float]]
    """The inputs' shapes in each trial, and its error."""
    random: list[int]
    """The outputs that are random, so that only their shapes were compared."""

    @property
    def error(self) -> float:
        """The largest error."""
        return max(error for _, error in self.errors)


def export(
    model: Any,
    path: FilePath,
    inputs: Any,
    *,
    to: str = "onnx",
    params: Mapping[str, Any] | None = None,
    dtypes: Mapping[str, Any] | None = None,
    dynamic: Axes | None = None,
    force: bool = False,
    tolerance: float | None = None,
) -> Report:
    """Write a HybridBlock, or a Symbol with `params`, for ONNX or PyTorch, and check the result.

    inputs: a shape or an example array for each input, in a dict by name or in a list.
    dynamic: for each input, the axes whose sizes may change. By default the batch's and a sequence's may.
    force: replace files that exist.
    tolerance: the error beyond which nothing is written.
    """
    require(to in TARGETS, f"to must be {' or '.join(map(repr, TARGETS))}, but it is {to!r}")
    network = network_of(model, inputs, params, dtypes)
    needed = input_names(network.graph, network.weights)
    network.inputs = {name: shape for name, shape in network.inputs.items() if name in needed}  # no labels
    _check_axes(network, dynamic or {})
    if tolerance is None:
        is_coarse = any(dtype in (np.float16, np.int8) for dtype in network.dtypes.values())
        tolerance = COARSE_TOLERANCE if is_coarse else TOLERANCE
    require(tolerance >= 0, f"tolerance must not be negative, but it is {tolerance}")
    target: Any = import_module(f"mxparams.export.{to}")
    with staging(path) as draft:
        if os.path.isfile(path) and not force:  # before the slow part
            raise _exists(path)
        dynamic = target.write(network, draft, dynamic)
        files = destinations(draft, path, force)
        errors = [*trials(network, target, draft, dynamic, tolerance)]
        random = [index for index, is_random in enumerate(network.random_outputs) if is_random]
        report = Report([*map(str, files.values())], dynamic, errors, random)
        for shapes, error in errors:
            if not error <= tolerance:
                advice = "" if shapes == network.inputs else "; --static or --dynamic holds sizes fixed"
                raise MXNetError(
                    f"at {shapes} the exported model differs by {error:.2g} of the largest output, which is "
                    f"beyond the tolerance of {tolerance:g}, so nothing was written{advice}"
                )
        publish(files)
    return report


def _check_axes(network: Network, dynamic: Axes) -> None:
    for name, axes in dynamic.items():
        require(name in network.inputs, f"dynamic names {name!r}, which is no input")
        rank = len(network.inputs[name])
        require(set(axes) <= set(range(rank)), f"the dynamic axes of {name} must be from 0 to {rank - 1}")
    if not network.fits(network.resized(dynamic, lambda size: 2 * size)):
        for name, axes in network.flexible(dynamic).items():
            stuck = sorted({*dynamic[name]} - {*axes})
            require(
                not stuck, f"the axes {stuck} of {name} cannot be dynamic: the network takes no other size"
            )


@contextmanager
def staging(path: FilePath) -> Iterator[Path]:
    """A path with the same last name, in a hidden folder that goes when the block ends."""
    place = Path(os.path.abspath(local_path(path)))
    try:
        with tempfile.TemporaryDirectory(prefix=".export-", dir=place.parent) as folder:
            yield Path(folder, place.name)
    except OSError as error:
        raise error if isinstance(error, FileError) else file_error(error, str(path), "save") from None


def destinations(draft: Path, path: FilePath, force: bool) -> dict[Path, Path]:
    """Where each of the staged files belongs."""
    place = Path(local_path(path))
    place = place if place.name == draft.name else place.resolve()
    staged = sorted(file for file in draft.parent.rglob("*") if file.is_file())
    files = {file: place.parent / file.relative_to(draft.parent) for file in staged}
    for file in files.values():
        require(not file.is_dir(), f"{file} is a folder")
        if os.path.lexists(file) and not force:
            raise _exists(file)
    return files


def publish(files: Mapping[Path, Path]) -> None:
    """Put staged files in their places: all of them, or none."""
    new_folders = sorted({file.parent for file in files.values() if not file.parent.exists()})
    try:
        for folder in new_folders:
            folder.mkdir()
        with saving_together():
            for staged, file in files.items():
                with staged.open("rb") as source, atomic_write(file) as stream:
                    shutil.copyfileobj(source, stream, 2**20)
    except BaseException:
        for folder in reversed(new_folders):
            with suppress(OSError):
                folder.rmdir()
        raise


def _exists(path: FilePath) -> InvalidValue:
    return InvalidValue(f"{path!s} exists; replace it with --force (force=True in Python)")
