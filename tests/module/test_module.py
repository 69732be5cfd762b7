"""Checkpoints, the order of setting up, and bad input."""

import numpy as np
import pytest

import mxparams as mx
from tests.module.cases import MOMENTUM, X, batches, network, sentences, values


def bound(**options):
    module, data = mx.mod.Module(network(mx), **options), batches(mx)
    module.bind(data.provide_data, data.provide_label)
    return module


def ready(**options):
    module = bound(**options)
    module.init_params(mx.init.Xavier())
    return module


@pytest.mark.parametrize("devices", [1, 2])
def test_training_resumes_exactly_from_a_checkpoint(tmp_path, devices, ctx):
    prefix, context = tmp_path / "résumé 100%", [ctx, mx.cpu(1)][:devices]
    whole = mx.mod.Module(network(mx), context=context)
    save = mx.callback.module_checkpoint(whole, prefix, period=2, save_optimizer_states=True)
    whole.fit(batches(mx), num_epoch=3, optimizer_params=MOMENTUM, epoch_end_callback=save)
    assert sorted(path.name[11:] for path in tmp_path.iterdir()) == [
        "-0002.params",
        "-0002.states",
        "-symbol.json",
    ]

    resumed = mx.mod.Module.load(prefix, 2, load_optimizer_states=True, context=context)
    with pytest.warns(UserWarning, match="keep them"):
        resumed.fit(batches(mx), begin_epoch=2, num_epoch=3, optimizer_params=MOMENTUM)
    assert values(*resumed.get_params()) == values(*whole.get_params())


def test_a_bucketing_checkpoint_scores_alike(tmp_path):
    module, data, graph = sentences(mx)
    module.fit(data, eval_metric=mx.metric.Perplexity(0), num_epoch=1)
    module.save_checkpoint(tmp_path / "lm", 1)
    loaded = mx.mod.BucketingModule.load(tmp_path / "lm", 1, graph, 4)
    loaded.bind(data.provide_data, data.provide_label, for_training=False)
    scores = []
    for each in (module, loaded):
        data.curr_idx = 0  # a reset would shuffle
        scores.append(each.score(data, mx.metric.Perplexity(0), reset=False))
    assert scores[0] == scores[1] and 1 < scores[0][0][1] < 5


def test_names_without_arg_and_aux_load(tmp_path):
    args, auxs = ready().get_params()
    network(mx).save(tmp_path / "net-symbol.json")
    mx.nd.save(tmp_path / "net-0000.params", args | auxs)
    _, *loaded = mx.model.load_checkpoint(tmp_path / "net", 0)
    assert [values(each) for each in loaded] == [values(args), values(auxs)]

    mx.nd.save(tmp_path / "net-0000.params", {"features.0.weight": mx.nd.ones(1)})
    with pytest.raises(mx.MXNetError, match=r"net-0000.params.*load_parameters"):
        mx.model.load_checkpoint(tmp_path / "net", 0)


def test_a_damaged_states_file_is_named_and_changes_nothing(tmp_path):
    module = mx.mod.Module(network(mx))
    module.fit(batches(mx), num_epoch=1, optimizer_params=MOMENTUM)
    before = module._updater.get_states()
    (tmp_path / "cut.states").write_bytes(before[:-20])
    with pytest.raises(mx.MXNetError, match=r"cut.states.*truncated"):
        module.load_optimizer_states(tmp_path / "cut.states")
    assert module._updater.get_states() == before


def test_binding_again_keeps_the_trained_weights():
    module = ready()
    module.init_optimizer()
    start = values(*module.get_params())
    module.forward_backward(next(batches(mx)))
    module.update()
    trained = module._exec_group.execs[0].arg_dict["fc2_weight"].asnumpy().ravel().tolist()
    module.bind([("data", (2, 3))], [("softmax_label", (2,))], force_rebind=True)
    assert values(module._exec_group.execs[0].arg_dict)["fc2_weight"] == trained != start["fc2_weight"]


def test_a_shared_module_sees_the_updates():
    trainer, predictor = ready(), mx.mod.Module(network(mx))
    predictor.bind([("data", (22, 3))], [("softmax_label", (22,))], False, shared_module=trainer)
    with pytest.warns(UserWarning, match="keep them"):
        trainer.fit(batches(mx), num_epoch=1, optimizer_params=MOMENTUM)
    expected = trainer.predict(batches(mx)).asnumpy()
    np.testing.assert_allclose(predictor.predict(X).asnumpy(), expected, 1e-5)


def test_states_carry_over():
    module = mx.mod.Module(
        mx.sym.elemwise_add(mx.sym.var("data"), mx.sym.var("total")), label_names=None, state_names=["total"]
    )
    module.bind([("data", (1, 2))], for_training=False)
    module.init_params()
    module.set_states(value=10)
    for _ in range(2):
        module.forward(mx.io.DataBatch([mx.nd.array([[1, 2]])]))
        module.set_states(module.get_outputs())
    assert module.get_states()[0].asnumpy().tolist() == [[12, 14]]


def test_gpu_rmsprop_trains_a_module(ctx):
    module = mx.mod.Module(network(mx), context=ctx)
    optimizer = mx.GpuRmsprop(mx.RmspropParams(learning_rate=0.02), rescale_grad=1 / 6)
    module.fit(batches(mx), optimizer=optimizer, initializer=mx.Xavier(), num_epoch=15)
    assert module.score(batches(mx), "acc")[0][1] > 0.9
    assert optimizer.step_count() == 15 * 4


def test_the_executor_manager_gives_a_modules_gradients():
    module, symbol, batch = ready(), network(mx), next(batches(mx))
    names = symbol.list_arguments(), module._param_names, symbol.list_auxiliary_states()
    manager = mx.executor_manager.DataParallelExecutorManager(symbol, [mx.cpu()], batches(mx), *names)
    manager.set_params(*module.get_params())
    manager.load_data_batch(batch)
    manager.forward(is_train=True)
    manager.backward()
    module.forward_backward(batch)
    for (ours,), (theirs,) in zip(manager.grad_arrays, module._exec_group.grad_arrays, strict=True):
        np.testing.assert_array_equal(ours.asnumpy(), theirs.asnumpy())


def test_a_refused_set_of_parameters_changes_nothing():
    module = ready()
    args, auxs = module.get_params()
    before = values(args, auxs)
    wrong = {name: array * 0 for name, array in args.items()} | {"fc2_weight": mx.nd.ones((9, 9))}
    for allow_missing in (False, True):
        with pytest.raises(mx.MXNetError, match=r"fc2_weight.*\(9, 9\)"):
            module.set_params(wrong, auxs, allow_missing)
        assert values(*module.get_params()) == before


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: mx.mod.Module(network(mx), data_names=["image"]), r"\['image'\].*'data'"),
        (lambda: mx.mod.Module(network(mx), context="cpu"), "context"),
        (lambda: mx.mod.Module(network(mx)).predict(X), r"call bind\(\) first"),
        (lambda: bound().forward(None), r"call init_params\(\)"),
        (lambda: ready().update(), r"call init_optimizer\(\)"),
        (lambda: ready().get_input_grads(), "inputs_need_grad=True"),
        (lambda: ready().set_params({}, {}), "lacks.*fc1_weight"),
        (lambda: ready().predict(np.ones((2, 5))), "fc1_weight"),
        (lambda: ready().init_optimizer(optimizer="fast"), "no optimizer 'fast'"),
        (lambda: ready().init_optimizer(kvstore="dist_async"), "dist_async.*not supported"),
        (lambda: bound().fit(batches(mx)), "num_epoch"),
        (lambda: bound(context=[mx.cpu(i) for i in range(7)]), "batch of 6"),
        (lambda: mx.mod.Module(network(mx)).bind([("data", 3)]), "data_shapes"),
    ],
)
def test_bad_input_is_named(act, words):
    with pytest.raises(mx.MXNetError, match=words):
        act()


@pytest.mark.filterwarnings("ignore:label_")
@pytest.mark.parametrize("label_names", [["softmax_label"], ["out_label"]])
def test_a_label_under_another_name_is_explained(label_names):
    module = mx.mod.Module(mx.sym.SoftmaxOutput(mx.sym.var("data"), name="out"), label_names=label_names)
    with pytest.raises(mx.MXNetError, match=r"\['softmax_label'\], which.*'out_label'.*label_name"):
        module.fit(batches(mx), num_epoch=1)


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: bound().fit(X, num_epoch=1), "NDArrayIter"),
        (lambda: ready().forward(mx.nd.array(X)), "DataBatch"),
        (lambda: ready().forward([X]), "DataBatch"),
        (lambda: bound().init_params("xavier"), r"mx.init.Xavier\(\)"),
        (lambda: bound().init_params(mx.init.Xavier), r"mx.init.Xavier\(\)"),
    ],
)
def test_a_wrong_kind_of_argument_is_told_the_right_one(act, words):
    with pytest.raises(mx.MXNetError, match=words):
        act()


@pytest.mark.filterwarnings("ignore:label_")
def test_features_ignore_the_labels_of_a_batch_of_another_size():
    module = mx.mod.Module(mx.sym.var("data") * 2)
    module.bind([("data", (1, 3))], for_training=False)
    module.init_params()
    labels = [mx.io.DataDesc("softmax_label", (2,))]
    module.forward(mx.io.DataBatch([mx.nd.ones((2, 3))], [mx.nd.ones(2)], provide_label=labels))
    assert module.get_outputs()[0].asnumpy().tolist() == [[2] * 3] * 2


@pytest.mark.filterwarnings("ignore:FeedForward")
def test_feed_forward_shows_its_executor():
    model = mx.model.FeedForward(mx.sym.var("data") * 2, arg_params={}, aux_params={})
    assert model._pred_exec is None
    model.predict(np.ones((1, 2)))
    assert model._pred_exec.outputs[0].asnumpy().tolist() == [[2, 2]]
