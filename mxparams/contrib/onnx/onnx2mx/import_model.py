"""An ONNX file as a Symbol."""

from mxparams import ndarray, symbol
from mxparams._formats.files import FilePath
from mxparams.export.onnx import import_layers, importing

Params = dict[str, ndarray.NDArray]


def import_model(model_file: FilePath) -> tuple[symbol.Symbol, Params, Params]:
    """An ONNX file as a Symbol, its `arg_params` and its `aux_params`."""
    graph, weights = importing.Importer(model_file, import_layers.RULES).result()
    arguments, states = (
        {name: ndarray.array(weights[name], dtype=weights[name].dtype) for name in names if name in weights}
        for names in (graph.list_arguments(), graph.list_auxiliary_states())
    )
    return graph, arguments, states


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
