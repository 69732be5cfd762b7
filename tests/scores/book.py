"""Run sections of "Dive into Deep Learning" (d2l-ai/d2l-en at v1.0.3) on mxparams and on MXNet, and compare.

After each cell, every array must have MXNet's class, dtype and shape. Its values count where two runs of
MXNet, with and without oneDNN, agree. They must be within 1e-3 of the array's largest, or within 2e-2 in a
section where those two runs part anywhere, since its training amplifies rounding.
"""

import json
import os
import subprocess
import sys
import tempfile

import numpy as np

from tests.scores import harness


def record(launcher, args, name, **env):
    """One run of a section: `(arrays, None)` or `(None, why it failed)`."""
    env["MXNET_ENGINE_TYPE"] = "NaiveEngine"  # the threaded engine deals random numbers out in any order
    output = None if args.v else subprocess.DEVNULL
    with tempfile.NamedTemporaryFile("r") as reply:
        command = [*launcher, harness.HERE / "book_section.py", args.checkout, name, reply.name]
        code = subprocess.call(command, env=os.environ | env, stdout=output, stderr=output)
        return (None, f"exit code {code}; -v shows why") if code else json.load(reply)


def is_close(expected, actual, tolerance):
    if len(expected) != len(actual):
        return False
    expected = np.array(expected)
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.allclose(actual, expected, rtol=0, atol=tolerance * (largest + 1e-2), equal_nan=True)


def find_difference(mxnet, plain, ours):
    """Each argument maps an array's name to its kind and a sample of its values."""
    stable = {key for key in mxnet if key in plain and is_close(mxnet[key][1], plain[key][1], 5e-5)}
    tolerance = 1e-3 if len(stable) == len(mxnet) else 2e-2
    for key, (kind, expected) in mxnet.items():
        our_kind, actual = ours.get(key, ("missing", []))
        if our_kind != kind:
            return f"{key} is {our_kind}, not {kind}"
        if key in stable and not is_close(expected, actual, tolerance):
            worst = np.abs(np.subtract(actual, expected)).argmax()
            return f"{key} has {actual[worst]:.6g}, not {expected[worst]:.6g}"
    return None


def check_section(args, name):
    mxnet, error = record([args.mxnet], args, name)
    plain, plain_error = record([args.mxnet], args, name, MXNET_MKLDNN_ENABLED="0", MXNET_USE_MKLDNN_RNN="0")
    if error or plain_error:
        return f"on MXNet itself, {error or plain_error}"
    ours, error = record([sys.executable, "-m", "mxparams", "run"], args, name)
    return error or find_difference(mxnet, plain, ours)


def main():
    parser = harness.make_parser(__doc__, "d2l/mxnet.py")
    parser.add_argument("--mxnet", required=True, help="a Python that has MXNet 1.9.1")
    args = parser.parse_args()
    harness.restart_offline()
    errors = {}
    for name in harness.read_names("book_sections.txt", args.k):
        print(name, flush=True)
        errors[name] = check_section(args, name)
    harness.report(errors)


if __name__ == "__main__":
    main()
