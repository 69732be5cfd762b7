"""`mx.operator`: operators that users write in Python, and facts about the built-in ones."""

from mxparams.operator.custom import register
from mxparams.operator.legacy import NDArrayOp, NumpyOp, PythonOp
from mxparams.operator.listing import OperatorArguments, get_all_registered_operators, get_operator_arguments
from mxparams.operator.protocol import CustomOp, CustomOpProp
