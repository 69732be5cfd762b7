"""Acting on modules once they are imported, without importing them early."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Action = Callable[[ModuleType], None]


class _AfterImport:
    """An import finder that lets the others find a module, and acts on it once it has run."""

    def __init__(self) -> None:
        self.rules: dict[Action, Callable[[str], bool]] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        actions = [action for action, applies in self.rules.items() if applies(name)]
        if not actions:
            return None
        others = [finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if _can_find(finder)]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader, actions)  # type: ignore[assignment]
        return spec


def _can_find(finder: object) -> bool:
    return hasattr(finder, "find_spec")  # old libraries add finders that have only `find_module`


class _Loader:
    """Stands for a loader, which may serve other modules too, until its module has run."""

    def __init__(self, loader: Any, actions: list[Action]) -> None:
        self._loader, self._actions = loader, actions

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        for action in self._actions:
            action(module)


_FINDER = _AfterImport()


def after_import(applies: Callable[[str], bool], action: Action) -> None:
    """Call `action` with each module to whose name it applies: now, or as soon as that is imported."""
    if action in _FINDER.rules:
        return
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    _FINDER.rules[action] = applies
    for name, module in list(sys.modules.items()):
        if module is not None and applies(name):
            action(module)


def add_fallback(module: ModuleType, supply: Callable[[str], None]) -> None:
    """Call `supply(name)`, which may set the attribute, whenever a module is asked for one that it lacks."""
    namespace = vars(module)
    earlier = namespace.get("__getattr__")

    def attribute(name: str) -> Any:
        supply(name)
        if name in namespace:
            return namespace[name]
        if earlier:
            return earlier(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}", name=name, obj=module)

    namespace["__getattr__"] = attribute
