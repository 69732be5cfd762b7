"""What each thread has of its own."""

from concurrent.futures import ThreadPoolExecutor

import mxparams as mx


def in_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def test_assigning_current_replaces_one_threads_scope():
    def assign():
        mx.name.NameManager.current, mx.AttrScope.current = mx.name.Prefix("own_"), mx.AttrScope(stage="1")
        return mx.sym.relu(mx.sym.var("x"))

    made = in_thread(assign)
    assert (made.name, made.attr("stage")) == ("own_relu0", "1")
    assert mx.AttrScope.current.get(None) == {}


def test_numpy_shapes_for_all_threads():
    try:
        mx.set_np_shape(2)
        assert in_thread(mx.is_np_shape)
    finally:
        mx.set_np_shape(False)
    assert not in_thread(mx.is_np_shape)
