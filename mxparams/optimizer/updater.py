"""`Updater`: an optimizer together with the state of each weight."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from numbers import Real
from typing import Any

from mxparams._formats.states import appendix
from mxparams._frontend.wrapper import unwrapping
from mxparams.context import Context
from mxparams.executor.pending import pending, wait_for
from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidType, kind_of, require
from mxparams.ops.optim.update import one_step
from mxparams.optimizer import saving
from mxparams.optimizer.base import Index, Optimizer

Member = tuple[Index, NDArray, NDArray, Any]  # an index, its weight, the gradient and the state


class Updater:
    """Called as `updater(index, grad, weight)`, or with three lists, it updates the weights in place."""

    _size = 0  # of all the weights that it has met

    def __init__(self, optimizer: Any) -> None:
        self.optimizer = optimizer
        self.states: dict[Index, Any] = {}
        self.states_synced: dict[Index, bool] = {}  # False until a loaded state is on its weight's device
        self.aggregate_updates = optimizer.aggregate_num > 0
        self._appendix: dict[str, Any] = {}  # of the states last loaded

    @unwrapping
    def __call__(self, index: Index, grad: Any, weight: Any) -> None:
        if not isinstance(index, list | tuple):
            members = [self._member(index, weight, grad)]
        elif len(index) == len(grad) == len(weight):
            members = list(map(self._member, index, weight, grad))
        else:
            raise InvalidType(
                f"{len(index)} indices, {len(grad)} gradients and {len(weight)} weights do not pair up"
            )
        if members:
            self.optimizer._set_current_context(members[0][1].context.device_id)
        with self._launching(members), one_step(self._size):
            if self.aggregate_updates:
                self._update_in_groups(members)
            else:
                for member in members:
                    self.optimizer.update_multi_precision(*member)

    def _launching(self, members: Sequence[Member]) -> AbstractContextManager[None]:
        """On a GPU, many weights share a launch, provided that nothing can look at one before the end."""
        # A subclass may do anything between two updates, so it does not inherit the mark.
        is_single_rule = vars(type(self.optimizer)).get("_single_rule")
        if len(members) < 2 or not is_single_rule or self.optimizer.multi_precision:
            return nullcontext()
        specs = [array._spec for _, weight, grad, _ in members for array in (weight, grad)]
        are_distinct = len({id(weight._data) for _, weight, _, _ in members}) == len(members)
        if are_distinct and all(spec.device.kind == "cuda" and spec.storage == "default" for spec in specs):
            from mxparams.ops.kernels.cuda.updates import together

            return together()
        return nullcontext()

    def _member(self, index: Index, weight: NDArray, grad: NDArray) -> Member:
        if not isinstance(weight, NDArray):
            raise InvalidType(f"the weight {index!r} must be an NDArray, not {kind_of(weight)}")
        if pending:  # a step that lacks a device must not be queued, to meet the next batch
            wait_for(grad)
        if weight._is_numpy:  # optimizers, users' too, are written for classic arrays
            weight, grad = weight.as_nd_ndarray(), grad.as_nd_ndarray()
        if isinstance(index, bytes):
            index = index.decode()
        if index not in self.states or not self.states_synced.get(index):
            self.states[index] = (
                self.sync_state_context(self.states[index], weight.context)
                if index in self.states
                else self.optimizer.create_state_multi_precision(index, weight)
            )
            self.states_synced[index] = True
            self._size += weight.size
        return index, weight, grad, self.states[index]

    def _update_in_groups(self, members: Sequence[Member]) -> None:
        by_dtype = defaultdict(list)
        for member in members:
            by_dtype[member[1].dtype].append(member)
        size = max(self.optimizer.aggregate_num, 1)
        for alike in by_dtype.values():
            for start in range(0, len(alike), size):
                self.optimizer.update_multi_precision(*zip(*alike[start : start + size]))

    def sync_state_context(self, state: Any, context: Context) -> Any:
        """The state with all its arrays on a device."""
        if isinstance(state, list | tuple):
            moved = [self.sync_state_context(part, context) for part in state]
            return moved if isinstance(state, list) else tuple(moved)
        return state.as_in_context(context) if isinstance(state, NDArray) else state

    def get_states(self, dump_optimizer: bool = False) -> bytes:
        """The states, and the optimizer if asked, as the bytes of a `.states` file that MXNet reads too."""
        optimizer = self.optimizer
        if dump_optimizer:
            return saving.dumps((self.states, optimizer))
        counts = optimizer._update_counts() if isinstance(optimizer, Optimizer) else {}
        if not (counts := {index: counts[index] for index in self.states if index in counts}):
            return saving.dumps(self.states)
        stepper = optimizer._stepper()
        running = {name: getattr(stepper, name) for name in stepper._running}
        return saving.dumps(self.states) + appendix({"counts": counts, "running": running})

    def set_states(self, states: bytes) -> None:
        """Take over what `get_states` gave, here or in MXNet. No code that the bytes name is run."""
        found, extra = saving.loads_with_appendix(states, self.optimizer)
        table, optimizer = found if isinstance(found, tuple) and len(found) == 2 else (found, self.optimizer)
        require(
            isinstance(table, dict) and hasattr(optimizer, "update_multi_precision"),
            f"these are no optimizer states: they hold {kind_of(found)}",
        )
        counts, running = extra.get("counts", {}), extra.get("running", {})
        require(_holds_numbers(counts) and _holds_numbers(running), "damaged: its counts are no numbers")
        if isinstance(optimizer, Optimizer):
            if optimizer is not self.optimizer:  # its counts are by device, and the devices may be others now
                counts = optimizer._update_counts()
            optimizer._resume_counts(counts)
            stepper = optimizer._stepper()
            vars(stepper).update({name: running[name] for name in stepper._running if name in running})
        self._appendix, self._size = extra, 0
        self.states, self.optimizer, self.states_synced = table, optimizer, dict.fromkeys(table, False)
        self.aggregate_updates = optimizer.aggregate_num > 0


def _holds_numbers(table: Any) -> bool:
    return isinstance(table, dict) and all(isinstance(value, Real) for value in table.values())


def get_updater(optimizer: Any) -> Updater:
    """A function `(index, grad, weight)` that runs the optimizer and keeps its states."""
    return Updater(optimizer)
