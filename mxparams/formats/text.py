"""Lines of text files, streamed, each knowing where it came from."""

import io
import json
import os
from collections.abc import Iterator
from typing import NamedTuple

from mxparams.formats.files import HEAD_SIZE, FilePath, local_path, naming, reading, recognise, wrong_format
from mxparams.ops.errors import InvalidValue


class Line(NamedTuple):
    """One line, with its ending."""

    file: str
    number: int
    text: str

    def error(self, cause: str) -> InvalidValue:
        """An error that names this line."""
        return InvalidValue(f"{self.file}: line {self.number}: {cause}")


def data_files(path: FilePath) -> list[str]:
    """The files that a data path stands for: itself, a folder's files by name, or paths joined by `;`."""
    name = local_path(path)
    if os.path.isdir(name):
        with naming(name):
            entries = [entry for entry in os.scandir(name) if entry.is_file() and entry.stat().st_size]
        return sorted(entry.path for entry in entries if not entry.name.startswith("."))
    if ";" in name and not os.path.exists(name):
        return [file for part in name.split(";") if part for file in data_files(part)]
    return [name]


def lines(path: FilePath, expected: str) -> Iterator[Line]:
    """The lines of a UTF-8, UTF-16 or UTF-32 file. `expected` names its format, for errors."""
    name = local_path(path)
    with reading(name) as stream:
        head = stream.read(HEAD_SIZE)
        if head and recognise(head):
            raise wrong_format(head, expected)
        stream.seek(0)
        # A heading may be in any code page. In a number, a replaced byte is reported by the parser.
        with io.TextIOWrapper(stream, json.detect_encoding(head), errors="replace", newline="") as text:
            for number, line in enumerate(text, 1):
                yield Line(name, number, line)
