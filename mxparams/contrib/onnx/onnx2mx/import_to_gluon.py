"""An ONNX file as a Gluon block."""

from typing import Any

from mxparams import gluon, symbol
from mxparams._formats.files import FilePath
from mxparams.contrib.onnx.onnx2mx.import_model import get_model_metadata, import_model


def import_to_gluon(model_file: FilePath, ctx: Any) -> gluon.SymbolBlock:
    """An ONNX file as a block, with its weights on `ctx`."""
    graph, arguments, states = import_model(model_file)
    names = [name for name, _ in get_model_metadata(model_file)["input_tensor_data"]]
    block, weights = gluon.SymbolBlock(graph, [*map(symbol.var, names)]), arguments | states
    for name, parameter in block.collect_params().items():
        parameter._load_init(weights[name], ctx, cast_dtype=True, dtype_source="saved")
    return block
