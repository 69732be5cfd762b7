"""The version classes with which old libraries check `mxnet.__version__`."""

import re
from functools import total_ordering
from typing import Any


@total_ordering
class Version:
    """A version that compares with others of its class, and with strings."""

    def __init__(self, vstring: str | None = None) -> None:
        if vstring:
            self.parse(vstring)

    def parse(self, vstring: str) -> None:
        """Take on the version that the text spells."""
        self.vstring = vstring

    def _key(self) -> Any:
        return self.vstring

    def _same_kind(self, other: object) -> "Version | None":
        if isinstance(other, str):
            return type(self)(other)
        return other if isinstance(other, type(self)) else None

    def __eq__(self, other: object) -> bool:
        peer = self._same_kind(other)
        return NotImplemented if peer is None else self._key() == peer._key()

    def __lt__(self, other: object) -> bool:
        peer = self._same_kind(other)
        return NotImplemented if peer is None else self._key() < peer._key()

    def __str__(self) -> str:
        return self.vstring

    def __repr__(self) -> str:
        return f"{type(self).__name__} ({self.vstring!r})"


class LooseVersion(Version):
    """Any text. Its runs of digits compare as numbers."""

    def parse(self, vstring: str) -> None:
        super().parse(vstring)
        runs = re.findall(r"\d+|[a-z]+|[^\da-z.]+", vstring)
        self.version = [int(run) if run.isdecimal() else run for run in runs]

    def _key(self) -> Any:
        return [(isinstance(run, int), run) for run in self.version]


class StrictVersion(Version):
    """Two or three numbers, and perhaps a pre-release such as `a1` or `b2`."""

    def parse(self, vstring: str) -> None:
        found = re.fullmatch(r"(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?", vstring)
        if not found:
            raise ValueError(f"{vstring!r} is not a version of the form 1.2, 1.2.3 or 1.2.3b4")
        super().parse(vstring)
        self.version = tuple(int(number or 0) for number in found.group(1, 2, 3))
        self.prerelease = (found[4], int(found[5])) if found[4] else None

    def _key(self) -> Any:
        return self.version, self.prerelease is None, self.prerelease
