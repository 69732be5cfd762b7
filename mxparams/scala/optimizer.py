"""Scala's optimizers and schedulers. Their rules and defaults are not those of `mx.optimizer`."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mxparams import lr_scheduler
from mxparams import ndarray as nd
from mxparams import optimizer as opt
from mxparams.ops.errors import InvalidType, kind_of, require
from mxparams.ops.optim import adaptive, descent, unlisted
from mxparams.ops.optim.scala import ScalaAdam, ScalaNesterov, ScalaRmsprop
from mxparams.ops.optim.update import OFF
from mxparams.optimizer import saving
from mxparams.optimizer.base import run_rule, zeros_for
from mxparams.scala.boundary import Peered, to_python, to_scala
from mxparams.scala.ndarray import NDArray
from mxparams.scala.symbol import Symbol


class LRScheduler:
    """Gives the learning rate for a number of updates. A subclass defines `apply`."""

    def __init__(self, baseLR: float = 0.01) -> None:
        self.baseLR = baseLR

    def apply(self, numUpdate: int) -> float:
        """The rate after so many updates."""
        raise NotImplementedError(f"{type(self).__name__} must define apply")

    def __call__(self, numUpdate: int) -> float:
        return self.apply(numUpdate)


class FactorScheduler(LRScheduler):
    """Multiplies the rate by `factor` every `step` updates."""

    def __init__(self, step: int, factor: float) -> None:
        super().__init__()
        self._schedule = lr_scheduler.FactorScheduler(step, factor, stop_factor_lr=0)

    def apply(self, numUpdate: int) -> float:
        self._schedule.base_lr = self.baseLR
        self.baseLR = self._schedule(numUpdate)
        return self.baseLR


class Optimizer:
    """The base of the optimizers. A subclass defines `createState` and `update`."""

    _running: tuple[str, ...] = ()  # numbers that change with each update, and are saved with the states

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = super().__new__(cls)  # a Scala subclass has no line that calls the base's constructor
        Optimizer.__init__(self)
        return self

    def __init__(self) -> None:
        self.lrMult: dict[int | str, float] = {}
        self.wdMult: dict[int | str, float] = {}
        self.indexUpdateCount: dict[int, int] = {}
        self.idx2name: dict[int, str] = {}
        self.weightSet: set[int] = set()
        self.numUpdate, self.rescaleGrad, self.specialized = 0, 1.0, False

    @staticmethod
    def getUpdater(optimizer: "Optimizer") -> "MXKVStoreUpdater":
        """The optimizer together with the state of each weight."""
        return MXKVStoreUpdater.of(opt.get_updater(PythonOptimizer(optimizer)))

    def createState(self, index: int, weight: NDArray) -> Any:
        """What the optimizer remembers for one weight."""
        return to_scala(self._create_state(to_python(weight)))

    def update(self, index: int, weight: NDArray, grad: NDArray, state: Any) -> None:
        """Take one step: change the weight and its state in place."""
        self._step(index, *to_python((weight, grad, state)))

    def disposeState(self, state: Any) -> None:
        """Let go of a state's arrays."""
        for part in state if isinstance(state, list | tuple) else [state]:
            if isinstance(part, NDArray):
                part.dispose()

    def serializeState(self, state: Any) -> bytes:
        """A state as bytes."""
        return saving.dumps(to_python(state))

    def deserializeState(self, bytes: bytes) -> Any:
        """The state that `serializeState` wrote."""
        return to_scala(saving.loads(bytes, None))

    def setLrMult(self, argsLrMult: Mapping[Any, float]) -> None:
        """Factors on the rate, by index or name."""
        self.lrMult.update(argsLrMult)

    setLrScale = setLrMult

    def setWdMult(self, argsWdMult: Mapping[Any, float]) -> None:
        """Factors on the decay, by index or name."""
        self.wdMult.update(argsWdMult)

    def setArgNames(self, argNames: Iterable[str] | None) -> None:
        """Let only those of a symbol's arguments decay whose names end in `weight`."""
        if argNames is not None:
            params = [name for name in argNames if not name.endswith(("data", "label"))]
            self.weightSet |= {index for index, name in enumerate(params) if name.endswith("weight")}
            self.specialized = True

    def setRescaleGrad(self, rescaleGrad: float) -> None:
        """A factor on every gradient."""
        self.rescaleGrad = rescaleGrad

    def setSymbol(self, sym: Symbol | None) -> None:
        """Take over the `lrMult` and `wdMult` of a symbol's variables."""
        factors = opt.Optimizer(sym=to_python(sym))
        self.setLrMult(factors.lr_mult)
        self.setWdMult(factors.wd_mult)

    def setIdx2Name(self, paramIdx2Name: Mapping[int, str] | None) -> None:
        """The name for each index. Only `*_weight` and `*_gamma` then decay."""
        self.idx2name = dict(paramIdx2Name or {})
        self.setWdMult(opt.Optimizer(param_idx2name=self.idx2name).wd_mult)

    def updateCount(self, index: int) -> None:
        """Count an update of one weight."""
        self.indexUpdateCount[index] = count = self.indexUpdateCount.get(index, 0) + 1
        self.numUpdate = max(self.numUpdate, count)

    def getLr(self, index: int, lr: float) -> float:
        """The rate for one weight."""
        return lr * self._factor(self.lrMult, index)

    def getWd(self, index: int, wd: float) -> float:
        """The decay for one weight."""
        return (
            0.0 if self.specialized and index not in self.weightSet else wd * self._factor(self.wdMult, index)
        )

    def _factor(self, factors: dict[Any, float], index: int) -> float:
        return factors.get(index if index in factors else self.idx2name.get(index), 1.0)

    # The same steps on `mx.nd` arrays, which the eight optimizers define.

    def _create_state(self, weight: nd.NDArray) -> Any:
        return None

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define update")

    def _state_created(self) -> None:
        """A module is about to update a weight for the first time."""


class _Scheduled(Optimizer):
    def _configure(
        self, learningRate: float, wd: float, clipGradient: float, lrScheduler: LRScheduler | None
    ) -> None:
        self.learningRate, self.wd, self.clipGradient, self.lrScheduler = (
            learningRate,
            wd,
            clipGradient,
            lrScheduler,
        )
        if lrScheduler is not None:
            lrScheduler.baseLR = learningRate

    def _begin_step(self, index: int) -> dict[str, Any]:
        rate = self.learningRate
        if self.lrScheduler is not None:
            rate = self.lrScheduler.apply(self.numUpdate)
            self.updateCount(index)
        return {
            "lr": self.getLr(index, rate),
            "wd": self.getWd(index, self.wd),
            "rescale_grad": self.rescaleGrad,
            "clip_gradient": self.clipGradient or OFF,
        }


def _zeros(weight: nd.NDArray, count: int) -> tuple[nd.NDArray, ...]:
    return tuple(zeros_for(weight, sparse=False) for _ in range(count))


class _Descent(_Scheduled):
    _with_momentum: Any

    def __init__(
        self,
        learningRate: float = 0.01,
        momentum: float = 0.0,
        wd: float = 1e-4,
        clipGradient: float = 0.0,
        lrScheduler: LRScheduler | None = None,
    ) -> None:
        self._configure(learningRate, wd, clipGradient, lrScheduler)
        self.momentum = momentum

    def _create_state(self, weight: nd.NDArray) -> Any:
        return zeros_for(weight, sparse=False) if self.momentum else None

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        options = self._begin_step(index)
        if state is None:
            require(not self.momentum, f"{type(self).__name__}: momentum needs the state from createState")
            options["wd"] = self.wd  # without momentum, Scala decays every parameter alike
            run_rule(descent.Sgd, options, weight, grad)
        else:
            options["momentum"] = self.momentum
            run_rule(self._with_momentum, options, weight, grad, state)


class SGD(_Descent):
    """Gradient descent with `momentum`."""

    _with_momentum = descent.SgdMomentum


class NAG(_Descent):
    """Gradient descent with Nesterov's `momentum`."""

    _with_momentum = ScalaNesterov


class Adam(_Scheduled):
    """Adam, with a weight decay that stays out of the averages. `decayFactor` lowers `beta1` at each step."""

    _running = ("time", "timeFirstIndex")

    def __init__(
        self,
        learningRate: float = 0.002,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        decayFactor: float = 1 - 1e-8,
        wd: float = 0.0,
        clipGradient: float = 0.0,
        lrScheduler: LRScheduler | None = None,
    ) -> None:
        self._configure(learningRate, wd, clipGradient, lrScheduler)
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon
        self.decayFactor = float(np.float32(decayFactor))  # as a Float, the default is 1
        self.time = 0
        self.timeFirstIndex: int | None = None

    def _create_state(self, weight: nd.NDArray) -> Any:
        self._state_created()
        return _zeros(weight, 2)

    def _state_created(self) -> None:
        self.timeFirstIndex = None

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        # All weights share one clock, which ticks at the first one updated since the last new state.
        if self.timeFirstIndex is None:
            self.timeFirstIndex, self.time = index, 0
        elif self.timeFirstIndex == index:
            self.time += 1
        options, t = self._begin_step(index), self.time + 1
        options["wd"] = max(options["wd"], 0.0) * options["lr"]
        options["lr"] *= math.sqrt(1 - self.beta2**t) / (1 - self.beta1**t)
        options.update(beta1=self.beta1 * self.decayFactor**self.time, beta2=self.beta2, epsilon=self.epsilon)
        run_rule(ScalaAdam, options, weight, grad, *state)


class RMSProp(_Scheduled):
    """Graves's centered RMSProp. As in Scala, `rescaleGradient` and `lrScheduler` have no effect."""

    def __init__(
        self,
        learningRate: float = 0.002,
        rescaleGradient: float = 1.0,
        gamma1: float = 0.95,
        gamma2: float = 0.9,
        wd: float = 0.0,
        lrScheduler: LRScheduler | None = None,
        clipGradient: float = 0.0,
    ) -> None:
        self._configure(learningRate, wd, clipGradient, None)
        self.gamma1, self.gamma2 = gamma1, gamma2

    def _create_state(self, weight: nd.NDArray) -> Any:
        return _zeros(weight, 3)

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"gamma1": self.gamma1, "gamma2": self.gamma2}
        run_rule(ScalaRmsprop, options, weight, grad, *state)


class AdaDelta(_Scheduled):
    """AdaDelta. `rho` is the share of the averages that is kept. As in Scala, `rescaleGradient` is unused."""

    def __init__(
        self,
        rho: float = 0.05,
        rescaleGradient: float = 1.0,
        epsilon: float = 1e-8,
        wd: float = 0.0,
        clipGradient: float = 0.0,
    ) -> None:
        self._configure(1.0, wd, clipGradient, None)
        self.rho, self.epsilon = rho, epsilon

    def _create_state(self, weight: nd.NDArray) -> Any:
        return _zeros(weight, 2)

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"wd": self.wd, "rho": self.rho, "epsilon": self.epsilon}
        run_rule(unlisted.AdaDelta, options, weight, grad, *state)


class AdaGrad(_Scheduled):
    """AdaGrad. As in Scala, gradients are scaled by `rescaleGradient` alone, and not by the batch size."""

    def __init__(
        self, learningRate: float = 0.05, rescaleGradient: float = 1.0, epsilon: float = 1e-7, wd: float = 0.0
    ) -> None:
        self._configure(learningRate, wd, 0.0, None)
        self.rescaleGradient, self.epsilon = rescaleGradient, epsilon

    def _create_state(self, weight: nd.NDArray) -> Any:
        return zeros_for(weight, sparse=False)

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        own = {"wd": self.wd, "rescale_grad": self.rescaleGradient, "epsilon": self.epsilon}
        run_rule(adaptive.Adagrad, self._begin_step(index) | own, weight, grad, state)


class DCASGD(_Scheduled):
    """Gradient descent that compensates, by the strength `lamda`, for gradients that arrive late."""

    def __init__(
        self,
        learningRate: float = 0.01,
        momentum: float = 0.0,
        lamda: float = 0.04,
        wd: float = 0.0,
        clipGradient: float = 0.0,
        lrScheduler: LRScheduler | None = None,
    ) -> None:
        self._configure(learningRate, wd, clipGradient, lrScheduler)
        self.momentum, self.lamda = momentum, lamda

    def _create_state(self, weight: nd.NDArray) -> Any:
        return zeros_for(weight, sparse=False) if self.momentum else None, weight.copy()

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        options = self._begin_step(index) | {"lamda": self.lamda}
        if state[0] is None:
            run_rule(unlisted.Dcasgd, options, weight, grad, state[1])
        else:
            run_rule(unlisted.DcasgdMomentum, options | {"momentum": self.momentum}, weight, grad, *state)


class SGLD(_Scheduled):
    """Langevin dynamics: half a step of descent, plus noise. As in Scala, `rescaleGradient` is unused."""

    def __init__(
        self,
        learningRate: float = 0.01,
        rescaleGradient: float = 1.0,
        wd: float = 1e-4,
        clipGradient: float = 0.0,
        lrScheduler: LRScheduler | None = None,
    ) -> None:
        self._configure(learningRate, wd, clipGradient, lrScheduler)

    def _step(self, index: int, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        options = self._begin_step(index)
        run_rule(descent.Sgd, options | {"lr": options["lr"] / 2, "wd": self.wd}, weight, grad)
        weight += nd.random.normal(0, math.sqrt(options["lr"]), weight.shape, weight.dtype, weight.context)


class MXKVStoreUpdater(Peered):
    """Applies a gradient to a weight. A subclass defines `update`."""

    def update(self, key: int, recv: NDArray, local: NDArray) -> None:
        """Change `local` in place, given the gradient `recv`."""
        self.peer(key, recv.nd, local.nd)

    def serializeState(self) -> bytes:
        """The states of all weights, as a `.states` file holds them."""
        return self.peer.get_states()

    def deserializeState(self, bytes: bytes) -> None:
        """Take over what `serializeState` wrote."""
        self.peer.set_states(bytes)


class PythonOptimizer(opt.Optimizer):
    """A Scala optimizer as Python's modules use one. With `resets`, it learns their scale and names."""

    def __init__(self, optimizer: Optimizer, scale: float = 1.0, resets: bool = False) -> None:
        if not isinstance(optimizer, Optimizer):
            raise InvalidType(f"the optimizer must be one of mxparams.scala, not {kind_of(optimizer)}")
        super().__init__(rescale_grad=scale)
        self.optimizer, self._resets = optimizer, resets
        self._is_builtin = type(optimizer).update is Optimizer.update
        self._numbers: dict[str, int] = {}  # a kvstore gives names, and Scala takes numbers
        self._fresh: set[int] = set()
        self._own_states: dict[int, tuple[Any, Any]] = {}  # as the updater has each, and as a subclass does
        if resets:
            optimizer.setRescaleGrad(scale)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "idx2name" and value:
            self._numbers = {param: index for index, param in value.items()}
            if self._resets:
                self.optimizer.setIdx2Name(value)

    def _stepper(self) -> Any:
        return self.optimizer

    def _number(self, index: Any) -> int:
        return self._numbers.setdefault(index, len(self._numbers)) if isinstance(index, str) else index

    def create_state(self, index: Any, weight: nd.NDArray) -> Any:
        number = self._number(index)
        own = self.optimizer.createState(number, to_scala(weight))
        self._fresh.add(number)
        self._own_states[number] = to_python(own), own
        return self._own_states[number][0]

    def update(self, index: Any, weight: nd.NDArray, grad: nd.NDArray, state: Any) -> None:
        number = self._number(index)
        self._update_count(index)
        if number in self._fresh:  # Scala makes each state just before its first update, not all at once
            self._fresh.remove(number)
            self.optimizer._state_created()
        if self._is_builtin:
            self.optimizer._step(number, weight, grad, state)
            return
        if number not in self._own_states or self._own_states[number][0] is not state:  # loaded from a file
            self._own_states[number] = state, to_scala(state)
        own = self._own_states[number][1]
        self.optimizer.update(number, to_scala(weight), to_scala(grad), own)
        if type(state) is list:  # so that what the subclass changed in it is saved
            state[:] = to_python(own)
        elif type(state) is dict:
            state.update(to_python(own))

    update_multi_precision = update
