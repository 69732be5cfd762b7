"""What the commands print. Names come from users' files, and must not steer the terminal."""

from collections.abc import Iterable, Sequence

from mxparams.ops.printing import printable


def show(line: str = "") -> None:
    """Print one line."""
    print(printable(line))


def show_table(rows: Iterable[Sequence[object]]) -> None:
    """Print rows in columns. Those that hold whole numbers are aligned to the right."""
    columns = []
    for cells in zip(*rows):
        texts = [f"{cell:,}" if isinstance(cell, int) else printable(str(cell)) for cell in cells]
        align = str.rjust if isinstance(cells[-1], int) else str.ljust
        width = min(max(map(len, texts)), 80)  # one very long name does not widen every row
        columns.append([align(text, width) for text in texts])
    for row in zip(*columns):
        print("  ".join(row).rstrip())


def counted(number: int, noun: str) -> str:
    """Such as "1 file" or "1,200 files"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
