"""The runs on which `GpuRmsprop` is compared with PyTorch.

`python -m tests.optimizer.rmsprop_cases` records them again; it needs torch.
"""

from itertools import product
from pathlib import Path

import numpy as np

from tests import recorded

RECORDED = Path(__file__).with_name("torch_rmsprop.json.gz")
SETTINGS = {
    f"centered={centered} momentum={momentum} weight_decay={decay}": {
        "centered": centered,
        "momentum": momentum,
        "weight_decay": decay,
        "alpha": 0.9,
    }
    for centered, momentum, decay in product((False, True), (0, 0.8), (0, 0.1))
}
LEARNING_RATE, EPSILON = 0.02, 1e-3
START, *GRADS = np.random.RandomState(0).uniform(-1, 1, (9, 6))


def with_torch(settings):
    import torch

    weight = torch.tensor(START)
    optimizer = torch.optim.RMSprop([weight], lr=LEARNING_RATE, eps=EPSILON, **settings)
    for grad in GRADS:
        weight.grad = torch.tensor(grad)
        optimizer.step()
    return weight.tolist()


if __name__ == "__main__":
    recorded.write(RECORDED, {label: with_torch(settings) for label, settings in SETTINGS.items()})
