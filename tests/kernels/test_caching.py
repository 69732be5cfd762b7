"""Machine code is found again on disk, and nothing that is wrong there stops a run."""

import errno

import pytest

from mxparams.ops.kernels import caching

numba_caching = pytest.importorskip("numba.core.caching")

SOURCE = """from mxparams.ops.kernels.jit import compiled

@compiled
def twice(x):
    return 2 * x
"""


@pytest.fixture
def is_loaded(tmp_path, monkeypatch):
    """Run a kernel as a new process would, and tell whether its machine code came from the disk."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("numba.config.CACHE_DIR", "")

    def run():
        twice = caching.module_from(SOURCE).twice
        assert twice(21) == 42
        return bool(twice.stats.cache_hits)

    return run


@pytest.mark.parametrize("size", [0, 30])
@pytest.mark.parametrize("suffix", ["nbi", "nbc", "py"])
def test_a_damaged_file_is_replaced(is_loaded, tmp_path, suffix, size):
    assert not is_loaded()
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[:size])
    is_loaded()
    assert is_loaded()


def test_a_full_disk(is_loaded, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(numba_caching.IndexDataCacheFile, "save", full)
    assert not is_loaded() and not is_loaded()


def test_a_file_in_place_of_the_folder(is_loaded, tmp_path):
    (tmp_path / "mxparams").touch()
    assert not is_loaded() and not is_loaded()


def test_an_upgrade_of_any_kernel_compiles_afresh(is_loaded, tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_KERNELS", tmp_path)
    monkeypatch.setattr(caching, "_edition", caching._edition.__wrapped__)
    (tmp_path / "cpu").mkdir()
    (tmp_path / "jit.py").touch()
    for helper in ("LANES = 8", "LANES = 16"):
        (tmp_path / "cpu/vectors.py").write_text(helper)
        assert not is_loaded() and is_loaded()
