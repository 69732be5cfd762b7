"""Running the checkpoints that `oracle/quantized_runs.py` saves."""

import numpy as np

import mxparams as mx


def prefixes(folder):
    """Those that MXNet could run."""
    return sorted(str(path.with_suffix("")) for path in folder.rglob("*.npz"))


def bound(prefix, ctx=None):
    """The module and its batch."""
    data = mx.nd.array(np.load(f"{prefix}.npz")["data"])
    module = mx.mod.Module.load(prefix, 0, label_names=None, context=ctx or mx.cpu())
    module.bind([("data", data.shape)], for_training=False)
    return module, mx.io.DataBatch([data])


def predict(module, batch):
    module.forward(batch)
    return module.get_outputs()[0].asnumpy()


def assert_is_mxnets(prefix, output, steps):
    """To within so many of int8's steps: one tie that falls the other way changes all later layers."""
    expected = np.load(f"{prefix}.npz")["output"]
    np.testing.assert_allclose(
        output, expected, rtol=0, atol=steps * abs(expected).max() / 127, err_msg=prefix
    )
