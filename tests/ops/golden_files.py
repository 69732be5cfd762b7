"""MXNet's recorded results, a compressed JSON file for each family of cases."""

import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).with_name("goldens")


def dumps(value):
    return json.dumps(value, default=_encode, sort_keys=True)


def loads(text):
    return json.loads(text, object_hook=_decode)


def write(family, operators):
    (FOLDER / f"{family}.json.gz").write_bytes(gzip.compress(dumps(operators).encode(), mtime=0))


@cache
def read(family):
    return loads(gzip.decompress((FOLDER / f"{family}.json.gz").read_bytes()))


def _encode(array):
    digits = {"float16": 5, "float32": 7, "float64": 9}.get(array.dtype.name)
    values = [float(f"{value:.{digits}g}") if digits else value for value in array.ravel().tolist()]
    return {"dtype": array.dtype.name, "shape": array.shape, "values": values}


def _decode(fields):
    if fields.keys() == {"dtype", "shape", "values"}:
        return np.array(fields["values"], fields["dtype"]).reshape(fields["shape"])
    return fields
