"""Running a script or a module as `python` would, with the `mxnet` alias in place."""

import builtins
import os
import pkgutil
import runpy
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from types import ModuleType, TracebackType
from typing import Any, NoReturn

from mxparams._porting.alias import install
from mxparams._porting.allocator import keep_freed_memory
from mxparams._porting.old_numpy import explain

# This is the function behind `python -m`. runpy's public ones take `__main__` away again when the
# code ends, while its threads and exit handlers may still need it.
_run_as_main = runpy._run_module_as_main  # type: ignore[attr-defined]

_LAUNCHER_RANKS = {"PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK"}
_NO_SCRIPTS = {
    ".ipynb": "is a notebook; put `%load_ext mxparams` in its first cell, and run it in Jupyter",
    ".sh": "is a shell script; in it, write `mxparams run` in place of `python`",
} | dict.fromkeys((".params", ".json", ".states", ".rec"), "is no script; `mxparams inspect` reads it")


def run(target: str, arguments: Sequence[str], is_module: bool = False) -> None:
    """Do what `python [-m] TARGET ARGUMENTS` does. This takes over the process's `__main__`."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __annotations__={})
    sys.argv = ["-m" if is_module else target, *arguments]
    path = os.path.join(os.getcwd(), target)
    team = _join_workers()
    try:
        if is_module:
            _prepare_imports(os.getcwd())
            _run_as_main(target)
        elif pkgutil.get_importer(path):  # a folder or zip file that has a __main__.py
            _prepare_imports(path, needed=True)
            _run_as_main("__main__", alter_argv=False)
        else:
            source = _read_script(path)
            _prepare_imports(os.path.dirname(os.path.realpath(path)))
            vars(main).update(__file__=path, __cached__=None, __loader__=SourceFileLoader("__main__", path))
            exec(compile(source, path, "exec", dont_inherit=True), vars(main))
    except BaseException as error:
        if team and isinstance(error, SystemExit) and error.code:
            _end_job(team, error.code)
        explain(error)
        # Python itself reports the error and picks the exit status; we only keep our frames out of it.
        _report_from(error.__traceback__.tb_next if error.__traceback__ else None)
        raise


def _join_workers() -> Any:
    """Under an MPI launcher, join the others at once: a worker that ended sooner would leave them waiting."""
    if not _LAUNCHER_RANKS & os.environ.keys() or not find_spec("mpi4py"):
        return None
    from mxparams.kvstore.mpi import join
    from mxparams.ops.errors import MXNetError

    try:
        team = join()
    except MXNetError:  # it is raised again if the script asks for a distributed store
        return None
    return team if team.size > 1 else None


def _end_job(team: Any, code: object) -> None:
    worker = f"worker {team.rank} of {team.size}"
    print(f"mxparams: {worker} exited with {code}, which ends the job", file=sys.stderr)
    team.abort(code if isinstance(code, int) else 1)


def _read_script(path: str) -> bytes:
    try:
        with open(path, "rb") as script:
            # JSON may well be valid Python, which would then do nothing and succeed.
            if advice := _NO_SCRIPTS.get(os.path.splitext(path)[1].lower()):
                _refuse(f"{path!r} {advice}")
            return script.read()
    except OSError as error:
        is_python = os.path.basename(path).rstrip("0123456789.") == "python"
        hint = "; `mxparams run` takes the place of `python`" if is_python else ""
        _refuse(f"cannot open {path!r}: {error.strerror}{hint}")


def _refuse(reason: str) -> NoReturn:
    print(f"mxparams run: {reason}", file=sys.stderr)
    sys.exit(2)


def _prepare_imports(first_folder: str, needed: bool = False) -> None:
    if not sys.flags.safe_path:
        sys.path[0] = first_folder  # in place of the folder that Python put there for us
    elif needed:
        sys.path.insert(0, first_folder)
    install()
    keep_freed_memory()


def _report_from(start: TracebackType | None) -> None:
    hook = sys.excepthook
    sys.excepthook = lambda kind, error, _: hook(kind, error.with_traceback(start), start)
