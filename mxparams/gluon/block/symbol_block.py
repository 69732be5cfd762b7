"""`SymbolBlock`: an existing graph as a block."""

import os
from contextlib import suppress
from typing import Any

import numpy as np

from mxparams import initializer, symbol
from mxparams._formats.files import FilePath
from mxparams._frontend.array_kinds import as_default_kind, as_kind_of
from mxparams.gluon.block.hybrid import HybridBlock
from mxparams.gluon.block.nesting import _flatten, _regroup, group, same_arguments
from mxparams.gluon.errors import Mismatch, expect
from mxparams.gluon.parameter import ParameterDict
from mxparams.gluon.utils import _brief_print_list
from mxparams.ndarray.ndarray import _STORAGE_TYPE_STR_TO_ID
from mxparams.ops.dtypes import as_dtype
from mxparams.ops.errors import MXNetError
from mxparams.symbol import Symbol

_ROW_SPARSE = str(_STORAGE_TYPE_STR_TO_ID["row_sparse"])
_INIT_BY_ENDING = {"bias": "zeros", "beta": "zeros", "gamma": "ones"}


class SymbolBlock(HybridBlock):
    """Computes the symbols `outputs` from the variables `inputs`. All other variables become parameters."""

    def __init__(self, outputs: Any, inputs: Any, params: ParameterDict | None = None) -> None:
        super().__init__()
        self._prefix, self._params = "", ParameterDict("", params)  # the graph has the full names
        if isinstance(outputs, list | tuple) and len(outputs) == 1:
            (outputs,) = outputs
        variables, self._in_format = _flatten(
            list(inputs.as_nd_ndarray() if isinstance(inputs, Symbol) else inputs), "input"
        )
        heads, self._out_format = _flatten(outputs, "output")
        graph = group(heads)
        for variable in variables:
            expect(variable.get_children() is None, f"the input {variable.name} must be a variable")
        attributes = graph.attr_dict()
        for name, own in attributes.items():
            if own.get("__storage_type__") == _ROW_SPARSE:
                raise Mismatch(f"SymbolBlock cannot hold '{name}', which has row_sparse storage")

        input_names, states = {variable.name for variable in variables}, set(graph.list_auxiliary_states())
        for name, dtype in _dtypes(graph, variables).items():
            if name not in input_names:
                options: dict[str, Any] = {"grad_req": "null"} if name in states else {}
                if params is None or name not in params:
                    options["init"] = _own_init(name, attributes.get(name, {}).get("__init__"))
                self.params.get(name, dtype=dtype, allow_deferred_init=True, **options)
        shared_start = os.path.commonprefix(list(self.params))  # noqa: RUF071 (these are no paths)
        self._reg_params = {name.removeprefix(shared_start): param for name, param in self.params.items()}
        self._cached_graph = variables, graph

    @staticmethod
    def imports(
        symbol_file: FilePath,
        input_names: str | list[str],
        param_file: FilePath | None = None,
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
    ) -> "SymbolBlock":
        """The network that `export` or a Module saved. Its parameters take the dtypes of the file."""
        graph = as_default_kind(symbol.load(symbol_file))
        names = [input_names] if isinstance(input_names, str) else list(input_names)
        if set(names).isdisjoint(graph.list_inputs()):
            found = _brief_print_list(graph.list_inputs())
            raise Mismatch(f"{symbol_file!s} has no input {names}, but {found}")
        inputs = [symbol.var(name, dtype=None if param_file else "float32") for name in names]
        block = SymbolBlock(graph, inputs)
        if param_file is not None:
            block.params.load(
                param_file, ctx, allow_missing, ignore_extra, cast_dtype=True, dtype_source="saved"
            )
        return block

    def __repr__(self) -> str:
        inputs, graph = self._cached_graph
        return f"{type(self).__name__}(\n{graph} : {len(inputs)} -> {len(graph._heads)}\n)"

    def forward(self, x: Any, *args: Any) -> Any:
        """Run the graph on NDArrays, or put a copy of it on top of Symbols."""
        ctx = self._context_of(args := (x, *args))
        if ctx is not None:
            with ctx:
                return self._call_cached_op(*args)
        given, layout = _flatten(args, "input")
        expect(same_arguments(layout, self._in_format), f"{self.name} takes {self._in_format}, not {layout}")
        inputs, graph = self._cached_graph
        used = set(graph.list_inputs())
        joined = graph(**{var.name: new for var, new in zip(inputs, given) if var.name in used})
        return _regroup((as_kind_of(given[0], head) for head in joined.as_nd_ndarray()), self._out_format)

    def cast(self, dtype: Any) -> None:
        """Change the element type of all parameters. Under float16, BatchNorm's stay float32."""
        in_batch_norm = {
            source.name
            for node in self._cached_graph[1]._graph.nodes
            if node.op and "BatchNorm" in node.op.name
            for source, _ in node.inputs[1:]
        }
        is_half = as_dtype(dtype) == np.float16
        for name, param in self.params.items():
            param.cast("float32" if is_half and name in in_batch_norm else dtype)

    def reset_ctx(self, ctx: Any) -> None:
        """Move the parameters to other contexts."""
        self.collect_params().reset_ctx(ctx)

    def _clear_cached_op(self) -> None:
        self._cached_op = None  # the graph could not be traced again


def _own_init(name: str, declared: str | None) -> str | None:
    """How a Module would fill a variable. None leaves it to the network's initializer."""
    if declared:
        with suppress(MXNetError):  # an exported graph may name a class that only its author's script had
            initializer.create(declared)
            return declared
    return next((init for ending, init in _INIT_BY_ENDING.items() if name.endswith(ending)), None)


def _dtypes(graph: Symbol, inputs: list[Symbol]) -> dict[str, Any]:
    """The dtype of each variable: float32, unless all inputs declare theirs and another follows from that."""
    names = graph.list_arguments() + graph.list_auxiliary_states()
    declared = {variable.name: variable.infer_type_partial()[0][0] for variable in inputs}
    found: list[Any] = [None] * len(names)
    if all(declared.values()):
        try:
            of_arguments, _, of_states = graph.infer_type_partial(**declared)
            found = of_arguments + of_states
        except MXNetError:
            pass  # the first batch will show the conflict, if the parameters are not cast by then
    return {name: dtype or np.float32 for name, dtype in zip(names, found)}
