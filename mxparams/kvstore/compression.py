"""Two-bit gradient compression."""

from collections.abc import Hashable, Mapping
from typing import Any

from mxparams.ndarray import NDArray
from mxparams.ops.errors import InvalidValue, Unsupported


class TwoBitCompression:
    """Rounds gradients to -threshold, 0 or threshold, and carries what is left over to the next step."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        if unknown := set(options) - {"type", "threshold"}:
            raise InvalidValue(f"compression_params has {sorted(unknown)}; it takes 'type' and 'threshold'")
        if options.get("type") != "2bit":
            raise InvalidValue(f"compression_params['type'] must be '2bit', not {options.get('type')!r}")
        self.threshold = float(options.get("threshold", 0.5))
        if not self.threshold > 0:
            raise InvalidValue(f"compression_params['threshold'] must be above 0, not {self.threshold}")
        self._residuals: dict[Hashable, NDArray] = {}

    def __call__(self, sender: Hashable, gradient: NDArray) -> NDArray:
        if gradient.stype != "default":
            raise Unsupported(f"gradient compression is not supported for {gradient.stype} gradients")
        owed = gradient + self._residuals.get(sender, 0)
        sent = ((owed >= self.threshold) - (owed <= -self.threshold)) * self.threshold
        self._residuals[sender] = owed - sent
        return sent
