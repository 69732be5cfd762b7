"""Finding the files to check, and handing each to its reader."""

import os
import warnings
from collections.abc import Iterator, Sequence

from mxparams._formats.files import file_error
from mxparams._porting.check import graphs, requirements, sources
from mxparams._porting.check.findings import UNRESOLVED, Finding
from mxparams._porting.check.scripts import Program
from mxparams.ops.errors import InvalidValue, MXNetError, require

_SUFFIXES = (".py", ".pyw", ".ipynb", ".json")
_NOT_THE_USERS = ("__pycache__", "node_modules", "site-packages")


def check(paths: Sequence[str]) -> dict[str, list[Finding]]:
    """The findings in each file. A file that cannot be read is a finding too."""
    results: dict[str, list[Finding]] = {}
    files = {os.path.abspath(entry[0]): entry for given in paths for entry in _files(given)}
    for path, is_named in files.values():
        try:
            with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):
                found = _check_file(path.lower(), file.read(), is_named)
        except (OSError, MXNetError, RecursionError) as error:
            cause = getattr(error, "strerror", None) or error
            found = [Finding(0, 1, "file", UNRESOLVED, f"not checked: {cause}")]
        if found is not None:
            results[path] = found
    require(results, f"no script, notebook or symbol JSON in {', '.join(paths)}")
    return results


def _files(path: str) -> Iterator[tuple[str, bool]]:
    """Each file at or below a path, and whether the user named that very file."""
    try:
        os.stat(path)
    except OSError as error:
        raise file_error(error, path, "read") from None
    if not os.path.isdir(path):
        yield path, True
        return
    unreadable: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if _is_searched(folder, name))
        for name in sorted(names):
            file = os.path.normpath(os.path.join(folder, name))
            is_wanted = name.lower().endswith(_SUFFIXES) or requirements.is_requirements_file(file)
            if is_wanted and not name.startswith("._") and os.path.isfile(file):
                yield file, False
    yield from ((error.filename, False) for error in unreadable)


def _is_searched(parent: str, name: str) -> bool:
    is_environment = any(os.path.exists(os.path.join(parent, name, n)) for n in ("pyvenv.cfg", "conda-meta"))
    return not (name.startswith(".") or name in _NOT_THE_USERS or is_environment)


def _check_file(name: str, data: bytes, is_named: bool) -> list[Finding] | None:
    if name.endswith(".json"):
        return graphs.check(data) if is_named or graphs.is_graph(data) else None
    if requirements.is_requirements_file(name):
        return requirements.check_file(sources.lenient_text(data))
    program = Program(os.path.dirname(name).split(os.sep))
    cells = sources.cells(data) if name.endswith(".ipynb") else {0: sources.decoded(data, program.findings)}
    if name.endswith(".ipynb"):
        for cell, text in cells.items():
            program.findings += requirements.check_cell(text, cell)
        cells = {cell: text for cell, text in cells.items() if sources.is_python(text)}
    if any("\0" in text for text in cells.values()):
        raise InvalidValue("it is binary, and no script; `mxparams inspect` reads checkpoints")
    trees = {cell: sources.parsed(text, cell, program.findings) for cell, text in cells.items()}
    is_foreign = os.path.splitext(name)[1] not in ("", *_SUFFIXES)  # as `mxparams check *` gives
    if is_foreign and any(finding.level == UNRESOLVED for finding in program.findings):
        raise InvalidValue("it is no Python script, notebook or symbol JSON")
    program.read(trees)
    return program.findings
