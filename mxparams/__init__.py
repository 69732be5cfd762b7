"""MXNet 1.9.1's Python and Java interfaces on NumPy and CuPy.

    ops/                          every operator, declared once, with its primitives and kernels
    executor/                     runs operators: eagerly, on the tape, or as one compiled Program
    ndarray/ symbol/ autograd/    arrays, graphs and gradients; _frontend/ is what they share
    module/ model/ gluon/ rnn/    networks and their training loops
    optimizer/ initializer/ io/   with metric/, image/ and kvstore/: what those loops use
    javaapi/ scala/               MXNet's JVM interfaces
    training/ _resume/            triggers, progress and exact resume
    export/                       the way out: ONNX and PyTorch
    _formats/                     files: bytes to plain data and back
    _porting/                     the `mxnet` alias and the command line
    _absent.py                    the parts of MXNet that are refused

A leading underscore marks a private part. Every name is imported on first use, which keeps start-up short and
lets a script set `OMP_NUM_THREADS` before NumPy loads, even under `mxparams run`.
"""

from typing import TYPE_CHECKING

from mxparams import _absent, _lazy, version
from mxparams._formats import moved as _moved

if TYPE_CHECKING:  # for editors; the tables below do the same when the program runs
    from mxparams import (
        autograd as autograd,
        callback as callback,
        context as context,
        gluon as gluon,
        image as image,
        initializer as initializer,
        io as io,
        javaapi as javaapi,
        kvstore as kvstore,
        lr_scheduler as lr_scheduler,
        metric as metric,
        model as model,
        module as module,
        ndarray as ndarray,
        operator as operator,
        optimizer as optimizer,
        random as random,
        recordio as recordio,
        rnn as rnn,
        symbol as symbol,
        visualization as visualization,
    )
    from mxparams.attribute import AttrScope as AttrScope
    from mxparams.context import (
        Context as Context,
        cpu as cpu,
        cpu_pinned as cpu_pinned,
        current_context as current_context,
        gpu as gpu,
        num_gpus as num_gpus,
    )
    from mxparams.initializer import (
        Bilinear as Bilinear,
        Constant as Constant,
        Initializer as Initializer,
        Load as Load,
        Mixed as Mixed,
        Normal as Normal,
        One as One,
        Uniform as Uniform,
        Xavier as Xavier,
        Zero as Zero,
    )
    from mxparams.javaapi import (
        IdentityAttachKLSparseRegParam as IdentityAttachKLSparseRegParam,
        MakeLossParam as MakeLossParam,
        execute as execute,
    )
    from mxparams.ops.errors import MXNetError as MXNetError
    from mxparams.optimizer import GpuRmsprop as GpuRmsprop, RmspropParams as RmspropParams
    from mxparams._porting.alias import install as install
    from mxparams.training import StateEntry as StateEntry, Trigger as Trigger

    init = initializer
    kv = kvstore
    mod = module
    nd = ndarray
    sym = symbol
    viz = visualization

# Libraries compare `mxnet.__version__`, and `mxnet` is this same module. Ours is `version.VERSION`.
__version__ = version.MXNET_VERSION

_SHORT_NAMES = {
    "img": "image",
    "init": "initializer",
    "kv": "kvstore",
    "mod": "module",
    "mon": "monitor",
    "nd": "ndarray",
    "np": "numpy",
    "npx": "numpy_extension",
    "rnd": "random",
    "sym": "symbol",
    "viz": "visualization",
}
_MEMBERS = {
    "_porting.alias": "install load_ipython_extension",
    "attribute": "AttrScope",
    "context": "Context cpu cpu_pinned current_context gpu num_gpus",
    "initializer": "Bilinear Constant Initializer Load Mixed Normal One Uniform Xavier Zero",
    "javaapi": "IdentityAttachKLSparseRegParam MakeLossParam execute",
    "ops.errors": "MXNetError",
    "optimizer": "GpuRmsprop RmspropParams",
    "training": "StateEntry Trigger",
    "util": "is_np_array is_np_shape np_array np_shape set_np_shape use_np use_np_array use_np_shape",
}
# A star import must hide neither NumPy nor a script's own modules.
__getattr__, __dir__ = _lazy.attach(
    __name__, _SHORT_NAMES, _MEMBERS, "export np numpy onnx ops scala training version"
)

_absent.register()
_moved.register()
