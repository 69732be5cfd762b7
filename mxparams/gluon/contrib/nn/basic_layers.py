"""Parallel branches, sparse embeddings, synchronized BatchNorm and pixel shuffles."""

import math
from typing import Any, ClassVar

from mxparams import ndarray as nd
from mxparams.context import num_gpus
from mxparams.gluon.block import Block, HybridBlock
from mxparams.gluon.errors import expect
from mxparams.gluon.nn import BatchNorm, HybridSequential, Sequential
from mxparams.gluon.nn.windows import per_axis


class Concurrent(Sequential):
    """Feeds the same input to each of its blocks, and joins their outputs along `axis`."""

    def __init__(self, axis: int = -1, prefix: str | None = None, params: Any = None) -> None:
        super().__init__(prefix, params)
        self.axis = axis

    def forward(self, x: Any) -> Any:
        return nd.concat(*(branch(x) for branch in self), dim=self.axis)


class HybridConcurrent(HybridSequential):
    """A `Concurrent` of hybrid blocks, which can be traced as a whole."""

    def __init__(self, axis: int = -1, prefix: str | None = None, params: Any = None) -> None:
        super().__init__(prefix, params)
        self.axis = axis

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return F.concat(*(branch(x) for branch in self), dim=self.axis)


class Identity(HybridBlock):
    """Returns its input: a shortcut among concurrent branches."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return x


class SparseEmbedding(Block):
    """An `nn.Embedding` whose weight is row_sparse too. It fetches the rows it needs from its Trainer."""

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        dtype: Any = "float32",
        weight_initializer: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs = dict(input_dim=input_dim, output_dim=output_dim, dtype=dtype, sparse_grad=True)
        options = dict(stype="row_sparse", grad_stype="row_sparse", init=weight_initializer, dtype=dtype)
        self.weight = self.params.get("weight", shape=(input_dim, output_dim), **options)

    def __repr__(self) -> str:
        rows, columns = self.weight.shape
        return f"{type(self).__name__}({rows} -> {columns}, {self._kwargs['dtype']})"

    def forward(self, x: Any) -> Any:
        return nd.Embedding(x, self.weight.row_sparse_data(x), **self._kwargs)


class SyncBatchNorm(BatchNorm):
    """`BatchNorm` through the SyncBatchNorm operator, for `num_devices` devices: by default all GPUs."""

    def __init__(
        self, in_channels: int = 0, num_devices: int | None = None, *args: Any, **kwargs: Any
    ) -> None:
        """From `momentum` on, the options are those of `BatchNorm`."""
        kwargs["in_channels"] = in_channels
        super().__init__(1, *args, **kwargs)
        del self._kwargs["axis"]
        self._kwargs |= dict(ndev=num_devices or self._get_num_devices(), key=self.prefix)

    def _get_num_devices(self) -> int:
        return max(num_gpus(), 1)

    def hybrid_forward(
        self, F: Any, x: Any, gamma: Any, beta: Any, running_mean: Any, running_var: Any
    ) -> Any:
        return F.contrib.SyncBatchNorm(x, gamma, beta, running_mean, running_var, **self._kwargs, name="fwd")


class _PixelShuffle(HybridBlock):
    _rank: ClassVar[int]

    def __init__(self, factor: Any, **kwargs: Any) -> None:
        """`factor` is one number, or one for each axis. The channels shrink by their product."""
        super().__init__(**kwargs)
        self._factors = tuple(map(int, per_axis(factor, self._rank)))
        expect(len(self._factors) == self._rank, f"{self.name} takes 1 or {self._rank} factors, not {factor}")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._factors if self._rank > 1 else self._factors[0]})"

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        # The axes are (batch, channel, factors not yet used, *space). In reshape, -4 splits and -3 joins.
        x = F.reshape(x, (0, -4, -1, math.prod(self._factors), -2))
        for axis, factor in enumerate(self._factors):
            x = F.reshape(x, (0, 0, -4, factor, -1, -2))
            space = list(range(4, 4 + self._rank))
            space.insert(axis + 1, 2)
            x = F.reshape(F.transpose(x, (0, 1, 3, *space)), (0,) * (3 + axis) + (-3, -2))
        return F.reshape(x, (0, -3, -2))


class PixelShuffle1D(_PixelShuffle):
    """Lengthens sequences with values taken from their channels."""

    _rank = 1


class PixelShuffle2D(_PixelShuffle):
    """Enlarges images with values taken from their channels."""

    _rank = 2


class PixelShuffle3D(_PixelShuffle):
    """Enlarges volumes with values taken from their channels."""

    _rank = 3
