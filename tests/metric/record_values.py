"""Records the values of MXNet's metrics."""

import mxnet as mx

from tests import recorded
from tests.metric import cases

if __name__ == "__main__":
    recorded.write(cases.RECORDED, {label: cases.run(mx, label) for label in cases.CASES})
