import pytest

import mxparams as mx
from tests.image.cases import write_files


@pytest.fixture
def pictures(tmp_path, monkeypatch):
    """The current folder holds the files of `cases.write_files`."""
    monkeypatch.chdir(tmp_path)
    write_files(mx)
    return tmp_path
