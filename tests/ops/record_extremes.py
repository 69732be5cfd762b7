"""Records what real MXNet gives for long draws and for bad values."""

import mxnet as mx

from tests.ops import bad_values, golden_files, long_draws

if __name__ == "__main__":
    golden_files.write("long_draws", {name: long_draws.sums(mx, name) for name in long_draws.DRAWS})
    golden_files.write("bad_values", {name: bad_values.spoiled(mx, name) for name in bad_values.OPERATORS})
