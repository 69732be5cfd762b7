"""Functions that reshape, join, cut, pick and pad. Unlike NumPy's, they return copies."""

from numbers import Integral
from typing import Any

import numpy as np

from mxparams._frontend.numpy.base import Axes, Functions, is_number, only
from mxparams._frontend.operand import split_options
from mxparams.ops.errors import InvalidType, InvalidValue

_PAD_OPTIONS = {
    "constant": "constant_values",
    "edge": None,
    **dict.fromkeys(("maximum", "minimum"), "stat_length"),
    **dict.fromkeys(("reflect", "symmetric"), "reflect_type"),
}


def _joining(operator: str, summary: str) -> Any:
    def function(self: Functions, tup: Any = (), *, arrays: Any = ()) -> Any:
        return self._call(f"_npi_{operator}", *tup, *arrays)  # MXNet has both names

    function.__name__, function.__doc__ = operator, summary
    return function


def _at_least(ndim: int) -> Any:
    def function(self: Functions, *arys: Any) -> Any:
        return self._call(f"_np_atleast_{ndim}d", *arys)

    function.__name__, function.__doc__ = f"atleast_{ndim}d", f"Each array with at least {ndim} axes."
    return function


class Manipulation(Functions):
    """Where `**kwargs` is taken, it is for `out`, or for a symbol's `name`."""

    def copy(self, a: Any, out: Any = None, **kwargs: Any) -> Any:
        """A copy."""
        return self._call("_np_copy", a, out=out, **kwargs)

    def reshape(self, a: Any, newshape: Any, order: str = "C", out: Any = None, **kwargs: Any) -> Any:
        """The array in a new shape, in which one -1 takes what is left over."""
        return self._call("_np_reshape", a, newshape=newshape, order=order, out=out, **kwargs)

    def ravel(self, x: Any, order: str = "C") -> Any:
        """The elements as a vector."""
        only("ravel", order=("C" if order in ("A", "K") else order, "C"))
        return np.ravel(x) if is_number(x) else self._call("_npi_reshape", x, newshape=-1)

    def squeeze(self, a: Any, axis: Axes = None, out: Any = None, **kwargs: Any) -> Any:
        """The array without some or all of its axes of size 1."""
        return self._call("_np_squeeze", a, axis=axis, out=out, **kwargs)

    def expand_dims(self, a: Any, axis: int) -> Any:
        """The array with a new axis of size 1."""
        return self._call("_npi_expand_dims", a, axis=axis)

    atleast_1d, atleast_2d, atleast_3d = map(_at_least, (1, 2, 3))

    def broadcast_to(self, array: Any, shape: Any) -> Any:
        """The array, or a number, stretched to a shape."""
        if is_number(array):
            return self._call("_npi_full", shape=shape, value=array, dtype="float32")
        return self._call("_npi_broadcast_to", array, shape=shape)

    def transpose(self, a: Any, axes: Any = None, **kwargs: Any) -> Any:
        """The array with its axes in another order, by default the reverse."""
        return self._call("_np_transpose", a, **kwargs, **({} if axes is None else {"axes": axes}))

    def swapaxes(self, a: Any, axis1: int, axis2: int) -> Any:
        """The array with two axes exchanged."""
        return self._call("_npi_swapaxes", a, dim1=axis1, dim2=axis2)

    def moveaxis(self, a: Any, source: Any, destination: Any, **kwargs: Any) -> Any:
        """The array with some axes in new places."""
        return self._call("_np_moveaxis", a, source=source, destination=destination, **kwargs)

    def flip(self, m: Any, axis: Axes = None, out: Any = None) -> Any:
        """The elements in reverse order along some axes, or along all."""
        return np.flip(m, axis) if is_number(m) else self._call("_npi_flip", m, axis=axis, out=out)

    def flipud(self, m: Any) -> Any:
        """`flip` along axis 0."""
        return self.flip(m, 0)

    def fliplr(self, m: Any) -> Any:
        """`flip` along axis 1."""
        return self.flip(m, 1)

    def roll(self, a: Any, shift: Any, axis: Axes = None, **kwargs: Any) -> Any:
        """The elements shifted along some axes. They come round at the end."""
        return self._call("_np_roll", a, shift=shift, axis=axis, **kwargs)

    def rot90(self, m: Any, k: int = 1, axes: Any = (0, 1)) -> Any:
        """The array turned k times by a right angle."""
        return self._call("_npi_rot90", m, k=k, axes=axes)

    def tile(self, A: Any, reps: Any) -> Any:
        """The whole array `reps` times along each axis."""
        return np.tile(A, reps) if is_number(A) else self._call("_npi_tile", A, reps=reps)

    def repeat(self, a: Any, repeats: int, axis: int | None = None, **kwargs: Any) -> Any:
        """Each element `repeats` times in a row."""
        return self._call("_np_repeat", a, repeats=repeats, axis=axis, **kwargs)

    def resize(self, a: Any, new_shape: Any) -> Any:
        """An array of a new shape, filled with the elements over and over."""
        return self._call("_npi_Custom", a, op_type="resize_fallback", new_shape=new_shape)

    def concatenate(self, seq: Any, axis: int | None = 0, out: Any = None) -> Any:
        """The arrays joined along an axis, or else flattened and joined."""
        return self._call("_npi_concatenate", *seq, axis=axis, out=out)

    def append(self, arr: Any, values: Any, axis: int | None = None) -> Any:
        """`concatenate` for two arrays."""
        return self.concatenate((arr, values), axis)

    def stack(self, arrays: Any, axis: int = 0, out: Any = None) -> Any:
        """Arrays of one shape joined along a new axis."""
        return self._call("_npi_stack", *arrays, axis=axis, out=out)

    vstack = row_stack = _joining("vstack", "The arrays as rows, one below the other.")
    hstack = _joining("hstack", "The arrays side by side: vectors end to end, and others along axis 1.")
    dstack = _joining("dstack", "The arrays joined along axis 2.")
    column_stack = _joining("column_stack", "The arrays side by side, where a vector is a column.")

    def _parts(self, operator: str, ary: Any, cuts: Any, axis: int) -> list[Any]:
        options: dict[str, Any]
        if isinstance(cuts, Integral):
            options = {"indices": (), "sections": cuts}
        elif isinstance(cuts, list | tuple | set | np.ndarray):
            options = {"indices": (0, *cuts), "sections": 0}
        else:
            raise InvalidValue(f"indices_or_sections must be an integer or a list of some, not {cuts!r}")
        parts = self._call(operator, ary, axis=axis, squeeze_axis=False, **options)
        return list(parts) if (options["sections"] or len(options["indices"])) > 1 else [parts]

    def array_split(self, ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Any]:
        """The array cut before some indices, or into a number of parts that are as equal as they can be."""
        return self._parts("_npi_split", ary, indices_or_sections, axis)

    def split(self, ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Any]:
        """The array cut before some indices, or into a number of equal parts."""
        if isinstance(indices_or_sections, Integral):
            split_options(ary, indices_or_sections, axis)  # raises unless they are equal
        return self.array_split(ary, indices_or_sections, axis)

    def hsplit(self, ary: Any, indices_or_sections: Any) -> list[Any]:
        """`array_split` along axis 1, or along a vector."""
        return self._parts("_npi_hsplit", ary, indices_or_sections, 1)

    def vsplit(self, ary: Any, indices_or_sections: Any) -> list[Any]:
        """`split` along axis 0."""
        if getattr(ary, "ndim", 2) < 2:
            raise InvalidValue(f"vsplit needs two or more axes, but the array has shape {ary.shape}")
        return self.split(ary, indices_or_sections, 0)

    def dsplit(self, ary: Any, indices_or_sections: Any) -> list[Any]:
        """`split` along axis 2."""
        return self.split(ary, indices_or_sections, 2)

    def take(
        self, a: Any, indices: Any, axis: int | None = None, mode: str = "raise", out: Any = None
    ) -> Any:
        """The slices at some indices along an axis, or else those elements of the flattened array."""
        source = self.ravel(a) if axis is None else a
        return self._call("_npi_take", source, indices, axis=axis or 0, mode=mode, out=out)

    def delete(self, arr: Any, obj: Any, axis: int | None = None) -> Any:
        """The array without the slices at an index, a slice or an array of indices."""
        _, inputs, options = self._places(obj)
        return self._call("_npi_delete", arr, *inputs, axis=axis, **options)

    def insert(self, arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
        """The array with a number or an array inserted before an index, a slice or an array of indices."""
        form, inputs, options = self._places(obj)
        if is_number(values):
            return self._call(f"_npi_insert_{form}", arr, *inputs, val=values, axis=axis, **options)
        return self._call(f"_npi_insert_{form}", arr, values, *inputs, axis=axis, **options)

    def _places(self, obj: Any) -> tuple[str, list[Any], dict[str, Any]]:
        if isinstance(obj, slice):
            return (
                "slice",
                [],
                {"start": obj.start, "stop": obj.stop, "step": 1 if obj.step is None else obj.step},
            )
        return ("scalar", [], {"int_ind": obj}) if isinstance(obj, Integral) else ("tensor", [obj], {})

    def pad(self, x: Any, pad_width: Any, mode: str = "constant", **kwargs: Any) -> Any:
        """The array with margins: a constant, or made by edge, reflect, symmetric, maximum or minimum."""
        if (widths := np.asarray(pad_width)).dtype.kind != "i":
            raise InvalidType(f"pad: pad_width must hold integers, but it is {pad_width!r}")
        if mode not in _PAD_OPTIONS or kwargs.keys() - {_PAD_OPTIONS[mode]}:
            raise InvalidValue(f"pad: mode {mode!r} with the options {list(kwargs)} is not supported")
        only("pad", stat_length=(kwargs.get("stat_length"), None))
        options = {
            "constant_value": kwargs.get("constant_values", 0),
            "reflect_type": kwargs.get("reflect_type"),
        }
        pairs = np.broadcast_to(widths, np.broadcast_shapes(widths.shape, (1, 2))).tolist()
        return self._call("_npi_pad", x, pad_width=str(tuple(map(tuple, pairs))), mode=mode, **options)

    def diag(self, array: Any, k: int = 0, **kwargs: Any) -> Any:
        """The k-th diagonal of a matrix. A vector becomes a matrix instead."""
        return self._call("_np_diag", array, k=k, **kwargs)

    def diagflat(self, array: Any, k: int = 0, **kwargs: Any) -> Any:
        """A matrix with all the elements on its k-th diagonal."""
        return self._call("_np_diagflat", array, k=k, **kwargs)

    def diagonal(self, a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, **kwargs: Any) -> Any:
        """A diagonal of the matrices in two axes."""
        return self._call("_np_diagonal", a, offset=offset, axis1=axis1, axis2=axis2, **kwargs)

    def tril(self, m: Any, k: int = 0) -> Any:
        """Matrices with zeros above their k-th diagonal."""
        return self._call("_npi_tril", m, k=k)
