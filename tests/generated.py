"""The files that are derived from the operators' declarations. `make stubs` writes them."""

import inspect
import keyword
import types
import typing

import numpy as np

from mxparams._frontend.functions import Functions
from mxparams._frontend.signatures import Arguments, described
from mxparams.javaapi import loss_params, params
from mxparams.javaapi.signatures import accessors, function_names, java_name, signature_of
from mxparams.ops import registry
from mxparams.ops.declaration import Operator
from mxparams.ops.options import REQUIRED
from mxparams.scala import operators as scala_operators
from mxparams.symbol.attributes import HIDDEN_KEYS
from tests.processes import ROOT

HEADER = "# Written by `make stubs` from the operators' declarations.\n"
IMPORTS = """\
from collections.abc import Sequence
from typing import {}

from numpy.typing import DTypeLike
"""
ALIASES = "_Ints: TypeAlias = Sequence[int] | int\n_Flag: TypeAlias = bool | int\n"
ARRAY_HEAD = """\
from mxparams._frontend.wrapper import Wrapper
from mxparams.ndarray.ndarray import NDArray

_In: TypeAlias = NDArray | Wrapper | None
"""
ATTRIBUTES = ", ".join(f"'{key}': object, '__{key}__': object" for key in HIDDEN_KEYS)
SYMBOL_HEAD = f"""\
from mxparams.symbol.symbol import Symbol

_In: TypeAlias = Symbol | None

_Attrs = TypedDict("_Attrs", {{{ATTRIBUTES}}}, total=False)
"""
SCALA_STUB = """\
A = TypeVar("A")
R = TypeVar("R")
Invoke = Callable[[str, Sequence[Any], dict[str, Any]], Any]

class _More(TypedDict, total=False):
    out: Any
    name: str | None
    attr: dict[str, str] | None

class _ArrayForm:
    def __call__(self, *args: Any, kwargs: dict[str, Any] | None = None) -> Any: ...

class _SymbolForm:
    def __call__(self, name: str | None = None, attr: dict[str, str] | None = None) -> Any: ...

_array_form: _ArrayForm
_symbol_form: _SymbolForm

def public_names() -> list[str]: ...

class RandomOperators(Generic[R]):
    def __init__(self, invoke: Invoke, *extras: str) -> None: ...
    def __getattr__(self, name: str) -> Callable[..., R]: ...
"""


def type_of(annotation):
    """What an option takes, as source."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return f"Literal[{', '.join(map(repr, parts))}]"
    if origin in (typing.Annotated, typing.Union, types.UnionType):
        return type_of(parts[0])
    if origin is tuple:
        item = type_of(parts[0]) + " | None" * (type(None) in typing.get_args(parts[0]))
        return "_Ints" if item == "int" else f"Sequence[{item}] | {type_of(parts[0])}"
    return {np.dtype: "DTypeLike", str: "object", bool: "_Flag"}.get(annotation) or annotation.__name__


def parsed_type_of(annotation):
    """What an option holds once it is checked, as source."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Annotated, typing.Union, types.UnionType):
        return parsed_type_of(parts[0])
    if origin is tuple:
        return (
            f"tuple[{parsed_type_of(parts[0])}{' | None' * (type(None) in typing.get_args(parts[0]))}, ...]"
        )
    return {np.dtype: "DTypeLike", str: "str", bool: "bool"}.get(annotation) or type_of(annotation)


def none_choice(option):
    """Where None is one of an option's values but not its default, a Param spells it as text."""
    is_choice = type(None) in typing.get_args(option.annotation) and option.default is not None
    return " | Literal['None']" * is_choice


def parameter(declaration, name, array):
    option = declaration.schema().options.get(name)
    if option is None:
        return f"{name}: {array} = ..."
    if option.default is REQUIRED:
        return f"{name}: {type_of(option.annotation)} = ..."
    shown = (
        "..." if isinstance(option.default, np.dtype) or option.default == np.inf else repr(option.default)
    )
    return f"{name}: {type_of(option.annotation)} | None = {shown}"


def summary(declaration):
    return " ".join(inspect.cleandoc(declaration.__doc__).split("\n\n")[0].split())


def documented(head, declaration, indent=""):
    return f'{indent}{head}:\n{indent}    """{summary(declaration)}"""'


def front_end_stub(array, extras):
    names, head = ("TypedDict, Unpack", SYMBOL_HEAD) if array == "Symbol" else ("", ARRAY_HEAD)
    lines = [HEADER + IMPORTS.format(f"Any, Literal, TypeAlias, {names}".rstrip(", ")), head, ALIASES]
    written = {name: getattr(Functions, name) for name in dir(Functions) if name[0] != "_"}
    for name, function in written.items():
        lines.append(documented(f"def {name}(*args: Any, **kwargs: Any) -> Any", function))
    for name, declaration in sorted(registry.classic_names().items()):
        if name[0] == "_" or keyword.iskeyword(name) or name in written:
            continue
        arguments, parameters, keywords_only = Arguments(declaration, extras), [], False
        for item in arguments.signature().parameters.values():
            if item.kind is item.VAR_POSITIONAL:
                parameters.append(f"*{item.name}: _In")
                keywords_only = True
                continue
            if item.kind is item.KEYWORD_ONLY and not keywords_only:
                parameters.append("*")
                keywords_only = True
            parameters.append(parameter(declaration, item.name, "Any" if item.name in extras else "_In"))
        if arguments.variadic:  # its inputs may have any names
            parameters.append("**kwargs: Any")
        elif array == "Symbol":
            parameters.append("**kwargs: Unpack[_Attrs]")
        single = array == "Symbol" or declaration.list_outputs is Operator.list_outputs
        head = f"def {name}({', '.join(parameters)}) -> {array if single else 'Any'}"
        lines.append(documented(head, declaration))
    return "\n".join(lines) + "\n"


def java_types(signature, field):
    """What a field takes, and what its getter gives. The first input decides the class of the outputs."""
    if option := signature.options.get(field):
        rest = none_choice(option) + " | None"
        return type_of(option.annotation) + rest, parsed_type_of(option.annotation) + rest
    if field == "out":
        return "Out", "A | Any"
    if signature.variadic:
        return "Sequence[First[A]] | First[A]", "list[A] | Any"
    return "First[A]" if field == signature.inputs[0] else "Input", "A | Any"


def java_parameters(signature, fields):
    return [f"{field}: {java_types(signature, field)[0]} = ..." for field in map(java_name, fields)]


def params_stub():
    written = [name for name in params.__all__ if hasattr(loss_params, name)]
    lines = [
        HEADER + IMPORTS.format("Any, Literal, Self, TypeAlias"),
        *(f"from mxparams.javaapi.loss_params import {name} as {name}" for name in written),
        "from mxparams.javaapi.param import A, First, Input, Out, Param\n",
        ALIASES.rstrip(),
    ]
    for name in (name for name in params.__all__ if name not in written):
        signature = signature_of(name.removesuffix("Param"))
        fields = [*signature.required, *signature.optional, *signature.states]
        listed = java_parameters(signature, [*fields, "out"])
        listed.insert(len(signature.required), "*")
        lines += ["", documented(f"class {name}(Param[A])", signature.declaration)]
        lines.append(f"    def __init__(self, {', '.join(listed)}) -> None: ...")
        for field in map(java_name, fields):
            (setter, snake_setter), (getter, snake_getter) = accessors(field)
            (taken, given), option = java_types(signature, field), signature.options.get(field)
            text = described(option) if option else "an input"
            lines += [
                f"    def {setter}(self, value: {taken}) -> Self:",
                f'        """{text[0].upper()}{text[1:]}."""',
                f"    def {getter}(self) -> {given}: ...",
                f"    {snake_setter} = {setter}\n    {snake_getter} = {getter}",
            ]
    return "\n".join(lines) + "\n"


def functions_stub():
    lines = [
        HEADER + IMPORTS.format("Any, Literal, TypeAlias").replace("Sequence\n", "Callable, Sequence\n"),
        "from mxparams._frontend.wrapper import Wrapper",
        "from mxparams.javaapi import params",
        "from mxparams.javaapi.ndarray import NDArray",
        "from mxparams.javaapi.param import A, First, Input, Out\n",
        ALIASES,
        "def static_function(array_class: type, name: str) -> Callable[..., list[Any]]: ...\n",
        "class OperatorFunctions(Wrapper):",
    ]
    for name in sorted(set(function_names()) - {"slice", "reshape"}):  # those two are methods as well
        signature = signature_of(name)
        if not signature.has_param_class:
            taken = ", ".join(java_parameters(signature, signature.fields))
        else:
            taken = f"param: params.{name}Param[{'A' if signature.inputs else 'Any'}]"
        head = f"def {name}({taken}) -> list[{'A' if signature.inputs else 'NDArray'}]"
        lines += ["    @staticmethod", documented(head, signature.declaration, "    ")]
    return "\n".join(lines) + "\n"


def scala_stub():
    names = [name for name in scala_operators.public_names() if not keyword.iskeyword(name)]
    lines = [
        HEADER + IMPORTS.format("Any, Generic, Literal, TypeAlias, TypedDict, TypeVar, Unpack"),
        ALIASES,
        SCALA_STUB,
        "class Operators(Generic[A, R]):",
        "    def __init__(self, invoke: Invoke, *extras: str) -> None: ...",
        "    def Custom(self, op_type: str, kwargs: dict[str, Any], **more: Unpack[_More]) -> R: ...",
    ]
    first_names = {}
    for name in (name for name in names if name != "Custom"):
        signature = signature_of(name)
        array = "Sequence[A]" if signature.variadic else "A | None"
        listed = [parameter(signature.declaration, field, array) for field in signature.fields[:-1]]
        taken = ", ".join(["self", *listed, "**more: Unpack[_More]"])
        first = first_names.setdefault(taken, name)
        lines.append(f"    def {name}({taken}) -> R: ..." if first == name else f"    {name} = {first}")
    for kind, methods in ("Array", {"slice", "reshape"}), ("Symbol", {"max", "min"}):
        forms = " = ".join(name for name in names if name not in methods)
        lines += ["", f"class {kind}Forms:", f"    {forms} = _{kind.lower()}_form"]
    return "\n".join(lines).replace("import Sequence", "import Callable, Sequence") + "\n"


def operator_table():
    lines = [
        "# Operators\n",
        "`make stubs` writes this table from the declarations. Each operator is a function of `mx.nd` and",
        "`mx.sym`, and `help()` on it lists its options. Names that start with `_linalg_`, `_random_`,",
        "`_contrib_`, `_image_` or `_sparse_` are in the module of that name, and all names that start with",
        "an underscore are in `_internal`. Those with `_np` are behind [`mx.np` and `mx.npx`](numpy.md).\n",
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
    "mxparams/ndarray/op.pyi": lambda: front_end_stub("NDArray", ("out", "name")),
    "mxparams/symbol/op.pyi": lambda: front_end_stub("Symbol", ("name", "attr", "out")),
    "mxparams/javaapi/params.pyi": params_stub,
    "mxparams/javaapi/functions.pyi": functions_stub,
    "mxparams/scala/operators.pyi": scala_stub,
    "compat_docs/operators.md": operator_table,
}

if __name__ == "__main__":
    for path, content in FILES.items():
        (ROOT / path).write_text(content(), encoding="utf-8")
