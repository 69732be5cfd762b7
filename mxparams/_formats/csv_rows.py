"""Streaming rows of numbers from CSV files, as people and spreadsheets save them.

NumPy parses a block of lines at a time. A block that it refuses is read again cell by cell, which
either copes with it or says exactly what is wrong.
"""

import csv
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice

import numpy as np

from mxparams._formats import pairing
from mxparams._formats.files import FilePath
from mxparams._formats.text import Line, data_files, lines
from mxparams.ops.errors import InvalidValue

MAX_HEADINGS = 50
_FORMAT = "a CSV file"
_BLOCK_CELLS = 2**15
_TELLING_LENGTH = 2**16
_DELIMITERS = (";", "\t", "|", ",")  # the comma is last because "1,5;2,5" is not split on it

_NUMBER = re.compile(
    r"[+-]?((\d++\.?\d*+|\.\d++)(e[+-]?\d{1,9})?|nan|inf|infinity)", re.IGNORECASE | re.ASCII
)
_MISSING = r"n/?a|null|none|missing|\?|-+|#n/a|#[a-z/0]+[!?]"
# A value, if perhaps a badly written one ("1,5", "$3", "N/A"), as against a column's name.
_MEANT_AS_VALUE = re.compile(rf"[\W_]*+\d.*|nan|[+-]?inf|true|false|{_MISSING}", re.IGNORECASE)
# Blank, or a comment. A lone "" is neither: that is how pandas writes a missing value in one column.
_NO_DATA = re.compile(r'(?!""\s*+\Z)[\s,;|"\x1a]*+\Z|\s*+#(?!N/A|[A-Z/0]+[!?])')


def read_rows(path: FilePath, width: int, dtype: np.dtype) -> Iterator[np.ndarray]:
    """Blocks of shape (rows, width) from a CSV file, or from each file in a folder."""
    for name in data_files(path):
        rest = _filled_lines(name)
        first = _first_row(rest, width)
        if first is None:
            continue
        delimiter = _delimiter(first.text)
        opening = [first, *islice(rest, 1)]
        _warn_of_numbered_columns(opening, delimiter)
        rows = chain(opening, rest)
        while block := list(islice(rows, _BLOCK_CELLS // width + 1)):
            yield _parse_block(block, delimiter, width, dtype)


def outline(path: FilePath, width: int) -> pairing.Outline:
    """Where the rows lie, for pairing them with those of another file."""
    return pairing.outline(path, _FORMAT, _NO_DATA, lambda name: _first_row(_filled_lines(name), width))


def _filled_lines(name: str) -> Iterator[Line]:
    # A heading may be in any code page. In a number, a replaced byte is reported by the parser.
    return (line for line in lines(name, _FORMAT, "replace") if not _NO_DATA.match(line.text))


def _beginning(line: Line) -> Line:
    """Enough of a line to tell what kind it is."""
    return line._replace(text=line.text[:_TELLING_LENGTH])


def _first_row(candidates: Iterator[Line], width: int) -> Line | None:
    """Pass over titles and headers."""
    headings: list[Line] = []
    for line in candidates:
        cells = filter(None, _cells(_beginning(line), _delimiter(line.text)))
        is_value = [bool(_MEANT_AS_VALUE.fullmatch(cell)) for cell in cells]
        # A title may hold a date or a year, but then it does not have a row's form.
        has_row_form = len(is_value) >= width or 2 * sum(is_value) > len(is_value)
        if not is_value or is_value[0] or (any(is_value) and has_row_form):
            return line
        headings.append(line)
        if len(headings) > MAX_HEADINGS:
            break
    if headings:
        raise headings[0].error(f"found {headings[0].text.strip()!r:.60} and no row of numbers after it")
    return None


def _delimiter(text: str) -> str | None:
    """The separator in this line; None stands for spaces."""
    text = re.sub(r"\s*+([,;|])\s*+|(\s)\s*+", lambda gap: gap[1] or gap[2], text[:_TELLING_LENGTH].strip())
    for delimiter in _DELIMITERS:
        if delimiter in text:
            return delimiter
    return None if all(_NUMBER.fullmatch(word.strip('"')) for word in text.split()) else ","


def _cells(line: Line, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return [word.strip('"') for word in line.text.split()]
    try:
        cells = next(csv.reader([line.text.rstrip("\r\n\x1a")], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise line.error(str(error)) from None
    return [cell.strip() for cell in cells]


def _warn_of_numbered_columns(opening: list[Line], delimiter: str | None) -> None:
    """pandas heads unnamed columns 0,1,2, which only the user can tell from a row of data."""
    cells = _cells(_beginning(opening[0]), delimiter)
    if len(cells) > 1 and cells == list(map(str, range(len(cells)))) and "." in opening[-1].text:
        message = "it looks like a header of column numbers, but is read as data; remove it if it is one"
        warnings.warn(str(opening[0].error(message)), stacklevel=2)


def _parse_block(block: list[Line], delimiter: str | None, width: int, dtype: np.dtype) -> np.ndarray:
    texts = [line.text for line in block]
    for line in block:
        if len(line.text) > _TELLING_LENGTH:
            _check_length(line, delimiter, width)
    with np.errstate(all="ignore"):
        try:
            doubles = np.loadtxt(texts, delimiter=delimiter, comments=None, quotechar='"', ndmin=2)
        except ValueError:
            pass
        else:
            rows = doubles.astype(dtype)
            exact = dtype.kind == "f" or ((rows == doubles) & (abs(doubles) < 2**53)).all()
            if exact and rows.shape == (len(block), width):
                return rows
        return np.array([_parse_row(line, delimiter, width, dtype) for line in block], dtype)


def _check_length(line: Line, delimiter: str | None, width: int) -> None:
    """Refuse a long line by counting its separators, which is far quicker than parsing it."""
    text = line.text.rstrip(f'{delimiter or ""} \t\r\n\x1a"')
    count = text.count(delimiter) + 1 if delimiter else len(text.split())
    if count != width:
        raise _wrong_count(line, delimiter, count, width)


def _wrong_count(line: Line, delimiter: str | None, count: int, width: int) -> InvalidValue:
    hint = " (is a comma used inside numbers?)" if delimiter == "," and count > width else ""
    return line.error(f"the row has {count} values, but the shape asks for {width}{hint}")


def _parse_row(line: Line, delimiter: str | None, width: int, dtype: np.dtype) -> list[float]:
    cells = _cells(line, delimiter)
    while len(cells) > width and not cells[-1]:
        cells.pop()
    row = []
    for column, cell in enumerate(cells, 1):
        try:
            row.append(_parse_cell(cell, dtype))
        except InvalidValue as error:
            raise line.error(f"column {column}: {error}") from None
    if len(row) != width:
        raise _wrong_count(line, delimiter, len(row), width)
    return row


def _parse_cell(cell: str, dtype: np.dtype) -> float:
    if not cell:
        raise InvalidValue("the cell is empty; write a number or nan")
    if not _NUMBER.fullmatch(cell):
        hint = "; use a decimal point and no thousands separator" if re.search(r"\d,\d", cell) else ""
        raise InvalidValue(f"{cell!r:.60} is not a number{hint}")
    if dtype.kind == "f":
        return float(cell)
    number, limits = Decimal(cell), np.iinfo(dtype)
    if not (number.is_finite() and limits.min <= number <= limits.max and number == int(number)):
        raise InvalidValue(f"{cell:.60} is not a whole number that fits {dtype}")
    return int(number)
