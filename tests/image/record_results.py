"""Records what MXNet makes of the pictures."""

import os
import tempfile

import mxnet as mx

from tests import recorded
from tests.image.cases import CASES, RECORDED, observe, write_files

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    write_files(mx)
    recorded.write(RECORDED, {name: observe(mx, name) for name in CASES})
