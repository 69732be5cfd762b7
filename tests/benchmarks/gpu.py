"""`make bench-gpu`: mxparams beside PyTorch on one card. It exits with 1 if their results differ.

Both sides start from the same values. A time is the median of steps that each end in a wait for the device.
"""

import argparse
import statistics
import sys
import time

import numpy as np
import torch

import mxparams as mx
from tests.benchmarks.networks import resnet50_shapes

GPU = mx.gpu(0)


class Bench:
    def __init__(self, device, shrink, steps):
        self.device, self.shrink, self.steps, self.wrong = torch.device(device), shrink, steps, 0
        self.rng = np.random.RandomState(0)

    def both(self, shape, low=-1.0, high=1.0):
        values = self.rng.uniform(low, high, shape).astype("float32")
        return mx.nd.array(values, GPU), torch.tensor(values, device=self.device)

    def seconds(self, step):
        times = []
        for _ in range(self.steps):
            start = time.perf_counter()
            step()
            mx.nd.waitall()
            if self.device.type == "cuda":
                torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    def compare(self, label, ours, theirs, results, target):
        """`results()` gives pairs of arrays, which must agree after two steps. Returns our time."""
        for step in (ours, theirs) * 2:
            step()
        agrees = all(np.allclose(a.asnumpy(), b.detach().cpu().numpy(), 2e-2, 1e-4) for a, b in results())
        self.wrong += not agrees
        first, second = self.seconds(ours), self.seconds(theirs)
        row = f"{label:24}{first * 1e3:10.3f}{second * 1e3:12.3f}{first / second:7.2f}{target:>8}"
        print(row + "  WRONG RESULT" * (not agrees), flush=True)
        return first

    def rmsprop(self):
        count = 100_000_000 // self.shrink**2
        (weight, twin), (grad, twin.grad) = self.both(count), self.both(count)
        ours, theirs = mx.GpuRmsprop(), torch.optim.RMSprop([twin])
        taken = self.compare(
            "RMSprop, 100M values", lambda: ours.step(weight, grad), theirs.step, lambda: [(weight, twin)], ""
        )
        # A step reads three arrays and writes two. A copy reads one and writes one.
        share = 2.5 * self.seconds(lambda: grad.copyto(weight)) / taken
        print(f"  it moves memory at {share:.0%} of the card's copy bandwidth (target 85%)")

    def adam(self):
        shapes = [(max(shape[0] // self.shrink**2, 1), *shape[1:]) for shape in resnet50_shapes().values()]
        (weights, twins), (grads, twin_grads) = (zip(*map(self.both, shapes)) for _ in range(2))
        for twin, grad in zip(twins, twin_grads):
            twin.grad = grad
        ours, theirs = (
            mx.optimizer.get_updater(mx.optimizer.Adam(1e-3)),
            torch.optim.Adam(twins, 1e-3, fused=True),
        )
        indices = list(range(len(shapes)))
        self.compare(
            "Adam, ResNet-50's arrays",
            lambda: ours(indices, grads, weights),
            theirs.step,
            lambda: [(weights[0], twins[0])],
            1.1,
        )

    def autoencoder(self):
        data, x = self.both((256 // self.shrink, 784), 0, 1)
        shapes = {"in_weight": (256, 784), "in_bias": 256, "out_weight": (784, 256), "out_bias": 784}
        pairs = {name: self.both(shape, -0.05, 0.05) for name, shape in shapes.items()}
        source = mx.sym.var("data")
        code = mx.sym.IdentityAttachKLSparseReg(
            mx.sym.FullyConnected(source, num_hidden=256, name="in").sigmoid(), name="kl"
        )
        error = mx.sym.FullyConnected(code, num_hidden=784, name="out").sigmoid() - source
        module = mx.mod.Module(mx.sym.MakeLoss(error.square()), label_names=None, context=GPU)
        module.bind([("data", data.shape)])
        module.set_params(
            {name: pair[0] for name, pair in pairs.items()}, {"kl_moving_avg": mx.nd.zeros(256)}
        )
        module.init_optimizer(optimizer_params={"learning_rate": 0.01})
        twins, average = (
            [pair[1].requires_grad_() for pair in pairs.values()],
            torch.zeros(256, device=self.device),
        )
        optimizer = torch.optim.SGD(twins, 0.01 / len(x))

        def ours():
            module.forward_backward(mx.io.DataBatch([data]))
            module.update()

        def theirs():
            optimizer.zero_grad()
            hidden = torch.nn.functional.linear(x, *twins[:2]).sigmoid()
            average.lerp_(hidden.detach().mean(0), 0.1)
            penalty = (hidden * (0.001 * (-0.1 / average + 0.9 / (1 - average)))).sum()
            (
                (torch.nn.functional.linear(hidden, *twins[2:]).sigmoid() - x).square().sum() + penalty
            ).backward()
            optimizer.step()

        self.compare(
            "sparse autoencoder", ours, theirs, lambda: [(module.get_params()[0]["in_bias"], twins[1])], 0.7
        )

    def resnet(self):
        data, x = self.both((max(64 // self.shrink, 4), 3, *[max(224 // self.shrink, 32)] * 2))
        net, twin = mx.gluon.model_zoo.vision.resnet18_v1(), torch_resnet18().to(self.device)
        net.initialize(mx.init.Xavier(), GPU)
        net.hybridize()
        net(data)
        learned = [p for p in net.collect_params().values() if p.grad_req != "null"]
        for ours, theirs in zip(learned, twin.parameters(), strict=True):
            theirs.data.copy_(torch.from_numpy(ours.data().asnumpy()))
        trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.001, "momentum": 0.9})
        optimizer, losses = torch.optim.SGD(twin.parameters(), 0.001, 0.9), {}

        def our_step():
            with mx.autograd.record():
                losses["ours"] = -net(data).log_softmax()[:, 0].mean()
            losses["ours"].backward()
            trainer.step(1)

        def their_step():
            optimizer.zero_grad()
            losses["theirs"] = -twin(x).log_softmax(1)[:, 0].mean()
            losses["theirs"].backward()
            optimizer.step()

        GPU.empty_cache()
        if self.device.type == "cuda":
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
        self.compare(
            "ResNet-18 training", our_step, their_step, lambda: [(losses["ours"], losses["theirs"])], 1.2
        )
        if self.device.type == "cuda":
            ratio = (
                sys.modules["cupy"].get_default_memory_pool().total_bytes() / torch.cuda.max_memory_reserved()
            )
            print(f"  it holds {ratio:.2f} times PyTorch's memory (target 1.3)")


def torch_resnet18():
    nn = torch.nn

    def normalized(before, after, kernel, stride):
        return [nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(after)]

    class Unit(nn.Module):
        def __init__(self, before, after):
            super().__init__()
            stride = after // before
            self.body = nn.Sequential(
                *normalized(before, after, 3, stride), nn.ReLU(), *normalized(after, after, 3, 1)
            )
            self.shortcut = nn.Sequential(*(normalized(before, after, 1, stride) if stride > 1 else []))

        def forward(self, x):
            return (self.body(x) + self.shortcut(x)).relu()

    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    stem = *normalized(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)
    return nn.Sequential(
        *stem, *map(Unit, widths, widths[1:]), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--dry-run", action="store_true", help="check this script on the host layer, at small sizes"
    )
    if parser.parse_args().dry_run:
        from tests.cuda import host

        host.install()
        bench = Bench("cpu", shrink=16, steps=1)
    elif mx.num_gpus() and torch.cuda.is_available():
        torch.backends.cudnn.allow_tf32 = False  # both sides compute in float32
        bench = Bench("cuda", shrink=1, steps=30)
        print(torch.cuda.get_device_name())
    else:
        return "both CuPy and PyTorch need to see a GPU"
    print(f"{'':24}{'ms':>10}{'PyTorch ms':>12}{'ratio':>7}{'target':>8}")
    for part in (bench.rmsprop, bench.adam, bench.autoencoder, bench.resnet):
        part()
    return int(bench.wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
