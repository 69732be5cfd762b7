"""Each check of `test_utils` passes on what is right, and fails on what is wrong."""

import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from scipy import stats

import mxparams as mx
from mxparams import test_utils as checks

X = np.array([[0.5, -1.0], [2.0, 1.5]])


@pytest.fixture(autouse=True)
def _seeded():
    np.random.seed(0)


def test_tolerances_follow_the_dtype():
    checks.assert_almost_equal(mx.nd.array(X), X + 5e-4)
    with pytest.raises(AssertionError, match="4 of 4 elements differ"):
        checks.assert_almost_equal(X, X + 5e-4)
    with pytest.raises(AssertionError, match=r"at \[0\]: a is nan"):
        checks.assert_almost_equal([np.nan], [np.nan])
    with pytest.raises(AssertionError, match="shapes differ"):
        checks.assert_almost_equal(np.ones(2), np.ones((1, 2)), use_broadcast=False)
    checks.assert_almost_equal_ignore_nan(np.array([np.nan, 1]), np.array([0.0, 1]))
    checks.assert_almost_equal_with_err(np.arange(4), np.array([0, 1, 2, 9]), etol=0.25)
    assert not checks.almost_equal(X, X + 1e-3)


def test_graph_checks():
    x = mx.sym.var("x")
    checks.check_symbolic_forward(x * x, [X], [X * X])
    for request in ("write", "add", "null"):
        checks.check_symbolic_backward(x * x, [X], [np.ones_like(X)], [2 * X], grad_req=request)
    checks.check_numeric_gradient(x * x, [X], rtol=1e-2)
    with pytest.raises(AssertionError):
        checks.check_symbolic_forward(x * x, [X], [X])
    with pytest.raises(AssertionError):
        checks.check_symbolic_backward(x * x, [X], [np.ones_like(X)], [X])
    with pytest.raises(AssertionError, match="numeric gradient of x"):
        checks.check_numeric_gradient(x * mx.sym.BlockGrad(x), [X], rtol=1e-2)
    assert checks.simple_forward(-x, x=X).tolist() == (-X).tolist()


def test_consistency():
    x = mx.sym.var("x")
    bindings = [{"ctx": mx.cpu(), "x": (2, 2), "type_dict": {"x": dtype}} for dtype in ("float16", "float64")]
    checks.check_consistency(x.tanh(), bindings)
    with pytest.raises(AssertionError):
        checks.check_consistency([x.tanh(name="y"), x.exp(name="y")], bindings)


def test_optimizers_are_compared():
    sgd = partial(mx.optimizer.SGD, momentum=0.9)
    checks.compare_optimizer(sgd(), sgd(), [(2,), (3,)], "float32", ntensors=2)
    with pytest.raises(AssertionError):
        checks.compare_optimizer(sgd(), sgd(wd=0.5), (2, 3), "float32")


def test_distributions_are_told_apart():
    buckets, probs = checks.gen_buckets_probs_with_ppf(stats.norm.ppf, 5)
    checks.verify_generator(np.random.randn, buckets, probs, 2000)
    checks.verify_generator(lambda n: np.random.randint(0, 2, n), [0, 1], [0.5, 0.5], 2000)
    with pytest.raises(AssertionError):
        checks.verify_generator(lambda n: 1.3 * np.random.randn(n), buckets, probs, 2000)
    assert [checks.mean_check(np.random.randn, mu, 1, 2000) for mu in (0, 0.2)] == [True, False]
    assert [checks.var_check(np.random.randn, sigma, 2000) for sigma in (1, 1.2)] == [True, False]


def test_scaffolding():
    with checks.environment({"MXPARAMS_TRIAL": "1", "PATH": None}):
        assert (os.environ["MXPARAMS_TRIAL"], os.environ.get("PATH")) == ("1", None)
    assert ("MXPARAMS_TRIAL" in os.environ, "PATH" in os.environ) == (False, True)
    tries = iter([False, True, False, False])

    @checks.retry(2)
    def chancy():
        assert next(tries)

    chancy()
    checks.assert_exception(chancy, AssertionError)
    with pytest.raises(AssertionError, match="did not raise"):
        checks.assert_exception(int, AssertionError)
    x = mx.nd.ones((2, 2))
    assert (checks.same_array(x, x.detach()), checks.same_array(x, x.copy())) == (True, False)


def test_a_download_is_whole_or_absent(tmp_path, monkeypatch):
    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", "5")
            self.end_headers()
            self.wfile.write(b"whole" if self.path == "/good.bin" else b"cu")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        path = checks.download(f"{base}/good.bin", dirname=str(tmp_path / "new"))
        with pytest.raises(mx.MXNetError, match=r"cannot download .*/cut.bin.* put that file at .*good.bin"):
            checks.download(f"{base}/cut.bin", path, overwrite=True, retries=1)
        server.shutdown()
    assert checks.download(f"{base}/good.bin", path) == path
    assert [(file.name, file.read_bytes()) for file in (tmp_path / "new").iterdir()] == [
        ("good.bin", b"whole")
    ]


def test_overlapping_views_of_equal_values_are_not_the_same_array(ctx):
    ones = mx.nd.ones(4, ctx)
    assert checks.same_array(ones[1:3], ones[1:3])
    assert not checks.same_array(ones[0:2], ones[1:3])
