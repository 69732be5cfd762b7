import pytest

SUCCESS = (0, "", "")


def test_plain_import_changes_nothing(python):
    program = """
        import os, sys
        state = lambda: (list(sys.path), list(sys.meta_path), dict(os.environ))
        before = state()
        import mxparams, mxparams._porting.alias
        assert state() == before and not {"mxnet", "numpy"} & set(sys.modules)
        import numpy
        assert "asscalar" not in vars(numpy)
    """
    assert python("-c", program) == SUCCESS


@pytest.mark.parametrize("call", ["install()", "load_ipython_extension(None)"])
def test_one_module_under_both_names(call, python):
    program = f"""
        import importlib.util, os, pickle, sys, numpy, mxparams
        mxparams.{call}
        once = list(sys.meta_path), list(sys.path), os.environ["PYTHONPATH"]
        mxparams.{call}
        assert once == (sys.meta_path, sys.path, os.environ["PYTHONPATH"])
        assert importlib.util.find_spec("mxnet").origin == mxparams.__file__
        assert "mxnet" not in sys.modules

        import mxnet._formats.params
        from mxnet.context import Context
        assert mxnet is mxparams and mxnet.__version__ == "1.9.1"
        for name in ("_formats", "_formats.params", "context"):
            assert sys.modules["mxnet." + name] is sys.modules["mxparams." + name]
            assert sys.modules["mxnet." + name].__spec__.name == "mxparams." + name
        assert pickle.loads(b"cmxnet.recordio\\nIRHeader\\n.") is mxparams.recordio.IRHeader
        assert importlib.util.find_spec("mxnet.no_such_part") is None
        assert numpy.int is int
        assert numpy.fromstring(b"ab", "uint8").tolist() == numpy.fromstring("97 98", sep=" ").tolist()
    """
    assert python("-c", program) == SUCCESS


def test_children_have_the_alias_even_beside_another_mxnet(python):
    script = """
        import multiprocessing, subprocess, sys
        CHECK = "import mxnet.context, mxparams, numpy; assert mxnet is mxparams and numpy.float is float"
        def check():
            exec(CHECK)
        if __name__ == "__main__":
            sys.path.append("installed")
            for method in multiprocessing.get_all_start_methods():
                child = multiprocessing.get_context(method).Process(target=check)
                child.start()
                child.join()
                assert child.exitcode == 0, method
            subprocess.run([sys.executable, "-c", CHECK], check=True)
    """
    files = {"script.py": script, "installed/mxnet.py": "raise ImportError('the other one')"}
    assert python("-m", "mxparams", "run", "script.py", files=files) == SUCCESS


def test_installing_too_late_is_refused(python):
    status, _, errors = python("-c", "import mxnet, mxparams; mxparams.install()", files={"mxnet.py": ""})
    assert status == 1
    assert "must come before `import mxnet`" in errors


def test_old_numpy_names(python):
    program = """
        import importlib.util, mxparams
        mxparams.install()
        importlib.util.find_spec("numpy")
        import numpy as np
        from numpy import *
        assert (np.object, np.str, np.float_, np.NINF) == (object, str, np.float64, -Inf)
        assert np.zeros(1, np.bool).dtype == "?" and product([2, 3]) == 6 and np.alen([1, 2]) == 2
        assert np.asfarray([1]).dtype == "f8" and np.msort([[2], [1]]).tolist() == [[1], [2]]
        assert np.in1d([[1, 2]], [2]).tolist() == [False, True]
        np.save("ragged.npy", [np.arange(2), np.arange(3)])
        assert [row.tolist() for row in np.load("ragged.npy", allow_pickle=True)] == [[0, 1], [0, 1, 2]]
        import scipy.sparse
    """
    assert python("-W", "ignore", "-c", program) == SUCCESS


def test_old_libraries_can_compare_versions(python):
    program = """
        import mxparams
        mxparams.install()
        from distutils.version import LooseVersion
        import mxnet
        assert LooseVersion("1.4.0") <= LooseVersion(mxnet.__version__) < LooseVersion("2.0.0")
    """
    assert python("-W", "ignore", "-c", program) == SUCCESS


def test_install_leaves_malloc_alone(python):
    program = (
        "import sys, mxparams; mxparams.install(); assert 'mxparams._porting.allocator' not in sys.modules"
    )
    assert python("-c", program) == SUCCESS


def test_a_child_of_another_environment_keeps_its_own_mxnet(python):
    script = """
        import os, subprocess, sys, venv, mxparams
        mxparams.install()
        venv.create("old", symlinks=True)
        os.environ["PYTHONPATH"] += os.pathsep + "installed"
        subprocess.run(["old/bin/python", "-c", "import mxnet.real as it; print(it.NAME)"], check=True)
    """
    files = {
        "installed/other.py": "",
        "installed/mxnet/__init__.py": "",
        "installed/mxnet/real.py": "NAME = 7",
    }
    assert python("-c", script, files=files) == (0, "7\n", "")
