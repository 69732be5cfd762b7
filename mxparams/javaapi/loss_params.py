"""Two Param classes written out, as worked examples. `param.derive` makes all the others in this form.

Defaults and checks stay in the operator's declaration: None stands for the default, and `declared` has
every assignment to a field checked.
"""

from typing import Any, Literal, Self

import attrs

from mxparams.javaapi.param import A, First, Input, Out, Param, declared
from mxparams.javaapi.signatures import signature_of

Normalization = Literal["null", "batch", "valid"]


@attrs.define(eq=False, field_transformer=declared)
class MakeLossParam(Param[A]):
    """Makes any array a loss.

    param = MakeLossParam(error).setGrad_scale(2.0).setNormalization("batch")
    loss = execute(param)[0]
    """

    signature = signature_of("MakeLoss")

    data: First[A]
    grad_scale: float | None = attrs.field(default=None, kw_only=True)
    valid_thresh: float | None = attrs.field(default=None, kw_only=True)
    normalization: Normalization | None = attrs.field(default=None, kw_only=True)
    out: Out = attrs.field(default=None, kw_only=True)

    def setData(self, value: First[A]) -> Self:
        """The values of the loss."""
        self.data = value
        return self

    def getData(self) -> A | Any:
        """`data`, or None if unset."""
        return self.data

    def setGrad_scale(self, value: float | None) -> Self:
        """The gradient of each element, before it is divided."""
        self.grad_scale = value
        return self

    def getGrad_scale(self) -> float | None:
        """`grad_scale`, or None if unset."""
        return self.grad_scale

    def setValid_thresh(self, value: float | None) -> Self:
        """The value above which an element counts, for the normalization "valid"."""
        self.valid_thresh = value
        return self

    def getValid_thresh(self) -> float | None:
        """`valid_thresh`, or None if unset."""
        return self.valid_thresh

    def setNormalization(self, value: Normalization | None) -> Self:
        """The divisor: 1 ("null"), the number of rows ("batch") or of elements that count ("valid")."""
        self.normalization = value
        return self

    def getNormalization(self) -> Normalization | None:
        """`normalization`, or None if unset."""
        return self.normalization

    set_data = setData
    get_data = getData
    set_grad_scale = setGrad_scale
    get_grad_scale = getGrad_scale
    set_valid_thresh = setValid_thresh
    get_valid_thresh = getValid_thresh
    set_normalization = setNormalization
    get_normalization = getNormalization


@attrs.define(eq=False, field_transformer=declared)
class IdentityAttachKLSparseRegParam(Param[A]):
    """Keeps the units of a sigmoid layer mostly silent.

    param = IdentityAttachKLSparseRegParam(hidden).setSparseness_target(0.05).setPenalty(0.01)
    code = execute(param)[0]
    """

    signature = signature_of("IdentityAttachKLSparseReg")

    data: First[A]
    sparseness_target: float | None = attrs.field(default=None, kw_only=True)
    penalty: float | None = attrs.field(default=None, kw_only=True)
    momentum: float | None = attrs.field(default=None, kw_only=True)
    moving_avg: Input = attrs.field(default=None, kw_only=True)
    out: Out = attrs.field(default=None, kw_only=True)

    def setData(self, value: First[A]) -> Self:
        """The activations, with a column for each unit."""
        self.data = value
        return self

    def getData(self) -> A | Any:
        """`data`, or None if unset."""
        return self.data

    def setSparseness_target(self, value: float | None) -> Self:
        """The mean activation that each unit is drawn to, from 0 to 1."""
        self.sparseness_target = value
        return self

    def getSparseness_target(self) -> float | None:
        """`sparseness_target`, or None if unset."""
        return self.sparseness_target

    def setPenalty(self, value: float | None) -> Self:
        """The weight of the KL divergence in the loss."""
        self.penalty = value
        return self

    def getPenalty(self) -> float | None:
        """`penalty`, or None if unset."""
        return self.penalty

    def setMomentum(self, value: float | None) -> Self:
        """The share of `moving_avg` that each backward pass keeps, from 0 to 1."""
        self.momentum = value
        return self

    def getMomentum(self) -> float | None:
        """`momentum`, or None if unset."""
        return self.momentum

    def setMoving_avg(self, value: Input) -> Self:
        """Share the units' running means with other Params. Otherwise the first run makes its own."""
        self.moving_avg = value
        return self

    def getMoving_avg(self) -> A | Any:
        """`moving_avg`, or None if unset."""
        return self.moving_avg

    set_data = setData
    get_data = getData
    set_sparseness_target = setSparseness_target
    get_sparseness_target = getSparseness_target
    set_penalty = setPenalty
    get_penalty = getPenalty
    set_momentum = setMomentum
    get_momentum = getMomentum
    set_moving_avg = setMoving_avg
    get_moving_avg = getMoving_avg
