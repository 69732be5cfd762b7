"""Where the records of one or more `.rec` files lie, so that threads can read them in any order."""

import os
from collections.abc import Iterator

import numpy as np

from mxparams.formats import recordio
from mxparams.formats.files import FilePath, local_path, reading
from mxparams.formats.text import data_files
from mxparams.ops.errors import require


class RecordIndex:
    """One part of the records in a file, a folder, or files joined by `;`. They are numbered from 0.

    As in MXNet, parts have equally many records if there is an `.idx` file, and else equally many bytes.
    """

    def __init__(self, path: FilePath, index_path: FilePath | None, num_parts: int, part: int) -> None:
        self._files = [os.path.abspath(file) for file in data_files(path)]
        self._starts = np.cumsum([0, *map(_checked_size, self._files)])  # of each file, were they joined
        if index_path:
            require(len(self._files) == 1, f"{local_path(index_path)}: an index describes one .rec file")
            offsets = np.sort([offset for _, offset in recordio.read_index(index_path, str)])
            share = -(-len(offsets) // num_parts)
            self._places = offsets[part * share :][:share]
        else:
            runs = [
                start + np.fromiter(_offsets(file), np.int64)
                for file, start in zip(self._files, self._starts)
            ]
            places = np.concatenate([np.empty(0, np.int64), *runs])
            share = max(-(-self._starts[-1] // (4 * num_parts)) * 4, 1)
            self._places = places[places // share == part]
        which = f" in part {part} of {num_parts}" if num_parts > 1 else ""
        require(len(self), f"{local_path(path)}: there are no records{which}")

    def __len__(self) -> int:
        return len(self._places)

    def read(self, numbers: np.ndarray) -> list[tuple[str, recordio.IRHeader, bytes]]:
        """For each of these records: its file and id for errors, its header, and its payload."""
        places = self._places[numbers]
        homes = np.searchsorted(self._starts[:-1], places, side="right") - 1
        records = {}
        for home in set(homes.tolist()):
            with reading(self._files[home]) as stream:
                reader = recordio.Reader(stream)
                for place in places[homes == home].tolist():
                    reader.seek(place - int(self._starts[home]))
                    header, payload = recordio.unpack(reader.read() or b"")
                    records[place] = f"{self._files[home]}: the record with id {header.id}", header, payload
        return [records[place] for place in places.tolist()]


def _checked_size(file: str) -> int:
    with reading(file) as stream:
        recordio.Reader(stream)
        return stream.seek(0, os.SEEK_END)


def _offsets(file: str) -> Iterator[int]:
    """Where each record starts. Only the headers are read, unless something about one is unusual."""
    with reading(file) as stream:
        reader, size, offset = recordio.Reader(stream), os.path.getsize(file), 0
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
