# Written by `make stubs` from the operators' declarations.
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

from numpy.typing import DTypeLike

from mxparams._frontend.wrapper import Wrapper
from mxparams.javaapi import params
from mxparams.javaapi.ndarray import NDArray
from mxparams.javaapi.param import A, First, Input, Out

_Ints: TypeAlias = Sequence[int] | int
_Flag: TypeAlias = bool | int

def static_function(array_class: type, name: str) -> Callable[..., list[Any]]: ...

class OperatorFunctions(Wrapper):
    @staticmethod
    def Activation(data: First[A] = ..., act_type: Literal['relu', 'sigmoid', 'softrelu', 'softsign', 'tanh'] | None = ..., out: Out = ...) -> list[A]:
        """Applies one of the usual nonlinear functions to each element."""
    @staticmethod
    def BatchNorm(param: params.BatchNormParam[A]) -> list[A]:
        """Standardizes each channel, then scales it by `gamma` (unless `fix_gamma`) and shifts it by `beta`."""
    @staticmethod
    def BatchNorm_v1(param: params.BatchNorm_v1Param[A]) -> list[A]:
        """The older `BatchNorm`, whose channels are on axis 1 and whose output "var" is the variance."""
    @staticmethod
    def BilinearSampler(data: First[A] = ..., grid: Input = ..., cudnn_off: _Flag | None = ..., out: Out = ...) -> list[A]:
        """Reads each image at the points of its `grid`, interpolating between the four nearest pixels."""
    @staticmethod
    def BlockGrad(data: First[A] = ..., out: Out = ...) -> list[A]:
        """Passes its input on, and lets no gradient back."""
    @staticmethod
    def CTCLoss(param: params.CTCLossParam[A]) -> list[A]:
        """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
    @staticmethod
    def Convolution(param: params.ConvolutionParam[A]) -> list[A]:
        """Slides `num_filter` filters over data with one to three spatial axes, and adds `bias`."""
    @staticmethod
    def Convolution_v1(param: params.Convolution_v1Param[A]) -> list[A]:
        """The name of `Convolution` in some old networks."""
    @staticmethod
    def Correlation(param: params.CorrelationParam[A]) -> list[A]:
        """Compares patches of two images, with an output channel for each displacement of the second."""
    @staticmethod
    def Deconvolution(param: params.DeconvolutionParam[A]) -> list[A]:
        """The transpose of a convolution: each input value adds its filters to a larger output."""
    @staticmethod
    def Dropout(param: params.DropoutParam[A]) -> list[A]:
        """In training, zeroes each element with probability `p` and scales the others to keep the mean."""
    @staticmethod
    def ElementWiseSum(args: Sequence[First[A]] | First[A] = ..., out: Out = ...) -> list[A]:
        """The sum of any number of arrays of one shape."""
    @staticmethod
    def Embedding(param: params.EmbeddingParam[A]) -> list[A]:
        """Looks up a row of `weight` for each index in `data`. An index out of range gets the nearest row."""
    @staticmethod
    def FullyConnected(param: params.FullyConnectedParam[A]) -> list[A]:
        """Computes `data @ weight.T + bias`, on all axes but the first or, without `flatten`, on the last."""
    @staticmethod
    def GridGenerator(data: First[A] = ..., transform_type: Literal['affine', 'warp'] | None = ..., target_shape: _Ints | None = ..., out: Out = ...) -> list[A]:
        """Makes grids for `BilinearSampler`: from affine matrices (batch, 6), or from a flow in pixels."""
    @staticmethod
    def GroupNorm(param: params.GroupNormParam[A]) -> list[A]:
        """Standardizes each group of channels of each sample, with a `gamma` and a `beta` for each group."""
    @staticmethod
    def IdentityAttachKLSparseReg(param: params.IdentityAttachKLSparseRegParam[A]) -> list[A]:
        """Passes sigmoid activations on, and adds a gradient that draws each unit's mean to a target."""
    @staticmethod
    def InstanceNorm(data: First[A] = ..., gamma: Input = ..., beta: Input = ..., eps: float | None = ..., out: Out = ...) -> list[A]:
        """Standardizes each channel of each sample, with a `gamma` and a `beta` for each channel."""
    @staticmethod
    def L2Normalization(param: params.L2NormalizationParam[A]) -> list[A]:
        """Scales to length 1 each sample ("instance"), position ("channel") or channel's map ("spatial")."""
    @staticmethod
    def LRN(param: params.LRNParam[A]) -> list[A]:
        """Divides by `(knorm + alpha * m) ** beta`, where m is the mean square over `nsize` nearby channels."""
    @staticmethod
    def LayerNorm(param: params.LayerNormParam[A]) -> list[A]:
        """Standardizes along one axis, which has a `gamma` and a `beta` for each of its positions."""
    @staticmethod
    def LeakyReLU(param: params.LeakyReLUParam[A]) -> list[A]:
        """Applies a rectifier that lets something of the negative values through."""
    @staticmethod
    def LinearRegressionOutput(data: First[A] = ..., label: Input = ..., grad_scale: float | None = ..., out: Out = ...) -> list[A]:
        """Passes `data` on, with the gradient of half its squared distance from `label`."""
    @staticmethod
    def LogisticRegressionOutput(data: First[A] = ..., label: Input = ..., grad_scale: float | None = ..., out: Out = ...) -> list[A]:
        """Gives the sigmoid of `data`, with the gradient of the binary cross-entropy with `label`."""
    @staticmethod
    def MAERegressionOutput(data: First[A] = ..., label: Input = ..., grad_scale: float | None = ..., out: Out = ...) -> list[A]:
        """Passes `data` on, with the gradient of its absolute distance from `label`."""
    @staticmethod
    def MakeLoss(param: params.MakeLossParam[A]) -> list[A]:
        """Passes its input on, and gives every element the gradient `grad_scale / divisor`."""
    @staticmethod
    def Pooling(param: params.PoolingParam[A]) -> list[A]:
        """Reduces each window to its maximum, mean, sum or `p_value`-norm; `global_pool` takes all of the image."""
    @staticmethod
    def Pooling_v1(param: params.Pooling_v1Param[A]) -> list[A]:
        """The older `Pooling`: its padding holds zeros, and an average always divides by the kernel's size."""
    @staticmethod
    def RNN(param: params.RNNParam[A]) -> list[A]:
        """Runs `num_layers` recurrent layers over data of (time, batch, features), with dropout `p` between them."""
    @staticmethod
    def ROIPooling(data: First[A] = ..., rois: Input = ..., pooled_size: _Ints | None = ..., spatial_scale: float | None = ..., out: Out = ...) -> list[A]:
        """Cuts each region into `pooled_size` bins, and takes each bin's maximum."""
    @staticmethod
    def SVMOutput(param: params.SVMOutputParam[A]) -> list[A]:
        """Passes scores on, with the gradient of a one-against-all hinge loss: squared, unless `use_linear`."""
    @staticmethod
    def SequenceLast(param: params.SequenceLastParam[A]) -> list[A]:
        """The last step of each sequence. A sequence of length 0 gives the last step of its padding."""
    @staticmethod
    def SequenceMask(param: params.SequenceMaskParam[A]) -> list[A]:
        """The input with `value` at all steps past the end of each sequence."""
    @staticmethod
    def SequenceReverse(param: params.SequenceReverseParam[A]) -> list[A]:
        """Each sequence backwards, with its padding left where it is."""
    @staticmethod
    def SliceChannel(param: params.SliceChannelParam[A]) -> list[A]:
        """The input cut into `num_outputs` equal parts along an axis."""
    @staticmethod
    def SoftmaxActivation(data: First[A] = ..., mode: Literal['channel', 'instance'] | None = ..., out: Out = ...) -> list[A]:
        """The softmax along the last axis ("instance"), or across the channels at each position ("channel")."""
    @staticmethod
    def SoftmaxOutput(param: params.SoftmaxOutputParam[A]) -> list[A]:
        """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
    @staticmethod
    def SpatialTransformer(param: params.SpatialTransformerParam[A]) -> list[A]:
        """Resamples each image to `target_shape` under its affine matrix in `loc`, which is (batch, 6)."""
    @staticmethod
    def SwapAxis(param: params.SwapAxisParam[A]) -> list[A]:
        """The input with two axes exchanged."""
    @staticmethod
    def UpSampling(param: params.UpSamplingParam[A]) -> list[A]:
        """Enlarges images `scale` times: by repeating pixels, or ("bilinear") with a filter for each channel."""
    @staticmethod
    def abs(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The absolute value."""
    @staticmethod
    def adam_update(param: params.adam_updateParam[A]) -> list[A]:
        """A step of Adam. The caller folds the correction for the averages' bias into `lr`."""
    @staticmethod
    def add_n(args: Sequence[First[A]] | First[A] = ..., out: Out = ...) -> list[A]:
        """The sum of any number of arrays of one shape."""
    @staticmethod
    def all_finite(data: First[A] = ..., init_output: _Flag | None = ..., out: Out = ...) -> list[A]:
        """1 if no value is infinite or NaN, and else 0."""
    @staticmethod
    def amp_cast(data: First[A] = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> list[A]:
        """The cast of automatic mixed precision: it converts float16 and float32, and leaves other dtypes."""
    @staticmethod
    def amp_multicast(data: Sequence[First[A]] | First[A] = ..., num_outputs: int | None = ..., cast_narrow: _Flag | None = ..., out: Out = ...) -> list[A]:
        """Gives all float16 and float32 inputs the wider of their dtypes, or with `cast_narrow` the narrower."""
    @staticmethod
    def arccos(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse cosine."""
    @staticmethod
    def arccosh(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse hyperbolic cosine."""
    @staticmethod
    def arcsin(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse sine."""
    @staticmethod
    def arcsinh(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse hyperbolic sine."""
    @staticmethod
    def arctan(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse tangent."""
    @staticmethod
    def arctanh(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse hyperbolic tangent."""
    @staticmethod
    def argmax(param: params.argmaxParam[A]) -> list[A]:
        """The index of the greatest element along an axis, or else in the flattened input."""
    @staticmethod
    def argmax_channel(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The index of the greatest element along axis 1."""
    @staticmethod
    def argmin(param: params.argminParam[A]) -> list[A]:
        """The index of the least element along an axis, or else in the flattened input."""
    @staticmethod
    def argsort(param: params.argsortParam[A]) -> list[A]:
        """The indices that put the values in order along an axis."""
    @staticmethod
    def batch_dot(param: params.batch_dotParam[A]) -> list[A]:
        """The products of corresponding matrices, which are the last two of at least three axes."""
    @staticmethod
    def batch_take(a: First[A] = ..., indices: Input = ..., out: Out = ...) -> list[A]:
        """From each row of `a`, the element at `indices`, which are clipped."""
    @staticmethod
    def broadcast_add(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs + rhs`, with broadcasting."""
    @staticmethod
    def broadcast_axes(param: params.broadcast_axesParam[A]) -> list[A]:
        """The input with the named axes, of size 1, stretched to `size`."""
    @staticmethod
    def broadcast_axis(param: params.broadcast_axisParam[A]) -> list[A]:
        """The input with the named axes, of size 1, stretched to `size`."""
    @staticmethod
    def broadcast_div(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs / rhs`, with broadcasting."""
    @staticmethod
    def broadcast_equal(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where `lhs == rhs`, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_greater(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where `lhs > rhs`, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_greater_equal(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where `lhs >= rhs`, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_hypot(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`sqrt(lhs ** 2 + rhs ** 2)`, with broadcasting."""
    @staticmethod
    def broadcast_lesser(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where `lhs < rhs`, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_lesser_equal(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where `lhs <= rhs`, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_like(param: params.broadcast_likeParam[A]) -> list[A]:
        """lhs stretched to the shape of rhs, or just its `lhs_axes` to the sizes of `rhs_axes`."""
    @staticmethod
    def broadcast_logical_and(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where neither lhs nor rhs is 0, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_logical_or(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where lhs or rhs is not 0, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_logical_xor(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where just one of lhs and rhs is 0, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_maximum(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """The greater of lhs and rhs, with broadcasting."""
    @staticmethod
    def broadcast_minimum(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """The lesser of lhs and rhs, with broadcasting."""
    @staticmethod
    def broadcast_minus(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs - rhs`, with broadcasting."""
    @staticmethod
    def broadcast_mod(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """The remainder of `lhs / rhs` with the sign of rhs, or 0 where rhs is 0, with broadcasting."""
    @staticmethod
    def broadcast_mul(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs * rhs`, with broadcasting."""
    @staticmethod
    def broadcast_not_equal(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """1 where `lhs != rhs`, and 0 elsewhere, with broadcasting."""
    @staticmethod
    def broadcast_plus(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs + rhs`, with broadcasting."""
    @staticmethod
    def broadcast_power(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs ** rhs`, with broadcasting."""
    @staticmethod
    def broadcast_sub(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs - rhs`, with broadcasting."""
    @staticmethod
    def broadcast_to(data: First[A] = ..., shape: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The input with axes of size 1 stretched to `shape`, where a 0 keeps a size."""
    @staticmethod
    def cast(data: First[A] = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> list[A]:
        """The input in another dtype."""
    @staticmethod
    def cast_storage(data: First[A] = ..., stype: Literal['csr', 'default', 'row_sparse'] | None = ..., out: Out = ...) -> list[A]:
        """A copy with another kind of storage."""
    @staticmethod
    def cbrt(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The cube root."""
    @staticmethod
    def ceil(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The nearest whole number at or above."""
    @staticmethod
    def choose_element_0index(param: params.choose_element_0indexParam[A]) -> list[A]:
        """From each line along an axis, the element at `index`."""
    @staticmethod
    def clip(data: First[A] = ..., a_min: float | None = ..., a_max: float | None = ..., out: Out = ...) -> list[A]:
        """The values limited to the range from `a_min` to `a_max`."""
    @staticmethod
    def col2im(param: params.col2imParam[A]) -> list[A]:
        """Adds columns, as `im2col` makes them, back onto images of `output_size`."""
    @staticmethod
    def concat(data: Sequence[First[A]] | First[A] = ..., num_args: int | None = ..., dim: int | None = ..., out: Out = ...) -> list[A]:
        """The inputs joined along the axis `dim`."""
    @staticmethod
    def cos(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The cosine of radians."""
    @staticmethod
    def cosh(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The hyperbolic cosine."""
    @staticmethod
    def crop(data: First[A] = ..., begin: Sequence[int | None] | int | None = ..., end: Sequence[int | None] | int | None = ..., step: Sequence[int | None] | int | None = ..., out: Out = ...) -> list[A]:
        """`data[begin[0]:end[0]:step[0], ...]`, where any bound may be None."""
    @staticmethod
    def ctc_loss(param: params.ctc_lossParam[A]) -> list[A]:
        """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
    @staticmethod
    def cumsum(param: params.cumsumParam[A]) -> list[A]:
        """The running sum along an axis, or over all elements in order."""
    @staticmethod
    def degrees(data: First[A] = ..., out: Out = ...) -> list[A]:
        """Radians as degrees."""
    @staticmethod
    def depth_to_space(data: First[A] = ..., block_size: int | None = ..., out: Out = ...) -> list[A]:
        """Images with fewer channels, each pixel grown into a block made of what were its channels."""
    @staticmethod
    def diag(param: params.diagParam[A]) -> list[A]:
        """The k-th diagonal of the matrices in `axis1` and `axis2`. A vector becomes a matrix instead."""
    @staticmethod
    def dot(param: params.dotParam[A]) -> list[A]:
        """Products summed over the last axis of lhs and the first of rhs; transposing picks the other end."""
    @staticmethod
    def elemwise_add(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs + rhs`, for arrays of one shape."""
    @staticmethod
    def elemwise_div(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs / rhs`, for arrays of one shape."""
    @staticmethod
    def elemwise_mul(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs * rhs`, for arrays of one shape."""
    @staticmethod
    def elemwise_sub(lhs: First[A] = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """`lhs - rhs`, for arrays of one shape."""
    @staticmethod
    def erf(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The error function."""
    @staticmethod
    def erfinv(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse of the error function."""
    @staticmethod
    def exp(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The exponential function."""
    @staticmethod
    def expand_dims(data: First[A] = ..., axis: int | None = ..., out: Out = ...) -> list[A]:
        """The input with a new axis of size 1."""
    @staticmethod
    def expm1(data: First[A] = ..., out: Out = ...) -> list[A]:
        """`exp(x) - 1`, exact near 0."""
    @staticmethod
    def fill_element_0index(lhs: First[A] = ..., mhs: Input = ..., rhs: Input = ..., out: Out = ...) -> list[A]:
        """The matrix lhs, with `mhs[i]` at the column `rhs[i]` of each row i."""
    @staticmethod
    def fix(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The nearest whole number towards 0."""
    @staticmethod
    def flatten(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The input as a matrix, with all axes but the first merged."""
    @staticmethod
    def flip(data: First[A] = ..., axis: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The input with the order of its elements reversed along some axes."""
    @staticmethod
    def floor(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The nearest whole number at or below."""
    @staticmethod
    def ftml_update(param: params.ftml_updateParam[A]) -> list[A]:
        """Step number `t` of Follow the Moving Leader."""
    @staticmethod
    def ftrl_update(param: params.ftrl_updateParam[A]) -> list[A]:
        """A step of Follow the Regularized Leader. A weight whose `z` is within `lamda1` of 0 becomes 0."""
    @staticmethod
    def gamma(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The gamma function."""
    @staticmethod
    def gammaln(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The logarithm of the gamma function's absolute value."""
    @staticmethod
    def gather_nd(data: First[A] = ..., indices: Input = ..., out: Out = ...) -> list[A]:
        """`data[indices[0], indices[1], ...]`."""
    @staticmethod
    def hard_sigmoid(param: params.hard_sigmoidParam[A]) -> list[A]:
        """`alpha * x + beta`, limited to the range from 0 to 1."""
    @staticmethod
    def identity(data: First[A] = ..., out: Out = ...) -> list[A]:
        """A copy of the input."""
    @staticmethod
    def im2col(param: params.im2colParam[A]) -> list[A]:
        """Lays each window of the images out as a column: (batch, channels * kernel, windows)."""
    @staticmethod
    def khatri_rao(args: Sequence[First[A]] | First[A] = ..., out: Out = ...) -> list[A]:
        """The Kronecker product of matrices, column by column."""
    @staticmethod
    def lamb_update_phase1(param: params.lamb_update_phase1Param[A]) -> list[A]:
        """The first half of step number `t` of LAMB: Adam's direction plus the weight decay."""
    @staticmethod
    def lamb_update_phase2(param: params.lamb_update_phase2Param[A]) -> list[A]:
        """The second half of a step of LAMB: `weight - lr * r1 / r2 * g`."""
    @staticmethod
    def linalg_det(A: First[A] = ..., out: Out = ...) -> list[A]:
        """The determinant of each matrix."""
    @staticmethod
    def linalg_extractdiag(A: First[A] = ..., offset: int | None = ..., out: Out = ...) -> list[A]:
        """A diagonal of each square matrix."""
    @staticmethod
    def linalg_extracttrian(param: params.linalg_extracttrianParam[A]) -> list[A]:
        """A triangle of each square matrix: the lower one, row by row, or the upper one, column by column."""
    @staticmethod
    def linalg_gelqf(A: First[A] = ..., out: Out = ...) -> list[A]:
        """Q with orthonormal rows, and then the lower triangular L for which `L @ Q` is A."""
    @staticmethod
    def linalg_gemm(param: params.linalg_gemmParam[A]) -> list[A]:
        """`alpha * A @ B + beta * C`, where A and B may be transposed. The matrices' rows lie along `axis`."""
    @staticmethod
    def linalg_gemm2(param: params.linalg_gemm2Param[A]) -> list[A]:
        """`alpha * A @ B`, either of them transposed. The matrices' rows lie along `axis`."""
    @staticmethod
    def linalg_inverse(A: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse of each matrix."""
    @staticmethod
    def linalg_makediag(A: First[A] = ..., offset: int | None = ..., out: Out = ...) -> list[A]:
        """Square matrices with the last axis on a diagonal."""
    @staticmethod
    def linalg_maketrian(param: params.linalg_maketrianParam[A]) -> list[A]:
        """Square matrices with the last axis as a triangle; the inverse of `extracttrian`."""
    @staticmethod
    def linalg_potrf(A: First[A] = ..., out: Out = ...) -> list[A]:
        """The lower triangular L for which `L @ L.T` is A, which is symmetric and positive definite."""
    @staticmethod
    def linalg_potri(A: First[A] = ..., out: Out = ...) -> list[A]:
        """The inverse of `A @ A.T`, where A is a lower triangular factor such as `potrf` gives."""
    @staticmethod
    def linalg_slogdet(A: First[A] = ..., out: Out = ...) -> list[A]:
        """The sign of each matrix's determinant, and the logarithm of its absolute value."""
    @staticmethod
    def linalg_sumlogdiag(A: First[A] = ..., out: Out = ...) -> list[A]:
        """The sum of the logarithms of each matrix's diagonal."""
    @staticmethod
    def linalg_syrk(param: params.linalg_syrkParam[A]) -> list[A]:
        """`alpha * A @ A.T`, or with `transpose`, `alpha * A.T @ A`."""
    @staticmethod
    def linalg_trmm(param: params.linalg_trmmParam[A]) -> list[A]:
        """`alpha * A @ B`, or with `rightside`, `alpha * B @ A`, for a triangular A."""
    @staticmethod
    def linalg_trsm(param: params.linalg_trsmParam[A]) -> list[A]:
        """The X for which `A @ X`, or with `rightside` `X @ A`, is `alpha * B`, for a triangular A."""
    @staticmethod
    def log(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The natural logarithm."""
    @staticmethod
    def log10(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The logarithm to base 10."""
    @staticmethod
    def log1p(data: First[A] = ..., out: Out = ...) -> list[A]:
        """`log(1 + x)`, exact near 0."""
    @staticmethod
    def log2(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The logarithm to base 2."""
    @staticmethod
    def log_softmax(param: params.log_softmaxParam[A]) -> list[A]:
        """The logarithm of the softmax, computed so that small probabilities keep their precision."""
    @staticmethod
    def logical_not(data: First[A] = ..., out: Out = ...) -> list[A]:
        """1 where the value is 0, and 0 elsewhere."""
    @staticmethod
    def make_loss(data: First[A] = ..., out: Out = ...) -> list[A]:
        """Passes its input on, and gives every element the gradient 1."""
    @staticmethod
    def max(param: params.maxParam[A]) -> list[A]:
        """The greatest value over some axes."""
    @staticmethod
    def max_axis(param: params.max_axisParam[A]) -> list[A]:
        """The greatest value over some axes."""
    @staticmethod
    def mean(param: params.meanParam[A]) -> list[A]:
        """The mean over some axes."""
    @staticmethod
    def min(param: params.minParam[A]) -> list[A]:
        """The least value over some axes."""
    @staticmethod
    def min_axis(param: params.min_axisParam[A]) -> list[A]:
        """The least value over some axes."""
    @staticmethod
    def moments(param: params.momentsParam[A]) -> list[A]:
        """The mean and the variance over some axes."""
    @staticmethod
    def mp_lamb_update_phase1(param: params.mp_lamb_update_phase1Param[A]) -> list[A]:
        """`lamb_update_phase1` on float32 states and `weight32`. The direction is float32 too."""
    @staticmethod
    def mp_lamb_update_phase2(param: params.mp_lamb_update_phase2Param[A]) -> list[A]:
        """`lamb_update_phase2` on `weight32`; the result has the dtype of `weight`."""
    @staticmethod
    def mp_nag_mom_update(param: params.mp_nag_mom_updateParam[A]) -> list[A]:
        """`nag_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
    @staticmethod
    def mp_sgd_mom_update(param: params.mp_sgd_mom_updateParam[A]) -> list[A]:
        """`sgd_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
    @staticmethod
    def mp_sgd_update(param: params.mp_sgd_updateParam[A]) -> list[A]:
        """`sgd_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
    @staticmethod
    def multi_all_finite(param: params.multi_all_finiteParam[A]) -> list[A]:
        """1 if no value of any input is infinite or NaN, and else 0."""
    @staticmethod
    def multi_lars(lrs: First[A] = ..., weights_sum_sq: Input = ..., grads_sum_sq: Input = ..., wds: Input = ..., eta: float | None = ..., eps: float | None = ..., rescale_grad: float | None = ..., out: Out = ...) -> list[A]:
        """LARS's rate for each layer: `lr * eta * |w| / (|g| + wd * |w| + eps)`, or `lr` where a norm is 0."""
    @staticmethod
    def multi_mp_sgd_mom_update(param: params.multi_mp_sgd_mom_updateParam[A]) -> list[A]:
        """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn."""
    @staticmethod
    def multi_mp_sgd_update(param: params.multi_mp_sgd_updateParam[A]) -> list[A]:
        """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn."""
    @staticmethod
    def multi_sgd_mom_update(param: params.multi_sgd_mom_updateParam[A]) -> list[A]:
        """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn."""
    @staticmethod
    def multi_sgd_update(param: params.multi_sgd_updateParam[A]) -> list[A]:
        """`sgd_update` for several weights at once. It takes weight, grad for each in turn."""
    @staticmethod
    def multi_sum_sq(data: Sequence[First[A]] | First[A] = ..., num_arrays: int | None = ..., out: Out = ...) -> list[A]:
        """The sum of the squares of each array, as a float32 vector."""
    @staticmethod
    def nag_mom_update(param: params.nag_mom_updateParam[A]) -> list[A]:
        """A step with Nesterov's momentum, which looks ahead along the new velocity."""
    @staticmethod
    def nanprod(param: params.nanprodParam[A]) -> list[A]:
        """The product over some axes, in which NaN counts as 1."""
    @staticmethod
    def nansum(param: params.nansumParam[A]) -> list[A]:
        """The sum over some axes, in which NaN counts as 0."""
    @staticmethod
    def negative(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The value with its sign changed."""
    @staticmethod
    def norm(param: params.normParam[A]) -> list[A]:
        """The 1-norm or the 2-norm over some axes."""
    @staticmethod
    def normal(param: params.normalParam[Any]) -> list[NDArray]:
        """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
    @staticmethod
    def one_hot(param: params.one_hotParam[A]) -> list[A]:
        """For each index a row of `depth` values: `on_value` at that index, and `off_value` elsewhere."""
    @staticmethod
    def ones_like(data: First[A] = ..., out: Out = ...) -> list[A]:
        """Ones in the shape and dtype of the input."""
    @staticmethod
    def pad(data: First[A] = ..., mode: Literal['constant', 'edge', 'reflect'] | None = ..., pad_width: _Ints | None = ..., constant_value: float | None = ..., out: Out = ...) -> list[A]:
        """The input with margins. `pad_width` gives, axis by axis, the widths before and after."""
    @staticmethod
    def pick(param: params.pickParam[A]) -> list[A]:
        """From each line along an axis, the element at `index`."""
    @staticmethod
    def preloaded_multi_mp_sgd_mom_update(param: params.preloaded_multi_mp_sgd_mom_updateParam[A]) -> list[A]:
        """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn, and then lrs and wds."""
    @staticmethod
    def preloaded_multi_mp_sgd_update(param: params.preloaded_multi_mp_sgd_updateParam[A]) -> list[A]:
        """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn, and then lrs and wds."""
    @staticmethod
    def preloaded_multi_sgd_mom_update(param: params.preloaded_multi_sgd_mom_updateParam[A]) -> list[A]:
        """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn, and then lrs and wds."""
    @staticmethod
    def preloaded_multi_sgd_update(param: params.preloaded_multi_sgd_updateParam[A]) -> list[A]:
        """`sgd_update` for several weights at once. It takes weight, grad for each in turn, and then lrs and wds."""
    @staticmethod
    def prod(param: params.prodParam[A]) -> list[A]:
        """The product over some axes."""
    @staticmethod
    def radians(data: First[A] = ..., out: Out = ...) -> list[A]:
        """Degrees as radians."""
    @staticmethod
    def random_exponential(param: params.random_exponentialParam[Any]) -> list[NDArray]:
        """Samples of the exponential distribution with the rate `lam`. They fill `shape`."""
    @staticmethod
    def random_gamma(param: params.random_gammaParam[Any]) -> list[NDArray]:
        """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. They fill `shape`."""
    @staticmethod
    def random_generalized_negative_binomial(param: params.random_generalized_negative_binomialParam[Any]) -> list[NDArray]:
        """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. They fill `shape`."""
    @staticmethod
    def random_negative_binomial(param: params.random_negative_binomialParam[Any]) -> list[NDArray]:
        """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. They fill `shape`."""
    @staticmethod
    def random_normal(param: params.random_normalParam[Any]) -> list[NDArray]:
        """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
    @staticmethod
    def random_pdf_dirichlet(sample: First[A] = ..., alpha: Input = ..., is_log: _Flag | None = ..., out: Out = ...) -> list[A]:
        """The density of the Dirichlet distribution. The last axis of both inputs is that of the categories."""
    @staticmethod
    def random_pdf_exponential(sample: First[A] = ..., lam: Input = ..., is_log: _Flag | None = ..., out: Out = ...) -> list[A]:
        """The density of the exponential distribution with the rate `lam`."""
    @staticmethod
    def random_pdf_gamma(sample: First[A] = ..., alpha: Input = ..., is_log: _Flag | None = ..., beta: Input = ..., out: Out = ...) -> list[A]:
        """The density of the gamma distribution. Unlike in the samplers, `beta` is a rate and not a scale."""
    @staticmethod
    def random_pdf_generalized_negative_binomial(sample: First[A] = ..., mu: Input = ..., is_log: _Flag | None = ..., alpha: Input = ..., out: Out = ...) -> list[A]:
        """The probability of each count, where counts have the mean `mu` and the dispersion `alpha`."""
    @staticmethod
    def random_pdf_negative_binomial(sample: First[A] = ..., k: Input = ..., is_log: _Flag | None = ..., p: Input = ..., out: Out = ...) -> list[A]:
        """The probability of each count of failures before the k-th success, which has the probability `p`."""
    @staticmethod
    def random_pdf_normal(sample: First[A] = ..., mu: Input = ..., is_log: _Flag | None = ..., sigma: Input = ..., out: Out = ...) -> list[A]:
        """The density of the normal distribution with the mean `mu` and the standard deviation `sigma`."""
    @staticmethod
    def random_pdf_poisson(sample: First[A] = ..., lam: Input = ..., is_log: _Flag | None = ..., out: Out = ...) -> list[A]:
        """The probability of each count of events that occur at the rate `lam`."""
    @staticmethod
    def random_pdf_uniform(sample: First[A] = ..., low: Input = ..., is_log: _Flag | None = ..., high: Input = ..., out: Out = ...) -> list[A]:
        """`1 / (high - low)`, for samples that are taken to lie in that range."""
    @staticmethod
    def random_poisson(param: params.random_poissonParam[Any]) -> list[NDArray]:
        """Counts of events that occur at the rate `lam`. They fill `shape`."""
    @staticmethod
    def random_randint(param: params.random_randintParam[Any]) -> list[NDArray]:
        """Integers spread evenly from `low` up to, but without, `high`. They are int32 by default."""
    @staticmethod
    def random_uniform(param: params.random_uniformParam[Any]) -> list[NDArray]:
        """Samples spread evenly from `low` up to `high`. They fill `shape`."""
    @staticmethod
    def ravel_multi_index(data: First[A] = ..., shape: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The flat index of each column of coordinates, in an array of `shape`."""
    @staticmethod
    def rcbrt(data: First[A] = ..., out: Out = ...) -> list[A]:
        """One over the cube root."""
    @staticmethod
    def reciprocal(data: First[A] = ..., out: Out = ...) -> list[A]:
        """`1 / x`."""
    @staticmethod
    def relu(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The value where it is positive, and 0 elsewhere."""
    @staticmethod
    def repeat(data: First[A] = ..., repeats: int | None = ..., axis: int | None = ..., out: Out = ...) -> list[A]:
        """Each element `repeats` times in a row, along an axis or else in the flattened input."""
    @staticmethod
    def reset_arrays(data: Sequence[First[A]] | First[A] = ..., num_arrays: int | None = ..., out: Out = ...) -> list[A]:
        """Sets all the arrays to zero, in place. It has no output."""
    @staticmethod
    def reshape_like(param: params.reshape_likeParam[A]) -> list[A]:
        """lhs in the shape of rhs, or with just a range of its axes replaced by a range of those of rhs."""
    @staticmethod
    def reverse(data: First[A] = ..., axis: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The input with the order of its elements reversed along some axes."""
    @staticmethod
    def rint(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The nearest whole number; halves go down."""
    @staticmethod
    def rmsprop_update(param: params.rmsprop_updateParam[A]) -> list[A]:
        """A step of RMSProp: `weight - lr * grad / sqrt(n + epsilon)`, where `n` averages `grad ** 2`."""
    @staticmethod
    def rmspropalex_update(param: params.rmspropalex_updateParam[A]) -> list[A]:
        """A step of Graves's RMSProp, which divides by the gradient's deviation and has the momentum `gamma2`."""
    @staticmethod
    def round(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The nearest whole number; halves go away from 0."""
    @staticmethod
    def rsqrt(data: First[A] = ..., out: Out = ...) -> list[A]:
        """One over the square root."""
    @staticmethod
    def sample_exponential(param: params.sample_exponentialParam[A]) -> list[A]:
        """Samples of the exponential distribution with the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
    @staticmethod
    def sample_gamma(param: params.sample_gammaParam[A]) -> list[A]:
        """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. The parameters are the arrays alpha and beta; each element gets `shape` samples."""
    @staticmethod
    def sample_generalized_negative_binomial(param: params.sample_generalized_negative_binomialParam[A]) -> list[A]:
        """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. The parameters are the arrays mu and alpha; each element gets `shape` samples."""
    @staticmethod
    def sample_multinomial(param: params.sample_multinomialParam[A]) -> list[A]:
        """`shape` indices for each row of probabilities, and with `get_prob` their log-probabilities too."""
    @staticmethod
    def sample_negative_binomial(param: params.sample_negative_binomialParam[A]) -> list[A]:
        """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. The parameters are the arrays k and p; each element gets `shape` samples."""
    @staticmethod
    def sample_normal(param: params.sample_normalParam[A]) -> list[A]:
        """Samples of the normal distribution with a mean and a standard deviation. The parameters are the arrays mu and sigma; each element gets `shape` samples."""
    @staticmethod
    def sample_poisson(param: params.sample_poissonParam[A]) -> list[A]:
        """Counts of events that occur at the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
    @staticmethod
    def sample_uniform(param: params.sample_uniformParam[A]) -> list[A]:
        """Samples spread evenly from `low` up to `high`. The parameters are the arrays low and high; each element gets `shape` samples."""
    @staticmethod
    def scatter_nd(data: First[A] = ..., indices: Input = ..., shape: _Ints | None = ..., out: Out = ...) -> list[A]:
        """Zeros of a shape, with the data at `[indices[0], indices[1], ...]`. No place should come twice."""
    @staticmethod
    def sgd_mom_update(param: params.sgd_mom_updateParam[A]) -> list[A]:
        """A step along a velocity: `mom = momentum * mom - lr * (grad + wd * weight)`, then `weight + mom`."""
    @staticmethod
    def sgd_update(param: params.sgd_updateParam[A]) -> list[A]:
        """A step of gradient descent: `weight - lr * (grad + wd * weight)`."""
    @staticmethod
    def shape_array(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The shape of the input, as int64."""
    @staticmethod
    def shuffle(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The input with its first axis in random order."""
    @staticmethod
    def sigmoid(data: First[A] = ..., out: Out = ...) -> list[A]:
        """`1 / (1 + exp(-x))`."""
    @staticmethod
    def sign(data: First[A] = ..., out: Out = ...) -> list[A]:
        """1, 0 or -1, by the sign."""
    @staticmethod
    def signsgd_update(param: params.signsgd_updateParam[A]) -> list[A]:
        """A step of size `lr` against the gradient's sign, which neither rescaling nor clipping changes."""
    @staticmethod
    def signum_update(param: params.signum_updateParam[A]) -> list[A]:
        """A step of size `lr` along the sign of a velocity. `wd_lh` shrinks the weight apart from that."""
    @staticmethod
    def sin(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The sine of radians."""
    @staticmethod
    def sinh(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The hyperbolic sine."""
    @staticmethod
    def size_array(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The number of elements of the input, as int64."""
    @staticmethod
    def slice_axis(data: First[A] = ..., axis: int | None = ..., begin: int | None = ..., end: int | Literal['None'] | None = ..., out: Out = ...) -> list[A]:
        """The part from `begin` up to `end` of one axis."""
    @staticmethod
    def slice_like(data: First[A] = ..., shape_like: Input = ..., axes: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The start of the input, as long as `shape_like` on the given axes, or on all."""
    @staticmethod
    def smooth_l1(data: First[A] = ..., scalar: float | None = ..., out: Out = ...) -> list[A]:
        """`(scalar * x) ** 2 / 2` near 0, continued by straight lines of slope 1 and -1."""
    @staticmethod
    def softmax(param: params.softmaxParam[A]) -> list[A]:
        """Turns scores into probabilities along an axis; with `use_length`, 0 from each row's `length` on."""
    @staticmethod
    def softmax_cross_entropy(data: First[A] = ..., label: Input = ..., out: Out = ...) -> list[A]:
        """The sum over the batch of `-log(softmax(data)[label])`, as an array of one value."""
    @staticmethod
    def softmin(param: params.softminParam[A]) -> list[A]:
        """The softmax of the negated scores, so that the smallest is the most probable."""
    @staticmethod
    def softsign(data: First[A] = ..., out: Out = ...) -> list[A]:
        """`x / (1 + |x|)`."""
    @staticmethod
    def sort(param: params.sortParam[A]) -> list[A]:
        """The values in order along an axis."""
    @staticmethod
    def space_to_depth(data: First[A] = ..., block_size: int | None = ..., out: Out = ...) -> list[A]:
        """Smaller images, each block of pixels turned into the channels of one."""
    @staticmethod
    def split(param: params.splitParam[A]) -> list[A]:
        """The input cut into `num_outputs` equal parts along an axis."""
    @staticmethod
    def sqrt(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The square root."""
    @staticmethod
    def square(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The square."""
    @staticmethod
    def squeeze(data: First[A] = ..., axis: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The input without the named axes of size 1, or without all such axes. One axis always remains."""
    @staticmethod
    def stack(data: Sequence[First[A]] | First[A] = ..., axis: int | None = ..., num_args: int | None = ..., out: Out = ...) -> list[A]:
        """Inputs of one shape joined along a new axis."""
    @staticmethod
    def stop_gradient(data: First[A] = ..., out: Out = ...) -> list[A]:
        """Passes its input on, and lets no gradient back."""
    @staticmethod
    def sum(param: params.sumParam[A]) -> list[A]:
        """The sum over some axes."""
    @staticmethod
    def sum_axis(param: params.sum_axisParam[A]) -> list[A]:
        """The sum over some axes."""
    @staticmethod
    def swapaxes(param: params.swapaxesParam[A]) -> list[A]:
        """The input with two axes exchanged."""
    @staticmethod
    def take(param: params.takeParam[A]) -> list[A]:
        """The slices of `a` at `indices` along an axis. `mode` says what becomes of an index outside it."""
    @staticmethod
    def tan(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The tangent of radians."""
    @staticmethod
    def tanh(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The hyperbolic tangent."""
    @staticmethod
    def tile(data: First[A] = ..., reps: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The whole input `reps` times along each axis. The shorter of shape and `reps` gains leading 1s."""
    @staticmethod
    def topk(param: params.topkParam[A]) -> list[A]:
        """The `k` greatest elements along an axis, or with `is_ascend` the least; all if k is below 1."""
    @staticmethod
    def transpose(data: First[A] = ..., axes: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The input with its axes in the order `axes`, or else reversed."""
    @staticmethod
    def trunc(data: First[A] = ..., out: Out = ...) -> list[A]:
        """The whole part."""
    @staticmethod
    def uniform(param: params.uniformParam[Any]) -> list[NDArray]:
        """Samples spread evenly from `low` up to `high`. They fill `shape`."""
    @staticmethod
    def unravel_index(data: First[A] = ..., shape: _Ints | None = ..., out: Out = ...) -> list[A]:
        """The coordinates of each flat index in an array of `shape`, along a new first axis."""
    @staticmethod
    def where(condition: First[A] = ..., x: Input = ..., y: Input = ..., out: Out = ...) -> list[A]:
        """x where the condition is not 0, and y elsewhere. A condition with one axis chooses whole rows."""
    @staticmethod
    def zeros_like(data: First[A] = ..., out: Out = ...) -> list[A]:
        """Zeros in the shape and dtype of the input."""
