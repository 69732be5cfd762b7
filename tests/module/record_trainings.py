"""Records MXNet's weights and log lines for the short trainings."""

import mxnet as mx

from tests import recorded
from tests.module import cases

if __name__ == "__main__":
    recorded.write(cases.RECORDED, {label: cases.run(mx, label) for label in cases.CASES})
