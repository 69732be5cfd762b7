"""Summaries of labels and predictions that can be added together, batch by batch."""

import math
from typing import NamedTuple

import numpy as np


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


class Confusion:
    """How often each class (column) was predicted as each class (row). It grows with the classes seen."""

    def __init__(self, table: np.ndarray | None = None) -> None:
        self.table = np.zeros((2, 2)) if table is None else table

    @classmethod
    def of(cls, truth: np.ndarray, guess: np.ndarray) -> "Confusion":
        """The table of two flat arrays of classes."""
        size = int(max(truth.max(initial=1), guess.max(initial=1))) + 1
        table = np.zeros((size, size))
        np.add.at(table, (guess, truth), 1)
        return cls(table)

    def plus(self, other: "Confusion") -> "Confusion":
        """The table of the samples of both."""
        small, large = sorted((self.table, other.table), key=len)
        if len(small) < len(large):
            small = np.pad(small, (0, len(large) - len(small)))
        return Confusion(large + small)

    true_negatives = property(lambda self: int(self.table[0, 0]))
    false_negatives = property(lambda self: int(self.table[0, 1]))
    false_positives = property(lambda self: int(self.table[1, 0]))
    true_positives = property(lambda self: int(self.table[1, 1]))

    @property
    def total_examples(self) -> int:
        return int(self.table.sum())

    @property
    def precision(self) -> float:
        return _ratio(self.table[1, 1], self.table[1].sum())

    @property
    def recall(self) -> float:
        return _ratio(self.table[1, 1], self.table[:, 1].sum())

    @property
    def fscore(self) -> float:
        return _ratio(2 * self.table[1, 1], self.table[1].sum() + self.table[:, 1].sum())

    def correlation(self, undefined: float) -> float:
        """Matthews' coefficient for any number of classes; `undefined` if either side has only one."""
        total, guessed, actual = self.table.sum(), self.table.sum(axis=1), self.table.sum(axis=0)
        spread = (guessed @ (total - guessed)) * (actual @ (total - actual))
        covariance = total * self.table.trace() - guessed @ actual
        return float(covariance / math.sqrt(spread)) if spread else undefined


class Moments(NamedTuple):
    """The size, the two means and the 2 x 2 scatter matrix of a sample of pairs."""

    total_examples: int = 0
    means: np.ndarray = np.zeros(2)
    scatter: np.ndarray = np.zeros((2, 2))

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray) -> "Moments":
        """The moments of two arrays of one size."""
        sample = np.array([first.ravel(), second.ravel()], np.float64)
        means = sample.mean(axis=1)
        sample -= means[:, None]
        return cls(first.size, means, sample @ sample.T)

    def plus(self, other: "Moments") -> "Moments":
        """The moments of both samples. Merging about the means keeps precision far from zero."""
        total = self.total_examples + other.total_examples
        share, gap = _ratio(other.total_examples, total), other.means - self.means
        between = np.outer(gap, gap) * self.total_examples * share
        return Moments(total, self.means + gap * share, self.scatter + other.scatter + between)

    def correlation(self) -> float:
        """Pearson's coefficient; NaN if either side is constant."""
        spread = self.scatter[0, 0] * self.scatter[1, 1]
        return float(self.scatter[0, 1] / math.sqrt(spread)) if spread > 0 else math.nan
