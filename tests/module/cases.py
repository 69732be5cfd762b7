"""Short trainings that run on MXNet and on mxparams alike. Each returns a dict of numbers and text."""

import logging
import random
import re
from importlib import import_module
from pathlib import Path

import numpy as np

RECORDED = Path(__file__).with_name("trainings.json.gz")
X = np.random.RandomState(0).uniform(-1, 1, (22, 3)).astype("f")
Y = (X[:, 0] > X[:, 1]).astype("f")
MOMENTUM = {"learning_rate": 0.3, "momentum": 0.5, "wd": 0.01}


class Log(logging.Handler):
    """Collects the root logger's lines, without times, speeds and last digits."""

    def __enter__(self):
        self.lines, self.root, self.before = [], logging.getLogger(), logging.getLogger().level
        self.root.addHandler(self)
        self.root.setLevel(logging.INFO)
        return self.lines

    def __exit__(self, *exception):
        self.root.removeHandler(self)
        self.root.setLevel(self.before)

    def emit(self, record):
        line = re.sub(r"(cost=|Speed: )\S+", r"\1", record.getMessage())
        self.lines.append(re.sub(r"(\.\d\d)\d+", r"\1", line))


def hidden(mx, data):
    net = mx.sym.FullyConnected(data, num_hidden=3, name="fc1", attr={"__lr_mult__": "0.5"})
    return mx.sym.Activation(mx.sym.BatchNorm(net, fix_gamma=False, name="bn"), "tanh", name="act")


def classifier(mx, data):
    return mx.sym.SoftmaxOutput(mx.sym.FullyConnected(data, num_hidden=2, name="fc2"), name="softmax")


def network(mx):
    return classifier(mx, hidden(mx, mx.sym.var("data")))


def batches(mx):
    return mx.io.NDArrayIter(X, Y, batch_size=6)


def values(*dicts):
    return {name: array.asnumpy().ravel().tolist() for arrays in dicts for name, array in arrays.items()}


def fit(mx, module, **options):
    options = {"optimizer_params": MOMENTUM, "initializer": mx.init.Xavier(), "num_epoch": 2, **options}
    with Log() as lines:
        module.fit(batches(mx), batches(mx), ["acc", "ce"], **options)
    predictions = {"predictions": module.predict(batches(mx))}
    return values(*module.get_params(), predictions) | {"log": lines}


def one_device(mx):
    callbacks = [
        mx.callback.Speedometer(6, 2),
        mx.callback.log_train_metric(3),
        mx.callback.ProgressBar(4, 8),
    ]
    return fit(mx, mx.mod.Module(network(mx)), batch_end_callback=callbacks)


def two_devices_updating_in_the_store(mx):
    module = mx.mod.Module(network(mx), context=[mx.cpu(0), mx.cpu(1)], work_load_list=[2, 1])
    return fit(mx, module, kvstore="device")


def two_devices_and_no_store(mx):
    return fit(mx, mx.mod.Module(network(mx), context=[mx.cpu(0), mx.cpu(1)]), kvstore=None)


def fixed_parameters_and_a_schedule(mx):
    module = mx.mod.Module(network(mx), fixed_param_names=["fc1_bias", "bn_gamma"])
    options = {"learning_rate": 0.1, "lr_scheduler": mx.lr_scheduler.FactorScheduler(3, 0.5, base_lr=0.1)}
    return fit(mx, module, optimizer="adam", optimizer_params=options)


def chain(mx):
    module = mx.mod.SequentialModule().add(mx.mod.Module(hidden(mx, mx.sym.var("data")), label_names=[]))
    module.add(mx.mod.Module(classifier(mx, mx.sym.var("data"))), take_labels=True, auto_wiring=True)
    return fit(mx, module)


def python_loss(mx):
    def gradient(scores, labels):
        return scores.asnumpy() - labels.asnumpy()[:, None]

    module = mx.mod.SequentialModule().add(mx.mod.Module(hidden(mx, mx.sym.var("data")), label_names=[]))
    module.add(mx.mod.PythonLossModule(grad_func=gradient), take_labels=True, auto_wiring=True)
    module.fit(batches(mx), eval_metric="mse", optimizer_params=MOMENTUM, num_epoch=1)
    return values(*module.get_params())


def feed_forward(mx):
    model = mx.model.FeedForward(network(mx), num_epoch=2, initializer=mx.init.Xavier(), **MOMENTUM)
    with Log() as lines:
        model.fit(batches(mx), eval_data=batches(mx))
    results = {"predictions": model.predict(X).ravel().tolist(), "score": [model.score(batches(mx))]}
    return values(model.arg_params, model.aux_params) | results | {"log": lines}


def sentences(mx, context=None):
    """A bucketing module for a language model, and its data."""

    def graph(length):
        words = mx.sym.Embedding(mx.sym.var("data"), input_dim=4, output_dim=2, name="embed")
        outputs, _ = mx.rnn.GRUCell(2).unroll(length, words, merge_outputs=True)
        scores = mx.sym.FullyConnected(outputs.reshape((-1, 2)), num_hidden=4, name="fc")
        labels = mx.sym.var("softmax_label").reshape((-1,))
        return mx.sym.SoftmaxOutput(scores, labels, name="softmax"), ["data"], ["softmax_label"]

    random.seed(0)
    np.random.seed(0)
    text = [np.random.randint(1, 4, np.random.randint(1, 5)).tolist() for _ in range(16)]
    data = mx.rnn.BucketSentenceIter(text, 2, buckets=[2, 4], invalid_label=0)
    return mx.mod.BucketingModule(graph, 4, context=context or mx.cpu()), data, graph


def buckets(mx):
    module, data, _ = sentences(mx, [mx.cpu(0), mx.cpu(1)])
    with Log() as lines:
        options = {"optimizer_params": MOMENTUM, "initializer": mx.init.Xavier(), "num_epoch": 2}
        module.fit(data, eval_metric=mx.metric.Perplexity(0), **options)
    return values(*module.get_params()) | {"log": lines}


def input_gradients_and_a_new_batch_size(mx):
    module = mx.mod.Module(hidden(mx, mx.sym.var("data")), label_names=None, context=[mx.cpu(0), mx.cpu(1)])
    module.bind([("data", (4, 3))], inputs_need_grad=True)
    module.init_params(mx.init.Xavier())
    module.forward(mx.io.DataBatch([mx.nd.array(X[:8])]))
    module.backward([mx.nd.array(X[8:16])])
    return values({"output": module.get_outputs()[0], "gradient": module.get_input_grads()[0]})


def variance_reduced(mx):
    svrg = import_module(f"{mx.__name__}.contrib.svrg_optimization.svrg_module")
    line = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc")
    module = svrg.SVRGModule(mx.sym.LinearRegressionOutput(line, name="softmax"), update_freq=2)
    module.fit(batches(mx), eval_metric="mse", optimizer_params={"learning_rate": 0.2}, num_epoch=3)
    return values(*module.get_params())


def monitor(mx):
    watcher = mx.mon.Monitor(3, pattern="act_output|fc2_weight", sort=True)
    module = mx.mod.Module(network(mx))
    with Log() as lines:
        module.fit(batches(mx), initializer=mx.init.Xavier(), num_epoch=1, monitor=watcher)
    return {"log": lines}


CASES = {
    case.__name__: case
    for case in (
        one_device,
        two_devices_updating_in_the_store,
        two_devices_and_no_store,
        fixed_parameters_and_a_schedule,
        chain,
        python_loss,
        feed_forward,
        buckets,
        input_gradients_and_a_new_batch_size,
        variance_reduced,
        monitor,
    )
}


def run(mx, label):
    mx.random.seed(1)
    return CASES[label](mx)
