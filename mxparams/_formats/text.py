"""Lines of text files, streamed, each knowing where it came from."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, repeat
from typing import BinaryIO, NamedTuple, TextIO

from mxparams._formats.files import HEAD_SIZE, FilePath, local_path, naming, reading, recognise, wrong_format
from mxparams.ops.errors import InvalidValue


class Line(NamedTuple):
    """One line, with its ending."""

    file: str
    number: int
    text: str

    def error(self, cause: str) -> InvalidValue:
        """An error that names this line."""
        return InvalidValue(f"{self.file}: line {self.number}: {cause}")


_new_line = partial(tuple.__new__, Line)  # in a third of the time of `Line(...)`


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


def decoded(stream: BinaryIO, errors: str = "strict") -> TextIO:
    """The text in a seekable stream of UTF-8, UTF-16 or UTF-32, with its line endings as they are."""
    head = stream.read(4)
    stream.seek(0)
    return io.TextIOWrapper(stream, json.detect_encoding(head), errors, newline="")


@contextmanager
def opened(path: FilePath, expected: str, errors: str = "strict") -> Iterator[TextIO]:
    """A text file, unless it is well known to be something else. `expected` names its format."""
    with reading(path) as stream:
        head = stream.read(HEAD_SIZE)
        if head and recognise(head):
            raise wrong_format(head, expected)
        stream.seek(0)
        with decoded(stream, errors) as text:
            yield text


def lines(path: FilePath, expected: str, errors: str = "strict") -> Iterator[Line]:
    """The lines of a text file. Where only numbers count, `errors="replace"` lets any heading pass."""
    name, numbers = local_path(path), count(1)
    with opened(name, expected, errors) as text:
        try:
            yield from map(_new_line, zip(repeat(name), numbers, text))
        except UnicodeDecodeError as error:
            *earlier, faulty = error.object[: error.end].splitlines()  # the decoder reads ahead
            number = next(numbers) - 1 + len(earlier)
            raise InvalidValue(
                f"line {number}: {faulty[-40:]!r} is not in {error.encoding.upper()}; save the file as UTF-8"
            ) from None
