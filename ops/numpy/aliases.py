"""Classic operators that `mx.np` and `mx.npx` use as they are, under other names."""

from mxparams.ops.registry import alias, classic_names

_NAMES = """
    Activation _npx_activation, BatchNorm _npx_batch_norm, Cast _npi_cast _npx_cast, Custom _npi_Custom,
    Convolution _npx_convolution, Deconvolution _npx_deconvolution, Dropout _npx_dropout, RNN _npx_rnn,
    Embedding _npx_embedding, Flatten _npx_batch_flatten, FullyConnected _npx_fully_connected,
    LayerNorm _npx_layer_norm, LeakyReLU _npx_leaky_relu, Pooling _npx_pooling, ROIPooling _npx_roi_pooling,
    SequenceMask _npx_sequence_mask, SwapAxis _npi_swapaxes, _contrib_arange_like _npx_arange_like,
    _contrib_MultiBoxDetection _npx_multibox_detection, _contrib_MultiBoxPrior _npx_multibox_prior,
    _contrib_MultiBoxTarget _npx_multibox_target, _contrib_boolean_mask _npi_boolean_mask,
    _linalg_inverse _npi_inv, _linalg_det _npi_det, _linalg_slogdet _npi_slogdet, _split_v2 _npi_split,
    broadcast_maximum _npi_maximum, broadcast_minimum _npi_minimum, gather_nd _npi_gather_nd _npx_gather_nd,
    slice _npi_slice _npx_slice, repeat _np_repeat, cumsum _np_cumsum
"""
_SAME_NAMES = {
    "_npi": """_copyto _cvimresize _full _histogram _hypot_scalar _linspace _maximum_scalar _minimum_scalar
        _random_randint _rnn_param_concat _scatter_set_nd _shuffle _slice_assign _slice_assign_scalar argsort
        clip expand_dims sort take tile""",
    "_npx": """batch_dot erf erfinv gamma gammaln log_softmax one_hot pick reshape_like shape_array smooth_l1
        softmax topk""",
}

for _entry in _NAMES.split(","):
    alias(*_entry.split())
for _prefix, _names in _SAME_NAMES.items():
    for _name in _names.split():
        alias(_name, f"{_prefix}_{_name.removeprefix('_')}")
for _name in [name for name in classic_names() if name.startswith("_image_")]:
    alias(_name, f"_npx_{_name}")
