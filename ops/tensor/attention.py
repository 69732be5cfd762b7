"""The two matrix products of multi-head attention, on projections that lie interleaved in one array.

Projections have the axes (time, batch, features), and the features run over heads, then over the kinds
of projection (query, key, value), and then over a head's width.
"""

import math
from typing import ClassVar

from mxparams.ops.declaration import Array, Backend, Operator
from mxparams.ops.dtypes import FLOATS
from mxparams.ops.errors import require
from mxparams.ops.facts import Shapes
from mxparams.ops.options import Positive, Shape
from mxparams.ops.registry import operator
from mxparams.ops.shapes import known
from mxparams.ops.tensor.products import transposed


class Interleaved(Operator):
    """The base of the family."""

    heads: Positive

    accepts = FLOATS
    widens_half = True

    def width(self, shapes: Shapes, name: str, kinds: int) -> int:
        """The features of one projection of all heads, in an input that holds `kinds` of them."""
        features, parts = shapes.of_rank(name, 3)[2], kinds * self.heads
        require(
            not known(features) or features % parts == 0,
            f"{name} has {features} features, which with {self.heads} heads must divide by {parts}",
        )
        return features // kinds

    def split(self, projections: Array, kinds: int) -> Array:
        """A view with the axes (kind, batch, head, time, width)."""
        steps, batch, features = projections.shape
        parts = projections.reshape(steps, batch, self.heads, kinds, features // (self.heads * kinds))
        return parts.transpose(3, 1, 2, 0, 4)

    def join_heads(self, xp: Backend, shape: Shape, *parts: Array) -> Array:
        """The inverse of `split`, with zeros for a part that is None."""
        projections = xp.zeros(shape, next(part.dtype for part in parts if part is not None))
        for target, part in zip(self.split(projections, len(parts)), parts):
            if part is not None:
                target[...] = part
        return projections


def _scores(queries: Array, keys: Array) -> Array:
    return (queries / math.sqrt(queries.shape[-1])) @ transposed(keys)


def _score_gradients(grad: Array, queries: Array, keys: Array) -> tuple[Array, Array]:
    grad, root = grad.reshape(*queries.shape[:-1], keys.shape[-2]), math.sqrt(queries.shape[-1])
    return grad @ keys / root, transposed(grad) @ queries / root


@operator("_contrib_interleaved_matmul_selfatt_qk")
class SelfAttentionScores(Interleaved):
    """The scaled products of a sequence's queries with its keys, as (batch * heads, time, time)."""

    def infer_shape(self, shapes: Shapes) -> None:
        self.width(shapes, "queries_keys_values", 3)
        steps, batch, _ = shapes.queries_keys_values
        shapes.out = (batch * self.heads, steps, steps)

    def forward(self, xp: Backend, queries_keys_values: Array) -> Array:
        return _scores(*self.split(queries_keys_values, 3)[:2])

    def backward(self, xp: Backend, grad: Array, queries_keys_values: Array) -> Array:
        gradients = _score_gradients(grad, *self.split(queries_keys_values, 3)[:2])
        return self.join_heads(xp, queries_keys_values.shape, *gradients, None)


@operator("_contrib_interleaved_matmul_encdec_qk")
class CrossAttentionScores(Interleaved):
    """The scaled products of queries with another sequence's keys, as (batch * heads, queries, keys)."""

    def infer_shape(self, shapes: Shapes) -> None:
        features, keys = self.width(shapes, "queries", 1), shapes.of_rank("keys_values", 3)[0]
        queries, batch, _ = shapes.queries
        shapes.keys_values = (keys, batch, 2 * features)
        shapes.out = (batch * self.heads, queries, keys)

    def forward(self, xp: Backend, queries: Array, keys_values: Array) -> Array:
        return _scores(self.split(queries, 1)[0], self.split(keys_values, 2)[0])

    def backward(self, xp: Backend, grad: Array, queries: Array, keys_values: Array) -> tuple[Array, Array]:
        of_queries, of_keys = _score_gradients(grad, self.split(queries, 1)[0], self.split(keys_values, 2)[0])
        return self.join_heads(xp, queries.shape, of_queries), self.join_heads(
            xp, keys_values.shape, of_keys, None
        )


class Weighting(Interleaved):
    """The base of the two operators that weight the values, which are the last of `kinds` projections."""

    kinds: ClassVar[int]

    def infer_shape(self, shapes: Shapes) -> None:
        features = self.width(shapes, self.input_names[0], self.kinds)
        (keys, batch, _), queries = shapes.inputs[0], shapes.of_rank("attention", 3)[1]
        shapes.attention = (batch * self.heads, queries, keys)
        shapes.out = (queries, batch, features)

    def weigh_values(self, projections: Array, attention: Array) -> Array:
        """The values summed with the attention as their weights: (queries, batch, head, width)."""
        values = self.split(projections, self.kinds)[-1]
        return (attention.reshape(*values.shape[:2], *attention.shape[1:]) @ values).transpose(2, 0, 1, 3)

    def backward(self, xp: Backend, grad: Array, inputs: list[Array]) -> tuple[Array, Array]:
        projections, attention = inputs
        values, grad = self.split(projections, self.kinds)[-1], self.split(grad, 1)[0]
        of_values = transposed(attention.reshape(*values.shape[:2], *attention.shape[1:])) @ grad
        unused = [None] * (self.kinds - 1)
        return self.join_heads(xp, projections.shape, *unused, of_values), grad @ transposed(values)


@operator("_contrib_interleaved_matmul_selfatt_valatt")
class SelfAttentionValues(Weighting):
    """A sequence's values weighted by the attention, as (time, batch, features)."""

    kinds = 3

    def forward(self, xp: Backend, queries_keys_values: Array, attention: Array) -> Array:
        return self.weigh_values(queries_keys_values, attention)


@operator("_contrib_interleaved_matmul_encdec_valatt")
class CrossAttentionValues(Weighting):
    """Another sequence's values weighted by the attention, as (queries, batch, features)."""

    kinds = 2

    def forward(self, xp: Backend, keys_values: Array, attention: Array) -> Array:
        return self.weigh_values(keys_values, attention)


@operator("_contrib_div_sqrt_dim")
class DivSqrtDim(Operator):
    """The input over the square root of the size of its last axis."""

    higher_order = "linear"

    def forward(self, xp: Backend, data: Array) -> Array:
        return data / math.sqrt(data.shape[-1] if data.ndim else 1)

    def backward(self, xp: Backend, grad: Array) -> Array:
        return self.forward(xp, grad)
