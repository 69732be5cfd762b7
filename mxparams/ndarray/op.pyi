# Written by `make stubs` from the operators' declarations.
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from numpy.typing import DTypeLike

from mxparams._frontend.wrapper import Wrapper
from mxparams.ndarray.ndarray import NDArray

_In: TypeAlias = NDArray | Wrapper | None

_Ints: TypeAlias = Sequence[int] | int
_Flag: TypeAlias = bool | int

def add(*args: Any, **kwargs: Any) -> Any:
    """The sum of two operands, either of which may be a number."""
def divide(*args: Any, **kwargs: Any) -> Any:
    """The quotient of two operands, either of which may be a number."""
def equal(*args: Any, **kwargs: Any) -> Any:
    """The comparison `==` of two operands, either of which may be a number."""
def greater(*args: Any, **kwargs: Any) -> Any:
    """The comparison `>` of two operands, either of which may be a number."""
def greater_equal(*args: Any, **kwargs: Any) -> Any:
    """The comparison `>=` of two operands, either of which may be a number."""
def histogram(*args: Any, **kwargs: Any) -> Any:
    """The counts and edges of a histogram. `bins` is their number, or an array of edges."""
def hypot(*args: Any, **kwargs: Any) -> Any:
    """The hypotenuse of two operands, either of which may be a number."""
def lesser(*args: Any, **kwargs: Any) -> Any:
    """The comparison `<` of two operands, either of which may be a number."""
def lesser_equal(*args: Any, **kwargs: Any) -> Any:
    """The comparison `<=` of two operands, either of which may be a number."""
def logical_and(*args: Any, **kwargs: Any) -> Any:
    """The logical and of two operands, either of which may be a number."""
def logical_or(*args: Any, **kwargs: Any) -> Any:
    """The logical or of two operands, either of which may be a number."""
def logical_xor(*args: Any, **kwargs: Any) -> Any:
    """The exclusive or of two operands, either of which may be a number."""
def maximum(*args: Any, **kwargs: Any) -> Any:
    """The greater of two operands, either of which may be a number."""
def minimum(*args: Any, **kwargs: Any) -> Any:
    """The lesser of two operands, either of which may be a number."""
def modulo(*args: Any, **kwargs: Any) -> Any:
    """The remainder of two operands, either of which may be a number."""
def multiply(*args: Any, **kwargs: Any) -> Any:
    """The product of two operands, either of which may be a number."""
def not_equal(*args: Any, **kwargs: Any) -> Any:
    """The comparison `!=` of two operands, either of which may be a number."""
def pow(*args: Any, **kwargs: Any) -> Any:
    """The power of two operands, either of which may be a number."""
def power(*args: Any, **kwargs: Any) -> Any:
    """The power of two operands, either of which may be a number."""
def split_v2(*args: Any, **kwargs: Any) -> Any:
    """Cut along an axis, into a number of equal parts or before each of some indices."""
def subtract(*args: Any, **kwargs: Any) -> Any:
    """The difference of two operands, either of which may be a number."""
def true_divide(*args: Any, **kwargs: Any) -> Any:
    """The quotient of two operands, either of which may be a number."""
def Activation(data: _In = ..., act_type: Literal['relu', 'sigmoid', 'softrelu', 'softsign', 'tanh'] = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Applies one of the usual nonlinear functions to each element."""
def BatchNorm(data: _In = ..., gamma: _In = ..., beta: _In = ..., moving_mean: _In = ..., moving_var: _In = ..., eps: float | None = 0.001, momentum: float | None = 0.9, fix_gamma: _Flag | None = True, use_global_stats: _Flag | None = False, output_mean_var: _Flag | None = False, axis: int | None = 1, cudnn_off: _Flag | None = False, min_calib_range: float | None = None, max_calib_range: float | None = None, out: Any = ..., name: Any = ...) -> Any:
    """Standardizes each channel, then scales it by `gamma` (unless `fix_gamma`) and shifts it by `beta`."""
def BatchNorm_v1(data: _In = ..., gamma: _In = ..., beta: _In = ..., eps: float | None = 0.001, momentum: float | None = 0.9, fix_gamma: _Flag | None = True, use_global_stats: _Flag | None = False, output_mean_var: _Flag | None = False, out: Any = ..., name: Any = ..., *, moving_mean: _In = ..., moving_var: _In = ...) -> Any:
    """The older `BatchNorm`, whose channels are on axis 1 and whose output "var" is the variance."""
def BilinearSampler(data: _In = ..., grid: _In = ..., cudnn_off: _Flag | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Reads each image at the points of its `grid`, interpolating between the four nearest pixels."""
def BlockGrad(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Passes its input on, and lets no gradient back."""
def CTCLoss(data: _In = ..., label: _In = ..., data_lengths: _In = ..., label_lengths: _In = ..., use_data_lengths: _Flag | None = False, use_label_lengths: _Flag | None = False, blank_label: Literal['first', 'last'] | None = 'first', out: Any = ..., name: Any = ...) -> Any:
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
def Cast(data: _In = ..., dtype: DTypeLike = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input in another dtype."""
def Concat(*data: _In, dim: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inputs joined along the axis `dim`."""
def Convolution(data: _In = ..., weight: _In = ..., bias: _In = ..., kernel: _Ints = ..., stride: _Ints | None = (), dilate: _Ints | None = (), pad: _Ints | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 1024, no_bias: _Flag | None = False, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | None = None, cudnn_off: _Flag | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Slides `num_filter` filters over data with one to three spatial axes, and adds `bias`."""
def Convolution_v1(data: _In = ..., weight: _In = ..., bias: _In = ..., kernel: _Ints = ..., stride: _Ints | None = (), dilate: _Ints | None = (), pad: _Ints | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 1024, no_bias: _Flag | None = False, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | None = None, cudnn_off: _Flag | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """The name of `Convolution` in some old networks."""
def Correlation(data1: _In = ..., data2: _In = ..., kernel_size: int | None = 1, max_displacement: int | None = 1, stride1: int | None = 1, stride2: int | None = 1, pad_size: int | None = 0, is_multiply: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """Compares patches of two images, with an output channel for each displacement of the second."""
def Crop(*data: _In, offset: _Ints | None = (0, 0), h_w: _Ints | None = (0, 0), center_crop: _Flag | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """A window of a batch of images, of size `h_w` or that of a second input, at `offset` or centred."""
def Custom(*data: _In, op_type: object = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Runs the operator that was registered as `op_type`. All further options go to its `CustomOpProp`."""
def Deconvolution(data: _In = ..., weight: _In = ..., bias: _In = ..., kernel: _Ints = ..., stride: _Ints | None = (), dilate: _Ints | None = (), pad: _Ints | None = (), adj: _Ints | None = (), target_shape: _Ints | None = (), num_filter: int = ..., num_group: int | None = 1, workspace: int | None = 512, no_bias: _Flag | None = True, cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | None = None, cudnn_off: _Flag | None = False, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """The transpose of a convolution: each input value adds its filters to a larger output."""
def Dropout(data: _In = ..., p: float | None = 0.5, mode: Literal['always', 'training'] | None = 'training', axes: _Ints | None = (), cudnn_off: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """In training, zeroes each element with probability `p` and scales the others to keep the mean."""
def ElementWiseSum(*args: _In, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum of any number of arrays of one shape."""
def Embedding(data: _In = ..., weight: _In = ..., input_dim: int = ..., output_dim: int = ..., dtype: DTypeLike | None = ..., sparse_grad: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """Looks up a row of `weight` for each index in `data`. An index out of range gets the nearest row."""
def Flatten(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input as a matrix, with all axes but the first merged."""
def FullyConnected(data: _In = ..., weight: _In = ..., bias: _In = ..., num_hidden: int = ..., no_bias: _Flag | None = False, flatten: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """Computes `data @ weight.T + bias`, on all axes but the first or, without `flatten`, on the last."""
def GridGenerator(data: _In = ..., transform_type: Literal['affine', 'warp'] = ..., target_shape: _Ints | None = (0, 0), out: Any = ..., name: Any = ...) -> NDArray:
    """Makes grids for `BilinearSampler`: from affine matrices (batch, 6), or from a flow in pixels."""
def GroupNorm(data: _In = ..., gamma: _In = ..., beta: _In = ..., num_groups: int | None = 1, eps: float | None = 1e-05, output_mean_var: _Flag | None = False, out: Any = ..., name: Any = ...) -> Any:
    """Standardizes each group of channels of each sample, with a `gamma` and a `beta` for each group."""
def IdentityAttachKLSparseReg(data: _In = ..., sparseness_target: float | None = 0.1, penalty: float | None = 0.001, momentum: float | None = 0.9, out: Any = ..., name: Any = ..., *, moving_avg: _In = ...) -> NDArray:
    """Passes sigmoid activations on, and adds a gradient that draws each unit's mean to a target."""
def InstanceNorm(data: _In = ..., gamma: _In = ..., beta: _In = ..., eps: float | None = 0.001, out: Any = ..., name: Any = ...) -> Any:
    """Standardizes each channel of each sample, with a `gamma` and a `beta` for each channel."""
def L2Normalization(data: _In = ..., eps: float | None = 1e-10, mode: Literal['channel', 'instance', 'spatial'] | None = 'instance', out: Any = ..., name: Any = ...) -> NDArray:
    """Scales to length 1 each sample ("instance"), position ("channel") or channel's map ("spatial")."""
def LRN(data: _In = ..., alpha: float | None = 0.0001, beta: float | None = 0.75, knorm: float | None = 2.0, nsize: int = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Divides by `(knorm + alpha * m) ** beta`, where m is the mean square over `nsize` nearby channels."""
def LayerNorm(data: _In = ..., gamma: _In = ..., beta: _In = ..., axis: int | None = -1, eps: float | None = 1e-05, output_mean_var: _Flag | None = False, out: Any = ..., name: Any = ...) -> Any:
    """Standardizes along one axis, which has a `gamma` and a `beta` for each of its positions."""
def LeakyReLU(data: _In = ..., gamma: _In = ..., act_type: Literal['elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'] | None = 'leaky', slope: float | None = 0.25, lower_bound: float | None = 0.125, upper_bound: float | None = 0.334, out: Any = ..., name: Any = ...) -> Any:
    """Applies a rectifier that lets something of the negative values through."""
def LinearRegressionOutput(data: _In = ..., label: _In = ..., grad_scale: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """Passes `data` on, with the gradient of half its squared distance from `label`."""
def LogisticRegressionOutput(data: _In = ..., label: _In = ..., grad_scale: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """Gives the sigmoid of `data`, with the gradient of the binary cross-entropy with `label`."""
def MAERegressionOutput(data: _In = ..., label: _In = ..., grad_scale: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """Passes `data` on, with the gradient of its absolute distance from `label`."""
def MakeLoss(data: _In = ..., grad_scale: float | None = 1.0, valid_thresh: float | None = 0.0, normalization: Literal['null', 'batch', 'valid'] | None = 'null', out: Any = ..., name: Any = ...) -> NDArray:
    """Passes its input on, and gives every element the gradient `grad_scale / divisor`."""
def Pad(data: _In = ..., mode: Literal['constant', 'edge', 'reflect'] = ..., pad_width: _Ints = ..., constant_value: float | None = 0.0, out: Any = ..., name: Any = ...) -> NDArray:
    """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""
def Pooling(data: _In = ..., kernel: _Ints | None = (), pool_type: Literal['avg', 'lp', 'max', 'sum'] | None = 'max', global_pool: _Flag | None = False, cudnn_off: _Flag | None = False, pooling_convention: Literal['full', 'same', 'valid'] | None = 'valid', stride: _Ints | None = (), pad: _Ints | None = (), p_value: int | None = None, count_include_pad: _Flag | None = None, layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', 'NWC'] | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Reduces each window to its maximum, mean, sum or `p_value`-norm; `global_pool` takes all of the image."""
def Pooling_v1(data: _In = ..., kernel: _Ints | None = (), pool_type: Literal['avg', 'max', 'sum'] | None = 'max', global_pool: _Flag | None = False, pooling_convention: Literal['full', 'valid'] | None = 'valid', stride: _Ints | None = (), pad: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """The older `Pooling`: its padding holds zeros, and an average always divides by the kernel's size."""
def RNN(data: _In = ..., parameters: _In = ..., state: _In = ..., state_cell: _In = ..., sequence_length: _In = ..., state_size: int = ..., num_layers: int = ..., bidirectional: _Flag | None = False, mode: Literal['gru', 'lstm', 'rnn_relu', 'rnn_tanh'] = ..., p: float | None = 0.0, state_outputs: _Flag | None = False, projection_size: int | None = None, lstm_state_clip_min: float | None = None, lstm_state_clip_max: float | None = None, lstm_state_clip_nan: _Flag | None = False, use_sequence_length: _Flag | None = False, out: Any = ..., name: Any = ...) -> Any:
    """Runs `num_layers` recurrent layers over data of (time, batch, features), with dropout `p` between them."""
def ROIPooling(data: _In = ..., rois: _In = ..., pooled_size: _Ints = ..., spatial_scale: float = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Cuts each region into `pooled_size` bins, and takes each bin's maximum."""
def Reshape(data: _In = ..., shape: _Ints | None = (), reverse: _Flag | None = False, target_shape: _Ints | None = (), keep_highest: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The input in a new shape, where sizes below 1 are codes."""
def SVMOutput(data: _In = ..., label: _In = ..., margin: float | None = 1.0, regularization_coefficient: float | None = 1.0, use_linear: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """Passes scores on, with the gradient of a one-against-all hinge loss: squared, unless `use_linear`."""
def SequenceLast(data: _In = ..., sequence_length: _In = ..., use_sequence_length: _Flag | None = False, axis: int | None = 0, out: Any = ..., name: Any = ...) -> NDArray:
    """The last step of each sequence. A sequence of length 0 gives the last step of its padding."""
def SequenceMask(data: _In = ..., sequence_length: _In = ..., use_sequence_length: _Flag | None = False, value: float | None = 0.0, axis: int | None = 0, out: Any = ..., name: Any = ...) -> NDArray:
    """The input with `value` at all steps past the end of each sequence."""
def SequenceReverse(data: _In = ..., sequence_length: _In = ..., use_sequence_length: _Flag | None = False, axis: int | None = 0, out: Any = ..., name: Any = ...) -> NDArray:
    """Each sequence backwards, with its padding left where it is."""
def SliceChannel(data: _In = ..., num_outputs: int = ..., axis: int | None = 1, squeeze_axis: _Flag | None = False, out: Any = ..., name: Any = ...) -> Any:
    """The input cut into `num_outputs` equal parts along an axis."""
def Softmax(data: _In = ..., label: _In = ..., grad_scale: float | None = 1.0, ignore_label: float | None = -1.0, multi_output: _Flag | None = False, use_ignore: _Flag | None = False, preserve_shape: _Flag | None = False, normalization: Literal['batch', 'null', 'valid'] | None = 'null', out_grad: _Flag | None = False, smooth_alpha: float | None = 0.0, out: Any = ..., name: Any = ...) -> NDArray:
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
def SoftmaxActivation(data: _In = ..., mode: Literal['channel', 'instance'] | None = 'instance', out: Any = ..., name: Any = ...) -> NDArray:
    """The softmax along the last axis ("instance"), or across the channels at each position ("channel")."""
def SoftmaxOutput(data: _In = ..., label: _In = ..., grad_scale: float | None = 1.0, ignore_label: float | None = -1.0, multi_output: _Flag | None = False, use_ignore: _Flag | None = False, preserve_shape: _Flag | None = False, normalization: Literal['batch', 'null', 'valid'] | None = 'null', out_grad: _Flag | None = False, smooth_alpha: float | None = 0.0, out: Any = ..., name: Any = ...) -> NDArray:
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
def SpatialTransformer(data: _In = ..., loc: _In = ..., target_shape: _Ints | None = (0, 0), transform_type: Literal['affine'] = ..., sampler_type: Literal['bilinear'] = ..., cudnn_off: _Flag | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Resamples each image to `target_shape` under its affine matrix in `loc`, which is (batch, 6)."""
def SwapAxis(data: _In = ..., dim1: int | None = 0, dim2: int | None = 0, out: Any = ..., name: Any = ...) -> NDArray:
    """The input with two axes exchanged."""
def UpSampling(*data: _In, scale: int = ..., num_filter: int | None = 0, sample_type: Literal['bilinear', 'nearest'] = ..., multi_input_mode: Literal['concat', 'sum'] | None = 'concat', workspace: int | None = 512, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Enlarges images `scale` times: by repeating pixels, or ("bilinear") with a filter for each channel."""
def abs(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The absolute value."""
def adam_update(weight: _In = ..., grad: _In = ..., mean: _In = ..., var: _In = ..., lr: float = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """A step of Adam. The caller folds the correction for the averages' bias into `lr`."""
def add_n(*args: _In, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum of any number of arrays of one shape."""
def all_finite(data: _In = ..., init_output: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """1 if no value is infinite or NaN, and else 0."""
def amp_cast(data: _In = ..., dtype: DTypeLike = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The cast of automatic mixed precision: it converts float16 and float32, and leaves other dtypes."""
def amp_multicast(*data: _In, cast_narrow: _Flag | None = False, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Gives all float16 and float32 inputs the wider of their dtypes, or with `cast_narrow` the narrower."""
def arccos(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse cosine."""
def arccosh(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse hyperbolic cosine."""
def arcsin(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse sine."""
def arcsinh(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse hyperbolic sine."""
def arctan(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse tangent."""
def arctanh(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse hyperbolic tangent."""
def argmax(data: _In = ..., axis: int | None = None, keepdims: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The index of the greatest element along an axis, or else in the flattened input."""
def argmax_channel(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The index of the greatest element along axis 1."""
def argmin(data: _In = ..., axis: int | None = None, keepdims: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The index of the least element along an axis, or else in the flattened input."""
def argsort(data: _In = ..., axis: int | None = -1, is_ascend: _Flag | None = True, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The indices that put the values in order along an axis."""
def batch_dot(lhs: _In = ..., rhs: _In = ..., transpose_a: _Flag | None = False, transpose_b: _Flag | None = False, forward_stype: Literal['csr', 'default', 'row_sparse'] | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """The products of corresponding matrices, which are the last two of at least three axes."""
def batch_take(a: _In = ..., indices: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """From each row of `a`, the element at `indices`, which are clipped."""
def broadcast_add(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs + rhs`, with broadcasting."""
def broadcast_axes(data: _In = ..., axis: _Ints | None = (), size: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """The input with the named axes, of size 1, stretched to `size`."""
def broadcast_axis(data: _In = ..., axis: _Ints | None = (), size: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """The input with the named axes, of size 1, stretched to `size`."""
def broadcast_div(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs / rhs`, with broadcasting."""
def broadcast_equal(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where `lhs == rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_greater(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where `lhs > rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_greater_equal(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where `lhs >= rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_hypot(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`sqrt(lhs ** 2 + rhs ** 2)`, with broadcasting."""
def broadcast_lesser(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where `lhs < rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_lesser_equal(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where `lhs <= rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_like(lhs: _In = ..., rhs: _In = ..., lhs_axes: _Ints | None = None, rhs_axes: _Ints | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """lhs stretched to the shape of rhs, or just its `lhs_axes` to the sizes of `rhs_axes`."""
def broadcast_logical_and(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where neither lhs nor rhs is 0, and 0 elsewhere, with broadcasting."""
def broadcast_logical_or(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where lhs or rhs is not 0, and 0 elsewhere, with broadcasting."""
def broadcast_logical_xor(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where just one of lhs and rhs is 0, and 0 elsewhere, with broadcasting."""
def broadcast_maximum(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The greater of lhs and rhs, with broadcasting."""
def broadcast_minimum(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The lesser of lhs and rhs, with broadcasting."""
def broadcast_minus(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs - rhs`, with broadcasting."""
def broadcast_mod(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The remainder of `lhs / rhs` with the sign of rhs, or 0 where rhs is 0, with broadcasting."""
def broadcast_mul(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs * rhs`, with broadcasting."""
def broadcast_not_equal(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where `lhs != rhs`, and 0 elsewhere, with broadcasting."""
def broadcast_plus(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs + rhs`, with broadcasting."""
def broadcast_power(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs ** rhs`, with broadcasting."""
def broadcast_sub(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs - rhs`, with broadcasting."""
def broadcast_to(data: _In = ..., shape: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """The input with axes of size 1 stretched to `shape`, where a 0 keeps a size."""
def cast(data: _In = ..., dtype: DTypeLike = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input in another dtype."""
def cast_storage(data: _In = ..., stype: Literal['csr', 'default', 'row_sparse'] = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """A copy with another kind of storage."""
def cbrt(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The cube root."""
def ceil(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The nearest whole number at or above."""
def choose_element_0index(data: _In = ..., index: _In = ..., axis: int | None = -1, keepdims: _Flag | None = False, mode: Literal['clip', 'wrap'] | None = 'clip', out: Any = ..., name: Any = ...) -> NDArray:
    """From each line along an axis, the element at `index`."""
def clip(data: _In = ..., a_min: float = ..., a_max: float = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The values limited to the range from `a_min` to `a_max`."""
def col2im(data: _In = ..., output_size: _Ints = ..., kernel: _Ints = ..., stride: _Ints | None = (), dilate: _Ints | None = (), pad: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """Adds columns, as `im2col` makes them, back onto images of `output_size`."""
def concat(*data: _In, dim: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The inputs joined along the axis `dim`."""
def cos(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The cosine of radians."""
def cosh(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The hyperbolic cosine."""
def crop(data: _In = ..., begin: Sequence[int | None] | int = ..., end: Sequence[int | None] | int = ..., step: Sequence[int | None] | int | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""
def ctc_loss(data: _In = ..., label: _In = ..., data_lengths: _In = ..., label_lengths: _In = ..., use_data_lengths: _Flag | None = False, use_label_lengths: _Flag | None = False, blank_label: Literal['first', 'last'] | None = 'first', out: Any = ..., name: Any = ...) -> Any:
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
def cumsum(a: _In = ..., axis: int | None = None, dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """The running sum along an axis, or over all elements in order."""
def degrees(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Radians as degrees."""
def depth_to_space(data: _In = ..., block_size: int = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Images with fewer channels, each pixel grown into a block made of what were its channels."""
def diag(data: _In = ..., k: int | None = 0, axis1: int | None = 0, axis2: int | None = 1, out: Any = ..., name: Any = ...) -> NDArray:
    """The k-th diagonal of the matrices in `axis1` and `axis2`. A vector becomes a matrix instead."""
def dot(lhs: _In = ..., rhs: _In = ..., transpose_a: _Flag | None = False, transpose_b: _Flag | None = False, forward_stype: Literal['csr', 'default', 'row_sparse'] | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Products summed over the last axis of lhs and the first of rhs; transposing picks the other end."""
def elemwise_add(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs + rhs`, for arrays of one shape."""
def elemwise_div(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs / rhs`, for arrays of one shape."""
def elemwise_mul(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs * rhs`, for arrays of one shape."""
def elemwise_sub(lhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`lhs - rhs`, for arrays of one shape."""
def erf(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The error function."""
def erfinv(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse of the error function."""
def exp(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The exponential function."""
def expand_dims(data: _In = ..., axis: int = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input with a new axis of size 1."""
def expm1(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`exp(x) - 1`, exact near 0."""
def fill_element_0index(lhs: _In = ..., mhs: _In = ..., rhs: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The matrix lhs, with `mhs[i]` at the column `rhs[i]` of each row i."""
def fix(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The nearest whole number towards 0."""
def flatten(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input as a matrix, with all axes but the first merged."""
def flip(data: _In = ..., axis: _Ints = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input with the order of its elements reversed along some axes."""
def floor(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The nearest whole number at or below."""
def ftml_update(weight: _In = ..., grad: _In = ..., d: _In = ..., v: _In = ..., z: _In = ..., lr: float = ..., beta1: float | None = 0.6, beta2: float | None = 0.999, epsilon: float | None = 1e-08, t: int = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_grad: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """Step number `t` of Follow the Moving Leader."""
def ftrl_update(weight: _In = ..., grad: _In = ..., z: _In = ..., n: _In = ..., lr: float = ..., lamda1: float | None = 0.01, beta: float | None = 1.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """A step of Follow the Regularized Leader. A weight whose `z` is within `lamda1` of 0 becomes 0."""
def gamma(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The gamma function."""
def gammaln(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The logarithm of the gamma function's absolute value."""
def gather_nd(data: _In = ..., indices: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`data[indices[0], indices[1], ...]`."""
def hard_sigmoid(data: _In = ..., alpha: float | None = 0.2, beta: float | None = 0.5, out: Any = ..., name: Any = ...) -> NDArray:
    """`alpha * x + beta`, limited to the range from 0 to 1."""
def identity(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """A copy of the input."""
def im2col(data: _In = ..., kernel: _Ints = ..., stride: _Ints | None = (), dilate: _Ints | None = (), pad: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """Lays each window of the images out as a column: (batch, channels * kernel, windows)."""
def khatri_rao(*args: _In, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The Kronecker product of matrices, column by column."""
def lamb_update_phase1(weight: _In = ..., grad: _In = ..., mean: _In = ..., var: _In = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-06, t: int = ..., bias_correction: _Flag | None = True, wd: float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """The first half of step number `t` of LAMB: Adam's direction plus the weight decay."""
def lamb_update_phase2(weight: _In = ..., g: _In = ..., r1: _In = ..., r2: _In = ..., lr: float = ..., lower_bound: float | None = -1.0, upper_bound: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """The second half of a step of LAMB: `weight - lr * r1 / r2 * g`."""
def linalg_det(A: _In = ..., out: Any = ..., name: Any = ...) -> Any:
    """The determinant of each matrix."""
def linalg_extractdiag(A: _In = ..., offset: int | None = 0, out: Any = ..., name: Any = ...) -> NDArray:
    """A diagonal of each square matrix."""
def linalg_extracttrian(A: _In = ..., offset: int | None = 0, lower: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """A triangle of each square matrix: the lower one, row by row, or the upper one, column by column."""
def linalg_gelqf(A: _In = ..., out: Any = ..., name: Any = ...) -> Any:
    """Q with orthonormal rows, and then the lower triangular L for which `L @ Q` is A."""
def linalg_gemm(A: _In = ..., B: _In = ..., C: _In = ..., transpose_a: _Flag | None = False, transpose_b: _Flag | None = False, alpha: float | None = 1.0, beta: float | None = 1.0, axis: int | None = -2, out: Any = ..., name: Any = ...) -> NDArray:
    """`alpha * A @ B + beta * C`, where A and B may be transposed. The matrices' rows lie along `axis`."""
def linalg_gemm2(A: _In = ..., B: _In = ..., transpose_a: _Flag | None = False, transpose_b: _Flag | None = False, alpha: float | None = 1.0, axis: int | None = -2, out: Any = ..., name: Any = ...) -> NDArray:
    """`alpha * A @ B`, either of them transposed. The matrices' rows lie along `axis`."""
def linalg_inverse(A: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The inverse of each matrix."""
def linalg_makediag(A: _In = ..., offset: int | None = 0, out: Any = ..., name: Any = ...) -> NDArray:
    """Square matrices with the last axis on a diagonal."""
def linalg_maketrian(A: _In = ..., offset: int | None = 0, lower: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """Square matrices with the last axis as a triangle; the inverse of `extracttrian`."""
def linalg_potrf(A: _In = ..., out: Any = ..., name: Any = ..., *, lower: _Flag | None = True) -> NDArray:
    """The lower triangular L for which `L @ L.T` is A, which is symmetric and positive definite."""
def linalg_potri(A: _In = ..., out: Any = ..., name: Any = ..., *, lower: _Flag | None = True) -> NDArray:
    """The inverse of `A @ A.T`, where A is a lower triangular factor such as `potrf` gives."""
def linalg_slogdet(A: _In = ..., out: Any = ..., name: Any = ...) -> Any:
    """The sign of each matrix's determinant, and the logarithm of its absolute value."""
def linalg_sumlogdiag(A: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The sum of the logarithms of each matrix's diagonal."""
def linalg_syrk(A: _In = ..., transpose: _Flag | None = False, alpha: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """`alpha * A @ A.T`, or with `transpose`, `alpha * A.T @ A`."""
def linalg_trmm(A: _In = ..., B: _In = ..., transpose: _Flag | None = False, rightside: _Flag | None = False, lower: _Flag | None = True, alpha: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """`alpha * A @ B`, or with `rightside`, `alpha * B @ A`, for a triangular A."""
def linalg_trsm(A: _In = ..., B: _In = ..., transpose: _Flag | None = False, rightside: _Flag | None = False, lower: _Flag | None = True, alpha: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """The X for which `A @ X`, or with `rightside` `X @ A`, is `alpha * B`, for a triangular A."""
def log(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The natural logarithm."""
def log10(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The logarithm to base 10."""
def log1p(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`log(1 + x)`, exact near 0."""
def log2(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The logarithm to base 2."""
def log_softmax(data: _In = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The logarithm of the softmax, computed so that small probabilities keep their precision."""
def logical_not(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1 where the value is 0, and 0 elsewhere."""
def make_loss(data: _In = ..., out: Any = ..., name: Any = ...) -> Any:
    """Passes its input on, and gives every element the gradient 1."""
def max(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The greatest value over some axes."""
def max_axis(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The greatest value over some axes."""
def mean(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The mean over some axes."""
def min(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The least value over some axes."""
def min_axis(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The least value over some axes."""
def moments(data: _In = ..., axes: _Ints | None = None, keepdims: _Flag | None = False, out: Any = ..., name: Any = ...) -> Any:
    """The mean and the variance over some axes."""
def mp_lamb_update_phase1(weight: _In = ..., grad: _In = ..., mean: _In = ..., var: _In = ..., weight32: _In = ..., beta1: float | None = 0.9, beta2: float | None = 0.999, epsilon: float | None = 1e-06, t: int = ..., bias_correction: _Flag | None = True, wd: float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """`lamb_update_phase1` on float32 states and `weight32`. The direction is float32 too."""
def mp_lamb_update_phase2(weight: _In = ..., g: _In = ..., r1: _In = ..., r2: _In = ..., weight32: _In = ..., lr: float = ..., lower_bound: float | None = -1.0, upper_bound: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """`lamb_update_phase2` on `weight32`; the result has the dtype of `weight`."""
def mp_nag_mom_update(weight: _In = ..., grad: _In = ..., mom: _In = ..., weight32: _In = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """`nag_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def mp_sgd_mom_update(weight: _In = ..., grad: _In = ..., mom: _In = ..., weight32: _In = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """`sgd_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def mp_sgd_update(weight: _In = ..., grad: _In = ..., weight32: _In = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """`sgd_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
def multi_all_finite(*data: _In, init_output: _Flag | None = True, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """1 if no value of any input is infinite or NaN, and else 0."""
def multi_lars(lrs: _In = ..., weights_sum_sq: _In = ..., grads_sum_sq: _In = ..., wds: _In = ..., eta: float = ..., eps: float = ..., rescale_grad: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """LARS's rate for each layer: `lr * eta * |w| / (|g| + wd * |w| + eps)`, or `lr` where a norm is 0."""
def multi_mp_sgd_mom_update(*data: _In, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn."""
def multi_mp_sgd_update(*data: _In, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn."""
def multi_sgd_mom_update(*data: _In, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn."""
def multi_sgd_update(*data: _In, lrs: Sequence[float] | float = ..., wds: Sequence[float] | float = ..., rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn."""
def multi_sum_sq(*data: _In, num_arrays: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """The sum of the squares of each array, as a float32 vector."""
def nag_mom_update(weight: _In = ..., grad: _In = ..., mom: _In = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """A step with Nesterov's momentum, which looks ahead along the new velocity."""
def nanprod(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The product over some axes, in which NaN counts as 1."""
def nansum(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The sum over some axes, in which NaN counts as 0."""
def negative(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The value with its sign changed."""
def norm(data: _In = ..., ord: int | None = 2, axis: _Ints | None = None, out_dtype: DTypeLike | None = None, keepdims: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The 1-norm or the 2-norm over some axes."""
def normal(loc: float | None = 0.0, scale: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
def one_hot(indices: _In = ..., depth: int = ..., on_value: float | None = 1.0, off_value: float | None = 0.0, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """For each index a row of `depth` values: `on_value` at that index, and `off_value` elsewhere."""
def ones_like(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Ones in the shape and dtype of the input."""
def pad(data: _In = ..., mode: Literal['constant', 'edge', 'reflect'] = ..., pad_width: _Ints = ..., constant_value: float | None = 0.0, out: Any = ..., name: Any = ...) -> NDArray:
    """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""
def pick(data: _In = ..., index: _In = ..., axis: int | None = -1, keepdims: _Flag | None = False, mode: Literal['clip', 'wrap'] | None = 'clip', out: Any = ..., name: Any = ...) -> NDArray:
    """From each line along an axis, the element at `index`."""
def preloaded_multi_mp_sgd_mom_update(*data: _In, momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn, and then lrs and wds."""
def preloaded_multi_mp_sgd_update(*data: _In, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn, and then lrs and wds."""
def preloaded_multi_sgd_mom_update(*data: _In, momentum: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn, and then lrs and wds."""
def preloaded_multi_sgd_update(*data: _In, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, num_weights: int | None = 1, out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn, and then lrs and wds."""
def prod(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The product over some axes."""
def radians(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Degrees as radians."""
def random_exponential(lam: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples of the exponential distribution with the rate `lam`. They fill `shape`."""
def random_gamma(alpha: float | None = 1.0, beta: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. They fill `shape`."""
def random_generalized_negative_binomial(mu: float | None = 1.0, alpha: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. They fill `shape`."""
def random_negative_binomial(k: int | None = 1, p: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. They fill `shape`."""
def random_normal(loc: float | None = 0.0, scale: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
def random_pdf_dirichlet(sample: _In = ..., alpha: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The density of the Dirichlet distribution. The last axis of both inputs is that of the categories."""
def random_pdf_exponential(sample: _In = ..., lam: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The density of the exponential distribution with the rate `lam`."""
def random_pdf_gamma(sample: _In = ..., alpha: _In = ..., beta: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The density of the gamma distribution. Unlike in the samplers, `beta` is a rate and not a scale."""
def random_pdf_generalized_negative_binomial(sample: _In = ..., mu: _In = ..., alpha: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The probability of each count, where counts have the mean `mu` and the dispersion `alpha`."""
def random_pdf_negative_binomial(sample: _In = ..., k: _In = ..., p: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The probability of each count of failures before the k-th success, which has the probability `p`."""
def random_pdf_normal(sample: _In = ..., mu: _In = ..., sigma: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The density of the normal distribution with the mean `mu` and the standard deviation `sigma`."""
def random_pdf_poisson(sample: _In = ..., lam: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The probability of each count of events that occur at the rate `lam`."""
def random_pdf_uniform(sample: _In = ..., low: _In = ..., high: _In = ..., is_log: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """`1 / (high - low)`, for samples that are taken to lie in that range."""
def random_poisson(lam: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Counts of events that occur at the rate `lam`. They fill `shape`."""
def random_randint(low: int = ..., high: int = ..., shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Integers spread evenly from `low` up to, but without, `high`. They are int32 by default."""
def random_uniform(low: float | None = 0.0, high: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
def ravel_multi_index(data: _In = ..., shape: _Ints | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """The flat index of each column of coordinates, in an array of `shape`."""
def rcbrt(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """One over the cube root."""
def reciprocal(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`1 / x`."""
def relu(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The value where it is positive, and 0 elsewhere."""
def repeat(data: _In = ..., repeats: int = ..., axis: int | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Each element `repeats` times in a row, along an axis or else in the flattened input."""
def reset_arrays(*data: _In, num_arrays: int = ..., out: Any = ..., name: Any = ..., **kwargs: Any) -> Any:
    """Sets all the arrays to zero, in place. It has no output."""
def reshape(data: _In = ..., shape: _Ints | None = (), reverse: _Flag | None = False, target_shape: _Ints | None = (), keep_highest: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The input in a new shape, where sizes below 1 are codes."""
def reshape_like(lhs: _In = ..., rhs: _In = ..., lhs_begin: int | None = None, lhs_end: int | None = None, rhs_begin: int | None = None, rhs_end: int | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """lhs in the shape of rhs, or with just a range of its axes replaced by a range of those of rhs."""
def reverse(data: _In = ..., axis: _Ints = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input with the order of its elements reversed along some axes."""
def rint(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The nearest whole number; halves go down."""
def rmsprop_update(weight: _In = ..., grad: _In = ..., n: _In = ..., lr: float = ..., gamma1: float | None = 0.95, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, clip_weights: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """A step of RMSProp: `weight - lr * grad / sqrt(n + epsilon)`, where `n` averages `grad ** 2`."""
def rmspropalex_update(weight: _In = ..., grad: _In = ..., n: _In = ..., g: _In = ..., delta: _In = ..., lr: float = ..., gamma1: float | None = 0.95, gamma2: float | None = 0.9, epsilon: float | None = 1e-08, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, clip_weights: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """A step of Graves's RMSProp, which divides by the gradient's deviation and has the momentum `gamma2`."""
def round(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The nearest whole number; halves go away from 0."""
def rsqrt(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """One over the square root."""
def sample_exponential(lam: _In = ..., shape: _Ints | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples of the exponential distribution with the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
def sample_gamma(alpha: _In = ..., beta: _In = ..., shape: _Ints | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. The parameters are the arrays alpha and beta; each element gets `shape` samples."""
def sample_generalized_negative_binomial(mu: _In = ..., alpha: _In = ..., shape: _Ints | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. The parameters are the arrays mu and alpha; each element gets `shape` samples."""
def sample_multinomial(data: _In = ..., shape: _Ints | None = (), get_prob: _Flag | None = False, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ...) -> Any:
    """`shape` indices for each row of probabilities, and with `get_prob` their log-probabilities too."""
def sample_negative_binomial(k: _In = ..., p: _In = ..., shape: _Ints | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. The parameters are the arrays k and p; each element gets `shape` samples."""
def sample_normal(mu: _In = ..., sigma: _In = ..., shape: _Ints | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples of the normal distribution with a mean and a standard deviation. The parameters are the arrays mu and sigma; each element gets `shape` samples."""
def sample_poisson(lam: _In = ..., shape: _Ints | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Counts of events that occur at the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
def sample_uniform(low: _In = ..., high: _In = ..., shape: _Ints | None = (), dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples spread evenly from `low` up to `high`. The parameters are the arrays low and high; each element gets `shape` samples."""
def scatter_nd(data: _In = ..., indices: _In = ..., shape: _Ints = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Zeros of a shape, with the data at `[indices[0], indices[1], ...]`. No place should come twice."""
def sgd_mom_update(weight: _In = ..., grad: _In = ..., mom: _In = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """A step along a velocity: `mom = momentum * mom - lr * (grad + wd * weight)`, then `weight + mom`."""
def sgd_update(weight: _In = ..., grad: _In = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, lazy_update: _Flag | None = True, out: Any = ..., name: Any = ...) -> NDArray:
    """A step of gradient descent: `weight - lr * (grad + wd * weight)`."""
def shape_array(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The shape of the input, as int64."""
def shuffle(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The input with its first axis in random order."""
def sigmoid(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`1 / (1 + exp(-x))`."""
def sign(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """1, 0 or -1, by the sign."""
def signsgd_update(weight: _In = ..., grad: _In = ..., lr: float = ..., wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """A step of size `lr` against the gradient's sign, which neither rescaling nor clipping changes."""
def signum_update(weight: _In = ..., grad: _In = ..., mom: _In = ..., lr: float = ..., momentum: float | None = 0.0, wd: float | None = 0.0, rescale_grad: float | None = 1.0, clip_gradient: float | None = -1.0, wd_lh: float | None = 0.0, out: Any = ..., name: Any = ...) -> NDArray:
    """A step of size `lr` along the sign of a velocity. `wd_lh` shrinks the weight apart from that."""
def sin(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The sine of radians."""
def sinh(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The hyperbolic sine."""
def size_array(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The number of elements of the input, as int64."""
def slice(data: _In = ..., begin: Sequence[int | None] | int = ..., end: Sequence[int | None] | int = ..., step: Sequence[int | None] | int | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""
def slice_axis(data: _In = ..., axis: int = ..., begin: int = ..., end: int = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The part from `begin` up to `end` of one axis."""
def slice_like(data: _In = ..., shape_like: _In = ..., axes: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """The start of the input, as long as `shape_like` on the given axes, or on all."""
def smooth_l1(data: _In = ..., scalar: float | None = 1.0, out: Any = ..., name: Any = ...) -> NDArray:
    """`(scalar * x) ** 2 / 2` near 0, continued by straight lines of slope 1 and -1."""
def softmax(data: _In = ..., length: _In = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """Turns scores into probabilities along an axis; with `use_length`, 0 from each row's `length` on."""
def softmax_cross_entropy(data: _In = ..., label: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The sum over the batch of `-log(softmax(data)[label])`, as an array of one value."""
def softmin(data: _In = ..., axis: int | None = -1, temperature: float | None = None, dtype: DTypeLike | None = None, use_length: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The softmax of the negated scores, so that the smallest is the most probable."""
def softsign(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """`x / (1 + |x|)`."""
def sort(data: _In = ..., axis: int | None = -1, is_ascend: _Flag | None = True, out: Any = ..., name: Any = ...) -> Any:
    """The values in order along an axis."""
def space_to_depth(data: _In = ..., block_size: int = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Smaller images, each block of pixels turned into the channels of one."""
def split(data: _In = ..., num_outputs: int = ..., axis: int | None = 1, squeeze_axis: _Flag | None = False, out: Any = ..., name: Any = ...) -> Any:
    """The input cut into `num_outputs` equal parts along an axis."""
def sqrt(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The square root."""
def square(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The square."""
def squeeze(data: _In = ..., axis: _Ints | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """The input without the named axes of size 1, or without all such axes. One axis always remains."""
def stack(*data: _In, axis: int | None = 0, out: Any = ..., name: Any = ..., **kwargs: Any) -> NDArray:
    """Inputs of one shape joined along a new axis."""
def stop_gradient(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Passes its input on, and lets no gradient back."""
def sum(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The sum over some axes."""
def sum_axis(data: _In = ..., axis: _Ints | None = None, keepdims: _Flag | None = False, exclude: _Flag | None = False, out: Any = ..., name: Any = ...) -> NDArray:
    """The sum over some axes."""
def swapaxes(data: _In = ..., dim1: int | None = 0, dim2: int | None = 0, out: Any = ..., name: Any = ...) -> NDArray:
    """The input with two axes exchanged."""
def take(a: _In = ..., indices: _In = ..., axis: int | None = 0, mode: Literal['clip', 'raise', 'wrap'] | None = 'clip', out: Any = ..., name: Any = ...) -> NDArray:
    """The slices of `a` at `indices` along an axis. `mode` says what becomes of an index outside it."""
def tan(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The tangent of radians."""
def tanh(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The hyperbolic tangent."""
def tile(data: _In = ..., reps: _Ints = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The whole input `reps` times along each axis. The shorter of shape and `reps` gains leading 1s."""
def topk(data: _In = ..., axis: int | None = -1, k: int | None = 1, ret_typ: Literal['both', 'indices', 'mask', 'value'] | None = 'indices', is_ascend: _Flag | None = False, dtype: DTypeLike | None = ..., out: Any = ..., name: Any = ...) -> Any:
    """The `k` greatest elements along an axis, or with `is_ascend` the least; all if k is below 1."""
def transpose(data: _In = ..., axes: _Ints | None = (), out: Any = ..., name: Any = ...) -> NDArray:
    """The input with its axes in the order `axes`, or else reversed."""
def trunc(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """The whole part."""
def uniform(low: float | None = 0.0, high: float | None = 1.0, shape: _Ints | None = None, ctx: object | None = '', dtype: DTypeLike | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
def unravel_index(data: _In = ..., shape: _Ints | None = None, out: Any = ..., name: Any = ...) -> NDArray:
    """The coordinates of each flat index in an array of `shape`, along a new first axis."""
def where(condition: _In = ..., x: _In = ..., y: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """x where the condition is not 0, and y elsewhere. A condition with one axis chooses whole rows."""
def zeros_like(data: _In = ..., out: Any = ..., name: Any = ...) -> NDArray:
    """Zeros in the shape and dtype of the input."""
