"""Export to ONNX, with MXNet's signatures."""

import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mxparams import symbol
from mxparams._formats.files import FilePath
from mxparams.export import writing
from mxparams.export.network import Network, name_inputs, unmarked
from mxparams.export.onnx.model import OPSET, Model
from mxparams.export.onnx.table import rule_for
from mxparams.module.checkpoint import read_params
from mxparams.ops import registry
from mxparams.ops.errors import FailedCheck, InvalidValue, kind_of, require


def export_model(
    sym: Any,
    params: Any,
    in_shapes: Sequence[Any] | None = None,
    in_types: Any = np.float32,
    onnx_file_path: FilePath = "model.onnx",
    verbose: bool = False,
    dynamic: bool = False,
    dynamic_input_shapes: Sequence[Any] | None = None,
    run_shape_inference: bool = False,
    input_type: Any = None,
    input_shape: Sequence[Any] | None = None,
) -> FilePath:
    """Write a Symbol or its JSON file as ONNX, replacing any file at the path, which is returned.

    params: a .params file, a dict, or `[arg_params, aux_params]`.
    in_shapes, in_types: for each input that is no weight, in order; labels may be left out.
    dynamic: whether sizes may change: those that are None in `dynamic_input_shapes`, or else all.
    input_type, input_shape: older names of `in_types` and `in_shapes`.
    """
    sym, weights = _loaded(sym, params)
    shapes = in_shapes if input_shape is None else input_shape
    if shapes is None:
        raise InvalidValue("in_shapes is required, as in in_shapes=[(1, 3, 224, 224)]")
    types = in_types if input_type is None else input_type
    types = types if isinstance(types, list | tuple) else [types] * len(shapes)
    _expect(len(types) == len(shapes), f"in_types has {len(types)} item(s), but in_shapes has {len(shapes)}")
    inputs = name_inputs(sym, weights, shapes)
    network = Network(sym, weights, inputs, dict(zip(inputs, types)))
    _expect(dynamic or dynamic_input_shapes is None, "dynamic_input_shapes needs dynamic=True")
    patterns = dynamic_input_shapes or [[None] * len(shape) if dynamic else shape for shape in shapes]
    _expect(
        [*map(len, patterns)] == [*map(len, shapes)], "dynamic_input_shapes must have the ranks of in_shapes"
    )
    axes = {
        name: [axis for axis, size in enumerate(pattern) if size is None or isinstance(size, str)]
        for name, pattern in zip(inputs, patterns)
    }
    for node in network.nodes if verbose else ():
        logging.info("Converting %s (%s)", node.name, node.op.name if node.op else "variable")
    with writing.staging(onnx_file_path) as draft:
        Model(network, axes).save(draft, run_shape_inference)
        writing.publish(writing.destinations(draft, onnx_file_path, force=True))
    return onnx_file_path


def get_operator_support(opset_version: int | None = None) -> list[str]:
    """The names of the operators that can be exported."""
    require(
        opset_version is None or opset_version >= OPSET, f"export needs opset {OPSET}, not {opset_version}"
    )
    return [declaration.name for declaration in registry.declarations() if rule_for(declaration)]


def _loaded(sym: Any, params: Any) -> tuple[symbol.Symbol, dict[str, Any]]:
    if isinstance(sym, str | os.PathLike):
        sym = symbol.load(sym)
    require(isinstance(sym, symbol.Symbol), f"sym must be a Symbol or its JSON file, not {kind_of(sym)}")
    if isinstance(params, str | os.PathLike):
        params = read_params(params, sym)
    if isinstance(params, list | tuple) and len(params) == 2:
        params = {**params[0], **params[1]}
    require(isinstance(params, Mapping), f"params must be a file, a dict or two dicts, not {kind_of(params)}")
    return sym, unmarked(params)


def _expect(condition: object, message: str) -> None:
    if not condition:
        raise FailedCheck(message)
