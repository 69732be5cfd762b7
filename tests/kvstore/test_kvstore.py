import pytest

import mxparams as mx


def pulled(store, key, ctx=None):
    out = mx.nd.zeros(2, ctx)
    store.pull(key, out)
    return out.asnumpy().tolist()


@pytest.fixture(params=["local", "device"])
def store(request):
    made = mx.kv.create(request.param)
    made.init(["a", "b"], [mx.nd.array([1, 2]), mx.nd.array([3, 4])])
    return made


def test_a_push_replaces_the_value_with_the_sum_over_devices(store, ctx):
    store.push("a", [mx.nd.ones(2, ctx), mx.nd.full(2, 5, mx.cpu(1))])
    assert (pulled(store, "a", ctx), pulled(store, "b", ctx)) == ([6, 6], [3, 4])
    assert (store.rank, store.num_workers) == (0, 1)


def test_the_store_keeps_copies(store):
    value = mx.nd.ones(2)
    store.init("c", value)
    store.push("a", value)
    value[:] = 9
    assert pulled(store, "a") == pulled(store, "c") == [1, 1]


def test_pushpull_and_broadcast_reach_every_device(store):
    parts = [mx.nd.full(2, index + 1, mx.cpu(index)) for index in range(3)]
    store.pushpull("a", parts)
    assert [part.asnumpy().tolist() for part in parts] == [[6, 6]] * 3
    store.broadcast("c", mx.nd.array([7, 8]), parts)
    assert [part.asnumpy().tolist() for part in parts] == [[7, 8]] * 3


def test_an_optimizer_treats_pushes_as_gradients_and_resumes(store, tmp_path):
    store.set_optimizer(mx.optimizer.SGD(momentum=0.5, learning_rate=1))
    store.push("a", [mx.nd.ones(2), mx.nd.ones(2)])
    store.save_optimizer_states(tmp_path / "a.states", dump_optimizer=True)
    store.set_optimizer(mx.optimizer.Adam())
    store.load_optimizer_states(tmp_path / "a.states")
    store.push("a", mx.nd.zeros(2))
    assert pulled(store, "a") == [1 - 2 - 1, 2 - 2 - 1]


def test_compression_sends_the_threshold_and_carries_the_rest_over():
    store, seen = mx.kv.create("device"), []
    store.set_gradient_compression({"type": "2bit", "threshold": 1})
    store.init(0, mx.nd.zeros(2))
    for _ in range(3):
        store.push(0, mx.nd.array([0.75, -5]))
        seen.append(pulled(store, 0))
    assert seen == [[0, -1], [1, -1], [1, -1]]


def test_a_users_store_is_made_by_name():
    @mx.kv.KVStoreBase.register
    class Nowhere(mx.kv.KVStoreBase):
        pass

    with pytest.raises(NotImplementedError, match="Nowhere does not define pushpull"):
        mx.kv.create("nowhere").pushpull(0, None)


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda store: store.init("a", mx.nd.ones(2)), "'a' is initialized more than once"),
        (lambda store: store.push("c", mx.nd.ones(2)), "'c' has no value"),
        (lambda store: store.push(0, mx.nd.ones(2)), "all integers or all strings"),
        (lambda store: store.push("a", mx.nd.ones(3)), r"shape \(2,\), but value has \(3,\)"),
        (lambda store: store.pull("a"), "out must be an NDArray"),
        (lambda store: store.save_optimizer_states("unused"), "set_optimizer"),
        (lambda store: mx.kv.create("dist_async"), "dist_async.*not supported"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(store, act, words):
    with pytest.raises(mx.MXNetError, match=words):
        act(store)
    assert pulled(store, "a") == [1, 2]
