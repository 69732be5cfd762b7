"""Under the alias, libraries see MXNet. Each test needs a process of its own, as the alias stays."""

import gzip
from pathlib import Path

import pytest

import mxparams as mx

HERE = Path(__file__).parent
SUCCESS = (0, "", "")


@pytest.mark.parametrize("before", ["", "mxparams.gluon.nn, mxparams.optimizer, mxparams.image"])
def test_classes_and_functions_are_found_where_they_say(before, python):
    program = f"""
        import inspect, pickle, mxparams
        from importlib import import_module
        from importlib.util import find_spec
        {before}
        mxparams.install()
        from mxparams import _absent, _homes
        count = 0
        for path in filter(None, _absent._recorded()["homes"]):
            try:
                module = import_module("mxnet." + path)
            except ImportError:
                continue
            for name, home in _absent.mxnet_homes("mxparams." + path).items():
                value = getattr(module, name, None)
                if getattr(value, "__module__", "").startswith("mxnet."):
                    assert pickle.loads(pickle.dumps(value)) is value and _homes.is_ours(value)
                    count += 1
                if inspect.isclass(value) and name != "DataParallelExecutorGroup":  # ours serves as both
                    assert value.__module__ == home or value.__name__ != name, (path, name)
        assert count > 500
    """
    assert python("-c", program) == SUCCESS


def test_without_the_alias_they_keep_our_names(python):
    program = "import mxparams as mx; print(mx.Context.__module__, mx.gluon.nn.Dense.__module__)"
    assert python("-c", program)[1].split() == ["mxparams.context", "mxparams.gluon.nn.basic_layers"]


def test_modules_metadata_and_what_the_import_brought_along(python):
    program = """
        import sys, mxparams
        mxparams.install()
        import mxnet, concurrent, http, multiprocessing, urllib
        assert not {"numpy", "mxnet.gluon", "http.client", "multiprocessing.pool"} & set(sys.modules)
        assert http.client.OK == 200 and multiprocessing.pool.ThreadPool and urllib.request.urlopen
        assert concurrent.futures.wait and not hasattr(http, "server")
        assert mxnet.gluon.nn is sys.modules["mxnet.gluon.nn"] and mxnet.nd is sys.modules["mxnet.ndarray"]
        import importlib
        assert importlib.metadata.version("mxnet") == "1.9.1"
    """
    assert python("-c", program) == SUCCESS


@pytest.mark.parametrize("name", ["pickled_by_mxnet.gz", "../formats/released/objects.gz"])
def test_stored_pickles_work(name, python):
    assert python("-m", "mxparams", "run", str(HERE / "pickled.py"), "read", str(HERE / name)) == SUCCESS


def test_our_pickles_name_only_mxnet_and_work_here(python, tmp_path):
    for step in ("write", "read"):
        assert python("-m", "mxparams", "run", str(HERE / "pickled.py"), step, "ours.gz") == SUCCESS
    assert b"mxparams" not in gzip.decompress((tmp_path / "ours.gz").read_bytes())


def test_a_copy_of_a_block_with_slots(python):
    program = """
        import copy, mxparams
        mxparams.install()
        from mxnet import gluon
        class Slotted(gluon.Block):
            __slots__ = ("extra",)
        block = Slotted()
        block.extra, block.weight = 7, block.params.get("weight")
        again = copy.deepcopy(block)
        assert again.extra == 7 and again.weight is again.params[block.weight.name] is not block.weight
    """
    assert python("-c", program) == SUCCESS


def test_private_attributes_that_libraries_read():
    weight = mx.gluon.Parameter("weight", shape=1)
    weight.initialize(ctx=[mx.cpu(2), mx.cpu(0)])
    assert weight._ctx_map == [[], [1, None, 0]]

    graph = mx.sym.var("data") * mx.sym.var("gain")
    module = mx.mod.BucketingModule(lambda key: (graph, ["data"], []), 3, fixed_param_names=["gain"])
    assert (module._fixed_param_names, module._state_names) == (["gain"], [])


def test_an_array_stands_for_its_dtype():
    like = mx.nd.ones(1, dtype="int32")
    assert mx.nd.array([1.5]).astype(like).dtype == mx.nd.zeros(1, dtype=like).dtype == like.dtype


def test_an_optimizer_fills_in_a_missing_base_rate(recwarn):
    schedule = mx.lr_scheduler.FactorScheduler(10)
    schedule.base_lr = None
    assert mx.optimizer.SGD(learning_rate=0.25, lr_scheduler=schedule).learning_rate == 0.25
    assert not recwarn


def test_pickles_are_mxnets_however_their_objects_came_about(python):
    program = """
        import pickle, mxparams as mx
        mx.install()
        for value in mx.nd.ones(2).as_np_ndarray(), mx.sym.var("x").as_np_ndarray():
            assert b"mxparams" not in pickle.dumps(value)
        block = mx.gluon.SymbolBlock(mx.sym.var("x") + 1, mx.sym.var("x"))
        assert block.__reduce_ex__(2)[2]["_flags"] == []  # MXNet adds it to a list
    """
    assert python("-c", program) == SUCCESS
