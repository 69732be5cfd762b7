"""Records the graphs and outputs of MXNet's recurrent cells."""

import mxnet as mx

from tests import recorded
from tests.rnn import cases

if __name__ == "__main__":
    results = {label: [cases.run(mx, label, merged) for merged in (False, True)] for label in cases.CELLS}
    recorded.write(cases.RECORDED, results)
