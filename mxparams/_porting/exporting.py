"""`mxparams export`: a checkpoint as an ONNX file or as PyTorch source."""

import argparse

from mxparams._porting.text import show
from mxparams.export import export
from mxparams.export.network import load_prefix
from mxparams.ops.errors import require


def export_checkpoint(options: argparse.Namespace) -> None:
    """Write the files, and print what they were checked on."""
    dynamic = {name: _axes(name, text) for name, text in named_values(options.dynamic).items()}
    symbol, params = load_prefix(options.prefix, options.epoch)
    report = export(
        symbol,
        options.out,
        dict(options.shape),
        to=options.to,
        params=params,
        dtypes=named_values(options.dtype),
        dynamic=dynamic if dynamic or options.static else None,
        force=options.force,
        tolerance=options.tolerance,
    )
    show(f"wrote {', '.join(report.files)}")
    for name, shape in report.errors[0][0].items():
        sizes = ("any" if axis in report.dynamic.get(name, ()) else size for axis, size in enumerate(shape))
        show(f"it takes {name}={','.join(map(str, sizes))}")
    for shapes, error in report.errors:
        inputs = " ".join(f"{name}={','.join(map(str, shape))}" for name, shape in shapes.items())
        show(f"error at {inputs}: {error:.1e} of the largest output")
    for index in report.random:
        show(f"{symbol.list_outputs()[index]} is random, so only its shape was compared")


def named_values(texts: list[str]) -> dict[str, str]:
    """Options of the form `NAME=VALUE`."""
    for text in texts:
        require(text.rpartition("=")[0], f"{text!r} should begin with an input's name and =")
    return {name: value for name, _, value in (text.rpartition("=") for text in texts)}


def _axes(name: str, text: str) -> list[int]:
    require(
        all(axis.strip().isdecimal() for axis in text.split(",")), f"--dynamic should look like {name}=0,2,3"
    )
    return [int(axis) for axis in text.split(",")]
