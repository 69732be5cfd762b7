"""Records what MXNet makes of the scenarios."""

from pathlib import Path

import mxnet as mx

from tests.frontend import numpy_scenarios  # noqa: F401  (it adds to them)
from tests.frontend.scenarios import SCENARIOS, plain
from tests.ops import golden_files

lines = []
for name, scenario in SCENARIOS.items():
    with mx.name.NameManager():
        lines.append(f'"{name}": {golden_files.dumps(plain(mx, scenario(mx)))}')
Path(__file__).with_name("recorded.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
