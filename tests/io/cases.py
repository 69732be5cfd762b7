"""Iterators to compare with MXNet's. Each case takes `mx` and runs in a folder that `write_files` filled."""

import struct
from pathlib import Path

import numpy as np

RECORDED = Path(__file__).with_name("batches.json")

X = np.arange(14).reshape(7, 2)
Y = np.arange(7) * 10


def write_files(folder):
    np.savetxt(folder / "x.csv", X, "%d", ",")
    np.savetxt(folder / "y.csv", Y, "%d")
    (folder / "x.libsvm").write_text("".join(f"{n} {n % 2}:0.5 2:{n}\n" for n in range(10)))
    (folder / "images").write_bytes(struct.pack(">4I", 0x803, 11, 1, 2) + bytes(range(0, 220, 10)))
    (folder / "labels").write_bytes(struct.pack(">2I", 0x801, 11) + bytes(range(11)))


def _arrays(*args, **options):
    return lambda mx: mx.io.NDArrayIter(*args, **options)


def _csv(**options):
    return lambda mx: mx.io.CSVIter(data_csv="x.csv", **{"data_shape": (2,), "batch_size": 3, **options})


def _libsvm(**options):
    return lambda mx: mx.io.LibSVMIter(data_libsvm="x.libsvm", data_shape=(3,), batch_size=3, **options)


def _mnist(**options):
    return lambda mx: mx.io.MNISTIter(image="images", label="labels", batch_size=2, silent=True, **options)


CASES = {
    **{
        f"{handle} shuffle={shuffle}": _arrays(X, Y, 3, shuffle, handle)
        for handle in ("pad", "discard", "roll_over")
        for shuffle in (False, True)
    },
    "batch larger than the data": _arrays(Y[:2], None, 5),
    "names": lambda mx: mx.io.NDArrayIter({"b": X, "a": Y}, [Y, Y + 1], 7, label_name="target"),
    "dtype kept": lambda mx: mx.io.NDArrayIter(mx.nd.array(Y, dtype="uint8"), None, 4),
    "dtype after a shuffle": lambda mx: mx.io.NDArrayIter(mx.nd.array(Y, dtype="uint8"), None, 4, True),
    "time major": _arrays(np.arange(9).reshape(3, 3), None, 2, layout="TN"),
    "csr": lambda mx: mx.io.NDArrayIter(mx.nd.array(X).tostype("csr"), Y, 3, True, "discard"),
    "resize": lambda mx: mx.io.ResizeIter(mx.io.NDArrayIter(X, Y, 4), 3),
    "resize and go on": lambda mx: mx.io.ResizeIter(mx.io.NDArrayIter(X, Y, 3), 2, reset_internal=False),
    "prefetch": lambda mx: mx.io.PrefetchingIter(
        [mx.io.NDArrayIter(X, Y, 4), mx.io.NDArrayIter(Y, None, 4)], [{"data": "left"}, {"data": "right"}]
    ),
    "csv": _csv(label_csv="y.csv"),
    "csv without rounding": _csv(round_batch=False, dtype="int32", data_name="x"),
    "csv with shapes": _csv(data_shape="(1, 2)", label_csv="x.csv", label_shape=2, batch_size="7"),
    "csv shorter than a batch": _csv(batch_size=8),
    "libsvm": _libsvm(),
    "libsvm part": _libsvm(num_parts=3, part_index=1),
    "libsvm labels": _libsvm(label_libsvm="x.libsvm", label_shape=(4,)),
    "mnist": _mnist(),
    "mnist flat part": _mnist(flat=True, seed=5, num_parts=2, part_index=1, input_shape=(2,)),
    "mnist in order": _mnist(shuffle=False),
}


def observe(mx, name):
    """All that three epochs of a case show, as JSON values."""
    np.random.seed(1)
    iterator = CASES[name](mx)
    seen = [repr(iterator.provide_data), repr(iterator.provide_label), iterator.batch_size]
    for epoch in range(3):
        if epoch:
            iterator.reset()
        for batch in iterator:
            arrays = [[array.stype, array.asnumpy().tolist()] for array in batch.data + batch.label]
            seen.append([arrays, batch.pad, batch.index.tolist() if name.startswith("csv") else None])
        seen.append("end")
    return seen
