"""Rules for importing ONNX's array operators. An attribute of old opsets may be an input in new ones."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mxparams import symbol as sym
from mxparams.export.onnx.importing import Importer, Known, Trials
from mxparams.export.onnx.table import supported
from mxparams.export.rules import Rules
from mxparams.symbol import Symbol
from mxparams.symbol.symbol import call

rule = Rules("import")
RULES = rule.by_name


def _numbers(value: Any, default: Any = None) -> Any:
    """An attribute, or an input that has to be constant, as a list."""
    supported(not isinstance(value, Symbol), "a setting depends on the data")
    return default if value is None else np.ravel(value.array if isinstance(value, Known) else value).tolist()


def _sizes(value: Any) -> list[Trials]:
    if isinstance(value, Known):
        return [*zip(value.first.ravel().tolist(), value.second.ravel().tolist())]
    return [(size, size) for size in _numbers(value)]


def apply_operator(im: Importer, name: str, *inputs: Any, **options: Any) -> Any:
    """Our operator of this name, on those inputs that are given."""
    return call(name, *(im.symbol(x) for x in inputs if x is not None), **options)


def declare_family(pairs: str, make: Callable[[Any], Any]) -> None:
    """For each `Kind:name`, the rule `make(name)`."""
    for kind, name in (pair.split(":") for pair in pairs.split()):
        rule(kind)(make(name))


# Element by element.

declare_family(
    """Abs:abs Neg:negative Exp:exp Log:log Sqrt:sqrt Reciprocal:reciprocal Floor:floor Ceil:ceil Sign:sign
    Sin:sin Cos:cos Tan:tan Asin:arcsin Acos:arccos Atan:arctan Sinh:sinh Cosh:cosh Tanh:tanh Asinh:arcsinh
    Acosh:arccosh Atanh:arctanh Erf:erf Relu:relu Sigmoid:sigmoid Softsign:softsign Not:logical_not
    Identity:identity""",
    lambda name: lambda im, x: apply_operator(im, name, x),
)


def _binary(name: str, is_test: bool = False) -> Any:
    def apply(im: Importer, *inputs: Any, broadcast: int = 0, axis: int | None = None) -> Symbol:
        operands = [*map(im.symbol, inputs)]
        if broadcast and axis is not None:  # before opset 7
            spare = len(im.shape(inputs[0])) - axis - len(im.shape(inputs[1]))
            operands[1] = operands[1].reshape((-2, *[1] * spare))
        result = functools.reduce(lambda x, y: call(f"broadcast_{name}", x, y), operands)
        return result.astype("float32") if is_test else result

    return apply


declare_family("Add:add Sum:add Sub:sub Mul:mul Div:div Max:maximum Min:minimum", _binary)
declare_family(
    """Equal:equal Less:lesser LessOrEqual:lesser_equal Greater:greater GreaterOrEqual:greater_equal
    And:logical_and Or:logical_or Xor:logical_xor""",
    lambda name: _binary(name, True),
)


@rule("Pow")
def _pow(im: Importer, x: Any, y: Any) -> Symbol:
    if isinstance(y, Known) and y.array.size == 1:  # its dtype may be another
        return im.symbol(x) ** y.array.item()
    return apply_operator(im, "broadcast_power", x, y)


@rule("Mean")
def _mean(im: Importer, *inputs: Any) -> Symbol:
    return RULES["Sum"](im, *inputs) / len(inputs)


@rule("IsNaN")
def _is_nan(im: Importer, x: Any) -> Symbol:
    return (x != x).astype("float32")


@rule("Where")
def _where(im: Importer, *inputs: Any) -> Symbol:
    whole = functools.reduce(
        sym.broadcast_add, [sym.zeros_like(im.symbol(x)).astype("float32") for x in inputs]
    )
    rank = len(im.shape(whole))
    return sym.where(*(sym.broadcast_like(with_rank(im, x, rank), whole) for x in inputs))


@rule("Cast")
def _cast(im: Importer, x: Symbol, to: int, saturate: int = 1) -> Symbol:
    return (x != 0 if to == 9 else x).astype(im.dtype(to))  # 9 is bool


@rule("Clip")
def _clip(im: Importer, x: Any, min: Any = None, max: Any = None) -> Symbol:
    return apply_operator(
        im, "clip", x, a_min=_numbers(min, [-math.inf])[0], a_max=_numbers(max, [math.inf])[0]
    )


rule("Softplus")(lambda im, x: sym.Activation(x, act_type="softrelu"))
rule("LeakyRelu")(lambda im, x, alpha=0.01: sym.LeakyReLU(x, slope=alpha))
rule("Elu")(lambda im, x, alpha=1.0: sym.LeakyReLU(x, act_type="elu", slope=alpha))
rule("Selu")(lambda im, x, alpha=1.6732632, gamma=1.050701: RULES["Elu"](im, x, alpha) * gamma)
rule("PRelu")(lambda im, x, slope: sym.relu(x) - sym.broadcast_mul(sym.relu(-x), im.symbol(slope)))
rule("HardSigmoid")(lambda im, x, alpha=0.2, beta=0.5: sym.hard_sigmoid(x, alpha=alpha, beta=beta))
rule("Celu")(lambda im, x, alpha=1.0: RULES["Elu"](im, x / alpha) * alpha)
rule("Mish")(lambda im, x: x * sym.tanh(RULES["Softplus"](im, x)))
rule("Round")(lambda im, x: sym.where(sym.abs(x - sym.round(x)) == 0.5, 2 * sym.round(x / 2), sym.round(x)))
rule("HardSwish")(lambda im, x: x * sym.hard_sigmoid(x, alpha=1 / 6, beta=0.5))


@rule("Mod")
def _mod(im: Importer, x: Any, y: Any, fmod: int = 0) -> Symbol:
    x, y = im.symbol(x), im.symbol(y)
    return (
        sym.broadcast_mul(sym.broadcast_mod(x.abs(), y.abs()), x.sign()) if fmod else sym.broadcast_mod(x, y)
    )


@rule("Gelu")
def _gelu(im: Importer, x: Symbol, approximate: str = "none") -> Symbol:
    if approximate == "none":
        return sym.LeakyReLU(x, act_type="gelu")
    return 0.5 * x * (1 + sym.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


@rule("Dropout")
def _dropout(
    im: Importer, x: Any, ratio: Any = None, training_mode: Any = None, seed: int = 0, is_test: int = 1
) -> Any:
    mode: Any = "always" if _numbers(training_mode, [0])[0] else "training"
    return sym.Dropout(x, p=_numbers(ratio, [0.5])[0], mode=mode)


def _softmax(name: str) -> Any:
    def apply(im: Importer, x: Symbol, axis: int | None = None) -> Symbol:
        if im.opset >= 13:
            return call(name, x, axis=-1 if axis is None else axis)
        return call(name, _flatten(im, x, 1 if axis is None else axis)).reshape_like(x)

    return apply


declare_family("Softmax:softmax LogSoftmax:log_softmax", _softmax)


# Reductions.


def _reduction(finish: Callable[..., Symbol]) -> Any:
    def apply(
        im: Importer, x: Symbol, axes: Any = None, keepdims: int = 1, noop_with_empty_axes: int = 0
    ) -> Any:
        if noop_with_empty_axes and not _numbers(axes):
            return sym.identity(x)
        return finish(x, axis=_numbers(axes) or None, keepdims=bool(keepdims))

    return apply


_REDUCTIONS: dict[str, Any] = {
    "Sum": sym.sum,
    "Mean": sym.mean,
    "Max": sym.max,
    "Min": sym.min,
    "Prod": sym.prod,
    "L1": functools.partial(sym.norm, ord=1),
    "L2": sym.norm,
    "SumSquare": lambda x, **how: sym.sum(x * x, **how),
    "LogSum": lambda x, **how: sym.log(sym.sum(x, **how)),
    "LogSumExp": lambda x, **how: sym.max(x - sym.log_softmax(x, axis=_only(how["axis"])), **how),
}
for _kind, _finish in _REDUCTIONS.items():
    rule(f"Reduce{_kind}")(_reduction(_finish))


def _only(axes: Any) -> int:
    supported(axes and len(axes) == 1, "several axes")
    return axes[0]


def _search(name: str) -> Any:
    def apply(
        im: Importer, x: Symbol, axis: int = 0, keepdims: int = 1, select_last_index: int = 0
    ) -> Symbol:
        supported(not select_last_index, "select_last_index")
        return call(name, x, axis=axis, keepdims=bool(keepdims)).astype("int64")

    return apply


declare_family("ArgMax:argmax ArgMin:argmin", _search)


@rule("CumSum")
def _cumsum(im: Importer, x: Symbol, axis: Any, exclusive: int = 0, reverse: int = 0) -> Symbol:
    supported(not (exclusive or reverse), "exclusive or reverse")
    return sym.cumsum(x, axis=_numbers(axis)[0])


@rule("TopK")
def _top_k(
    im: Importer, x: Symbol, k: Any, axis: int = -1, largest: int = 1, sorted: int = 1
) -> list[Symbol]:
    return [*sym.topk(x, k=_numbers(k)[0], axis=axis, ret_typ="both", is_ascend=not largest, dtype="int64")]


# Shapes.


def with_rank(im: Importer, x: Any, rank: int) -> Symbol:
    """`x` with axes of size 1 in front."""
    x = im.symbol(x)
    for _ in range(rank - len(im.shape(x))):
        x = x.expand_dims(0)
    return x


def _reshaped(im: Importer, x: Any, sizes: list[Trials]) -> Symbol:
    """`x` with these sizes. Of those that may change, all but one must keep their places from one end."""
    x = im.symbol(x)
    for order in (slice(None), slice(None, None, -1)):
        have = im.shape(x)[order]
        codes = [
            size[0] if size[0] == size[1] else 0 if have[axis : axis + 1] == [size] else -1
            for axis, size in enumerate(sizes[order])
        ]
        if codes.count(-1) <= 1:
            return sym.reshape(x, shape=codes[order] or [1], reverse=bool(order.step))
    supported(False, "it moves several sizes that may change; export the model with fixed sizes")
    return x


def _product(sizes: list[Trials]) -> Any:
    return tuple(math.prod(size[trial] for size in sizes) for trial in (0, 1))


@rule("Reshape")
def _reshape(im: Importer, x: Any, shape: Any, allowzero: int = 0) -> Symbol:
    have = im.shape(x)
    sizes = [have[axis] if size == (0, 0) else size for axis, size in enumerate(_sizes(shape))]
    if (-1, -1) in sizes and any(size[0] != size[1] for size in sizes):
        rest = tuple(whole // -part for whole, part in zip(_product(have), _product(sizes)))
        sizes[sizes.index((-1, -1))] = rest
    elif all(size[0] == size[1] for size in _sizes(shape)):
        return sym.reshape(x, shape=_numbers(shape) or [1])
    return _reshaped(im, x, sizes)


@rule("Flatten")
def _flatten(im: Importer, x: Symbol, axis: int = 1) -> Symbol:
    sizes = im.shape(x)
    return x.flatten() if axis == 1 else _reshaped(im, x, [_product(sizes[:axis]), _product(sizes[axis:])])


rule("Transpose")(lambda im, x, perm=(): sym.transpose(x, axes=perm))
rule("Concat")(lambda im, *inputs, axis=1: apply_operator(im, "Concat", *inputs, dim=axis))
rule("Squeeze")(lambda im, x, axes=None: sym.squeeze(x, axis=_numbers(axes)))
rule("Tile")(lambda im, x, repeats: apply_operator(im, "tile", x, reps=_numbers(repeats)))
rule("SpaceToDepth")(lambda im, x, blocksize: sym.space_to_depth(x, block_size=blocksize))


@rule("DepthToSpace")
def _depth_to_space(im: Importer, x: Symbol, blocksize: int, mode: str = "DCR") -> Symbol:
    if mode == "CRD":
        x = x.reshape((0, -4, -1, blocksize**2, -2)).swapaxes(1, 2).reshape((0, -3, -2))
    return sym.depth_to_space(x, block_size=blocksize)


@rule("Unsqueeze")
def _unsqueeze(im: Importer, x: Symbol, axes: Any) -> Symbol:
    rank = len(im.shape(x)) + len(_numbers(axes))
    return functools.reduce(sym.expand_dims, sorted(axis % rank for axis in _numbers(axes)), x)


@rule("Expand")
def _expand(im: Importer, x: Any, shape: Any) -> Symbol:
    x = with_rank(im, x, len(_sizes(shape)))
    return sym.identity(im.stretched(x, [(1, 1)] * (len(im.shape(x)) - len(_sizes(shape))) + _sizes(shape)))


@rule("ConstantOfShape")
def _constant_of_shape(im: Importer, shape: Any, value: Any = None) -> Symbol:
    return _expand(im, np.zeros(1, np.float32) if value is None else im.array(value), shape)


@rule("Split")
def _split(im: Importer, x: Symbol, split: Any = None, axis: int = 0, num_outputs: int = 0) -> list[Symbol]:
    size, count = im.shape(x)[axis], im.output_count
    if split is None and not any(each % count for each in size):
        return [*sym.split(x, num_outputs=count, axis=axis)]
    supported(split is not None or size[0] == size[1], "unequal parts of a size that may change")
    starts = np.cumsum([0, *_numbers(split, [-(-size[0] // count)] * count)[:-1]]).tolist()
    return [x.slice_axis(axis, begin, end) for begin, end in zip(starts, [*starts[1:], None])]


@rule("Slice")
def _slice(im: Importer, x: Any, starts: Any, ends: Any, axes: Any = None, steps: Any = None) -> Symbol:
    sizes, starts = im.shape(x), _numbers(starts)
    key: list[Any] = [(None, None, None)] * len(sizes)
    for axis, start, end, step in zip(
        _numbers(axes, range(len(starts))), starts, _sizes(ends), _numbers(steps, [1] * len(starts))
    ):
        supported(end[0] == end[1] or end == sizes[axis], "it ends at a size that may change")
        is_past = end == sizes[axis] or abs(end[0]) >= 2**31 - 1
        key[axis] = (None if abs(start) >= 2**31 - 1 else start, None if is_past else end[0], step)
    return apply_operator(im, "slice", x, **dict(zip(("begin", "end", "step"), zip(*key))))


@rule("Gather")
def _gather(im: Importer, x: Any, indices: Any, axis: int = 0) -> Symbol:
    taken = apply_operator(im, "take", x, indices, axis=axis, mode="wrap")
    is_scalar = isinstance(indices, Known) and not indices.array.ndim and len(im.shape(x)) > 1
    return taken.squeeze(axis) if is_scalar else taken


@rule("GatherElements")
def _gather_elements(im: Importer, x: Any, indices: Any, axis: int = 0) -> Symbol:
    x, indices, rank = im.symbol(x), im.symbol(indices).astype("float64"), len(im.shape(x))
    places = [indices if at == axis % rank else _places(indices, at, rank) for at in range(rank)]
    return sym.gather_nd(x, sym.stack(*(sym.broadcast_like(part, indices) for part in places)))


@rule("Trilu")
def _triangle(im: Importer, x: Symbol, k: Any = None, upper: int = 1) -> Symbol:
    like, rank = x.astype("float32"), len(im.shape(x))
    above = (
        sym.broadcast_sub(_places(like, rank - 1, rank), _places(like, rank - 2, rank)) - _numbers(k, [0])[0]
    )
    return sym.where(sym.broadcast_like(above >= 0 if upper else above <= 0, x), x, sym.zeros_like(x))


def _places(x: Symbol, axis: int, rank: int) -> Symbol:
    """0, 1, 2, ... along one axis of `x`."""
    return call("_contrib_arange_like", x, axis=axis).reshape([-1 if at == axis else 1 for at in range(rank)])


rule("Einsum")(lambda im, *inputs, equation: apply_operator(im, "_npi_einsum", *inputs, subscripts=equation))


@rule("GridSample")
def _grid_sample(
    im: Importer,
    x: Symbol,
    grid: Any,
    mode: str = "linear",
    padding_mode: str = "zeros",
    align_corners: int = 0,
) -> Symbol:
    sizes, grid = im.shape(x), im.symbol(grid).transpose((0, 3, 1, 2))
    supported(len(sizes) == 4 and "linear" in mode and padding_mode != "reflection", "its kind of sampling")
    if not align_corners:
        supported(all(a == b > 1 for a, b in sizes[2:]), "sizes that may change, without align_corners")
        stretch = np.array([size / (size - 1) for size, _ in sizes[:1:-1]], np.float32)
        grid = sym.broadcast_mul(grid, im.symbol(stretch.reshape(2, 1, 1)))
    return sym.BilinearSampler(x, grid.clip(-1, 1) if padding_mode == "border" else grid)


@rule("Pad")
def _pad(
    im: Importer, x: Symbol, pads: Any, value: Any = None, axes: Any = None, mode: str = "constant"
) -> Any:
    rank, pads = len(im.shape(x)), _numbers(pads)
    given = dict(
        zip((axis % rank for axis in _numbers(axes, range(rank))), zip(pads, pads[len(pads) // 2 :]))
    )
    margins = [given.get(axis, (0, 0)) for axis in range(rank)]
    supported(min(pads) >= 0 and mode != "wrap", "cropping or wrapping")
    fill = dict(mode=mode, constant_value=_numbers(value, [0])[0])
    if rank in (4, 5) and not any(margins[0] + margins[1]):
        return sym.pad(x, pad_width=sum(margins, ()), **fill)
    for axis, margin in enumerate(margins):  # `pad` takes only pictures
        if any(margin):
            lines = x.swapaxes(axis, -1).expand_dims(0)
            padded = sym.pad(lines.reshape((1, 1, -1, 0), reverse=True), pad_width=(0,) * 6 + margin, **fill)
            x = sym.reshape_like(padded, lines, lhs_end=3, rhs_end=rank).squeeze(0).swapaxes(axis, -1)
    return sym.identity(x)


@rule("Resize")
def _resize(
    im: Importer,
    x: Symbol,
    *settings: Any,
    mode: str = "nearest",
    coordinate_transformation_mode: str | None = None,
    nearest_mode: str = "round_prefer_floor",
    antialias: int = 0,
    keep_aspect_ratio_policy: str = "stretch",
    cubic_coeff_a: float = 0,
    exclude_outside: int = 0,
    extrapolation_value: float = 0,
) -> Symbol:
    have, mapping = (
        im.shape(x),
        coordinate_transformation_mode or ("half_pixel" if im.opset > 10 else "asymmetric"),
    )
    supported(not antialias and keep_aspect_ratio_policy == "stretch", "its kind of resizing")
    if len(settings) == 3 and settings[2] is not None:
        factors = [{new / old for new, old in zip(*pair)} for pair in zip(_sizes(settings[2]), have)]
    else:
        factors = [{factor} for factor in _numbers(settings[min(1, len(settings) - 1)])]
    supported(factors[:2] == [{1}, {1}], "resizing of the batch or the channels")
    if mode == "nearest":
        is_floor = (mapping, nearest_mode) == ("asymmetric", "floor") or im.opset <= 10
        repeats = is_floor or (mapping.endswith("half_pixel") and nearest_mode.startswith("round"))
        for axis, (size, (factor, *others)) in enumerate(zip(have[2:], factors[2:]), 2):
            if repeats and not others and factor % 1 == 0:
                x = x.repeat(int(factor), axis)
                continue
            supported(is_floor and size[0] == size[1] and not others, "a factor that is not whole")
            places = (
                np.arange(int(size[0] * factor + 1e-6)) / factor + 1e-6
            )  # the factor is a rounded quotient
            x = apply_operator(im, "take", x, places.astype(np.int32), axis=axis)
        return x
    supported(
        len(have) == 4
        and mode == "linear"
        and mapping in ("align_corners", "half_pixel", "pytorch_half_pixel"),
        f"{mode}, {mapping}",
    )
    options: dict[str, Any] = dict(align_corners=mapping == "align_corners")
    if len(settings) == 3 and settings[2] is not None and all(a == b for a, b in _sizes(settings[2])[2:]):
        options |= dict(zip(("height", "width"), (size for size, _ in _sizes(settings[2])[2:])))
    else:
        is_exact = all(len(f) == 1 and (n[0] * min(f)) % 1 == 0 for f, n in zip(factors, have))
        supported(is_exact, "a factor that gives no whole size")
        options |= dict(scale_height=min(factors[2]), scale_width=min(factors[3]))
    return call("_contrib_BilinearResize2D", x, **options)


rule("Upsample")(lambda im, x, scales, mode="nearest": _resize(im, x, scales, mode=mode))
