"""Records what MXNet's Gluon gives for the cases."""

import mxnet as mx

from tests import recorded
from tests.gluon import cases

if __name__ == "__main__":
    results = {
        "blocks": {label: cases.run_block(mx, label, False) for label in cases.LAYERS | cases.COMPOSITES},
        "losses": {label: cases.run_loss(mx, label, False) for label in cases.LOSSES},
        "trainings": {label: cases.run_training(mx, label) for label in cases.TRAININGS},
        "zoo": {name: cases.zoo_digest(mx, name) for name in cases.ZOO},
    }
    recorded.write(cases.RECORDED, results)
