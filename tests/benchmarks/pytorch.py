"""The workloads as a user of PyTorch would write them, in eager mode. Their results are not compared."""

import os
import tempfile
from itertools import pairwise

import torch
from torch import nn, optim

from tests.benchmarks.measure import workload
from tests.benchmarks.networks import resnet50_shapes


@workload
def small_ops(rng):
    a, b = torch.rand(2, 8, 8) - 0.5

    def step():
        x = a
        for _ in range(100):
            y = torch.tanh((x @ b + a) * 0.25)
            x = (torch.relu(y) - x * b).T * 0.5 + a

    return step, float


@workload
def init_resnet50(rng):
    arrays = [torch.zeros(shape) for shape in resnet50_shapes().values()]
    return lambda: [nn.init.xavier_uniform_(x) if x.ndim > 1 else nn.init.ones_(x) for x in arrays], float


def with_gradients(shapes):
    weights = [torch.rand(shape) for shape in shapes]
    for weight in weights:
        weight.grad = torch.rand_like(weight)
    return weights


@workload
def rmsprop_10m(rng):
    weights = with_gradients([(10000, 1000)])
    return optim.RMSprop(weights, lr=1e-3, momentum=0.9, centered=True, weight_decay=1e-4).step, float


@workload
def adam_many(rng):
    return optim.Adam(with_gradients(resnet50_shapes().values()), weight_decay=1e-4, fused=True).step, float


def training(net, data, label, loss, optimizer=None):
    optimizer = optimizer or optim.SGD(net.parameters(), lr=0.01, momentum=0.9)

    def step():
        optimizer.zero_grad()
        loss(net(data), label).backward()
        optimizer.step()

    return step, float


def classifying(net, *shape):
    return training(net, torch.rand(shape), torch.randint(10, shape[:1]), nn.CrossEntropyLoss())


@workload
def autoencoder_module(rng):
    """Without the sparseness penalty, for which PyTorch has no layer."""
    widths, data = [784, 256, 64, 256, 784], torch.rand(128, 784)
    net = nn.Sequential(*(nn.Sequential(nn.Linear(*pair), nn.Sigmoid()) for pair in pairwise(widths)))
    return training(net, data, data, nn.MSELoss(), optim.RMSprop(net.parameters(), lr=1e-3))


@workload
def lenet_module(rng):
    stages = [nn.Sequential(nn.Conv2d(*pair, 5), nn.Tanh(), nn.MaxPool2d(2)) for pair in [(1, 20), (20, 50)]]
    net = nn.Sequential(*stages, nn.Flatten(), nn.Linear(800, 500), nn.Tanh(), nn.Linear(500, 10))
    return classifying(net, 64, 1, 28, 28)


@workload
def mlp_gluon(rng):
    net = nn.Sequential(nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 10))
    return classifying(net, 64, 784)


def layer(channels, filters, kernel, stride=1, groups=1, rectified=True):
    convolution = nn.Conv2d(channels, filters, kernel, stride, kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(filters), *[nn.ReLU(inplace=True)] * rectified)


class Residual(nn.Module):
    def __init__(self, channels, filters):
        super().__init__()
        stride = filters // channels
        self.body = nn.Sequential(
            layer(channels, filters, 3, stride), layer(filters, filters, 3, rectified=False)
        )
        self.shortcut = nn.Identity() if stride == 1 else layer(channels, filters, 1, stride, rectified=False)

    def forward(self, x):
        return torch.relu_(self.body(x) + self.shortcut(x))


def with_head(layers, channels, classes):
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, classes))


def resnet18(classes):
    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    return with_head(
        [layer(3, 64, 7, 2), nn.MaxPool2d(3, 2, 1), *map(Residual, widths, widths[1:])], 512, classes
    )


def inference(net):
    net, data = net.eval().to(memory_format=torch.channels_last), torch.rand(1, 3, 224, 224)
    return torch.inference_mode()(lambda: net(data)), float


@workload
def resnet18_infer(rng):
    return inference(resnet18(1000))


@workload
def mobilenet_infer(rng):
    widths, layers = [32, 64, 128, 128, 256, 256, *[512] * 6, 1024, 1024], [layer(3, 32, 3, 2)]
    for channels, filters in pairwise(widths):
        stride = 1 if channels == 32 else filters // channels
        layers += [layer(channels, channels, 3, stride, channels), layer(channels, filters, 1)]
    return inference(with_head(layers, 1024, 1000))


@workload
def resnet18_train(rng):
    return classifying(resnet18(10), 16, 3, 64, 64)


@workload
def lstm_train(rng):
    data, target = torch.rand(2, 35, 32, 200)
    return training(nn.LSTM(200, 200, 2), data, target, lambda out, y: nn.functional.mse_loss(out[0], y))


@workload
def params_io(rng):
    arrays, folder = (
        {name: torch.rand(shape) for name, shape in resnet50_shapes().items()},
        tempfile.TemporaryDirectory(),
    )

    def step():
        path = os.path.join(folder.name, "model.pt")
        torch.save(arrays, path)
        torch.load(path, weights_only=True)
        os.remove(path)

    return step, float
