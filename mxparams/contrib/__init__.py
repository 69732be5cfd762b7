"""MXNet's `contrib` package. Each part is imported on first use."""

import pkgutil
from importlib import import_module
from typing import Any

_SHORT_NAMES = {"nd": "ndarray", "sym": "symbol", "quant": "quantization"}


def __getattr__(name: str) -> Any:
    part = _SHORT_NAMES.get(name, name)
    if part in __dir__():
        return import_module(f"{__name__}.{part}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]
