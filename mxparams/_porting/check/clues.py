"""What the shape of some code says about its names: which are its own, and which may be missing."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from mxparams._porting.check.names import meaning

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.comprehension)
_FOR_MISSING_NAMES = {"AttributeError", "ImportError", "ModuleNotFoundError"}
_FOR_ANYTHING = {"Exception", "BaseException"}


def _in_scope(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    pending = list(body)
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def variables(body: Iterable[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that a function's body makes local, and those that it declares `global`."""
    stored, shared, outer = set(), set(), set()
    for node in _in_scope(body):
        match node:
            case ast.Name(name, ast.Store()):
                stored.add(name)
            case ast.Global(names):
                shared.update(names)
            case ast.Nonlocal(names):
                outer.update(names)
    return stored - shared - outer, shared


def holds_data(name: str, root: str, body: Iterable[ast.AST]) -> bool:
    """Whether a name that looks like `root`, as a matrix `F` does, is used as an array or a list."""
    for node in (part for statement in body for part in ast.walk(statement)):
        match node:
            case ast.Subscript(ast.Name(used)) if used == name:
                return True
            case ast.Attribute(ast.Name(used), member) if used == name:
                is_of_data = hasattr(np.ndarray, member) or hasattr(list, member)
                if is_of_data and not meaning((root, member)).exists:
                    return True
    return False


def expects_failure(node: ast.Try) -> bool:
    """Whether a `try` is ready for a missing name. One that catches anything counts only around imports."""
    caught = {
        part.id
        for handler in node.handlers
        if not isinstance(handler.body[-1], ast.Raise)
        for part in ast.walk(handler.type or ast.Name("BaseException"))
        if isinstance(part, ast.Name)
    }
    only_imports = all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in node.body)
    return bool(caught & _FOR_MISSING_NAMES or (only_imports and caught & _FOR_ANYTHING))


def asks_what_exists(test: ast.expr, is_followed: Callable[[ast.expr], Any]) -> bool:
    """Whether a condition has `hasattr` of a name that is followed."""
    for part in ast.walk(test):
        match part:
            case ast.Call(ast.Name("hasattr"), [owner, _]) if is_followed(owner):
                return True
    return False
