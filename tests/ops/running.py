"""Runs a case through the public interface, so that the same code drives MXNet and mxparams."""

import ctypes
import inspect
import json
import zlib

import numpy as np

TOLERANCES = {"float16": 1e-2, "float32": 2e-5, "float64": 1e-6}  # MXNet keeps most options as float32
SEED = 7


def is_numpy(name):
    return name.startswith("_np")


def numpy_function(front_end, name):
    """The plain function of an `mx.np` operator. Many are public only behind a written one."""
    is_symbolic = front_end.__name__.endswith("symbol")
    if not hasattr(front_end, "register"):
        return (front_end.np._Symbol if is_symbolic else front_end.np.ndarray)._function(name)
    handle = ctypes.c_void_p()
    front_end.register._LIB.NNGetOpHandle(name.encode(), ctypes.byref(handle))
    return getattr(front_end.register, f"_make_{'symbol' if is_symbolic else 'ndarray'}_function")(
        handle, name, name
    )


def function(front_end, name):
    if is_numpy(name):
        return numpy_function(front_end, name)
    for family in ("linalg", "contrib", "image", "random"):  # MXNet has these only in modules of their own
        if name.startswith(f"_{family}_") and (family != "random" or name.endswith("_like")):
            return getattr(getattr(front_end, family), name.removeprefix(f"_{family}_"))
    if name.startswith("_sparse_"):
        return getattr(front_end.sparse, name.removeprefix("_sparse_"))
    return getattr(front_end._internal if name.startswith("_") else front_end.op, name)


def listed(result):
    return list(result) if isinstance(result, (list, tuple)) else [result]


def arrays_of(mx, case, ctx=None):
    arrays = [mx.nd.array(array, ctx=ctx, dtype=array.dtype) for array in case.inputs]
    for index, stype in enumerate(case.settings.stypes):
        arrays[index] = arrays[index].tostype(stype)
    return arrays


def differentiated(case):
    floats = [index for index, array in enumerate(case.inputs) if array.dtype.kind == "f"]
    return floats if case.settings.wrt is None else list(case.settings.wrt)


def head_gradients(mx, outputs):
    rng = np.random.RandomState(SEED)
    return [mx.nd.array(rng.uniform(0.5, 1.5, y.shape), ctx=y.context, dtype=y.dtype) for y in outputs]


def run_eagerly(mx, name, case, ctx=None):
    """The outputs, the gradients, and the inputs that changed."""
    with mx.np_shape(case.settings.np_shape), ctx or mx.cpu():
        inputs, wrt = arrays_of(mx, case), differentiated(case)
        for index in wrt:
            inputs[index].attach_grad()
        mx.random.seed(SEED)
        mode = mx.autograd.record if wrt else mx.autograd.pause
        with mode(train_mode=case.settings.train):
            outputs = listed(call_eagerly(mx, name, inputs, case.options))
        values = [y.asnumpy() for y in outputs]
        if wrt:
            mx.autograd.backward(outputs, head_gradients(mx, outputs), train_mode=case.settings.train)
        return _result(case, values, [inputs[index].grad for index in wrt], inputs)


def symbol_of(mx, name, case):
    """The operator on variables of its own, named as MXNet names them."""
    with mx.np_shape(case.settings.np_shape):
        make = function(mx.sym, name)
        if is_numpy(name):
            variables = [mx.sym.var(key).as_np_ndarray() for key in "abcdefghijklmnop"[: len(case.inputs)]]
            return mx.sym.Group(
                [y.as_nd_ndarray() for y in listed(make(*variables, name="n", **case.options))]
            )
        if _is_variadic(make):
            return make(*map(mx.sym.var, "abcdefghijklmnop"[: len(case.inputs)]), name="n", **case.options)
        return make(name="n", **case.options)


def run_bound(mx, name, case, ctx=None, symbol=None):
    """The same as `run_eagerly`, through a Symbol."""
    with mx.np_shape(case.settings.np_shape), ctx or mx.cpu():
        symbol = symbol_of(mx, name, case) if symbol is None else symbol
        inputs, wrt, names = arrays_of(mx, case), differentiated(case), symbol.list_inputs()
        arrays, grads = dict(zip(names, inputs)), {names[i]: mx.nd.zeros_like(inputs[i]) for i in wrt}
        executor = symbol.bind(mx.current_context(), arrays, grads, aux_states=arrays)
        mx.random.seed(SEED)
        outputs = executor.forward(is_train=case.settings.train)
        values = [y.asnumpy() for y in outputs]
        if wrt:
            executor.backward(head_gradients(mx, outputs), is_train=case.settings.train)
        return _result(case, values, [grads[names[index]] for index in wrt], inputs)


def names_of(symbol):
    """What checkpoints and symbol files depend on."""
    graph = json.loads(symbol.tojson(remove_amp_cast=False))
    return {
        "arguments": symbol.list_arguments(),
        "outputs": symbol.list_outputs(),
        "aux": symbol.list_auxiliary_states(),
        "entries": graph["node_row_ptr"][-1],
        "init": {
            name: attrs["__init__"] for name, attrs in symbol.attr_dict().items() if "__init__" in attrs
        },
    }


def fingerprint(case):
    """Tells whether a recorded result still belongs to its case."""
    rounded = b"".join(np.round(x.astype("float64"), 3).astype("float32").tobytes() for x in case.inputs)
    return zlib.crc32(repr(case).encode() + rounded)


def assert_same(actual, expected, case, label, exact=False):
    """Compare two results of `run_eagerly`, as far as `expected` goes."""
    coarsest = max([TOLERANCES.get(x.dtype.name, 0) for x in case.inputs], default=0)
    for part, wanted in expected.items():
        where = f"{part} of {label}: {case}"
        assert len(actual[part]) == len(wanted), where
        for index, (ours, theirs) in enumerate(zip(actual[part], wanted)):
            if theirs is None or ours is None:
                assert part != "changed" or theirs is ours or _barely_changed(ours, theirs, case, index), (
                    where
                )
                continue
            theirs = theirs if isinstance(theirs, np.ndarray) else np.array(theirs, ours.dtype)
            assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), where
            if case.settings.random and not exact:
                continue
            tolerance = max(TOLERANCES.get(ours.dtype.name, 0), coarsest * (ours.dtype.kind == "f"))
            tolerance *= case.settings.tolerance
            np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=f"[{index}] {where}")


def _barely_changed(ours, theirs, case, index):
    return np.allclose(theirs if ours is None else ours, case.inputs[index], rtol=1e-3, atol=1e-6)


def _is_variadic(make):
    return any(p.kind is p.VAR_POSITIONAL for p in inspect.signature(make).parameters.values())


def call_eagerly(mx, name, inputs, options):
    make = function(mx.nd, name)
    if is_numpy(name):
        out = options.get("out")
        targets = {} if out is None else {"out": [y.as_np_ndarray() for y in listed(out)]}
        results = listed(make(*(x.as_np_ndarray() for x in inputs), **options | targets))
        return [y.as_nd_ndarray() for y in results] if out is None else out
    if _is_variadic(make):
        return make(*inputs, **options)
    # By name, since a state that MXNet's signature lacks has no position.
    parameters = inspect.signature(make).parameters.values()
    keyword_only = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY and p.default is None]
    split = len(inputs) - len(keyword_only) if len(inputs) > len(keyword_only) else len(inputs)
    return make(*inputs[:split], **dict(zip(keyword_only, inputs[split:])), **options)


def _result(case, outputs, grads, inputs):
    grads = [grad.asnumpy() for grad in grads]  # first: MXNet does not wait for a state that backward writes
    after = [array.asnumpy() for array in inputs]
    changed = [None if np.array_equal(a, b, equal_nan=True) else a for a, b in zip(after, case.inputs)]
    return {"outputs": outputs, "grads": grads, "changed": changed}
