"""`mxparams inspect`: what is in a checkpoint, a graph, a file of weights, `.states` or `.rec`."""

import glob
import io
import math
import os
import pickle
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mxparams._formats import npz, params, recordio, safetensors_file, symbol_json
from mxparams._formats.files import HEAD_SIZE, naming, reading, wrong_format
from mxparams._porting.text import counted, show, show_table
from mxparams.ops.errors import InvalidValue, MXNetError, require
from mxparams.ops.printing import printable

Shapes = Mapping[str, tuple[int, ...]]

_STARTS = {
    ".safetensors": rb".{4}\0{4}\{",  # first, since its header's length may look like any other start
    ".npz": rb"PK(\x03\x04|\x05\x06)",
    ".params": rb"\x12\x01\0{6}",
    ".rec": re.escape(recordio.MAGIC),
    ".states": rb"\x80[\x02-\x05]|\(d",
    ".json": rb"(?!.{4}\0{4})[\xef\xbb\xbf\xff\xfe\0\s]*\{",
}
_STATISTICS = ("min", "max", "NaN", "inf")
_PARAMETER_NAME = r"(weight|bias|gamma|beta|_mean|_var|_avg|parameters|_const)$"


def inspect(path: str, stats: bool, shapes: Shapes) -> None:
    """Describe a file, whose first bytes tell its kind, or the files of a checkpoint's prefix."""
    if not os.path.isfile(path) and (os.path.isfile(f"{path}-symbol.json") or _epochs(path)):
        return _checkpoint(path, stats, shapes)
    if not os.path.isfile(path) and (near := _prefixes_near(path)):
        raise InvalidValue(f"{path} is no file, nor a checkpoint's prefix; try {' or '.join(near[:3])}")
    with reading(path) as stream:
        head = stream.read(HEAD_SIZE)
        kind = next((kind for kind, start in _STARTS.items() if re.match(start, head, re.DOTALL)), None)
        if kind is None:
            raise wrong_format(head, "a .params, symbol JSON, .states, .rec, .npz or .safetensors file")
    if kind == ".json":
        return _graph(path, shapes, {})
    require(not shapes, f"--shape needs a graph, and {path} is a {kind} file")
    if module := {".npz": npz, ".safetensors": safetensors_file}.get(kind):
        return _named_arrays(f"{path}: {kind}", module.load(path), stats)
    {".params": _params, ".rec": _records, ".states": _states}[kind](path, stats)


def _prefixes_near(path: str) -> list[str]:
    """The checkpoints in a folder, or beside a name that is not there."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    graphs = glob.glob(os.path.join(glob.escape(folder), "*-symbol.json"))
    prefixes = sorted(graph.removesuffix("-symbol.json") for graph in graphs)
    return [prefix for prefix in prefixes if folder == path or path.startswith(prefix)]


def _epochs(prefix: str) -> dict[int, str]:
    paths = glob.glob(f"{glob.escape(prefix)}-*.params")
    numbers = {path.removeprefix(f"{prefix}-").removesuffix(".params"): path for path in paths}
    return {int(number): path for number, path in numbers.items() if number.isdecimal()}


def _checkpoint(prefix: str, stats: bool, shapes: Shapes) -> None:
    epochs = _epochs(prefix)
    show(f"{prefix}: a checkpoint with the epochs {', '.join(map(str, sorted(epochs))) or '(none)'}")
    headers, names = params.load_headers(epochs[max(epochs)]) if epochs else ([], [])
    saved = {re.sub("^(arg|aux):", "", name): header.shape for name, header in zip(names, headers)}
    if shapes or os.path.exists(f"{prefix}-symbol.json"):
        show()
        _graph(f"{prefix}-symbol.json", shapes, saved)
    if epochs:
        show()
        _params(epochs[max(epochs)], stats)


def _params(path: str, stats: bool) -> None:
    with reading(path) as stream:
        reader = params.Reader(stream)
        headers, names = reader.contents()
        rows: list[tuple[Any, ...]] = [("name", "shape", "dtype", "bytes", *_STATISTICS * stats)]
        for name, header in zip(names or (f"[{index}]" for index in range(len(headers))), headers):
            dtype = _dtype_name(header.values.dtype)
            size = sum(block.nbytes for block in (header.values, *header.aux))
            figures = _statistics(reader.record(header).values) if stats else ()
            rows.append((name, header.shape, _with_storage(dtype, header.stype), size, *figures))
    versions = " and ".join(map(str, sorted({header.version for header in headers})))
    show(f"{path}: .params" + (f", version {versions}" if versions else ""))
    _show_arrays(rows)


def _named_arrays(heading: str, arrays: list[tuple[str, np.ndarray]], stats: bool) -> None:
    rows: list[tuple[Any, ...]] = [("name", "shape", "dtype", "bytes", *_STATISTICS * stats)]
    for name, array in arrays:
        figures = _statistics(array) if stats else ()
        rows.append((name, array.shape, _dtype_name(array.dtype), array.nbytes, *figures))
    show(heading)
    _show_arrays(rows)


def _dtype_name(dtype: np.dtype) -> str:
    return "bfloat16" if dtype == params.BFLOAT16 else dtype.name


def _with_storage(dtype: str, stype: str) -> str:
    return dtype if stype == "default" else f"{dtype} {stype}"


def _show_arrays(rows: list[tuple[Any, ...]]) -> None:
    show_table(rows)
    elements, size = sum(math.prod(row[1]) for row in rows[1:]), sum(row[3] for row in rows[1:])
    show(f"{counted(len(rows) - 1, 'array')}, {counted(elements, 'element')}, {counted(size, 'byte')}")


def _statistics(values: np.ndarray) -> tuple[str, str, int, int]:
    """The range of the finite values, and how many are NaN and infinite."""
    if values.dtype == params.BFLOAT16:
        values = (values["bfloat16"].astype(np.uint32) << 16).view(np.float32)
    if values.dtype.kind not in "biufc":  # an .npz file may hold text or dates
        return "-", "-", 0, 0
    finite = values[np.isfinite(values)]
    style = ".6g" if values.dtype.kind in "fc" else "d"
    low, high = (format(pick(finite).item(), style) if finite.size else "-" for pick in (np.min, np.max))
    nans = int(np.isnan(values).sum())
    return low, high, nans, values.size - finite.size - nans


def _states(path: str, stats: bool) -> None:
    from mxparams.optimizer import Optimizer, saving

    with reading(path) as stream:
        data = stream.read()  # a pickle has no headers to skip by
        states = saving.loads(data, None)
    protocol = data[1] if data.startswith(pickle.PROTO) else 0
    heading = f"{path}: optimizer states, pickle protocol {protocol}"
    if isinstance(states, tuple) and len(states) == 2 and isinstance(states[1], Optimizer):
        states, optimizer = states
        heading += f", of {type(optimizer).__name__} after update {getattr(optimizer, 'num_update', 0)}"
    require(isinstance(states, dict), f"{path}: not a .states file: it is a pickle of something else")
    rows: list[tuple[Any, ...]] = [("state", "shape", "dtype", "bytes", *_STATISTICS * stats)]
    for name, array in _arrays_in(states, "", set()):
        dtype = np.dtype(array.dtype)
        figures = _statistics(array.asnumpy()) if stats else ()
        size = array.size * dtype.itemsize
        rows.append((name, array.shape, _with_storage(dtype.name, array.stype), size, *figures))
    show(heading)
    _show_arrays(rows)


def _arrays_in(value: Any, name: str, seen: set[int]) -> Iterator[tuple[str, Any]]:
    if hasattr(value, "asnumpy") and not isinstance(value, type):
        yield name, value
    elif isinstance(value, dict | list | tuple) and id(value) not in seen:
        seen.add(id(value))
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _arrays_in(item, f"{name}[{key!r}]", seen)


class _Skimming(io.FileIO):
    """A file that gives the start of what is asked for, and steps over the rest."""

    def read(self, size: Any = -1) -> bytes:
        start = super().read(min(size, HEAD_SIZE))
        if size > HEAD_SIZE:
            self.seek(size - HEAD_SIZE, io.SEEK_CUR)
        return start


def _records(path: str, stats: bool) -> None:
    sizes, labels = [], []
    with naming(path), open(path, "rb") if stats else _Skimming(path) as stream:
        reader, start = recordio.Reader(stream), 0
        while (record := reader.read()) is not None:
            sizes.append(stream.tell() - start)
            start += sizes[-1]
            if stats and (label := _label(record)) is not None:
                labels.append(label)
    show(f"{path}: RecordIO, {counted(len(sizes), 'record')}, {counted(sum(sizes), 'byte')}")
    show(f"a record takes {min(sizes):,} to {max(sizes):,} bytes with its frame")
    if os.path.isfile(index := f"{os.path.splitext(path)[0]}.idx"):
        show(f"{index}: {counted(sum(1 for _ in recordio.read_index(index, str)), 'key')}")
    if stats and len(labels) < len(sizes):
        show("no labels: the records were not made by recordio.pack")
    elif stats:
        widths = ", ".join(map(str, sorted({label.size for label in labels})))
        show_table([("labels in a record", *_STATISTICS), (widths, *_statistics(np.concatenate(labels)))])


def _label(record: bytes) -> np.ndarray | None:
    try:
        return np.array(recordio.unpack(record)[0].label, np.float32, ndmin=1)
    except InvalidValue:
        return None


def _graph(path: str, shapes: Shapes, saved: Shapes) -> None:
    """`saved` has the parameters. If it is empty, their names have to tell them from the inputs."""
    from mxparams import symbol

    with reading(path) as stream:
        graph = symbol_json.loads(stream.read())
    variables = [node.name for node in graph.nodes if node.op is None]
    parameters = saved or {name for name in variables if re.search(_PARAMETER_NAME, name)}
    inputs = [name for name in variables if name not in parameters]
    operators = Counter(node.op for node in graph.nodes if node.op)
    nodes = [node._replace(name=printable(node.name)) for node in graph.nodes]
    try:
        with naming(path):
            network = symbol.load_json(symbol_json.dumps(graph._replace(nodes=nodes)))
        outputs, fault = network.list_outputs(), None
    except MXNetError as error:
        outputs, fault = [nodes[place].name for place, _, _ in graph.heads], error

    show(f"{path}: symbol JSON of MXNet {_release(graph.version)}")
    show_table(
        [
            ("inputs", ", ".join(inputs)),
            ("outputs", ", ".join(outputs)),
            ("parameters", str(len(variables) - len(inputs))),
            ("operators", ", ".join(f"{count} {name}" for name, count in operators.most_common())),
        ]
    )
    if fault and shapes:
        raise fault
    if fault:
        show(f"mxparams cannot load it: {fault}")
    for name in shapes:
        require(name in variables, f"--shape: {path} has no input {name!r}; it has {', '.join(inputs)}")
    if shapes:
        shapes = {printable(name): shape for name, shape in shapes.items()}
        _require_fit(network, shapes, saved)
        _layers(network, shapes)


def _require_fit(network: Any, shapes: Shapes, saved: Shapes) -> None:
    arguments = network.infer_shape_partial(**shapes)[0] if saved else ()
    for name, shape in zip(network.list_arguments(), arguments):
        if name in saved and shape and all(shape) and math.prod(shape) != math.prod(saved[name]):
            raise InvalidValue(f"--shape needs {name} to be {shape}, but the saved one is {saved[name]}")


def _release(version: int) -> str:
    text = f"{version // 10000}.{version // 100 % 100}.{version % 100}"
    return f"{text} or older" if version == symbol_json.UNVERSIONED else text


def _layers(network: Any, shapes: Shapes) -> None:
    from mxparams import visualization

    try:
        with warnings.catch_warnings(action="error", category=UserWarning):  # it names the open shapes
            layers, total = visualization._layers(network, shapes)
    except UserWarning as warning:
        raise InvalidValue(f"--shape: {warning}") from None
    rows: list[tuple[Any, ...]] = [
        ("layer", "operator", "kernel", "stride", "activation", "output", "parameters", "reads")
    ]
    for node, size, count, sources in layers:
        kind = "input" if node["op"] == "null" else node["op"]
        rows.append(
            (node["name"], kind, *_settings(kind, node.get("attrs", {})), size, count, ", ".join(sources))
        )
    show()
    show_table(rows)
    show(f"{counted(total, 'parameter')} in all")


def _settings(operator: str, options: Mapping[str, str]) -> tuple[str, str, str]:
    """A layer's kernel, stride and activation, where it has them."""
    kernel, stride = (re.findall(r"\d+", options.get(name, "")) for name in ("kernel", "stride"))
    if options.get("global_pool") in ("True", "true", "1"):
        kernel, stride = ["global"], []
    elif kernel and not stride:
        stride = ["1"] * len(kernel)
    window = [options.get("pool_type", "max")] * ("pooling" in operator.lower() and bool(kernel))
    activation = options.get("act_type", "leaky" if operator == "LeakyReLU" else "")
    return " ".join([*window, "x".join(kernel)]), "x".join(stride), activation
