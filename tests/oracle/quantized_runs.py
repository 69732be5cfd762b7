"""Run by MXNet: quantizes a network in each mode, and saves the graphs with an input and their outputs."""

import itertools
import logging
import os
import sys

import mxnet as mx
import numpy as np
from mxnet.contrib import quantization
from mxnet.gluon import nn
from mxnet.gluon.model_zoo import vision

# Each is (calib_mode, quantized_dtype, quantize_mode, quantize_granularity).
MODES = [
    ("none", "int8", "full", "tensor-wise"),
    ("naive", "int8", "full", "tensor-wise"),
    ("naive", "uint8", "smart", "tensor-wise"),
    ("naive", "auto", "smart", "channel-wise"),
    ("naive", "auto", "full", "tensor-wise"),
    ("entropy", "auto", "smart", "tensor-wise"),
]


def lenet():
    net = nn.HybridSequential()
    net.add(nn.Conv2D(20, 5, activation="relu"), nn.MaxPool2D(), nn.Conv2D(50, 5, activation="tanh"))
    net.add(nn.MaxPool2D(), nn.Flatten(), nn.Dense(500, activation="relu"), nn.Dense(10))
    return net


class Medley(nn.HybridBlock):
    """A few values through each kind of step that MXNet fuses or quantizes."""

    def __init__(self):
        super().__init__()
        self.stem, self.branch, self.head = (nn.HybridSequential() for _ in range(3))
        self.stem.add(nn.Conv2D(6, 3, padding=1), nn.BatchNorm(), nn.Activation("relu"), nn.MaxPool2D())
        self.branch.add(nn.Conv2D(6, 3, padding=1, groups=6), nn.BatchNorm(), nn.Activation("relu"))
        self.branch.add(nn.Conv2D(4, 1, use_bias=False), nn.BatchNorm())
        self.shortcut, self.side = nn.Conv2D(4, 1), nn.Conv2D(3, 1, activation="relu")
        self.head.add(nn.AvgPool2D(), nn.Flatten(), nn.Dense(9, activation="relu"), nn.Dense(5))

    def hybrid_forward(self, F, x):
        x = self.stem(x)
        total = F.Activation(self.branch(x) + self.shortcut(x), act_type="relu")
        return self.head(F.concat(total, self.side(x)))


class Residual(nn.HybridBlock):
    """An unsigned shortcut into a signed sum."""

    def __init__(self):
        super().__init__()
        self.stem, self.branch, self.head = nn.Conv2D(4, 1, activation="relu"), nn.Conv2D(4, 1), nn.Dense(5)

    def hybrid_forward(self, F, x):
        x = self.stem(x)
        return self.head(self.branch(x) + x)


class SelfAttention(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.project, self.mix = nn.Dense(24, flatten=False), nn.Dense(5, flatten=False)

    def hybrid_forward(self, F, x):
        qkv = self.project(x)
        weights = F.softmax(F.contrib.interleaved_matmul_selfatt_qk(qkv, heads=2))
        return self.mix(F.contrib.interleaved_matmul_selfatt_valatt(qkv, weights, heads=2))


NETWORKS = {
    "attention": (SelfAttention, (6, 2, 8)),
    "medley": (Medley, (4, 3, 8, 8)),
    "residual": (Residual, (4, 3, 4, 4)),
    "lenet": (lenet, (32, 1, 28, 28)),
    "resnet18": (vision.resnet18_v1, (2, 3, 224, 224)),
    "mobilenet": (vision.mobilenet1_0, (2, 3, 224, 224)),
}


def save_with_output(prefix, symbol, args, aux, data):
    mx.model.save_checkpoint(prefix, 0, symbol, args, aux)
    module = mx.mod.Module.load(prefix, 0, label_names=None)
    module.bind([("data", data.shape)], for_training=False)
    module.forward(mx.io.DataBatch([data]))
    np.savez(prefix, data=data.asnumpy(), output=module.get_outputs()[0].asnumpy())


def main(name, folder):
    os.environ["MXNET_SUBGRAPH_BACKEND"] = "NONE"  # fusing at `bind` would hide layers from calibration
    mx.random.seed(0)
    make, shape = NETWORKS[name]
    net, data = make(), mx.nd.random.uniform(shape=shape)
    net.initialize(mx.init.MSRAPrelu())
    net(data)
    for key, parameter in net.collect_params().items():
        if key.endswith(("bias", "beta", "running_mean")):
            parameter.set_data(mx.nd.random.normal(0, 0.05, parameter.shape))
    net.hybridize()
    net(data)
    net.export(f"{folder}/float")
    model = mx.model.load_checkpoint(f"{folder}/float", 0)
    save_with_output(f"{folder}/float", *model, data)
    save_with_output(f"{folder}/fused-float", model[0].get_backend_symbol("MKLDNN"), *model[1:], data)
    makers = {"plain": quantization.quantize_model, "fused": quantization.quantize_model_mkldnn}
    for kind, mode in itertools.product(makers, MODES):
        options = dict(zip(("calib_mode", "quantized_dtype", "quantize_mode", "quantize_granularity"), mode))
        if kind == "plain" and "uint8" in mode:
            continue  # MXNet's relu takes such data for int8, and gives garbage
        if kind == "plain":  # on a CPU, MXNet cannot run the convolutions that it quantizes without fusing
            options["excluded_op_names"] = ["Convolution", "BatchNorm"]
        label = "-".join((kind, *mode))
        try:
            batches = mx.io.NDArrayIter(data, batch_size=len(data))
            made = makers[kind](*model, label_names=None, calib_data=batches, logger=logging, **options)
            save_with_output(f"{folder}/{label}", *made, data)
        except RuntimeError as error:
            print(f"MXNet cannot run {label}: {str(error).strip().splitlines()[-1]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
