"""The memory that `debug_str` reports."""

import pytest

import mxparams as mx


@pytest.mark.parametrize(("request_", "megabytes"), [("null", 2), ("write", 5)])
def test_results_count_for_as_long_as_they_are_needed(request_, megabytes):
    chain = mx.sym.var("data")
    for _ in range(5):
        chain = mx.sym.tanh(chain)
    executor = chain.simple_bind(mx.cpu(), request_, data=(512, 512))
    assert executor.debug_str().split("\n")[-3] == f"Total {megabytes} MB allocated"
