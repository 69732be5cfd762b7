"""Turning mixed precision on for training, and converting trained models to it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from mxparams import autograd, gluon
from mxparams.context import gpu
from mxparams.contrib.amp._graphs import is_float16, with_casts
from mxparams.contrib.amp.lists import symbol_fp16
from mxparams.contrib.amp.loss_scaler import LossScaler
from mxparams.executor.precision import Condition, Policy, policies
from mxparams.module import BucketingModule
from mxparams.ops import registry
from mxparams.ops.errors import FailedCheck, InvalidType, MXNetError, Unsupported, kind_of
from mxparams.symbol import Symbol

__all__ = [
    "convert_bucketing_module",
    "convert_hybrid_block",
    "convert_model",
    "convert_symbol",
    "init",
    "init_trainer",
    "list_conditional_fp32_ops",
    "list_fp32_ops",
    "list_loss_output_functions",
    "list_lp16_fp32_ops",
    "list_lp16_ops",
    "list_lp16_use_fp32_params",
    "list_widest_type_cast",
    "scale_loss",
    "unscale",
]

Names = Sequence[str] | None
Conditions = Sequence[Condition] | None
Params = dict[str, Any]

_amp_initialized = False  # libraries read it to choose float16 paths
_amp_loss_scale_initialized = False


def init(
    target_dtype: Any = "float16",
    target_precision_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    fp32_ops: Names = None,
) -> None:
    """From now on `mx.nd` and `mx.sym` cast operators' inputs. A list that is given replaces MXNet's."""
    global _amp_initialized
    if not _amp_initialized:
        losses = list_loss_output_functions(target_dtype)
        policies.append(_policy(target_precision_ops, fp32_ops, conditional_fp32_ops, losses, LossScaler()))
        _amp_initialized = True


def init_trainer(optimizer_or_trainer: Any) -> None:
    """Give a Trainer a loss scale. It then skips each step whose gradients have overflowed."""
    global _amp_loss_scale_initialized
    _expect(policies, "call amp.init() before amp.init_trainer()")
    trainer = _as_trainer(optimizer_or_trainer)
    # The first one's scale is also that of the loss operators.
    trainer._amp_loss_scaler = LossScaler() if _amp_loss_scale_initialized else policies[0].scaler
    if trainer._amp_resumed:
        trainer._amp_loss_scaler.set_position(trainer._amp_resumed)
    trainer._amp_original_scale, _amp_loss_scale_initialized = trainer._scale, True


@contextmanager
def scale_loss(loss: Any, optimizer_or_trainer: Any) -> Iterator[Any]:
    """Give the loss, or a list of losses, times the scale. The Trainer's next step divides by it."""
    trainer = _as_trainer(optimizer_or_trainer)
    _expect(trainer._amp_loss_scaler, "call amp.init_trainer() before amp.scale_loss()")
    scale = trainer._amp_loss_scaler.loss_scale
    trainer._scale = trainer._amp_original_scale / scale
    yield [part * scale for part in loss] if isinstance(loss, list | tuple) else loss * scale


def unscale(optimizer_or_trainer: Any) -> None:
    """Divide the gradients by the scale now, so that they can be clipped, say."""
    trainer = _as_trainer(optimizer_or_trainer)
    with autograd.pause():
        for _, param in trainer._trained():
            for grad in param._grad:
                grad *= trainer._scale
    trainer._scale = 1.0


def convert_symbol(
    sym: Symbol,
    target_dtype: Any = "float16",
    target_dtype_ops: Names = None,
    fp32_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    excluded_sym_names: Names = None,
    data_names: Names = None,
    cast_optional_params: bool = False,
) -> Symbol:
    """A copy of a graph with casts in it. Its outputs are float32, and so are the excluded nodes.

    With `cast_optional_params`, weights that only float16 layers read are float16 themselves.
    """
    _lists(target_dtype)
    _expect(isinstance(sym, Symbol), f"sym must be a Symbol, not {kind_of(sym)}")
    _expect(not isinstance(excluded_sym_names, str), "excluded_sym_names must be a list of names")
    lists = target_dtype_ops or (), fp32_ops or (), [name for name, _, _ in conditional_fp32_ops or ()]
    named = [name for names in lists for name in set(names)]
    twice = sorted({name for name in named if named.count(name) > 1})
    _expect(not twice, f"an operator can be in only one list, but these are in more: {twice}")
    variables = sym._graph.variables
    if data_names is None:
        data_names = [variable.name for variable in variables if "__dtype__" not in variable.attrs]
    weights = {variable.name for variable in variables} - set(data_names)
    policy = _policy(target_dtype_ops, fp32_ops, conditional_fp32_ops)
    return Symbol(
        with_casts(sym._graph, policy, excluded_sym_names or (), weights if cast_optional_params else ())
    )


def convert_model(
    sym: Symbol,
    arg_params: Params,
    aux_params: Params,
    target_dtype: Any = "float16",
    target_dtype_ops: Names = None,
    fp32_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    excluded_sym_names: Names = None,
    cast_optional_params: bool = False,
) -> tuple[Symbol, Params, Params]:
    """`convert_symbol`, and the parameters in the dtypes that the new graph wants."""
    _expect(isinstance(sym, Symbol), f"sym must be a Symbol, not {kind_of(sym)}")
    _expect(isinstance(arg_params, dict) and isinstance(aux_params, dict), "the params must be two dicts")
    data = [name for name in sym.list_inputs() if name not in arg_params and name not in aux_params]
    lists = target_dtype_ops, fp32_ops, conditional_fp32_ops
    converted = convert_symbol(sym, target_dtype, *lists, excluded_sym_names, data, cast_optional_params)
    halves = {variable.name for variable in converted._graph.variables if is_float16(variable)}
    args = {name: array.astype("float16") if name in halves else array for name, array in arg_params.items()}
    return converted, args, dict(aux_params)


def convert_hybrid_block(
    block: Any,
    target_dtype: Any = "float16",
    target_dtype_ops: Names = None,
    fp32_ops: Names = None,
    conditional_fp32_ops: Conditions = None,
    excluded_sym_names: Names = None,
    ctx: Any = gpu(0),  # noqa: B008
    cast_optional_params: bool = False,
) -> Any:
    """A `SymbolBlock` on `ctx`, from a block that has been hybridized and has run."""
    _expect(isinstance(block, gluon.HybridBlock), f"block must be a HybridBlock, not {kind_of(block)}")
    if not block._cached_graph:
        raise MXNetError(f"{block.name} has no graph to convert: call hybridize(), and run it on one batch")
    (inputs, graph), params = block._cached_graph, block.collect_params()
    arrays = {name: params[name]._reduce() for name in graph.list_inputs() if name in params}
    lists = target_dtype_ops, fp32_ops, conditional_fp32_ops
    graph, arrays, _ = convert_model(
        graph, arrays, {}, target_dtype, *lists, excluded_sym_names, cast_optional_params
    )
    converted = gluon.SymbolBlock(graph, inputs)
    for name, param in converted.collect_params().items():
        param.cast(arrays[name].dtype)
    converted.collect_params().load_dict(arrays, ctx=ctx)
    return converted


def convert_bucketing_module(bucketing_mod: Any, *args: Any, **kwargs: Any) -> BucketingModule:
    """A new module, still to be bound, with its buckets converted. The options are `convert_model`'s."""
    module = bucketing_mod
    _expect(isinstance(module, BucketingModule), f"a BucketingModule is needed, not {kind_of(module)}")
    _expect(module.params_initialized, "the module must be bound and have its parameters")

    def convert(symbol: Symbol) -> tuple[Symbol, Params, Params]:
        return convert_model(symbol, *module.get_params(), *args, **kwargs)

    def sym_gen(key: Any) -> tuple[Any, ...]:
        symbol, *names = module._sym_gen(key)
        return convert(symbol)[0], *names

    symbols = {key: convert(bucket.symbol)[0] for key, bucket in module._buckets.items()}
    _, arg_params, aux_params = convert(module._default.symbol)
    return BucketingModule.load_dict(
        symbols,
        sym_gen,
        module._default_bucket_key,
        arg_params,
        aux_params,
        logger=module.logger,
        **module._options,
    )


def list_lp16_ops(target_dtype: Any) -> list[str]:
    """The operators that run in float16."""
    return _lists(target_dtype).FP16_FUNCS


def list_fp32_ops(target_dtype: Any) -> list[str]:
    """The operators that run in float32."""
    return _lists(target_dtype).FP32_FUNCS


def list_lp16_fp32_ops(target_dtype: Any) -> list[str]:
    """The operators that take their inputs as they come."""
    return _lists(target_dtype).FP16_FP32_FUNCS


def list_conditional_fp32_ops(target_dtype: Any) -> list[Condition]:
    """The operators that run in float32 for some values of an option."""
    return _lists(target_dtype).CONDITIONAL_FP32_FUNCS


def list_widest_type_cast(target_dtype: Any) -> list[str]:
    """The operators that run in the widest dtype among their inputs."""
    return _lists(target_dtype).WIDEST_TYPE_CASTS


def list_loss_output_functions(target_dtype: Any) -> list[str]:
    """The operators whose `grad_scale` is multiplied by the loss scale, in `mx.nd`."""
    return _lists(target_dtype).LOSS_OUTPUT_FUNCTIONS


def list_lp16_use_fp32_params(target_dtype: Any) -> None:
    """None: only bfloat16 has such a list."""
    _lists(target_dtype)


def _lists(target_dtype: Any) -> Any:
    if target_dtype not in ("float16", np.float16):
        raise Unsupported(f"amp supports only float16, but target_dtype is {target_dtype!r}")
    return symbol_fp16


def _policy(float16: Names, float32: Names, conditional: Conditions, *more: Any) -> Policy:
    for name in (*(float16 or ()), *(float32 or ()), *(name for name, _, _ in conditional or ())):
        _expect(name in registry.all_names() or registry.why_left_out(name), f"there is no operator {name!r}")
    if float16 is None:
        float16 = [name for name in symbol_fp16.FP16_FUNCS if name not in (float32 or ())]
    return Policy(
        float16,
        symbol_fp16.FP32_FUNCS if float32 is None else float32,
        symbol_fp16.CONDITIONAL_FP32_FUNCS if conditional is None else conditional,
        symbol_fp16.WIDEST_TYPE_CASTS,
        *more,
    )


def _as_trainer(given: Any) -> Any:
    if not isinstance(given, gluon.Trainer):
        raise InvalidType(f"amp works with a gluon.Trainer, not {kind_of(given)}")
    return given


def _expect(condition: object, message: str) -> None:
    if not condition:
        raise FailedCheck(message)
