"""The files of well-known data sets, fetched from MXNet's repository unless they are at hand."""

import os
import shutil
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from mxparams._formats.atomic import atomic_write
from mxparams._formats.download import data_dir
from mxparams._formats.files import FilePath
from mxparams.gluon import utils
from mxparams.ops.errors import require

Published = tuple[str, str]  # a file's name and its SHA-1 hash


def folder(root: FilePath | None, namespace: str) -> FilePath:
    """`root`, or else the data set's usual folder under `MXNET_HOME`."""
    return os.path.join(data_dir(), "datasets", namespace) if root is None else root


def fetched(root: str, namespace: str, file: Published, section: str = "dataset") -> str:
    """The path of a file, which is downloaded if it is missing or damaged."""
    name, sha1 = file
    url = utils._get_repo_file_url(f"gluon/{section}/{namespace}", name)
    return utils.download(url, os.path.join(root, name), sha1_hash=sha1)


def unpacked(
    root: str, namespace: str, archive: Published, files: Sequence[Published], section: str = "dataset"
) -> list[str]:
    """The paths of some of an archive's files. Only those that are missing or damaged are unpacked."""
    paths = {name: os.path.join(root, name) for name, _ in files}
    wanted = {
        name
        for name, sha1 in files
        if not (os.path.isfile(paths[name]) and utils.check_sha1(paths[name], sha1))
    }
    if wanted:
        source = fetched(root, namespace, archive, section)
        for member, stream in _members(source):
            if (name := os.path.basename(member)) in wanted:
                with atomic_write(paths[name]) as target:
                    shutil.copyfileobj(stream, target)
                wanted.remove(name)
        require(not wanted, f"{source}: it does not hold {', '.join(sorted(wanted))}")
    return list(paths.values())


def _members(path: str) -> Iterator[tuple[str, Any]]:
    if path.endswith(".zip"):
        with zipfile.ZipFile(path) as zipped:
            for name in zipped.namelist():
                with zipped.open(name) as stream:
                    yield name, stream
    else:
        with tarfile.open(path) as tar:
            yield from ((member.name, tar.extractfile(member)) for member in tar if member.isfile())
