"""`Vocabulary`: tokens and their indices."""

from collections import Counter
from numbers import Integral
from typing import Any

from mxparams.gluon.errors import expect
from mxparams.ops.errors import kind_of, require


class Vocabulary:
    """Index 0 is the unknown token. The reserved ones follow, and then those of `counter`, commonest first.

    At most `most_freq_count` are taken from the counter, and none that is rarer than `min_freq`.
    """

    def __init__(
        self,
        counter: Counter[Any] | None = None,
        most_freq_count: int | None = None,
        min_freq: int = 1,
        unknown_token: Any = "<unk>",
        reserved_tokens: Any = None,
    ) -> None:
        expect(min_freq > 0, f"min_freq must be positive, but it is {min_freq}")
        expect(isinstance(counter, Counter | None), f"counter must be a Counter, not {kind_of(counter)}")
        special = [unknown_token, *(reserved_tokens or ())]
        expect(
            len(set(special)) == len(special),
            f"reserved_tokens must differ from each other and from {unknown_token!r}: {reserved_tokens}",
        )
        ranked = sorted((-count, token) for token, count in (counter or {}).items() if count >= min_freq)
        counted = [token for _, token in ranked if token not in special][:most_freq_count]
        self._set_tokens(special + counted, reserved_tokens)

    def _set_tokens(self, tokens: list[Any], reserved: Any) -> None:
        self._unknown_token, self._reserved_tokens = tokens[0], reserved and reserved[:]
        self._idx_to_token = tokens[:]
        self._token_to_idx = {token: index for index, token in enumerate(tokens)}

    def __len__(self) -> int:
        return len(self._idx_to_token)

    @property
    def token_to_idx(self) -> dict[Any, int]:
        """The index of each token."""
        return self._token_to_idx

    @property
    def idx_to_token(self) -> list[Any]:
        """The tokens, in the order of their indices."""
        return self._idx_to_token

    @property
    def unknown_token(self) -> Any:
        """What stands for any token that is not there."""
        return self._unknown_token

    @property
    def reserved_tokens(self) -> Any:
        """Those that were given, or None."""
        return self._reserved_tokens

    def to_indices(self, tokens: Any) -> Any:
        """The index of a token, or those of a list of them."""
        if not isinstance(tokens, list):
            return self.to_indices([tokens])[0]
        return [self._token_to_idx.get(token, 0) for token in tokens]

    def to_tokens(self, indices: Any) -> Any:
        """The token at an index, or those at a list of them."""
        if not isinstance(indices, list):
            return self.to_tokens([indices])[0]
        for index in indices:
            is_valid = isinstance(index, Integral) and -len(self) <= int(index) < len(self)
            require(is_valid, f"{index!r} is no index into a vocabulary of {len(self)} tokens")
        return [self._idx_to_token[index] for index in indices]
