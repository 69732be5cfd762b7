"""Real processes are killed, also while they save, and end where a straight run does."""

import signal

import pytest

from tests.training.launching import bits, outcome, train

# What kills a process, and the iterations that have a whole checkpoint afterwards. Saves come after 2, 4, 5,
# 8 and 11 iterations, and each renames two files.
KILLS = [
    (["kill", 1], []),
    (["kill", 3], [2]),
    (["rename", 1], [2]),
    (["rename", 4], [2, 4]),
    (["kill", 10], [2, 4, 5, 8]),
]


@pytest.mark.parametrize(
    ("kind", "kills"), [("module", KILLS), ("trainer", [(["rename", 4], [2]), KILLS[-1]])]
)
def test_a_run_that_is_killed_again_and_again_equals_a_straight_one(kind, kills, tmp_path):
    settings = {"kind": kind, "noisy": True, "kvstore": "local"}
    for fault, whole in kills:
        done = train(tmp_path / "killed", fault=fault, **settings)
        assert done.returncode == -signal.SIGKILL, done.stderr
        assert sorted(int(path.stem[-4:]) for path in tmp_path.glob("*.params")) == whole
    (resumed,), (straight,) = (outcome(tmp_path / name, **settings) for name in ("killed", "straight"))
    assert straight["neval"] == 13
    assert bits(resumed) == bits(straight)
