"""The functions of `mx.nd.contrib` and `mx.sym.contrib` that are made of several operators."""

import math
from typing import Any

from mxparams._frontend.functions import FrontEnd
from mxparams._frontend.wrapper import unwrapping


class Contributed(FrontEnd):
    """What both `contrib` modules have beside their operators."""

    @unwrapping
    def isinf(self, data: Any) -> Any:
        """1 where a value is infinite, and 0 elsewhere."""
        return abs(data) == math.inf

    @unwrapping
    def isfinite(self, data: Any) -> Any:
        """1 where a value is neither infinite nor NaN, and 0 elsewhere."""
        return data * 0 == 0

    @unwrapping
    def isnan(self, data: Any) -> Any:
        """1 where a value is NaN, and 0 elsewhere."""
        return data != data

    @unwrapping
    def rand_zipfian(self, true_classes: Any, num_sampled: int, range_max: int, ctx: Any = None) -> Any:
        """Classes drawn log-uniformly, and the expected counts of the true and drawn ones."""
        span = math.log(range_max + 1)
        spread = self._make("_random_uniform", high=span, shape=(num_sampled,), dtype="float64", ctx=ctx)
        drawn = (spread.exp() - 1).astype("int64") % range_max

        def expected_count(classes: Any) -> Any:
            return (1 / (classes.astype("float64") + 1)).log1p() * (num_sampled / span)

        return drawn, expected_count(true_classes), expected_count(drawn)
