"""Rules for arithmetic, reductions, shapes and indexing."""

from typing import Any

from mxparams.export.torch.layers import indices
from mxparams.export.torch.source import Layer, Pattern, rule, supported
from mxparams.export.torch.text import Code, Size, Tensor, call, cast, literal, subscript, unless
from mxparams.ops.tensor.reshape import INFER, decode_shape


def _formula(names: str, template: str, gives_truths: bool = False) -> None:
    """Register a rule in which `{0}` and `{1}` are the inputs, or else the input and its `scalar`."""

    def write(layer: Layer, *inputs: Tensor) -> Code:
        supported(
            gives_truths or all(x.dtype.kind == "f" for x in inputs) or template[4] in "+-*", "integers"
        )
        operands: list[Any] = [*inputs]
        if hasattr(layer.op, "operand"):
            number = float(layer.op.operand(inputs[0]))
            text = literal(int(number) if number.is_integer() and abs(number) < 2**31 else number)
            operands.append(f"({text})" if number < 0 and template.startswith("{1} **") else text)
        found = template.format(*operands)
        return cast(f"({found})", layer.dtype) if gives_truths and layer.dtype.kind != "b" else Code(found)

    rule(names)(write)


_SAME_NAMES = """abs arccos arccosh arcsin arcsinh arctan arctanh ceil cos cosh erf erfinv exp expm1 fix
    floor log log10 log1p log2 negative reciprocal relu rsqrt sigmoid sign sin sinh sqrt square tan tanh
    trunc"""
_OTHER_NAMES = {
    "degrees": "rad2deg",
    "radians": "deg2rad",
    "gammaln": "lgamma",
    "LogisticRegressionOutput": "sigmoid",
}
for _ours, _theirs in [*((name, name) for name in _SAME_NAMES.split()), *_OTHER_NAMES.items()]:
    _formula(_ours, f"torch.{_theirs}({{0}})")
_formula("softsign", "F.softsign({0})")
_formula("round", "torch.trunc({0} + 0.5 * torch.sign({0}))")
_formula("rint", "torch.ceil({0} - 0.5)")
_formula("logical_not", "{0} == 0", gives_truths=True)
_formula("_contrib_div_sqrt_dim", "{0} / {0}.shape[-1] ** 0.5")
_formula("elemwise_add broadcast_add _plus_scalar", "{0} + {1}")
_formula("elemwise_sub broadcast_sub _minus_scalar", "{0} - {1}")
_formula("elemwise_mul broadcast_mul _mul_scalar", "{0} * {1}")
_formula("elemwise_div broadcast_div _div_scalar _npi_true_divide _npi_true_divide_scalar", "{0} / {1}")
_formula("_power broadcast_power _power_scalar", "torch.pow({0}, {1})")
_formula("_mod broadcast_mod _mod_scalar", "{0} % {1}")
_formula("_rminus_scalar", "{1} - {0}")
_formula("_rdiv_scalar _npi_rtrue_divide_scalar", "{1} / {0}")
_formula("_rpower_scalar", "torch.pow({1}, {0})")
_formula("_hypot broadcast_hypot", "torch.hypot({0}, {1})")
_formula("_maximum broadcast_maximum", "torch.maximum({0}, {1})")
_formula("_minimum broadcast_minimum", "torch.minimum({0}, {1})")
_formula("_maximum_scalar", "{0}.clamp(min={1})")
_formula("_minimum_scalar", "{0}.clamp(max={1})")
_formula("_npi_matmul", "{0} @ {1}")
_SIGNS = {
    "equal": "==",
    "not_equal": "!=",
    "greater": ">",
    "greater_equal": ">=",
    "lesser": "<",
    "lesser_equal": "<=",
}
for _name, _sign in _SIGNS.items():
    _formula(f"_{_name} broadcast_{_name} _{_name}_scalar", f"{{0}} {_sign} {{1}}", gives_truths=True)
for _name in "logical_and", "logical_or", "logical_xor":
    _formula(f"_{_name} broadcast_{_name}", f"torch.{_name}({{0}}, {{1}})", gives_truths=True)


@rule(
    "_copy LinearRegressionOutput MAERegressionOutput SVMOutput MakeLoss make_loss IdentityAttachKLSparseReg"
)
def _identity(layer: Layer, x: Tensor, *states: Tensor) -> Code:
    return x


@rule("BlockGrad")
def _detach(layer: Layer, x: Tensor) -> str:
    return f"{x}.detach()"


@rule("Cast amp_cast")
def _cast(layer: Layer, x: Tensor) -> Code:
    return cast(f"{x}", layer.dtype)


@rule("add_n")
def _add_n(layer: Layer, *terms: Tensor) -> str:
    return " + ".join(map(literal, terms))


@rule("clip")
def _clip(layer: Layer, x: Tensor) -> Code:
    supported(x.dtype.kind == "f" and layer.op.a_min <= layer.op.a_max, "integers, or an empty range")
    return call(f"{x}.clamp", layer.op.a_min, layer.op.a_max)


@rule("hard_sigmoid")
def _hard_sigmoid(layer: Layer, x: Tensor) -> str:
    return f"({literal(layer.op.alpha)} * {x} + {literal(layer.op.beta)}).clamp(0, 1)"


@rule("smooth_l1")
def _smooth_l1(layer: Layer, x: Tensor) -> Code:
    supported(x.dtype.kind == "f" and layer.op.scalar, "integers, or a scalar of 0")
    zeros = call("torch.zeros_like", x)
    return call("F.smooth_l1_loss", x, zeros, reduction="none", beta=layer.op.scalar**-2)


@rule("where _npi_where")
def _where(layer: Layer, condition: Tensor, x: Tensor, y: Tensor) -> Code:
    by_rows = layer.op.name == "where" and condition.ndim < x.ndim
    rows = f"[:{', None' * (x.ndim - 1)}]" if by_rows else ""
    return call("torch.where", Code(f"{condition}{rows}.bool()"), x, y)


@rule("_npi_where_lscalar _npi_where_rscalar")
def _where_number(layer: Layer, condition: Tensor, x: Tensor) -> Code:
    number = layer.op.scalar if x.dtype.kind == "f" else int(layer.op.scalar)
    return call(
        "torch.where", Code(f"{condition}.bool()"), *[number, x][:: 1 if "_ls" in layer.op.name else -1]
    )


# Products.


def _flipped(x: Tensor, really: bool) -> str:
    return f"{x}.mT" if really else f"{x}"


@rule("batch_dot _linalg_gemm2")
def _matrix_product(layer: Layer, a: Tensor, b: Tensor) -> str:
    op = layer.op
    supported(getattr(op, "axis", -2) in (-2, a.ndim - 2), "axis")
    factor = "" if getattr(op, "alpha", 1) == 1 else f" * {literal(op.alpha)}"
    return f"{_flipped(a, op.transpose_a)} @ {_flipped(b, op.transpose_b)}{factor}"


@rule("dot _np_dot _npi_tensordot _npi_tensordot_int_axes")
def _dot(layer: Layer, a: Tensor, b: Tensor) -> Code:
    op = layer.op
    if op.name == "dot":
        pairs = [0 if op.transpose_a else a.ndim - 1], [b.ndim - 1 if op.transpose_b else 0]
    else:
        supported(a.ndim and b.ndim, "scalars")
        pairs = tuple(map(list, op.pairs(a.ndim, b.ndim)))  # type: ignore[assignment]
    if b.ndim == 2 and pairs in (([a.ndim - 1], [0]), ([-1], [0])):
        return Code(f"{a} @ {b}")
    return layer.fitted(call("torch.tensordot", a, b, pairs), a.ndim + b.ndim - 2 * len(pairs[0]))


@rule("_npi_einsum")
def _einsum(layer: Layer, *operands: Tensor) -> Code:
    return call("torch.einsum", layer.op.subscripts, *operands)


# Reductions.

_REDUCTIONS = {
    "sum": "sum",
    "nansum": "nansum",
    "mean": "mean",
    "max": "amax",
    "min": "amin",
    "var": "var",
    "std": "std",
}


@rule("sum nansum mean max min norm _np_sum _npi_mean _np_max _np_min _npi_var _npi_std")
def _reduction(layer: Layer, x: Tensor) -> Code:
    op, axes = layer.op, layer.op.axes_to_reduce(x.ndim)
    supported(axes and x.dtype == layer.dtype and x.dtype.kind == "f", "no axes, integers, or another dtype")
    options = {"dim": axes[0] if len(axes) == 1 else axes, "keepdim": op.keepdims or None}
    if op.name == "norm":
        found = call("torch.linalg.vector_norm", x, op.ord, **options)
    else:
        found = call(
            f"{x}.{_REDUCTIONS[op.name.rpartition('_')[2]]}", **options, correction=getattr(op, "ddof", None)
        )
    return layer.fitted(found, x.ndim - len(axes) * (not op.keepdims))


@rule("argmax argmin")
def _search(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    found = cast(call(f"{x}.{op.name[-6:]}", dim=op.axis, keepdim=op.keepdims or None), layer.dtype)
    return layer.fitted(found, x.ndim if op.keepdims else 0 if op.axis is None else x.ndim - 1)


@rule("sort argsort topk")
def _ranked(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    wanted = getattr(op, "ret_typ", "value" if op.name == "sort" else "indices")
    supported(op.axis is not None and wanted != "mask", "no axis, or a mask")
    ranked = call(f"{x}.sort", dim=op.axis, descending=not op.is_ascend or None, stable=True)
    parts = [Code(f"{ranked}.values")] if wanted != "indices" else []
    if wanted != "value":
        parts.append(cast(f"{ranked}.indices", layer.dtypes[-1]))
    k = getattr(op, "k", 0)
    return Code(", ".join(subscript(part, {op.axis % x.ndim: slice(k)}) if k > 0 else part for part in parts))


@rule("cumsum")
def _cumsum(layer: Layer, x: Tensor) -> Code:
    source = f"{x}.flatten()" if layer.op.axis is None else f"{x}"
    return call(f"{source}.cumsum", layer.op.axis or 0, dtype=layer.dtype)


# Shapes.


@rule("Reshape _np_reshape _npx_reshape")
def _reshape(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    if op.name != "Reshape":
        return call(f"{x}.reshape", tuple(op.sizes(x.sizes)))
    supported(op.shape, "target_shape")
    way = -1 if op.reverse else 1
    sizes = list(decode_shape(op.shape[::way], x.sizes[::way])[::way])
    quotients = [axis for axis, size in enumerate(sizes) if "//" in literal(size)]
    if quotients and all(x.shape):  # PyTorch works one of them out itself
        sizes[max(quotients, key=lambda axis: len(literal(sizes[axis])))] = INFER
    return call(f"{x}.reshape", *sizes)


@rule("Flatten")
def _flatten(layer: Layer, x: Tensor) -> Code:
    return call(f"{x}.flatten", 1) if x.ndim > 1 else call(f"{x}.reshape", -1, 1)


@rule("reshape_like")
def _reshape_like(layer: Layer, x: Tensor, like: Tensor) -> Code:
    op = layer.op
    if not op.settings():
        return call(f"{x}.reshape_as", like)
    kept = x.sizes[: op.lhs_begin or 0], () if op.lhs_end is None else x.sizes[op.lhs_end :]
    return call(f"{x}.reshape", *kept[0], *like.sizes[op.rhs_begin : op.rhs_end], *kept[1])


@rule("expand_dims")
def _expand_dims(layer: Layer, x: Tensor) -> Code:
    return call(f"{x}.unsqueeze", layer.op.axis)


@rule("squeeze")
def _squeeze(layer: Layer, x: Tensor) -> Code:
    if layer.op.axis is None:
        return layer.fitted(call(f"{x}.squeeze"), x.ndim - x.shape.count(1))
    return layer.fitted(call(f"{x}.squeeze", layer.op.axis), x.ndim - len(layer.op.axis))


@rule("transpose _np_moveaxis")
def _transpose(layer: Layer, x: Tensor) -> Code:
    return call(f"{x}.permute", *layer.op.order(x.ndim)) if x.ndim else x


@rule("SwapAxis")
def _swap_axes(layer: Layer, x: Tensor) -> Code:
    return call(f"{x}.transpose", layer.op.dim1, layer.op.dim2)


@rule("reverse _npi_flip")
def _flip(layer: Layer, x: Tensor) -> Code:
    return call(f"{x}.flip", tuple(range(x.ndim)) if layer.op.axis is None else layer.op.axis)


@rule("_np_roll")
def _roll(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    shift = op.shift * len(op.axis) if op.axis and len(op.shift) == 1 else op.shift
    supported(len(shift) == len(op.axis or "1"), "more shifts than axes")
    return call(f"{x}.roll", shift, dims=op.axis)


@rule("_npi_tril")
def _lower_triangle(layer: Layer, x: Tensor) -> Code:
    supported(x.ndim > 1, "one axis")
    return call(f"{x}.tril", layer.op.k)


@rule("Concat _npi_concatenate stack")
def _join(layer: Layer, *parts: Tensor) -> Code:
    axis = getattr(layer.op, "dim", None) if hasattr(layer.op, "dim") else layer.op.axis
    supported(axis is not None, "no axis")
    return call("torch.stack" if "stack" in layer.op.name else "torch.cat", list(parts), dim=axis)


@rule("SliceChannel _split_v2")
def _split(layer: Layer, x: Tensor) -> Pattern:
    op, axis, count = layer.op, layer.op.cut_axis(x.ndim), len(layer.op.output_names)
    cuts = getattr(op, "indices", None) if not getattr(op, "sections", 0) else None
    supported(
        not (cuts and cuts[0]) and (x.ndim > 1 or not op.squeeze_axis), "a first index above 0, or scalars"
    )
    parts = (
        call(f"{x}.unbind", axis)
        if op.squeeze_axis
        else call(f"{x}.tensor_split", cuts[1:] if cuts else count, dim=axis)
    )
    return Pattern(
        "({},)"
        if count == 1
        else f"({', '.join(['{}'] * count)})"
        if count > 2
        else ", ".join(["{}"] * count),
        parts,
    )


@rule("slice")
def _slice(layer: Layer, x: Tensor) -> Code:
    op = layer.op
    steps = op.step or (None,) * len(op.begin)
    supported(all(step is None or step > 0 for step in steps), "a negative step")
    return subscript(f"{x}", dict(enumerate(map(slice, op.begin, op.end, steps))))


@rule("slice_axis")
def _slice_axis(layer: Layer, x: Tensor) -> Code:
    return subscript(f"{x}", {layer.op.axis % x.ndim: slice(layer.op.begin, layer.op.end)})


@rule("slice_like")
def _slice_like(layer: Layer, x: Tensor, like: Tensor) -> Code:
    axes = [axis % x.ndim for axis in layer.op.axes or range(x.ndim)]
    return subscript(f"{x}", {axis: slice(like.size(axis)) for axis in axes})


@rule("Crop")
def _crop(layer: Layer, x: Tensor, like: Tensor | None = None) -> Code:
    op, found = layer.op, Code(f"{x}")
    for axis, start, size in zip((2, 3), op.offset, op.h_w if like is None else like.sizes[2:]):
        start = Code(f"({literal(x.size(axis))} - {literal(size)}) // 2") if op.center_crop else start
        found = call(f"{found}.narrow", axis, start, size)
    return found


@rule("broadcast_to broadcast_axis _npi_broadcast_to")
def _expand(layer: Layer, x: Tensor) -> Code:
    old = (None,) * (len(layer.shape) - x.ndim) + x.shape
    return call(f"{x}.expand", tuple(-1 if was == size else size for was, size in zip(old, layer.shape)))


@rule("broadcast_like")
def _expand_like(layer: Layer, x: Tensor, like: Tensor) -> Code:
    op = layer.op
    if op.lhs_axes is None or op.rhs_axes is None:
        return call(f"{x}.expand_as", like)
    sizes = {left % x.ndim: like.size(right) for left, right in zip(op.lhs_axes, op.rhs_axes)}
    return call(f"{x}.expand", *(sizes.get(axis, -1) for axis in range(x.ndim)))


@rule("tile")
def _tile(layer: Layer, x: Tensor) -> Code:
    return call(f"{x}.tile", layer.op.reps)


@rule("repeat")
def _repeat(layer: Layer, x: Tensor) -> Code:
    return call(f"{x}.repeat_interleave", layer.op.repeats, dim=layer.op.axis)


@rule("Pad")
def _pad(layer: Layer, x: Tensor) -> Code:
    op, mode = layer.op, layer.op.mode.replace("edge", "replicate")
    supported(not any(op.pad_width[:4]) and x.ndim > 2, "padding of the first two axes")
    value = unless(0, op.constant_value) if mode == "constant" else None
    return call("F.pad", x, sum(op.margins[:1:-1], ()), mode=unless("constant", mode), value=value)


@rule("depth_to_space")
def _depth_to_space(layer: Layer, x: Tensor) -> str:
    size = (
        layer.op.block_size
    )  # `pixel_shuffle` has the block's place last among the channels, and MXNet first
    return call(
        "F.pixel_shuffle", Code(f"{x}.unflatten(1, ({size * size}, -1)).transpose(1, 2).flatten(1, 2)"), size
    )


# Indexing.


def _bounded(index: Tensor, size: Size, mode: str) -> Code:
    places = indices(index)
    if mode == "clip":
        return call(f"{places}.clamp", 0, Code(f"{literal(size)} - 1"))
    return call(f"{places}.remainder", size) if mode == "wrap" else places


@rule("take")
def _take(layer: Layer, x: Tensor, index: Tensor) -> str:
    axis = layer.op.axis % x.ndim
    return f"{x}[{':, ' * axis}{_bounded(index, x.size(axis), layer.op.mode)}]"


@rule("pick")
def _pick(layer: Layer, x: Tensor, index: Tensor) -> Code:
    op, axis = layer.op, layer.op.axis % x.ndim
    supported(x.ndim > 1, "one axis")
    places = _bounded(index, x.size(axis), op.mode)
    found = call(f"{x}.gather", axis, places if index.ndim == x.ndim else call(f"{places}.unsqueeze", axis))
    return found if op.keepdims else call(f"{found}.squeeze", axis)


@rule("gather_nd")
def _gather_nd(layer: Layer, x: Tensor, index: Tensor) -> Code:
    return layer.fitted(Code(f"{x}[tuple({indices(index)})]"), x.ndim - index.shape[0] + index.ndim - 1)


@rule("one_hot")
def _one_hot(layer: Layer, index: Tensor) -> Code:
    op, classes = layer.op, call("torch.arange", layer.op.depth, device=Code(f"{index}.device"))
    is_hot = Code(f"{indices(index)}[..., None] == {classes}")
    is_plain = (op.on_value, op.off_value) == (1, 0)
    return cast(
        f"({is_hot})" if is_plain else call("torch.where", is_hot, op.on_value, op.off_value), layer.dtype
    )


# New tensors.


@rule("zeros_like ones_like")
def _filled_like(layer: Layer, x: Tensor) -> Code:
    return call(f"torch.{layer.op.name}", x)


@rule("_random_normal _random_uniform _random_normal_like _random_uniform_like")
def _random(layer: Layer, like: Tensor | None = None) -> Code:
    op = layer.op
    new = (
        call("torch.empty", layer.sizes(), **layer.placed()) if like is None else f"torch.empty_like({like})"
    )
    return call(f"{new}.{op.name.split('_')[2]}_", *(getattr(op, name) for name in op.parameters()))


@rule("_npi_full_like")
def _full_like(layer: Layer, x: Tensor) -> Code:
    return call("torch.full_like", x, layer.op.fill_value, dtype=layer.dtype)


@rule("_zeros _zeros_without_dtype _ones _full")
def _filled(layer: Layer) -> Code:
    if layer.op.name == "_full":
        return call("torch.full", layer.sizes(), layer.op.value, **layer.placed())
    return call("torch.ones" if "ones" in layer.op.name else "torch.zeros", layer.sizes(), **layer.placed())


@rule("_arange _contrib_arange_like")
def _arange(layer: Layer, like: Tensor | None = None) -> str:
    op = layer.op
    supported(
        (op.repeat == 1 and layer.dtype.kind == "f") or (op.repeat, op.step) == (1, 1),
        "repeat, or a step in integers",
    )
    if like is None:
        count, start = layer.sizes()[0], 0 if op.stop is None and not op.infer_range else op.start
    else:
        count, start = Code(f"{like}.numel()") if op.axis is None else like.size(op.axis), op.start  # type: ignore[assignment]
    found = call("torch.arange", count, **layer.placed())
    found = call(f"{found}.view_as", like) if like is not None and op.axis is None else found
    start = start if layer.dtype.kind == "f" else int(start)
    return found + f" * {literal(op.step)}" * (op.step != 1) + f" + {literal(start)}" * bool(start)


@rule("shape_array")
def _shape_array(layer: Layer, x: Tensor) -> Code:
    return call("torch.tensor", Code(f"{x}.shape"), device=Code(f"{x}.device"))
