"""NumPy's `.npz` files, with any names, and never with pickle."""

import zipfile
from collections.abc import Mapping

import numpy as np

from mxparams._formats.atomic import atomic_write
from mxparams._formats.files import HEAD_SIZE, FilePath, reading, wrong_format
from mxparams.ops.errors import InvalidValue, MXNetError, require

_LONGEST_MEMBER_NAME = 0xFFFF


def save(path: FilePath, arrays: Mapping[str, np.ndarray]) -> None:
    """Save arrays, all or nothing. `numpy.savez` would take some names for its own arguments."""
    members = list(map(_member, arrays))
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for member, array in zip(members, arrays.values()):
            with archive.open(member, "w", force_zip64=True) as target:
                np.lib.format.write_array(target, array, allow_pickle=False)


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(f"{name}.npy")
    fits = member.filename == f"{name}.npy" and len(member.filename.encode()) <= _LONGEST_MEMBER_NAME
    require(fits, f"an .npz file cannot hold the name {name!r:.80}")
    return member


def load(path: FilePath) -> list[tuple[str, np.ndarray]]:
    """The names and arrays in a file, in its order."""
    with reading(path) as stream:
        if not (head := stream.read(HEAD_SIZE)).startswith(b"PK"):
            raise wrong_format(head, "an .npz file")
        try:
            with zipfile.ZipFile(stream) as archive:
                return [_entry(archive, member) for member in archive.infolist()]
        except MXNetError:
            raise
        except Exception as error:  # a damaged zip file fails in many ways
            raise InvalidValue(f"truncated or damaged: {error}") from None


def _entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> tuple[str, np.ndarray]:
    name = member.filename.removesuffix(".npy")
    require(name != member.filename, f"not an .npz file: its member {name!r} is no .npy file")
    with archive.open(member) as stream:
        try:
            array = np.lib.format.read_array(stream, allow_pickle=False)
        except (ValueError, MemoryError) as error:
            raise InvalidValue(f"cannot read {name!r}: {error}") from None
    return name, array.astype(array.dtype.newbyteorder("<"), copy=False)
