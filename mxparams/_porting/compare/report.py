"""The differences between two sets of arrays, for people and for programs."""

import json
import math
from typing import NamedTuple

import numpy as np

from mxparams._porting.text import counted, show, show_table
from mxparams.export.checking import scales

TOLERANCE = 1e-4


class Row(NamedTuple):
    """How one array differs. `error` is the largest difference, over the reference's largest value."""

    name: str
    kind: str
    error: float
    tolerance: float
    note: str = ""

    @property
    def departs(self) -> bool:
        """Whether the difference is beyond the tolerance."""
        return not self.error <= self.tolerance


def difference(
    name: str, kind: str, found: np.ndarray, reference: np.ndarray, tolerance: float, floor: float = 0
) -> Row:
    """The row for two arrays. The largest value counts as at least `floor`. NaN and infinities must match."""
    if found.shape != reference.shape:
        return Row(name, kind, math.inf, tolerance, f"shape {found.shape} against {reference.shape}")
    notes = [f"{found.dtype} against {reference.dtype}"] * (found.dtype != reference.dtype)
    differs = (found != reference) & ((found == found) | (reference == reference))
    if not (count := np.count_nonzero(differs)):
        return Row(name, kind, 0.0, tolerance, ", ".join(notes))
    wide = np.result_type(found, reference, np.longdouble if found.dtype == np.int64 else np.float64)
    gaps = np.nan_to_num(np.abs(found[differs].astype(wide) - reference[differs]), nan=np.inf, posinf=np.inf)
    notes.append(f"{count:,} of {found.size:,} values differ, by at most {gaps.max():.3g}")
    error = (gaps / scales(reference.astype(wide), floor)[differs]).max()
    return Row(name, kind, float(error), tolerance, ", ".join(notes))


def report(rows: list[Row], as_json: bool, noun: str) -> int:
    """Print the rows, and return the exit status. Of weights, only those that differ are listed."""
    first = next((row for row in rows if row.departs), None)
    if as_json:
        listed = [
            row._asdict() | {"error": row.error if row.error < math.inf else None, "departs": row.departs}
            for row in rows
        ]
        print(json.dumps({"agree": first is None, "first": first and first.name, "rows": listed}, indent=1))
        return int(first is not None)
    if shown := [row for row in rows if noun != "array" or row.note]:
        cells = [
            (
                r.name,
                r.kind,
                f"{r.error:.1e}",
                f"{r.tolerance:.1e}",
                "DEPARTS" * r.departs,
                r.note * (r.departs or noun == "array"),
            )
            for r in shown
        ]
        show_table([("name", "kind", "error", "tolerance", "", ""), *cells])
    total, worst = counted(len(rows), noun), max((row.error for row in rows), default=0)
    if first is None:
        show(f"{total}, all within the tolerance; the largest error is {worst:.1e}")
    else:
        count = sum(row.departs for row in rows)
        show(f"{count} of {total} beyond the tolerance; the first is {first.name} ({first.kind})")
    return int(first is not None)
