"""The same sparse autoencoder with Param objects, `Uniform` by name, `GpuRmsprop`, Triggers and a bar.

python fluent_autoencoder.py
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import mxparams as mx
from mxparams import GpuRmsprop, RmspropParams, StateEntry, Trigger, Uniform, execute
from mxparams.javaapi import FullyConnectedParam, IdentityAttachKLSparseRegParam, MakeLossParam
from mxparams.training import Progress, TrainState

UNITS, TARGET, BATCH = 100, 0.1, 50

mx.random.seed(1)
images = mx.nd.array(load_digits().data[:1750] / 16)

shapes = {
    "encoder_weight": (UNITS, 64),
    "encoder_bias": UNITS,
    "decoder_weight": (64, UNITS),
    "decoder_bias": 64,
}
weights = {name: mx.nd.empty(shape) for name, shape in shapes.items()}
for name, array in weights.items():
    Uniform(0.07).apply(name, array)  # the name decides: weights are random, biases are 0
    array.attach_grad()
mean_activation = mx.nd.zeros(UNITS)


def layer(x, name, units):
    return execute(FullyConnectedParam(x, weights[f"{name}_weight"], weights[f"{name}_bias"], units))[
        0
    ].sigmoid()


def reconstruct(batch):
    sparse = (
        IdentityAttachKLSparseRegParam(layer(batch, "encoder", UNITS))
        .setSparseness_target(TARGET)
        .setPenalty(0.15 / BATCH)
        .setMoving_avg(mean_activation)
    )
    return layer(execute(sparse)[0], "decoder", 64)


def train_on(batch):
    with mx.autograd.record():
        error = (reconstruct(batch) - batch).square().sum(axis=1, keepdims=True)
        loss = execute(MakeLossParam(error).setNormalization("batch"))[0]
    loss.backward()
    for array in weights.values():
        optimizer.step(array, array.grad)
    return loss


optimizer = GpuRmsprop(RmspropParams(learning_rate=0.003, centered=True))
state = TrainState()
finished = Trigger.maxEpoch(40) | Trigger.minLoss(0.1)

with Progress(state, batches=len(images) // BATCH) as bar:  # it shows on a terminal
    while not finished(state):
        epoch, losses = state[StateEntry.EPOCH], []
        for batch in mx.nd.random.shuffle(images).reshape(-1, BATCH, 64):
            losses.append(train_on(batch))
            state.end_step(BATCH)
            state.report(loss=losses[-1])
            bar.update()
        state.report(loss=losses, epoch_end=True)  # the Trigger sees the epoch's mean
        if epoch == 1 or epoch % 5 == 0:
            loss, activation = state[StateEntry.LOSS], mean_activation.mean().asscalar()
            print(f"epoch {epoch:2}  loss {loss:.5f}  mean activation {activation:.5f} (target {TARGET})")

mx.nd.save("fluent.params", weights)
rows = [np.hstack(batch.asnumpy().reshape(-1, 8, 8)) for batch in (images[:12], reconstruct(images[:12]))]
plt.imsave("fluent.png", np.kron(np.vstack(rows), np.ones((8, 8))), cmap="gray_r")
print("Saved fluent.params and fluent.png (digits above reconstructions).")
