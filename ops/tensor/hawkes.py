"""The likelihood of event sequences under Hawkes processes."""

from types import SimpleNamespace

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS, INT32
from mxparams.ops.facts import Dtypes, Shapes
from mxparams.ops.registry import operator
from mxparams.ops.tensor.indexing import positions


@operator("_contrib_hawkesll")
class HawkesLogLikelihood(Operator):
    """The log-likelihood of each sequence of events, and the processes' memory at `max_time`.

    Each mark has its own process, of intensity `lda + alpha * beta * memory`. The memory starts as
    `state`, decays at the rate `beta`, and gains 1 with each event. `lags` are the times between events.
    Only the likelihood has a gradient, and only for lda, alpha and beta.
    """

    accepts = FLOATS
    widens_half = True
    index_inputs = ("state", "lags", "marks", "valid_length", "max_time")

    def list_outputs(self) -> tuple[str, ...]:
        return ("output", "out_state")

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.same("lda", "state")
        sequences, kinds = shapes.of_rank("lda", 2)
        shapes.alpha = shapes.beta = (kinds,)
        shapes.valid_length = shapes.max_time = shapes.out = (sequences,)
        shapes.outputs[1] = (sequences, kinds)
        shapes.lags = (sequences, shapes.of_rank("lags", 2)[1])
        shapes.same("lags", "marks")

    def infer_dtype(self, dtypes: Dtypes) -> None:
        dtypes.same(*(name for name in self.input_names if name != "marks"), "outs")
        if dtypes.peek("marks") is None:
            dtypes.marks = INT32

    def forward(
        self,
        xp: Backend,
        lda: Array,
        alpha: Array,
        beta: Array,
        state: Array,
        lags: Array,
        marks: Array,
        valid_length: Array,
        max_time: Array,
        *,
        memo: SimpleNamespace,
    ) -> tuple[Array, Array]:
        valid = xp.arange(lags.shape[1]) < valid_length[:, None]
        lags = xp.where(valid, lags, 0)
        marks = positions(xp, xp.where(valid, marks, 0), len(alpha), "raise", "marks")

        def apply_decay(memory: Array, slope: Array, lag: Array) -> tuple[Array, Array]:
            decay = xp.exp(-beta * lag[:, None])
            return memory * decay, (slope - lag[:, None] * memory) * decay

        # The derivatives are carried along, `slope` being that of the memory for beta.
        memory, gained = state, state.copy()
        slope, logarithms, of_lda, of_alpha, of_beta = (xp.zeros_like(state) for _ in range(5))
        for step in range(lags.shape[1]):
            memory, slope = apply_decay(memory, slope, lags[:, step])
            event = (marks[:, step, None] == xp.arange(len(alpha))) & valid[:, step, None]
            intensity = xp.where(event, lda + alpha * beta * memory, 1)
            logarithms += xp.log(intensity)
            weight = event / intensity
            of_lda += weight
            of_alpha += weight * beta * memory
            of_beta += weight * alpha * (memory + beta * slope)
            memory += event
            gained += event
        memory, slope = apply_decay(memory, slope, max_time - lags.sum(axis=1))

        # Integrated over time, the memory's part of the intensity is alpha times all that has decayed.
        spent, duration = gained - memory, max_time[:, None]
        memo.derivatives = (of_lda - duration, of_alpha - spent, of_beta + alpha * slope)
        return (logarithms - lda * duration - alpha * spent).sum(axis=1), memory

    def backward(self, grad: Array, memo: SimpleNamespace) -> list[Array]:
        return [grad[:, None] * slope for slope in memo.derivatives]
