"""Cases with one infinity in the data or in the head gradient. MXNet's interpreter reads this too."""

import numpy as np

from tests.ops import running, table

OPERATORS = [
    *("_contrib_PSROIPooling", "_contrib_DeformablePSROIPooling", "_contrib_ROIAlign"),
    *("_contrib_DeformableConvolution", "SpatialTransformer", "BilinearSampler", "Correlation"),
    *("_contrib_BilinearResize2D", "_contrib_AdaptiveAvgPooling2D", "UpSampling", "Pooling"),
    *("_contrib_BatchNormWithReLU", "LRN", "softmax", "clip", "hard_sigmoid"),
]


def spoiled(mx, name):
    """For each case, and each side that the infinity is on: where the results are not finite."""
    found = {}
    for label, case in table.drawn(name, range(4)).items():
        if case.inputs[0].dtype.name not in table.WIDE_FLOATS or case.settings.expect:
            continue
        for side in "data", "head":
            inputs = running.arrays_of(mx, case)
            if side == "data":
                inputs[0].reshape(-1)[0] = np.inf
            inputs[0].attach_grad()
            with mx.autograd.record(train_mode=case.settings.train):
                output = running.listed(running.call_eagerly(mx, name, inputs, case.options))[0]
            if side == "head":
                head = mx.nd.ones_like(output)
                head.reshape(-1)[0] = np.inf
                output.backward(head)
            result = output if side == "data" else inputs[0].grad
            found[f"{label} {side}"] = np.flatnonzero(~np.isfinite(result.asnumpy())).tolist()
    return found
