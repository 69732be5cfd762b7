"""`mxparams convert`: weights from one file format to another, bit for bit."""

import os
from collections import Counter

import numpy as np

from mxparams._formats import npz, params, safetensors_file
from mxparams._formats.params import Record
from mxparams._porting.text import counted, show
from mxparams.ops.errors import require

_OTHER_FORMATS = {".safetensors": safetensors_file, ".npz": npz}


def convert(source: str, target: str, force: bool = False) -> None:
    """Write the arrays of `source` to `target`. The suffixes choose the formats."""
    target_format = _OTHER_FORMATS.get(_suffix(target))
    require(force or not os.path.lexists(target), f"{target} exists; --force replaces it")
    records, names = read_weights(source)
    numbered = [f"arr_{index}" for index in range(len(records))]  # as `numpy.savez` names them
    if target_format:
        target_format.save(target, _as_arrays(records, names or numbered, target))
    else:
        for name, record in zip(names, records):
            dtype, axes = record.values.dtype, len(record.shape)
            require(dtype in params.DTYPES, f"a .params file cannot hold {name!r}, of dtype {dtype}")
            require(axes <= params.MAX_DIMENSIONS, f"a .params file cannot hold {name!r}, with {axes} axes")
        params.save(target, records, names)
    show(f"wrote {counted(len(records), 'array')} to {target}")
    if target_format and records and not names:
        show("they had no names, and are now arr_0, arr_1 and so on")


def read_weights(path: str) -> tuple[list[Record], list[str]]:
    """The arrays in a file of any of the formats, and their names if they have any."""
    other = _OTHER_FORMATS.get(_suffix(path))
    return _from_arrays(other.load(path)) if other else params.load(path)


def _suffix(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    known = suffix == ".params" or suffix in _OTHER_FORMATS
    require(known, f"{path}: the name must end in .params, .safetensors or .npz")
    return suffix


def _from_arrays(entries: list[tuple[str, np.ndarray]]) -> tuple[list[Record], list[str]]:
    # A scalar needs version 3, and MXNet cannot read a file that mixes versions.
    version = 2 if all(array.shape for _, array in entries) else 3
    return [Record(array, array.shape, version=version) for _, array in entries], [n for n, _ in entries]


def _as_arrays(records: list[Record], names: list[str], target: str) -> dict[str, np.ndarray]:
    uses = Counter(names)
    for name, record in zip(names, records):
        require(uses[name] == 1, f"{target} cannot hold {uses[name]} arrays that are all named {name!r}")
        require(
            not record.aux,
            f"{target} cannot hold the {record.stype} array {name!r}; save it after tostype('default')",
        )
    return {name: record.values for name, record in zip(names, records)}
