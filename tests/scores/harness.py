"""What the scores share: no network, a process for each test, and the report. MXNet's Python runs it too."""

import argparse
import contextlib
import json
import os
import signal
import sys
import tempfile
import traceback
from pathlib import Path

HERE = Path(__file__).resolve().parent


def restart_offline():
    """Start this command again without a network (Linux only), on one thread, with fixed hashes."""
    if "SCORE_OFFLINE" not in os.environ:
        os.environ.update(SCORE_OFFLINE="1", PYTHONHASHSEED="0", OMP_NUM_THREADS="1", MPLBACKEND="Agg")
        os.environ["PYTHONPATH"] = str(HERE.parents[1])
        flags = "-n" if os.geteuid() == 0 else "-rn"
        os.execvp("unshare", ["unshare", flags, sys.executable, *sys.orig_argv[1:]])


def make_parser(description, landmark):
    """Options for a checkout, which must have the path `landmark`, and for a choice of its tests."""

    def checkout(path):
        if not Path(path, landmark).exists():
            raise argparse.ArgumentTypeError(f"{path!r} has no {landmark}")
        return Path(path).resolve()

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("checkout", type=checkout)
    parser.add_argument("-k", nargs="+", default=[""], metavar="TEXT", help="only names with one of these")
    parser.add_argument("-v", action="store_true", help="show the tests' output and tracebacks")
    return parser


def read_names(file, texts):
    return [name for name in (HERE / file).read_text().splitlines() if any(text in name for text in texts)]


def run_forked(function, *args, seconds=0, verbose=True):
    """Give `(function(*args), None)` or `(None, why it failed)`. A crash or a hang costs this call alone."""
    sys.stdout.flush()
    with tempfile.TemporaryFile("w+") as reply:
        if (child := os.fork()) == 0:
            try:
                os.setsid()
                signal.alarm(seconds)
                if not verbose:
                    for stream in (1, 2):
                        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                json.dump(_attempt(function, args), reply)
                reply.flush()
                sys.stdout.flush()
            finally:
                os._exit(0)
        try:
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)  # with the workers of its DataLoaders
        reply.seek(0)
        if code == 0 and (text := reply.read()):
            return json.loads(text)
    return None, f"over {seconds} s" if code == -signal.SIGALRM else f"exit code {code}"


def _attempt(function, args):
    try:
        return function(*args), None
    except BaseException as error:
        traceback.print_exc()
        return None, f"{type(error).__name__}: {' '.join(str(error).split())[:120]}"


def report(errors):
    """Print the score. `errors` has each test's name, with None if it passed."""
    failed = {name: error for name, error in errors.items() if error}
    for name, error in failed.items():
        print(f"FAIL {name}  {error}")
    print(f"{len(errors) - len(failed)} of {len(errors)} pass")
