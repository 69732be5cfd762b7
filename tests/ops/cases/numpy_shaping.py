"""The operators of `mx.np` that make arrays, or move elements about."""

import numpy as np

from tests.ops.table import FLOATS, NUMBERS, WIDE_FLOATS, Case, edge, refuses, samples

BLOCK = np.arange(24, dtype="float32").reshape(2, 3, 4)


def any_slice(draw):
    return dict(start=draw.choice(None, -2, 1), stop=draw.choice(None, 2, -1), step=draw.choice(1, 2, -1))


@samples("_npi_zeros _npi_ones", (*NUMBERS, "bool"))
def filled(draw):
    return Case(shape=(*draw.shape(0, 2), draw.integer(0, 2)), dtype=draw.dtype.name)


@samples("_npi_identity", NUMBERS)
def identity(draw):
    return Case(shape=(draw.integer(0, 3),) * 2, dtype=draw.dtype.name)


@samples("_npi_eye", NUMBERS)
def eye(draw):
    return Case(
        N=draw.integer(0, 3), M=draw.choice(None, 0, 2, 4), k=draw.integer(-2, 2), dtype=draw.dtype.name
    )


@samples("_npi_arange", ("float32", "int32", "float64", "int64"))
def arange(draw):
    return Case(
        start=draw.integer(-3, 3), stop=draw.integer(-3, 6), step=draw.choice(1, 2, -1), dtype=draw.dtype.name
    )


@samples("_npi_logspace", WIDE_FLOATS)
def logspace(draw):
    options = dict(
        num=draw.integer(2, 5), endpoint=draw.flag(), base=draw.choice(2, 10), dtype=draw.dtype.name
    )
    return Case(start=draw.number(-1, 1), stop=draw.number(0, 2), **options).but(tolerance=10)


@samples("_npi_indices", ("int32", "int64", "float32"))
def grid(draw):
    return Case(dimensions=draw.shape(), dtype=draw.dtype.name)


@samples("_npi_hanning _npi_hamming _npi_blackman", WIDE_FLOATS)
def window(draw):
    return Case(M=draw.integer(0, 7), dtype=draw.dtype.name)


@samples("_npi_full_like", NUMBERS)
def full_like(draw):
    return Case(
        draw.array(draw.shape(0)), fill_value=draw.number(0, 9), dtype=draw.choice(None, "int32")
    ).but(wrt=())


@samples("_npi_diag_indices_from", FLOATS)
def cube(draw):
    return Case(draw.array((draw.integer(1, 3),) * draw.integer(2, 3))).but(wrt=())


@samples("_np_copy _np_squeeze _np_transpose", NUMBERS)
def any_array(draw):
    return Case(draw.array(draw.shape(0, 4, 2)))


@samples("_np_transpose", NUMBERS)
def transposed(draw):
    shape = draw.shape(1, 4)
    return Case(draw.array(shape), axes=tuple(draw.rng.permutation(len(shape)).tolist()))


@samples("_np_moveaxis", NUMBERS)
def moved(draw):
    shape = draw.shape(2, 4)
    source, destination = (tuple(draw.rng.permutation(len(shape))[:2].tolist()) for _ in range(2))
    return Case(draw.array(shape), source=source, destination=destination)


@samples("_np_reshape", NUMBERS)
def reshaped(draw):
    shape = draw.shape(0, 4)
    return Case(draw.array(shape), newshape=draw.choice(shape[::-1], (-1,), (*shape[:1], -1)))


@samples("_npx_reshape", NUMBERS)
def coded(draw):
    codes = draw.choice((-2, -3, -4), (-5, -4), (-6, 2, -1, -4), (-1, 2), (-2, -1, -2))
    return Case(draw.array((4, 1, draw.integer(1, 3))), newshape=codes)


@samples("_np_atleast_1d _np_atleast_2d _np_atleast_3d", NUMBERS)
def raised(draw):
    return Case(*(draw.array(draw.shape(0, 4)) for _ in range(draw.integer(1, 2)))).but(wrt=())


@samples("_npi_broadcast_to", NUMBERS)
def stretched(draw):
    shape = draw.shape(1, 3)
    return Case(draw.array(tuple(draw.choice(1, size) for size in shape[draw.integer(0, 1) :])), shape=shape)


@samples("_npi_flip", NUMBERS)
def flipped(draw):
    shape = draw.shape()
    return Case(draw.array(shape), axis=draw.choice(None, (draw.integer(0, len(shape) - 1),)))


@samples("_np_roll", NUMBERS)
def rolled(draw):
    shape = draw.shape(2, 3)
    shift, axis = draw.choice((2, None), (-1, 0), ((1, 4), (0, 1)), (1, (0, -1)))
    return Case(draw.array(shape), shift=shift, axis=axis)


@samples("_npi_rot90", NUMBERS)
def turned(draw):
    case = Case(
        draw.array(draw.shape(2, 3)), k=draw.integer(-2, 5), axes=draw.choice((0, 1), (1, 0), (-1, 0))
    )
    return case.but(wrt=None if case.options["k"] % 2 == 0 else ())  # MXNet turns the gradient the same way


@samples("_npi_stack _npi_vstack _npi_hstack _npi_dstack", NUMBERS)
def stacked(draw):
    shape = draw.shape(0, 3)
    return Case(*(draw.array(shape) for _ in range(draw.integer(1, 3))))


@samples("_npi_column_stack", NUMBERS)
def columns(draw):
    return Case(*(draw.array(draw.choice((3,), (3, 2))) for _ in range(draw.integer(1, 3))))


@samples("_npi_concatenate", NUMBERS, documented_signature=False)
def joined(draw):
    axis = draw.choice(None, 1, -2)
    return Case(*(draw.array((2, draw.integer(1, 3), 2)) for _ in range(draw.integer(1, 3))), axis=axis)


@samples("_npi_hsplit _npi_dsplit", NUMBERS)
def cut(draw):
    options = draw.choice(dict(indices=(0, 1, 3)), dict(indices=(), sections=2))
    return Case(draw.array((2, 4, 4)), axis=1 + ("dsplit" in draw.operator), **options)


@samples("_np_diag _np_diagflat _npi_tril", NUMBERS)
def by_diagonal(draw):
    return Case(draw.array(draw.choice((3,), (3, 4), (3, 2))), k=draw.integer(-1, 1))


@samples("_np_diagonal _np_trace", ("float32", "float64", "int32"))
def diagonal(draw):
    first, second = draw.choice((0, 1), (2, 0), (-1, -2))
    return Case(draw.array((2, 3, 4)), offset=draw.integer(-1, 1), axis1=first, axis2=second)


@samples("_npi_pad", ("float32", "float64", "int32"))
def padded(draw):
    data, mode = draw.array((3, 4)), draw.choice("constant", "edge", "reflect", "symmetric")
    widths = tuple((draw.integer(0, 2), draw.integer(0, 2)) for _ in range(2))
    return Case(data, pad_width=widths, mode=mode, constant_value=1).but(wrt=())  # MXNet's gradient is wrong


@samples("_npi_delete", ("float32", "float64", "int32"), static_shape=False)
def deleted(draw):
    data, axis = draw.array((3, 4)), draw.choice(None, 0, -1)
    inputs, options = draw.choice(
        ([], any_slice(draw)), ([], dict(int_ind=-2)), ([draw.indices((2,), 3, "int64")], {})
    )
    return Case(data, *inputs, axis=axis, **options).but(wrt=())  # MXNet's gradient is always 0


@samples("_npi_insert_scalar _npi_insert_slice _npi_insert_tensor", ("float32", "float64", "int32"))
def inserted(draw):
    form, axis, data = draw.operator.rpartition("_")[2], draw.choice(None, 0, 1), draw.array((3, 4))
    options, places = {
        "scalar": (dict(int_ind=-1), -1),
        "slice": (dict(start=0, stop=2, step=1), slice(2)),
        "tensor": ({}, draw.indices((2,), 3, "int64")),
    }[form]
    values = [draw.array((1,))] * draw.flag()
    case = Case(
        data, *values, *[places] * (form == "tensor"), axis=axis, val=None if values else 7, **options
    )
    # MXNet crashes on many of these.
    return case.but(wrt=(), expect={"outputs": [np.insert(data, places, (values or [7])[0], axis)]})


@samples("_npi_diff", ("float32", "float64", "int32"))
def differences(draw):
    return Case(draw.array((4, 3, 5)), n=draw.integer(1, 2), axis=draw.axis(3))


@samples("_npi_ediff1d", ("float32", "float64", "int32"))
def flat_differences(draw):
    given, options = [draw.flag(), draw.flag()], {}
    for name, is_array in zip(("to_begin", "to_end"), given):
        options |= {
            f"{name}_arr_given": is_array,
            f"{name}_scalar": None if is_array else draw.choice(None, 3),
        }
    return Case(draw.array((2, 3)), *(draw.array((2,)) for _ in range(sum(given))), **options)


@samples("_npi_boolean_mask_assign_scalar _npi_boolean_mask_assign_tensor", NUMBERS)
def assigned(draw):
    data, start = draw.array((2, 3, 2)), draw.integer(0, 1)
    mask, expected = draw.indices(data.shape[start:2], 2, "bool"), data.copy()
    expected[(*[slice(None)] * start, mask)] = 5
    value = ([], {"value": 5}) if "scalar" in draw.operator else ([np.array(5, data.dtype)], {})
    # MXNet has these only in place.
    return Case(data, mask, *value[0], start_axis=start, **value[1]).but(
        wrt=(), expect={"outputs": [expected]}
    )


edge("_npx_reshape", Case(BLOCK, newshape=(-4, -5), reverse=True))
edge("_np_reshape", Case(np.zeros((0, 3), "float32"), newshape=(3, 0)).but(wrt=()))
edge("_npi_broadcast_to", Case(BLOCK[:, :1], shape=(-2, 2, -2)))
edge("_npi_hsplit", Case([1, 2, 3, 4], indices=(0, 1)))
edge(
    "_npi_pad",
    *(Case(BLOCK[0], pad_width=((1, 0), (1, 2)), mode=mode).but(wrt=()) for mode in ("maximum", "minimum")),
)
refuses("_np_reshape _npx_reshape", Case(BLOCK, newshape=(5, -1)), "shape")
refuses("_np_reshape", Case(BLOCK, newshape=(-1,), order="F"), "order")
refuses("_npx_reshape", Case(BLOCK, newshape=(-3, -4)), "newshape")
refuses("_npi_concatenate _npi_vstack", Case([[1, 2]], [[1, 2, 3]]), "shape")
refuses("_np_diag", Case(BLOCK), "shape")
refuses("_npi_broadcast_to", Case([1, 2], shape=(3,)), "broadcast")
refuses("_npi_delete", Case([1, 2], int_ind=2), "2")
