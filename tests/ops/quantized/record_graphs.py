"""Records a small network as real MXNet quantizes it in each mode, with its outputs."""

import shutil
import tempfile
from pathlib import Path

from tests.oracle import quantized_runs

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        quantized_runs.main("medley", folder)
        shutil.make_archive(str(Path(__file__).with_name("graphs")), "zip", folder)
