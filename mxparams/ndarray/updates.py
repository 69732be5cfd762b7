"""The functions of `mx.nd.contrib` that arrange arrays for the AdamW and LAMB operators."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from mxparams._frontend.functions import FrontEnd
from mxparams.ops.errors import require


class Updates(FrontEnd):
    """In the AdamW functions, `rescale_grad` is a number or an array of one."""

    def adamw_update(
        self,
        weight: Any,
        grad: Any,
        mean: Any,
        var: Any,
        rescale_grad: Any,
        lr: float,
        eta: float,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """A step of AdamW. Then come beta1, beta2, epsilon, wd, clip_gradient and out."""
        return self._adamw("_adamw_update", [weight, grad, mean, var], rescale_grad, lr, eta, args, kwargs)

    def mp_adamw_update(
        self,
        weight: Any,
        grad: Any,
        mean: Any,
        var: Any,
        weight32: Any,
        rescale_grad: Any,
        lr: float,
        eta: float,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """`adamw_update` on a float32 copy of the weight."""
        return self._adamw(
            "_mp_adamw_update", [weight, grad, mean, var, weight32], rescale_grad, lr, eta, args, kwargs
        )

    def multi_adamw_update(
        self,
        weights: Any,
        grads: Any,
        mean: Any,
        var: Any,
        rescale_grad: Any,
        lrs: Any,
        wds: Any,
        etas: Any,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """`adamw_update` for lists of arrays, with a rate, a decay and an eta for each."""
        kwargs.update(lrs=lrs, wds=wds, etas=etas, out=out, num_weights=kwargs.pop("size", 0) or len(weights))
        return self._several(
            "_multi_adamw_update",
            [weights, grads, mean, var],
            self._factor(rescale_grad, weights[0]),
            **kwargs,
        )

    def multi_mp_adamw_update(
        self,
        weights: Any,
        grads: Any,
        mean: Any,
        var: Any,
        weights32: Any,
        rescale_grad: Any,
        lrs: Any,
        wds: Any,
        etas: Any,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """`multi_adamw_update` on float32 copies of the weights."""
        kwargs.update(lrs=lrs, wds=wds, etas=etas, out=out, num_weights=kwargs.pop("size", 0) or len(weights))
        return self._several(
            "_multi_mp_adamw_update",
            [weights, grads, mean, var, weights32],
            self._factor(rescale_grad, weights[0]),
            **kwargs,
        )

    def multi_lamb_update(
        self,
        weights: Any,
        grads: Any,
        mean: Any,
        var: Any,
        step_count: Any,
        lrs: Any,
        wds: Any,
        out: Any = None,
        num_tensors: int = 0,
        **kwargs: Any,
    ) -> Any:
        """A step of LAMB for lists of arrays, with a step number, a rate and a decay for each."""
        kwargs.update(
            step_count=step_count, learning_rates=lrs, wds=wds, num_tensors=num_tensors or len(weights)
        )
        return self._several("_multi_lamb_update", [weights, grads, mean, var], out=out, **kwargs)

    def multi_mp_lamb_update(
        self,
        weights: Any,
        grads: Any,
        mean: Any,
        var: Any,
        weights32: Any,
        step_count: Any,
        lrs: Any,
        wds: Any,
        out: Any = None,
        num_tensors: int = 0,
        **kwargs: Any,
    ) -> Any:
        """`multi_lamb_update` on float32 copies of the weights."""
        kwargs.update(
            step_count=step_count, learning_rates=lrs, wds=wds, num_tensors=num_tensors or len(weights)
        )
        return self._several(
            "_multi_mp_lamb_update", [weights, grads, mean, var, weights32], out=out, **kwargs
        )

    def _adamw(
        self, name: str, arrays: list[Any], factor: Any, lr: float, eta: float, args: Any, kwargs: Any
    ) -> Any:
        options = dict(zip(("beta1", "beta2", "epsilon", "wd", "clip_gradient", "out", "name"), args))
        return self._make(name, *arrays, self._factor(factor, arrays[0]), lr=lr, eta=eta, **options, **kwargs)

    def _several(self, name: str, columns: list[Sequence[Any]], /, *last: Any, **options: Any) -> Any:
        lengths = [len(column) for column in columns]
        require(len(set(lengths)) == 1, f"{name}: the lists of arrays differ in length: {lengths}")
        return self._make(name, *chain(*zip(*columns)), *last, **options)

    def _factor(self, value: Any, weight: Any) -> Any:
        if hasattr(value, "as_in_context"):
            return value.as_in_context(weight.context)
        return self._make("_full", shape=(1,), value=value, ctx=weight.context)
