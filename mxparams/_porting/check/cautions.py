"""Calls whose outcome depends on an argument, or differs from MXNet's on purpose.

Only those that a static reading can recognise, and that change a working program, are here.
compat_docs/differences.md and numpy.md have all the differences, and the tests hold these to them.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from mxparams._porting.check.findings import UNSUPPORTED, WARNING, Remark
from mxparams._porting.check.names import MXNET, meaning

Arguments = Mapping[str, Any]


class Caution(NamedTuple):
    """A remark on calls of some functions, if `applies` to their arguments."""

    names: str
    advice: str
    applies: Callable[[Arguments], Any] = lambda arguments: True


def _given(name: str, *values: Any) -> Callable[[Arguments], bool]:
    return lambda arguments: name in arguments and arguments[name] in values


def _above(name: str, limit: int) -> Callable[[Arguments], bool]:
    return lambda arguments: isinstance(value := arguments.get(name), int | float) and value > limit


def _both(*names: str) -> str:
    return " ".join(f"{front_end}.{name}" for front_end in ("nd", "sym") for name in names)


REFUSALS = (
    Caution(
        "kv.create",
        "this kind of store is not supported; 'dist_sync' trains on several machines",
        _given("name", "dist_async", "dist_device_async", "dist_async_device", "horovod", "byteps"),
    ),
    Caution("np.reshape", "only order='C' is supported; MXNet ignores the option", _given("order", "F")),
)
DIFFERENCES = (
    Caution(_both("RNN"), "a seed gives other dropout masks than in MXNet", _above("p", 0)),
    Caution(_both("LeakyReLU"), "selu's gradient is exact, unlike MXNet's", _given("act_type", "selu")),
    Caution(
        _both("SoftmaxOutput"),
        "with out_grad, it multiplies by the head gradient; MXNet multiplies by its own output",
        _given("out_grad", True),
    ),
    Caution(
        "gluon.data.DataLoader",
        "each batch has its own random seeds; in MXNet the workers repeat each other",
        _above("num_workers", 1),
    ),
    Caution(
        "io.ImageRecordIter",
        "without round_batch, `pad` counts the last batch's filling; in MXNet it is 0",
        _given("round_batch", False),
    ),
    Caution("np.random.chisquare", "MXNet's values are a quarter of these, which are right"),
    Caution("np.random.multivariate_normal", "the covariance is `cov`, unlike MXNet's"),
)


def remarks(function: Any, arguments: Arguments) -> Iterator[Remark]:
    """What there is to say about calling this function so."""
    for level, cautions in ((UNSUPPORTED, REFUSALS), (WARNING, DIFFERENCES)):
        for names, advice, applies in cautions:
            functions = (meaning((MXNET, *name.split("."))).value for name in names.split())
            if applies(arguments) and any(function is each for each in functions):
                yield Remark(level, advice)
