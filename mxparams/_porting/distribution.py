"""`mxparams alias`: a distribution named `mxnet` in the present environment, whose import gives mxparams."""

import base64
import csv
import hashlib
import io
import re
import sys
import sysconfig
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import mxparams
from mxparams import _absent
from mxparams._formats.atomic import save_bytes
from mxparams._formats.files import file_error
from mxparams._porting.alias import CHILD_PATH, METADATA_PATH
from mxparams._porting.text import show
from mxparams.ops.errors import MXNetError
from mxparams.version import MXNET_VERSION

# The names under which MXNet's own builds were published.
BUILDS = re.compile(r"mxnet([-_.](cu\d+\w*|mkl|native|tensorrt[-_.]\w+))?", re.IGNORECASE)

_INFO = f"mxnet-{MXNET_VERSION}.dist-info"
_HEADER = "# Written by `mxparams alias`. `mxparams alias --remove` takes it out.\n"
_SWITCH = """\
import sys

import mxparams

sys.modules["mxnet"] = mxparams
mxparams.install()
"""


def add() -> None:
    """Write the distribution, or renew it. Where there is any other MXNet, write nothing."""
    site = Path(sysconfig.get_path("purelib"))
    _refuse_other_mxnets(site)
    files = _files()
    record = io.StringIO()
    rows = [(name, _digest(data), len(data)) for name, data in files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{_INFO}/RECORD", "", "")])
    try:
        _delete(site)
        # The installer's name and the record come first, so that whatever is written can be removed again.
        first = {f"{_INFO}/INSTALLER": b"", f"{_INFO}/RECORD": record.getvalue().encode()}
        for name, data in (first | files).items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            save_bytes(site / name, data)
    except OSError as error:
        raise MXNetError(f"cannot write to {site}: {error.strerror}; use a virtual environment") from None
    show(f"`import mxnet` now gives mxparams in {sys.prefix}")


def remove() -> None:
    """Take the distribution out, and nothing else."""
    site = Path(sysconfig.get_path("purelib"))
    try:
        was_there = _delete(site)
    except OSError as error:
        raise file_error(error, str(site), "write") from None
    show(f"removed the alias from {sys.prefix}" if was_there else f"there is no alias in {sys.prefix}")


def _refuse_other_mxnets(site: Path) -> None:
    folders = [str(site), *(folder for folder in sys.path if folder not in (CHILD_PATH, METADATA_PATH))]
    for found in metadata.distributions(path=folders):
        name = found.metadata["Name"] or ""
        if BUILDS.fullmatch(name) and found.read_text("INSTALLER") != "mxparams\n":
            raise MXNetError(
                f"{name} {found.version} is installed in {found.locate_file('')}, and stays as it is. "
                f"Run `pip uninstall {name}` first, or use `mxparams run`"
            )
    for folder in map(Path, folders):
        inner = (folder / "mxnet").rglob("*.py") if folder == site else ()
        for path in (folder / "mxnet.py", folder / "mxnet" / "__init__.py", *inner):
            if path.is_file() and not _has_header(path):
                raise MXNetError(f"{path} is another mxnet, and stays as it is. Move it away first")


def _has_header(path: Path) -> bool:
    return path.read_bytes().startswith(_HEADER.encode())


def _files() -> dict[str, bytes]:
    """The distribution's files by path. Only `mxnet/__init__.py` ever runs; the rest is for editors."""
    about = Path(METADATA_PATH, _INFO, "METADATA").read_text()
    texts = {
        f"{_INFO}/INSTALLER": "mxparams\n",
        f"{_INFO}/METADATA": f"{about}Requires-Dist: mxparams\n",
        f"{_INFO}/top_level.txt": "mxnet\n",
        "mxnet/py.typed": "",
        "mxnet/__init__.py": _HEADER + _SWITCH,
    }
    root = Path(mxparams.__file__).parent
    for source in sorted(root.rglob("*.py")):
        path = source.relative_to(root)
        module = ".".join(("mxparams", *path.with_suffix("").parts)).removesuffix(".__init__")
        if _absent.mxnet_has(module):
            text = f"{_HEADER}from {module} import *\n"
            texts[f"mxnet/{path.as_posix()}i"] = text
            texts.setdefault(f"mxnet/{path.as_posix()}", _HEADER)  # pyright warns of a stub without one
    return {name: text.encode() for name, text in texts.items()}


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _own_files(site: Path) -> list[Path]:
    """The files that `add` wrote and that nothing has replaced since, as `pip install mxnet-cu112` would."""
    found = metadata.PathDistribution(site / _INFO)
    if found.read_text("INSTALLER") != "mxparams\n":
        return []
    rows = csv.reader((found.read_text("RECORD") or f"{_INFO}/INSTALLER,,").splitlines())
    listed = [(site / name, digest) for name, digest, _ in rows]
    return [path for path, digest in listed if path.is_file() and digest in ("", _digest(path.read_bytes()))]


def _delete(site: Path) -> bool:
    files = _own_files(site)
    for path in sorted(files, key=lambda path: path.parent.name == _INFO):  # the record goes last
        for cached in (path, *path.parent.glob(f"__pycache__/{path.stem}.*.pyc")):
            cached.unlink(missing_ok=True)
    folders = {folder for path in files for folder in (path.parent / "__pycache__", path.parent)}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # it holds someone else's files
            folder.rmdir()
    return bool(files)
