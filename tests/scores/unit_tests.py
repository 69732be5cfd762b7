"""Run those of MXNet 1.9.1's unit tests that MXNet itself passes offline, unchanged, on mxparams."""

import functools
import inspect
import os
import random
import shutil
import sys
import tempfile
import types
import unittest
from importlib import import_module
from pathlib import Path

import numpy as np

import mxparams as mx
from tests.scores import harness

SEED, SECONDS = 42, 600


def prepare():
    """Install `mxnet`, and the little that the tests use of nose, which is no longer maintained."""
    mx.install()
    case = unittest.TestCase()

    def raises(*errors):
        return lambda test: functools.wraps(test)(lambda: case.assertRaises(errors, test))

    nose = sys.modules["nose"] = types.ModuleType("nose")
    tools = nose.tools = sys.modules["nose.tools"] = types.ModuleType("nose.tools")
    tools.ok_, tools.eq_, tools.assert_raises = case.assertTrue, case.assertEqual, case.assertRaises
    tools.raises, tools.make_decorator = raises, functools.wraps


def run_test(module, name):
    test = getattr(module, name)
    for generator in (random, np.random, mx.random):
        generator.seed(SEED)
    undecorated = inspect.unwrap(test)  # `with_seed` would drop a generator of checks without running it
    if inspect.isgeneratorfunction(undecorated):
        for check, *args in undecorated():
            check(*args)
    else:
        test()
    mx.nd.waitall()


def run_file(file, tests):
    module = import_module(file)
    return [harness.run_forked(run_test, module, test, seconds=SECONDS)[1] for test in tests]


def main():
    args = harness.make_parser(__doc__, "tests/python/unittest").parse_args()
    harness.restart_offline()
    files, errors = {}, {}
    for name in harness.read_names("unit_tests.txt", args.k):
        file, test = name.split("::")
        files.setdefault(file, []).append(test)

    with tempfile.TemporaryDirectory() as scratch:  # the tests write beside themselves
        for folder in ("unittest", "common", "train"):
            shutil.copytree(args.checkout / "tests/python" / folder, Path(scratch, "tests/python", folder))
        os.chdir(scratch)
        os.environ.update(MXNET_TEST_SEED=str(SEED), MXNET_HOME=scratch, TMPDIR=scratch)
        tempfile.tempdir = scratch
        sys.path.insert(0, f"{scratch}/tests/python/unittest")
        prepare()
        for file, tests in files.items():
            results, import_error = harness.run_forked(run_file, file, tests, verbose=args.v)
            results = results or [import_error] * len(tests)
            errors.update((f"{file}::{test}", error) for test, error in zip(tests, results))
            print(f"{file:30}{results.count(None):4} /{len(tests):4}")
    harness.report(errors)


if __name__ == "__main__":
    main()
elif __name__ == "__mp_main__":  # a process that a test has spawned
    prepare()
