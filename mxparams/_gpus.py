"""The real GPUs, by their ids. This module imports neither NumPy nor CuPy until it is asked."""

import re
from functools import cache
from typing import Any, NamedTuple

from mxparams.ops.errors import MXNetError

_INSTALL = 'pip install "cupy-cuda13x[ctk]"'
_FULL = "its memory is full; nvidia-smi shows which processes hold it"
_TAKEN = "another process has it in exclusive mode"
_REMEDIES = {  # by what CuPy's error says
    "NoDevice|no CUDA-capable": "check that nvidia-smi lists one, and CUDA_VISIBLE_DEVICES does not hide it",
    "MemoryAllocation|out of memory": _FULL,
    "Unavailable|busy": _TAKEN,
    "gpu-architecture|NO_BINARY|no kernel image": "the card is not supported; older ones need cupy-cuda12x",
    r"driver|libcuda\.": "install or update NVIDIA's driver; one for CUDA 12 needs cupy-cuda12x instead",
    "": f"a part of CUDA is missing or of another version: keep just one CuPy, and run {_INSTALL}",
}


class Gpus(NamedTuple):
    """How many GPUs CuPy can use, and why if none."""

    count: int  # type: ignore[assignment]
    reason: str = ""


@cache
def find_gpus() -> Gpus:
    """Ask CuPy, once. All count if one works or is only taken, so that each keeps its id."""
    try:
        import cupy

        count = cupy.cuda.runtime.getDeviceCount()
    except Exception as error:  # a broken CUDA installation fails in many ways
        if isinstance(error, ModuleNotFoundError) and error.name == "cupy":
            return Gpus(0, f"CuPy is not installed ({_INSTALL})")
        return Gpus(0, _explain(error))
    reason = "CuPy finds no GPU"
    for device_id in range(count):
        reason = why_unusable(device_id)
        if not reason or reason.endswith((_FULL, _TAKEN)):
            return Gpus(count)
    return Gpus(0, reason)


def why_unusable(device_id: int) -> str:
    """Why no kernel can be compiled and run on a GPU, or "" if one can."""
    import cupy

    try:
        with cupy.cuda.Device(device_id):
            cupy.ElementwiseKernel("", "int32 x", "x = 1", "mxparams_trial")(cupy.empty(1, "int32")).get()
    except Exception as error:
        return _explain(error)
    return ""


def _explain(error: Exception) -> str:
    cause = " ".join(str(error).split())[:300] or type(error).__name__
    remedy = next(text for pattern, text in _REMEDIES.items() if re.search(pattern, cause, re.IGNORECASE))
    return f"CuPy cannot use a GPU ({cause}); {remedy}"


def memory_info(device_id: int) -> tuple[int, int]:
    """The free and the total memory of a GPU, in bytes."""
    return _real_gpu(device_id, "GPU memory").mem_info


def compute_capability(device_id: int) -> int:
    """That of a GPU, as in 75 for 7.5."""
    return int(_real_gpu(device_id, "compute capability").compute_capability)


def _real_gpu(device_id: int, wanted: str) -> Any:
    count, reason = find_gpus()
    if not count:
        raise MXNetError(f"gpu({device_id}) runs on the CPU, so it has no {wanted}: {reason}")
    if not 0 <= device_id < count:
        raise MXNetError(f"there is no gpu({device_id}): this machine has {count} GPU(s)")
    import cupy

    return cupy.cuda.Device(device_id)


def release_memory(device_id: int) -> None:
    """Free the memory that CuPy keeps for reuse on a GPU, if there is that GPU."""
    if 0 <= device_id < find_gpus().count:
        import cupy

        with cupy.cuda.Device(device_id):
            cupy.get_default_memory_pool().free_all_blocks()
