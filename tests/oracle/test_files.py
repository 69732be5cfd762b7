"""Each kind of file goes to MXNet, which checks it and saves it again, and comes back."""

import numpy as np

import mxparams as mx
from mxparams._formats import params, states
from tests.formats import cases
from tests.formats.stand_ins import CLASSES, PATHS

PRELUDE = "import mxnet as mx, numpy as np\nfrom tests.formats import cases\n"


def test_arrays(run_mxnet, tmp_path):
    mx.nd.save(tmp_path / "ours", cases.dense_arrays(mx))
    script = """
arrays = mx.nd.load("ours")
assert all(np.array_equal(arrays[name].asnumpy(), values) for name, values in cases.DENSE.items())
mx.nd.save("theirs", arrays)
"""
    run_mxnet(PRELUDE + script, cwd=tmp_path)
    for name, array in mx.nd.load(tmp_path / "theirs").items():
        np.testing.assert_array_equal(array.asnumpy(), cases.DENSE[name], strict=True)
    assert (tmp_path / "theirs").read_bytes() == (tmp_path / "ours").read_bytes()


def test_sparse_records(run_mxnet, tmp_path):
    rows = params.Record(cases.MATRIX[[0, 2]], (4, 3), "row_sparse", (np.array([0, 2]),))
    csr = params.Record(
        np.float32([2, 3, 4]), (4, 3), "csr", (np.array([0, 1, 1, 3, 3]), np.array([1, 0, 2]))
    )
    params.save(tmp_path / "ours", [rows, csr])
    script = "print([(a.stype, np.array_equal(a.asnumpy(), cases.MATRIX)) for a in mx.nd.load('ours')])"
    assert run_mxnet(PRELUDE + script, cwd=tmp_path).strip() == "[('row_sparse', True), ('csr', True)]"


def test_symbols(run_mxnet, tmp_path):
    cases.network(mx).save(tmp_path / "ours")
    run_mxnet(PRELUDE + "mx.sym.load('ours').save('theirs')", cwd=tmp_path)
    assert mx.sym.load(tmp_path / "theirs").tojson() == (tmp_path / "ours").read_text("utf-8")


def test_states(run_mxnet, tmp_path):
    arrays, optimizer = states.load(cases.SAMPLES / "protocol4.states", CLASSES)
    arrays[0] = mx.nd.array([1, 2])
    array_path = "mxnet.ndarray.ndarray.NDArray"
    states.save(tmp_path / "ours", (arrays, optimizer), PATHS | {mx.nd.NDArray: array_path})
    script = """
updater = mx.optimizer.get_updater(mx.optimizer.SGD())
updater.set_states(open("ours", "rb").read())
updater(0, mx.nd.zeros(2), mx.nd.zeros(2))
open("theirs", "wb").write(updater.get_states(dump_optimizer=True))
"""
    run_mxnet(PRELUDE + script, cwd=tmp_path)
    arrays, optimizer = states.load(tmp_path / "theirs", CLASSES | {array_path: mx.nd.NDArray})
    assert (arrays[0].asnumpy().tolist(), optimizer.num_update) == ([0.5, 1], 1)


def test_records(run_mxnet, tmp_path):
    cases.write_records(mx, tmp_path / "ours.idx", tmp_path / "ours.rec")
    script = """
source = mx.recordio.MXIndexedRecordIO("ours.idx", "ours.rec", "r")
target = mx.recordio.MXIndexedRecordIO("theirs.idx", "theirs.rec", "w")
for key in reversed(source.keys):
    target.write_idx(key, source.read_idx(key) or b"")
target.close()
"""
    run_mxnet(PRELUDE + script, cwd=tmp_path)
    reader = mx.recordio.MXIndexedRecordIO(tmp_path / "theirs.idx", tmp_path / "theirs.rec", "r")
    assert [reader.read_idx(10 * n) for n in range(len(cases.RECORDS))] == cases.RECORDS
