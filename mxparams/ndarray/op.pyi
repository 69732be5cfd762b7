# Written by `make stubs` from the operators' declarations.
from collections.abc import Sequence
from typing import Any, Literal

from numpy.typing import DTypeLike

from mxparams.ndarray.ndarray import NDArray

def Activation(data: NDArray | None = ..., act_type: Literal['relu', 'sigmoid', 'softrelu', 'softsign', 'tanh'] | str = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Applies one of the usual nonlinear functions to each element."""
def BatchNorm(data: NDArray | None = ..., gamma: NDArray | None = ..., beta: NDArray | None = ..., moving_mean: NDArray | None = ..., moving_var: NDArray | None = ..., eps: float | None = 0.001, momentum: float | None = 0.9, fix_gamma: bool | int | None = True, use_global_stats: bool | int | None = False, output_mean_var: bool | int | None = False, axis: int | None = 1, cudnn_off: bool | int | None = False, min_calib_range: float | None = None, max_calib_range: float | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Standardizes each channel, then scales it by `gamma` (unless `fix_gamma`) and shifts it by `beta`."""
def BatchNorm_v1(data: NDArray | None = ..., gamma: NDArray | None = ..., beta: NDArray | None = ..., eps: float | None = 0.001, momentum: float | None = 0.9, fix_gamma: bool | int | None = True, use_global_stats: bool | int | None = False, output_mean_var: bool | int | None = False, out: Any = ..., name: Any = ..., *, moving_mean: NDArray | None = ..., moving_var: NDArray | None = ..., **kwargs: Any) -> Any:
    """The older `BatchNorm`, whose channels are on axis 1 and whose output "var" is the variance."""
def BilinearSampler(data: NDArray | None = ..., grid: NDArray | None = ..., cudnn_off: bool | int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Reads each image at the points of its `grid`, interpolating between the four nearest pixels."""
def BlockGrad(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Passes its input on, and lets no gradient back."""
def CTCLoss(data: NDArray | None = ..., label: NDArray | None = ..., data_lengths: NDArray | None = ..., label_lengths: NDArray | None = ..., use_data_lengths: bool | int | None = False, use_label_lengths: bool | int | None = False, blank_label: Literal['first', 'last'] | str | None = 'first', out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
def Cast(data: NDArray | None = ..., dtype: DTypeLike = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input in another dtype."""
def Concat(*data: NDArray, dim: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inputs joined along the axis `dim`."""
def Convolution(data: NDArray | None = ..., weight: NDArray | None = ..., bias: NDArray | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 1024, no_bias: bool | int | None = False, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | str | None = None, cudnn_off: bool | int | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | str | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Slides `num_filter` filters over data with one to three spatial axes, and adds `bias`."""
def Convolution_v1(data: NDArray | None = ..., weight: NDArray | None = ..., bias: NDArray | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 1024, no_bias: bool | int | None = False, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | str | None = None, cudnn_off: bool | int | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | str | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The name of `Convolution` in some old networks."""
def Correlation(data1: NDArray | None = ..., data2: NDArray | None = ..., kernel_size: int | None = 1, max_displacement: int | None = 1, stride1: int | None = 1, stride2: int | None = 1, pad_size: int | None = 0, is_multiply: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Compares patches of two images, with an output channel for each displacement of the second."""
def Crop(*data: NDArray, offset: Sequence[int] | int | None = (0, 0), h_w: Sequence[int] | int | None = (0, 0), center_crop: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A window of a batch of images, of size `h_w` or that of a second input, at `offset` or centred."""
def Custom(*data: NDArray, op_type: object = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Runs the operator that was registered as `op_type`. All further options go to its `CustomOpProp`."""
def Deconvolution(data: NDArray | None = ..., weight: NDArray | None = ..., bias: NDArray | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), adj: Sequence[int] | int | None = (), target_shape: Sequence[int] | int | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 512, no_bias: bool | int | None = True, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | str | None = None, cudnn_off: bool | int | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | str | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The transpose of a convolution: each input value adds its filters to a larger output."""
def Dropout(data: NDArray | None = ..., p: float | None = 0.5, mode: Literal['always', 'training'] | str | None = 'training', axes: Sequence[int] | int | None = (), cudnn_off: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """In training, zeroes each element with probability `p` and scales the others to keep the mean."""
def ElementWiseSum(*args: NDArray, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum of any number of arrays of one shape."""
def Embedding(data: NDArray | None = ..., weight: NDArray | None = ..., input_dim: int = ..., output_dim: int = ..., dtype: DTypeLike | None = ..., sparse_grad: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Looks up a row of `weight` for each index in `data`. An index out of range gets the nearest row."""
def Flatten(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input as a matrix, with all axes but the first merged."""
def FullyConnected(data: NDArray | None = ..., weight: NDArray | None = ..., bias: NDArray | None = ..., num_hidden: int = ..., no_bias: bool | int | None = False, flatten: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Computes `data @ weight.T + bias`, on all axes but the first or, without `flatten`, on the last."""
def GridGenerator(data: NDArray | None = ..., transform_type: Literal['affine', 'warp'] | str = ..., target_shape: Sequence[int] | int | None = (0, 0), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Makes grids for `BilinearSampler`: from affine matrices (batch, 6), or from a flow in pixels."""
def GroupNorm(data: NDArray | None = ..., gamma: NDArray | None = ..., beta: NDArray | None = ..., num_groups: int | None = 1, eps: float | None = 1e-05, output_mean_var: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Standardizes each group of channels of each sample, with a `gamma` and a `beta` for each group."""
def IdentityAttachKLSparseReg(data: NDArray | None = ..., sparseness_target: float | None = 0.1, penalty: float | None = 0.001, momentum: float | None = 0.9, out: Any = ..., name: Any = ..., *, moving_avg: NDArray | None = ..., **kwargs: Any) -> NDArray:
    """Passes sigmoid activations on, and adds a gradient that draws each unit's mean to a target."""
def InstanceNorm(data: NDArray | None = ..., gamma: NDArray | None = ..., beta: NDArray | None = ..., eps: float | None = 0.001, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Standardizes each channel of each sample, with a `gamma` and a `beta` for each channel."""
def L2Normalization(data: NDArray | None = ..., eps: float | None = 1e-10, mode: Literal['channel', 'instance', 'spatial'] | str | None = 'instance', out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Scales to length 1 each sample ("instance"), position ("channel") or channel's map ("spatial")."""
def LRN(data: NDArray | None = ..., alpha: float | None = 0.0001, beta: float | None = 0.75, knorm: float | None = 2.0, nsize: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Divides by `(knorm + alpha * m) ** beta`, where m is the mean square over `nsize` nearby channels."""
def LayerNorm(data: NDArray | None = ..., gamma: NDArray | None = ..., beta: NDArray | None = ..., axis: int | None = -1, eps: float | None = 1e-05, output_mean_var: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Standardizes along one axis, which has a `gamma` and a `beta` for each of its positions."""
def LeakyReLU(data: NDArray | None = ..., gamma: NDArray | None = ..., act_type: Literal['elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'] | str | None = 'leaky', slope: float | None = 0.25, lower_bound: float | None = 0.125, upper_bound: float | None = 0.334, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Applies a rectifier that lets something of the negative values through."""
def LinearRegressionOutput(data: NDArray | None = ..., label: NDArray | None = ..., grad_scale: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Passes `data` on, with the gradient of half its squared distance from `label`."""
def LogisticRegressionOutput(data: NDArray | None = ..., label: NDArray | None = ..., grad_scale: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Gives the sigmoid of `data`, with the gradient of the binary cross-entropy with `label`."""
def MAERegressionOutput(data: NDArray | None = ..., label: NDArray | None = ..., grad_scale: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Passes `data` on, with the gradient of its absolute distance from `label`."""
def MakeLoss(data: NDArray | None = ..., grad_scale: float | None = 1.0, valid_thresh: float | None = 0.0, normalization: Literal['null', 'batch', 'valid'] | str | None = 'null', out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Passes its input on, and gives every element the gradient `grad_scale / divisor`."""
def Pad(data: NDArray | None = ..., mode: Literal['constant', 'edge', 'reflect'] | str = ..., pad_width: Sequence[int] | int = ..., constant_value: float | None = 0.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""
def Pooling(data: NDArray | None = ..., kernel: Sequence[int] | int | None = (), pool_type: Literal['avg', 'lp', 'max', 'sum'] | str | None = 'max', global_pool: bool | int | None = False, cudnn_off: bool | int | None = False, pooling_convention: Literal['full', 'same', 'valid'] | str | None = 'valid', stride: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), p_value: int | None = None, count_include_pad: bool | int | None = None, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', 'NWC'] | str | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Reduces each window to its maximum, mean, sum or `p_value`-norm; `global_pool` takes all of the image."""
def Pooling_v1(data: NDArray | None = ..., kernel: Sequence[int] | int | None = (), pool_type: Literal['avg', 'max', 'sum'] | str | None = 'max', global_pool: bool | int | None = False, pooling_convention: Literal['full', 'valid'] | str | None = 'valid', stride: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The older `Pooling`: its padding holds zeros, and an average always divides by the kernel's size."""
def RNN(data: NDArray | None = ..., parameters: NDArray | None = ..., state: NDArray | None = ..., state_cell: NDArray | None = ..., sequence_length: NDArray | None = ..., state_size: int = ..., num_layers: int = ..., bidirectional: bool | int | None = False, mode: Literal['gru', 'lstm', 'rnn_relu', 'rnn_tanh'] | str = ..., p: float | None = 0.0, state_outputs: bool | int | None = False, projection_size: int | None = None, lstm_state_clip_min: float | None = None, lstm_state_clip_max: float | None = None, lstm_state_clip_nan: bool | int | None = False, use_sequence_length: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Runs `num_layers` recurrent layers over data of (time, batch, features), with dropout `p` between them."""
def ROIPooling(data: NDArray | None = ..., rois: NDArray | None = ..., pooled_size: Sequence[int] | int = ..., spatial_scale: float = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Cuts each region into `pooled_size` bins, and takes each bin's maximum."""
def Reshape(data: NDArray | None = ..., shape: Sequence[int] | int | None = (), reverse: bool | int | None = False, target_shape: Sequence[int] | int | None = (), keep_highest: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input in a new shape, where sizes below 1 are codes."""
def SVMOutput(data: NDArray | None = ..., label: NDArray | None = ..., margin: float | None = 1.0, regularization_coefficient: float | None = 1.0, use_linear: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Passes scores on, with the gradient of a one-against-all hinge loss: squared, unless `use_linear`."""
def SequenceLast(data: NDArray | None = ..., sequence_length: NDArray | None = ..., use_sequence_length: bool | int | None = False, axis: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The last step of each sequence. A sequence of length 0 gives the last step of its padding."""
def SequenceMask(data: NDArray | None = ..., sequence_length: NDArray | None = ..., use_sequence_length: bool | int | None = False, value: float | None = 0.0, axis: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with `value` at all steps past the end of each sequence."""
def SequenceReverse(data: NDArray | None = ..., sequence_length: NDArray | None = ..., use_sequence_length: bool | int | None = False, axis: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Each sequence backwards, with its padding left where it is."""
def SliceChannel(data: NDArray | None = ..., num_outputs: int = ..., axis: int | None = 1, squeeze_axis: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """The input cut into `num_outputs` equal parts along an axis."""
def Softmax(data: NDArray | None = ..., label: NDArray | None = ..., grad_scale: float | None = 1.0, ignore_label: float | None = -1.0, multi_output: bool | int | None = False, use_ignore: bool | int | None = False, preserve_shape: bool | int | None = False, normalization: Literal['batch', 'null', 'valid'] | str | None = 'null', out_grad: bool | int | None = False, smooth_alpha: float | None = 0.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
def SoftmaxActivation(data: NDArray | None = ..., mode: Literal['channel', 'instance'] | str | None = 'instance', out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The softmax along the last axis ("instance"), or across the channels at each position ("channel")."""
def SoftmaxOutput(data: NDArray | None = ..., label: NDArray | None = ..., grad_scale: float | None = 1.0, ignore_label: float | None = -1.0, multi_output: bool | int | None = False, use_ignore: bool | int | None = False, preserve_shape: bool | int | None = False, normalization: Literal['batch', 'null', 'valid'] | str | None = 'null', out_grad: bool | int | None = False, smooth_alpha: float | None = 0.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
def SpatialTransformer(data: NDArray | None = ..., loc: NDArray | None = ..., target_shape: Sequence[int] | int | None = (0, 0), transform_type: Literal['affine'] | str = ..., sampler_type: Literal['bilinear'] | str = ..., cudnn_off: bool | int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Resamples each image to `target_shape` under its affine matrix in `loc`, which is (batch, 6)."""
def SwapAxis(data: NDArray | None = ..., dim1: int | None = 0, dim2: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with two axes exchanged."""
def UpSampling(*data: NDArray, scale: int = ..., num_filter: int | None = 0, sample_type: Literal['bilinear', 'nearest'] | str = ..., multi_input_mode: Literal['concat', 'sum'] | str | None = 'concat', workspace: int | None = 512, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Enlarges images `scale` times: by repeating pixels, or ("bilinear") with a filter for each channel."""
def abs(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The absolute value."""
def adam_update(weight: NDArray | None = ..., grad: NDArray | None = ..., mean: NDArray | None = ..., var: NDArray | None = ..., lr: float = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step of Adam. The caller folds the correction for the averages' bias into `lr`."""
def add_n(*args: NDArray, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum of any number of arrays of one shape."""
def all_finite(data: NDArray | None = ..., init_output: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 if no value is infinite or NaN, and else 0."""
def amp_cast(data: NDArray | None = ..., dtype: DTypeLike = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The cast of automatic mixed precision: it converts float16 and float32, and leaves other dtypes."""
def amp_multicast(*data: NDArray, cast_narrow: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Gives all float16 and float32 inputs the wider of their dtypes, or with `cast_narrow` the narrower."""
def arccos(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse cosine."""
def arccosh(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse hyperbolic cosine."""
def arcsin(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse sine."""
def arcsinh(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse hyperbolic sine."""
def arctan(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse tangent."""
def arctanh(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse hyperbolic tangent."""
def argmax(data: NDArray | None = ..., axis: int | None = None, keepdims: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The index of the greatest element along an axis, or else in the flattened input."""
def argmax_channel(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The index of the greatest element along axis 1."""
def argmin(data: NDArray | None = ..., axis: int | None = None, keepdims: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The index of the least element along an axis, or else in the flattened input."""
def argsort(data: NDArray | None = ..., axis: int | None = -1, is_ascend: bool | int | None = True, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The indices that put the values in order along an axis."""
def batch_dot(lhs: NDArray | None = ..., rhs: NDArray | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, forward_stype: Literal['csr', 'default', 'row_sparse'] | str | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The products of corresponding matrices, which are the last two of at least three axes."""
def batch_take(a: NDArray | None = ..., indices: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """From each row of `a`, the element at `indices`, which are clipped."""
def broadcast_add(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs + rhs`, with broadcasting."""
def broadcast_axes(data: NDArray | None = ..., axis: Sequence[int] | int | None = (), size: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with the named axes, of size 1, stretched to `size`."""
def broadcast_axis(data: NDArray | None = ..., axis: Sequence[int] | int | None = (), size: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with the named axes, of size 1, stretched to `size`."""
def broadcast_div(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs / rhs`, with broadcasting."""
def broadcast_equal(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where `lhs == rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_greater(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where `lhs > rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_greater_equal(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where `lhs >= rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_hypot(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`sqrt(lhs ** 2 + rhs ** 2)`, with broadcasting."""
def broadcast_lesser(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where `lhs < rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_lesser_equal(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where `lhs <= rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_like(lhs: NDArray | None = ..., rhs: NDArray | None = ..., lhs_axes: Sequence[int] | int | None = None, rhs_axes: Sequence[int] | int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """lhs stretched to the shape of rhs, or just its `lhs_axes` to the sizes of `rhs_axes`."""
def broadcast_logical_and(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where neither lhs nor rhs is 0, and 0 elsewhere, with broadcasting."""
def broadcast_logical_or(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where lhs or rhs is not 0, and 0 elsewhere, with broadcasting."""
def broadcast_logical_xor(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where just one of lhs and rhs is 0, and 0 elsewhere, with broadcasting."""
def broadcast_maximum(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The greater of lhs and rhs, with broadcasting."""
def broadcast_minimum(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The lesser of lhs and rhs, with broadcasting."""
def broadcast_minus(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs - rhs`, with broadcasting."""
def broadcast_mod(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The remainder of `lhs / rhs` with the sign of rhs, or 0 where rhs is 0, with broadcasting."""
def broadcast_mul(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs * rhs`, with broadcasting."""
def broadcast_not_equal(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where `lhs != rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_plus(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs + rhs`, with broadcasting."""
def broadcast_power(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs ** rhs`, with broadcasting."""
def broadcast_sub(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs - rhs`, with broadcasting."""
def broadcast_to(data: NDArray | None = ..., shape: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with axes of size 1 stretched to `shape`, where a 0 keeps a size."""
def cast(data: NDArray | None = ..., dtype: DTypeLike = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input in another dtype."""
def cast_storage(data: NDArray | None = ..., stype: Literal['csr', 'default', 'row_sparse'] | str = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A copy with another kind of storage."""
def cbrt(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The cube root."""
def ceil(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The nearest whole number at or above."""
def choose_element_0index(data: NDArray | None = ..., index: NDArray | None = ..., axis: int | None = -1, keepdims: bool | int | None = False, mode: Literal['clip', 'wrap'] | str | None = 'clip', out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """From each line along an axis, the element at `index`."""
def clip(data: NDArray | None = ..., a_min: float = ..., a_max: float = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The values limited to the range from `a_min` to `a_max`."""
def col2im(data: NDArray | None = ..., output_size: Sequence[int] | int = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Adds columns, as `im2col` makes them, back onto images of `output_size`."""
def concat(*data: NDArray, dim: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inputs joined along the axis `dim`."""
def cos(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The cosine of radians."""
def cosh(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The hyperbolic cosine."""
def crop(data: NDArray | None = ..., begin: Sequence[int | None] | int = ..., end: Sequence[int | None] | int = ..., step: Sequence[int | None] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""
def ctc_loss(data: NDArray | None = ..., label: NDArray | None = ..., data_lengths: NDArray | None = ..., label_lengths: NDArray | None = ..., use_data_lengths: bool | int | None = False, use_label_lengths: bool | int | None = False, blank_label: Literal['first', 'last'] | str | None = 'first', out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
def cumsum(a: NDArray | None = ..., axis: int | None = None, dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The running sum along an axis, or over all elements in order."""
def degrees(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Radians as degrees."""
def depth_to_space(data: NDArray | None = ..., block_size: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Images with fewer channels, each pixel grown into a block made of what were its channels."""
def diag(data: NDArray | None = ..., k: int | None = 0, axis1: int | None = 0, axis2: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The k-th diagonal of the matrices in `axis1` and `axis2`. A vector becomes a matrix instead."""
def dot(lhs: NDArray | None = ..., rhs: NDArray | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, forward_stype: Literal['csr', 'default', 'row_sparse'] | str | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Products summed over the last axis of lhs and the first of rhs; transposing picks the other end."""
def elemwise_add(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs + rhs`, for arrays of one shape."""
def elemwise_div(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs / rhs`, for arrays of one shape."""
def elemwise_mul(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs * rhs`, for arrays of one shape."""
def elemwise_sub(lhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lhs - rhs`, for arrays of one shape."""
def erf(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The error function."""
def erfinv(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse of the error function."""
def exp(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The exponential function."""
def expand_dims(data: NDArray | None = ..., axis: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with a new axis of size 1."""
def expm1(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`exp(x) - 1`, exact near 0."""
def fill_element_0index(lhs: NDArray | None = ..., mhs: NDArray | None = ..., rhs: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The matrix lhs, with `mhs[i]` at the column `rhs[i]` of each row i."""
def fix(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The nearest whole number towards 0."""
def flatten(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input as a matrix, with all axes but the first merged."""
def flip(data: NDArray | None = ..., axis: Sequence[int] | int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with the order of its elements reversed along some axes."""
def floor(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The nearest whole number at or below."""
def ftml_update(weight: NDArray | None = ..., grad: NDArray | None = ..., d: NDArray | None = ..., v: NDArray | None = ..., z: NDArray | None = ..., lr: float = ..., beta1: float | None = 0.6, beta2: float | None = 0.999, epsilon: float | None = 1e-08, t: int = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_grad: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Step number `t` of Follow the Moving Leader."""
def ftrl_update(weight: NDArray | None = ..., grad: NDArray | None = ..., z: NDArray | None = ..., n: NDArray | None = ..., lr: float = ..., lamda1: float | None = 0.01, beta: float | None = 1.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step of Follow the Regularized Leader. A weight whose `z` is within `lamda1` of 0 becomes 0."""
def gamma(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The gamma function."""
def gammaln(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The logarithm of the gamma function's absolute value."""
def gather_nd(data: NDArray | None = ..., indices: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`data[indices[0], indices[1], ...]`."""
def hard_sigmoid(data: NDArray | None = ..., alpha: float | None = 0.2, beta: float | None = 0.5, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`alpha * x + beta`, limited to the range from 0 to 1."""
def identity(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A copy of the input."""
def im2col(data: NDArray | None = ..., kernel: Sequence[int] | int = ..., stride: Sequence[int] | int | None = (), dilate: Sequence[int] | int | None = (), pad: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Lays each window of the images out as a column: (batch, channels * kernel, windows)."""
def khatri_rao(*args: NDArray, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The Kronecker product of matrices, column by column."""
def lamb_update_phase1(weight: NDArray | None = ..., grad: NDArray | None = ..., mean: NDArray | None = ..., var: NDArray | None = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-06, t: int = ..., bias_correction: bool | int | None = True, wd: float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The first half of step number `t` of LAMB: Adam's direction plus the weight decay."""
def lamb_update_phase2(weight: NDArray | None = ..., g: NDArray | None = ..., r1: NDArray | None = ..., r2: NDArray | None = ..., lr: float = ..., lower_bound: float | None = -1.0, upper_bound: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The second half of a step of LAMB: `weight - lr * r1 / r2 * g`."""
def linalg_det(A: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """The determinant of each matrix."""
def linalg_extractdiag(A: NDArray | None = ..., offset: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A diagonal of each square matrix."""
def linalg_extracttrian(A: NDArray | None = ..., offset: int | None = 0, lower: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A triangle of each square matrix: the lower one, row by row, or the upper one, column by column."""
def linalg_gelqf(A: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Q with orthonormal rows, and then the lower triangular L for which `L @ Q` is A."""
def linalg_gemm(A: NDArray | None = ..., B: NDArray | None = ..., C: NDArray | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, alpha: float | None = 1.0, beta: float | None = 1.0, axis: int | None = -2, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`alpha * A @ B + beta * C`, where A and B may be transposed. The matrices' rows lie along `axis`."""
def linalg_gemm2(A: NDArray | None = ..., B: NDArray | None = ..., transpose_a: bool | int | None = False, transpose_b: bool | int | None = False, alpha: float | None = 1.0, axis: int | None = -2, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`alpha * A @ B`, either of them transposed. The matrices' rows lie along `axis`."""
def linalg_inverse(A: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inverse of each matrix."""
def linalg_makediag(A: NDArray | None = ..., offset: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Square matrices with the last axis on a diagonal."""
def linalg_maketrian(A: NDArray | None = ..., offset: int | None = 0, lower: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Square matrices with the last axis as a triangle; the inverse of `extracttrian`."""
def linalg_potrf(A: NDArray | None = ..., out: Any = ..., name: Any = ..., *, lower: bool | int | None = True, **kwargs: Any) -> NDArray:
    """The lower triangular L for which `L @ L.T` is A, which is symmetric and positive definite."""
def linalg_potri(A: NDArray | None = ..., out: Any = ..., name: Any = ..., *, lower: bool | int | None = True, **kwargs: Any) -> NDArray:
    """The inverse of `A @ A.T`, where A is a lower triangular factor such as `potrf` gives."""
def linalg_slogdet(A: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """The sign of each matrix's determinant, and the logarithm of its absolute value."""
def linalg_sumlogdiag(A: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum of the logarithms of each matrix's diagonal."""
def linalg_syrk(A: NDArray | None = ..., transpose: bool | int | None = False, alpha: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`alpha * A @ A.T`, or with `transpose`, `alpha * A.T @ A`."""
def linalg_trmm(A: NDArray | None = ..., B: NDArray | None = ..., transpose: bool | int | None = False, rightside: bool | int | None = False, lower: bool | int | None = True, alpha: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`alpha * A @ B`, or with `rightside`, `alpha * B @ A`, for a triangular A."""
def linalg_trsm(A: NDArray | None = ..., B: NDArray | None = ..., transpose: bool | int | None = False, rightside: bool | int | None = False, lower: bool | int | None = True, alpha: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The X for which `A @ X`, or with `rightside` `X @ A`, is `alpha * B`, for a triangular A."""
def log(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The natural logarithm."""
def log10(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The logarithm to base 10."""
def log1p(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`log(1 + x)`, exact near 0."""
def log2(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The logarithm to base 2."""
def log_softmax(data: NDArray | None = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The logarithm of the softmax, computed so that small probabilities keep their precision."""
def logical_not(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 where the value is 0, and 0 elsewhere."""
def make_loss(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Passes its input on, and gives every element the gradient 1."""
def max(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The greatest value over some axes."""
def max_axis(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The greatest value over some axes."""
def mean(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The mean over some axes."""
def min(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The least value over some axes."""
def min_axis(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The least value over some axes."""
def moments(data: NDArray | None = ..., axes: Sequence[int] | int | None = None, keepdims: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """The mean and the variance over some axes."""
def mp_lamb_update_phase1(weight: NDArray | None = ..., grad: NDArray | None = ..., mean: NDArray | None = ..., var: NDArray | None = ..., weight32: NDArray | None = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-06, t: int = ..., bias_correction: bool | int | None = True, wd: float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lamb_update_phase1` on float32 states and `weight32`. The direction is float32 too."""
def mp_lamb_update_phase2(weight: NDArray | None = ..., g: NDArray | None = ..., r1: NDArray | None = ..., r2: NDArray | None = ..., weight32: NDArray | None = ..., lr: float = ..., lower_bound: float | None = -1.0, upper_bound: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`lamb_update_phase2` on `weight32`; the result has the dtype of `weight`."""
def mp_nag_mom_update(weight: NDArray | None = ..., grad: NDArray | None = ..., mom: NDArray | None = ..., weight32: NDArray | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`nag_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def mp_sgd_mom_update(weight: NDArray | None = ..., grad: NDArray | None = ..., mom: NDArray | None = ..., weight32: NDArray | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`sgd_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def mp_sgd_update(weight: NDArray | None = ..., grad: NDArray | None = ..., weight32: NDArray | None = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`sgd_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def multi_all_finite(*data: NDArray, init_output: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 if no value of any input is infinite or NaN, and else 0."""
def multi_lars(lrs: NDArray | None = ..., weights_sum_sq: NDArray | None = ..., grads_sum_sq: NDArray | None = ..., wds: NDArray | None = ..., eta: float = ..., eps: float = ..., rescale_grad: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """LARS's rate for each layer: `lr * eta * |w| / (|g| + wd * |w| + eps)`, or `lr` where a norm is 0."""
def multi_mp_sgd_mom_update(*data: NDArray, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn."""
def multi_mp_sgd_update(*data: NDArray, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn."""
def multi_sgd_mom_update(*data: NDArray, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn."""
def multi_sgd_update(*data: NDArray, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn."""
def multi_sum_sq(*data: NDArray, num_arrays: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum of the squares of each array, as a float32 vector."""
def nag_mom_update(weight: NDArray | None = ..., grad: NDArray | None = ..., mom: NDArray | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step with Nesterov's momentum, which looks ahead along the new velocity."""
def nanprod(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The product over some axes, in which NaN counts as 1."""
def nansum(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum over some axes, in which NaN counts as 0."""
def negative(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The value with its sign changed."""
def norm(data: NDArray | None = ..., ord: int | None = 2, axis: Sequence[int] | int | None = None, out_dtype: DTypeLike | None = None, keepdims: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The 1-norm or the 2-norm over some axes."""
def normal(loc: float | None = 0.0, scale: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
def one_hot(indices: NDArray | None = ..., depth: int = ..., on_value: float | None = 1.0, off_value: float | None = 0.0, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """For each index a row of `depth` values: `on_value` at that index, and `off_value` elsewhere."""
def ones_like(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Ones in the shape and dtype of the input."""
def pad(data: NDArray | None = ..., mode: Literal['constant', 'edge', 'reflect'] | str = ..., pad_width: Sequence[int] | int = ..., constant_value: float | None = 0.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""
def pick(data: NDArray | None = ..., index: NDArray | None = ..., axis: int | None = -1, keepdims: bool | int | None = False, mode: Literal['clip', 'wrap'] | str | None = 'clip', out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """From each line along an axis, the element at `index`."""
def preloaded_multi_mp_sgd_mom_update(*data: NDArray, momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn, and then lrs and wds."""
def preloaded_multi_mp_sgd_update(*data: NDArray, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn, and then lrs and wds."""
def preloaded_multi_sgd_mom_update(*data: NDArray, momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn, and then lrs and wds."""
def preloaded_multi_sgd_update(*data: NDArray, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn, and then lrs and wds."""
def prod(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The product over some axes."""
def radians(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Degrees as radians."""
def random_exponential(lam: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples of the exponential distribution with the rate `lam`. They fill `shape`."""
def random_gamma(alpha: float | None = 1.0, beta: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. They fill `shape`."""
def random_generalized_negative_binomial(mu: float | None = 1.0, alpha: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. They fill `shape`."""
def random_negative_binomial(k: int | None = 1, p: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. They fill `shape`."""
def random_normal(loc: float | None = 0.0, scale: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
def random_pdf_dirichlet(sample: NDArray | None = ..., alpha: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The density of the Dirichlet distribution. The last axis of both inputs is that of the categories."""
def random_pdf_exponential(sample: NDArray | None = ..., lam: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The density of the exponential distribution with the rate `lam`."""
def random_pdf_gamma(sample: NDArray | None = ..., alpha: NDArray | None = ..., beta: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The density of the gamma distribution. Unlike in the samplers, `beta` is a rate and not a scale."""
def random_pdf_generalized_negative_binomial(sample: NDArray | None = ..., mu: NDArray | None = ..., alpha: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The probability of each count, where counts have the mean `mu` and the dispersion `alpha`."""
def random_pdf_negative_binomial(sample: NDArray | None = ..., k: NDArray | None = ..., p: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The probability of each count of failures before the k-th success, which has the probability `p`."""
def random_pdf_normal(sample: NDArray | None = ..., mu: NDArray | None = ..., sigma: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The density of the normal distribution with the mean `mu` and the standard deviation `sigma`."""
def random_pdf_poisson(sample: NDArray | None = ..., lam: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The probability of each count of events that occur at the rate `lam`."""
def random_pdf_uniform(sample: NDArray | None = ..., low: NDArray | None = ..., high: NDArray | None = ..., is_log: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`1 / (high - low)`, for samples that are taken to lie in that range."""
def random_poisson(lam: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Counts of events that occur at the rate `lam`. They fill `shape`."""
def random_randint(low: int = ..., high: int = ..., shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Integers spread evenly from `low` up to, but without, `high`. They are int32 by default."""
def random_uniform(low: float | None = 0.0, high: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
def ravel_multi_index(data: NDArray | None = ..., shape: Sequence[int] | int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The flat index of each column of coordinates, in an array of `shape`."""
def rcbrt(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """One over the cube root."""
def reciprocal(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`1 / x`."""
def relu(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The value where it is positive, and 0 elsewhere."""
def repeat(data: NDArray | None = ..., repeats: int = ..., axis: int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Each element `repeats` times in a row, along an axis or else in the flattened input."""
def reset_arrays(*data: NDArray, num_arrays: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Sets all the arrays to zero, in place. It has no output."""
def reshape(data: NDArray | None = ..., shape: Sequence[int] | int | None = (), reverse: bool | int | None = False, target_shape: Sequence[int] | int | None = (), keep_highest: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input in a new shape, where sizes below 1 are codes."""
def reshape_like(lhs: NDArray | None = ..., rhs: NDArray | None = ..., lhs_begin: int | None = None, lhs_end: int | None = None, rhs_begin: int | None = None, rhs_end: int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """lhs in the shape of rhs, or with just a range of its axes replaced by a range of those of rhs."""
def reverse(data: NDArray | None = ..., axis: Sequence[int] | int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with the order of its elements reversed along some axes."""
def rint(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The nearest whole number; halves go down."""
def rmsprop_update(weight: NDArray | None = ..., grad: NDArray | None = ..., n: NDArray | None = ..., lr: float = ..., gamma1: float | None = 0.95, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, clip_weights: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step of RMSProp: `weight - lr * grad / sqrt(n + epsilon)`, where `n` averages `grad ** 2`."""
def rmspropalex_update(weight: NDArray | None = ..., grad: NDArray | None = ..., n: NDArray | None = ..., g: NDArray | None = ..., delta: NDArray | None = ..., lr: float = ..., gamma1: float | None = 0.95, gamma2: float | None = 0.9, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, clip_weights: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step of Graves's RMSProp, which divides by the gradient's deviation and has the momentum `gamma2`."""
def round(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The nearest whole number; halves go away from 0."""
def rsqrt(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """One over the square root."""
def sample_exponential(lam: NDArray | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples of the exponential distribution with the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
def sample_gamma(alpha: NDArray | None = ..., beta: NDArray | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. The parameters are the arrays alpha and beta; each element gets `shape` samples."""
def sample_generalized_negative_binomial(mu: NDArray | None = ..., alpha: NDArray | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. The parameters are the arrays mu and alpha; each element gets `shape` samples."""
def sample_multinomial(data: NDArray | None = ..., shape: Sequence[int] | int | None = (), get_prob: bool | int | None = False, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`shape` indices for each row of probabilities, and with `get_prob` their log-probabilities too."""
def sample_negative_binomial(k: NDArray | None = ..., p: NDArray | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. The parameters are the arrays k and p; each element gets `shape` samples."""
def sample_normal(mu: NDArray | None = ..., sigma: NDArray | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples of the normal distribution with a mean and a standard deviation. The parameters are the arrays mu and sigma; each element gets `shape` samples."""
def sample_poisson(lam: NDArray | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Counts of events that occur at the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
def sample_uniform(low: NDArray | None = ..., high: NDArray | None = ..., shape: Sequence[int] | int | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples spread evenly from `low` up to `high`. The parameters are the arrays low and high; each element gets `shape` samples."""
def scatter_nd(data: NDArray | None = ..., indices: NDArray | None = ..., shape: Sequence[int] | int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Zeros of a shape, with the data at `[indices[0], indices[1], ...]`. No place should come twice."""
def sgd_mom_update(weight: NDArray | None = ..., grad: NDArray | None = ..., mom: NDArray | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step along a velocity: `mom = momentum * mom - lr * (grad + wd * weight)`, then `weight + mom`."""
def sgd_update(weight: NDArray | None = ..., grad: NDArray | None = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step of gradient descent: `weight - lr * (grad + wd * weight)`."""
def shape_array(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The shape of the input, as int64."""
def shuffle(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with its first axis in random order."""
def sigmoid(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`1 / (1 + exp(-x))`."""
def sign(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1, 0 or -1, by the sign."""
def signsgd_update(weight: NDArray | None = ..., grad: NDArray | None = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step of size `lr` against the gradient's sign, which neither rescaling nor clipping changes."""
def signum_update(weight: NDArray | None = ..., grad: NDArray | None = ..., mom: NDArray | None = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, wd_lh: float | None = 0.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A step of size `lr` along the sign of a velocity. `wd_lh` shrinks the weight apart from that."""
def sin(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sine of radians."""
def sinh(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The hyperbolic sine."""
def size_array(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The number of elements of the input, as int64."""
def slice(data: NDArray | None = ..., begin: Sequence[int | None] | int = ..., end: Sequence[int | None] | int = ..., step: Sequence[int | None] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""
def slice_axis(data: NDArray | None = ..., axis: int = ..., begin: int = ..., end: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The part from `begin` up to `end` of one axis."""
def slice_like(data: NDArray | None = ..., shape_like: NDArray | None = ..., axes: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The start of the input, as long as `shape_like` on the given axes, or on all."""
def smooth_l1(data: NDArray | None = ..., scalar: float | None = 1.0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`(scalar * x) ** 2 / 2` near 0, continued by straight lines of slope 1 and -1."""
def softmax(data: NDArray | None = ..., length: NDArray | None = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Turns scores into probabilities along an axis; with `use_length`, 0 from each row's `length` on."""
def softmax_cross_entropy(data: NDArray | None = ..., label: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum over the batch of `-log(softmax(data)[label])`, as an array of one value."""
def softmin(data: NDArray | None = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The softmax of the negated scores, so that the smallest is the most probable."""
def softsign(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """`x / (1 + |x|)`."""
def sort(data: NDArray | None = ..., axis: int | None = -1, is_ascend: bool | int | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """The values in order along an axis."""
def space_to_depth(data: NDArray | None = ..., block_size: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Smaller images, each block of pixels turned into the channels of one."""
def split(data: NDArray | None = ..., num_outputs: int = ..., axis: int | None = 1, squeeze_axis: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """The input cut into `num_outputs` equal parts along an axis."""
def sqrt(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The square root."""
def square(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The square."""
def squeeze(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input without the named axes of size 1, or without all such axes. One axis always remains."""
def stack(*data: NDArray, axis: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Inputs of one shape joined along a new axis."""
def stop_gradient(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Passes its input on, and lets no gradient back."""
def sum(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum over some axes."""
def sum_axis(data: NDArray | None = ..., axis: Sequence[int] | int | None = None, keepdims: bool | int | None = False, exclude: bool | int | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum over some axes."""
def swapaxes(data: NDArray | None = ..., dim1: int | None = 0, dim2: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with two axes exchanged."""
def take(a: NDArray | None = ..., indices: NDArray | None = ..., axis: int | None = 0, mode: Literal['clip', 'raise', 'wrap'] | str | None = 'clip', out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The slices of `a` at `indices` along an axis. `mode` says what becomes of an index outside it."""
def tan(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The tangent of radians."""
def tanh(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The hyperbolic tangent."""
def tile(data: NDArray | None = ..., reps: Sequence[int] | int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The whole input `reps` times along each axis. The shorter of shape and `reps` gains leading 1s."""
def topk(data: NDArray | None = ..., axis: int | None = -1, k: int | None = 1, ret_typ: Literal['both', 'indices', 'mask', 'value'] | str | None = 'indices', is_ascend: bool | int | None = False, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """The `k` greatest elements along an axis, or with `is_ascend` the least; all if k is below 1."""
def transpose(data: NDArray | None = ..., axes: Sequence[int] | int | None = (), out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The input with its axes in the order `axes`, or else reversed."""
def trunc(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The whole part."""
def uniform(low: float | None = 0.0, high: float | None = 1.0, shape: Sequence[int] | int | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
def unravel_index(data: NDArray | None = ..., shape: Sequence[int] | int | None = None, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The coordinates of each flat index in an array of `shape`, along a new first axis."""
def where(condition: NDArray | None = ..., x: NDArray | None = ..., y: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """x where the condition is not 0, and y elsewhere. A condition with one axis chooses whole rows."""
def zeros_like(data: NDArray | None = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Zeros in the shape and dtype of the input."""
