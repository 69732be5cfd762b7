"""Prefixes for blocks and their parameters. Saved weights depend on them."""

import threading
from typing import Any, Self

from mxparams.gluon.parameter import ParameterDict
from mxparams.name import NameManager, Prefix


class _Open(threading.local):
    def __init__(self) -> None:
        self.scopes: list[tuple[_BlockScope, Prefix]] = []


_open = _Open()


class _BlockScope:
    """Inside it, new blocks and symbols are named after its block, unless that has the empty prefix."""

    def __init__(self, block: Any) -> None:
        self._block, self._prefix, self._is_silent = block, block.prefix, block._empty_prefix

    def __enter__(self) -> Self:
        if not self._is_silent:
            _open.scopes.append((self, Prefix(self._prefix).__enter__()))
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._is_silent:
            _open.scopes.pop()[1].__exit__()

    @staticmethod
    def create(prefix: str | None, params: ParameterDict | None, hint: str) -> tuple[str, ParameterDict]:
        """The full prefix of a new block, and the dict for its parameters, which shares any in `params`."""
        outer = _open.scopes[-1][0] if _open.scopes else None
        if prefix is None:
            prefix = (outer._block._numbering if outer else NameManager._current.value).get(None, hint) + "_"
        if params is not None:
            own = ParameterDict(params.prefix, params)
        elif outer:
            own = ParameterDict(outer._block.params.prefix + prefix, outer._block.params._shared)
        else:
            own = ParameterDict(prefix)
        return (outer._prefix if outer else "") + prefix, own
