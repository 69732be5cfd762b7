"""The manual's examples run, and what is derived from the declarations is current."""

import re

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
