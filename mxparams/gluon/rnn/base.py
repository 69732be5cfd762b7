"""What all recurrent cells have in common."""

from collections.abc import Callable
from typing import Any

from mxparams import ndarray
from mxparams._frontend.array_kinds import as_default_kind
from mxparams._frontend.wrapper import Unwrapping
from mxparams.gluon.block import Block, HybridBlock
from mxparams.gluon.errors import expect
from mxparams.gluon.nn import LeakyReLU
from mxparams.gluon.rnn.timeline import Timeline

Step = tuple[Any, Any]  # the output, and the list of states


class RecurrentCell(Block, Unwrapping, methods="unroll"):
    """One step of a recurrent network: `output, states = cell(input, states)`."""

    def __init__(self, prefix: str | None = None, params: Any = None) -> None:
        super().__init__(prefix, params)
        self._modified = False  # whether a ModifierCell has taken it over
        self.reset()

    def reset(self) -> None:
        """Get ready for a new sequence."""
        self._counter = self._init_counter = -1  # they number the names of steps and of states
        for child in self._children.values():
            if isinstance(child, RecurrentCell):
                child.reset()

    def state_info(self, batch_size: int = 0) -> list[Any]:
        """For each state, a dict with its `shape` and `__layout__`."""
        raise NotImplementedError(f"{type(self).__name__} must define state_info")

    def begin_state(self, batch_size: int = 0, func: Callable = ndarray.zeros, **kwargs: Any) -> list[Any]:
        """The states before the first step, each made by `func(name=..., shape=..., **kwargs)`."""
        self._expect_unmodified()
        options = [(info or {}) | kwargs for info in self.state_info(batch_size)]
        return [as_default_kind(func(name=self._next_state_name(), **each)) for each in options]

    def forward(self, inputs: Any, states: Any, *args: Any) -> Any:
        self._counter += 1
        return super().forward(inputs, states, *args)

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: Any = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Any = None,
    ) -> Step:
        """The outputs of `length` steps, and the last states.

        inputs: an array in `layout`, or a list with an array for each step.
        merge_outputs: whether the outputs are one array or a list. None gives whichever is at hand.
        valid_length: the length of each sample. Later outputs are 0, and later steps leave the states alone.
        """
        self.reset()
        timeline = Timeline(length, inputs, layout, valid_length)
        options = dict(layout=layout, merge_outputs=merge_outputs, valid_length=valid_length)
        outputs, states = self._run(timeline, inputs, begin_state, options)
        return timeline.in_form(outputs, merge_outputs), states

    def _run(self, timeline: Timeline, inputs: Any, states: Any, options: dict[str, Any]) -> Step:
        """The work of `unroll`. `options` are for the `unroll` of cells inside this one."""
        outputs, history = [], []
        states = timeline.first_states(self, states)
        for step in timeline.steps(inputs):
            output, states = self(step, states)
            outputs.append(output)
            history.append(states)
        return timeline.masked(outputs), timeline.last_states(history)

    def _get_activation(self, F: Any, inputs: Any, activation: Any, **kwargs: Any) -> Any:
        """Apply an activation given as a name, a layer or a function."""
        if isinstance(activation, str):
            return F.Activation(inputs, activation, **kwargs)
        if isinstance(activation, LeakyReLU):
            return F.LeakyReLU(inputs, slope=activation._alpha, **kwargs)
        return activation(inputs) if isinstance(activation, Block) else activation(inputs, **kwargs)

    def _next_state_name(self) -> str:
        self._init_counter += 1
        return f"{self.prefix}begin_state_{self._init_counter}"

    def _expect_unmodified(self) -> None:
        expect(not self._modified, f"{self.name} is wrapped in a modifier cell, so use that one in its place")


class HybridRecurrentCell(RecurrentCell, HybridBlock):
    """A cell that defines `hybrid_forward(F, inputs, states, ...)`, and so can be traced."""
