"""Requirements that would install MXNet itself, in requirements files and in notebooks' pip commands."""

import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement

from mxparams._porting.check.findings import UNSUPPORTED, Finding
from mxparams._porting.distribution import BUILDS
from mxparams.version import MXNET_VERSION

_PIP_INSTALL = re.compile(r"\bpip[\d.]*\s+(?:-\S+\s+)*install\s([^;&|]*)")
_SHELL_LINE = re.compile(r"\s*([!%]|pip[\d.]*\s)")
_SHELL_CELL = re.compile(r"\s*%%(bash|sh|script|system|sx)\b")
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")


def is_requirements_file(path: str) -> bool:
    """Whether a file is named as pip's are, such as `requirements-gpu.txt` or `requirements/base.in`."""
    return bool(re.search(r"(requirements|constraints)([/\\]?[^/\\]*)\.(txt|in)$", path.lower()))


def check_file(text: str) -> list[Finding]:
    """The findings in a requirements file."""
    return [f for number, line in _lines(text) for f in _check(re.split(r"\s--?[a-z]", line)[0], 0, number)]


def check_cell(text: str, cell: int) -> list[Finding]:
    """The findings in a cell's `pip install` commands."""
    findings: list[Finding] = []
    for number, line in _lines(text):
        if _SHELL_CELL.match(text) or _SHELL_LINE.match(line):
            for arguments in _PIP_INSTALL.findall(line):
                for word in _WORD.findall(arguments):
                    findings += _check("".join(word), cell, number)
    return findings


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line without its comment, joined to those that continue it, and the number of its start."""
    start, joined = 1, ""
    for number, line in enumerate([*re.split(r"\r\n?|\n", text), ""], 1):
        line = re.sub(r"(^|\s)#.*", "", line).rstrip()
        joined += line.removesuffix("\\")
        if not line.endswith("\\"):
            yield start, joined
            start, joined = number + 1, ""


def _check(text: str, cell: int, line: int) -> list[Finding]:
    text = text.strip()
    name = re.split(r"[^\w.-]", text)[0]
    if not BUILDS.fullmatch(name):
        return []
    if name.lower() == "mxnet" and _alias_meets(text):
        return []
    advice = (
        f"this installs MXNet itself; remove it, or require mxnet=={MXNET_VERSION} after `mxparams alias`"
    )
    if "cu" in name.lower():
        advice += ". For a GPU, install 'mxparams[gpu]'"
    return [Finding(cell, line, text, UNSUPPORTED, advice)]


def _alias_meets(text: str) -> bool:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:  # such as mxnet==$VERSION
        return True
    return not requirement.url and requirement.specifier.contains(MXNET_VERSION)
