"""A sparse autoencoder on scikit-learn's digits, as it was written for MXNet.

mxparams run legacy_autoencoder.py
"""

import matplotlib.pyplot as plt
import mxnet as mx
import numpy as np
from sklearn.datasets import load_digits

UNITS, TARGET, BATCH, EPOCHS = 100, 0.1, 50, 40

mx.random.seed(1)
np.random.seed(1)
images = (load_digits().data[:1750] / 16).astype("float32")

data = mx.sym.Variable("data")
code = mx.sym.Activation(mx.sym.FullyConnected(data, num_hidden=UNITS, name="encoder"), act_type="sigmoid")
code = mx.sym.IdentityAttachKLSparseReg(code, sparseness_target=TARGET, penalty=0.15, name="sparse")
image = mx.sym.Activation(mx.sym.FullyConnected(code, num_hidden=64, name="decoder"), act_type="sigmoid")
loss = mx.sym.MakeLoss(mx.sym.sum(mx.sym.square(image - mx.sym.Variable("target")), axis=1), name="loss")
network = mx.sym.Group([loss, mx.sym.BlockGrad(code), mx.sym.BlockGrad(image)])

module = mx.mod.Module(network, label_names=["target"])


def batches(shuffle):
    return mx.io.NDArrayIter(images, {"target": images}, BATCH, shuffle)


def evaluate():
    return [output.asnumpy() for output in module.predict(batches(shuffle=False))]


def report(epoch, *checkpoint):
    if epoch == 0 or epoch % 5 == 4:
        error, activation, _ = (output.mean() for output in evaluate())
        print(f"epoch {epoch + 1:2}  loss {error:.5f}  mean activation {activation:.5f} (target {TARGET})")


module.fit(
    batches(shuffle=True),
    eval_metric=mx.metric.Loss(output_names=["loss_output"]),
    initializer=mx.init.Xavier(),
    optimizer="adam",
    optimizer_params={"learning_rate": 0.005},
    epoch_end_callback=report,
    num_epoch=EPOCHS,
)
module.save_checkpoint("legacy", EPOCHS)

rows = [np.hstack(batch[:12].reshape(-1, 8, 8)) for batch in (images, evaluate()[2])]
plt.imsave("legacy.png", np.kron(np.vstack(rows), np.ones((8, 8))), cmap="gray_r")
print(f"Saved legacy-symbol.json, legacy-{EPOCHS:04}.params and legacy.png (digits above reconstructions).")
