"""MXNet's `contrib.onnx`: import from ONNX, and the older name of export."""

from typing import Any

from mxparams import gluon, ndarray, symbol
from mxparams._formats.files import FilePath
from mxparams.export.onnx import import_rules, importing
from mxparams.onnx import export_model

__all__ = ["export_model", "get_model_metadata", "import_model", "import_to_gluon"]

Params = dict[str, ndarray.NDArray]


def import_model(model_file: FilePath) -> tuple[symbol.Symbol, Params, Params]:
    """An ONNX file as a Symbol, its `arg_params` and its `aux_params`."""
    graph, weights = importing.Importer(model_file, import_rules.RULES).result()
    arguments, states = (
        {name: ndarray.array(weights[name], dtype=weights[name].dtype) for name in names if name in weights}
        for names in (graph.list_arguments(), graph.list_auxiliary_states())
    )
    return graph, arguments, states


def import_to_gluon(model_file: FilePath, ctx: Any) -> gluon.SymbolBlock:
    """An ONNX file as a block, with its weights on `ctx`."""
    graph, arguments, states = import_model(model_file)
    names = [name for name, _ in get_model_metadata(model_file)["input_tensor_data"]]
    block, weights = gluon.SymbolBlock(graph, [*map(symbol.var, names)]), arguments | states
    for name, parameter in block.collect_params().items():
        parameter._load_init(weights[name], ctx, cast_dtype=True, dtype_source="saved")
    return block


def get_model_metadata(model_file: FilePath) -> dict[str, list[tuple[str, tuple[int, ...]]]]:
    """The names and shapes of an ONNX file's inputs and outputs. A size that may change is 0."""
    graph = importing.read_model(model_file, with_weights=False).graph
    return {
        key: [(x.name, tuple(size.dim_value for size in x.type.tensor_type.shape.dim)) for x in values]
        for key, values in (
            ("input_tensor_data", importing.inputs_of(graph)),
            ("output_tensor_data", graph.output),
        )
    }
