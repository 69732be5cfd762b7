"""Records MXNet's seeded weights."""

import mxnet as mx

from tests import recorded
from tests.initializer import cases

if __name__ == "__main__":
    recorded.write(cases.RECORDED, {label: cases.run(mx, label) for label in cases.CASES})
