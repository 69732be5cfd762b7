"""Layers that bring their input to a mean of 0 and a variance of 1, then scale and shift it.

In all of them, `scale` and `center` say whether the factor `gamma` and the offset `beta` are learnt, and
`in_channels` may be left at 0 for the first batch to settle.
"""

from typing import Any

import numpy as np

from mxparams.gluon.block import HybridBlock
from mxparams.ops.dtypes import as_dtype


class _Normalizing(HybridBlock):
    _kwargs: dict[str, Any]

    def __repr__(self) -> str:
        options = ", ".join(f"{key}={value!r}" for key, value in self._shown().items())
        return f"{type(self).__name__}({options})"

    def _shown(self) -> dict[str, Any]:
        return self._kwargs | {"in_channels": self._reg_params["gamma"].shape[0]}

    def _add_vector(self, name: str, size: int, init: Any, learnt: bool, **options: Any) -> None:
        options |= dict(grad_req="write" if learnt else "null", allow_deferred_init=True)
        setattr(self, name, self.params.get(name, shape=size, init=init, **options))


class BatchNorm(_Normalizing):
    """Normalizes each channel of `axis` over the batch.

    Outside training, or with `use_global_stats`, it uses running averages, which decay by `momentum`.
    """

    fuse_relu = False

    def __init__(
        self,
        axis: int = 1,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        use_global_stats: bool = False,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        running_mean_initializer: Any = "zeros",
        running_variance_initializer: Any = "ones",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs = dict(
            axis=axis, eps=epsilon, momentum=momentum, fix_gamma=not scale, use_global_stats=use_global_stats
        )
        if in_channels:
            self.in_channels = in_channels
        for name, init, learnt in [
            ("gamma", gamma_initializer, scale),
            ("beta", beta_initializer, center),
            ("running_mean", running_mean_initializer, False),
            ("running_var", running_variance_initializer, False),
        ]:
            self._add_vector(name, in_channels, init, learnt, differentiable=learnt)

    def _shown(self) -> dict[str, Any]:
        shown = super()._shown()
        return shown | {"in_channels": shown["in_channels"] or None}

    def cast(self, dtype: Any) -> None:
        """Change the element type. For float16 input the parameters are float32."""
        super().cast("float32" if as_dtype(dtype) == np.float16 else dtype)

    def hybrid_forward(
        self, F: Any, x: Any, gamma: Any, beta: Any, running_mean: Any, running_var: Any
    ) -> Any:
        operator = F.contrib.BatchNormWithReLU if self.fuse_relu else F.BatchNorm
        return operator(x, gamma, beta, running_mean, running_var, **self._kwargs, name="fwd")


_BatchNorm = BatchNorm


class BatchNormReLU(BatchNorm):
    """`BatchNorm`, and then ReLU."""

    fuse_relu = True


class _PerSample(_Normalizing):
    """Keeps no running averages, so training and prediction are alike."""

    def _configure(self, epsilon: float, center: bool, scale: bool, **over: int) -> None:
        """`over` is the option that says what is normalized together."""
        self._epsilon, self._center, self._scale = epsilon, center, scale
        self._kwargs = {"eps": epsilon, **over, "center": center, "scale": scale}

    def _add_gamma_and_beta(self, size: int, gamma_initializer: Any, beta_initializer: Any) -> None:
        self._add_vector("gamma", size, gamma_initializer, self._scale)
        self._add_vector("beta", size, beta_initializer, self._center)


class InstanceNorm(_PerSample):
    """Normalizes each channel of `axis` within each sample."""

    def __init__(
        self,
        axis: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = False,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._axis = axis
        self._configure(epsilon, center, scale, axis=axis)
        self._add_gamma_and_beta(in_channels, gamma_initializer, beta_initializer)

    def hybrid_forward(self, F: Any, x: Any, gamma: Any, beta: Any) -> Any:
        def swapped(array: Any) -> Any:  # the operator wants the channels second
            return array if self._axis == 1 else F.swapaxes(array, 1, self._axis)

        return swapped(F.InstanceNorm(swapped(x), gamma, beta, eps=self._epsilon, name="fwd"))


class LayerNorm(_PerSample):
    """Normalizes along `axis`."""

    def __init__(
        self,
        axis: int = -1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        in_channels: int = 0,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        self._axis = axis
        self._configure(epsilon, center, scale, axis=axis)
        self._add_gamma_and_beta(in_channels, gamma_initializer, beta_initializer)

    def hybrid_forward(self, F: Any, data: Any, gamma: Any, beta: Any) -> Any:
        return F.LayerNorm(data, gamma, beta, eps=self._epsilon, axis=self._axis)


class GroupNorm(_PerSample):
    """Normalizes each of `num_groups` groups of channels within each sample. A group has one gamma."""

    def __init__(
        self,
        num_groups: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        self._num_groups = num_groups
        self._configure(epsilon, center, scale, num_groups=num_groups)
        self._add_gamma_and_beta(num_groups, gamma_initializer, beta_initializer)

    def _shown(self) -> dict[str, Any]:
        return self._kwargs

    def hybrid_forward(self, F: Any, data: Any, gamma: Any, beta: Any) -> Any:
        return F.GroupNorm(data, gamma, beta, eps=self._epsilon, num_groups=self._num_groups)
