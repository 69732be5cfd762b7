"""Two files of weights, in any of the formats that `convert` knows."""

import math
from collections import Counter

import numpy as np

from mxparams._formats.params import BFLOAT16, Record
from mxparams._porting.compare.report import Row, difference
from mxparams._porting.convert import read_weights
from mxparams.ndarray import NDArray
from mxparams.ndarray.records import from_record
from mxparams.ops.errors import require


def compare_files(path: str, reference_path: str, tolerance: float) -> list[Row]:
    """A row for each name in either file."""
    found, reference = _arrays(path), _arrays(reference_path)
    if not found.keys() & reference.keys():  # only one of them may have the marks of a checkpoint
        found, reference = _unmarked(found), _unmarked(reference)
    return [
        difference(name, "weight", found[name], reference[name], tolerance)
        if name in found and name in reference
        else Row(name, "weight", math.inf, tolerance, f"only in {path if name in found else reference_path}")
        for name in found | reference
    ]


def _arrays(path: str) -> dict[str, np.ndarray]:
    records, names = read_weights(path)
    for name, count in Counter(names).most_common(1):
        require(count == 1, f"{path} has {count} arrays that are all named {name!r}")
    return dict(zip(names or (f"arr_{index}" for index in range(len(records))), map(_values, records)))


def _values(record: Record) -> np.ndarray:
    if record.values.dtype == BFLOAT16:  # the upper half of a float32
        return (record.values.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return np.asarray(from_record(record, NDArray).asnumpy()) if record.aux else record.values


def _unmarked(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    plain = {name.removeprefix("arg:").removeprefix("aux:"): array for name, array in arrays.items()}
    return plain if len(plain) == len(arrays) else arrays
