"""Streaming LibSVM text: lines of `LABEL INDEX:VALUE ...`, with indices counted from 0."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mxparams._formats import pairing
from mxparams._formats.files import FilePath, naming
from mxparams._formats.text import Line, data_files, lines

_FORMAT = "a LibSVM file"
_NO_DATA = re.compile(r"[\s\x1a]*+(#|\Z)")
_PLAIN_ROW = re.compile(r"[-+.0-9eE]++(?:[ \t]++[0-9]{1,15}+:[-+.0-9eE]++)*+")


class SparseRows(NamedTuple):
    """Rows in CSR form, with a label for each."""

    labels: np.ndarray
    values: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray


def row_lines(path: FilePath, num_parts: int = 1) -> Iterator[tuple[int, Line]]:
    """Each line that holds a row, without its comment, after the number of the part it falls in.

    As in MXNet, parts have equal sizes in bytes, and a line goes with the byte before it.
    """
    sizes = []
    for name in data_files(path):
        with naming(name):
            sizes.append((name, os.path.getsize(name)))
    part_size = max(1, -(-sum(size for _, size in sizes) // num_parts))
    file_start, last = 0, num_parts - 1
    for name, size in sizes:
        offset = 0
        for line in lines(name, _FORMAT, "replace"):
            text = line.text
            if not _NO_DATA.match(text):
                if "#" in text or "\x1a" in text:
                    line = line._replace(text=text.partition("#")[0].strip().rstrip("\x1a"))
                part = min((file_start + max(offset - 1, 0)) // part_size, last) if last else 0
                yield part, line
            offset += len(text)
        file_start += size


def outline(path: FilePath) -> pairing.Outline:
    """Where the rows lie, for pairing them with those of another file."""
    return pairing.outline(
        path, _FORMAT, _NO_DATA, lambda name: next((row for _, row in row_lines(name)), None)
    )


def parse_rows(rows: Sequence[Line], width: int) -> SparseRows:
    """Parse lines from `row_lines` into rows of `width` columns, with their indices sorted."""
    with np.errstate(over="ignore"):
        return _parse_at_once([line.text.strip() for line in rows], width) or _parse_by_word(rows, width)


def _parse_at_once(texts: list[str], width: int) -> SparseRows | None:
    """None unless all rows are plain numbers, with indices that rise and fit."""
    if not (texts and all(map(_PLAIN_ROW.fullmatch, texts))):
        return None
    try:
        numbers = np.loadtxt([" ".join(texts).replace(":", " ")], ndmin=1)
    except ValueError:
        return None
    counts = [text.count(":") for text in texts]
    indptr, row_numbers = np.cumsum([0, *counts], dtype=np.int64), np.arange(len(texts))
    at_labels = 2 * indptr[:-1] + row_numbers
    indices, values = np.delete(numbers, at_labels).reshape(-1, 2).T
    rising = (indices[1:] > indices[:-1]) | (np.diff(row_numbers.repeat(counts)) > 0)
    if not rising.all() or (indices >= width).any():
        return None
    labels = numbers[at_labels]
    return SparseRows(labels.astype(np.float32), values.astype(np.float32), indices.astype(np.int64), indptr)


def _parse_by_word(rows: Sequence[Line], width: int) -> SparseRows:
    """Copes with any row, or says exactly what is wrong with it."""
    labels: list[float] = []
    values: list[float] = []
    indices: list[int] = []
    indptr = [0]
    for line in rows:
        label, *features = line.text.split()
        labels.append(_label(line, label))
        for index, value in _features(line, features, width):
            indices.append(index)
            values.append(value)
        indptr.append(len(indices))
    return SparseRows(
        np.array(labels, np.float32),
        np.array(values, np.float32),
        np.array(indices, np.int64),
        np.array(indptr, np.int64),
    )


def _label(line: Line, word: str) -> float:
    # MXNet takes LABEL:WEIGHT and drops the weight. So would we, but a row that lacks its label looks
    # the same, and would silently lose a feature.
    try:
        return float(word)
    except ValueError:
        raise line.error(f"a row starts with one number, its label, not with {word!r:.60}") from None


def _features(line: Line, words: list[str], width: int) -> list[tuple[int, float]]:
    features = []
    for word in words:
        key, _, value = word.partition(":")
        try:
            features.append((int(key), float(value)))
        except ValueError:
            if key != "qid":  # a ranking file's query id, which MXNet passes over too
                raise line.error(f"expected INDEX:VALUE, found {word!r:.60}") from None
    features.sort()
    for index, _ in features[:1] + features[-1:]:
        if not 0 <= index < width:
            hint = "; if the file counts from 1, make the shape one larger" if index == width else ""
            raise line.error(f"index {index} is outside [0, {width}){hint}")
    for (index, _), (following, _) in pairwise(features):
        if index == following:
            raise line.error(f"index {index} occurs twice")
    return features
