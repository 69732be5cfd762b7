"""The stand-in is as strict as it claims, and claims nothing that CuPy lacks."""

import inspect

import cupy
import numpy as np
import pytest

import mxparams as mx
from mxparams.ops.tensor.copying import Copy
from tests.cuda import stand_in
from tests.cuda.stand_in import arrays, device, library

CLASSES = {
    "cupy.ndarray": arrays.ndarray,
    "cupy.ufunc": library.ufunc,
    "cupy.cuda.Device": device.Device,
    "cupy.cuda.MemoryPool": device.MemoryPool,
}


def test_what_is_written_by_hand_has_cupys_names_and_parameters():
    written = {**stand_in.WRITTEN, **{path: vars(kind) for path, kind in CLASSES.items()}}
    for path, members in written.items():
        real = arrays.SURFACE[path]
        for name, member in members.items():
            if name[0] == "_" or name in ("ndarray", "OutOfMemoryError"):  # only the stand-in makes these
                continue
            assert name in real, f"{path}.{name}"
            if (
                real[name]
                and (inspect.isclass(member) or inspect.isfunction(member))
                and member.__name__ != "imitated"
            ):
                ours = [
                    p.name
                    for p in inspect.signature(member).parameters.values()
                    if p.kind is not p.VAR_KEYWORD
                ]
                assert set(ours) <= {*real[name], "self"} or "**kwargs" in real[name], f"{path}.{name}"


@pytest.mark.parametrize(
    "use",
    [
        lambda x: x + np.ones(2),
        lambda x: np.ones(2) * x,
        lambda x: cupy.add(x, [1, 2]),
        lambda x: cupy.concatenate([x, np.ones(2)]),
        lambda x: np.asarray(x),
        lambda x: x + mx.nd.ones(2, mx.gpu(1))._data,
        lambda x: cupy.errstate,
        lambda x: x.take(cupy.zeros(1, int), mode="clip"),
        lambda x: x.sum(initial=0),
        lambda x: x.flags.writeable,
        lambda x: cupy.maximum.reduce(x),
        lambda x: cupy.add.at(x.astype("int8"), cupy.zeros(1, int), 1),
        lambda x: cupy.repeat(x, cupy.ones(2, int)),
        lambda x: x.astype(object),
    ],
)
def test_it_refuses(use):
    with pytest.raises((TypeError, ValueError, AttributeError, NotImplementedError)):
        use(cupy.ones(2))


def test_it_differs_from_numpy_where_cupy_does():
    x = cupy.arange(3)
    assert not isinstance(x, np.ndarray)
    assert (type(x.sum()), x[cupy.asarray([4])].get().tolist()) == (cupy.ndarray, [1])
    device.waits.clear()
    float(x.sum()), x[x > 0], cupy.unique(x)
    assert len(device.waits) == 3


@pytest.mark.parametrize("stray", [np.exp, np.sum, np.zeros_like, lambda data: data * np.ones(2)])
def test_a_stray_numpy_call_in_an_operator_is_caught(stray, monkeypatch):
    monkeypatch.setattr(Copy, "forward", lambda self, xp, data: stray(data))
    monkeypatch.setattr(Copy.configure({}), "calls", {})
    mx.nd.identity(mx.nd.ones(2))
    with pytest.raises(TypeError):
        mx.nd.identity(mx.nd.ones(2, mx.gpu()))
