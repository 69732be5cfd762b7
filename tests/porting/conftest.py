import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from mxparams._porting.cli import main


@pytest.fixture
def python(tmp_path):
    """Run a fresh interpreter in an empty folder, after writing the given files there."""

    def run(*arguments, files=None):
        for name, source in (files or {}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(source))
        environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
        command = [sys.executable, *map(textwrap.dedent, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `mxparams ARGUMENTS` in this process, in an empty folder. Gives the status and the lines."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        return status, (out + err).splitlines()

    return run
