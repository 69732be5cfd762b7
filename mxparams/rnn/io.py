"""Sentences as numbers, in batches of like length."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams.io import DataBatch, DataDesc, DataIter
from mxparams.ops.errors import InvalidValue, require


def encode_sentences(
    sentences: Iterable[Iterable[Hashable]],
    vocab: dict[Any, int] | None = None,
    invalid_label: int = -1,
    invalid_key: Hashable = "\n",
    start_label: int = 0,
    unknown_token: Hashable | None = None,
) -> tuple[list[list[int]], dict[Any, int]]:
    """The sentences as lists of ids, and the vocabulary.

    Without `vocab`, words are numbered from `start_label` as they come, and `invalid_key` is
    `invalid_label`. A given `vocab` must have every word, unless `unknown_token` stands for the rest.
    """
    ids = {invalid_key: invalid_label} if vocab is None else vocab
    taken = {invalid_label, *ids.values()}
    free = (number for number in count(start_label) if number not in taken)

    def encode(word: Hashable) -> int:
        if vocab is not None and word not in ids:
            if not unknown_token:
                raise InvalidValue(
                    f"encode_sentences: {word!r} is not in vocab, and there is no unknown_token"
                )
            word = unknown_token
        if word not in ids:
            ids[word] = next(free)
        return ids[word]

    return [list(map(encode, sentence)) for sentence in sentences], ids


class BucketSentenceIter(DataIter):
    """Shuffled batches for a language model: each position's label is the next word.

    A sentence is padded with `invalid_label` to the shortest of `buckets` that holds it. By default
    every length with a batch's worth of sentences is a bucket. `layout` is "NT" or "TN".
    """

    def __init__(
        self,
        sentences: Sequence[Sequence[int]],
        batch_size: int,
        buckets: Sequence[int] | None = None,
        invalid_label: int = -1,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: Any = "float32",
        layout: str = "NT",
    ) -> None:
        super().__init__(batch_size)
        self.layout, self.major_axis = layout, layout.find("N")
        require(self.major_axis in (0, 1), f"BucketSentenceIter: layout must be 'NT' or 'TN', not {layout!r}")
        self.data_name, self.label_name = data_name, label_name
        self.dtype, self.invalid_label = dtype, invalid_label

        if buckets is None or len(buckets) == 0:
            buckets = [size for size, n in Counter(map(len, sentences)).items() if size and n >= batch_size]
        sizes = sorted(buckets)
        groups: list[list[Sequence[int]]] = [[] for _ in range(len(sizes) + 1)]
        for sentence in sentences:
            groups[bisect_left(sizes, len(sentence))].append(sentence)
        too_long = groups.pop()
        print(f"WARNING: discarded {len(too_long)} sentences longer than the largest bucket.")
        self.buckets = [size for size, group in zip(sizes, groups) if group]
        require(self.buckets, f"BucketSentenceIter: no sentence fits any of the buckets {sizes}")
        self.data = [self._padded(group, size) for size, group in zip(sizes, groups) if group]

        self.default_bucket_key = self.buckets[-1]
        self.provide_data, self.provide_label = self._descriptions(self.default_bucket_key)
        self.idx = [
            (bucket, batch * batch_size)
            for bucket, table in enumerate(self.data)
            for batch in range(len(table) // batch_size)
        ]
        self._orders = [np.arange(len(table)) for table in self.data]  # where each row first stood
        self.reset()

    def _padded(self, sentences: list[Sequence[int]], size: int) -> np.ndarray:
        table = np.full((len(sentences), size), self.invalid_label, self.dtype)
        for row, sentence in zip(table, sentences):
            row[: len(sentence)] = sentence
        return table

    def _descriptions(self, size: int) -> tuple[list[Any], list[Any]]:
        shape = (size, self.batch_size) if self.major_axis else (self.batch_size, size)
        data = DataDesc(self.data_name, shape, layout=self.layout)
        label = DataDesc(self.label_name, shape, layout=self.layout)
        return [data], [label]

    def reset(self) -> None:
        """Shuffle the batches with `random`, and each bucket's sentences with `numpy.random`."""
        self.curr_idx = 0
        random.shuffle(self.idx)
        self._move_rows([np.random.permutation(len(table)) for table in self.data])

    def _move_rows(self, moves: list[np.ndarray]) -> None:
        for table, rows in zip(self.data, moves):
            table[:] = table[rows]
        self._orders = [order[rows] for order, rows in zip(self._orders, moves)]

    def get_position(self) -> Any:
        """The order of batches and of sentences, and the place in it, for a checkpoint."""
        return self.curr_idx, list(self.idx), self._orders

    def set_position(self, position: Any) -> None:
        """Go on from where an iterator over the same sentences was."""
        place, batches, orders = position
        same = sorted(batches) == sorted(self.idx) and list(map(len, orders)) == list(map(len, self.data))
        require(same, "BucketSentenceIter: the position is that of other sentences, buckets or batches")
        self.curr_idx, self.idx = place, list(batches)
        self._move_rows([np.argsort(own)[order] for own, order in zip(self._orders, orders)])

    def next(self) -> DataBatch:
        if self.curr_idx >= len(self.idx):
            raise StopIteration
        bucket, start = self.idx[self.curr_idx]
        self.curr_idx += 1
        words = self.data[bucket][start : start + self.batch_size]
        following = np.roll(words, -1, axis=1)
        following[:, -1] = self.invalid_label
        data, label = (nd.array(x.T if self.major_axis else x, dtype=self.dtype) for x in (words, following))
        size = self.buckets[bucket]
        data_descs, label_descs = self._descriptions(size)
        return DataBatch(
            [data], [label], 0, bucket_key=size, provide_data=data_descs, provide_label=label_descs
        )
