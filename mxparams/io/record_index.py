"""Where the records of one or more `.rec` files lie, so that threads can read them in any order."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mxparams._formats import recordio
from mxparams._formats.files import FilePath, local_path, reading, version_of
from mxparams._formats.text import data_files
from mxparams.ops.errors import require


class _Layout(NamedTuple):
    versions: list[tuple[int, int, int]]
    starts: np.ndarray  # of each file, were they joined
    places: np.ndarray


class RecordIndex:
    """One part of the records in a file, a folder, or files joined by `;`. They are numbered from 0.

    As in MXNet, parts have equally many records if there is an `.idx` file, and else equally many bytes.
    """

    def __init__(self, path: FilePath, index_path: FilePath | None, num_parts: int, part: int) -> None:
        self._files = [os.path.abspath(file) for file in data_files(path)]
        self._name, self._share = local_path(path), (num_parts, part)
        self._index_path = os.path.abspath(local_path(index_path)) if index_path else None
        self._layout = self._scan()
        self._count = len(self._layout.places)
        which = f" in part {part} of {num_parts}" if num_parts > 1 else ""
        require(self._count, f"{self._name}: there are no records{which}")

    def _scan(self) -> _Layout:
        index_path, (num_parts, part) = self._index_path, self._share
        versions = list(map(_checked_version, self._files))
        starts = np.cumsum([0, *(size for _, size, _ in versions)])
        if index_path:
            require(len(self._files) == 1, f"{index_path}: an index describes one .rec file")
            offsets = np.sort([offset for _, offset in recordio.read_index(index_path, str)])
            share = -(-len(offsets) // num_parts)
            return _Layout(versions, starts, offsets[part * share :][:share])
        runs = [start + np.fromiter(_offsets(file), np.int64) for file, start in zip(self._files, starts)]
        places = np.concatenate([np.empty(0, np.int64), *runs])
        share = max(-(-starts[-1] // (4 * num_parts)) * 4, 1)
        return _Layout(versions, starts, places[places // share == part])

    def __len__(self) -> int:
        return self._count

    def read(self, numbers: np.ndarray) -> list[tuple[str, recordio.IRHeader, bytes]]:
        """For each of these records: its file and id for errors, its header, and its payload."""
        versions, starts, places = self._layout
        places = places[numbers]
        homes = np.searchsorted(starts[:-1], places, side="right") - 1
        records = {}
        for home in set(homes.tolist()):
            with reading(self._files[home]) as stream:
                if version_of(stream) != versions[home]:
                    self._scan_again()
                    return self.read(numbers)
                reader = recordio.Reader(stream)
                for place in places[homes == home].tolist():
                    reader.seek(place - int(starts[home]))
                    header, payload = recordio.unpack(reader.read() or b"")
                    records[place] = f"{self._files[home]}: the record with id {header.id}", header, payload
        return [records[place] for place in places.tolist()]

    def _scan_again(self) -> None:
        layout = self._scan()
        require(
            len(layout.places) == self._count,
            f"it was rewritten, with {len(layout.places)} records for {self._count}: make a new iterator",
        )
        self._layout = layout


def _checked_version(file: str) -> tuple[int, int, int]:
    with reading(file) as stream:
        recordio.Reader(stream)
        return version_of(stream)


def _offsets(file: str) -> Iterator[int]:
    """Where each record starts. Only the headers are read, unless something about one is unusual."""
    with reading(file) as stream:
        reader, size, offset = recordio.Reader(stream), stream.seek(0, os.SEEK_END), 0
        while offset < size:
            yield offset
            stream.seek(offset)
            header = stream.read(8)
            length = int.from_bytes(header[4:], "little")
            if header[:4] == recordio.MAGIC and length <= min(recordio.MAX_RECORD, size - offset - 8):
                offset += 8 + length + -length % 4
            else:  # in several pieces, or damaged
                reader.seek(offset)
                reader.read()
                offset = stream.tell()
