"""`mxparams alias`, and the requirements that `check` reports."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.processes import ROOT


class Environment:
    """A new virtual environment that finds this checkout and NumPy."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.folder, (self.site,) = folder, folder.glob("lib/python*/site-packages")
        folders = [str(ROOT), *(path for path in sys.path if path.endswith("site-packages"))]
        (self.site / "outer.pth").write_text("\n".join(folders))

    def run(self, *arguments):
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [self.folder / "bin" / "python", *arguments]
        done = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def alias(self, *options):
        return self.run("-m", "mxparams", "alias", *options)

    def write(self, files):
        for name, text in files.items():
            (self.site / name).parent.mkdir(exist_ok=True)
            (self.site / name).write_text(text)

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.site.rglob("*")}


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path / "env")


def test_plain_python_and_pip_find_it_until_it_is_removed(environment):
    before = environment.contents()
    assert environment.alias()[0] == environment.alias()[0] == 0
    program = (
        "from mxnet.gluon import nn; import mxnet, mxparams; print(mxnet is mxparams, nn.Dense.__module__)"
    )
    assert environment.run("-c", program) == (0, "True mxnet.gluon.nn.basic_layers\n")
    program = "from importlib.metadata import files, version; print(version('mxnet'), *files('mxnet'))"
    version, *files = environment.run("-c", program)[1].split()
    assert version == "1.9.1" and "mxnet/gluon/nn/__init__.pyi" in files
    assert environment.alias("--remove")[0] == 0
    assert environment.contents() == before
    assert "there is no alias" in environment.alias("--remove")[1]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"mxnet-1.9.1.dist-info/METADATA": "Name: mxnet\nVersion: 1.9.1"}, "`pip uninstall mxnet`"),
        ({"mxnet_cu102-1.6.dist-info/METADATA": "Name: mxnet-cu102\nVersion: 1.6"}, "mxnet-cu102 1.6 is"),
        ({"mxnet/__init__.py": "built = 'from source'"}, "is another mxnet"),
    ],
)
def test_a_real_mxnet_stays(files, words, environment):
    environment.write(files)
    before = environment.contents()
    status, printed = environment.alias()
    assert status == 2 and words in printed
    environment.alias("--remove")
    assert environment.contents() == before


def test_removing_spares_what_was_installed_over_it(environment):
    environment.alias()
    environment.write({"mxnet/__init__.py": "real = 1", "mxnet/libmxnet.so": ""})
    environment.alias("--remove")
    left = {path.name for path in environment.contents()}
    assert left == {"outer.pth", "mxnet", "__init__.py", "libmxnet.so"}


def reported(command, path):
    status, lines = command("check", "--json", path)
    return status, [(f["cell"], f["line"], f["name"]) for f in json.loads("\n".join(lines))["findings"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_requirements_files(encoding, command):
    lines = [
        "mxnet-cu101mkl>=1.5  # for training",
        "# mxnet-cu90",
        "mxnet>=1.6,<2",
        "mxnet-model-server",
        "MXNet==1.6.0 \\",
        "    --hash=sha256:00",
        "mxnet_mkl; sys_platform == 'linux'",
    ]
    Path("requirements-gpu.txt").write_text("\r\n".join(lines), encoding, newline="")
    Path("notes.txt").write_text("mxnet-cu90")
    expected = [(1, "mxnet-cu101mkl>=1.5"), (5, "MXNet==1.6.0"), (7, lines[6])]
    assert reported(command, ".") == (1, [(None, *finding) for finding in expected])


def test_pip_in_notebooks(command):
    cells = [
        "import os\n!pip install -q gluoncv mxnet-cu100 && echo mxnet-cu90",
        "%pip install mxnet==1.9.1\n# !pip install mxnet-cu92\n!pip uninstall -y mxnet-cu92",
        "%%bash\ncd work\npython3 -m pip install \\\n  'mxnet < 1.7'",
        "print('pip install mxnet-cu80')",
    ]
    Path("a.ipynb").write_text(json.dumps({"cells": [dict(cell_type="code", source=c) for c in cells]}))
    assert reported(command, "a.ipynb") == (1, [(1, 2, "mxnet-cu100"), (3, 3, "mxnet < 1.7")])
