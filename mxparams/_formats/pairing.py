"""Whether the rows of a text file and the labels in another belong together, one by one.

The readers pass over headers, comments and empty rows. Done in one file alone, that would shift every
later label, so both files are looked through before the first batch.
"""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from mxparams._formats.files import FilePath, local_path
from mxparams._formats.text import Line, data_files, opened
from mxparams.ops.errors import InvalidValue


@dataclass
class Outline:
    """Where the rows of a file, or of a folder's files, lie among the lines that are passed over."""

    name: str
    rows: int = 0
    files: int = 0  # that have rows
    first_row: Line | None = None
    heading: Line | None = None  # the first title or header
    gap: Line | None = None  # the first line that is passed over between rows, or has only empty cells
    first_gaps: int = 0  # how many such lines come before the first row
    inner_gaps: int = 0
    last_gaps: int = 0
    gap_places: int = 0  # a hash, so that memory does not grow with the file
    has_empty_cells: bool = False


def outline(path: FilePath, expected: str, no_data: re.Pattern[str], find_start: Callable) -> Outline:
    """Look through a file. `find_start(name)` gives its first row, and `no_data` matches other lines."""
    found = Outline(local_path(path))
    for name in data_files(path):
        if (start := find_start(name)) is not None:
            found.files += 1
            found.first_row = found.first_row or start
            _add_lines(found, start, expected, no_data.match)
    return found


def _add_lines(found: Outline, start: Line, expected: str, is_gap: Callable) -> None:
    rows, gaps, gap = found.rows, 0, None
    with opened(start.file, expected, "replace") as stream:
        for number, text in enumerate(stream, 1):
            if is_gap(text):
                is_empty_row = text.lstrip()[:1] in tuple(',;|"') or text.startswith("\t")
                if is_empty_row or (number > start.number and not gaps):
                    gap = Line(start.file, number, text)
                if is_empty_row:
                    found.has_empty_cells, found.gap = True, found.gap or gap
                gaps += number > start.number or not text.lstrip().startswith("#")
            elif number < start.number:
                found.heading, gaps = found.heading or Line(start.file, number, text), 0
            else:
                if gaps and number == start.number:
                    found.first_gaps += gaps
                elif gaps:
                    found.gap, found.inner_gaps = found.gap or gap, found.inner_gaps + gaps
                    found.gap_places = hash((found.gap_places, rows, gaps))
                rows, gaps = rows + 1, 0
    found.rows, found.last_gaps = rows, found.last_gaps + gaps


def check_pairing(data: Outline, labels: Outline, may_have_header: bool) -> None:
    """Raise, with the line and the cause, unless each row is sure to meet its own label."""
    if not data.rows:
        return
    counts = f"{labels.name}: it has {labels.rows} rows of labels, but {data.name} has {data.rows} rows"
    if data.rows == labels.rows:
        if _gaps_conflict(data, labels) and (gap := data.gap or labels.gap):
            other = labels if gap is data.gap else data
            raise gap.error(
                f"there is no row here, and {other.name} lacks one elsewhere, so rows would meet the wrong "
                "labels; fill these lines in, or remove the examples from both files"
            )
        return
    shorter, longer = sorted((data, labels), key=lambda file: file.rows)
    if shorter.gap:
        raise shorter.gap.error(f"there is no row here; fill it in, or remove it from both files ({counts})")
    if may_have_header and longer.first_row and longer.rows - shorter.rows == longer.files:
        cause = f"this may be a header, or the last line a footer; remove the line that is spare ({counts}"
        if heading := shorter.heading:
            cause += f"; line {heading.number} of {heading.file}, {heading.text.strip()!r:.40}, is no row"
        raise longer.first_row.error(f"{cause})")
    if longer is data:
        raise InvalidValue(counts)
    if passed_over := data.heading or labels.heading or labels.gap:
        raise passed_over.error(f"this line is passed over, so rows may meet the wrong labels ({counts})")
    # Both files are plain rows, and MXNet pairs those from the start.
    warnings.warn(f"{labels.name}: it has more rows than the data, which has {data.rows}", stacklevel=4)


def _gaps_conflict(data: Outline, labels: Outline) -> bool:
    """Whether the files also fit together with their gaps taken as rows, and then pair otherwise."""
    if data.has_empty_cells or labels.has_empty_cells:
        differ = (data.first_gaps, data.gap_places) != (labels.first_gaps, labels.gap_places)
    else:  # blank lines around the rows are too common to count, and MXNet passes over them too
        differ = data.gap_places != labels.gap_places and min(data.inner_gaps, labels.inner_gaps) > 0
    fewer, more = sorted((data, labels), key=lambda file: file.first_gaps + file.inner_gaps)
    return (
        differ and more.first_gaps + more.inner_gaps <= fewer.first_gaps + fewer.inner_gaps + fewer.last_gaps
    )
