import json
import math

import pytest

from mxparams import MXNetError, StateEntry, Trigger
from mxparams.training import initial_state


def answers(trigger, key, *values):
    found = [trigger({key: value}) for value in values]
    assert all(type(answer) is bool for answer in found)
    return found


def test_entries_are_bigdls_strings():
    assert {entry.name: entry for entry in StateEntry} == {
        "EPOCH": "epoch",
        "NEVAL": "neval",
        "RECORDS_PROCESSED": "recordsProcessedThisEpoch",
        "LOSS": "Loss",
        "SCORE": "score",
        "LEARNING_RATE": "LearningRate",
        "THROUGHPUT": "Throughput",
        "PARALLELISM": "parallelism",
        "NUM_FINISHED_MODELS": "numFinishedModel",
        "IS_GRADIENT_UPDATED": "isGradientUpdated",
    }
    assert json.dumps({StateEntry("Loss"): 1}) == '{"Loss": 1}'


def test_the_first_state():
    state = initial_state()
    assert set(state) == set(StateEntry)
    assert [state[key] for key in ("epoch", "neval", "Loss", "score")] == [1, 1, math.inf, 0]


def test_each_trigger_at_its_edge():
    assert answers(Trigger.everyEpoch(), "epoch", 1, 1, 2, 2, 3) == [False, False, True, False, True]
    assert answers(Trigger.severalIteration(3), "neval", 0, 2, 3, 4, 6) == [False, False, True, False, True]
    assert answers(Trigger.maxEpoch(2), StateEntry.EPOCH, 2, 3) == [False, True]
    assert answers(Trigger.maxIteration(2), "neval", 2, 3) == [False, True]
    assert answers(Trigger.maxScore(0.5), "score", 0.5, 0.6, math.nan) == [False, True, False]
    assert answers(Trigger.minLoss(0.5), "Loss", 0.5, 0.4, math.nan) == [False, True, False]


def test_joined_triggers_ask_both_sides():
    both, either = Trigger.maxEpoch(2) & Trigger.everyEpoch(), Trigger.maxEpoch(2) | Trigger.everyEpoch()
    assert answers(both, "epoch", 1, 2, 3, 3) == [False, False, True, False]
    assert answers(either, "epoch", 1, 2, 2, 3, 3) == [False, True, False, True, True]
    assert (
        repr(either & Trigger.minLoss(1))
        == "(Trigger.maxEpoch(2) | Trigger.everyEpoch()) & Trigger.minLoss(1.0)"
    )


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: Trigger.severalIteration(0), "at least 1"),
        (lambda: Trigger.maxEpoch(1.5), "whole number"),
        (lambda: Trigger.minLoss(math.nan), "NaN"),
        (lambda: Trigger.minLoss(1)({"loss": 0}), "needs 'Loss'"),
    ],
)
def test_bad_input_is_named(act, words):
    with pytest.raises(MXNetError, match=words):
        act()
