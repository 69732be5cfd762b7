"""The files that are derived from the operators' declarations. `make stubs` writes them."""

import inspect
import keyword
import types
import typing

import numpy as np

from mxparams.frontend.signatures import Arguments
from mxparams.javaapi import params
from mxparams.javaapi.signatures import accessors, function_names, java_name, signature_of
from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.options import REQUIRED
from tests.processes import ROOT

HEADER = "# Written by `make stubs` from the operators' declarations.\n"
IMPORTS = """\
from collections.abc import Sequence
from typing import {}

from numpy.typing import DTypeLike
"""


def type_of(annotation):
    """What an option takes, as source."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return f"Literal[{', '.join(map(repr, parts))}] | str"
    if origin in (typing.Annotated, typing.Union, types.UnionType):
        return type_of(parts[0])
    if origin is tuple:
        item = type_of(parts[0]) + " | None" * (type(None) in typing.get_args(parts[0]))
        return f"Sequence[{item}] | {type_of(parts[0])}"
    return {np.dtype: "DTypeLike", str: "object", bool: "bool | int"}.get(annotation) or annotation.__name__


def parameter(declaration, name, array, default=True):
    option = declaration.schema().options.get(name)
    if option is None:
        return f"{name}: {array} = ..." if default else f"{name}: {array}"
    if option.default is REQUIRED or not default:
        return f"{name}: {type_of(option.annotation)}" + " = ..." * default
    shown = (
        "..." if isinstance(option.default, np.dtype) or option.default == np.inf else repr(option.default)
    )
    return f"{name}: {type_of(option.annotation)} | None = {shown}"


def summary(declaration):
    return " ".join(inspect.cleandoc(declaration.__doc__).split("\n\n")[0].split())


def documented(head, declaration, indent=""):
    return f'{indent}{head}:\n{indent}    """{summary(declaration)}"""'


def front_end_stub(array, module, extras):
    lines = [HEADER + IMPORTS.format("Any, Literal"), f"from {module} import {array}\n"]
    for name, declaration in sorted(registry.all_names().items()):
        if name[0] != "_" and not keyword.iskeyword(name):
            parameters, keywords_only = [], False
            for item in Arguments(declaration, extras).signature().parameters.values():
                if item.kind is item.VAR_POSITIONAL:
                    parameters.append(f"*{item.name}: {array}")
                    keywords_only = True
                    continue
                if item.kind is item.KEYWORD_ONLY and not keywords_only:
                    parameters.append("*")
                    keywords_only = True
                parameters.append(
                    parameter(declaration, item.name, "Any" if item.name in extras else f"{array} | None")
                )
            single = array == "Symbol" or declaration.list_outputs is Operator.list_outputs
            head = f"def {name}({', '.join(parameters)}, **kwargs: Any) -> {array if single else 'Any'}"
            lines.append(documented(head, declaration))
    return "\n".join(lines) + "\n"


def params_stub():
    lines = [HEADER + IMPORTS.format("Any, Literal, Self"), "from mxparams.javaapi.param import Param"]
    for name in params.__all__:
        signature = signature_of(name.removesuffix("Param"))
        declaration, keywords = signature.declaration, [*signature.optional, *signature.states, "out"]
        listed = [parameter(declaration, java_name(key), "Any") for key in (*signature.required, *keywords)]
        listed.insert(len(signature.required), "*")
        lines += ["", documented(f"class {name}(Param)", declaration)]
        lines.append(f"    def __init__(self, {', '.join(listed)}) -> None: ...")
        for field in map(java_name, (*signature.required, *keywords)):
            (setter, snake_setter), (getter, snake_getter) = accessors(field)
            kind = parameter(declaration, field, "Any", default=False).partition(": ")[2]
            lines.append(f"    def {setter}(self, value: {kind}{' | None' * (kind != 'Any')}) -> Self: ...")
            lines.append(f"    def {getter}(self) -> Any: ...")
            lines.append(f"    {snake_setter} = {setter}\n    {snake_getter} = {getter}")
    return "\n".join(lines) + "\n"


def functions_stub():
    lines = [
        HEADER + IMPORTS.format("Any, Literal").replace("Sequence\n", "Callable, Sequence\n"),
        "from mxparams.javaapi import params\nfrom mxparams.javaapi.operands import Wrapper\n",
        "def static_function(array_class: type, name: str) -> Callable[..., list[Any]]: ...\n",
        "class OperatorFunctions(Wrapper):",
    ]
    for name in sorted(set(function_names()) - {"slice", "reshape"}):  # those two are methods as well
        signature = signature_of(name)
        listed = [parameter(signature.declaration, field, "Any") for field in signature.fields]
        taken = f"param: params.{name}Param" if signature.has_param_class else ", ".join(listed)
        lines += [
            "    @staticmethod",
            documented(f"def {name}({taken}) -> list[Any]", signature.declaration, "    "),
        ]
    return "\n".join(lines) + "\n"


def operator_table():
    lines = [
        "# Operators\n",
        "`make stubs` writes this table from the declarations. Each operator is a function of `mx.nd` and",
        "`mx.sym`, and `help()` on it lists its options. Names that start with `_linalg_`, `_random_`,",
        "`_contrib_`, `_image_` or `_sparse_` are in the module of that name, and all names that start with",
        "an underscore are in `_internal`.\n",
        "Gradient is 1 for a first derivative, and 2+ for all orders. On a GPU, an operator marked *host*",
        "copies its arrays to NumPy and back.\n",
        "| Operator | Other names | Param class | Gradient | What it does |",
        "|---|---|---|---|---|",
    ]
    for declaration in sorted(registry.declarations(), key=lambda d: (d.name[0] == "_", d.name.lower())):
        names = (declaration.name, *declaration.aliases)
        classes = [f"{name}Param" for name in names if f"{name}Param" in params.__all__]
        order = ("2+" if declaration.higher_order else "1") if hasattr(declaration, "backward") else ""
        text = summary(declaration).replace("|", "\\|") + " *host*" * bool(declaration.on_host)
        cells = [", ".join(f"`{name}`" for name in group) for group in (names[:1], names[1:], classes)]
        lines.append(f"| {' | '.join([*cells, order, text])} |")
    return "\n".join(lines) + "\n"


FILES = {
    "mxparams/ndarray/op.pyi": lambda: front_end_stub("NDArray", "mxparams.ndarray.ndarray", ("out", "name")),
    "mxparams/symbol/op.pyi": lambda: front_end_stub(
        "Symbol", "mxparams.symbol.symbol", ("name", "attr", "out")
    ),
    "mxparams/javaapi/params.pyi": params_stub,
    "mxparams/javaapi/functions.pyi": functions_stub,
    "compat_docs/operators.md": operator_table,
}

if __name__ == "__main__":
    for path, content in FILES.items():
        (ROOT / path).write_text(content(), encoding="utf-8")
