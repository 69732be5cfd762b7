"""Workloads on MXNet's public interface alone, so that MXNet and mxparams run the same code."""

import os
import tempfile

import mxnet as mx
import numpy as np

from tests.benchmarks.measure import workload
from tests.benchmarks.networks import resnet50_shapes


def uniform(rng, shape, low=-1.0, high=1.0):
    return mx.nd.array(rng.uniform(low, high, shape).astype(np.float32))


def labels(rng, shape, classes):
    return mx.nd.array(rng.randint(0, classes, shape).astype(np.float32))


def digest(*arrays):
    """Sum of the arrays' mean magnitudes, weighted by position so that a wrong layout shows."""
    total = 0.0
    for array in arrays:
        flat = array.asnumpy().ravel()
        flat = np.abs(flat[:: max(1, flat.size // 100000)].astype(np.float64))
        total += float(np.mean(flat * (1 + np.arange(flat.size) % 7)))
    return total


def fixed_value(rng, name, shape):
    """A reproducible, well-scaled value for the parameter called `name`."""
    if name.endswith(("gamma", "var")):
        return uniform(rng, shape, 0.9, 1.1)
    if name.endswith("weight"):
        bound = np.sqrt(6.0 / np.prod(shape[1:]))
        return uniform(rng, shape, -bound, bound)
    return uniform(rng, shape, -0.05, 0.05)


def fix_block(rng, net, sample):
    net.initialize(mx.init.Zero())
    net(sample)  # resolves deferred shapes
    for name, param in net.collect_params().items():
        param.set_data(fixed_value(rng, name, param.shape))


@workload
def small_ops(rng):
    """1000 imperative operators on 8x8 arrays."""
    a, b = uniform(rng, (8, 8)), uniform(rng, (8, 8))
    result = [a]

    def step():
        x = a
        for _ in range(100):
            y = mx.nd.dot(x, b) + a
            y = mx.nd.tanh(y * 0.25)
            y = mx.nd.relu(y) - x * b
            x = mx.nd.broadcast_add(y.T * 0.5, a)
        result[0] = x

    return step, lambda: digest(result[0])


def makeloss_kl(rng, shape):
    hidden = mx.sym.IdentityAttachKLSparseReg(
        mx.sym.Variable("data"), sparseness_target=0.1, penalty=0.001, momentum=0.9, name="kl"
    )
    loss = mx.sym.MakeLoss(hidden, normalization="valid", valid_thresh=0.5, grad_scale=2.0)
    exe = loss.simple_bind(mx.cpu(), data=shape)
    exe.arg_dict["data"][:] = uniform(rng, shape, 0.05, 0.95)
    exe.aux_arrays[0][:] = 0.2

    def step():
        exe.forward(is_train=True)
        exe.backward()

    return step, lambda: digest(exe.outputs[0], exe.grad_dict["data"] * 1000, exe.aux_arrays[0])


@workload
def makeloss_kl_small(rng):
    """Executor forward and backward on 32x64."""
    return makeloss_kl(rng, (32, 64))


@workload
def makeloss_kl_large(rng):
    """Executor forward and backward on 4096x1024."""
    return makeloss_kl(rng, (4096, 1024))


@workload
def init_resnet50(rng):
    """Xavier (uniform) over ResNet-50's arrays, chosen by name."""
    arrays = {name: mx.nd.zeros(shape) for name, shape in resnet50_shapes().items()}
    init = mx.init.Xavier(rnd_type="uniform", factor_type="avg", magnitude=3)

    def step():
        for name, array in arrays.items():
            init(mx.init.InitDesc(name), array)

    # The only statistical checksum: equal distributions agree, whatever the generator.
    return step, lambda: digest(*arrays.values())


def optimizer_steps(rng, optimizer, shapes):
    weights = [uniform(rng, shape, -0.01, 0.01) for shape in shapes]
    grads = [uniform(rng, shape) for shape in shapes]
    updater = mx.optimizer.get_updater(optimizer)

    def step():
        for index, (weight, grad) in enumerate(zip(weights, grads)):
            updater(index, grad, weight)

    return step, lambda: digest(*weights)


@workload
def rmsprop_10m(rng):
    """Centered RMSProp on one array of 10M values."""
    optimizer = mx.optimizer.RMSProp(learning_rate=1e-3, centered=True, wd=1e-4, rescale_grad=0.5)
    return optimizer_steps(rng, optimizer, [(10000, 1000)])


@workload
def adam_many(rng):
    """Adam over ResNet-50's 161 tensors."""
    optimizer = mx.optimizer.Adam(learning_rate=1e-3, wd=1e-4, rescale_grad=0.5)
    return optimizer_steps(rng, optimizer, list(resnet50_shapes().values()))


def module_training(rng, symbol, data, label_name, label, optimizer, optimizer_params):
    module = mx.mod.Module(symbol, label_names=[label_name], context=mx.cpu())
    module.bind(data_shapes=[("data", data.shape)], label_shapes=[(label_name, label.shape)])
    arg_shapes, _, aux_shapes = symbol.infer_shape(**{"data": data.shape, label_name: label.shape})
    args = {
        name: fixed_value(rng, name, shape)
        for name, shape in zip(symbol.list_arguments(), arg_shapes)
        if name not in ("data", label_name)
    }
    aux = {name: mx.nd.full(shape, 0.2) for name, shape in zip(symbol.list_auxiliary_states(), aux_shapes)}
    module.set_params(args, aux)
    module.init_optimizer(optimizer=optimizer, optimizer_params=optimizer_params)
    batch = mx.io.DataBatch([data], [label])

    def step():
        module.forward_backward(batch)
        module.update()

    return step, lambda: digest(module.get_outputs()[0] ** 2, *module.get_params()[0].values())


@workload
def autoencoder_module(rng, times=1):
    """784-256-64-256-784 sigmoid sparse autoencoder, Module, batch 128, RMSProp."""
    net = mx.sym.Variable("data")
    for index, width in enumerate([256, 64, 256, 784]):
        net = mx.sym.FullyConnected(net, num_hidden=width, name=f"fc{index}")
        net = mx.sym.Activation(net, act_type="sigmoid")
        if width == 64:
            net = mx.sym.IdentityAttachKLSparseReg(net, sparseness_target=0.1, name="kl")
    net = mx.sym.LinearRegressionOutput(net, mx.sym.Variable("target"))
    data = uniform(rng, (128 * times, 784), 0, 1)
    return module_training(rng, net, data, "target", data, "rmsprop", {"learning_rate": 1e-3})


@workload
def lenet_module(rng, times=1):
    """LeNet (20 and 50 5x5 filters, 500 hidden, tanh), Module, batch 64, SGD with momentum."""
    net = mx.sym.Variable("data")
    for index, filters in enumerate([20, 50]):
        net = mx.sym.Convolution(net, kernel=(5, 5), num_filter=filters, name=f"conv{index}")
        net = mx.sym.Activation(net, act_type="tanh")
        net = mx.sym.Pooling(net, pool_type="max", kernel=(2, 2), stride=(2, 2))
    net = mx.sym.FullyConnected(mx.sym.Flatten(net), num_hidden=500, name="fc0")
    net = mx.sym.Activation(net, act_type="tanh")
    net = mx.sym.FullyConnected(net, num_hidden=10, name="fc1")
    net = mx.sym.SoftmaxOutput(net, name="softmax")
    data, label = uniform(rng, (64 * times, 1, 28, 28), 0, 1), labels(rng, (64 * times,), 10)
    sgd = {"learning_rate": 0.01, "momentum": 0.9}
    return module_training(rng, net, data, "softmax_label", label, "sgd", sgd)


def gluon_training(rng, net, data, label, loss_fn, rate=0.01):
    fix_block(rng, net, data)
    sgd = {"learning_rate": rate, "momentum": 0.9}
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", sgd)
    last = [None]

    def step():
        with mx.autograd.record():
            last[0] = loss_fn(net(data), label)
        last[0].backward()
        trainer.step(last[0].shape[0])

    def checksum():
        grads = [p.grad() for p in net.collect_params().values() if p.grad_req != "null"]
        return digest(last[0], *grads)

    return step, checksum


@workload
def mlp_gluon(rng, times=1):
    """784-256-128-10 ReLU perceptron, imperative Gluon, batch 64."""
    nn = mx.gluon.nn
    net = nn.Sequential()
    net.add(nn.Dense(256, activation="relu"), nn.Dense(128, activation="relu"), nn.Dense(10))
    data, label = uniform(rng, (64 * times, 784), 0, 1), labels(rng, (64 * times,), 10)
    return gluon_training(rng, net, data, label, mx.gluon.loss.SoftmaxCrossEntropyLoss())


def inference(rng, net, shape):
    data = uniform(rng, shape)
    fix_block(rng, net, data)
    net.hybridize(static_alloc=True, static_shape=True)
    last = [None]

    def step():
        last[0] = net(data)

    return step, lambda: digest(last[0])


@workload
def resnet18_infer(rng, times=1):
    """resnet18_v1, hybridized, batch 1, 224x224."""
    return inference(rng, mx.gluon.model_zoo.vision.resnet18_v1(), (times, 3, 224, 224))


@workload
def mobilenet_infer(rng, times=1):
    """mobilenet1.0, hybridized, batch 1, 224x224."""
    return inference(rng, mx.gluon.model_zoo.vision.mobilenet1_0(), (times, 3, 224, 224))


@workload
def resnet18_train(rng, times=1):
    """resnet18_v1 with 10 classes, hybridized, batch 16, 64x64, SGD with momentum."""
    net = mx.gluon.model_zoo.vision.get_model("resnet18_v1", pretrained=False, classes=10)
    data, label = uniform(rng, (16 * times, 3, 64, 64)), labels(rng, (16 * times,), 10)
    steps = gluon_training(rng, net, data, label, mx.gluon.loss.SoftmaxCrossEntropyLoss())
    net.hybridize(static_alloc=True, static_shape=True)
    return steps


@workload
def lstm_train(rng, times=1):
    """gluon.rnn.LSTM, 2 layers of 200, sequence 35, batch 32, SGD with momentum."""
    net = mx.gluon.rnn.LSTM(200, num_layers=2, input_size=200)
    data, target = uniform(rng, (35, 32 * times, 200)), uniform(rng, (35, 32 * times, 200))
    return gluon_training(rng, net, data, target, mx.gluon.loss.L2Loss())


@workload
def params_io(rng):
    """Save and load ResNet-50's arrays (102 MB) in the temporary directory."""
    arrays = {"arg:" + name: uniform(rng, shape) for name, shape in resnet50_shapes().items()}
    folder = tempfile.TemporaryDirectory()
    loaded = {}

    def step():
        path = os.path.join(folder.name, "model.params")
        loaded.clear()
        mx.nd.save(path, arrays)
        loaded.update(mx.nd.load(path))
        os.remove(path)  # overwriting would time the file system's flush instead

    return step, lambda: digest(*loaded.values())
