"""Records small networks as real MXNet quantizes them in each mode, with their outputs."""

import shutil
import tempfile
from pathlib import Path

from tests.oracle import quantized_runs

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in "medley", "attention", "residual":
            Path(folder, name).mkdir()
            quantized_runs.main(name, f"{folder}/{name}")
        shutil.make_archive(str(Path(__file__).with_name("graphs")), "zip", folder)
