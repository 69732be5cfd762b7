"""Recording what is done to NDArrays, and differentiating it."""

from mxparams._frontend.backward import backward as backward
from mxparams.autograd.function import Function as Function
from mxparams.autograd.gradients import (
    get_symbol as get_symbol,
    grad as grad,
    mark_variables as mark_variables,
)
from mxparams.autograd.scopes import (
    is_recording as is_recording,
    is_training as is_training,
    pause as pause,
    predict_mode as predict_mode,
    record as record,
    set_recording as set_recording,
    set_training as set_training,
    train_mode as train_mode,
)
