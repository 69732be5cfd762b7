"""From a script or notebook to syntax trees. Lines that Python 3 cannot parse are mended in place."""

import ast
import io
import json
import re
from importlib.util import decode_source

from mxparams._formats import text as text_files
from mxparams._porting.check.findings import UNRESOLVED, WARNING, Finding
from mxparams.ops.errors import InvalidValue

# The rewritten line need not mean the same. It has to parse, and to use the same names.
_PYTHON_2 = {
    "print(...)": (r"(^\s*|[:;]\s*)print\b(?!\s*\(.*\)\s*$)\s*(>>)?", r"\1_ = "),
    "exec(...)": (r"(^\s*|[:;]\s*)exec\s+(?!\()", r"\1_ = "),
    "except Error as name": (r"^(\s*except\b.+),\s*(\w+\s*:)", r"\1 as \2"),
    "raise Error(...)": (r"(^\s*|[:;]\s*)raise\s+([\w.]+\s*,)", r"\1_ = \2"),
    "!= for <>": (r"<>", "!="),
    "whole numbers without L": (r"\b(\d+|0[xX][\da-fA-F]+)[lL]\b", r"\1"),
    "0o before an octal number": (r"(?<![\w.])0(\d+)\b(?!\.)", r"\1"),
    "r for ur": (r"""\b[uU][rR](?=["'])""", "r"),
    "repr(...) for backticks": (r"`([^`]*)`", r"(\1)"),
    "one parameter for a tuple": (r"(\blambda\s*|\bdef\s+\w+\s*\([\w\s,]*)\(([\w\s,]+)\)", r"\1\2"),
    "another name than async": (r"\basync\b(?!\s+(def|for|with)\b)", "async_"),
}
_PLAIN_PRINT = r"""^(\s*)print(?=\s*["']|\s+\w)"""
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
    """The Python cells of a notebook by their number, which counts all cells from 1."""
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
    return {number: text for number, text in texts.items() if _is_python(text)}


def _is_python(cell: str) -> bool:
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
            if spelling := _mend_python_2(lines, number - 1, error):
                findings.append(Finding(cell, number, "Python 2", WARNING, f"Python 3 needs {spelling}"))
                continue
            if number in broken or len(broken) == _MOST_BROKEN_LINES:
                first = min(number, *broken)
                broken = {first: f"{broken.get(first, error.msg)}; the rest is not checked"}
                tree = _start_of(lines[: first - 1])
                break
            broken[number] = f"Python cannot parse this line ({error.msg})"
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


def _mend_python_2(lines: list[str], index: int, error: SyntaxError) -> str | None:
    """Rewrite a line of Python 2, and return what Python 3 needs there; None if that was not the trouble."""
    if isinstance(error, IndentationError) and any("\t" in line for line in lines):
        lines[:] = [line.expandtabs() for line in lines]
        return "spaces or tabs, not both" if isinstance(error, TabError) else None
    if re.match(_PLAIN_PRINT, lines[index]):  # all at once, since each repair costs a parse
        lines[:] = [re.sub(_PLAIN_PRINT, r"\1_ = ", line) for line in lines]
        return "print(...)"
    for spelling, (pattern, replacement) in _PYTHON_2.items():
        if (mended := re.sub(pattern, replacement, lines[index])) != lines[index]:
            lines[index] = re.sub(r"_ = \s*(#.*)?$", "pass", mended)
            return spelling
    return None
