"""Small files of values recorded from other programs: JSON, compressed alike every time."""

import gzip
import json


def write(path, values):
    path.write_bytes(gzip.compress(json.dumps(values, sort_keys=True).encode(), mtime=0))


def read(path):
    return json.loads(gzip.decompress(path.read_bytes()))
