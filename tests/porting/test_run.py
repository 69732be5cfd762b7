"""`mxparams run` against `python` itself."""

import pytest

from mxparams._porting.cli import main
from mxparams.version import VERSION

RUN = ("-m", "mxparams", "run")
REPORT = """
    import atexit, pickle, sys
    class Thing: pass
    print(sys.argv, sys.path[0], __name__, __file__, __package__, __spec__ and __spec__.name)
    print(sorted(globals()), type(__loader__), type(__builtins__))
    atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Thing())))))
"""


@pytest.mark.parametrize(
    "program", [["app/script.py"], ["-m", "app.script"], ["-m", "app"], ["app"]], ids=" ".join
)
def test_the_program_sees_what_python_shows_it(program, python):
    command = [*program, "--", "-m", "--help", "--version", "a b"]
    expected = python(*command, files={"app/script.py": REPORT, "app/__main__.py": REPORT})
    assert expected[0] == 0
    assert python(*RUN, *command) == expected


@pytest.mark.parametrize(
    ("source", "program"),
    [
        ("import sys; sys.exit(3)", ["script.py"]),
        ("raise SystemExit('why')", ["script.py"]),
        ("def f():\n    1 / 0\nf()", ["script.py"]),
        ("def f():\n    1 / 0\nf()", ["-m", "script"]),
        ("print 'old'", ["script.py"]),
        ("raise KeyboardInterrupt", ["script.py"]),
        ("import sys; sys.excepthook = lambda *e: print(e[2].tb_lineno); 1 / 0", ["script.py"]),
        ("", ["-m", "absent"]),
    ],
)
def test_failures_read_and_exit_as_under_python(source, program, python):
    expected = python(*program, files={"script.py": source})
    assert expected[0] != 0
    assert python(*RUN, *program) == expected


def test_nothing_is_imported_before_the_script_asks(python):
    script = """
        import sys
        assert not {"mxnet", "numpy"} & set(sys.modules)
        import mxnet
        assert "numpy" not in sys.modules
        import numpy as np
        print(mxnet.__version__, np.int is int, np.float is float, np.asscalar(np.ones(1)))
    """
    assert python(*RUN, "script.py", files={"script.py": script}) == (0, "1.9.1 True True 1.0\n", "")


def test_a_missing_script_is_one_line(python):
    status, _, errors = python(*RUN, "absent.py")
    assert (status, errors.count("\n")) == (2, 1)
    assert "absent.py': No such file" in errors


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["--version"], 0, VERSION),
        (["run", "--help"], 0, "example:"),
        (["run"], 2, "name a script"),
        ([], 2, "COMMAND"),
    ],
)
def test_command_line(arguments, status, text, capsys):
    with pytest.raises(SystemExit) as exit_:
        main(arguments)
    assert exit_.value.code == status
    assert text in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("a.ipynb", "%load_ext mxparams"),
        ("a-symbol.json", "mxparams inspect"),
        ("a.sh", "in place of `python`"),
        ("python3", "takes the place of `python`"),
    ],
)
def test_what_is_no_script_gets_one_line(python, target, advice):
    files = dict.fromkeys(["a.ipynb", "a-symbol.json", "a.sh"], '{"cells": []}')
    status, _, error = python("-m", "mxparams", "run", target, files=files)
    assert status == 2 and advice in error and error.count("\n") == 1


def test_old_numpy_habits(python):
    source = "import numpy as np; print([np.float32(0.5)], np.lib.pad([1], 1), np.cast['int8']([1.5]))"
    assert python(*RUN, "script.py", files={"script.py": source})[:2] == (0, "[0.5] [0 1 0] [1]\n")


@pytest.mark.parametrize("line", ["int(np.ones((1, 2)).argmax(axis=1))", "np.ones(1).tostring()"])
def test_an_error_of_a_newer_numpy_has_its_remedy(line, python):
    status, _, errors = python(*RUN, "script.py", files={"script.py": f"import numpy as np; {line}"})
    assert bool(status) == errors.endswith("pip install 'numpy<2'.\n")
