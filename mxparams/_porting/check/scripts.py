"""Following a program's imports and aliases to the names of MXNet and NumPy that it uses."""

import ast
import re
from collections import ChainMap, deque
from collections.abc import Iterable
from typing import Any

from mxparams._porting.check import calls, clues, names
from mxparams._porting.check.findings import UNRESOLVED, UNSUPPORTED, WARNING, Finding, Remark
from mxparams._porting.check.names import EITHER, MXNET, NUMPY, Dotted, meaning

Scope = ChainMap[str, Dotted | None]  # None stands for anything of the user's own

_ROOTS = {"mxnet": MXNET, "mxparams": MXNET, "numpy": NUMPY}
_BUILT_ON_MXNET = r"gluon(cv|nlp|ts)\b|\w+\.mxnet\b|sockeye\b|mxboard\b"


class Program(ast.NodeVisitor):
    """Reads one script, or all the cells of a notebook."""

    def __init__(self, folders: Iterable[str] = ()) -> None:
        self.findings: list[Finding] = []
        self._libraries = set(folders)  # those that need no remark, such as the one that the file is part of
        self._scope: Scope = ChainMap()
        self._bodies: deque[tuple[list[Any], Scope, int, set[str]]] = deque()
        self._cell = 0
        self._is_guarded = self._in_branch = False
        self._imports_mxnet = False
        self._patched: set[Dotted] = set()
        self._warned: set[tuple[str, Remark]] = set()

    def read(self, cells: dict[int, ast.Module]) -> None:
        """Read the top level first, and then the functions, which see all that it defines."""
        top = self._scope
        if not clues.holds_data("mx", MXNET, cells.values()):
            top["mx"] = (MXNET,)  # it often arrives through `from common import *`
        for self._cell, tree in cells.items():
            self._visit_all(tree.body)
        while self._bodies:
            body, self._scope, self._cell, shared = self._bodies.popleft()
            self._visit_all(body)
            top.update({name: self._scope.get(name) for name in shared})

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _note(self, node: Any, name: str, remark: Remark | None) -> None:
        if remark is None or (name, remark) in self._warned:
            return
        if remark.level == WARNING:
            self._warned.add((name, remark))  # once in a file is enough
        elif remark.level == UNSUPPORTED and self._is_guarded:
            remark = Remark(WARNING, f"{remark.advice} (the code seems ready for that)")
        self.findings.append(Finding(self._cell, node.lineno, name, *remark))

    def _dotted(self, node: ast.AST) -> Dotted | None:
        """The full name that an expression stands for, if it starts at one of the roots."""
        match node:
            case ast.Name(name):
                return self._scope.get(name)
            case ast.Attribute(owner, name) | ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
                return (*start, name) if (start := self._dotted(owner)) else None
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(module))],
            ):
                return _rooted(module)
            case ast.IfExp(_, first, second):
                one, other = self._dotted(first), self._dotted(second)
                return (EITHER,) if names.are_both_front_ends(one, other) else one or other
        return None

    # Statements that give names.

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            dotted = self._imported(node, alias.name)
            if alias.asname:
                self._scope[alias.asname] = dotted
            else:
                self._scope[alias.name.partition(".")[0]] = dotted and dotted[:1]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            module = "." * node.level + (node.module or "")
            dotted = self._imported(alias, module if alias.name == "*" else f"{module}.{alias.name}")
            if alias.name != "*":
                self._scope[alias.asname or alias.name] = dotted or ((MXNET,) if alias.name == "mx" else None)
            elif dotted and (remark := meaning(dotted).remark):
                self._note(alias, f"{module}.*", remark)
            elif dotted and dotted[0] == MXNET:
                self._scope.update({name: (*dotted, name) for name in names.public_names(dotted)})

    def _imported(self, node: ast.AST, name: str) -> Dotted | None:
        if library := re.match(_BUILT_ON_MXNET, name):
            advice = "it is built on MXNet, and is not followed; check its folder too"
            if library[0] not in self._libraries:
                self._libraries.add(library[0])
                self._note(node, library[0], Remark(UNRESOLVED, advice))
        if dotted := _rooted(name):
            self._imports_mxnet |= dotted[0] == MXNET
            if not meaning(dotted).exists:  # what is only absent does no harm until it is used
                self._note(node, name, meaning(dotted).remark)
                return None
        return dotted

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        dotted = self._dotted(node.value)
        if dotted and meaning(dotted).remark:
            dotted = None  # it has just been reported
        for target in node.targets:
            if not isinstance(target, ast.Name):
                self.visit(target)
            elif self._in_branch and dotted and names.are_both_front_ends(dotted, self._scope.get(target.id)):
                self._scope[target.id] = (EITHER,)
            elif not (isinstance(node.value, ast.Constant) and node.value.value is None):
                self._scope[target.id] = dotted  # `mx = None` after a failed import leaves `mx` as it is

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self._decorators(node.decorator_list)
        self._scope[node.name] = None
        self._function(node.args, node.body, is_hybrid=node.name == "hybrid_forward")

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._function(node.args, [node.body], is_hybrid=False)

    def _function(self, arguments: ast.arguments, body: list[Any], is_hybrid: bool) -> None:
        self._visit_all([*arguments.defaults, *arguments.kw_defaults])
        positional = [*arguments.posonlyargs, *arguments.args]
        parameters = filter(None, [*positional, *arguments.kwonlyargs, arguments.vararg, arguments.kwarg])
        given, (local, shared) = {parameter.arg for parameter in parameters}, clues.variables(body)
        own: dict[str, Dotted | None] = dict.fromkeys(given | local)
        if is_hybrid and len(positional) > 1:
            own[positional[1].arg] = (EITHER,)
        elif "F" in given and self._imports_mxnet and not clues.holds_data("F", EITHER, body):
            own["F"] = (EITHER,)  # a helper of some hybrid_forward
        visible = [scope for scope in self._scope.maps if not isinstance(scope, _ClassScope)]
        queue = self._bodies.appendleft if shared else self._bodies.append  # others use what it sets
        queue((body, ChainMap(own, *visible), self._cell, shared))

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._decorators(node.decorator_list)
        self._visit_all([*node.bases, *node.keywords])
        self._inside(_ClassScope(), node.body)
        self._scope[node.name] = None

    def _decorators(self, decorators: list[ast.expr]) -> None:
        for decorator in decorators:
            self.visit(ast.copy_location(ast.Call(decorator, [], []), decorator))

    def _comprehension(self, node: Any) -> None:
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        steps = [part for each in node.generators for part in (each.iter, each.target, *each.ifs)]
        self._inside({}, steps + results)

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def _inside(self, scope: dict[str, Dotted | None], nodes: list[Any]) -> None:
        self._scope = self._scope.new_child(scope)
        self._visit_all(nodes)
        self._scope = self._scope.parents

    # Code that is ready for a name to be missing.

    def visit_Try(self, node: ast.Try) -> None:
        # The fallback for another version of MXNet never runs if the first choice is there.
        handlers = [] if all(map(self._cannot_fail, node.body)) else node.handlers
        self._guarded(node.body, clues.expects_failure(node))
        self._visit_all([*handlers, *node.orelse, *node.finalbody])

    def _cannot_fail(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Import(aliases):
                fetched = [_rooted(alias.name) for alias in aliases]
            case ast.ImportFrom(module, aliases, 0):
                fetched = [_rooted(f"{module}.{alias.name}") for alias in aliases]
            case ast.Assign(_, ast.Attribute() as value):
                fetched = [self._dotted(value)]
            case _:
                return False
        return all(dotted and meaning(dotted).value is not None for dotted in fetched)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        if node.name:
            self._scope[node.name] = None
        self.generic_visit(node)

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        outer = self._in_branch
        match node.test:
            case ast.Compare(ast.Name("__name__")):
                self._visit_all([*node.body, *node.orelse])
            case test if clues.asks_what_exists(test, self._dotted):
                self._guarded([*node.body, *node.orelse], True)
            case _:
                self._in_branch = True
                self._visit_all([*node.body, *node.orelse])
        self._in_branch = outer

    def visit_IfExp(self, node: ast.IfExp) -> None:
        self.visit(node.test)
        self._guarded([node.body, node.orelse], clues.asks_what_exists(node.test, self._dotted))

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        self._guarded(node.values, clues.asks_what_exists(node, self._dotted))

    def _guarded(self, body: Iterable[ast.AST], is_guarded: bool) -> None:
        outer = self._is_guarded
        self._is_guarded |= is_guarded
        self._visit_all(body)
        self._is_guarded = outer

    # Uses.

    def visit_Expr(self, node: ast.Expr) -> None:
        match node.value:  # `print >>file, text` parses, and fails when it runs
            case ast.Tuple([ast.BinOp(ast.Name("print"), ast.RShift()), *_]):
                self._note(node, "Python 2", Remark(WARNING, "Python 3 needs print(...)"))
        self.visit(node.value)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self._use(node)
        else:
            self._scope[node.id] = None

    def visit_Attribute(self, node: ast.Attribute) -> None:
        dotted = self._dotted(node)
        if dotted and isinstance(node.ctx, ast.Load):
            self._use(node)
            return
        if dotted:
            self._patched.add(dotted)
        elif self._imports_mxnet:
            self._note(node, node.attr, names.refused_methods().get(node.attr))
        self.visit(node.value)

    def _use(self, node: ast.expr) -> None:
        dotted = self._dotted(node)
        if dotted and not any(dotted[:end] in self._patched for end in range(len(dotted) + 1)):
            self._note(node, ".".join(dotted), meaning(dotted).remark)

    def visit_Call(self, node: ast.Call) -> None:
        match node:
            case ast.Call(ast.Name("isinstance" | "hasattr"), [value, other]):
                dotted = self._dotted(other)  # an absent class may be asked about
                self._visit_all([value] if dotted and meaning(dotted).exists else node.args)
                return
            case ast.Call(ast.Name("getattr"), [owner, name, *_]) if not isinstance(name, ast.Constant):
                if (dotted := self._dotted(owner)) and dotted[0] != NUMPY:
                    advice = "the name is known only when the program runs"
                    self._note(node, f"getattr({'.'.join(dotted)}, ...)", Remark(UNRESOLVED, advice))
            case ast.Call(ast.Name("setattr"), [owner, ast.Constant(str(member)), _]):
                if dotted := self._dotted(owner):
                    self._patched.add((*dotted, member))
            case ast.Call(ast.Attribute(attr="fromstring")) if any(k.arg == "sep" for k in node.keywords):
                self._visit_all([*node.args, *node.keywords])  # NumPy removed only its binary mode
                return
            case ast.Call(ast.Attribute(attr="tostring"), [], []):
                self._note(node, "tostring", Remark(WARNING, "NumPy 2.3 took it from arrays; use tobytes"))
        self._use(node)
        if (dotted := self._dotted(node.func)) and dotted not in self._patched:
            # A call through `F` is sound if one front end takes it: the code may never run with the other.
            verdicts = [
                list(calls.remarks(function, node, self._in_branch))
                for function, remark, _ in map(meaning, names.readings(dotted))
                if callable(function) and not remark
            ]
            for each in min(verdicts, key=len, default=[]):
                self._note(node, ".".join(dotted), each)
        self.generic_visit(node)


class _ClassScope(dict[str, Dotted | None]):
    """The names in a class's body, which its methods do not see."""


def _rooted(name: str) -> Dotted | None:
    root, *rest = name.split(".")
    return (_ROOTS[root], *rest) if root in _ROOTS else None
