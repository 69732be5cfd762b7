"""Indices stay exact where the input's dtype cannot hold them."""

import numpy as np
import pytest

import mxparams as mx

SEARCHES = {
    "argmax": lambda F, x: F.argmax(x, axis=1),
    "flat": lambda F, x: F.argmax(x),
    "argmin": lambda F, x: F.argmin(1 - x, axis=-1),
    "argmax_channel": lambda F, x: F.argmax_channel(x),
}


def peak_at_the_end(length, dtype):
    row = np.zeros((1, length), dtype)
    row[0, -1] = 1
    return mx.nd.array(row, dtype=dtype)


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
@pytest.mark.parametrize(
    ("dtype", "length", "wanted"),
    [
        ("float16", 2049, "float16"),
        ("float16", 2050, "float32"),
        ("uint8", 256, "uint8"),
        ("uint8", 257, "int32"),
        ("int8", 129, "int32"),
    ],
)
def test_each_front_end_gives_the_exact_index(search, dtype, length, wanted):
    data, symbol = peak_at_the_end(length, dtype), search(mx.sym, mx.sym.var("x")) + 0
    block = mx.gluon.nn.HybridLambda(search)
    block.hybridize()
    for found in (
        search(mx.nd, data),
        block(data),
        symbol.eval(x=data)[0],
        symbol.simple_bind(mx.cpu(), "null", {"x": dtype}, x=data.shape).forward(x=data)[0],
    ):
        assert (found.asnumpy().item(), found.dtype) == (length - 1, np.dtype(wanted))


def test_inside_a_loop():
    rows = mx.sym.contrib.foreach(lambda row, _: (row.argmax(axis=0), []), mx.sym.var("x"), [])[0]
    assert (rows + 0).eval(x=peak_at_the_end(2050, "float16"))[0].asnumpy().item() == 2049


def test_past_the_whole_numbers_of_float32():
    assert peak_at_the_end(2**24 + 2, "float32").argmax(axis=1).asnumpy().item() == 2**24 + 1
    flat = mx.nd.ravel_multi_index(mx.nd.array([[4999], [4999]]), shape=(5000, 5000))
    assert flat.asnumpy().item() == 5000 * 5000 - 1


def test_a_matching_names_the_exact_column():
    by_row, _ = mx.nd.contrib.bipartite_matching(peak_at_the_end(2050, "float16"), threshold=0.5)
    assert by_row.asnumpy().item() == 2049


def test_a_dtype_that_is_asked_for_and_too_narrow_is_refused():
    data = peak_at_the_end(2050, "float16")
    for call in (
        lambda: mx.nd.argmax(data, axis=1, out=mx.nd.zeros(1, dtype="float16")),
        lambda: mx.nd.argsort(data, dtype="float16"),
        lambda: mx.nd.topk(data, dtype="float16"),
    ):
        with pytest.raises(mx.MXNetError, match="float16"):
            call()
    assert mx.nd.topk(data).asscalar() == mx.nd.argsort(data)[0, -1].asscalar() == 2049
