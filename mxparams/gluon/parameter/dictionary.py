"""`ParameterDict`: parameters by their full names."""

from collections import OrderedDict
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from typing import Any

import numpy as np

from mxparams import initializer
from mxparams import ndarray as nd
from mxparams._formats.files import FilePath, local_path
from mxparams.context import Context
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.parameter import loading
from mxparams.gluon.parameter.constant import Constant
from mxparams.gluon.parameter.variable import DEFAULT_INIT, Parameter
from mxparams.ops.dtypes import as_dtype


class ParameterDict:
    """Parameters by name. `get` puts `prefix` before a name, and looks in `shared` before it makes one."""

    def __init__(self, prefix: str = "", shared: "ParameterDict | None" = None) -> None:
        self._prefix, self._shared = prefix, shared
        self._params: dict[str, Parameter] = OrderedDict()

    def __repr__(self) -> str:
        lines = "\n".join(f"  {param}" for param in self.values())
        return f"{self._prefix} (\n{lines}\n)".lstrip()

    def __getitem__(self, key: str) -> Parameter:
        return self._params[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __contains__(self, key: object) -> bool:
        return key in self._params

    def keys(self) -> KeysView[str]:
        """The full names."""
        return self._params.keys()

    def values(self) -> ValuesView[Parameter]:
        """The parameters, in the order in which they were added."""
        return self._params.values()

    def items(self) -> ItemsView[str, Parameter]:
        """Pairs of a full name and its parameter."""
        return self._params.items()

    @property
    def prefix(self) -> str:
        """What `get` puts before each name."""
        return self._prefix

    # Adding.

    def get(self, name: str, **kwargs: Any) -> Parameter:
        """The parameter `prefix + name`. It is made with these options or, if it exists, must match them."""
        name = self._prefix + name
        param = self._existing(name)
        if param is None:
            param = Parameter(name, **kwargs)
        else:
            for option, wanted in kwargs.items():
                _reconcile(param, option, wanted)
        self._params[name] = param
        return param

    def get_constant(self, name: str, value: Any = None) -> Parameter:
        """The constant `prefix + name`. It is made with this value or, if it exists, must hold it."""
        name = self._prefix + name
        param = self._existing(name)
        if param is None:
            if value is None:
                raise KeyError(f"there is no constant '{name}' yet, and no value to make it from")
            param = Constant(name, value)
        elif value is not None:
            held = param.value.asnumpy() if isinstance(param, Constant) else None
            same = held is not None and np.array_equal(held, np.asarray(value, held.dtype))
            expect(same, f"'{name}' exists already, and is not a constant of this value")
        self._params[name] = param
        return param

    def update(self, other: Any) -> None:
        """Add the parameters of another dict. One name cannot stand for two of them."""
        for name, param in other.items():
            if self._params.get(name, param) is not param:
                raise Mismatch(
                    f"two different parameters are both named '{name}'; give their blocks prefixes"
                )
        self._params.update(other.items())

    def _existing(self, name: str) -> Parameter | None:
        if name in self:
            return self[name]
        return self._shared[name] if self._shared is not None and name in self._shared else None

    # Acting on all of them.

    def initialize(
        self, init: Any = DEFAULT_INIT, ctx: Any = None, verbose: bool = False, force_reinit: bool = False
    ) -> None:
        """Give them values. `init` fills those that have no initializer of their own."""
        if verbose:
            init = initializer.create(init).set_verbosity(True)
        for param in self.values():
            param.initialize(ctx=ctx, default_init=init, force_reinit=force_reinit)

    def zero_grad(self) -> None:
        """Set every gradient to 0."""
        for param in self.values():
            param.zero_grad()

    def reset_ctx(self, ctx: Any) -> None:
        """Move them to other contexts."""
        for param in self.values():
            param.reset_ctx(ctx)

    def list_ctx(self) -> list[Context]:
        """Every context that any of them is on."""
        return list(dict.fromkeys(context for param in self.values() for context in param.list_ctx()))

    def setattr(self, name: str, value: Any) -> None:
        """Set an attribute of each, such as "grad_req" or "lr_mult"."""
        for param in self.values():
            setattr(param, name, value)

    # Files.

    def save(self, filename: FilePath, strip_prefix: str = "") -> None:
        """Write the values under their full names, less `strip_prefix`."""
        self._expect_prefix(strip_prefix, "strip_prefix")
        nd.save(filename, {p.name.removeprefix(strip_prefix): p._reduce() for p in self.values()})

    def load(
        self,
        filename: FilePath,
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Read what `save`, `export` or a Module wrote. `Block.load_parameters` explains the options."""
        arrays = loading.read(filename)
        self.load_dict(
            arrays, ctx, allow_missing, ignore_extra, restore_prefix, filename, cast_dtype, dtype_source
        )

    def load_dict(
        self,
        param_dict: Any,
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        filename: FilePath | None = None,
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """As `load`, from arrays by name. `restore_prefix` is put before each of those names."""
        self._expect_prefix(restore_prefix, "restore_prefix")
        arrays = {
            restore_prefix + (name[4:] if name.startswith(("arg:", "aux:")) else name): array
            for name, array in dict(param_dict).items()
        }
        source = local_path(filename) if filename else "param_dict"
        loading.check_names(self._params, arrays, source, allow_missing, ignore_extra)
        loading.assign(self._params, arrays, source, ctx, cast_dtype, dtype_source)

    def _expect_prefix(self, prefix: str, option: str) -> None:
        for name in self:
            if not name.startswith(prefix):
                raise Mismatch(
                    f"Parameter '{name}' does not start with {option} '{prefix}': it is shared with "
                    "another block, or its layer was made outside name_scope()"
                )


def _reconcile(param: Parameter, option: str, wanted: Any) -> None:
    """Let a second user of a parameter add what is not known yet, but change nothing."""
    held = getattr(param, option, None)
    if wanted is None:
        return
    if option == "shape" or held is None:  # setting a shape only fills in its unknown sizes
        setattr(param, option, wanted)
        return
    differs = as_dtype(held) != as_dtype(wanted) if option == "dtype" else held != wanted
    if differs:
        raise Mismatch(f"Parameter '{param.name}' exists with {option}={held!r}, not {wanted!r}")
