"""`mx.operator`: operators that users write in Python, and facts about the built-in ones."""

from mxparams.absent import Absent as _Absent
from mxparams.operator.custom import register
from mxparams.operator.listing import OperatorArguments, get_all_registered_operators, get_operator_arguments
from mxparams.operator.protocol import CustomOp, CustomOpProp

PythonOp, NumpyOp, NDArrayOp = (
    _Absent(f"mxnet.operator.{name}", "it was deprecated in MXNet 0.7; subclass CustomOp and CustomOpProp")
    for name in ("PythonOp", "NumpyOp", "NDArrayOp")
)
