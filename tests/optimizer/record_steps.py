"""Records MXNet's weights after a few steps of each optimizer, and its schedules."""

import mxnet as mx

from tests import recorded
from tests.optimizer import cases

if __name__ == "__main__":
    values = {label: cases.train(mx, *cases.start(mx, label), range(6)) for label in cases.CASES}
    values |= {label: cases.schedule(mx, label) for label in cases.SCHEDULES}
    recorded.write(cases.RECORDED, values | {"adamw": cases.adamw(mx)})
