"""The `mxparams` command. Each subcommand imports what it needs only when it is chosen."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from mxparams.version import MXNET_VERSION, VERSION

Handler = Callable[[argparse.Namespace], int]
MISTAKE = 2  # the exit status for a user's mistake, as in argparse


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(MISTAKE, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return the exit status."""
    parser = _Parser(
        prog="mxparams",
        description="Run Apache MXNet code on NumPy and CuPy.",
        epilog="example: mxparams check train.py && mxparams run train.py",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mxparams {VERSION} (MXNet {MXNET_VERSION})")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    argv = sys.argv[1:] if argv is None else argv
    _add_run(commands)
    if not argv or argv[0] != "run":  # a script's start does not pay for the other parsers
        for add in (_add_alias, _add_check, _add_inspect, _add_convert, _add_compare, _add_export, _add_info):
            add(commands)
    options = parser.parse_args(argv)
    return options.handler(options)


def _add_run(commands: Any) -> None:
    parser = commands.add_parser(
        "run",
        prog="mxparams run",
        usage="%(prog)s [-h] (SCRIPT | -m MODULE) [ARGS ...]",
        help="run an MXNet script unchanged",
        description="Run a script as python would, with `import mxnet` giving mxparams.",
        epilog="example: mxparams run train.py --epochs 3",
        allow_abbrev=False,
    )
    parser.add_argument("-m", dest="is_module", action="store_true", help="run a module, as python -m does")
    # One list for the script and its arguments, so that argparse leaves all of them alone, `--` too.
    parser.add_argument("program", nargs=argparse.REMAINDER, metavar="SCRIPT ARGS", help="what to run")

    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting.run import run

        program = options.program[1:] if options.program[:1] == ["--"] else options.program
        if not program:
            parser.error("name a script, or a module after -m")
        run(program[0], program[1:], options.is_module)
        return 0

    parser.set_defaults(handler=handler)


def _add_alias(commands: Any) -> None:
    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting import distribution

        (distribution.remove if options.remove else distribution.add)()
        return 0

    summary = (
        f"install mxparams as mxnet {MXNET_VERSION} in this environment, for plain python, pytest and pip"
    )
    parser = _add_tool(commands, "alias", summary, "&& python train.py", handler)
    parser.add_argument("--remove", action="store_true", help="take the alias out again")


def _add_check(commands: Any) -> None:
    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting.check import check, report

        return report(check(options.paths), options.json)

    summary = "list what is not supported in MXNet code, without running it; exit with 1 if anything is"
    parser = _add_tool(commands, "check", summary, "src/ demo.ipynb model-symbol.json", handler)
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a script, notebook, symbol JSON, requirements file or folder",
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def _add_inspect(commands: Any) -> None:
    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting.inspecting import inspect

        inspect(options.file, options.stats, dict(options.shape))
        return 0

    summary = "show what is in a .params, symbol JSON, .states, .rec, .npz or .safetensors file"
    parser = _add_tool(commands, "inspect", summary, "models/resnet --shape data=1,3,224,224", handler)
    parser.add_argument("file", metavar="FILE", help="a file, or the prefix of a checkpoint")
    parser.add_argument("--stats", action="store_true", help="read the data too: ranges and NaN counts")
    _add_shape(parser, "an input's shape, for the table of layers")


def _add_shape(parser: _Parser, meaning: str = "an input's shape") -> None:
    parser.add_argument(
        "--shape",
        action="append",
        default=[],
        type=_named_shape,
        metavar="NAME=SIZES",
        help=f"{meaning}; repeat it for each input",
    )


def _named_shape(text: str) -> tuple[str, tuple[int, ...]]:
    name, _, shape = text.rpartition("=")
    sizes = shape.strip("()[], ").replace("x", ",").split(",")
    if not name or not all(size.strip().isdecimal() and int(size) for size in sizes):
        raise argparse.ArgumentTypeError(f"{text!r} should look like data=1,3,224,224")
    return name, tuple(map(int, sizes))


def _add_convert(commands: Any) -> None:
    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting.convert import convert

        convert(options.source, options.target, options.force)
        return 0

    summary = "copy weights between .params, .safetensors and .npz, bit for bit"
    parser = _add_tool(commands, "convert", summary, "model-0010.params model.safetensors", handler)
    parser.add_argument("source", metavar="SRC", help="the file to read")
    parser.add_argument("target", metavar="DST", help="the file to write; its suffix chooses the format")
    parser.add_argument("--force", action="store_true", help="replace DST if it exists")


def _add_compare(commands: Any) -> None:
    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting.compare import compare

        return compare(options)

    summary = "compare two files of weights, or a checkpoint with MXNet itself; exit with 1 if they differ"
    example = "models/resnet --python old/bin/python --shape data=1,3,224,224"
    parser = _add_tool(commands, "compare", summary, example, handler)
    parser.add_argument(
        "first", metavar="FILE|PREFIX", help="a file of weights, or the prefix of a checkpoint"
    )
    parser.add_argument("other", metavar="FILE", nargs="?", help="the weights to compare the first with")
    parser.add_argument("--python", metavar="OLD_PYTHON", help="a Python that has real MXNet")
    parser.add_argument("--against", metavar="FILE.npz", help="recorded inputs and outputs, by their names")
    _add_shape(parser)
    parser.add_argument("--train", action="store_true", help="run as in training, and compare gradients too")
    parser.add_argument("--epoch", type=int, help="the checkpoint's epoch; by default its last")
    parser.add_argument("--dtype", action="append", default=[], metavar="NAME=DTYPE", help="an input's dtype")
    parser.add_argument(
        "--tolerance", type=float, help="as a share of an array's largest value; 1e-4, or 1e-2 in float16"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _add_export(commands: Any) -> None:
    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting.exporting import export_checkpoint

        export_checkpoint(options)
        return 0

    summary = "write a checkpoint as ONNX or as PyTorch source, run that, and print its error"
    example = "models/resnet resnet.onnx --to onnx --shape data=1,3,224,224"
    parser = _add_tool(commands, "export", summary, example, handler)
    parser.add_argument("prefix", metavar="PREFIX", help="the prefix of a checkpoint")
    parser.add_argument("out", metavar="OUT", help="the ONNX file, or the folder for PyTorch")
    parser.add_argument("--to", choices=("onnx", "torch"), required=True, help="the target")
    _add_shape(parser)
    parser.add_argument("--epoch", type=int, help="the checkpoint's epoch; by default its last")
    parser.add_argument("--dtype", action="append", default=[], metavar="NAME=DTYPE", help="an input's dtype")
    sizes = parser.add_mutually_exclusive_group()
    sizes.add_argument(
        "--dynamic",
        action="append",
        default=[],
        metavar="NAME=AXES",
        help="the axes of an input whose sizes may change; by default the batch's and a sequence's",
    )
    sizes.add_argument("--static", action="store_true", help="let no size change")
    parser.add_argument("--tolerance", type=float, help="the error beyond which nothing is written")
    parser.add_argument("--force", action="store_true", help="replace files that exist")


def _add_info(commands: Any) -> None:
    def handler(options: argparse.Namespace) -> int:
        from mxparams._porting.info import info

        info()
        return 0

    _add_tool(commands, "info", "show the versions, the BLAS, the extras and the GPUs", "", handler)


def _add_tool(commands: Any, name: str, summary: str, example: str, handler: Handler) -> _Parser:
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example: mxparams {name} {example}",
        allow_abbrev=False,
    )
    parser.set_defaults(handler=lambda options: _run_tool(name, handler, options))
    return parser


def _run_tool(name: str, handler: Handler, options: argparse.Namespace) -> int:
    """Run a command that runs none of the user's code. A mistake ends it with one line."""
    started_by = getattr(sys.modules["__main__"].__spec__, "name", None)
    if started_by == "mxparams.__main__" and not sys.flags.safe_path:
        del sys.path[0]  # `python -m` put the user's folder first, where a random.py would be imported
    from mxparams.ops.errors import MXNetError
    from mxparams.ops.printing import printable

    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = handler(options)
        sys.stdout.flush()
    except MXNetError as error:
        is_list = isinstance(error, NotImplementedError)  # of what is not supported, one to a line
        print(printable(f"mxparams {name}: {error}", keep="\n" if is_list else ""), file=sys.stderr)
        return MISTAKE
    except BrokenPipeError:  # as after `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141  # what shells report for SIGPIPE
    return status
