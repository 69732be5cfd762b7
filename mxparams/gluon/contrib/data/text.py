"""The WikiText data sets for language models."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, ClassVar

import numpy as np

from mxparams import ndarray as nd
from mxparams._formats.files import FilePath
from mxparams._formats.text import lines
from mxparams.gluon.data import dataset, published
from mxparams.ops.errors import require

__all__ = ["WikiText2", "WikiText103"]

END_OF_LINE, UNKNOWN = "<eos>", "<unk>"
_FILES = {"train": "wiki.train.tokens", "validation": "wiki.valid.tokens", "test": "wiki.test.tokens"}


class Vocabulary:
    """Numbers for tokens: 0 for unknown ones, 1 for a line's end, then the others by falling frequency."""

    def __init__(self, counter: Mapping[str, int]) -> None:
        self.unknown_token, self.reserved_tokens = UNKNOWN, [END_OF_LINE]
        ranked = sorted(counter, key=lambda token: (-counter[token], token))
        self.idx_to_token = list(dict.fromkeys([UNKNOWN, END_OF_LINE, *ranked]))
        self.token_to_idx = {token: index for index, token in enumerate(self.idx_to_token)}

    def __len__(self) -> int:
        return len(self.idx_to_token)

    def to_indices(self, tokens: Any) -> Any:
        """The number of a token, or those of a list of them."""
        if isinstance(tokens, list):
            return [self.token_to_idx.get(token, 0) for token in tokens]
        return self.token_to_idx.get(tokens, 0)

    def to_tokens(self, indices: Any) -> Any:
        """The token with a number, or those with a list of them."""
        if isinstance(indices, list):
            return [self.to_tokens(index) for index in indices]
        require(indices in range(len(self)), f"there is no token {indices!r} among {len(self)}")
        return self.idx_to_token[indices]


class _WikiText(dataset._DownloadedDataset):
    _namespace: ClassVar[str]
    _archive_hash: ClassVar[str]
    _hashes: ClassVar[Mapping[str, str]]

    def __init__(
        self, root: FilePath | None = None, segment: str = "train", vocab: Any = None, seq_len: int = 35
    ) -> None:
        require(segment in _FILES, f"segment must be one of {', '.join(_FILES)}, not {segment!r}")
        require(seq_len > 0, f"seq_len must be positive, not {seq_len}")
        self._segment, self._seq_len, self.vocabulary = segment, seq_len, vocab
        super().__init__(published.folder(root, self._namespace), None)

    def _get_data(self) -> None:
        archive = f"{self._namespace}-v1.zip", self._archive_hash
        file = _FILES[self._segment], self._hashes[self._segment]
        (path,) = published.unpacked(self._root, self._namespace, archive, [file])
        self.frequencies = Counter(chain.from_iterable(_sentences(path)))
        self.vocabulary = self.vocabulary or Vocabulary(self.frequencies)
        numbered = (self.vocabulary.to_indices([*words, END_OF_LINE]) for words in _sentences(path))
        tokens = np.fromiter(chain.from_iterable(numbered), np.int32)
        length = (len(tokens) - 1) // self._seq_len * self._seq_len
        self._data = nd.array(tokens[:length].reshape(-1, self._seq_len), dtype=np.int32)
        self._label = nd.array(tokens[1 : length + 1].reshape(-1, self._seq_len), dtype=np.int32)


def _sentences(path: str) -> Iterator[list[str]]:
    return filter(None, (line.text.split() for line in lines(path, "a text")))


class WikiText2(_WikiText):
    """Two million words of Wikipedia. An example is `seq_len` tokens' numbers, and those one step later.

    `vocabulary` is `vocab`, or else made from the segment, and `frequencies` counts its tokens.
    """

    _namespace, _archive_hash = "wikitext-2", "3c914d17d80b1459be871a5039ac23e752a53cbe"
    _hashes: ClassVar = {
        "train": "863f29c46ef9d167fff4940ec821195882fe29d1",
        "validation": "0418625c8b4da6e4b5c7a0b9e78d4ae8f7ee5422",
        "test": "c7b8ce0aa086fb34dab808c5c49224211eb2b172",
    }


class WikiText103(_WikiText):
    """Like `WikiText2`, with 103 million words."""

    _namespace, _archive_hash = "wikitext-103", "0aec09a7537b58d4bb65362fee27650eeaba625a"
    _hashes: ClassVar = {
        "train": "b7497e2dfe77e72cfef5e3dbc61b7b53712ac211",
        "validation": "c326ac59dc587676d58c422eb8a03e119582f92b",
        "test": "8a5befc548865cec54ed4273cf87dbbad60d1e47",
    }
