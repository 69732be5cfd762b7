import json
from pathlib import Path

import pytest

import mxparams as mx
from mxparams._porting.check import cautions, sources
from mxparams._porting.check.names import meaning
from mxparams.ops.errors import Unsupported

DOCS = Path(__file__).parents[2] / "compat_docs"
HEADER = "import mxnet as mx, numpy as np\n"


@pytest.fixture
def found(command):
    """The (line, name, level) of each finding in a file with these contents."""

    def check(source, name="a.py"):
        Path(name).write_bytes(source if isinstance(source, bytes) else source.encode())
        status, lines = command("check", name, "--json")
        findings = json.loads("\n".join(lines))["findings"]
        assert status == any(finding["level"] == "unsupported" for finding in findings)
        return [((f["cell"], f["line"]) if f["cell"] else f["line"], f["name"], f["level"]) for f in findings]

    return check


def test_the_lines_and_the_summary(command):
    Path("a.py").write_text(HEADER + "mx.rtc.CudaModule('')\nnp.float_(1)\nmx.sym.Convolutoin")
    assert command("check", ".") == (
        1,
        [
            "a.py:2: mxnet.rtc.CudaModule: not supported; use cupy.RawKernel, on cupy.from_dlpack(array)",
            "a.py:3: numpy.float_: warning: removed from NumPy (now np.float64); "
            "`mxparams run` and install() restore it",
            "a.py:4: mxnet.sym.Convolutoin: not in mxparams, nor public in MXNet 1.9.1; "
            "did you mean Convolution?",
            "1 file checked: 2 unsupported in 1 file, 1 warning, 0 unresolved",
        ],
    )


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("from mxnet import np as n; n.triu(x).sum()", "mxnet.np.triu"),
        ("import mxnet.contrib.tensorrt as t; t.set_use_fp16()", "mxnet.contrib.tensorrt.set_use_fp16"),
        ("import mxnet.tvmop", "mxnet.tvmop"),
        ("from mxnet.test_utils import check_speed", "mxnet.test_utils.check_speed"),
        ("from mxnet.test_utils import *; check_speed()", "mxnet.test_utils.check_speed"),
        ("from mxnet.base import _LIB; _LIB.MXNotifyShutdown()", "mxnet.base._LIB.MXNotifyShutdown"),
        ("c = mx.nd.contrib; d = c; d.edge_id(x)", "mxnet.nd.contrib.edge_id"),
        ("f = lambda: late.rtc.CudaModule; import mxnet as late", "mxnet.rtc.CudaModule"),
        ("getattr(mx.nd, 'nothing')(x)", "mxnet.nd.nothing"),
        ("def hybrid_forward(self, G, x): G.contrib.dgl_subgraph(x)", "F.contrib.dgl_subgraph"),
        ("f = lambda: m.tvmop\ndef load(): global m; import mxnet as m", "mxnet.tvmop"),
        ("def helper(F, x): F.npx.activation(x, act_type='rel')", "F.npx.activation"),
        ("class A(mx.notebook.callback.LiveBokehChart): pass", "mxnet.notebook.callback.LiveBokehChart"),
        ("mx.sym.Activation(x, 'swish')", "mxnet.sym.Activation"),
        ("mx.nd.linalg.gemm2(x, y, transpose=True)", "mxnet.nd.linalg.gemm2"),
        ("mx.mod.Module(net, contexts=[])", "mxnet.mod.Module"),
        ("mx.np.random.poisson(1)", "mxnet.np.random.poisson"),
        ("mx.kvstore.create('dist_async')", "mxnet.kvstore.create"),
        ("net.optimize_for(x, backend='MKLDNN')", "optimize_for"),
    ],
)
def test_what_is_unsupported(found, source, name):
    assert found(HEADER + source) == [(2, name, "unsupported")]


@pytest.mark.parametrize(
    "source",
    [
        "from mxnet.contrib import quantization; from mxnet.onnx import export_model",
        "def f(mx): mx.nothing",
        "def norm(F, G): return F.T.dot(G) / F.shape[0]",
        "def f():\n for i in 0, 1:\n  if i: mx.nothing\n  mx = other()",
        "from mxnet import metric\ndef use(): metric.reset()\ndef make(): global metric; metric = other()",
        "from mxnet import error\ntry: pass\nexcept OSError as error: error.errno",
        "setattr(mx.nd, 'mine', len); mx.nd.mine(x)",
        "[mx.nothing for mx in things]; 'mx.nothing'",
        "class A:\n np = mx.np\n def f(self): np.ones(1)",
        "import torch.nn.functional as F; F.nothing(x)",
        "def hybrid_forward(self, F, x): F.array(x), F.Group(x), F.random.normal(), F._internal._plus",
        "def hybrid_forward(self, F, x):\n if F is mx.nd: F.arange(3, ctx=c)\n else: F.zeros(3, name='z')",
        "def hybrid_forward(self, F, x): F.eye(3, ctx=c) if isinstance(x, mx.nd.NDArray) else F.eye(3)",
        "def hybrid_forward(self, F, x):\n if F != mx.ndarray: return x\n return F.linspace(0, 1, 3, ctx=c)",
        "G = mx.sym if graph else mx.nd; G.arange(3, ctx=c), G.array(x), G.var('x')",
        "if eager: G = mx.ndarray\nelse: G = mx.symbol\nG.arange(3, ctx=c), G.array(x), G.var('x')",
        "mx.nd.mine = 1; mx.nd.mine.more()",
        "isinstance(x, mx.np.ndarray), getattr(mx, 'nothing', None)",
        "mx.sym.FullyConnected(x, num_hidden=n, lr_mult=2, name='a', __mood__='b', **more)",
        "mx.sym.Custom(x, op_type='mine', anything=1), mx.sym.concat(a=x, b=y, dim=1)",
        "mx.npx.set_np(); mx.np.sum(x, axis=0); mx.npx.softmax(x, axis=1); np.fromstring('1 2', sep=' ')",
        "from mxnet import *; np.ones(1), nd.ones(1)",
        "mx.base.np.nothing",
        "etree.tostring(root)",
    ],
)
def test_what_is_fine(found, source):
    assert found(HEADER + source) == []


@pytest.mark.parametrize(
    ("source", "level"),
    [
        ("try: import mxnet.tvmop\nexcept ImportError: pass", "warning"),
        ("if hasattr(mx, 'tvmop'): mx.tvmop", "warning"),
        ("if never: mx.sym.Softmax(x, prob_label=True)", "warning"),
        ("if __name__ == '__main__': mx.sym.Softmax(x, prob_label=True)", "unsupported"),
        ("np.int(1); np.int(2)", "warning"),
        ("mx.nd.LeakyReLU(x, act_type='selu'); mx.nd.LeakyReLU(x)", "warning"),
        ("getattr(mx.sym, name)", "unresolved"),
        ("from gluoncv import data, utils", "unresolved"),
    ],
)
def test_levels(found, source, level):
    assert [(line, level) for line, _, level in found(HEADER + source)] == [(2, level)]


@pytest.mark.parametrize(
    "old",
    [
        "print 'a %s' % (x,),",
        "exec code in names",
        "raise ValueError, 'a'",
        "x = 10L",
        "x = 0755",
        "x = a <> b",
        "x = ur'a'",
        "x = `a`",
        "f = lambda (a, b): a",
        "try: pass\nexcept (A, B), error: pass",
        "if x:\n\ta\n        b",
    ],
)
def test_python_2_is_reported_with_a_converter(old):
    findings = []
    sources.parsed(old, 0, findings)
    assert "2to3" in findings[0].advice


def test_a_python_2_print_that_parses_is_a_warning(found):
    assert found(f"{HEADER}if x: print >>f, x") == [(2, "Python 2", "warning")]


def test_what_does_not_parse_hides_as_little_as_possible(found):
    assert found(HEADER + "a b c\nmx.tvmop") == [
        (2, "syntax", "unresolved"),
        (3, "mxnet.tvmop", "unsupported"),
    ]
    assert found(HEADER + "mx.tvmop\nf(\n" + "a b\n" * 50)[:1] == [(2, "mxnet.tvmop", "unsupported")]
    assert found("import\xa0mxnet.tvmop") == [(1, "mxnet.tvmop", "unsupported"), (1, "syntax", "warning")]
    assert found(b"\0\1\2") == found("[", "a.ipynb") == [(1, "file", "unresolved")]


@pytest.mark.parametrize(
    ("encoding", "first_line", "warns"),
    [
        ("utf-8-sig", "#", False),
        ("gbk", "# coding: gbk", False),
        ("latin-1", "#", True),
        ("utf-16", "#", True),
    ],
)
def test_encodings(found, encoding, first_line, warns):
    findings = found(f"{first_line}\r\nimport mxnet as mx  # é\r\nmx.tvmop".encode(encoding))
    assert findings == [(1, "encoding", "warning")] * warns + [(3, "mxnet.tvmop", "unsupported")]


def test_a_notebook(found):
    sources = [
        "%matplotlib inline\n!pip install \\\n  it's\nimport mxnet as m\nm.nd.ones?\nfiles = !ls",
        "%%bash\nm.tvmop",
        "%%time\nfor x in y:\n    !echo\n    %timeit -n 3 m.tvmop",
        "  m.tvmop\n  x = (1\n  % 2)",
    ]
    cells = [{"cell_type": "markdown", "source": "m.tvmop"}]
    cells += [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    findings = found(json.dumps({"cells": cells}), "a.ipynb")
    assert findings == [(place, "mxnet.tvmop", "unsupported") for place in [(4, 4), (5, 1)]]


def test_graphs(found):
    text = mx.sym.Activation(mx.sym.var("x"), act_type="relu", name="a").tojson()
    assert found(text, "a.json") == []
    assert found(text.replace("Activation", "_contrib_edge_id"), "a.json") == [
        (9, "_contrib_edge_id", "unsupported")
    ]
    assert found(text.replace("relu", "swish"), "a.json") == [(10, "graph", "unsupported")]


def test_a_folder_is_searched_and_nothing_in_it_runs(python):
    trap = "open('ran', 'w')\nimport mxnet, json, difflib"
    files = {"json.py": trap, "difflib.py": trap, "b/c.py": trap, "b/settings.json": "{}"}
    files |= {"env/pyvenv.cfg": "", "env/a.py": "mx.tvmop", ".hidden/a.py": "mx.tvmop"}
    status, out, err = python("-m", "mxparams", "check", ".", files=files)
    assert (status, out, err) == (0, "3 files checked: nothing unsupported, 0 warnings, 0 unresolved\n", "")
    assert python("-c", "import os; print(os.path.exists('ran'))")[1] == "False\n"


def test_cautions_agree_with_the_manual_and_the_package():
    manual = (DOCS / "differences.md").read_text() + (DOCS / "numpy.md").read_text()
    for caution in cautions.DIFFERENCES:
        first = caution.names.split()[0].split(".")
        assert first[-1] in manual if first[0] != "contrib" else first[1] in manual
    for caution in cautions.DIFFERENCES + cautions.REFUSALS:
        assert all(callable(meaning(("mxnet", *name.split("."))).value) for name in caution.names.split())
    with pytest.raises(Unsupported):
        mx.kv.create("dist_async")


@pytest.mark.parametrize(
    "source",
    [
        "try: import mxnet.tvmop\nexcept: pass",
        "try: from mxnet import tvmop\nexcept Exception: pass",
        "x = mx.tvmop if hasattr(mx, 'tvmop') else None",
        "hasattr(mx, 'tvmop') and mx.tvmop",
        "if wanted and hasattr(mx, 'tvmop'): mx.tvmop",
    ],
)
def test_other_ways_to_be_ready_for_a_missing_name(found, source):
    assert found(HEADER + source) == [(2, "mxnet.tvmop", "warning")]


def test_a_call_that_neither_front_end_takes(found):
    source = "def hybrid_forward(self, F, x):\n if F is mx.nd: F.arange(3, device=c)"
    assert found(HEADER + source) == [(3, "F.arange", "unsupported")]


def test_catching_everything_around_a_program_hides_nothing(found):
    assert found(HEADER + "try: mx.tvmop\nexcept Exception: log()") == [(2, "mxnet.tvmop", "unsupported")]


def test_an_array_called_mx_is_not_mxnet(found):
    assert found("from graphs import *\nprint(mx.shape, mx.tocoo())") == []


def test_a_file_of_another_kind_gets_one_line(found):
    assert found("# Usage\nRun it with `make`.\n```\nmake\n```", "README.md") == [(1, "file", "unresolved")]
    assert found(HEADER + "mx.tvmop", "train.py.old") == [(2, "mxnet.tvmop", "unsupported")]


def test_a_file_that_is_named_twice_counts_once(command):
    Path("a.py").write_text(HEADER)
    assert command("check", ".", "./a.py")[1][0].startswith("1 file checked")


def test_a_cell_that_was_pasted_with_its_prompts(found):
    cell = {"cell_type": "code", "source": ">>> import mxnet as m\n>>> if x:\n...     m.tvmop\n..."}
    assert found(json.dumps({"cells": [cell]}), "a.ipynb") == [((1, 3), "mxnet.tvmop", "unsupported")]


@pytest.mark.parametrize(
    ("first_choice", "expected"),
    [
        ("from mxnet.metric import Accuracy", []),
        ("Accuracy = mx.metric.Accuracy", []),
        ("from plugin import Accuracy", [(3, "mxnet.gluon.metric.Accuracy", "unsupported")]),
    ],
)
def test_a_fallback_counts_only_if_it_may_run(found, first_choice, expected):
    fallback = "except (ImportError, AttributeError): from mxnet.gluon.metric import Accuracy"
    assert found(f"{HEADER}try: {first_choice}\n{fallback}") == expected


def test_a_library_is_not_told_to_check_itself(found):
    Path("gluoncv").mkdir()
    assert found("import gluoncv.data, gluonnlp", "gluoncv/a.py") == [(1, "gluonnlp", "unresolved")]


def test_a_method_that_numpy_removed(command, tmp_path):
    (tmp_path / "pack.py").write_text("record.write(encoded.tostring())")
    status, lines = command("check", "pack.py")
    assert (status, lines[0]) == (
        0,
        "pack.py:1: tostring: warning: NumPy 2.3 took it from arrays; use tobytes",
    )
