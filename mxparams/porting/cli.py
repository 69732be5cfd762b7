"""The `mxparams` command. Each subcommand imports what it needs only when it is chosen."""

import argparse
from collections.abc import Sequence

from mxparams.version import MXNET_VERSION, VERSION


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="mxparams", description="Run Apache MXNet code on NumPy and CuPy.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"mxparams {VERSION} (MXNet {MXNET_VERSION})")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _add_run(commands)
    options = parser.parse_args(argv)
    return options.handler(options)


def _add_run(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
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
        from mxparams.porting.run import run

        program = options.program[1:] if options.program[:1] == ["--"] else options.program
        if not program:
            parser.error("name a script, or a module after -m")
        run(program[0], program[1:], options.is_module)
        return 0

    parser.set_defaults(handler=handler)
