"""Records the batches that MXNet's iterators give."""

import json
import os
import tempfile
from pathlib import Path

import mxnet as mx

from tests.io.cases import CASES, RECORDED, observe, write_files

with tempfile.TemporaryDirectory() as folder:
    write_files(Path(folder))
    os.chdir(folder)
    lines = [f"{json.dumps(name)}: {json.dumps(observe(mx, name))}" for name in CASES]
RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
