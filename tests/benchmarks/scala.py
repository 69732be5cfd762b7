"""What Scala's layer adds to a training step: `python -m tests.benchmarks.scala`.

The two modules take steps in turn, so that the machine's moods strike both alike. Each figure is a median.
"""

import os
import statistics
import time

import mxparams as mx
from mxparams import scala

NETWORKS = {"16-8-10, batch 4": (4, 16, [8]), "784-128-64-10, batch 100": (100, 784, [128, 64])}
STEPS, WARM_UP_STEPS = 1500, 100


def steps(rows, width, layers):
    """A step of each module, with its metric, on the same perceptron."""
    net = mx.sym.var("data")
    for units in layers:
        net = mx.sym.relu(mx.sym.FullyConnected(net, num_hidden=units))
    net = mx.sym.SoftmaxOutput(mx.sym.FullyConnected(net, num_hidden=10), name="softmax")
    data, label = mx.nd.random.uniform(shape=(rows, width)), mx.nd.arange(rows) % 10
    shapes = [("data", data.shape)], [("softmax_label", label.shape)]

    plain, batch, metric = mx.mod.Module(net), mx.io.DataBatch([data], [label]), mx.metric.Accuracy()
    plain.bind(*shapes)
    plain.init_params()
    plain.init_optimizer(optimizer_params={"learning_rate": 0.01, "momentum": 0.9, "wd": 1e-4})

    layered, scala_metric = scala.Module(scala.Symbol.of(net)), scala.Accuracy()
    scala_batch = scala.DataBatch([scala.NDArray(data)], [scala.NDArray(label)])
    layered.bind(*shapes)
    layered.initParams()
    layered.initOptimizer(optimizer=scala.SGD(momentum=0.9))

    def python_step():
        plain.forward_backward(batch)
        plain.update()
        plain.update_metric(metric, batch.label)

    def scala_step():
        layered.forwardBackward(scala_batch)
        layered.update()
        layered.updateMetric(scala_metric, scala_batch.label)

    return python_step, scala_step


def seconds(step):
    start = time.process_time()
    step()
    return time.process_time() - start


def main():
    os.environ.setdefault("MXPARAMS_FAST", "never")  # or numba may load in the midst of the timed steps
    for name, sizes in NETWORKS.items():
        pair = steps(*sizes)
        rounds = [list(map(seconds, pair)) for _ in range(WARM_UP_STEPS + STEPS)][WARM_UP_STEPS:]
        plain, layered = map(statistics.median, zip(*rounds))
        print(f"{name}: mx.mod {plain * 1e6:.0f} us, scala {layered * 1e6:.0f} us: {layered / plain:.2f}")


if __name__ == "__main__":
    main()
