"""Connectionist temporal classification: the loss of a label sequence under all its alignments."""

from typing import Any, Literal

from mxparams.ops.backend import scatter_add
from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.facts import Shapes
from mxparams.ops.loss.cross_entropy import check_classes
from mxparams.ops.nn.softmax import log_softmax, softmax
from mxparams.ops.registry import operator
from mxparams.ops.shapes import UNKNOWN
from mxparams.ops.value_checks import require_all

IMPOSSIBLE = -1e30  # stands for the logarithm of 0, so that differences never give NaN


@operator("CTCLoss", "ctc_loss", "_contrib_CTCLoss", "_contrib_ctc_loss")
class CTCLoss(Operator):
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label.

    The blank is class 0 ("first"; labels are padded with 0) or the last class (padded with -1).
    A label too long for its sample has loss 0 and no gradient.
    """

    use_data_lengths: bool = False
    use_label_lengths: bool = False
    blank_label: Literal["first", "last"] = "first"

    index_inputs = ("label", "data_lengths", "label_lengths")
    hidden_outputs = 1
    accepts = FLOATS
    widens_half = True

    def unused_inputs(self) -> tuple[str, ...]:
        return tuple(name for name in self.index_inputs[1:] if not getattr(self, f"use_{name}"))

    def list_outputs(self) -> tuple[str, ...]:
        return ("output0",)

    def infer_shape(self, shapes: Shapes) -> None:
        shapes.label = (shapes.of_rank("data", 3)[1], UNKNOWN)
        shapes.out = shapes.data_lengths = shapes.label_lengths = shapes.label[:1]
        shapes.data = (UNKNOWN, *shapes.out, UNKNOWN)

    def forward(
        self,
        xp: Backend,
        data: Array,
        label: Array,
        data_lengths: Array = None,
        label_lengths: Array = None,
        *,
        memo: Any,
    ) -> Array:
        steps, batch, classes = data.shape
        memo.durations = (
            xp.full(batch, steps) if data_lengths is None else _lengths(xp, "data", data_lengths, steps)
        )
        memo.path, memo.states = self._path(xp, label.astype(xp.int64), label_lengths, classes)
        memo.scores = xp.take_along_axis(log_softmax(xp, data, 2), memo.path[None], axis=2)
        memo.scores = xp.maximum(memo.scores, IMPOSSIBLE).astype(xp.float64)
        memo.forwards = _walk(xp, memo.scores, memo.path)

        # An alignment ends on the last label or on the blank after it.
        last = memo.forwards[memo.durations, xp.arange(batch)]
        from_end = memo.states[:, None] - xp.arange(last.shape[1])
        ends = xp.where((from_end == 1) | (from_end == 2), last, IMPOSSIBLE)
        memo.total = ends.max(axis=1) + xp.log(xp.exp(ends - ends.max(axis=1, keepdims=True)).sum(axis=1))
        memo.possible = ~(memo.total < IMPOSSIBLE / 2)
        return xp.where(memo.possible, -memo.total, 0)

    def backward(self, xp: Backend, grad: Array, data: Array, memo: Any) -> Array:
        # The way back is the same walk over each sample turned round, in time and along its path.
        steps, batch, width = memo.scores.shape
        times, samples, states = xp.arange(steps)[:, None, None], xp.arange(batch)[:, None], xp.arange(width)
        time_left, states_left = memo.durations[:, None] - 1 - times, memo.states[:, None] - 1 - states
        turned = (xp.maximum(time_left, 0), samples, xp.maximum(states_left, 0))
        backwards = _walk(xp, memo.scores[turned], memo.path[turned[1:]])[1:][turned]

        counted = (time_left >= 0) & memo.possible[:, None]
        visits = memo.forwards[1:] + backwards - memo.scores - memo.total[:, None]
        visits = xp.where(counted & (states_left >= 0), xp.exp(visits), 0).astype(data.dtype)
        result = softmax(xp, data, 2) - scatter_add(xp, data.shape, (times, samples, memo.path), visits)
        return xp.where(counted, result * grad[:, None], 0)

    def _path(self, xp: Backend, label: Array, lengths: Array, classes: int) -> tuple[Array, Array]:
        """Each label with blanks around and between its classes, and how many states that makes."""
        blank, padding = (0, 0) if self.blank_label == "first" else (classes - 1, -1)
        if lengths is None:
            used = xp.cumsum(label == padding, axis=1) == 0
        else:
            used = xp.arange(label.shape[1]) < _lengths(xp, "label", lengths, label.shape[1])[:, None]
        path = xp.full((len(label), 2 * label.shape[1] + 1), blank)
        path[:, 1::2] = xp.where(used, label, blank)
        check_classes(xp, path, classes)
        return path, 2 * used.sum(axis=1) + 1


def _lengths(xp: Backend, name: str, lengths: Array, most: int) -> Array:
    lengths = lengths.astype(xp.int64)
    within = xp.clip(lengths, 0, most)
    require_all(within == lengths, lengths, f"{name}_lengths must be from 0 to {most}")
    return within


def _walk(xp: Backend, scores: Array, path: Array) -> Array:
    """The log probability of being in each state of the path after 0, 1, 2, ... steps."""
    steps, batch, width = scores.shape
    table = xp.full((steps + 1, batch, width + 2), IMPOSSIBLE)  # two unreachable states lead each row
    table[0, :, 2] = 0
    # A state is reached by staying, stepping or jumping. Only a blank between different classes is jumped.
    costs = xp.zeros((3, batch, width))
    costs[2] = IMPOSSIBLE
    costs[2, :, 3::2] = xp.where(path[:, 3::2] == path[:, 1:-2:2], IMPOSSIBLE, 0)
    by_step, by_sample, by_state = table.strides
    strides = (by_step, by_state, by_sample, by_state)
    sources = xp.lib.stride_tricks.as_strided(table, (steps, *costs.shape), strides)[:, ::-1]
    ways = xp.empty_like(costs)
    stay, step, jump = ways
    for before, after, score in zip(sources, table[1:, :, 2:], scores):
        xp.add(before, costs, out=ways)
        best = xp.maximum(xp.maximum(stay, step), jump)
        ways -= best
        xp.exp(ways, out=ways)
        xp.add(score + best, xp.log(stay + step + jump), out=after)
    return table[..., 2:]
