"""Random sampling, on Symbols."""

from typing import Any

from mxparams._frontend.functions import Samplers as _Samplers
from mxparams._frontend.namespaces import operators_in as _operators_in
from mxparams.symbol import symbol as _front


class _SymbolSamplers(_Samplers):
    def multinomial(  # type: ignore[override]  # a Symbol has no `out`
        self, data: Any, shape: Any = None, get_prob: bool = True, dtype: Any = "int32", **kwargs: Any
    ) -> Any:
        """Indices drawn with the probabilities in the last axis and, unlike in `mx.nd`, their logarithms."""
        return super().multinomial(data, shape, get_prob, dtype=dtype, **kwargs)


__getattr__, __dir__ = _operators_in(
    globals(), _front.symbol_function, "_random_", _SymbolSamplers(_front.call)
)
