"""The manual's examples run, and what is derived from the declarations is current."""

import os
import re
import subprocess
import sys

import pytest

from tests import generated
from tests.processes import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "compat_docs").glob("*.md"))]


def blocks_of(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(blocks_of, PAGES)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(blocks_of(page)), encoding="utf-8")
    run_python("-m", "mxparams", "run", "page.py", cwd=tmp_path)


# Each line that ends in a comment must give that error, and no other line any.
CHAINS = """\
from typing import assert_type

import numpy as np

import mxparams as mx
from mxparams.javaapi import MakeLossParam, NDArray, Shape, random_uniformParam, sumParam

x, data = NDArray.ones((2, 2)), mx.sym.var("data")
assert_type(NDArray.MakeLoss(MakeLossParam(x).setGrad_scale(2).set_normalization("batch"))[0], NDArray)
assert_type(NDArray.sum(sumParam(x).set_axis(Shape([0])).setOut(x).setKeepdims(True)), list[NDArray])
assert_type(NDArray.relu(x, None), list[NDArray])
assert_type(NDArray.random_uniform(random_uniformParam().setShape((2, 2))), list[NDArray])
assert_type(mx.execute(sumParam(data)), list[mx.sym.Symbol])
assert_type(mx.execute(MakeLossParam(np.ones(2))), list[mx.nd.NDArray])
assert_type(sumParam(x).getKeepdims(), bool | None)
assert_type(mx.nd.relu(x), mx.nd.NDArray)
mx.sym.FullyConnected(data, num_hidden=2, lr_mult=0.5)
MakeLossParam(x).setNormalization("bacth")  # arg-type
sumParam(x).setAxes(0)  # attr-defined
mx.nd.reul(x)  # attr-defined
mx.nd.FullyConnected(x, x, x, num_hiden=2)  # call-arg
mx.sym.FullyConnected(data, num_hiden=2)  # call-arg
from mxparams import scala
assert_type(scala.NDArray.api.relu(scala.NDArray.ones(2))[0], scala.NDArray)
scala.NDArray.api.reul()  # attr-defined
scala.Symbol.api.Activation(act_type="rleu")  # arg-type
scala.Symbol.api.FullyConnected(num_hiden=2)  # call-arg
scala.FitParams().setBeginEpoch(1).setOptimiser(scala.SGD())  # attr-defined
"""


def test_typed_examples_pass_strict_mypy_and_typos_do_not(tmp_path):
    sources = {f"page_{page.stem}.py": "\n".join(blocks_of(page)) for page in PAGES}
    typed = re.compile(r"\wParam\(|mxparams\.scala|mx\.scala|from mxparams import .*\bscala\b")
    sources = {name: text for name, text in sources.items() if typed.search(text)} | {"chains.py": CHAINS}
    assert {"page_README.py", "page_java.py", "page_params.py"} <= sources.keys()
    for name, text in sources.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={ROOT / '.mypy_cache/strict'}"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *options, *sources],
        env={**os.environ, "MYPYPATH": str(ROOT)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    lines = enumerate(CHAINS.splitlines(), 1)
    expected = [(f"chains.py:{number}", line.split("# ")[1]) for number, line in lines if "# " in line]
    found = re.findall(r"^(\S+): error: .*\[(\S+)\]$", done.stdout, re.MULTILINE)
    assert found == expected, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(("name", "launcher"), [("legacy", ["-m", "mxparams", "run"]), ("fluent", [])])
def test_the_demo_learns_a_sparse_code(name, launcher, tmp_path):
    printed = run_python(*launcher, ROOT / f"compat_docs/examples/{name}_autoencoder.py", cwd=tmp_path)
    first, *_, last = (
        list(map(float, pair)) for pair in re.findall(r"loss (\S+)  mean activation (\S+)", printed)
    )
    assert last[0] < first[0] / 5
    assert last[1] == pytest.approx(0.1, abs=0.05)
    assert {".png", ".params"} <= {path.suffix for path in tmp_path.iterdir()}


@pytest.mark.parametrize("path", generated.FILES)
def test_generated_files_are_current(path):
    current = (ROOT / path).read_text(encoding="utf-8") == generated.FILES[path]()
    assert current, "run `make stubs`"
