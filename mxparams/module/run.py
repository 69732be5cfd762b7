"""One call of `fit`: its steps, and what the Triggers make of the pauses between them."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from mxparams._formats.files import FilePath
from mxparams.io.naming import with_names
from mxparams.module import measuring
from mxparams.ops.errors import InvalidType, InvalidValue, require
from mxparams.training import Progress, Trigger, initial_state
from mxparams.training.train_state import EPOCH, LOSS, NEVAL, RECORDS, SCORE, first_value


@dataclass
class Plan:
    """The options of `fit` that say when to stop, validate and save."""

    begin_epoch: int
    num_epoch: int | None
    end_when: Any
    validate_when: Any
    checkpoint_prefix: FilePath | None
    checkpoint_when: Any
    resume: bool
    progress: bool | None
    validation_metric: Any

    def __post_init__(self) -> None:
        for name, trigger in self.triggers.items():
            lacks_brackets = getattr(Trigger, getattr(trigger, "__name__", ""), None) is trigger
            if lacks_brackets or not callable(trigger):
                raise InvalidType(
                    f"fit: {name} must be a Trigger, such as Trigger.maxEpoch(3), not {trigger!r}"
                )
        require(
            self.num_epoch is not None or self.end_when is not None,
            "fit needs num_epoch, the epoch before which to stop, or a Trigger as end_when",
        )
        require(
            self.checkpoint_prefix is not None or (self.checkpoint_when is None and not self.resume),
            "fit: checkpoint_when and resume need a checkpoint_prefix",
        )

    @property
    def triggers(self) -> dict[str, Any]:
        """Those that were given, by name."""
        names = "end_when", "validate_when", "checkpoint_when"
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


class Run:
    """Drives a module that is ready to train."""

    def __init__(self, module: Any, plan: Plan, train_data: Any, eval_data: Any, metric: Any) -> None:
        self.module, self.plan, self.state, self.metric = module, plan, module.train_state, metric
        self.train_data, self.eval_data = train_data, eval_data
        self.following: Any = None  # the batch that was read ahead; None between epochs
        self.nbatch = 0  # of that batch
        self.batches: Iterator[Any] = iter(())
        self._is_watched = bool(plan.triggers) or plan.checkpoint_prefix is not None
        require(
            plan.validate_when is None or eval_data is not None or self.state.team.size > 1,
            "fit: validate_when needs eval_data",
        )

        fresh = initial_state() | {EPOCH: plan.begin_epoch + 1}
        restarting = (EPOCH, RECORDS) if plan.begin_epoch else (EPOCH, RECORDS, NEVAL, LOSS, SCORE)
        for entry in restarting:
            self.state.set(entry, fresh[entry])
        for trigger in plan.triggers.values():
            if isinstance(trigger, Trigger):
                trigger._begin_run(self.state)
                if trigger._reads(LOSS):
                    measuring.require_loss(module._parts(), metric)
                if trigger._reads(SCORE) and eval_data is not None:
                    measuring.require_score(plan.validation_metric)
        self._saver: Any = None
        if plan.checkpoint_prefix is not None:
            from mxparams._resume.fit import Saver

            self._saver = Saver(self, plan.checkpoint_prefix)
        if plan.resume:
            self._saver.resume()
        self.finished = self._is_over()
        shown = plan.progress if self.state.team.rank == 0 else False
        self.progress = Progress(self.state, _batches_in(train_data), shown)

    def epochs(self) -> Iterator[int]:
        """The epochs, from 0, for as long as the run goes on."""
        while not self.finished:
            yield self.state[EPOCH] - 1

    def steps(self, monitor: Any, sparse_row_id_fn: Callable | None) -> Iterator[tuple[int, Any, bool]]:
        """Train on each batch of the epoch, then yield its number, itself and whether it was the last."""
        module, state = self.module, self.state
        if self.following is None:
            self.metric.reset()
            self.batches = iter(self.train_data)
            self.following, self.nbatch = next(self.batches, None), 0
            require(
                self.following is not None,
                "fit: train_data gave no batch; it is empty, or was used up and not reset",
            )
        if sparse_row_id_fn is not None:
            module.prepare(self.following, sparse_row_id_fn=sparse_row_id_fn)
        state.restart_clock()
        while (batch := self.following) is not None and not self.finished:
            if monitor is not None:
                monitor.tic()
            self._train_on(batch)
            self.following = next(self.batches, None)  # no sooner: an iterator may reuse the batch's arrays
            if self.following is not None:
                module.prepare(self.following, sparse_row_id_fn=sparse_row_id_fn)
            if monitor is not None:
                monitor.toc_print()
            self.nbatch += 1
            self.progress.update(self.nbatch)
            yield self.nbatch - 1, batch, self.following is None

    def settle_loss(self, results: Sequence[tuple[str, Any]]) -> None:
        """Fix the loss at an epoch's end, from the metric's `results` where they hold it."""
        source = measuring.loss_metric(self.metric, self.module._parts())
        is_first = source is next(measuring.leaves(self.metric), None)
        self.state.settle_loss(first_value(results) if is_first else None)

    def skip(self, count: int) -> None:
        """Start the epoch's batches, and pass over some."""
        self.batches = iter(self.train_data)
        self.following = next(islice(self.batches, count, None), None)

    def _train_on(self, batch: Any) -> None:
        module, state = self.module, self.state
        before, batch = state[NEVAL], with_names(batch, self.train_data)
        module.forward_backward(batch)
        module.update()
        module._measure_batch(self.metric, batch)
        if state[NEVAL] == before:  # a module of the user's own, which does not keep the state
            state.end_step(measuring.records_in(batch, self.train_data.provide_data or ()))
            measuring.note_metric(state, self.metric, module._parts())
        if state.team.size > 1:
            state.set(LOSS, state.team.mean(state[LOSS], "averaging the loss"))
        elif self._is_watched:
            state.settle_loss()  # before a callback can reset the metric

    def pause(self, validate: Callable[[bool], Any]) -> None:
        """After a step: validate, save and decide whether to stop. `validate(in mid-epoch)` gives results."""
        between_epochs = self.following is None
        if between_epochs:
            self.state.report(epoch_end=True)
        elif not self._is_watched:
            return
        if self._fires(self.plan.validate_when, between_epochs):
            self._validate(validate, between_epochs)
        if self._saver is None:
            self.finished = self._is_over()
            return
        due = self._fires(self.plan.checkpoint_when, between_epochs)
        triggers = self._saver.trigger_memories()  # a resumed run asks end_when again
        self.finished = self._is_over()
        if due or self.finished:
            self._saver.save(triggers)
            self.state.restart_clock()

    def metric_for_validation(self, wanted: Any, in_mid_epoch: bool) -> Any:
        """The metric to validate with. In mid-epoch, the training metric must keep its sums."""
        return copy.deepcopy(wanted) if in_mid_epoch and wanted is self.metric else wanted

    def _validate(self, validate: Callable[[bool], Any], between_epochs: bool) -> None:
        score = None
        if self.eval_data is not None:
            if self.eval_data is self.train_data and not between_epochs:
                raise InvalidValue("fit: to validate in mid-epoch, eval_data must be an iterator of its own")
            score = first_value(validate(not between_epochs))
        self.state.report(score=score)
        self.state.restart_clock()

    def _is_over(self) -> bool:
        last = self.plan.num_epoch
        return self._fires(self.plan.end_when, False) or (last is not None and self.state[EPOCH] > last)

    def _fires(self, trigger: Any, default: bool) -> bool:
        if trigger is None:
            return default
        if self.state.team.size == 1:
            return bool(trigger(self.state))
        # Rank 0 decides: a Trigger that reads a clock might answer differently elsewhere.
        return bool(self.state.team.numbers([bool(trigger(self.state))], "asking a Trigger")[0][0])


def _batches_in(data: Any) -> int | None:
    """The length of an epoch, if the iterator's attributes tell."""
    records, size = getattr(data, "num_data", None), getattr(data, "batch_size", None)
    if not (isinstance(records, int | np.integer) and isinstance(size, int | np.integer) and size > 0):
        return None
    pads = getattr(data, "last_batch_handle", "pad") == "pad"
    return math.ceil(records / size) if pads else int(records // size)
