"""`Mixed` and `Load`, which decide, name by name, where the values come from."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from mxparams import ndarray as nd
from mxparams.initializer import names
from mxparams.initializer.base import Choice, Initializer, create, own_init
from mxparams.initializer.weights import Constant
from mxparams.ndarray import NDArray
from mxparams.ndarray.targets import readable
from mxparams.ops.errors import InvalidValue, Unsupported, require


class _Chooser(Initializer):
    """Hands each parameter on, through the kind of entry point by which it came."""

    _yields_to_own_init = False  # the delegate does

    def _delegate(self, rule: str, delegate: Any, rules: names.Table) -> Choice:
        by_call = rules in (names.PLAIN, names.DESCRIBED) or not isinstance(delegate, Initializer)
        return Choice(rule, delegate if by_call else partial(delegate._run, rules), delegate, rules)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        self._carry_out(self._match(name, names.OWN), name, arr)

    def _for_variable(self, name: str, shape: Any) -> tuple[Initializer, Any]:
        chosen = self._match(name, names.OWN).delegate
        if not isinstance(chosen, Initializer):
            raise Unsupported(f"{name}: a symbol cannot hold {chosen!r}; give it to the whole network")
        return chosen._for_variable(name, shape)

    def dumps(self) -> str:
        """Not supported: a symbol file holds what this initializer chooses for a variable."""
        raise Unsupported(f"{type(self).__name__} has no JSON form; give the object itself as `init`")


class Mixed(_Chooser):
    """Uses the initializer that goes with the first of the regular expressions to match a name.

    A call matches from the start of the name, as Python's MXNet does; `apply` anywhere, as Scala's does.
    """

    def __init__(self, patterns: Sequence[str], initializers: Sequence[Any]) -> None:
        super().__init__(patterns=patterns, initializers=initializers)
        require(
            len(patterns) == len(initializers),
            f"Mixed has {len(patterns)} patterns, but {len(initializers)} initializers",
        )
        try:
            self.map = [(re.compile(text), _made(init)) for text, init in zip(patterns, initializers)]
        except re.error as error:
            raise InvalidValue(f"Mixed: {error.pattern!r} is no regular expression: {error}") from None

    def _match(self, name: str, rules: names.Table) -> Choice:
        for pattern, initializer in self.map:
            if pattern.search(name) if rules is names.SCALA else pattern.match(name):
                return self._delegate(f"Mixed {pattern.pattern!r}", initializer, rules)
        tried = [pattern.pattern for pattern, _ in self.map]
        raise InvalidValue(f"Mixed: {name} matches none of {tried}; a last pattern '.*' takes all the rest")


class Load(_Chooser):
    """Copies parameters from `param`, a `.params` file or a dict, and leaves the rest to `default_init`."""

    def __init__(
        self, param: str | os.PathLike | Mapping[str, Any], default_init: Any = None, verbose: bool = False
    ) -> None:
        super().__init__(param=param, default_init=default_init, verbose=verbose)
        arrays: Any = nd.load(param) if isinstance(param, str | os.PathLike) else param
        require(isinstance(arrays, Mapping), "Load: param must hold arrays by name, as a dict or in a file")
        self.param = {re.sub("^(arg|aux):", "", name): array for name, array in arrays.items()}
        self.default_init, self.verbose = _made(default_init), verbose

    def __repr__(self) -> str:
        return f"Load(param=<{len(self.param)} arrays>, default_init={self.default_init!r})"

    def _match(self, name: str, rules: names.Table) -> Choice:
        found = name in self.param
        require(found or self.default_init is not None, f"Load has no array {name}, and no default_init")
        if found:
            own = own_init(name, rules)
            return Choice("loaded", self._copy, overridden=None if own is self else own)
        return self._delegate("not loaded", self.default_init, rules)

    def _carry_out(self, choice: Choice, name: str, arr: Any) -> None:
        super()._carry_out(choice, name, arr)
        if self.verbose:
            logging.info("Initialized %s by %s", name, "loading" if name in self.param else "default")

    def _for_variable(self, name: str, shape: Any) -> tuple[Initializer, Any]:
        if name not in self.param:
            return super()._for_variable(name, shape)
        source = readable(self.param[name], name)
        sizes = source.shape if shape is None else shape
        require(
            len(sizes) == source.ndim
            and all(own <= 0 or own == size for own, size in zip(sizes, source.shape)),
            f"Load: {name} has shape {shape}, but the loaded array has shape {source.shape}",
        )
        return Constant(source), source.shape  # which MXNet reads too

    def _copy(self, name: str, arr: NDArray) -> None:
        source = readable(self.param[name], name)
        require(
            source.shape == arr.shape,
            f"Load: {name} has shape {arr.shape}, but the loaded array has shape {source.shape}",
        )
        arr.as_nd_ndarray()[...] = source


def _made(initializer: Any) -> Any:
    return create(initializer) if isinstance(initializer, str) else initializer
