"""Records MXNet's results for the sparse cases."""

import mxnet as mx

from tests.ops import golden_files
from tests.sparse.cases import CASES, run

golden_files.write("sparse_forms", {label: run(mx, *entry) for label, entry in CASES.items()})
