"""Recording what is done to NDArrays, and differentiating it."""

from mxparams.autograd.function import Function
from mxparams.autograd.gradients import backward, get_symbol, grad, mark_variables
from mxparams.autograd.scopes import (
    is_recording,
    is_training,
    pause,
    predict_mode,
    record,
    set_recording,
    set_training,
    train_mode,
)
