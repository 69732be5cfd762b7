import numpy as np
import pytest

import mxparams as mx
from tests import recorded
from tests.rnn import cases


@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize("label", cases.CELLS)
def test_graph_and_outputs_are_mxnets(label, merged):
    ours, theirs = cases.run(mx, label, merged), recorded.read(cases.RECORDED)[label][merged]
    np.testing.assert_allclose(ours.pop("outputs"), theirs.pop("outputs"), 1e-4, 1e-6)
    assert ours == theirs


@pytest.mark.parametrize("mode", ["lstm", "gru", "rnn_relu", "rnn_tanh"])
def test_a_checkpoint_moves_between_fused_and_plain_cells(mode, tmp_path):
    fused = mx.rnn.FusedRNNCell(2, 2, mode, bidirectional=True)
    cells = [fused, fused.unfuse(), fused]
    modules = [cases.predictor(mx, cell, (2, cases.STEPS, 3)) for cell in cells]
    size = modules[0]._arg_params[f"{mode}_parameters"].size
    modules[0].set_params({f"{mode}_parameters": mx.nd.random.uniform(-1, 1, size)}, {})
    for index in (0, 1):
        mx.rnn.do_rnn_checkpoint(cells[index], tmp_path / "net")(
            0, modules[index].symbol, *modules[index].get_params()
        )
        modules[index + 1].set_params(*mx.rnn.load_rnn_checkpoint(cells[index + 1], tmp_path / "net", 1)[1:])
        np.testing.assert_allclose(*(cases.outputs_of(mx, modules[i]) for i in (0, index + 1)), 1e-4, 1e-6)


def test_sentences_are_numbered_and_bucketed():
    coded, vocab = mx.rnn.encode_sentences(["ab", "bca", "ca", "abcab"], invalid_label=0, start_label=0)
    assert (coded[:2], vocab) == ([[1, 2], [2, 3, 1]], {"\n": 0, "a": 1, "b": 2, "c": 3})
    assert mx.rnn.encode_sentences(["axy"], vocab, invalid_label=0, unknown_token="?")[0] == [[1, 4, 4]]

    batches = mx.rnn.BucketSentenceIter(coded, 1, buckets=[2, 4], invalid_label=0, layout="TN")
    found = [(b.bucket_key, *(x.asnumpy()[:, 0].tolist() for x in b.data + b.label)) for b in batches]
    assert sorted(found) == [(2, [1, 2], [2, 0]), (2, [3, 1], [1, 0]), (4, [2, 3, 1, 0], [3, 1, 0, 0])]


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: mx.rnn.FusedRNNCell(2, mode="elman"), "mode .* 'elman'"),
        (lambda: mx.rnn.FusedRNNCell(2)(mx.sym.var("x"), []), "call unroll"),
        (lambda: mx.rnn.GRUCell(2).unroll(3, [mx.sym.var("x")]), "length is 3"),
        (lambda: mx.rnn.GRUCell(2).unpack_weights({}), "gru_i2h_weight"),
        (lambda: mx.rnn.encode_sentences(["a"], {}), "'a' is not in vocab"),
    ],
)
def test_bad_input_is_named(act, words):
    with pytest.raises(mx.MXNetError, match=words):
        act()


@pytest.mark.parametrize("kind", [mx.rnn.ConvRNNCell, mx.rnn.ConvLSTMCell, mx.rnn.ConvGRUCell])
def test_channels_last_cells_compute_what_channels_first_ones_do(kind):
    def outputs(layout):
        order = ["NCHW".index(letter) for letter in layout]
        shape = tuple(np.take((2, 3, 6, 5), order).tolist())
        steps, _ = kind(shape, 4, conv_layout=layout).unroll(2, [mx.sym.var("x")] * 2)
        executor, rng = steps[-1].simple_bind(mx.cpu(), x=shape), np.random.default_rng(0)
        for array in executor.arg_arrays:
            if array.ndim == 4:
                drawn = rng.normal(0, 0.3, np.take(array.shape, np.argsort(order)))
                array[:] = drawn.transpose(order)
        return executor.forward()[0].asnumpy().transpose(np.argsort(order))

    np.testing.assert_allclose(outputs("NHWC"), outputs("NCHW"), 1e-4, 1e-5)
