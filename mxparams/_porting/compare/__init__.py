"""`mxparams compare`: the proof that nothing changed.

weights.py     two files of weights
networks.py    a checkpoint here and on real MXNet, or against what a service recorded
evaluate.py    runs a checkpoint layer by layer; it is the script that the old Python is given
report.py      the differences, as a table or as JSON
"""

import argparse

from mxparams._porting.compare.report import TOLERANCE, report
from mxparams.ops.errors import require


def compare(options: argparse.Namespace) -> int:
    """Print the differences, and return 1 if any is beyond the tolerance."""
    tolerance = TOLERANCE if options.tolerance is None else options.tolerance
    require(tolerance >= 0, f"--tolerance must not be negative, but it is {tolerance}")
    ways = [options.other, options.python, options.against]
    require(sum(way is not None for way in ways) == 1, "give one of a second file, --python and --against")
    require(options.python or not (options.train or options.shape), "--train and --shape go with --python")
    if options.other is not None:
        from mxparams._porting.compare.weights import compare_files

        require(
            options.epoch is None and not options.dtype, "--epoch and --dtype go with a checkpoint's prefix"
        )
        return report(compare_files(options.first, options.other, tolerance), options.json, "array")
    from mxparams._porting.compare import networks

    rows = networks.beside_mxnet(options) if options.python else networks.against_recording(options)
    return report(rows, options.json, "result")
