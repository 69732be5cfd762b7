# Written by `make stubs` from the operators' declarations.
from collections.abc import Sequence
from typing import Any, Literal

from numpy.typing import DTypeLike

from mxparams.symbol.symbol import Symbol

def Activation(data: Symbol | None = ..., act_type: Literal['relu', 'sigmoid', 'softrelu', 'softsign', 'tanh'] | str = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Applies one of the usual nonlinear functions to each element."""
def BatchNorm(data: Symbol | None = ..., gamma: Symbol | None = ..., beta: Symbol | None = ..., moving_mean: Symbol | None = ..., moving_var: Symbol | None = ..., eps: float | None = 0.001, momentum: float | None = 0.9, fix_gamma: bool | int | None = True, use_global_stats: bool | int | None = False, output_mean_var: bool | int | None = False, axis: int | None = 1, cudnn_off: bool | int | None = False, min_calib_range: float | None = None, max_calib_range: float | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Standardizes each channel, then scales it by `gamma` (unless `fix_gamma`) and shifts it by `beta`."""
def BatchNorm_v1(data: Symbol | None = ..., gamma: Symbol | None = ..., beta: Symbol | None = ..., eps: float | None = 0.001, momentum: float | None = 0.9, fix_gamma: bool | int | None = True, use_global_stats: bool | int | None = False, output_mean_var: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., *, moving_mean: Symbol | None = ..., moving_var: Symbol | None = ..., **kwargs: Any) -> Symbol:
    """The older `BatchNorm`, whose channels are on axis 1 and whose output "var" is the variance."""
def BilinearSampler(data: Symbol | None = ..., grid: Symbol | None = ..., cudnn_off: bool | int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Reads each image at the points of its `grid`, interpolating between the four nearest pixels."""
def BlockGrad(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Passes its input on, and lets no gradient back."""
def CTCLoss(data: Symbol | None = ..., label: Symbol | None = ..., data_lengths: Symbol | None = ..., label_lengths: Symbol | None = ..., use_data_lengths: bool | int | None = False, use_label_lengths: bool | int | None = False, blank_label: Literal['first', 'last'] | str | None = 'first', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
def Cast(data: Symbol | None = ..., dtype: DTypeLike = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input in another dtype."""
def Concat(*data: Symbol, dim: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inputs joined along the axis `dim`."""
def Convolution(data: Symbol | None = ..., weight: Symbol | None = ..., bias: Symbol | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 1024, no_bias: bool | int | None = False, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | str | None = None, cudnn_off: bool | int | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | str | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Slides `num_filter` filters over data with one to three spatial axes, and adds `bias`."""
def Convolution_v1(data: Symbol | None = ..., weight: Symbol | None = ..., bias: Symbol | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 1024, no_bias: bool | int | None = False, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | str | None = None, cudnn_off: bool | int | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | str | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The name of `Convolution` in some old networks."""
def Correlation(data1: Symbol | None = ..., data2: Symbol | None = ..., kernel_size: int | None = 1, max_displacement: int | None = 1, stride1: int | None = 1, stride2: int | None = 1, pad_size: int | None = 0, is_multiply: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Compares patches of two images, with an output channel for each displacement of the second."""
def Crop(*data: Symbol, offset: Sequence[int] | int | None = (0, 0), h_w: Sequence[int] | int | None = (0, 0), center_crop: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A window of a batch of images, of size `h_w` or that of a second input, at `offset` or centred."""
def Custom(*data: Symbol, op_type: object = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Runs the operator that was registered as `op_type`. All further options go to its `CustomOpProp`."""
def Deconvolution(data: Symbol | None = ..., weight: Symbol | None = ..., bias: Symbol | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), adj: Sequence[int] | int | None = (), target_shape: Sequence[int] | int | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 512, no_bias: bool | int | None = True, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | str | None = None, cudnn_off: bool | int | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | str | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The transpose of a convolution: each input value adds its filters to a larger output."""
def Dropout(data: Symbol | None = ..., p: float | None = 0.5, mode: Literal['always', 'training'] | str | None = 'training', axes: Sequence[int] | int | None = (), cudnn_off: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """In training, zeroes each element with probability `p` and scales the others to keep the mean."""
def ElementWiseSum(*args: Symbol, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum of any number of arrays of one shape."""
def Embedding(data: Symbol | None = ..., weight: Symbol | None = ..., input_dim: int = ..., output_dim: int = ..., dtype: DTypeLike | None = ..., sparse_grad: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Looks up a row of `weight` for each index in `data`. An index out of range gets the nearest row."""
def Flatten(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input as a matrix, with all axes but the first merged."""
def FullyConnected(data: Symbol | None = ..., weight: Symbol | None = ..., bias: Symbol | None = ..., num_hidden: int = ..., no_bias: bool | int | None = False, flatten: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Computes `data @ weight.T + bias`, on all axes but the first or, without `flatten`, on the last."""
def GridGenerator(data: Symbol | None = ..., transform_type: Literal['affine', 'warp'] | str = ..., target_shape: Sequence[int] | int | None = (0, 0), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Makes grids for `BilinearSampler`: from affine matrices (batch, 6), or from a flow in pixels."""
def GroupNorm(data: Symbol | None = ..., gamma: Symbol | None = ..., beta: Symbol | None = ..., num_groups: int | None = 1, eps: float | None = 1e-05, output_mean_var: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Standardizes each group of channels of each sample, with a `gamma` and a `beta` for each group."""
def IdentityAttachKLSparseReg(data: Symbol | None = ..., sparseness_target: float | None = 0.1, penalty: float | None = 0.001, momentum: float | None = 0.9, name: Any = ..., attr: Any = ..., out: Any = ..., *, moving_avg: Symbol | None = ..., **kwargs: Any) -> Symbol:
    """Passes sigmoid activations on, and adds a gradient that draws each unit's mean to a target."""
def InstanceNorm(data: Symbol | None = ..., gamma: Symbol | None = ..., beta: Symbol | None = ..., eps: float | None = 0.001, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Standardizes each channel of each sample, with a `gamma` and a `beta` for each channel."""
def L2Normalization(data: Symbol | None = ..., eps: float | None = 1e-10, mode: Literal['channel', 'instance', 'spatial'] | str | None = 'instance', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Scales to length 1 each sample ("instance"), position ("channel") or channel's map ("spatial")."""
def LRN(data: Symbol | None = ..., alpha: float | None = 0.0001, beta: float | None = 0.75, knorm: float | None = 2.0, nsize: int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Divides by `(knorm + alpha * m) ** beta`, where m is the mean square over `nsize` nearby channels."""
def LayerNorm(data: Symbol | None = ..., gamma: Symbol | None = ..., beta: Symbol | None = ..., axis: int | None = -1, eps: float | None = 1e-05, output_mean_var: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Standardizes along one axis, which has a `gamma` and a `beta` for each of its positions."""
def LeakyReLU(data: Symbol | None = ..., gamma: Symbol | None = ..., act_type: Literal['elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'] | str | None = 'leaky', slope: float | None = 0.25, lower_bound: float | None = 0.125, upper_bound: float | None = 0.334, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Applies a rectifier that lets something of the negative values through."""
def LinearRegressionOutput(data: Symbol | None = ..., label: Symbol | None = ..., grad_scale: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Passes `data` on, with the gradient of half its squared distance from `label`."""
def LogisticRegressionOutput(data: Symbol | None = ..., label: Symbol | None = ..., grad_scale: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Gives the sigmoid of `data`, with the gradient of the binary cross-entropy with `label`."""
def MAERegressionOutput(data: Symbol | None = ..., label: Symbol | None = ..., grad_scale: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Passes `data` on, with the gradient of its absolute distance from `label`."""
def MakeLoss(data: Symbol | None = ..., grad_scale: float | None = 1.0, valid_thresh: float | None = 0.0, normalization: Literal['null', 'batch', 'valid'] | str | None = 'null', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Passes its input on, and gives every element the gradient `grad_scale / divisor`."""
def Pad(data: Symbol | None = ..., mode: Literal['constant', 'edge', 'reflect'] | str = ..., pad_width: Sequence[int] | int = ..., constant_value: float | None = 0.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""
def Pooling(data: Symbol | None = ..., kernel: Sequence[int] | int | None = (), pool_type: Literal['avg', 'lp', 'max', 'sum'] | str | None = 'max', global_pool: bool | int | None = False, cudnn_off: bool | int | None = False, pooling_convention: Literal['full', 'same', 'valid'] | str | None = 'valid', stride: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), p_value: int | None = None, count_include_pad: bool | int | None = None, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', 'NWC'] | str | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Reduces each window to its maximum, mean, sum or `p_value`-norm; `global_pool` takes all of the image."""
def Pooling_v1(data: Symbol | None = ..., kernel: Sequence[int] | int | None = (), pool_type: Literal['avg', 'max', 'sum'] | str | None = 'max', global_pool: bool | int | None = False, pooling_convention: Literal['full', 'valid'] | str | None = 'valid', stride: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The older `Pooling`: its padding holds zeros, and an average always divides by the kernel's size."""
def RNN(data: Symbol | None = ..., parameters: Symbol | None = ..., state: Symbol | None = ..., state_cell: Symbol | None = ..., sequence_length: Symbol | None = ..., state_size: int = ..., num_layers: int = ..., bidirectional: bool | int | None = False, mode: Literal['gru', 'lstm', 'rnn_relu', 'rnn_tanh'] | str = ..., p: float | None = 0.0, state_outputs: bool | int | None = False, projection_size: int | None = None, lstm_state_clip_min: float | None = None, lstm_state_clip_max: float | None = None, lstm_state_clip_nan: bool | int | None = False, use_sequence_length: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Runs `num_layers` recurrent layers over data of (time, batch, features), with dropout `p` between them."""
def ROIPooling(data: Symbol | None = ..., rois: Symbol | None = ..., pooled_size: Sequence[int] | int = ..., spatial_scale: float = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Cuts each region into `pooled_size` bins, and takes each bin's maximum."""
def Reshape(data: Symbol | None = ..., shape: Sequence[int] | int | None = (), reverse: bool | int | None = False, target_shape: Sequence[int] | int | None = (), keep_highest: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input in a new shape, where sizes below 1 are codes."""
def SVMOutput(data: Symbol | None = ..., label: Symbol | None = ..., margin: float | None = 1.0, regularization_coefficient: float | None = 1.0, use_linear: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Passes scores on, with the gradient of a one-against-all hinge loss: squared, unless `use_linear`."""
def SequenceLast(data: Symbol | None = ..., sequence_length: Symbol | None = ..., use_sequence_length: bool | int | None = False, axis: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The last step of each sequence. A sequence of length 0 gives the last step of its padding."""
def SequenceMask(data: Symbol | None = ..., sequence_length: Symbol | None = ..., use_sequence_length: bool | int | None = False, value: float | None = 0.0, axis: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with `value` at all steps past the end of each sequence."""
def SequenceReverse(data: Symbol | None = ..., sequence_length: Symbol | None = ..., use_sequence_length: bool | int | None = False, axis: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Each sequence backwards, with its padding left where it is."""
def SliceChannel(data: Symbol | None = ..., num_outputs: int = ..., axis: int | None = 1, squeeze_axis: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input cut into `num_outputs` equal parts along an axis."""
def Softmax(data: Symbol | None = ..., label: Symbol | None = ..., grad_scale: float | None = 1.0, ignore_label: float | None = -1.0, multi_output: bool | int | None = False, use_ignore: bool | int | None = False, preserve_shape: bool | int | None = False, normalization: Literal['batch', 'null', 'valid'] | str | None = 'null', out_grad: bool | int | None = False, smooth_alpha: float | None = 0.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
def SoftmaxActivation(data: Symbol | None = ..., mode: Literal['channel', 'instance'] | str | None = 'instance', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The softmax along the last axis ("instance"), or across the channels at each position ("channel")."""
def SoftmaxOutput(data: Symbol | None = ..., label: Symbol | None = ..., grad_scale: float | None = 1.0, ignore_label: float | None = -1.0, multi_output: bool | int | None = False, use_ignore: bool | int | None = False, preserve_shape: bool | int | None = False, normalization: Literal['batch', 'null', 'valid'] | str | None = 'null', out_grad: bool | int | None = False, smooth_alpha: float | None = 0.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
def SpatialTransformer(data: Symbol | None = ..., loc: Symbol | None = ..., target_shape: Sequence[int] | int | None = (0, 0), transform_type: Literal['affine'] | str = ..., sampler_type: Literal['bilinear'] | str = ..., cudnn_off: bool | int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Resamples each image to `target_shape` under its affine matrix in `loc`, which is (batch, 6)."""
def SwapAxis(data: Symbol | None = ..., dim1: int | None = 0, dim2: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with two axes exchanged."""
def UpSampling(*data: Symbol, scale: int = ..., num_filter: int | None = 0, sample_type: Literal['bilinear', 'nearest'] | str = ..., multi_input_mode: Literal['concat', 'sum'] | str | None = 'concat', workspace: int | None = 512, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Enlarges images `scale` times: by repeating pixels, or ("bilinear") with a filter for each channel."""
def abs(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The absolute value."""
def adam_update(weight: Symbol | None = ..., grad: Symbol | None = ..., mean: Symbol | None = ..., var: Symbol | None = ..., lr: float = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step of Adam. The caller folds the correction for the averages' bias into `lr`."""
def add_n(*args: Symbol, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum of any number of arrays of one shape."""
def all_finite(data: Symbol | None = ..., init_output: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 if no value is infinite or NaN, and else 0."""
def amp_cast(data: Symbol | None = ..., dtype: DTypeLike = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The cast of automatic mixed precision: it converts float16 and float32, and leaves other dtypes."""
def amp_multicast(*data: Symbol, cast_narrow: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Gives all float16 and float32 inputs the wider of their dtypes, or with `cast_narrow` the narrower."""
def arccos(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse cosine."""
def arccosh(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse hyperbolic cosine."""
def arcsin(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse sine."""
def arcsinh(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse hyperbolic sine."""
def arctan(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse tangent."""
def arctanh(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse hyperbolic tangent."""
def argmax(data: Symbol | None = ..., axis: int | None = None, keepdims: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The index of the greatest element along an axis, or else in the flattened input."""
def argmax_channel(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The index of the greatest element along axis 1."""
def argmin(data: Symbol | None = ..., axis: int | None = None, keepdims: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The index of the least element along an axis, or else in the flattened input."""
def argsort(data: Symbol | None = ..., axis: int | None = -1, is_ascend: bool | int | None = True, dtype: DTypeLike | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The indices that put the values in order along an axis."""
def batch_dot(lhs: Symbol | None = ..., rhs: Symbol | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, forward_stype: Literal['csr', 'default', 'row_sparse'] | str | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The products of corresponding matrices, which are the last two of at least three axes."""
def batch_take(a: Symbol | None = ..., indices: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """From each row of `a`, the element at `indices`, which are clipped."""
def broadcast_add(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs + rhs`, with broadcasting."""
def broadcast_axes(data: Symbol | None = ..., axis: Sequence[int] | int | None = (), size: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with the named axes, of size 1, stretched to `size`."""
def broadcast_axis(data: Symbol | None = ..., axis: Sequence[int] | int | None = (), size: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with the named axes, of size 1, stretched to `size`."""
def broadcast_div(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs / rhs`, with broadcasting."""
def broadcast_equal(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where `lhs == rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_greater(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where `lhs > rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_greater_equal(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where `lhs >= rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_hypot(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`sqrt(lhs ** 2 + rhs ** 2)`, with broadcasting."""
def broadcast_lesser(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where `lhs < rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_lesser_equal(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where `lhs <= rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_like(lhs: Symbol | None = ..., rhs: Symbol | None = ..., lhs_axes: Sequence[int] | int | None = None, rhs_axes: Sequence[int] | int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """lhs stretched to the shape of rhs, or just its `lhs_axes` to the sizes of `rhs_axes`."""
def broadcast_logical_and(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where neither lhs nor rhs is 0, and 0 elsewhere, with broadcasting."""
def broadcast_logical_or(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where lhs or rhs is not 0, and 0 elsewhere, with broadcasting."""
def broadcast_logical_xor(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where just one of lhs and rhs is 0, and 0 elsewhere, with broadcasting."""
def broadcast_maximum(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The greater of lhs and rhs, with broadcasting."""
def broadcast_minimum(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The lesser of lhs and rhs, with broadcasting."""
def broadcast_minus(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs - rhs`, with broadcasting."""
def broadcast_mod(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The remainder of `lhs / rhs` with the sign of rhs, or 0 where rhs is 0, with broadcasting."""
def broadcast_mul(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs * rhs`, with broadcasting."""
def broadcast_not_equal(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where `lhs != rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_plus(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs + rhs`, with broadcasting."""
def broadcast_power(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs ** rhs`, with broadcasting."""
def broadcast_sub(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs - rhs`, with broadcasting."""
def broadcast_to(data: Symbol | None = ..., shape: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with axes of size 1 stretched to `shape`, where a 0 keeps a size."""
def cast(data: Symbol | None = ..., dtype: DTypeLike = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input in another dtype."""
def cast_storage(data: Symbol | None = ..., stype: Literal['csr', 'default', 'row_sparse'] | str = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A copy with another kind of storage."""
def cbrt(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The cube root."""
def ceil(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The nearest whole number at or above."""
def choose_element_0index(data: Symbol | None = ..., index: Symbol | None = ..., axis: int | None = -1, keepdims: bool | int | None = False, mode: Literal['clip', 'wrap'] | str | None = 'clip', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """From each line along an axis, the element at `index`."""
def clip(data: Symbol | None = ..., a_min: float = ..., a_max: float = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The values limited to the range from `a_min` to `a_max`."""
def col2im(data: Symbol | None = ..., output_size: Sequence[int] | int = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Adds columns, as `im2col` makes them, back onto images of `output_size`."""
def concat(*data: Symbol, dim: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inputs joined along the axis `dim`."""
def cos(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The cosine of radians."""
def cosh(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The hyperbolic cosine."""
def crop(data: Symbol | None = ..., begin: Sequence[int | None] | int = ..., end: Sequence[int | None] | int = ..., step: Sequence[int | None] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""
def ctc_loss(data: Symbol | None = ..., label: Symbol | None = ..., data_lengths: Symbol | None = ..., label_lengths: Symbol | None = ..., use_data_lengths: bool | int | None = False, use_label_lengths: bool | int | None = False, blank_label: Literal['first', 'last'] | str | None = 'first', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
def cumsum(a: Symbol | None = ..., axis: int | None = None, dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The running sum along an axis, or over all elements in order."""
def degrees(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Radians as degrees."""
def depth_to_space(data: Symbol | None = ..., block_size: int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Images with fewer channels, each pixel grown into a block made of what were its channels."""
def diag(data: Symbol | None = ..., k: int | None = 0, axis1: int | None = 0, axis2: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The k-th diagonal of the matrices in `axis1` and `axis2`. A vector becomes a matrix instead."""
def dot(lhs: Symbol | None = ..., rhs: Symbol | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, forward_stype: Literal['csr', 'default', 'row_sparse'] | str | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Products summed over the last axis of lhs and the first of rhs; transposing picks the other end."""
def elemwise_add(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs + rhs`, for arrays of one shape."""
def elemwise_div(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs / rhs`, for arrays of one shape."""
def elemwise_mul(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs * rhs`, for arrays of one shape."""
def elemwise_sub(lhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lhs - rhs`, for arrays of one shape."""
def erf(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The error function."""
def erfinv(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse of the error function."""
def exp(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The exponential function."""
def expand_dims(data: Symbol | None = ..., axis: int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with a new axis of size 1."""
def expm1(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`exp(x) - 1`, exact near 0."""
def fill_element_0index(lhs: Symbol | None = ..., mhs: Symbol | None = ..., rhs: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The matrix lhs, with `mhs[i]` at the column `rhs[i]` of each row i."""
def fix(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The nearest whole number towards 0."""
def flatten(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input as a matrix, with all axes but the first merged."""
def flip(data: Symbol | None = ..., axis: Sequence[int] | int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with the order of its elements reversed along some axes."""
def floor(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The nearest whole number at or below."""
def ftml_update(weight: Symbol | None = ..., grad: Symbol | None = ..., d: Symbol | None = ..., v: Symbol | None = ..., z: Symbol | None = ..., lr: float = ..., beta1: float | None = 0.6, beta2: float | None = 0.999, epsilon: float | None = 1e-08, t: int = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_grad: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Step number `t` of Follow the Moving Leader."""
def ftrl_update(weight: Symbol | None = ..., grad: Symbol | None = ..., z: Symbol | None = ..., n: Symbol | None = ..., lr: float = ..., lamda1: float | None = 0.01, beta: float | None = 1.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step of Follow the Regularized Leader. A weight whose `z` is within `lamda1` of 0 becomes 0."""
def gamma(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The gamma function."""
def gammaln(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The logarithm of the gamma function's absolute value."""
def gather_nd(data: Symbol | None = ..., indices: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`data[indices[0], indices[1], ...]`."""
def hard_sigmoid(data: Symbol | None = ..., alpha: float | None = 0.2, beta: float | None = 0.5, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`alpha * x + beta`, limited to the range from 0 to 1."""
def identity(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A copy of the input."""
def im2col(data: Symbol | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Lays each window of the images out as a column: (batch, channels * kernel, windows)."""
def khatri_rao(*args: Symbol, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The Kronecker product of matrices, column by column."""
def lamb_update_phase1(weight: Symbol | None = ..., grad: Symbol | None = ..., mean: Symbol | None = ..., var: Symbol | None = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-06, t: int = ..., bias_correction: bool | int | None = True, wd: float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The first half of step number `t` of LAMB: Adam's direction plus the weight decay."""
def lamb_update_phase2(weight: Symbol | None = ..., g: Symbol | None = ..., r1: Symbol | None = ..., r2: Symbol | None = ..., lr: float = ..., lower_bound: float | None = -1.0, upper_bound: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The second half of a step of LAMB: `weight - lr * r1 / r2 * g`."""
def linalg_det(A: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The determinant of each matrix."""
def linalg_extractdiag(A: Symbol | None = ..., offset: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A diagonal of each square matrix."""
def linalg_extracttrian(A: Symbol | None = ..., offset: int | None = 0, lower: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A triangle of each square matrix: the lower one, row by row, or the upper one, column by column."""
def linalg_gelqf(A: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Q with orthonormal rows, and then the lower triangular L for which `L @ Q` is A."""
def linalg_gemm(A: Symbol | None = ..., B: Symbol | None = ..., C: Symbol | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, alpha: float | None = 1.0, beta: float | None = 1.0, axis: int | None = -2, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`alpha * A @ B + beta * C`, where A and B may be transposed. The matrices' rows lie along `axis`."""
def linalg_gemm2(A: Symbol | None = ..., B: Symbol | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, alpha: float | None = 1.0, axis: int | None = -2, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`alpha * A @ B`, either of them transposed. The matrices' rows lie along `axis`."""
def linalg_inverse(A: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The inverse of each matrix."""
def linalg_makediag(A: Symbol | None = ..., offset: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Square matrices with the last axis on a diagonal."""
def linalg_maketrian(A: Symbol | None = ..., offset: int | None = 0, lower: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Square matrices with the last axis as a triangle; the inverse of `extracttrian`."""
def linalg_potrf(A: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., *, lower: bool | int | None = True, **kwargs: Any) -> Symbol:
    """The lower triangular L for which `L @ L.T` is A, which is symmetric and positive definite."""
def linalg_potri(A: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., *, lower: bool | int | None = True, **kwargs: Any) -> Symbol:
    """The inverse of `A @ A.T`, where A is a lower triangular factor such as `potrf` gives."""
def linalg_slogdet(A: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sign of each matrix's determinant, and the logarithm of its absolute value."""
def linalg_sumlogdiag(A: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum of the logarithms of each matrix's diagonal."""
def linalg_syrk(A: Symbol | None = ..., transpose: bool | int | None = False, alpha: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`alpha * A @ A.T`, or with `transpose`, `alpha * A.T @ A`."""
def linalg_trmm(A: Symbol | None = ..., B: Symbol | None = ..., transpose: bool | int | None = False, rightside: bool | int | None = False, lower: bool | int | None = True, alpha: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`alpha * A @ B`, or with `rightside`, `alpha * B @ A`, for a triangular A."""
def linalg_trsm(A: Symbol | None = ..., B: Symbol | None = ..., transpose: bool | int | None = False, rightside: bool | int | None = False, lower: bool | int | None = True, alpha: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The X for which `A @ X`, or with `rightside` `X @ A`, is `alpha * B`, for a triangular A."""
def log(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The natural logarithm."""
def log10(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The logarithm to base 10."""
def log1p(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`log(1 + x)`, exact near 0."""
def log2(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The logarithm to base 2."""
def log_softmax(data: Symbol | None = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The logarithm of the softmax, computed so that small probabilities keep their precision."""
def logical_not(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 where the value is 0, and 0 elsewhere."""
def make_loss(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Passes its input on, and gives every element the gradient 1."""
def max(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The greatest value over some axes."""
def max_axis(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The greatest value over some axes."""
def mean(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The mean over some axes."""
def min(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The least value over some axes."""
def min_axis(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The least value over some axes."""
def moments(data: Symbol | None = ..., axes: Sequence[int] | int | None = None, keepdims: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The mean and the variance over some axes."""
def mp_lamb_update_phase1(weight: Symbol | None = ..., grad: Symbol | None = ..., mean: Symbol | None = ..., var: Symbol | None = ..., weight32: Symbol | None = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-06, t: int = ..., bias_correction: bool | int | None = True, wd: float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lamb_update_phase1` on float32 states and `weight32`. The direction is float32 too."""
def mp_lamb_update_phase2(weight: Symbol | None = ..., g: Symbol | None = ..., r1: Symbol | None = ..., r2: Symbol | None = ..., weight32: Symbol | None = ..., lr: float = ..., lower_bound: float | None = -1.0, upper_bound: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`lamb_update_phase2` on `weight32`; the result has the dtype of `weight`."""
def mp_nag_mom_update(weight: Symbol | None = ..., grad: Symbol | None = ..., mom: Symbol | None = ..., weight32: Symbol | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`nag_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def mp_sgd_mom_update(weight: Symbol | None = ..., grad: Symbol | None = ..., mom: Symbol | None = ..., weight32: Symbol | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`sgd_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def mp_sgd_update(weight: Symbol | None = ..., grad: Symbol | None = ..., weight32: Symbol | None = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`sgd_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def multi_all_finite(*data: Symbol, init_output: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1 if no value of any input is infinite or NaN, and else 0."""
def multi_lars(lrs: Symbol | None = ..., weights_sum_sq: Symbol | None = ..., grads_sum_sq: Symbol | None = ..., wds: Symbol | None = ..., eta: float = ..., eps: float = ..., rescale_grad: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """LARS's rate for each layer: `lr * eta * |w| / (|g| + wd * |w| + eps)`, or `lr` where a norm is 0."""
def multi_mp_sgd_mom_update(*data: Symbol, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn."""
def multi_mp_sgd_update(*data: Symbol, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn."""
def multi_sgd_mom_update(*data: Symbol, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn."""
def multi_sgd_update(*data: Symbol, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn."""
def multi_sum_sq(*data: Symbol, num_arrays: int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum of the squares of each array, as a float32 vector."""
def nag_mom_update(weight: Symbol | None = ..., grad: Symbol | None = ..., mom: Symbol | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step with Nesterov's momentum, which looks ahead along the new velocity."""
def nanprod(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The product over some axes, in which NaN counts as 1."""
def nansum(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum over some axes, in which NaN counts as 0."""
def negative(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The value with its sign changed."""
def norm(data: Symbol | None = ..., ord: int | None = 2, axis: Sequence[int] | int | None = None, out_dtype: DTypeLike | None = None, keepdims: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The 1-norm or the 2-norm over some axes."""
def normal(loc: float | None = 0.0, scale: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
def one_hot(indices: Symbol | None = ..., depth: int = ..., on_value: float | None = 1.0, off_value: float | None = 0.0, dtype: DTypeLike | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """For each index a row of `depth` values: `on_value` at that index, and `off_value` elsewhere."""
def ones_like(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Ones in the shape and dtype of the input."""
def pad(data: Symbol | None = ..., mode: Literal['constant', 'edge', 'reflect'] | str = ..., pad_width: Sequence[int] | int = ..., constant_value: float | None = 0.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""
def pick(data: Symbol | None = ..., index: Symbol | None = ..., axis: int | None = -1, keepdims: bool | int | None = False, mode: Literal['clip', 'wrap'] | str | None = 'clip', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """From each line along an axis, the element at `index`."""
def preloaded_multi_mp_sgd_mom_update(*data: Symbol, momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn, and then lrs and wds."""
def preloaded_multi_mp_sgd_update(*data: Symbol, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn, and then lrs and wds."""
def preloaded_multi_sgd_mom_update(*data: Symbol, momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn, and then lrs and wds."""
def preloaded_multi_sgd_update(*data: Symbol, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn, and then lrs and wds."""
def prod(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The product over some axes."""
def radians(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Degrees as radians."""
def random_exponential(lam: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples of the exponential distribution with the rate `lam`. They fill `shape`."""
def random_gamma(alpha: float | None = 1.0, beta: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. They fill `shape`."""
def random_generalized_negative_binomial(mu: float | None = 1.0, alpha: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. They fill `shape`."""
def random_negative_binomial(k: int | None = 1, p: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. They fill `shape`."""
def random_normal(loc: float | None = 0.0, scale: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
def random_pdf_dirichlet(sample: Symbol | None = ..., alpha: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The density of the Dirichlet distribution. The last axis of both inputs is that of the categories."""
def random_pdf_exponential(sample: Symbol | None = ..., lam: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The density of the exponential distribution with the rate `lam`."""
def random_pdf_gamma(sample: Symbol | None = ..., alpha: Symbol | None = ..., beta: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The density of the gamma distribution. Unlike in the samplers, `beta` is a rate and not a scale."""
def random_pdf_generalized_negative_binomial(sample: Symbol | None = ..., mu: Symbol | None = ..., alpha: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The probability of each count, where counts have the mean `mu` and the dispersion `alpha`."""
def random_pdf_negative_binomial(sample: Symbol | None = ..., k: Symbol | None = ..., p: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The probability of each count of failures before the k-th success, which has the probability `p`."""
def random_pdf_normal(sample: Symbol | None = ..., mu: Symbol | None = ..., sigma: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The density of the normal distribution with the mean `mu` and the standard deviation `sigma`."""
def random_pdf_poisson(sample: Symbol | None = ..., lam: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The probability of each count of events that occur at the rate `lam`."""
def random_pdf_uniform(sample: Symbol | None = ..., low: Symbol | None = ..., high: Symbol | None = ..., is_log: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`1 / (high - low)`, for samples that are taken to lie in that range."""
def random_poisson(lam: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Counts of events that occur at the rate `lam`. They fill `shape`."""
def random_randint(low: int = ..., high: int = ..., shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Integers spread evenly from `low` up to, but without, `high`. They are int32 by default."""
def random_uniform(low: float | None = 0.0, high: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
def ravel_multi_index(data: Symbol | None = ..., shape: Sequence[int] | int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The flat index of each column of coordinates, in an array of `shape`."""
def rcbrt(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """One over the cube root."""
def reciprocal(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`1 / x`."""
def relu(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The value where it is positive, and 0 elsewhere."""
def repeat(data: Symbol | None = ..., repeats: int = ..., axis: int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Each element `repeats` times in a row, along an axis or else in the flattened input."""
def reset_arrays(*data: Symbol, num_arrays: int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Sets all the arrays to zero, in place. It has no output."""
def reshape(data: Symbol | None = ..., shape: Sequence[int] | int | None = (), reverse: bool | int | None = False, target_shape: Sequence[int] | int | None = (), keep_highest: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input in a new shape, where sizes below 1 are codes."""
def reshape_like(lhs: Symbol | None = ..., rhs: Symbol | None = ..., lhs_begin: int | None = None, lhs_end: int | None = None, rhs_begin: int | None = None, rhs_end: int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """lhs in the shape of rhs, or with just a range of its axes replaced by a range of those of rhs."""
def reverse(data: Symbol | None = ..., axis: Sequence[int] | int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with the order of its elements reversed along some axes."""
def rint(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The nearest whole number; halves go down."""
def rmsprop_update(weight: Symbol | None = ..., grad: Symbol | None = ..., n: Symbol | None = ..., lr: float = ..., gamma1: float | None = 0.95, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, clip_weights: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step of RMSProp: `weight - lr * grad / sqrt(n + epsilon)`, where `n` averages `grad ** 2`."""
def rmspropalex_update(weight: Symbol | None = ..., grad: Symbol | None = ..., n: Symbol | None = ..., g: Symbol | None = ..., delta: Symbol | None = ..., lr: float = ..., gamma1: float | None = 0.95, gamma2: float | None = 0.9, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, clip_weights: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step of Graves's RMSProp, which divides by the gradient's deviation and has the momentum `gamma2`."""
def round(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The nearest whole number; halves go away from 0."""
def rsqrt(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """One over the square root."""
def sample_exponential(lam: Symbol | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples of the exponential distribution with the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
def sample_gamma(alpha: Symbol | None = ..., beta: Symbol | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. The parameters are the arrays alpha and beta; each element gets `shape` samples."""
def sample_generalized_negative_binomial(mu: Symbol | None = ..., alpha: Symbol | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. The parameters are the arrays mu and alpha; each element gets `shape` samples."""
def sample_multinomial(data: Symbol | None = ..., shape: Sequence[int] | int | None = (), get_prob: bool | int | None = False, dtype: DTypeLike | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`shape` indices for each row of probabilities, and with `get_prob` their log-probabilities too."""
def sample_negative_binomial(k: Symbol | None = ..., p: Symbol | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. The parameters are the arrays k and p; each element gets `shape` samples."""
def sample_normal(mu: Symbol | None = ..., sigma: Symbol | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples of the normal distribution with a mean and a standard deviation. The parameters are the arrays mu and sigma; each element gets `shape` samples."""
def sample_poisson(lam: Symbol | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Counts of events that occur at the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
def sample_uniform(low: Symbol | None = ..., high: Symbol | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples spread evenly from `low` up to `high`. The parameters are the arrays low and high; each element gets `shape` samples."""
def scatter_nd(data: Symbol | None = ..., indices: Symbol | None = ..., shape: Sequence[int] | int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Zeros of a shape, with the data at `[indices[0], indices[1], ...]`. No place should come twice."""
def sgd_mom_update(weight: Symbol | None = ..., grad: Symbol | None = ..., mom: Symbol | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step along a velocity: `mom = momentum * mom - lr * (grad + wd * weight)`, then `weight + mom`."""
def sgd_update(weight: Symbol | None = ..., grad: Symbol | None = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step of gradient descent: `weight - lr * (grad + wd * weight)`."""
def shape_array(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The shape of the input, as int64."""
def shuffle(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with its first axis in random order."""
def sigmoid(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`1 / (1 + exp(-x))`."""
def sign(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """1, 0 or -1, by the sign."""
def signsgd_update(weight: Symbol | None = ..., grad: Symbol | None = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step of size `lr` against the gradient's sign, which neither rescaling nor clipping changes."""
def signum_update(weight: Symbol | None = ..., grad: Symbol | None = ..., mom: Symbol | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, wd_lh: float | None = 0.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """A step of size `lr` along the sign of a velocity. `wd_lh` shrinks the weight apart from that."""
def sin(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sine of radians."""
def sinh(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The hyperbolic sine."""
def size_array(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The number of elements of the input, as int64."""
def slice(data: Symbol | None = ..., begin: Sequence[int | None] | int = ..., end: Sequence[int | None] | int = ..., step: Sequence[int | None] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""
def slice_axis(data: Symbol | None = ..., axis: int = ..., begin: int = ..., end: int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The part from `begin` up to `end` of one axis."""
def slice_like(data: Symbol | None = ..., shape_like: Symbol | None = ..., axes: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The start of the input, as long as `shape_like` on the given axes, or on all."""
def smooth_l1(data: Symbol | None = ..., scalar: float | None = 1.0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`(scalar * x) ** 2 / 2` near 0, continued by straight lines of slope 1 and -1."""
def softmax(data: Symbol | None = ..., length: Symbol | None = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Turns scores into probabilities along an axis; with `use_length`, 0 from each row's `length` on."""
def softmax_cross_entropy(data: Symbol | None = ..., label: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum over the batch of `-log(softmax(data)[label])`, as an array of one value."""
def softmin(data: Symbol | None = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The softmax of the negated scores, so that the smallest is the most probable."""
def softsign(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """`x / (1 + |x|)`."""
def sort(data: Symbol | None = ..., axis: int | None = -1, is_ascend: bool | int | None = True, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The values in order along an axis."""
def space_to_depth(data: Symbol | None = ..., block_size: int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Smaller images, each block of pixels turned into the channels of one."""
def split(data: Symbol | None = ..., num_outputs: int = ..., axis: int | None = 1, squeeze_axis: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input cut into `num_outputs` equal parts along an axis."""
def sqrt(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The square root."""
def square(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The square."""
def squeeze(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input without the named axes of size 1, or without all such axes. One axis always remains."""
def stack(*data: Symbol, axis: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Inputs of one shape joined along a new axis."""
def stop_gradient(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Passes its input on, and lets no gradient back."""
def sum(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum over some axes."""
def sum_axis(data: Symbol | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The sum over some axes."""
def swapaxes(data: Symbol | None = ..., dim1: int | None = 0, dim2: int | None = 0, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with two axes exchanged."""
def take(a: Symbol | None = ..., indices: Symbol | None = ..., axis: int | None = 0, mode: Literal['clip', 'raise', 'wrap'] | str | None = 'clip', name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The slices of `a` at `indices` along an axis. `mode` says what becomes of an index outside it."""
def tan(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The tangent of radians."""
def tanh(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The hyperbolic tangent."""
def tile(data: Symbol | None = ..., reps: Sequence[int] | int = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The whole input `reps` times along each axis. The shorter of shape and `reps` gains leading 1s."""
def topk(data: Symbol | None = ..., axis: int | None = -1, k: int | None = 1, ret_typ: Literal['both', 'indices', 'mask', 'value'] | str | None = 'indices', is_ascend: bool | int | None = False, dtype: DTypeLike | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The `k` greatest elements along an axis, or with `is_ascend` the least; all if k is below 1."""
def transpose(data: Symbol | None = ..., axes: Sequence[int] | int | None = (), name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The input with its axes in the order `axes`, or else reversed."""
def trunc(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The whole part."""
def uniform(low: float | None = 0.0, high: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
def unravel_index(data: Symbol | None = ..., shape: Sequence[int] | int | None = None, name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """The coordinates of each flat index in an array of `shape`, along a new first axis."""
def where(condition: Symbol | None = ..., x: Symbol | None = ..., y: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """x where the condition is not 0, and y elsewhere. A condition with one axis chooses whole rows."""
def zeros_like(data: Symbol | None = ..., name: Any = ..., attr: Any = ..., out: Any = ..., **kwargs: Any) -> Symbol:
    """Zeros in the shape and dtype of the input."""
