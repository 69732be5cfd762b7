"""Fresh random cases for every operator, run on MXNet and here. DRAWS sets how many."""

import os
from functools import cache

import pytest

import mxparams as mx
from tests.ops import golden_files, running, table

NUMBERS = range(table.RECORDED_DRAWS, table.RECORDED_DRAWS + int(os.environ.get("DRAWS", 28)))

RECORD_FAMILY = """
import sys
from tests.ops import golden_files, record_goldens, table
family, first, last = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
print(golden_files.dumps({
    name: record_goldens.results(name, table.drawn(name, range(first, last)))
    for name, row in table.rows().items() if row.family == family
}))
"""


@cache
def mxnet_results(run_mxnet, family):
    return golden_files.loads(run_mxnet(RECORD_FAMILY, family, NUMBERS.start, NUMBERS.stop).splitlines()[-1])


@pytest.mark.parametrize("name", table.rows(), ids=lambda name: f"{table.rows()[name].family}-{name}")
def test_random_cases_agree(name, run_mxnet):
    theirs = mxnet_results(run_mxnet, table.rows()[name].family)[name]
    for label, case in table.drawn(name, NUMBERS).items():
        expected = case.settings.expect or theirs[label]["result"]
        running.assert_same(running.run_eagerly(mx, name, case), expected, case, label)
