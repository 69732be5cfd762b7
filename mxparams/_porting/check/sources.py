"""From a script or notebook to syntax trees. Lines that Python 3 cannot parse are reported and skipped."""

import ast
import io
import json
import re
from importlib.util import decode_source

from mxparams._formats import text as text_files
from mxparams._porting.check.findings import UNRESOLVED, WARNING, Finding
from mxparams.ops.errors import InvalidValue

_CONVERTER = "if this is Python 2, convert the file with 2to3 or fissix"
_TIMING_MAGIC = r"^(\s*)%(time|timeit|prun)\s+(-\w\s*\d*\s+)*"
_OTHER_MAGIC = r"\s*([\w.,\s]+=\s*)?[%!?]|\s*[\w.]+\?+\s*$|(pip|conda|cd|ls|mkdir|cat|rm)\s+[^\s=(]"
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "python", "python3")
_MOST_BROKEN_LINES = 20


def lenient_text(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32 as text, with a stand-in for each byte that is wrong."""
    return text_files.decoded(io.BytesIO(data), "replace").read()


def decoded(data: bytes, findings: list[Finding]) -> str:
    """A script's text, even if Python would refuse its encoding."""
    if json.detect_encoding(data).startswith("utf-8"):
        try:
            return decode_source(data)
        except (SyntaxError, ValueError, LookupError):
            pass
    findings.append(Finding(0, 1, "encoding", WARNING, "Python cannot decode this file; save it as UTF-8"))
    return lenient_text(data)


def cells(data: bytes) -> dict[int, str]:
    """The code cells of a notebook by their number, which counts all cells from 1."""
    try:
        notebook = json.loads(lenient_text(data), strict=False)
        sheets = notebook.get("worksheets") or [notebook]  # version 3 had the former
        listed = [cell for sheet in sheets for cell in sheet["cells"]]
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python").lower()
        texts = {
            number: "".join(cell.get("source") or cell.get("input") or "")
            for number, cell in enumerate(listed, 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InvalidValue(f"it is no notebook ({type(error).__name__}: {error})") from None
    if not language.startswith("python"):
        raise InvalidValue(f"its language is {language}")
    return texts


def is_python(cell: str) -> bool:
    """Whether a code cell holds Python, and not the language of some magic."""
    magic = re.match(r"\s*%%(\w+)(.*)", cell)
    return not magic or magic[1] in _PYTHON_CELL_MAGICS or magic[2].strip().endswith(".py")


def parsed(text: str, cell: int, findings: list[Finding]) -> ast.Module:
    """The tree of as much of the text as can be parsed. Lines keep their numbers."""
    lines = re.split(r"\r\n?|\n", text)
    if cell and (indent := re.match(r"[ \t]*", text.lstrip("\r\n"))[0]):  # type: ignore[index]
        lines = [line.removeprefix(indent) for line in lines]  # as IPython does
    if cell and text.lstrip().startswith(">>>"):  # IPython drops the prompts of pasted code too
        lines = [re.sub(r"^(>>>|\.\.\.)( |$)", "", line) for line in lines]
    broken: dict[int, str] = {}
    while True:
        try:
            tree = ast.parse("\n".join(lines))
            break
        except (ValueError, MemoryError) as error:
            raise InvalidValue(f"Python cannot parse it: {error}") from None
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines))
            if "U+00A0" in error.msg and "\xa0" in lines[number - 1]:  # code that was copied from a web page
                lines = [line.replace("\xa0", " ") for line in lines]
                findings.append(Finding(cell, number, "syntax", WARNING, "Python refuses no-break spaces"))
                continue
            if _mend_magic(lines, number - 1):
                continue
            if number in broken or len(broken) == _MOST_BROKEN_LINES:
                first = min(number, *broken)
                broken = {first: f"{broken.get(first, error.msg)}; the rest is not checked"}
                tree = _start_of(lines[: first - 1])
                break
            broken[number] = f"Python cannot parse this line ({error.msg})"
            if len(broken) == 1:
                broken[number] += f"; {_CONVERTER}"
            lines[number - 1] = _placeholder(lines[number - 1])
    findings += [Finding(cell, number, "syntax", UNRESOLVED, advice) for number, advice in broken.items()]
    return tree


def _start_of(lines: list[str]) -> ast.Module:
    """The tree of the longest run of first lines that parses."""
    while True:
        try:
            return ast.parse("\n".join(lines))
        except SyntaxError as error:
            del lines[min(error.lineno or 1, len(lines)) - 1 :]


def _placeholder(line: str) -> str:
    indent = line[: len(line) - len(line.lstrip())]
    opens_block = re.match(r"\s*(def|class|if|elif|else|for|while|with)\b", line)
    return indent + ("if 1:" if opens_block else "pass")


def _mend_magic(lines: list[str], index: int) -> bool:
    """Replace a line of IPython's own, and say whether that was the trouble."""
    while index and lines[index - 1].endswith("\\"):
        index -= 1
    line = lines[index]
    if re.match(_TIMING_MAGIC, line):
        lines[index] = re.sub(_TIMING_MAGIC, r"\1", line)
    elif re.match(_OTHER_MAGIC, line):
        lines[index] = _placeholder(line)
        while line.endswith("\\") and (index := index + 1) < len(lines):
            line, lines[index] = lines[index], ""
    else:
        return False
    return True
