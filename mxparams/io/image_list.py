"""Lists of images (`.lst`): on each line an index, labels and a file name, with tabs between them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mxparams.formats.files import FilePath
from mxparams.formats.text import Line, lines


class Entry(NamedTuple):
    """One image of a list."""

    key: int
    labels: np.ndarray
    file: str
    line: Line


def read_image_list(path: FilePath, named: bool = True) -> Iterator[Entry]:
    """The entries of a list. Unless `named`, a line may end without a file name."""
    for line in lines(path, "a list of images"):
        text = line.text.strip()
        if not text:
            continue
        key, *fields = [field.strip() for field in text.split("\t" if "\t" in text else None)]
        has_name = fields and (named or not _is_number(fields[-1]))
        file = fields.pop() if has_name else ""
        if not (fields and key.removeprefix("-").isdecimal() and all(map(_is_number, fields))):
            raise line.error(f"expected an index, labels and a file name, between tabs, found {text!r:.80}")
        if "\ufffd" in file and named:
            raise line.error(f"the file name {file!r} is not in UTF-8; save the list in that encoding")
        yield Entry(int(key), np.array(fields, np.float64), file, line)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
