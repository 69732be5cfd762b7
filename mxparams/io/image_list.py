"""Lists of images (`.lst`): on each line an index, labels and a file name, with tabs between them."""

import csv
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from mxparams._formats.files import FilePath
from mxparams._formats.text import Line, lines


class Entry(NamedTuple):
    """One image of a list."""

    key: int
    labels: np.ndarray
    file: str
    line: Line


def read_image_list(path: FilePath, named: bool = True) -> Iterator[Entry]:
    """The entries of a list. Unless `named`, a line may end without a file name."""
    for line in lines(path, "a list of images", "strict" if named else "replace"):
        fields = _fields(line)
        if not fields:
            continue
        file = fields.pop() if named or not _is_number(fields[-1]) else ""
        if not (len(fields) > 1 and all(map(_is_number, fields)) and float(fields[0]).is_integer()):
            found = line.text.strip()
            raise line.error(f"expected an index, labels and a file name, between tabs, found {found!r:.80}")
        key, *labels = fields
        yield Entry(int(Decimal(key)), np.array([float(label) for label in labels]), file, line)


def _fields(line: Line) -> list[str]:
    """The cells of a line, also as a spreadsheet saves them: quoted, or between commas or semicolons."""
    text = line.text.strip()
    after_index = re.match(r'[-"\d.]* *([,;]?)', text)
    delimiter = "\t" if "\t" in text else (after_index and after_index[1]) or " "
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise line.error(str(error)) from None
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
