"""MXNet's half of test_gluon.py: `python gluon_exchange.py STEP MODEL`, in the folder that the two share."""

import sys

import numpy as np


def images(mx, name):
    size = 299 if name == "inceptionv3" else 224 if name.startswith(("dense", "squeeze")) else 64
    return mx.nd.array(np.random.RandomState(0).randn(2, 3, size, size))


def make(mx, name):
    return mx.gluon.model_zoo.vision.get_model(name, classes=10, prefix="net_")


def save(mx, name):
    net, x = make(mx, name), images(mx, name)
    mx.random.seed(0)
    net.initialize(mx.init.Xavier(factor_type="in", magnitude=5))
    net(x)
    for param in net.collect_params(".*(gamma|beta|bias|running_.*)").values():  # so that no two are alike
        param.set_data(param.data() + mx.nd.random.uniform(-0.1, 0.1, param.shape))
    net.save_parameters("theirs.params")
    net.hybridize()
    np.save("theirs.npy", net(x).asnumpy())
    net.export("theirs")


def run_export(mx, name):
    net = mx.gluon.SymbolBlock.imports("ours-symbol.json", "data", "ours-0000.params")
    np.save("export.npy", net(images(mx, name)).asnumpy())


if __name__ == "__main__":
    import mxnet

    {"save": save, "run_export": run_export}[sys.argv[1]](mxnet, sys.argv[2])
