"""The names that star imports hand on mean the same as in MXNet."""

from mxparams._porting.star_imports import HANDED_ON
from tests.processes import run_python

WANTED = {path: [entry.split()[-1].split(".")[-1] for entry in HANDED_ON[path]] for path in HANDED_ON}
PROGRAM = f"""
for path, names in {WANTED}.items():
    given = {{}}
    exec(f"from mxnet.{{path}} import *", given)
    for name in names:
        meaning = "callable" if callable(given[name]) else getattr(given[name], "__name__", given[name])
        print(path, name, str(meaning).replace("mxparams", "mxnet"))
"""


def test_each_name_stands_for_the_same_thing(run_mxnet):
    ours = run_python("-c", f"import mxparams; mxparams.install(){PROGRAM}")
    assert ours.splitlines() == run_mxnet(PROGRAM).splitlines()
