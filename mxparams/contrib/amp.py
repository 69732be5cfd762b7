"""`mxnet.contrib.amp`. Scripts written for mixed precision run, but compute in float32."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mxparams import _absent
from mxparams.ops.errors import InvalidType, kind_of

_amp_initialized = False  # libraries read it to choose float16 paths, so it stays off

# In MXNet these functions also live in the submodule `amp.amp`.
amp = sys.modules[f"{__name__}.amp"] = sys.modules[__name__]
__path__: list[str] = []


def _warn(function: str) -> None:
    warnings.warn(f"amp.{function}: mixed precision is not supported, so all stays in float32", stacklevel=3)


def init(target_dtype: Any = "float16", *args: Any, **kwargs: Any) -> None:
    """Warn that training stays in float32."""
    _warn("init")


def init_trainer(optimizer_or_trainer: Any) -> None:
    """Accept a Trainer. Float32 gradients need no loss scaling."""
    if not hasattr(optimizer_or_trainer, "step"):
        raise InvalidType(f"amp works with a gluon.Trainer, not {kind_of(optimizer_or_trainer)}")


unscale = init_trainer


@contextmanager
def scale_loss(loss: Any, optimizer_or_trainer: Any) -> Iterator[Any]:
    """Give the loss, or the list of losses, as it is: the scale is 1."""
    yield list(loss) if isinstance(loss, tuple) else loss


def convert_symbol(sym: Any, *args: Any, **kwargs: Any) -> Any:
    """The same graph, with a warning."""
    _warn("convert_symbol")
    return sym


def convert_model(
    sym: Any, arg_params: Any, aux_params: Any, *args: Any, **kwargs: Any
) -> tuple[Any, Any, Any]:
    """The same graph and parameters, with a warning."""
    _warn("convert_model")
    return sym, arg_params, aux_params


def convert_hybrid_block(block: Any, *args: Any, **kwargs: Any) -> Any:
    """The same block, with a warning."""
    _warn("convert_hybrid_block")
    return block


def convert_bucketing_module(bucketing_mod: Any, *args: Any, **kwargs: Any) -> Any:
    """The same module, with a warning."""
    _warn("convert_bucketing_module")
    return bucketing_mod


__getattr__ = _absent.explaining(__name__)
