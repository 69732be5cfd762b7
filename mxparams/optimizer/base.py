"""`Optimizer`: what all optimizers share, and their registry.

Attributes, private ones too, have MXNet's names: `.states` files hold them, and users' subclasses use them.
"""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np

from mxparams import ndarray as nd
from mxparams._frontend.array_kinds import is_np_array
from mxparams._frontend.wrapper import Unwrapping
from mxparams.executor.dispatch import apply
from mxparams.executor.modes import current
from mxparams.ndarray import NDArray
from mxparams.ops.declaration import Operator
from mxparams.ops.errors import InvalidType, InvalidValue, MXNetError, Unsupported
from mxparams.ops.optim.update import OFF

Registered = TypeVar("Registered", bound=type)
Index = Any  # of a parameter: a number or a name


class RateIsScheduled(MXNetError, UserWarning):
    """A learning rate was set by hand although a scheduler sets it. MXNet raised `UserWarning` for it."""


class Optimizer(
    Unwrapping, methods="create_state create_state_multi_precision update update_multi_precision"
):
    """The base of all optimizers. A subclass defines `create_state` and `update`.

    rescale_grad: a factor on every gradient, often 1 / batch size.
    param_idx2name: the name for each parameter's index. Only `*_weight` and `*_gamma` then decay.
    wd: the weight decay.
    clip_gradient: a limit on the size of each element of the rescaled gradient.
    learning_rate: 0.01 by default. It replaces the `base_lr` of a scheduler.
    lr_scheduler: gives the learning rate for each number of updates.
    sym: a Symbol whose variables' `lr_mult` and `wd_mult` apply.
    begin_num_update: the number of updates already made, for training that resumes.
    multi_precision: whether a float16 weight is updated through a float32 copy.
    param_dict: Gluon's parameters by index, for their `lr_mult` and `wd_mult`.
    """

    opt_registry: ClassVar[dict[str, type]] = {}
    _decaying: ClassVar[tuple[str, ...]] = ("_weight", "_gamma")
    # Whether an update is one `run_rule` and nothing else. A subclass does not inherit this; see `Updater`.
    _single_rule: ClassVar[bool] = False
    _running: ClassVar[tuple[str, ...]] = ()  # numbers that change with each update, and go with the counts
    # From loaded states: each index's count, and how far that is ahead of what the schedule has counted.
    _resumed: Mapping[Index, tuple[int, int]] = {}

    def __init__(
        self,
        rescale_grad: float = 1.0,
        param_idx2name: Mapping[Index, str] | None = None,
        wd: float = 0.0,
        clip_gradient: float | None = None,
        learning_rate: float | None = None,
        lr_scheduler: Any = None,
        sym: Any = None,
        begin_num_update: int = 0,
        multi_precision: bool = False,
        param_dict: Mapping[Index, Any] | None = None,
    ) -> None:
        if not isinstance(param_idx2name, Mapping | None):
            raise InvalidType(f"param_idx2name must be a dict of indices to names, not {param_idx2name!r}")
        self.rescale_grad, self.wd, self.clip_gradient = rescale_grad, wd, clip_gradient
        self.lr: Any = 0.01 if learning_rate is None and lr_scheduler is None else learning_rate
        self.lr_scheduler = lr_scheduler
        base_lr = getattr(lr_scheduler, "base_lr", None)
        if learning_rate is not None and hasattr(lr_scheduler, "base_lr") and base_lr != learning_rate:
            if base_lr is not None:
                message = f"learning_rate={learning_rate} replaces the scheduler's base_lr={base_lr}"
                warnings.warn(message, stacklevel=2)
            lr_scheduler.base_lr = learning_rate

        self.begin_num_update = self.num_update = begin_num_update
        self._index_update_count: dict[Index, int] = {}
        self._all_index_update_counts = {0: self._index_update_count}  # by device id
        self.multi_precision, self.aggregate_num, self.allow_np_array = multi_precision, 0, is_np_array()

        self.idx2name, self.param_dict = dict(param_idx2name or {}), param_dict or {}
        self.sym_info: Any = () if sym is None else (sym.attr_dict(), sym.list_arguments())
        self.lr_mult: dict[Index, float] = {}
        self.wd_mult: dict[Index, float] = {}
        self.set_lr_mult({})
        self.set_wd_mult({})

    def __repr__(self) -> str:
        fields = vars(self)
        own = [name for name in inspect.signature(type(self)).parameters if name in fields]
        options = {"learning_rate": fields.get("lr"), **{name: fields.get(name) for name in (*own, "wd")}}
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in options.items())})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "param_dict"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Optimizer()))  # a file from an older MXNet lacks some attributes
        vars(self).update(state)
        if "_all_index_update_counts" not in state:
            self._all_index_update_counts = {0: self._index_update_count}

    @staticmethod
    def register(klass: Registered) -> Registered:
        """A class decorator: `create`, Module and Trainer then know the optimizer by its name."""
        if not isinstance(klass, type):
            raise InvalidType(f"only a class can be registered as an optimizer, not {klass!r}")
        key = klass.__name__.lower()
        if (earlier := Optimizer.opt_registry.get(key, klass)) is not klass:
            warnings.warn(f"{klass!r} replaces {earlier!r} as the optimizer {key!r}", stacklevel=2)
        Optimizer.opt_registry[key] = klass
        return klass

    @staticmethod
    def create_optimizer(name: str, **kwargs: Any) -> Any:
        """The registered optimizer of this name, made with these options."""
        known = Optimizer.opt_registry
        if not isinstance(name, str) or name.lower() not in known:
            raise InvalidValue(f"there is no optimizer {name!r}; there are {', '.join(sorted(known))}")
        return known[name.lower()](**kwargs)

    # What a subclass defines.

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """What the optimizer remembers for one weight, such as its velocity. None by default."""

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        """Take one step: change the weight and its state in place."""
        raise NotImplementedError(f"{type(self).__name__} must define update")

    def create_state_multi_precision(self, index: Index, weight: NDArray) -> Any:
        """`create_state`. Under mixed precision: a float32 copy of the weight, and the state for that."""
        if self._is_mixed(weight):
            master = weight.astype(np.float32)
            return master, self.create_state(index, master)
        if weight.dtype == np.float16:
            warnings.warn(
                f"{type(self).__name__} loses small steps on float16 weights; "
                "multi_precision=True keeps them",
                stacklevel=2,
            )
        return self.create_state(index, weight)

    def update_multi_precision(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        """`update`, for a state from `create_state_multi_precision`."""
        if self._is_mixed(weight):
            master, own = state
            self.update(index, master, grad.astype(np.float32), own)
            nd.cast(master, dtype=weight.dtype, out=weight)
        else:
            self.update(index, weight, grad, state)

    # Learning rates and weight decays.

    @property
    def learning_rate(self) -> float:
        """The rate now in force."""
        return self.lr if self.lr_scheduler is None else self.lr_scheduler(self.num_update)

    def set_learning_rate(self, lr: float) -> None:
        """Change the rate. With a scheduler that is an error."""
        if self.lr_scheduler is not None:
            raise RateIsScheduled("set_learning_rate would have no effect: the lr_scheduler sets the rate")
        self.lr = lr

    def set_lr_scale(self, args_lrscale: Any) -> None:
        """Withdrawn in MXNet too; see `set_lr_mult`."""
        raise Unsupported("set_lr_scale was withdrawn from MXNet; use set_lr_mult")

    def set_lr_mult(self, args_lr_mult: Mapping[Index, float]) -> None:
        """Factors on the rate, by name or index. They replace earlier ones, and win over the Symbol's."""
        self.lr_mult = {**self._symbol_factors("__lr_mult__"), **args_lr_mult}

    def set_wd_mult(self, args_wd_mult: Mapping[Index, float]) -> None:
        """Factors on the decay, as in `set_lr_mult`. Names other than `*_weight` and `*_gamma` start at 0."""
        exempt = {name: 0.0 for name in self.idx2name.values() if not name.endswith(self._decaying)}
        self.wd_mult = {**exempt, **self._symbol_factors("__wd_mult__"), **args_wd_mult}

    def _symbol_factors(self, key: str) -> dict[str, float]:
        attributes, arguments = self.sym_info or ({}, ())
        return {name: float(attributes[name][key]) for name in arguments if key in attributes.get(name, ())}

    def _factor(self, kind: str, index: Index) -> float:
        if index in self.param_dict:
            return getattr(self.param_dict[index], kind)
        factors = getattr(self, kind)
        return factors.get(index if index in factors else self.idx2name.get(index), 1.0)

    def _get_lrs(self, indices: Sequence[Index]) -> list[float]:
        rate = self.lr if self.lr_scheduler is None else self.lr_scheduler(self.num_update)
        return [rate * self._factor("lr_mult", index) for index in indices]

    def _get_wds(self, indices: Sequence[Index]) -> list[float]:
        return [self.wd * self._factor("wd_mult", index) for index in indices]

    def _get_lr(self, index: Index) -> float:
        return self._get_lrs([index])[0]

    def _get_wd(self, index: Index) -> float:
        return self._get_wds([index])[0]

    # Counting, and running a rule.

    def _set_current_context(self, device_id: int) -> None:
        self._index_update_count = self._all_index_update_counts.setdefault(device_id, {})

    def _update_count(self, index: Index) -> None:
        counts = self._index_update_count
        for each in index if isinstance(index, list | tuple) else (index,):
            start, lead = self._resumed.get(each) or (self.begin_num_update, 0)
            counts[each] = count = counts.get(each, start) + 1
            if count - lead > self.num_update:
                self.num_update = count - lead

    def _stepper(self) -> Any:
        """The object that has the `_running` numbers. An adapter gives what it wraps."""
        return self

    def _update_counts(self) -> dict[Index, int]:
        """How often each index has been updated, on whichever device."""
        counts = {index: count for index, (count, _) in self._resumed.items()}
        for table in self._all_index_update_counts.values():
            counts |= {index: max(count, counts.get(index, count)) for index, count in table.items()}
        return counts

    def _resume_counts(self, counts: Mapping[Index, int]) -> None:
        """Count on from these. As in MXNet, `num_update` does not follow: scripts shift their schedules."""
        present, resumed = self._update_counts(), dict(self._resumed)
        for index, count in counts.items():
            scheduled = present.get(index, self.begin_num_update) - resumed.get(index, (0, 0))[1]
            resumed[index] = count, count - scheduled
        self._resumed = resumed
        for table in self._all_index_update_counts.values():
            table.update({index: counts[index] for index in table if index in counts})

    def _begin_step(self, index: Index) -> dict[str, Any]:
        """Count an update, and return the options that nearly every rule takes."""
        self._update_count(index)
        return self._options(self._get_lr(index), self._get_wd(index))

    def _options(self, lr: float, wd: float) -> dict[str, Any]:
        return {
            "lr": lr,
            "wd": wd,
            "rescale_grad": self.rescale_grad,
            "clip_gradient": self.clip_gradient or OFF,
        }

    def _is_mixed(self, weight: NDArray) -> bool:
        return self.multi_precision and weight.dtype == np.float16


register = Optimizer.register
create = Optimizer.create_optimizer


def run_rule(rule: type[Operator], options: Mapping[str, Any], *arrays: NDArray) -> None:
    """Update the first of the arrays in place. Autograd never records that."""
    mode = current.mode
    if mode.recording:
        mode = mode.but(recording=False)
    apply(rule.configure(options), arrays, arrays[:1], mode=mode)


def zeros_for(weight: NDArray, sparse: bool = True) -> NDArray:
    """A new state for a weight. If `sparse`, it has the weight's kind of storage."""
    if weight.stype == "default":
        return nd.zeros_like(weight.detach())
    return nd.zeros(weight.shape, weight.context, weight.dtype, weight.stype if sparse else "default")


@register
class Test(Optimizer):
    """Adds the rescaled gradient to the weight. It exists for testing key-value stores."""

    __test__ = False  # or pytest would collect it

    def create_state(self, index: Index, weight: NDArray) -> Any:
        return zeros_for(weight, sparse=False)

    def update(self, index: Index, weight: NDArray, grad: NDArray, state: Any) -> None:
        weight += self.rescale_grad * grad
        weight.copyto(state)
