"""`mxnet.numpy_extension`. Of it, only the switches and the devices are supported."""

from mxparams import _absent
from mxparams.context import Context, cpu, cpu_pinned, current_context, gpu, num_gpus  # noqa: F401
from mxparams.ndarray import waitall  # noqa: F401
from mxparams.util import is_np_array, is_np_shape, reset_np, set_np, use_np, use_np_shape  # noqa: F401

__getattr__ = _absent.members(__name__, "use the operators of mx.nd", "image random")
