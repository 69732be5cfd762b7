"""Operators on sparse inputs, whose results and their storage must be MXNet's."""

import numpy as np

from tests.ops import running
from tests.ops.table import Case

STORAGE = {"d": "default", "r": "row_sparse", "c": "csr"}
A = [[0, 0, 0], [0.5, 0, -0.25], [0, 0, 0], [0, 0.75, 0]]
B = [[0.5, 0, 0], [0.25, 0.125, 0], [0, 0, 0], [0, 0, 0]]
FULL = np.linspace(0.25, 2, 12).reshape(4, 3).tolist()
WIDE = np.transpose(FULL).tolist()
STEP = {"lr": 0.1, "wd": 0.5}

CASES = {}


def add(names, storages, *inputs, wrt=(), **options):
    for name in names.split():
        for letters in storages.split():
            case = Case(*inputs, **options).but(stypes=tuple(map(STORAGE.get, letters)), wrt=wrt)
            CASES[f"{name} {letters} {options}"] = name, case


add("abs relu sin square tanh expm1 negative exp cos", "r c", A, wrt=(0,))
add("sign ceil zeros_like BlockGrad _copy", "r c", A)
for scalar in (0, 0.5):
    add("_plus_scalar _mul_scalar _greater_scalar _lesser_scalar _equal_scalar", "r c", A, scalar=scalar)
add("_scatter_plus_scalar", "r c", A, scalar=2)
add("clip", "r c", A, a_min=-0.1, a_max=0.6)
add("elemwise_add elemwise_sub elemwise_mul", "rr cc rd dr cd rc", A, B, wrt=(0, 1))
add("_maximum add_n", "rr rd", A, B)
add("_scatter_elemwise_div", "rd rr", A, FULL)
add("broadcast_mul broadcast_div broadcast_add", "cd", A, [[1, 2, 4]])
add("dot", "cd cr", A, WIDE, wrt=(1,))
add("dot", "cd cr", A, FULL, transpose_a=True, wrt=(1,))
add("dot", "cd", A, FULL, transpose_a=True, forward_stype="default")
add("dot", "dc", WIDE, A)
add("dot", "dc", FULL, A, transpose_b=True)
add("dot", "dd", A, WIDE, forward_stype="row_sparse")
add("Embedding", "dd dr", [[3, 1], [3, 3]], FULL, input_dim=4, output_dim=3, sparse_grad=True, wrt=(1,))
add("FullyConnected", "drr", FULL, FULL, [[1], [2], [3], [4]], num_hidden=4)
add("slice", "c", A, begin=(1, 1), end=(4, 3))
add("slice", "c r", A, begin=(-3,), end=(None,))
add("take", "cd", A, [3, 9, 1, 1])
add("Concat", "cc cd", A, B, dim=0)
add("where", "cdd", A, FULL, B)
add("norm", "r c", A)
for axis in (0, 1):
    add("sum mean", "c r", A, axis=axis, wrt=(0,))
    add("_square_sum", "r", A, axis=axis, keepdims=True, wrt=(0,))
for lazy in (True, False):
    add("sgd_update", "dr rr", FULL, A, lazy_update=lazy, **STEP)
    add("sgd_mom_update", "drd", FULL, A, FULL, momentum=0.9, lazy_update=lazy, **STEP)
    add("adam_update", "drdd", FULL, A, B, FULL, lazy_update=lazy, **STEP)
add("sgd_mom_update", "rrr", FULL, A, FULL, momentum=0.9, **STEP)
add("ftrl_update", "rrrr drdd", FULL, A, FULL, FULL, **STEP)
add("_sparse_adagrad_update", "drd rrr", FULL, A, FULL, lr=0.1)


def run(mx, name, case, ctx=None):
    """The output and the gradients, and how the output is stored. An update works in place."""
    with ctx or mx.cpu():
        inputs = running.arrays_of(mx, case)
        if name.endswith("_update"):
            running.call_eagerly(mx, name, inputs, case.options | {"out": inputs[0]})
            return {"outputs": [array.asnumpy() for array in inputs]}, inputs[0].stype
        for index in case.settings.wrt:  # MXNet insists that a sparse gradient goes into a sparse array
            stype = "row_sparse" if name in ("Embedding", "_square_sum") else "default"
            inputs[index].attach_grad(stype=stype)
        with mx.autograd.record():
            output = running.call_eagerly(mx, name, inputs, case.options)
        if case.settings.wrt:
            output.backward(*running.head_gradients(mx, [output]))
        grads = [inputs[index].grad.asnumpy() for index in case.settings.wrt]
        return {"outputs": [output.asnumpy()], "grads": grads}, output.stype
