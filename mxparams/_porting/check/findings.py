"""What a check finds, and how that is printed."""

import json
from collections import Counter
from typing import NamedTuple

from mxparams._porting.text import counted, show

# How much a finding matters: the code fails there; it may need a look; a static reading cannot tell.
UNSUPPORTED, WARNING, UNRESOLVED = LEVELS = ("unsupported", "warning", "unresolved")


class Remark(NamedTuple):
    """What there is to say about a name, wherever it stands."""

    level: str
    advice: str


class Finding(NamedTuple):
    """A remark at its place. In a notebook, `line` counts from the start of `cell`; elsewhere that is 0."""

    cell: int
    line: int
    name: str
    level: str
    advice: str


def report(results: dict[str, list[Finding]], as_json: bool = False) -> int:
    """Print the findings of each file and a summary, and return the exit status."""
    findings = [(path, finding) for path, found in results.items() for finding in sorted(set(found))]
    totals = Counter(finding.level for _, finding in findings)
    if as_json:
        listed = [{"file": path, **f._asdict(), "cell": f.cell or None} for path, f in findings]
        summary = {"files": len(results)} | {level: totals[level] for level in LEVELS}
        print(json.dumps({"version": 1, "findings": listed, "summary": summary}, indent=1))
    else:
        for path, (cell, line, name, level, advice) in findings:
            place = f"{path}:cell {cell}:{line}" if cell else f"{path}:{line}"
            label = "" if level == UNSUPPORTED else f"{level}: "
            show(f"{place}: {name}: {label}{advice}")
        failing = {path for path, finding in findings if finding.level == UNSUPPORTED}
        verdict = f"{totals[UNSUPPORTED]} unsupported in {counted(len(failing), 'file')}"
        show(
            f"{counted(len(results), 'file')} checked: {verdict if failing else 'nothing unsupported'}, "
            f"{counted(totals[WARNING], 'warning')}, {totals[UNRESOLVED]} unresolved"
        )
    return 1 if totals[UNSUPPORTED] else 0
