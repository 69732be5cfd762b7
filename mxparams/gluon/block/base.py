"""`Block`: a part of a network, with its parameters and the blocks inside it."""

import re
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

from mxparams import ndarray as nd
from mxparams._formats.files import FilePath, local_path
from mxparams._frontend.array_kinds import is_np_array
from mxparams._frontend.nesting import flatten
from mxparams._frontend.wrapper import unwrap, unwrapping
from mxparams.gluon.block import snapshot
from mxparams.gluon.block.naming import _BlockScope
from mxparams.gluon.block.summary import table
from mxparams.gluon.errors import expect
from mxparams.gluon.parameter import Parameter, ParameterDict, loading
from mxparams.gluon.parameter.variable import DEFAULT_INIT
from mxparams.gluon.utils import HookHandle, _indent
from mxparams.name import NameManager
from mxparams.ops.errors import InvalidType, kind_of


class Block:
    """The base of layers and networks. A subclass assigns its parts to attributes, and defines `forward`.

    prefix: starts the names of its parameters, and of the blocks made inside its `name_scope()`.
    params: the parameters of another block, which this one then uses too.
    """

    _has_summary_row = True

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        self._children: dict[str, Any] = OrderedDict()
        self._reg_params: dict[str, Parameter] = {}  # by attribute
        self._forward_pre_hooks: dict[int, Callable] = OrderedDict()
        self._forward_hooks: dict[int, Callable] = OrderedDict()
        self._prefix, self._params = _BlockScope.create(prefix, params, self._alias())
        self._name, self._empty_prefix = self._prefix.removesuffix("_"), prefix == ""
        self._numbering = NameManager()  # of the blocks made in its name scope

    def __repr__(self) -> str:
        return self._listing({key: value for key, value in vars(self).items() if isinstance(value, Block)})

    def _listing(self, parts: Mapping[str, "Block"]) -> str:
        lines = "\n".join(f"  ({key}): {_indent(repr(part), 2)}" for key, part in parts.items())
        return f"{type(self).__name__}(\n{lines}\n)"

    def __setattr__(self, name: str, value: Any) -> None:
        held = vars(self).get(name)
        if isinstance(held, Block | Parameter) and not isinstance(value, type(held)):
            raise InvalidType(
                f"{type(self).__name__}.{name} is {kind_of(held)}, and cannot become {kind_of(value)}"
            )
        if isinstance(value, Block | Parameter) and "_children" not in vars(self):
            raise AttributeError(f"{type(self).__name__} must call super().__init__() before it sets {name}")
        if isinstance(value, Block):
            self.register_child(value, name)
        elif isinstance(value, Parameter):
            expect(
                name not in self._reg_params,
                f"{type(self).__name__}.{name} is a parameter already; set_data() changes its values, "
                "and the constructor's `params` shares it",
            )
            self._reg_params[name] = value
        super().__setattr__(name, value)

    # Names.

    def _alias(self) -> str:
        """What an automatic prefix starts with."""
        return type(self).__name__.lower()

    @property
    def prefix(self) -> str:
        """The start of the names of all that is in it."""
        return self._prefix

    @property
    def name(self) -> str:
        """The prefix without its last underscore."""
        return self._name

    def name_scope(self) -> _BlockScope:
        """Blocks made inside `with block.name_scope():` are named after this one."""
        return _BlockScope(self)

    # Parts.

    @property
    def params(self) -> ParameterDict:
        """Its own parameters, without those of its children."""
        return self._params

    def collect_params(self, select: str | None = None) -> ParameterDict:
        """Its own and its children's parameters, or those whose names match the pattern `select`."""
        self._warn_of_strays()
        found = ParameterDict(self._params.prefix)
        found.update({name: p for name, p in self.params.items() if not select or re.match(select, name)})
        for child in self._children.values():
            found.update(child.collect_params(select=select))
        return found

    def _collect_params_with_prefix(self, prefix: str = "") -> dict[str, Parameter]:
        """All parameters by their paths, such as `features.0.weight`."""
        path = f"{prefix}." if prefix else ""
        found = {path + attribute: param for attribute, param in self._reg_params.items()}
        for key, child in self._children.items():
            found |= child._collect_params_with_prefix(path + key)
        return found

    def _warn_of_strays(self) -> None:
        children = set(map(id, self._children.values()))
        for attribute, value in vars(self).items():
            if isinstance(value, Block) or attribute.startswith("__"):
                continue
            if any(id(block) not in children for block in _blocks_in(value)):
                warnings.warn(
                    f'"{type(self).__name__}.{attribute}" holds blocks that are not part of the network, and '
                    "will not be trained or saved; use a Sequential or register_child()",
                    stacklevel=3,
                )

    def register_child(self, block: "Block", name: str | None = None) -> None:
        """Make a block part of this one, as assigning it to an attribute does."""
        self._children[str(len(self._children)) if name is None else name] = block

    def apply(self, fn: Callable[["Block"], Any]) -> Self:
        """Call `fn` with every block in this one, children first, and then with this one."""
        for child in self._children.values():
            child.apply(fn)
        fn(self)
        return self

    def initialize(
        self, init: Any = DEFAULT_INIT, ctx: Any = None, verbose: bool = False, force_reinit: bool = False
    ) -> None:
        """Give all parameters values. `init` fills those that have no initializer of their own."""
        self.collect_params().initialize(init, ctx=ctx, verbose=verbose, force_reinit=force_reinit)

    def hybridize(self, active: bool = True, **kwargs: Any) -> None:
        """Let every `HybridBlock` in this one run as a graph or, if not `active`, step by step again."""
        for child in self._children.values():
            child.hybridize(active, **kwargs)

    def cast(self, dtype: Any) -> None:
        """Change the element type of all parameters."""
        for part in (*self._children.values(), *self.params.values()):
            part.cast(dtype)

    # Running.

    def __call__(self, *args: Any) -> Any:
        """Run `forward`, between the hooks."""
        args = unwrap(args)
        if self._forward_pre_hooks:
            for before in list(self._forward_pre_hooks.values()):
                before(self, args)
        result = self.forward(*args)
        if self._forward_hooks:
            for after in list(self._forward_hooks.values()):
                after(self, args, result)
        if not getattr(result, "_is_numpy", False) and is_np_array():
            self._refuse_classic(result)
        return result

    def _refuse_classic(self, result: Any) -> None:
        if not all(getattr(output, "_is_numpy", True) for output in flatten(result)):
            raise InvalidType(
                f"{self.name} returned a legacy ndarray or symbol, but npx.set_np() is in force; "
                "convert it with as_np_ndarray()"
            )

    def forward(self, *args: Any) -> Any:
        """The computation, on NDArrays."""
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def register_forward_pre_hook(self, hook: Callable) -> HookHandle:
        """Call `hook(block, inputs)` before each `forward`, until the returned handle is detached."""
        return HookHandle().attach(self._forward_pre_hooks, hook)

    def register_forward_hook(self, hook: Callable) -> HookHandle:
        """Call `hook(block, inputs, output)` after each `forward`, until the handle is detached."""
        return HookHandle().attach(self._forward_hooks, hook)

    def register_op_hook(self, callback: Callable, monitor_all: bool = False) -> None:
        """In hybridized blocks, call `callback(name, operator, array)` for each output, or inputs too."""
        for child in self._children.values():
            child.register_op_hook(callback, monitor_all)

    @unwrapping
    def summary(self, *inputs: Any) -> None:
        """Run on these inputs, and print each layer's output shape and number of weights."""
        print(table(self, inputs))

    # Files.

    def save_parameters(self, filename: FilePath, deduplicate: bool = False) -> None:
        """Write the weights under their paths in the network. `deduplicate` writes shared ones once."""
        paths = self._collect_params_with_prefix()
        if deduplicate:
            last_paths = {param: path for path, param in paths.items()}
            paths = {path: param for param, path in last_paths.items()}
        nd.save(filename, {path: param._reduce() for path, param in paths.items()})

    def load_parameters(
        self,
        filename: FilePath,
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Read what `save_parameters` or `save_params` wrote. A file that does not fit changes nothing.

        ctx: where parameters go that are not initialized yet; by default the CPU.
        allow_missing, ignore_extra: whether the file may lack parameters, or have more.
        cast_dtype: whether dtypes may differ. `dtype_source` says which wins: "current" or "saved".
        """
        arrays, paths = loading.read(filename), self._collect_params_with_prefix()
        has_paths = any("." in name and not name.startswith(("arg:", "aux:")) for name in arrays)
        if has_paths or arrays.keys() == paths.keys():
            loading.check_names(paths, arrays, local_path(filename), allow_missing, ignore_extra)
            loading.assign(paths, arrays, local_path(filename), ctx, cast_dtype, dtype_source)
        else:
            self.collect_params().load_dict(
                arrays, ctx, allow_missing, ignore_extra, self.prefix, filename, cast_dtype, dtype_source
            )

    def save_params(self, filename: FilePath) -> None:
        """The older form of `save_parameters`, which writes names in place of paths."""
        warnings.warn("save_params is deprecated in favour of save_parameters", stacklevel=2)
        self.collect_params().save(filename, self.prefix)

    def load_params(
        self, filename: FilePath, ctx: Any = None, allow_missing: bool = False, ignore_extra: bool = False
    ) -> None:
        """The older name of `load_parameters`."""
        warnings.warn("load_params is deprecated in favour of load_parameters", stacklevel=2)
        self.load_parameters(filename, ctx=ctx, allow_missing=allow_missing, ignore_extra=ignore_extra)

    def save(self, prefix: str) -> None:
        """Write the weights and the traced graphs, as `prefix-model.params` and `prefix-model.json`."""
        # A subclass's own `save_parameters` may need its file at once.
        snapshot.save(self, prefix, type(self).save_parameters is Block.save_parameters)

    def load(self, prefix: str) -> None:
        """Read what `save` wrote, into a network of the same structure."""
        snapshot.load(self, prefix)


def _blocks_in(value: Any) -> Iterator[Block]:
    if isinstance(value, Block):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _blocks_in(item)
