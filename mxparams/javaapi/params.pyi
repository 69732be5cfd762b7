# Written by `make stubs` from the operators' declarations.
from collections.abc import Sequence
from typing import Any, Literal, Self, TypeAlias

from numpy.typing import DTypeLike

from mxparams.javaapi.loss_params import IdentityAttachKLSparseRegParam as IdentityAttachKLSparseRegParam
from mxparams.javaapi.loss_params import MakeLossParam as MakeLossParam
from mxparams.javaapi.param import A, First, Input, Out, Param

_Ints: TypeAlias = Sequence[int] | int
_Flag: TypeAlias = bool | int

class BatchNormParam(Param[A]):
    """Standardizes each channel, then scales it by `gamma` (unless `fix_gamma`) and shifts it by `beta`."""
    def __init__(self, data: First[A] = ..., gamma: Input = ..., beta: Input = ..., moving_mean: Input = ..., moving_var: Input = ..., *, eps: float | None = ..., momentum: float | None = ..., fix_gamma: _Flag | None = ..., use_global_stats: _Flag | None = ..., output_mean_var: _Flag | None = ..., axis: int | None = ..., cudnn_off: _Flag | None = ..., min_calib_range: float | None = ..., max_calib_range: float | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setGamma(self, value: Input) -> Self:
        """An input."""
    def getGamma(self) -> A | Any: ...
    set_gamma = setGamma
    get_gamma = getGamma
    def setBeta(self, value: Input) -> Self:
        """An input."""
    def getBeta(self) -> A | Any: ...
    set_beta = setBeta
    get_beta = getBeta
    def setMoving_mean(self, value: Input) -> Self:
        """An input."""
    def getMoving_mean(self) -> A | Any: ...
    set_moving_mean = setMoving_mean
    get_moving_mean = getMoving_mean
    def setMoving_var(self, value: Input) -> Self:
        """An input."""
    def getMoving_var(self) -> A | Any: ...
    set_moving_var = setMoving_var
    get_moving_var = getMoving_var
    def setEps(self, value: float | None) -> Self:
        """A number; default 0.001."""
    def getEps(self) -> float | None: ...
    set_eps = setEps
    get_eps = getEps
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.9."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setFix_gamma(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getFix_gamma(self) -> bool | None: ...
    set_fix_gamma = setFix_gamma
    get_fix_gamma = getFix_gamma
    def setUse_global_stats(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_global_stats(self) -> bool | None: ...
    set_use_global_stats = setUse_global_stats
    get_use_global_stats = getUse_global_stats
    def setOutput_mean_var(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getOutput_mean_var(self) -> bool | None: ...
    set_output_mean_var = setOutput_mean_var
    get_output_mean_var = getOutput_mean_var
    def setAxis(self, value: int | None) -> Self:
        """An integer; default 1."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setCudnn_off(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getCudnn_off(self) -> bool | None: ...
    set_cudnn_off = setCudnn_off
    get_cudnn_off = getCudnn_off
    def setMin_calib_range(self, value: float | None) -> Self:
        """A number, or None; default None."""
    def getMin_calib_range(self) -> float | None: ...
    set_min_calib_range = setMin_calib_range
    get_min_calib_range = getMin_calib_range
    def setMax_calib_range(self, value: float | None) -> Self:
        """A number, or None; default None."""
    def getMax_calib_range(self) -> float | None: ...
    set_max_calib_range = setMax_calib_range
    get_max_calib_range = getMax_calib_range

class BatchNorm_v1Param(Param[A]):
    """The older `BatchNorm`, whose channels are on axis 1 and whose output "var" is the variance."""
    def __init__(self, data: First[A] = ..., gamma: Input = ..., beta: Input = ..., *, eps: float | None = ..., momentum: float | None = ..., fix_gamma: _Flag | None = ..., use_global_stats: _Flag | None = ..., output_mean_var: _Flag | None = ..., moving_mean: Input = ..., moving_var: Input = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setGamma(self, value: Input) -> Self:
        """An input."""
    def getGamma(self) -> A | Any: ...
    set_gamma = setGamma
    get_gamma = getGamma
    def setBeta(self, value: Input) -> Self:
        """An input."""
    def getBeta(self) -> A | Any: ...
    set_beta = setBeta
    get_beta = getBeta
    def setEps(self, value: float | None) -> Self:
        """A number; default 0.001."""
    def getEps(self) -> float | None: ...
    set_eps = setEps
    get_eps = getEps
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.9."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setFix_gamma(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getFix_gamma(self) -> bool | None: ...
    set_fix_gamma = setFix_gamma
    get_fix_gamma = getFix_gamma
    def setUse_global_stats(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_global_stats(self) -> bool | None: ...
    set_use_global_stats = setUse_global_stats
    get_use_global_stats = getUse_global_stats
    def setOutput_mean_var(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getOutput_mean_var(self) -> bool | None: ...
    set_output_mean_var = setOutput_mean_var
    get_output_mean_var = getOutput_mean_var
    def setMoving_mean(self, value: Input) -> Self:
        """An input."""
    def getMoving_mean(self) -> A | Any: ...
    set_moving_mean = setMoving_mean
    get_moving_mean = getMoving_mean
    def setMoving_var(self, value: Input) -> Self:
        """An input."""
    def getMoving_var(self) -> A | Any: ...
    set_moving_var = setMoving_var
    get_moving_var = getMoving_var

class CTCLossParam(Param[A]):
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
    def __init__(self, data: First[A] = ..., label: Input = ..., data_lengths: Input = ..., label_lengths: Input = ..., *, use_data_lengths: _Flag | None = ..., use_label_lengths: _Flag | None = ..., blank_label: Literal['first', 'last'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setLabel(self, value: Input) -> Self:
        """An input."""
    def getLabel(self) -> A | Any: ...
    set_label = setLabel
    get_label = getLabel
    def setData_lengths(self, value: Input) -> Self:
        """An input."""
    def getData_lengths(self) -> A | Any: ...
    set_data_lengths = setData_lengths
    get_data_lengths = getData_lengths
    def setLabel_lengths(self, value: Input) -> Self:
        """An input."""
    def getLabel_lengths(self) -> A | Any: ...
    set_label_lengths = setLabel_lengths
    get_label_lengths = getLabel_lengths
    def setUse_data_lengths(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_data_lengths(self) -> bool | None: ...
    set_use_data_lengths = setUse_data_lengths
    get_use_data_lengths = getUse_data_lengths
    def setUse_label_lengths(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_label_lengths(self) -> bool | None: ...
    set_use_label_lengths = setUse_label_lengths
    get_use_label_lengths = getUse_label_lengths
    def setBlank_label(self, value: Literal['first', 'last'] | None) -> Self:
        """One of 'first', 'last'; default 'first'."""
    def getBlank_label(self) -> Literal['first', 'last'] | None: ...
    set_blank_label = setBlank_label
    get_blank_label = getBlank_label

class ConvolutionParam(Param[A]):
    """Slides `num_filter` filters over data with one to three spatial axes, and adds `bias`."""
    def __init__(self, data: First[A] = ..., weight: Input = ..., bias: Input = ..., kernel: _Ints | None = ..., num_filter: int | None = ..., *, stride: _Ints | None = ..., dilate: _Ints | None = ..., pad: _Ints | None = ..., num_group: int | None = ..., workspace: int | None = ..., no_bias: _Flag | None = ..., cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | None = ..., cudnn_off: _Flag | None = ..., layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setWeight(self, value: Input) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setBias(self, value: Input) -> Self:
        """An input."""
    def getBias(self) -> A | Any: ...
    set_bias = setBias
    get_bias = getBias
    def setKernel(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; required."""
    def getKernel(self) -> tuple[int, ...] | None: ...
    set_kernel = setKernel
    get_kernel = getKernel
    def setNum_filter(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_filter(self) -> int | None: ...
    set_num_filter = setNum_filter
    get_num_filter = getNum_filter
    def setStride(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getStride(self) -> tuple[int, ...] | None: ...
    set_stride = setStride
    get_stride = getStride
    def setDilate(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getDilate(self) -> tuple[int, ...] | None: ...
    set_dilate = setDilate
    get_dilate = getDilate
    def setPad(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getPad(self) -> tuple[int, ...] | None: ...
    set_pad = setPad
    get_pad = getPad
    def setNum_group(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_group(self) -> int | None: ...
    set_num_group = setNum_group
    get_num_group = getNum_group
    def setWorkspace(self, value: int | None) -> Self:
        """An integer of at least 0; default 1024."""
    def getWorkspace(self) -> int | None: ...
    set_workspace = setWorkspace
    get_workspace = getWorkspace
    def setNo_bias(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getNo_bias(self) -> bool | None: ...
    set_no_bias = setNo_bias
    get_no_bias = getNo_bias
    def setCudnn_tune(self, value: Literal['fastest', 'limited_workspace', 'off'] | None) -> Self:
        """One of 'fastest', 'limited_workspace', 'off', or None; default None."""
    def getCudnn_tune(self) -> Literal['fastest', 'limited_workspace', 'off'] | None: ...
    set_cudnn_tune = setCudnn_tune
    get_cudnn_tune = getCudnn_tune
    def setCudnn_off(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getCudnn_off(self) -> bool | None: ...
    set_cudnn_off = setCudnn_off
    get_cudnn_off = getCudnn_off
    def setLayout(self, value: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None) -> Self:
        """One of 'NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', or None; default None."""
    def getLayout(self) -> Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None: ...
    set_layout = setLayout
    get_layout = getLayout

class Convolution_v1Param(Param[A]):
    """The name of `Convolution` in some old networks."""
    def __init__(self, data: First[A] = ..., weight: Input = ..., bias: Input = ..., kernel: _Ints | None = ..., num_filter: int | None = ..., *, stride: _Ints | None = ..., dilate: _Ints | None = ..., pad: _Ints | None = ..., num_group: int | None = ..., workspace: int | None = ..., no_bias: _Flag | None = ..., cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | None = ..., cudnn_off: _Flag | None = ..., layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setWeight(self, value: Input) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setBias(self, value: Input) -> Self:
        """An input."""
    def getBias(self) -> A | Any: ...
    set_bias = setBias
    get_bias = getBias
    def setKernel(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; required."""
    def getKernel(self) -> tuple[int, ...] | None: ...
    set_kernel = setKernel
    get_kernel = getKernel
    def setNum_filter(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_filter(self) -> int | None: ...
    set_num_filter = setNum_filter
    get_num_filter = getNum_filter
    def setStride(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getStride(self) -> tuple[int, ...] | None: ...
    set_stride = setStride
    get_stride = getStride
    def setDilate(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getDilate(self) -> tuple[int, ...] | None: ...
    set_dilate = setDilate
    get_dilate = getDilate
    def setPad(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getPad(self) -> tuple[int, ...] | None: ...
    set_pad = setPad
    get_pad = getPad
    def setNum_group(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_group(self) -> int | None: ...
    set_num_group = setNum_group
    get_num_group = getNum_group
    def setWorkspace(self, value: int | None) -> Self:
        """An integer of at least 0; default 1024."""
    def getWorkspace(self) -> int | None: ...
    set_workspace = setWorkspace
    get_workspace = getWorkspace
    def setNo_bias(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getNo_bias(self) -> bool | None: ...
    set_no_bias = setNo_bias
    get_no_bias = getNo_bias
    def setCudnn_tune(self, value: Literal['fastest', 'limited_workspace', 'off'] | None) -> Self:
        """One of 'fastest', 'limited_workspace', 'off', or None; default None."""
    def getCudnn_tune(self) -> Literal['fastest', 'limited_workspace', 'off'] | None: ...
    set_cudnn_tune = setCudnn_tune
    get_cudnn_tune = getCudnn_tune
    def setCudnn_off(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getCudnn_off(self) -> bool | None: ...
    set_cudnn_off = setCudnn_off
    get_cudnn_off = getCudnn_off
    def setLayout(self, value: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None) -> Self:
        """One of 'NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', or None; default None."""
    def getLayout(self) -> Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None: ...
    set_layout = setLayout
    get_layout = getLayout

class CorrelationParam(Param[A]):
    """Compares patches of two images, with an output channel for each displacement of the second."""
    def __init__(self, data1: First[A] = ..., data2: Input = ..., *, kernel_size: int | None = ..., max_displacement: int | None = ..., stride1: int | None = ..., stride2: int | None = ..., pad_size: int | None = ..., is_multiply: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData1(self, value: First[A]) -> Self:
        """An input."""
    def getData1(self) -> A | Any: ...
    set_data1 = setData1
    get_data1 = getData1
    def setData2(self, value: Input) -> Self:
        """An input."""
    def getData2(self) -> A | Any: ...
    set_data2 = setData2
    get_data2 = getData2
    def setKernel_size(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getKernel_size(self) -> int | None: ...
    set_kernel_size = setKernel_size
    get_kernel_size = getKernel_size
    def setMax_displacement(self, value: int | None) -> Self:
        """An integer of at least 0; default 1."""
    def getMax_displacement(self) -> int | None: ...
    set_max_displacement = setMax_displacement
    get_max_displacement = getMax_displacement
    def setStride1(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getStride1(self) -> int | None: ...
    set_stride1 = setStride1
    get_stride1 = getStride1
    def setStride2(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getStride2(self) -> int | None: ...
    set_stride2 = setStride2
    get_stride2 = getStride2
    def setPad_size(self, value: int | None) -> Self:
        """An integer of at least 0; default 0."""
    def getPad_size(self) -> int | None: ...
    set_pad_size = setPad_size
    get_pad_size = getPad_size
    def setIs_multiply(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getIs_multiply(self) -> bool | None: ...
    set_is_multiply = setIs_multiply
    get_is_multiply = getIs_multiply

class DeconvolutionParam(Param[A]):
    """The transpose of a convolution: each input value adds its filters to a larger output."""
    def __init__(self, data: First[A] = ..., weight: Input = ..., bias: Input = ..., kernel: _Ints | None = ..., num_filter: int | None = ..., *, stride: _Ints | None = ..., dilate: _Ints | None = ..., pad: _Ints | None = ..., adj: _Ints | None = ..., target_shape: _Ints | None = ..., num_group: int | None = ..., workspace: int | None = ..., no_bias: _Flag | None = ..., cudnn_tune: Literal['fastest', 'limited_workspace', 'off'] | None = ..., cudnn_off: _Flag | None = ..., layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setWeight(self, value: Input) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setBias(self, value: Input) -> Self:
        """An input."""
    def getBias(self) -> A | Any: ...
    set_bias = setBias
    get_bias = getBias
    def setKernel(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; required."""
    def getKernel(self) -> tuple[int, ...] | None: ...
    set_kernel = setKernel
    get_kernel = getKernel
    def setNum_filter(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_filter(self) -> int | None: ...
    set_num_filter = setNum_filter
    get_num_filter = getNum_filter
    def setStride(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getStride(self) -> tuple[int, ...] | None: ...
    set_stride = setStride
    get_stride = getStride
    def setDilate(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getDilate(self) -> tuple[int, ...] | None: ...
    set_dilate = setDilate
    get_dilate = getDilate
    def setPad(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getPad(self) -> tuple[int, ...] | None: ...
    set_pad = setPad
    get_pad = getPad
    def setAdj(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getAdj(self) -> tuple[int, ...] | None: ...
    set_adj = setAdj
    get_adj = getAdj
    def setTarget_shape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getTarget_shape(self) -> tuple[int, ...] | None: ...
    set_target_shape = setTarget_shape
    get_target_shape = getTarget_shape
    def setNum_group(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_group(self) -> int | None: ...
    set_num_group = setNum_group
    get_num_group = getNum_group
    def setWorkspace(self, value: int | None) -> Self:
        """An integer of at least 0; default 512."""
    def getWorkspace(self) -> int | None: ...
    set_workspace = setWorkspace
    get_workspace = getWorkspace
    def setNo_bias(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getNo_bias(self) -> bool | None: ...
    set_no_bias = setNo_bias
    get_no_bias = getNo_bias
    def setCudnn_tune(self, value: Literal['fastest', 'limited_workspace', 'off'] | None) -> Self:
        """One of 'fastest', 'limited_workspace', 'off', or None; default None."""
    def getCudnn_tune(self) -> Literal['fastest', 'limited_workspace', 'off'] | None: ...
    set_cudnn_tune = setCudnn_tune
    get_cudnn_tune = getCudnn_tune
    def setCudnn_off(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getCudnn_off(self) -> bool | None: ...
    set_cudnn_off = setCudnn_off
    get_cudnn_off = getCudnn_off
    def setLayout(self, value: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None) -> Self:
        """One of 'NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', or None; default None."""
    def getLayout(self) -> Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC'] | None: ...
    set_layout = setLayout
    get_layout = getLayout

class DropoutParam(Param[A]):
    """In training, zeroes each element with probability `p` and scales the others to keep the mean."""
    def __init__(self, data: First[A] = ..., *, p: float | None = ..., mode: Literal['always', 'training'] | None = ..., axes: _Ints | None = ..., cudnn_off: _Flag | Literal['None'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setP(self, value: float | None) -> Self:
        """A number from 0 to 1; default 0.5."""
    def getP(self) -> float | None: ...
    set_p = setP
    get_p = getP
    def setMode(self, value: Literal['always', 'training'] | None) -> Self:
        """One of 'always', 'training'; default 'training'."""
    def getMode(self) -> Literal['always', 'training'] | None: ...
    set_mode = setMode
    get_mode = getMode
    def setAxes(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getAxes(self) -> tuple[int, ...] | None: ...
    set_axes = setAxes
    get_axes = getAxes
    def setCudnn_off(self, value: _Flag | Literal['None'] | None) -> Self:
        """True or False, or None; default False."""
    def getCudnn_off(self) -> bool | Literal['None'] | None: ...
    set_cudnn_off = setCudnn_off
    get_cudnn_off = getCudnn_off

class EmbeddingParam(Param[A]):
    """Looks up a row of `weight` for each index in `data`. An index out of range gets the nearest row."""
    def __init__(self, data: First[A] = ..., weight: Input = ..., input_dim: int | None = ..., output_dim: int | None = ..., *, dtype: DTypeLike | None = ..., sparse_grad: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setWeight(self, value: Input) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setInput_dim(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getInput_dim(self) -> int | None: ...
    set_input_dim = setInput_dim
    get_input_dim = getInput_dim
    def setOutput_dim(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getOutput_dim(self) -> int | None: ...
    set_output_dim = setOutput_dim
    get_output_dim = getOutput_dim
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool; default float32."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype
    def setSparse_grad(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getSparse_grad(self) -> bool | None: ...
    set_sparse_grad = setSparse_grad
    get_sparse_grad = getSparse_grad

class FullyConnectedParam(Param[A]):
    """Computes `data @ weight.T + bias`, on all axes but the first or, without `flatten`, on the last."""
    def __init__(self, data: First[A] = ..., weight: Input = ..., bias: Input = ..., num_hidden: int | None = ..., *, no_bias: _Flag | None = ..., flatten: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setWeight(self, value: Input) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setBias(self, value: Input) -> Self:
        """An input."""
    def getBias(self) -> A | Any: ...
    set_bias = setBias
    get_bias = getBias
    def setNum_hidden(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_hidden(self) -> int | None: ...
    set_num_hidden = setNum_hidden
    get_num_hidden = getNum_hidden
    def setNo_bias(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getNo_bias(self) -> bool | None: ...
    set_no_bias = setNo_bias
    get_no_bias = getNo_bias
    def setFlatten(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getFlatten(self) -> bool | None: ...
    set_flatten = setFlatten
    get_flatten = getFlatten

class GroupNormParam(Param[A]):
    """Standardizes each group of channels of each sample, with a `gamma` and a `beta` for each group."""
    def __init__(self, data: First[A] = ..., gamma: Input = ..., beta: Input = ..., *, num_groups: int | None = ..., eps: float | None = ..., output_mean_var: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setGamma(self, value: Input) -> Self:
        """An input."""
    def getGamma(self) -> A | Any: ...
    set_gamma = setGamma
    get_gamma = getGamma
    def setBeta(self, value: Input) -> Self:
        """An input."""
    def getBeta(self) -> A | Any: ...
    set_beta = setBeta
    get_beta = getBeta
    def setNum_groups(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_groups(self) -> int | None: ...
    set_num_groups = setNum_groups
    get_num_groups = getNum_groups
    def setEps(self, value: float | None) -> Self:
        """A number; default 1e-05."""
    def getEps(self) -> float | None: ...
    set_eps = setEps
    get_eps = getEps
    def setOutput_mean_var(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getOutput_mean_var(self) -> bool | None: ...
    set_output_mean_var = setOutput_mean_var
    get_output_mean_var = getOutput_mean_var

class L2NormalizationParam(Param[A]):
    """Scales to length 1 each sample ("instance"), position ("channel") or channel's map ("spatial")."""
    def __init__(self, data: First[A] = ..., *, eps: float | None = ..., mode: Literal['channel', 'instance', 'spatial'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setEps(self, value: float | None) -> Self:
        """A number; default 1e-10."""
    def getEps(self) -> float | None: ...
    set_eps = setEps
    get_eps = getEps
    def setMode(self, value: Literal['channel', 'instance', 'spatial'] | None) -> Self:
        """One of 'channel', 'instance', 'spatial'; default 'instance'."""
    def getMode(self) -> Literal['channel', 'instance', 'spatial'] | None: ...
    set_mode = setMode
    get_mode = getMode

class LRNParam(Param[A]):
    """Divides by `(knorm + alpha * m) ** beta`, where m is the mean square over `nsize` nearby channels."""
    def __init__(self, data: First[A] = ..., nsize: int | None = ..., *, alpha: float | None = ..., beta: float | None = ..., knorm: float | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setNsize(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNsize(self) -> int | None: ...
    set_nsize = setNsize
    get_nsize = getNsize
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 0.0001."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setBeta(self, value: float | None) -> Self:
        """A number; default 0.75."""
    def getBeta(self) -> float | None: ...
    set_beta = setBeta
    get_beta = getBeta
    def setKnorm(self, value: float | None) -> Self:
        """A number; default 2.0."""
    def getKnorm(self) -> float | None: ...
    set_knorm = setKnorm
    get_knorm = getKnorm

class LayerNormParam(Param[A]):
    """Standardizes along one axis, which has a `gamma` and a `beta` for each of its positions."""
    def __init__(self, data: First[A] = ..., gamma: Input = ..., beta: Input = ..., *, axis: int | None = ..., eps: float | None = ..., output_mean_var: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setGamma(self, value: Input) -> Self:
        """An input."""
    def getGamma(self) -> A | Any: ...
    set_gamma = setGamma
    get_gamma = getGamma
    def setBeta(self, value: Input) -> Self:
        """An input."""
    def getBeta(self) -> A | Any: ...
    set_beta = setBeta
    get_beta = getBeta
    def setAxis(self, value: int | None) -> Self:
        """An integer; default -1."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setEps(self, value: float | None) -> Self:
        """A number; default 1e-05."""
    def getEps(self) -> float | None: ...
    set_eps = setEps
    get_eps = getEps
    def setOutput_mean_var(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getOutput_mean_var(self) -> bool | None: ...
    set_output_mean_var = setOutput_mean_var
    get_output_mean_var = getOutput_mean_var

class LeakyReLUParam(Param[A]):
    """Applies a rectifier that lets something of the negative values through."""
    def __init__(self, data: First[A] = ..., gamma: Input = ..., *, act_type: Literal['elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'] | None = ..., slope: float | None = ..., lower_bound: float | None = ..., upper_bound: float | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setGamma(self, value: Input) -> Self:
        """An input."""
    def getGamma(self) -> A | Any: ...
    set_gamma = setGamma
    get_gamma = getGamma
    def setAct_type(self, value: Literal['elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'] | None) -> Self:
        """One of 'elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'; default 'leaky'."""
    def getAct_type(self) -> Literal['elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'] | None: ...
    set_act_type = setAct_type
    get_act_type = getAct_type
    def setSlope(self, value: float | None) -> Self:
        """A number; default 0.25."""
    def getSlope(self) -> float | None: ...
    set_slope = setSlope
    get_slope = getSlope
    def setLower_bound(self, value: float | None) -> Self:
        """A number; default 0.125."""
    def getLower_bound(self) -> float | None: ...
    set_lower_bound = setLower_bound
    get_lower_bound = getLower_bound
    def setUpper_bound(self, value: float | None) -> Self:
        """A number; default 0.334."""
    def getUpper_bound(self) -> float | None: ...
    set_upper_bound = setUpper_bound
    get_upper_bound = getUpper_bound

class PoolingParam(Param[A]):
    """Reduces each window to its maximum, mean, sum or `p_value`-norm; `global_pool` takes all of the image."""
    def __init__(self, data: First[A] = ..., *, kernel: _Ints | None = ..., pool_type: Literal['avg', 'lp', 'max', 'sum'] | None = ..., global_pool: _Flag | None = ..., cudnn_off: _Flag | None = ..., pooling_convention: Literal['full', 'same', 'valid'] | None = ..., stride: _Ints | None = ..., pad: _Ints | None = ..., p_value: int | None = ..., count_include_pad: _Flag | None = ..., layout: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', 'NWC'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setKernel(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getKernel(self) -> tuple[int, ...] | None: ...
    set_kernel = setKernel
    get_kernel = getKernel
    def setPool_type(self, value: Literal['avg', 'lp', 'max', 'sum'] | None) -> Self:
        """One of 'avg', 'lp', 'max', 'sum'; default 'max'."""
    def getPool_type(self) -> Literal['avg', 'lp', 'max', 'sum'] | None: ...
    set_pool_type = setPool_type
    get_pool_type = getPool_type
    def setGlobal_pool(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getGlobal_pool(self) -> bool | None: ...
    set_global_pool = setGlobal_pool
    get_global_pool = getGlobal_pool
    def setCudnn_off(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getCudnn_off(self) -> bool | None: ...
    set_cudnn_off = setCudnn_off
    get_cudnn_off = getCudnn_off
    def setPooling_convention(self, value: Literal['full', 'same', 'valid'] | None) -> Self:
        """One of 'full', 'same', 'valid'; default 'valid'."""
    def getPooling_convention(self) -> Literal['full', 'same', 'valid'] | None: ...
    set_pooling_convention = setPooling_convention
    get_pooling_convention = getPooling_convention
    def setStride(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getStride(self) -> tuple[int, ...] | None: ...
    set_stride = setStride
    get_stride = getStride
    def setPad(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getPad(self) -> tuple[int, ...] | None: ...
    set_pad = setPad
    get_pad = getPad
    def setP_value(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getP_value(self) -> int | None: ...
    set_p_value = setP_value
    get_p_value = getP_value
    def setCount_include_pad(self, value: _Flag | None) -> Self:
        """True or False, or None; default None."""
    def getCount_include_pad(self) -> bool | None: ...
    set_count_include_pad = setCount_include_pad
    get_count_include_pad = getCount_include_pad
    def setLayout(self, value: Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', 'NWC'] | None) -> Self:
        """One of 'NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', 'NWC', or None; default None."""
    def getLayout(self) -> Literal['NCDHW', 'NCHW', 'NCW', 'NDHWC', 'NHWC', 'NWC'] | None: ...
    set_layout = setLayout
    get_layout = getLayout

class Pooling_v1Param(Param[A]):
    """The older `Pooling`: its padding holds zeros, and an average always divides by the kernel's size."""
    def __init__(self, data: First[A] = ..., *, kernel: _Ints | None = ..., pool_type: Literal['avg', 'max', 'sum'] | None = ..., global_pool: _Flag | None = ..., pooling_convention: Literal['full', 'valid'] | None = ..., stride: _Ints | None = ..., pad: _Ints | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setKernel(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getKernel(self) -> tuple[int, ...] | None: ...
    set_kernel = setKernel
    get_kernel = getKernel
    def setPool_type(self, value: Literal['avg', 'max', 'sum'] | None) -> Self:
        """One of 'avg', 'max', 'sum'; default 'max'."""
    def getPool_type(self) -> Literal['avg', 'max', 'sum'] | None: ...
    set_pool_type = setPool_type
    get_pool_type = getPool_type
    def setGlobal_pool(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getGlobal_pool(self) -> bool | None: ...
    set_global_pool = setGlobal_pool
    get_global_pool = getGlobal_pool
    def setPooling_convention(self, value: Literal['full', 'valid'] | None) -> Self:
        """One of 'full', 'valid'; default 'valid'."""
    def getPooling_convention(self) -> Literal['full', 'valid'] | None: ...
    set_pooling_convention = setPooling_convention
    get_pooling_convention = getPooling_convention
    def setStride(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getStride(self) -> tuple[int, ...] | None: ...
    set_stride = setStride
    get_stride = getStride
    def setPad(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getPad(self) -> tuple[int, ...] | None: ...
    set_pad = setPad
    get_pad = getPad

class RNNParam(Param[A]):
    """Runs `num_layers` recurrent layers over data of (time, batch, features), with dropout `p` between them."""
    def __init__(self, data: First[A] = ..., parameters: Input = ..., state: Input = ..., state_cell: Input = ..., sequence_length: Input = ..., state_size: int | None = ..., num_layers: int | None = ..., mode: Literal['gru', 'lstm', 'rnn_relu', 'rnn_tanh'] | None = ..., *, bidirectional: _Flag | None = ..., p: float | None = ..., state_outputs: _Flag | None = ..., projection_size: int | None = ..., lstm_state_clip_min: float | None = ..., lstm_state_clip_max: float | None = ..., lstm_state_clip_nan: _Flag | None = ..., use_sequence_length: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setParameters(self, value: Input) -> Self:
        """An input."""
    def getParameters(self) -> A | Any: ...
    set_parameters = setParameters
    get_parameters = getParameters
    def setState(self, value: Input) -> Self:
        """An input."""
    def getState(self) -> A | Any: ...
    set_state = setState
    get_state = getState
    def setState_cell(self, value: Input) -> Self:
        """An input."""
    def getState_cell(self) -> A | Any: ...
    set_state_cell = setState_cell
    get_state_cell = getState_cell
    def setSequence_length(self, value: Input) -> Self:
        """An input."""
    def getSequence_length(self) -> A | Any: ...
    set_sequence_length = setSequence_length
    get_sequence_length = getSequence_length
    def setState_size(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getState_size(self) -> int | None: ...
    set_state_size = setState_size
    get_state_size = getState_size
    def setNum_layers(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_layers(self) -> int | None: ...
    set_num_layers = setNum_layers
    get_num_layers = getNum_layers
    def setMode(self, value: Literal['gru', 'lstm', 'rnn_relu', 'rnn_tanh'] | None) -> Self:
        """One of 'gru', 'lstm', 'rnn_relu', 'rnn_tanh'; required."""
    def getMode(self) -> Literal['gru', 'lstm', 'rnn_relu', 'rnn_tanh'] | None: ...
    set_mode = setMode
    get_mode = getMode
    def setBidirectional(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getBidirectional(self) -> bool | None: ...
    set_bidirectional = setBidirectional
    get_bidirectional = getBidirectional
    def setP(self, value: float | None) -> Self:
        """A number from 0 to 1; default 0.0."""
    def getP(self) -> float | None: ...
    set_p = setP
    get_p = getP
    def setState_outputs(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getState_outputs(self) -> bool | None: ...
    set_state_outputs = setState_outputs
    get_state_outputs = getState_outputs
    def setProjection_size(self, value: int | None) -> Self:
        """An integer of at least 1, or None; default None."""
    def getProjection_size(self) -> int | None: ...
    set_projection_size = setProjection_size
    get_projection_size = getProjection_size
    def setLstm_state_clip_min(self, value: float | None) -> Self:
        """A number, or None; default None."""
    def getLstm_state_clip_min(self) -> float | None: ...
    set_lstm_state_clip_min = setLstm_state_clip_min
    get_lstm_state_clip_min = getLstm_state_clip_min
    def setLstm_state_clip_max(self, value: float | None) -> Self:
        """A number, or None; default None."""
    def getLstm_state_clip_max(self) -> float | None: ...
    set_lstm_state_clip_max = setLstm_state_clip_max
    get_lstm_state_clip_max = getLstm_state_clip_max
    def setLstm_state_clip_nan(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getLstm_state_clip_nan(self) -> bool | None: ...
    set_lstm_state_clip_nan = setLstm_state_clip_nan
    get_lstm_state_clip_nan = getLstm_state_clip_nan
    def setUse_sequence_length(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_sequence_length(self) -> bool | None: ...
    set_use_sequence_length = setUse_sequence_length
    get_use_sequence_length = getUse_sequence_length

class SVMOutputParam(Param[A]):
    """Passes scores on, with the gradient of a one-against-all hinge loss: squared, unless `use_linear`."""
    def __init__(self, data: First[A] = ..., label: Input = ..., *, margin: float | None = ..., regularization_coefficient: float | None = ..., use_linear: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setLabel(self, value: Input) -> Self:
        """An input."""
    def getLabel(self) -> A | Any: ...
    set_label = setLabel
    get_label = getLabel
    def setMargin(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getMargin(self) -> float | None: ...
    set_margin = setMargin
    get_margin = getMargin
    def setRegularization_coefficient(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRegularization_coefficient(self) -> float | None: ...
    set_regularization_coefficient = setRegularization_coefficient
    get_regularization_coefficient = getRegularization_coefficient
    def setUse_linear(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_linear(self) -> bool | None: ...
    set_use_linear = setUse_linear
    get_use_linear = getUse_linear

class SequenceLastParam(Param[A]):
    """The last step of each sequence. A sequence of length 0 gives the last step of its padding."""
    def __init__(self, data: First[A] = ..., sequence_length: Input = ..., *, use_sequence_length: _Flag | None = ..., axis: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setSequence_length(self, value: Input) -> Self:
        """An input."""
    def getSequence_length(self) -> A | Any: ...
    set_sequence_length = setSequence_length
    get_sequence_length = getSequence_length
    def setUse_sequence_length(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_sequence_length(self) -> bool | None: ...
    set_use_sequence_length = setUse_sequence_length
    get_use_sequence_length = getUse_sequence_length
    def setAxis(self, value: int | None) -> Self:
        """An integer from 0 to 1; default 0."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis

class SequenceMaskParam(Param[A]):
    """The input with `value` at all steps past the end of each sequence."""
    def __init__(self, data: First[A] = ..., sequence_length: Input = ..., *, use_sequence_length: _Flag | None = ..., value: float | None = ..., axis: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setSequence_length(self, value: Input) -> Self:
        """An input."""
    def getSequence_length(self) -> A | Any: ...
    set_sequence_length = setSequence_length
    get_sequence_length = getSequence_length
    def setUse_sequence_length(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_sequence_length(self) -> bool | None: ...
    set_use_sequence_length = setUse_sequence_length
    get_use_sequence_length = getUse_sequence_length
    def setValue(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getValue(self) -> float | None: ...
    set_value = setValue
    get_value = getValue
    def setAxis(self, value: int | None) -> Self:
        """An integer from 0 to 1; default 0."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis

class SequenceReverseParam(Param[A]):
    """Each sequence backwards, with its padding left where it is."""
    def __init__(self, data: First[A] = ..., sequence_length: Input = ..., *, use_sequence_length: _Flag | None = ..., axis: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setSequence_length(self, value: Input) -> Self:
        """An input."""
    def getSequence_length(self) -> A | Any: ...
    set_sequence_length = setSequence_length
    get_sequence_length = getSequence_length
    def setUse_sequence_length(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_sequence_length(self) -> bool | None: ...
    set_use_sequence_length = setUse_sequence_length
    get_use_sequence_length = getUse_sequence_length
    def setAxis(self, value: int | None) -> Self:
        """An integer from 0 to 1; default 0."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis

class SliceChannelParam(Param[A]):
    """The input cut into `num_outputs` equal parts along an axis."""
    def __init__(self, data: First[A] = ..., num_outputs: int | None = ..., *, axis: int | None = ..., squeeze_axis: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setNum_outputs(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_outputs(self) -> int | None: ...
    set_num_outputs = setNum_outputs
    get_num_outputs = getNum_outputs
    def setAxis(self, value: int | None) -> Self:
        """An integer; default 1."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setSqueeze_axis(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getSqueeze_axis(self) -> bool | None: ...
    set_squeeze_axis = setSqueeze_axis
    get_squeeze_axis = getSqueeze_axis

class SoftmaxOutputParam(Param[A]):
    """Gives the softmax of `data`, and as its gradient that of the cross-entropy with `label`."""
    def __init__(self, data: First[A] = ..., label: Input = ..., *, grad_scale: float | None = ..., ignore_label: float | None = ..., multi_output: _Flag | None = ..., use_ignore: _Flag | None = ..., preserve_shape: _Flag | None = ..., normalization: Literal['batch', 'null', 'valid'] | None = ..., out_grad: _Flag | None = ..., smooth_alpha: float | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setLabel(self, value: Input) -> Self:
        """An input."""
    def getLabel(self) -> A | Any: ...
    set_label = setLabel
    get_label = getLabel
    def setGrad_scale(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getGrad_scale(self) -> float | None: ...
    set_grad_scale = setGrad_scale
    get_grad_scale = getGrad_scale
    def setIgnore_label(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getIgnore_label(self) -> float | None: ...
    set_ignore_label = setIgnore_label
    get_ignore_label = getIgnore_label
    def setMulti_output(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getMulti_output(self) -> bool | None: ...
    set_multi_output = setMulti_output
    get_multi_output = getMulti_output
    def setUse_ignore(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_ignore(self) -> bool | None: ...
    set_use_ignore = setUse_ignore
    get_use_ignore = getUse_ignore
    def setPreserve_shape(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getPreserve_shape(self) -> bool | None: ...
    set_preserve_shape = setPreserve_shape
    get_preserve_shape = getPreserve_shape
    def setNormalization(self, value: Literal['batch', 'null', 'valid'] | None) -> Self:
        """One of 'batch', 'null', 'valid'; default 'null'."""
    def getNormalization(self) -> Literal['batch', 'null', 'valid'] | None: ...
    set_normalization = setNormalization
    get_normalization = getNormalization
    def setOut_grad(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getOut_grad(self) -> bool | None: ...
    set_out_grad = setOut_grad
    get_out_grad = getOut_grad
    def setSmooth_alpha(self, value: float | None) -> Self:
        """A number from 0 to 1; default 0.0."""
    def getSmooth_alpha(self) -> float | None: ...
    set_smooth_alpha = setSmooth_alpha
    get_smooth_alpha = getSmooth_alpha

class SpatialTransformerParam(Param[A]):
    """Resamples each image to `target_shape` under its affine matrix in `loc`, which is (batch, 6)."""
    def __init__(self, data: First[A] = ..., loc: Input = ..., transform_type: Literal['affine'] | None = ..., sampler_type: Literal['bilinear'] | None = ..., *, target_shape: _Ints | None = ..., cudnn_off: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setLoc(self, value: Input) -> Self:
        """An input."""
    def getLoc(self) -> A | Any: ...
    set_loc = setLoc
    get_loc = getLoc
    def setTransform_type(self, value: Literal['affine'] | None) -> Self:
        """One of 'affine'; required."""
    def getTransform_type(self) -> Literal['affine'] | None: ...
    set_transform_type = setTransform_type
    get_transform_type = getTransform_type
    def setSampler_type(self, value: Literal['bilinear'] | None) -> Self:
        """One of 'bilinear'; required."""
    def getSampler_type(self) -> Literal['bilinear'] | None: ...
    set_sampler_type = setSampler_type
    get_sampler_type = getSampler_type
    def setTarget_shape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default (0, 0)."""
    def getTarget_shape(self) -> tuple[int, ...] | None: ...
    set_target_shape = setTarget_shape
    get_target_shape = getTarget_shape
    def setCudnn_off(self, value: _Flag | None) -> Self:
        """True or False, or None; default None."""
    def getCudnn_off(self) -> bool | None: ...
    set_cudnn_off = setCudnn_off
    get_cudnn_off = getCudnn_off

class SwapAxisParam(Param[A]):
    """The input with two axes exchanged."""
    def __init__(self, data: First[A] = ..., *, dim1: int | None = ..., dim2: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setDim1(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getDim1(self) -> int | None: ...
    set_dim1 = setDim1
    get_dim1 = getDim1
    def setDim2(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getDim2(self) -> int | None: ...
    set_dim2 = setDim2
    get_dim2 = getDim2

class UpSamplingParam(Param[A]):
    """Enlarges images `scale` times: by repeating pixels, or ("bilinear") with a filter for each channel."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., scale: int | None = ..., sample_type: Literal['bilinear', 'nearest'] | None = ..., num_args: int | None = ..., *, num_filter: int | None = ..., multi_input_mode: Literal['concat', 'sum'] | None = ..., workspace: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setScale(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getScale(self) -> int | None: ...
    set_scale = setScale
    get_scale = getScale
    def setSample_type(self, value: Literal['bilinear', 'nearest'] | None) -> Self:
        """One of 'bilinear', 'nearest'; required."""
    def getSample_type(self) -> Literal['bilinear', 'nearest'] | None: ...
    set_sample_type = setSample_type
    get_sample_type = getSample_type
    def setNum_args(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_args(self) -> int | None: ...
    set_num_args = setNum_args
    get_num_args = getNum_args
    def setNum_filter(self, value: int | None) -> Self:
        """An integer of at least 0; default 0."""
    def getNum_filter(self) -> int | None: ...
    set_num_filter = setNum_filter
    get_num_filter = getNum_filter
    def setMulti_input_mode(self, value: Literal['concat', 'sum'] | None) -> Self:
        """One of 'concat', 'sum'; default 'concat'."""
    def getMulti_input_mode(self) -> Literal['concat', 'sum'] | None: ...
    set_multi_input_mode = setMulti_input_mode
    get_multi_input_mode = getMulti_input_mode
    def setWorkspace(self, value: int | None) -> Self:
        """An integer of at least 0; default 512."""
    def getWorkspace(self) -> int | None: ...
    set_workspace = setWorkspace
    get_workspace = getWorkspace

class adam_updateParam(Param[A]):
    """A step of Adam. The caller folds the correction for the averages' bias into `lr`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mean: Input = ..., vari: Input = ..., lr: float | None = ..., *, beta1: float | None = ..., beta2: float | None = ..., epsilon: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., lazy_update: _Flag | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMean(self, value: Input) -> Self:
        """An input."""
    def getMean(self) -> A | Any: ...
    set_mean = setMean
    get_mean = getMean
    def setVari(self, value: Input) -> Self:
        """An input."""
    def getVari(self) -> A | Any: ...
    set_vari = setVari
    get_vari = getVari
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setBeta1(self, value: float | None) -> Self:
        """A number from 0 to 1; default 0.9."""
    def getBeta1(self) -> float | None: ...
    set_beta1 = setBeta1
    get_beta1 = getBeta1
    def setBeta2(self, value: float | None) -> Self:
        """A number; default 0.999."""
    def getBeta2(self) -> float | None: ...
    set_beta2 = setBeta2
    get_beta2 = getBeta2
    def setEpsilon(self, value: float | None) -> Self:
        """A number; default 1e-08."""
    def getEpsilon(self) -> float | None: ...
    set_epsilon = setEpsilon
    get_epsilon = getEpsilon
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setLazy_update(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLazy_update(self) -> bool | None: ...
    set_lazy_update = setLazy_update
    get_lazy_update = getLazy_update

class argmaxParam(Param[A]):
    """The index of the greatest element along an axis, or else in the flattened input."""
    def __init__(self, data: First[A] = ..., *, axis: int | None = ..., keepdims: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims

class argminParam(Param[A]):
    """The index of the least element along an axis, or else in the flattened input."""
    def __init__(self, data: First[A] = ..., *, axis: int | None = ..., keepdims: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims

class argsortParam(Param[A]):
    """The indices that put the values in order along an axis."""
    def __init__(self, data: First[A] = ..., *, axis: int | Literal['None'] | None = ..., is_ascend: _Flag | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: int | Literal['None'] | None) -> Self:
        """An integer, or None; default -1."""
    def getAxis(self) -> int | Literal['None'] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setIs_ascend(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getIs_ascend(self) -> bool | None: ...
    set_is_ascend = setIs_ascend
    get_is_ascend = getIs_ascend
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool; default float32."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class batch_dotParam(Param[A]):
    """The products of corresponding matrices, which are the last two of at least three axes."""
    def __init__(self, lhs: First[A] = ..., rhs: Input = ..., *, transpose_a: _Flag | None = ..., transpose_b: _Flag | None = ..., forward_stype: Literal['csr', 'default', 'row_sparse'] | None = ..., out: Out = ...) -> None: ...
    def setLhs(self, value: First[A]) -> Self:
        """An input."""
    def getLhs(self) -> A | Any: ...
    set_lhs = setLhs
    get_lhs = getLhs
    def setRhs(self, value: Input) -> Self:
        """An input."""
    def getRhs(self) -> A | Any: ...
    set_rhs = setRhs
    get_rhs = getRhs
    def setTranspose_a(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_a(self) -> bool | None: ...
    set_transpose_a = setTranspose_a
    get_transpose_a = getTranspose_a
    def setTranspose_b(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_b(self) -> bool | None: ...
    set_transpose_b = setTranspose_b
    get_transpose_b = getTranspose_b
    def setForward_stype(self, value: Literal['csr', 'default', 'row_sparse'] | None) -> Self:
        """One of 'csr', 'default', 'row_sparse', or None; default None."""
    def getForward_stype(self) -> Literal['csr', 'default', 'row_sparse'] | None: ...
    set_forward_stype = setForward_stype
    get_forward_stype = getForward_stype

class broadcast_axesParam(Param[A]):
    """The input with the named axes, of size 1, stretched to `size`."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., size: _Ints | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setSize(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 0; default ()."""
    def getSize(self) -> tuple[int, ...] | None: ...
    set_size = setSize
    get_size = getSize

class broadcast_axisParam(Param[A]):
    """The input with the named axes, of size 1, stretched to `size`."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., size: _Ints | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setSize(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 0; default ()."""
    def getSize(self) -> tuple[int, ...] | None: ...
    set_size = setSize
    get_size = getSize

class broadcast_likeParam(Param[A]):
    """lhs stretched to the shape of rhs, or just its `lhs_axes` to the sizes of `rhs_axes`."""
    def __init__(self, lhs: First[A] = ..., rhs: Input = ..., *, lhs_axes: _Ints | None = ..., rhs_axes: _Ints | None = ..., out: Out = ...) -> None: ...
    def setLhs(self, value: First[A]) -> Self:
        """An input."""
    def getLhs(self) -> A | Any: ...
    set_lhs = setLhs
    get_lhs = getLhs
    def setRhs(self, value: Input) -> Self:
        """An input."""
    def getRhs(self) -> A | Any: ...
    set_rhs = setRhs
    get_rhs = getRhs
    def setLhs_axes(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getLhs_axes(self) -> tuple[int, ...] | None: ...
    set_lhs_axes = setLhs_axes
    get_lhs_axes = getLhs_axes
    def setRhs_axes(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getRhs_axes(self) -> tuple[int, ...] | None: ...
    set_rhs_axes = setRhs_axes
    get_rhs_axes = getRhs_axes

class choose_element_0indexParam(Param[A]):
    """From each line along an axis, the element at `index`."""
    def __init__(self, data: First[A] = ..., index: Input = ..., *, axis: int | Literal['None'] | None = ..., keepdims: _Flag | None = ..., mode: Literal['clip', 'wrap'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setIndex(self, value: Input) -> Self:
        """An input."""
    def getIndex(self) -> A | Any: ...
    set_index = setIndex
    get_index = getIndex
    def setAxis(self, value: int | Literal['None'] | None) -> Self:
        """An integer, or None; default -1."""
    def getAxis(self) -> int | Literal['None'] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setMode(self, value: Literal['clip', 'wrap'] | None) -> Self:
        """One of 'clip', 'wrap'; default 'clip'."""
    def getMode(self) -> Literal['clip', 'wrap'] | None: ...
    set_mode = setMode
    get_mode = getMode

class col2imParam(Param[A]):
    """Adds columns, as `im2col` makes them, back onto images of `output_size`."""
    def __init__(self, data: First[A] = ..., output_size: _Ints | None = ..., kernel: _Ints | None = ..., *, stride: _Ints | None = ..., dilate: _Ints | None = ..., pad: _Ints | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setOutput_size(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; required."""
    def getOutput_size(self) -> tuple[int, ...] | None: ...
    set_output_size = setOutput_size
    get_output_size = getOutput_size
    def setKernel(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; required."""
    def getKernel(self) -> tuple[int, ...] | None: ...
    set_kernel = setKernel
    get_kernel = getKernel
    def setStride(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getStride(self) -> tuple[int, ...] | None: ...
    set_stride = setStride
    get_stride = getStride
    def setDilate(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getDilate(self) -> tuple[int, ...] | None: ...
    set_dilate = setDilate
    get_dilate = getDilate
    def setPad(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getPad(self) -> tuple[int, ...] | None: ...
    set_pad = setPad
    get_pad = getPad

class ctc_lossParam(Param[A]):
    """For scores of (time, batch, classes): minus the log probability that each sample spells its label."""
    def __init__(self, data: First[A] = ..., label: Input = ..., data_lengths: Input = ..., label_lengths: Input = ..., *, use_data_lengths: _Flag | None = ..., use_label_lengths: _Flag | None = ..., blank_label: Literal['first', 'last'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setLabel(self, value: Input) -> Self:
        """An input."""
    def getLabel(self) -> A | Any: ...
    set_label = setLabel
    get_label = getLabel
    def setData_lengths(self, value: Input) -> Self:
        """An input."""
    def getData_lengths(self) -> A | Any: ...
    set_data_lengths = setData_lengths
    get_data_lengths = getData_lengths
    def setLabel_lengths(self, value: Input) -> Self:
        """An input."""
    def getLabel_lengths(self) -> A | Any: ...
    set_label_lengths = setLabel_lengths
    get_label_lengths = getLabel_lengths
    def setUse_data_lengths(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_data_lengths(self) -> bool | None: ...
    set_use_data_lengths = setUse_data_lengths
    get_use_data_lengths = getUse_data_lengths
    def setUse_label_lengths(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getUse_label_lengths(self) -> bool | None: ...
    set_use_label_lengths = setUse_label_lengths
    get_use_label_lengths = getUse_label_lengths
    def setBlank_label(self, value: Literal['first', 'last'] | None) -> Self:
        """One of 'first', 'last'; default 'first'."""
    def getBlank_label(self) -> Literal['first', 'last'] | None: ...
    set_blank_label = setBlank_label
    get_blank_label = getBlank_label

class cumsumParam(Param[A]):
    """The running sum along an axis, or over all elements in order."""
    def __init__(self, a: First[A] = ..., *, axis: int | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_a = setA
    get_a = getA
    def setAxis(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class diagParam(Param[A]):
    """The k-th diagonal of the matrices in `axis1` and `axis2`. A vector becomes a matrix instead."""
    def __init__(self, data: First[A] = ..., *, k: int | None = ..., axis1: int | None = ..., axis2: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setK(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getK(self) -> int | None: ...
    set_k = setK
    get_k = getK
    def setAxis1(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getAxis1(self) -> int | None: ...
    set_axis1 = setAxis1
    get_axis1 = getAxis1
    def setAxis2(self, value: int | None) -> Self:
        """An integer; default 1."""
    def getAxis2(self) -> int | None: ...
    set_axis2 = setAxis2
    get_axis2 = getAxis2

class dotParam(Param[A]):
    """Products summed over the last axis of lhs and the first of rhs; transposing picks the other end."""
    def __init__(self, lhs: First[A] = ..., rhs: Input = ..., *, transpose_a: _Flag | None = ..., transpose_b: _Flag | None = ..., forward_stype: Literal['csr', 'default', 'row_sparse'] | None = ..., out: Out = ...) -> None: ...
    def setLhs(self, value: First[A]) -> Self:
        """An input."""
    def getLhs(self) -> A | Any: ...
    set_lhs = setLhs
    get_lhs = getLhs
    def setRhs(self, value: Input) -> Self:
        """An input."""
    def getRhs(self) -> A | Any: ...
    set_rhs = setRhs
    get_rhs = getRhs
    def setTranspose_a(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_a(self) -> bool | None: ...
    set_transpose_a = setTranspose_a
    get_transpose_a = getTranspose_a
    def setTranspose_b(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_b(self) -> bool | None: ...
    set_transpose_b = setTranspose_b
    get_transpose_b = getTranspose_b
    def setForward_stype(self, value: Literal['csr', 'default', 'row_sparse'] | None) -> Self:
        """One of 'csr', 'default', 'row_sparse', or None; default None."""
    def getForward_stype(self) -> Literal['csr', 'default', 'row_sparse'] | None: ...
    set_forward_stype = setForward_stype
    get_forward_stype = getForward_stype

class ftml_updateParam(Param[A]):
    """Step number `t` of Follow the Moving Leader."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., d: Input = ..., v: Input = ..., z: Input = ..., lr: float | None = ..., t: int | None = ..., *, beta1: float | None = ..., beta2: float | None = ..., epsilon: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_grad: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setD(self, value: Input) -> Self:
        """An input."""
    def getD(self) -> A | Any: ...
    set_d = setD
    get_d = getD
    def setV(self, value: Input) -> Self:
        """An input."""
    def getV(self) -> A | Any: ...
    set_v = setV
    get_v = getV
    def setZ(self, value: Input) -> Self:
        """An input."""
    def getZ(self) -> A | Any: ...
    set_z = setZ
    get_z = getZ
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setT(self, value: int | None) -> Self:
        """An integer; required."""
    def getT(self) -> int | None: ...
    set_t = setT
    get_t = getT
    def setBeta1(self, value: float | None) -> Self:
        """A number; default 0.6."""
    def getBeta1(self) -> float | None: ...
    set_beta1 = setBeta1
    get_beta1 = getBeta1
    def setBeta2(self, value: float | None) -> Self:
        """A number; default 0.999."""
    def getBeta2(self) -> float | None: ...
    set_beta2 = setBeta2
    get_beta2 = getBeta2
    def setEpsilon(self, value: float | None) -> Self:
        """A number; default 1e-08."""
    def getEpsilon(self) -> float | None: ...
    set_epsilon = setEpsilon
    get_epsilon = getEpsilon
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_grad(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_grad(self) -> float | None: ...
    set_clip_grad = setClip_grad
    get_clip_grad = getClip_grad

class ftrl_updateParam(Param[A]):
    """A step of Follow the Regularized Leader. A weight whose `z` is within `lamda1` of 0 becomes 0."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., z: Input = ..., n: Input = ..., lr: float | None = ..., *, lamda1: float | None = ..., beta: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setZ(self, value: Input) -> Self:
        """An input."""
    def getZ(self) -> A | Any: ...
    set_z = setZ
    get_z = getZ
    def setN(self, value: Input) -> Self:
        """An input."""
    def getN(self) -> A | Any: ...
    set_n = setN
    get_n = getN
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setLamda1(self, value: float | None) -> Self:
        """A number; default 0.01."""
    def getLamda1(self) -> float | None: ...
    set_lamda1 = setLamda1
    get_lamda1 = getLamda1
    def setBeta(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getBeta(self) -> float | None: ...
    set_beta = setBeta
    get_beta = getBeta
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient

class hard_sigmoidParam(Param[A]):
    """`alpha * x + beta`, limited to the range from 0 to 1."""
    def __init__(self, data: First[A] = ..., *, alpha: float | None = ..., beta: float | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 0.2."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setBeta(self, value: float | None) -> Self:
        """A number; default 0.5."""
    def getBeta(self) -> float | None: ...
    set_beta = setBeta
    get_beta = getBeta

class im2colParam(Param[A]):
    """Lays each window of the images out as a column: (batch, channels * kernel, windows)."""
    def __init__(self, data: First[A] = ..., kernel: _Ints | None = ..., *, stride: _Ints | None = ..., dilate: _Ints | None = ..., pad: _Ints | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setKernel(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; required."""
    def getKernel(self) -> tuple[int, ...] | None: ...
    set_kernel = setKernel
    get_kernel = getKernel
    def setStride(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getStride(self) -> tuple[int, ...] | None: ...
    set_stride = setStride
    get_stride = getStride
    def setDilate(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getDilate(self) -> tuple[int, ...] | None: ...
    set_dilate = setDilate
    get_dilate = getDilate
    def setPad(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getPad(self) -> tuple[int, ...] | None: ...
    set_pad = setPad
    get_pad = getPad

class lamb_update_phase1Param(Param[A]):
    """The first half of step number `t` of LAMB: Adam's direction plus the weight decay."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mean: Input = ..., vari: Input = ..., t: int | None = ..., wd: float | None = ..., *, beta1: float | None = ..., beta2: float | None = ..., epsilon: float | None = ..., bias_correction: _Flag | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMean(self, value: Input) -> Self:
        """An input."""
    def getMean(self) -> A | Any: ...
    set_mean = setMean
    get_mean = getMean
    def setVari(self, value: Input) -> Self:
        """An input."""
    def getVari(self) -> A | Any: ...
    set_vari = setVari
    get_vari = getVari
    def setT(self, value: int | None) -> Self:
        """An integer; required."""
    def getT(self) -> int | None: ...
    set_t = setT
    get_t = getT
    def setWd(self, value: float | None) -> Self:
        """A number; required."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setBeta1(self, value: float | None) -> Self:
        """A number from 0 to 1; default 0.9."""
    def getBeta1(self) -> float | None: ...
    set_beta1 = setBeta1
    get_beta1 = getBeta1
    def setBeta2(self, value: float | None) -> Self:
        """A number; default 0.999."""
    def getBeta2(self) -> float | None: ...
    set_beta2 = setBeta2
    get_beta2 = getBeta2
    def setEpsilon(self, value: float | None) -> Self:
        """A number; default 1e-06."""
    def getEpsilon(self) -> float | None: ...
    set_epsilon = setEpsilon
    get_epsilon = getEpsilon
    def setBias_correction(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getBias_correction(self) -> bool | None: ...
    set_bias_correction = setBias_correction
    get_bias_correction = getBias_correction
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient

class lamb_update_phase2Param(Param[A]):
    """The second half of a step of LAMB: `weight - lr * r1 / r2 * g`."""
    def __init__(self, weight: First[A] = ..., g: Input = ..., r1: Input = ..., r2: Input = ..., lr: float | None = ..., *, lower_bound: float | None = ..., upper_bound: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setG(self, value: Input) -> Self:
        """An input."""
    def getG(self) -> A | Any: ...
    set_g = setG
    get_g = getG
    def setR1(self, value: Input) -> Self:
        """An input."""
    def getR1(self) -> A | Any: ...
    set_r1 = setR1
    get_r1 = getR1
    def setR2(self, value: Input) -> Self:
        """An input."""
    def getR2(self) -> A | Any: ...
    set_r2 = setR2
    get_r2 = getR2
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setLower_bound(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getLower_bound(self) -> float | None: ...
    set_lower_bound = setLower_bound
    get_lower_bound = getLower_bound
    def setUpper_bound(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getUpper_bound(self) -> float | None: ...
    set_upper_bound = setUpper_bound
    get_upper_bound = getUpper_bound

class linalg_extracttrianParam(Param[A]):
    """A triangle of each square matrix: the lower one, row by row, or the upper one, column by column."""
    def __init__(self, A: First[A] = ..., *, offset: int | None = ..., lower: _Flag | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_A = setA
    get_A = getA
    def setOffset(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getOffset(self) -> int | None: ...
    set_offset = setOffset
    get_offset = getOffset
    def setLower(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLower(self) -> bool | None: ...
    set_lower = setLower
    get_lower = getLower

class linalg_gemmParam(Param[A]):
    """`alpha * A @ B + beta * C`, where A and B may be transposed. The matrices' rows lie along `axis`."""
    def __init__(self, A: First[A] = ..., B: Input = ..., C: Input = ..., *, transpose_a: _Flag | None = ..., transpose_b: _Flag | None = ..., alpha: float | None = ..., beta: float | None = ..., axis: int | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_A = setA
    get_A = getA
    def setB(self, value: Input) -> Self:
        """An input."""
    def getB(self) -> A | Any: ...
    set_B = setB
    get_B = getB
    def setC(self, value: Input) -> Self:
        """An input."""
    def getC(self) -> A | Any: ...
    set_C = setC
    get_C = getC
    def setTranspose_a(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_a(self) -> bool | None: ...
    set_transpose_a = setTranspose_a
    get_transpose_a = getTranspose_a
    def setTranspose_b(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_b(self) -> bool | None: ...
    set_transpose_b = setTranspose_b
    get_transpose_b = getTranspose_b
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setBeta(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getBeta(self) -> float | None: ...
    set_beta = setBeta
    get_beta = getBeta
    def setAxis(self, value: int | None) -> Self:
        """An integer; default -2."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis

class linalg_gemm2Param(Param[A]):
    """`alpha * A @ B`, either of them transposed. The matrices' rows lie along `axis`."""
    def __init__(self, A: First[A] = ..., B: Input = ..., *, transpose_a: _Flag | None = ..., transpose_b: _Flag | None = ..., alpha: float | None = ..., axis: int | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_A = setA
    get_A = getA
    def setB(self, value: Input) -> Self:
        """An input."""
    def getB(self) -> A | Any: ...
    set_B = setB
    get_B = getB
    def setTranspose_a(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_a(self) -> bool | None: ...
    set_transpose_a = setTranspose_a
    get_transpose_a = getTranspose_a
    def setTranspose_b(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose_b(self) -> bool | None: ...
    set_transpose_b = setTranspose_b
    get_transpose_b = getTranspose_b
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setAxis(self, value: int | None) -> Self:
        """An integer; default -2."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis

class linalg_maketrianParam(Param[A]):
    """Square matrices with the last axis as a triangle; the inverse of `extracttrian`."""
    def __init__(self, A: First[A] = ..., *, offset: int | None = ..., lower: _Flag | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_A = setA
    get_A = getA
    def setOffset(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getOffset(self) -> int | None: ...
    set_offset = setOffset
    get_offset = getOffset
    def setLower(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLower(self) -> bool | None: ...
    set_lower = setLower
    get_lower = getLower

class linalg_syrkParam(Param[A]):
    """`alpha * A @ A.T`, or with `transpose`, `alpha * A.T @ A`."""
    def __init__(self, A: First[A] = ..., *, transpose: _Flag | None = ..., alpha: float | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_A = setA
    get_A = getA
    def setTranspose(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose(self) -> bool | None: ...
    set_transpose = setTranspose
    get_transpose = getTranspose
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha

class linalg_trmmParam(Param[A]):
    """`alpha * A @ B`, or with `rightside`, `alpha * B @ A`, for a triangular A."""
    def __init__(self, A: First[A] = ..., B: Input = ..., *, transpose: _Flag | None = ..., rightside: _Flag | None = ..., lower: _Flag | None = ..., alpha: float | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_A = setA
    get_A = getA
    def setB(self, value: Input) -> Self:
        """An input."""
    def getB(self) -> A | Any: ...
    set_B = setB
    get_B = getB
    def setTranspose(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose(self) -> bool | None: ...
    set_transpose = setTranspose
    get_transpose = getTranspose
    def setRightside(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getRightside(self) -> bool | None: ...
    set_rightside = setRightside
    get_rightside = getRightside
    def setLower(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLower(self) -> bool | None: ...
    set_lower = setLower
    get_lower = getLower
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha

class linalg_trsmParam(Param[A]):
    """The X for which `A @ X`, or with `rightside` `X @ A`, is `alpha * B`, for a triangular A."""
    def __init__(self, A: First[A] = ..., B: Input = ..., *, transpose: _Flag | None = ..., rightside: _Flag | None = ..., lower: _Flag | None = ..., alpha: float | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_A = setA
    get_A = getA
    def setB(self, value: Input) -> Self:
        """An input."""
    def getB(self) -> A | Any: ...
    set_B = setB
    get_B = getB
    def setTranspose(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getTranspose(self) -> bool | None: ...
    set_transpose = setTranspose
    get_transpose = getTranspose
    def setRightside(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getRightside(self) -> bool | None: ...
    set_rightside = setRightside
    get_rightside = getRightside
    def setLower(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLower(self) -> bool | None: ...
    set_lower = setLower
    get_lower = getLower
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha

class log_softmaxParam(Param[A]):
    """The logarithm of the softmax, computed so that small probabilities keep their precision."""
    def __init__(self, data: First[A] = ..., *, axis: int | None = ..., temperature: float | None = ..., dtype: DTypeLike | None = ..., use_length: _Flag | Literal['None'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: int | None) -> Self:
        """An integer; default -1."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setTemperature(self, value: float | None) -> Self:
        """A number, or None; default None."""
    def getTemperature(self) -> float | None: ...
    set_temperature = setTemperature
    get_temperature = getTemperature
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype
    def setUse_length(self, value: _Flag | Literal['None'] | None) -> Self:
        """True or False, or None; default False."""
    def getUse_length(self) -> bool | Literal['None'] | None: ...
    set_use_length = setUse_length
    get_use_length = getUse_length

class maxParam(Param[A]):
    """The greatest value over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class max_axisParam(Param[A]):
    """The greatest value over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class meanParam(Param[A]):
    """The mean over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class minParam(Param[A]):
    """The least value over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class min_axisParam(Param[A]):
    """The least value over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class momentsParam(Param[A]):
    """The mean and the variance over some axes."""
    def __init__(self, data: First[A] = ..., *, axes: _Ints | None = ..., keepdims: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxes(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxes(self) -> tuple[int, ...] | None: ...
    set_axes = setAxes
    get_axes = getAxes
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims

class mp_lamb_update_phase1Param(Param[A]):
    """`lamb_update_phase1` on float32 states and `weight32`. The direction is float32 too."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mean: Input = ..., vari: Input = ..., weight32: Input = ..., t: int | None = ..., wd: float | None = ..., *, beta1: float | None = ..., beta2: float | None = ..., epsilon: float | None = ..., bias_correction: _Flag | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMean(self, value: Input) -> Self:
        """An input."""
    def getMean(self) -> A | Any: ...
    set_mean = setMean
    get_mean = getMean
    def setVari(self, value: Input) -> Self:
        """An input."""
    def getVari(self) -> A | Any: ...
    set_vari = setVari
    get_vari = getVari
    def setWeight32(self, value: Input) -> Self:
        """An input."""
    def getWeight32(self) -> A | Any: ...
    set_weight32 = setWeight32
    get_weight32 = getWeight32
    def setT(self, value: int | None) -> Self:
        """An integer; required."""
    def getT(self) -> int | None: ...
    set_t = setT
    get_t = getT
    def setWd(self, value: float | None) -> Self:
        """A number; required."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setBeta1(self, value: float | None) -> Self:
        """A number from 0 to 1; default 0.9."""
    def getBeta1(self) -> float | None: ...
    set_beta1 = setBeta1
    get_beta1 = getBeta1
    def setBeta2(self, value: float | None) -> Self:
        """A number; default 0.999."""
    def getBeta2(self) -> float | None: ...
    set_beta2 = setBeta2
    get_beta2 = getBeta2
    def setEpsilon(self, value: float | None) -> Self:
        """A number; default 1e-06."""
    def getEpsilon(self) -> float | None: ...
    set_epsilon = setEpsilon
    get_epsilon = getEpsilon
    def setBias_correction(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getBias_correction(self) -> bool | None: ...
    set_bias_correction = setBias_correction
    get_bias_correction = getBias_correction
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient

class mp_lamb_update_phase2Param(Param[A]):
    """`lamb_update_phase2` on `weight32`; the result has the dtype of `weight`."""
    def __init__(self, weight: First[A] = ..., g: Input = ..., r1: Input = ..., r2: Input = ..., weight32: Input = ..., lr: float | None = ..., *, lower_bound: float | None = ..., upper_bound: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setG(self, value: Input) -> Self:
        """An input."""
    def getG(self) -> A | Any: ...
    set_g = setG
    get_g = getG
    def setR1(self, value: Input) -> Self:
        """An input."""
    def getR1(self) -> A | Any: ...
    set_r1 = setR1
    get_r1 = getR1
    def setR2(self, value: Input) -> Self:
        """An input."""
    def getR2(self) -> A | Any: ...
    set_r2 = setR2
    get_r2 = getR2
    def setWeight32(self, value: Input) -> Self:
        """An input."""
    def getWeight32(self) -> A | Any: ...
    set_weight32 = setWeight32
    get_weight32 = getWeight32
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setLower_bound(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getLower_bound(self) -> float | None: ...
    set_lower_bound = setLower_bound
    get_lower_bound = getLower_bound
    def setUpper_bound(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getUpper_bound(self) -> float | None: ...
    set_upper_bound = setUpper_bound
    get_upper_bound = getUpper_bound

class mp_nag_mom_updateParam(Param[A]):
    """`nag_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mom: Input = ..., weight32: Input = ..., lr: float | None = ..., *, momentum: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMom(self, value: Input) -> Self:
        """An input."""
    def getMom(self) -> A | Any: ...
    set_mom = setMom
    get_mom = getMom
    def setWeight32(self, value: Input) -> Self:
        """An input."""
    def getWeight32(self) -> A | Any: ...
    set_weight32 = setWeight32
    get_weight32 = getWeight32
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient

class mp_sgd_mom_updateParam(Param[A]):
    """`sgd_mom_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mom: Input = ..., weight32: Input = ..., lr: float | None = ..., *, momentum: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., lazy_update: _Flag | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMom(self, value: Input) -> Self:
        """An input."""
    def getMom(self) -> A | Any: ...
    set_mom = setMom
    get_mom = getMom
    def setWeight32(self, value: Input) -> Self:
        """An input."""
    def getWeight32(self) -> A | Any: ...
    set_weight32 = setWeight32
    get_weight32 = getWeight32
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setLazy_update(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLazy_update(self) -> bool | None: ...
    set_lazy_update = setLazy_update
    get_lazy_update = getLazy_update

class mp_sgd_updateParam(Param[A]):
    """`sgd_update` on float32 states and `weight32`; the result has the dtype of `weight`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., weight32: Input = ..., lr: float | None = ..., *, wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., lazy_update: _Flag | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setWeight32(self, value: Input) -> Self:
        """An input."""
    def getWeight32(self) -> A | Any: ...
    set_weight32 = setWeight32
    get_weight32 = getWeight32
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setLazy_update(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLazy_update(self) -> bool | None: ...
    set_lazy_update = setLazy_update
    get_lazy_update = getLazy_update

class multi_all_finiteParam(Param[A]):
    """1 if no value of any input is infinite or NaN, and else 0."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., *, num_arrays: int | None = ..., init_output: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setNum_arrays(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_arrays(self) -> int | None: ...
    set_num_arrays = setNum_arrays
    get_num_arrays = getNum_arrays
    def setInit_output(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getInit_output(self) -> bool | None: ...
    set_init_output = setInit_output
    get_init_output = getInit_output

class multi_mp_sgd_mom_updateParam(Param[A]):
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., lrs: Sequence[float] | float | None = ..., wds: Sequence[float] | float | None = ..., *, momentum: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setLrs(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getLrs(self) -> tuple[float, ...] | None: ...
    set_lrs = setLrs
    get_lrs = getLrs
    def setWds(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getWds(self) -> tuple[float, ...] | None: ...
    set_wds = setWds
    get_wds = getWds
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class multi_mp_sgd_updateParam(Param[A]):
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., lrs: Sequence[float] | float | None = ..., wds: Sequence[float] | float | None = ..., *, rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setLrs(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getLrs(self) -> tuple[float, ...] | None: ...
    set_lrs = setLrs
    get_lrs = getLrs
    def setWds(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getWds(self) -> tuple[float, ...] | None: ...
    set_wds = setWds
    get_wds = getWds
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class multi_sgd_mom_updateParam(Param[A]):
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., lrs: Sequence[float] | float | None = ..., wds: Sequence[float] | float | None = ..., *, momentum: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setLrs(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getLrs(self) -> tuple[float, ...] | None: ...
    set_lrs = setLrs
    get_lrs = getLrs
    def setWds(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getWds(self) -> tuple[float, ...] | None: ...
    set_wds = setWds
    get_wds = getWds
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class multi_sgd_updateParam(Param[A]):
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., lrs: Sequence[float] | float | None = ..., wds: Sequence[float] | float | None = ..., *, rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setLrs(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getLrs(self) -> tuple[float, ...] | None: ...
    set_lrs = setLrs
    get_lrs = getLrs
    def setWds(self, value: Sequence[float] | float | None) -> Self:
        """A tuple, each item a number; required."""
    def getWds(self) -> tuple[float, ...] | None: ...
    set_wds = setWds
    get_wds = getWds
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class nag_mom_updateParam(Param[A]):
    """A step with Nesterov's momentum, which looks ahead along the new velocity."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mom: Input = ..., lr: float | None = ..., *, momentum: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMom(self, value: Input) -> Self:
        """An input."""
    def getMom(self) -> A | Any: ...
    set_mom = setMom
    get_mom = getMom
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient

class nanprodParam(Param[A]):
    """The product over some axes, in which NaN counts as 1."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class nansumParam(Param[A]):
    """The sum over some axes, in which NaN counts as 0."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class normParam(Param[A]):
    """The 1-norm or the 2-norm over some axes."""
    def __init__(self, data: First[A] = ..., *, ord: int | None = ..., axis: _Ints | None = ..., out_dtype: DTypeLike | None = ..., keepdims: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setOrd(self, value: int | None) -> Self:
        """An integer from 1 to 2; default 2."""
    def getOrd(self) -> int | None: ...
    set_ord = setOrd
    get_ord = getOrd
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setOut_dtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getOut_dtype(self) -> DTypeLike | None: ...
    set_out_dtype = setOut_dtype
    get_out_dtype = getOut_dtype
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims

class normalParam(Param[A]):
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
    def __init__(self, *, loc: float | None = ..., scale: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLoc(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getLoc(self) -> float | None: ...
    set_loc = setLoc
    get_loc = getLoc
    def setScale(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getScale(self) -> float | None: ...
    set_scale = setScale
    get_scale = getScale
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class one_hotParam(Param[A]):
    """For each index a row of `depth` values: `on_value` at that index, and `off_value` elsewhere."""
    def __init__(self, indices: First[A] = ..., depth: int | None = ..., *, on_value: float | None = ..., off_value: float | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setIndices(self, value: First[A]) -> Self:
        """An input."""
    def getIndices(self) -> A | Any: ...
    set_indices = setIndices
    get_indices = getIndices
    def setDepth(self, value: int | None) -> Self:
        """An integer of at least 0; required."""
    def getDepth(self) -> int | None: ...
    set_depth = setDepth
    get_depth = getDepth
    def setOn_value(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getOn_value(self) -> float | None: ...
    set_on_value = setOn_value
    get_on_value = getOn_value
    def setOff_value(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getOff_value(self) -> float | None: ...
    set_off_value = setOff_value
    get_off_value = getOff_value
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool; default float32."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class pickParam(Param[A]):
    """From each line along an axis, the element at `index`."""
    def __init__(self, data: First[A] = ..., index: Input = ..., *, axis: int | Literal['None'] | None = ..., keepdims: _Flag | None = ..., mode: Literal['clip', 'wrap'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setIndex(self, value: Input) -> Self:
        """An input."""
    def getIndex(self) -> A | Any: ...
    set_index = setIndex
    get_index = getIndex
    def setAxis(self, value: int | Literal['None'] | None) -> Self:
        """An integer, or None; default -1."""
    def getAxis(self) -> int | Literal['None'] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setMode(self, value: Literal['clip', 'wrap'] | None) -> Self:
        """One of 'clip', 'wrap'; default 'clip'."""
    def getMode(self) -> Literal['clip', 'wrap'] | None: ...
    set_mode = setMode
    get_mode = getMode

class preloaded_multi_mp_sgd_mom_updateParam(Param[A]):
    """`mp_sgd_mom_update` for several weights at once. It takes weight, grad, mom, weight32 for each in turn, and then lrs and wds."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., *, momentum: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class preloaded_multi_mp_sgd_updateParam(Param[A]):
    """`mp_sgd_update` for several weights at once. It takes weight, grad, weight32 for each in turn, and then lrs and wds."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., *, rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class preloaded_multi_sgd_mom_updateParam(Param[A]):
    """`sgd_mom_update` for several weights at once. It takes weight, grad, mom for each in turn, and then lrs and wds."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., *, momentum: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class preloaded_multi_sgd_updateParam(Param[A]):
    """`sgd_update` for several weights at once. It takes weight, grad for each in turn, and then lrs and wds."""
    def __init__(self, data: Sequence[First[A]] | First[A] = ..., *, rescale_grad: float | None = ..., clip_gradient: float | None = ..., num_weights: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: Sequence[First[A]] | First[A]) -> Self:
        """An input."""
    def getData(self) -> list[A] | Any: ...
    set_data = setData
    get_data = getData
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setNum_weights(self, value: int | None) -> Self:
        """An integer of at least 1; default 1."""
    def getNum_weights(self) -> int | None: ...
    set_num_weights = setNum_weights
    get_num_weights = getNum_weights

class prodParam(Param[A]):
    """The product over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class random_exponentialParam(Param[A]):
    """Samples of the exponential distribution with the rate `lam`. They fill `shape`."""
    def __init__(self, *, lam: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLam(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getLam(self) -> float | None: ...
    set_lam = setLam
    get_lam = getLam
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class random_gammaParam(Param[A]):
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. They fill `shape`."""
    def __init__(self, *, alpha: float | None = ..., beta: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setBeta(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getBeta(self) -> float | None: ...
    set_beta = setBeta
    get_beta = getBeta
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class random_generalized_negative_binomialParam(Param[A]):
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. They fill `shape`."""
    def __init__(self, *, mu: float | None = ..., alpha: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setMu(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getMu(self) -> float | None: ...
    set_mu = setMu
    get_mu = getMu
    def setAlpha(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getAlpha(self) -> float | None: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class random_negative_binomialParam(Param[A]):
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. They fill `shape`."""
    def __init__(self, *, k: int | None = ..., p: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setK(self, value: int | None) -> Self:
        """An integer; default 1."""
    def getK(self) -> int | None: ...
    set_k = setK
    get_k = getK
    def setP(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getP(self) -> float | None: ...
    set_p = setP
    get_p = getP
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class random_normalParam(Param[A]):
    """Samples of the normal distribution with a mean and a standard deviation. They fill `shape`."""
    def __init__(self, *, loc: float | None = ..., scale: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLoc(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getLoc(self) -> float | None: ...
    set_loc = setLoc
    get_loc = getLoc
    def setScale(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getScale(self) -> float | None: ...
    set_scale = setScale
    get_scale = getScale
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class random_poissonParam(Param[A]):
    """Counts of events that occur at the rate `lam`. They fill `shape`."""
    def __init__(self, *, lam: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLam(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getLam(self) -> float | None: ...
    set_lam = setLam
    get_lam = getLam
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class random_randintParam(Param[A]):
    """Integers spread evenly from `low` up to, but without, `high`. They are int32 by default."""
    def __init__(self, low: int | None = ..., high: int | None = ..., *, shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLow(self, value: int | None) -> Self:
        """An integer; required."""
    def getLow(self) -> int | None: ...
    set_low = setLow
    get_low = getLow
    def setHigh(self, value: int | None) -> Self:
        """An integer; required."""
    def getHigh(self) -> int | None: ...
    set_high = setHigh
    get_high = getHigh
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class random_uniformParam(Param[A]):
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
    def __init__(self, *, low: float | None = ..., high: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLow(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getLow(self) -> float | None: ...
    set_low = setLow
    get_low = getLow
    def setHigh(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getHigh(self) -> float | None: ...
    set_high = setHigh
    get_high = getHigh
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class reshapeParam(Param[A]):
    """The input in a new shape, where sizes below 1 are codes."""
    def __init__(self, data: First[A] = ..., *, shape: _Ints | None = ..., reverse: _Flag | None = ..., target_shape: _Ints | None = ..., keep_highest: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setReverse(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getReverse(self) -> bool | None: ...
    set_reverse = setReverse
    get_reverse = getReverse
    def setTarget_shape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer; default ()."""
    def getTarget_shape(self) -> tuple[int, ...] | None: ...
    set_target_shape = setTarget_shape
    get_target_shape = getTarget_shape
    def setKeep_highest(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeep_highest(self) -> bool | None: ...
    set_keep_highest = setKeep_highest
    get_keep_highest = getKeep_highest

class reshape_likeParam(Param[A]):
    """lhs in the shape of rhs, or with just a range of its axes replaced by a range of those of rhs."""
    def __init__(self, lhs: First[A] = ..., rhs: Input = ..., *, lhs_begin: int | None = ..., lhs_end: int | None = ..., rhs_begin: int | None = ..., rhs_end: int | None = ..., out: Out = ...) -> None: ...
    def setLhs(self, value: First[A]) -> Self:
        """An input."""
    def getLhs(self) -> A | Any: ...
    set_lhs = setLhs
    get_lhs = getLhs
    def setRhs(self, value: Input) -> Self:
        """An input."""
    def getRhs(self) -> A | Any: ...
    set_rhs = setRhs
    get_rhs = getRhs
    def setLhs_begin(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getLhs_begin(self) -> int | None: ...
    set_lhs_begin = setLhs_begin
    get_lhs_begin = getLhs_begin
    def setLhs_end(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getLhs_end(self) -> int | None: ...
    set_lhs_end = setLhs_end
    get_lhs_end = getLhs_end
    def setRhs_begin(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getRhs_begin(self) -> int | None: ...
    set_rhs_begin = setRhs_begin
    get_rhs_begin = getRhs_begin
    def setRhs_end(self, value: int | None) -> Self:
        """An integer, or None; default None."""
    def getRhs_end(self) -> int | None: ...
    set_rhs_end = setRhs_end
    get_rhs_end = getRhs_end

class rmsprop_updateParam(Param[A]):
    """A step of RMSProp: `weight - lr * grad / sqrt(n + epsilon)`, where `n` averages `grad ** 2`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., n: Input = ..., lr: float | None = ..., *, gamma1: float | None = ..., epsilon: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., clip_weights: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setN(self, value: Input) -> Self:
        """An input."""
    def getN(self) -> A | Any: ...
    set_n = setN
    get_n = getN
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setGamma1(self, value: float | None) -> Self:
        """A number; default 0.95."""
    def getGamma1(self) -> float | None: ...
    set_gamma1 = setGamma1
    get_gamma1 = getGamma1
    def setEpsilon(self, value: float | None) -> Self:
        """A number; default 1e-08."""
    def getEpsilon(self) -> float | None: ...
    set_epsilon = setEpsilon
    get_epsilon = getEpsilon
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setClip_weights(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_weights(self) -> float | None: ...
    set_clip_weights = setClip_weights
    get_clip_weights = getClip_weights

class rmspropalex_updateParam(Param[A]):
    """A step of Graves's RMSProp, which divides by the gradient's deviation and has the momentum `gamma2`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., n: Input = ..., g: Input = ..., delta: Input = ..., lr: float | None = ..., *, gamma1: float | None = ..., gamma2: float | None = ..., epsilon: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., clip_weights: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setN(self, value: Input) -> Self:
        """An input."""
    def getN(self) -> A | Any: ...
    set_n = setN
    get_n = getN
    def setG(self, value: Input) -> Self:
        """An input."""
    def getG(self) -> A | Any: ...
    set_g = setG
    get_g = getG
    def setDelta(self, value: Input) -> Self:
        """An input."""
    def getDelta(self) -> A | Any: ...
    set_delta = setDelta
    get_delta = getDelta
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setGamma1(self, value: float | None) -> Self:
        """A number; default 0.95."""
    def getGamma1(self) -> float | None: ...
    set_gamma1 = setGamma1
    get_gamma1 = getGamma1
    def setGamma2(self, value: float | None) -> Self:
        """A number; default 0.9."""
    def getGamma2(self) -> float | None: ...
    set_gamma2 = setGamma2
    get_gamma2 = getGamma2
    def setEpsilon(self, value: float | None) -> Self:
        """A number; default 1e-08."""
    def getEpsilon(self) -> float | None: ...
    set_epsilon = setEpsilon
    get_epsilon = getEpsilon
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setClip_weights(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_weights(self) -> float | None: ...
    set_clip_weights = setClip_weights
    get_clip_weights = getClip_weights

class sample_exponentialParam(Param[A]):
    """Samples of the exponential distribution with the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
    def __init__(self, lam: First[A] = ..., *, shape: _Ints | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLam(self, value: First[A]) -> Self:
        """An input."""
    def getLam(self) -> A | Any: ...
    set_lam = setLam
    get_lam = getLam
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 1; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sample_gammaParam(Param[A]):
    """Samples of the gamma distribution with the shape parameter `alpha` and the scale `beta`. The parameters are the arrays alpha and beta; each element gets `shape` samples."""
    def __init__(self, alpha: First[A] = ..., beta: Input = ..., *, shape: _Ints | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setAlpha(self, value: First[A]) -> Self:
        """An input."""
    def getAlpha(self) -> A | Any: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setBeta(self, value: Input) -> Self:
        """An input."""
    def getBeta(self) -> A | Any: ...
    set_beta = setBeta
    get_beta = getBeta
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 1; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sample_generalized_negative_binomialParam(Param[A]):
    """Counts with the mean `mu` and the variance `mu + alpha * mu ** 2`. The parameters are the arrays mu and alpha; each element gets `shape` samples."""
    def __init__(self, mu: First[A] = ..., alpha: Input = ..., *, shape: _Ints | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setMu(self, value: First[A]) -> Self:
        """An input."""
    def getMu(self) -> A | Any: ...
    set_mu = setMu
    get_mu = getMu
    def setAlpha(self, value: Input) -> Self:
        """An input."""
    def getAlpha(self) -> A | Any: ...
    set_alpha = setAlpha
    get_alpha = getAlpha
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 1; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sample_multinomialParam(Param[A]):
    """`shape` indices for each row of probabilities, and with `get_prob` their log-probabilities too."""
    def __init__(self, data: First[A] = ..., *, shape: _Ints | None = ..., get_prob: _Flag | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 0; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setGet_prob(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getGet_prob(self) -> bool | None: ...
    set_get_prob = setGet_prob
    get_get_prob = getGet_prob
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool; default int32."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sample_negative_binomialParam(Param[A]):
    """Counts of the failures before the k-th success, where each try succeeds with the probability `p`. The parameters are the arrays k and p; each element gets `shape` samples."""
    def __init__(self, k: First[A] = ..., p: Input = ..., *, shape: _Ints | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setK(self, value: First[A]) -> Self:
        """An input."""
    def getK(self) -> A | Any: ...
    set_k = setK
    get_k = getK
    def setP(self, value: Input) -> Self:
        """An input."""
    def getP(self) -> A | Any: ...
    set_p = setP
    get_p = getP
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 1; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sample_normalParam(Param[A]):
    """Samples of the normal distribution with a mean and a standard deviation. The parameters are the arrays mu and sigma; each element gets `shape` samples."""
    def __init__(self, mu: First[A] = ..., sigma: Input = ..., *, shape: _Ints | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setMu(self, value: First[A]) -> Self:
        """An input."""
    def getMu(self) -> A | Any: ...
    set_mu = setMu
    get_mu = getMu
    def setSigma(self, value: Input) -> Self:
        """An input."""
    def getSigma(self) -> A | Any: ...
    set_sigma = setSigma
    get_sigma = getSigma
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 1; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sample_poissonParam(Param[A]):
    """Counts of events that occur at the rate `lam`. The parameters are the arrays lam; each element gets `shape` samples."""
    def __init__(self, lam: First[A] = ..., *, shape: _Ints | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLam(self, value: First[A]) -> Self:
        """An input."""
    def getLam(self) -> A | Any: ...
    set_lam = setLam
    get_lam = getLam
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 1; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sample_uniformParam(Param[A]):
    """Samples spread evenly from `low` up to `high`. The parameters are the arrays low and high; each element gets `shape` samples."""
    def __init__(self, low: First[A] = ..., high: Input = ..., *, shape: _Ints | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLow(self, value: First[A]) -> Self:
        """An input."""
    def getLow(self) -> A | Any: ...
    set_low = setLow
    get_low = getLow
    def setHigh(self, value: Input) -> Self:
        """An input."""
    def getHigh(self) -> A | Any: ...
    set_high = setHigh
    get_high = getHigh
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer of at least 1; default ()."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class sgd_mom_updateParam(Param[A]):
    """A step along a velocity: `mom = momentum * mom - lr * (grad + wd * weight)`, then `weight + mom`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mom: Input = ..., lr: float | None = ..., *, momentum: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., lazy_update: _Flag | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMom(self, value: Input) -> Self:
        """An input."""
    def getMom(self) -> A | Any: ...
    set_mom = setMom
    get_mom = getMom
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setLazy_update(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLazy_update(self) -> bool | None: ...
    set_lazy_update = setLazy_update
    get_lazy_update = getLazy_update

class sgd_updateParam(Param[A]):
    """A step of gradient descent: `weight - lr * (grad + wd * weight)`."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., lr: float | None = ..., *, wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., lazy_update: _Flag | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setLazy_update(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getLazy_update(self) -> bool | None: ...
    set_lazy_update = setLazy_update
    get_lazy_update = getLazy_update

class signsgd_updateParam(Param[A]):
    """A step of size `lr` against the gradient's sign, which neither rescaling nor clipping changes."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., lr: float | None = ..., *, wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient

class signum_updateParam(Param[A]):
    """A step of size `lr` along the sign of a velocity. `wd_lh` shrinks the weight apart from that."""
    def __init__(self, weight: First[A] = ..., grad: Input = ..., mom: Input = ..., lr: float | None = ..., *, momentum: float | None = ..., wd: float | None = ..., rescale_grad: float | None = ..., clip_gradient: float | None = ..., wd_lh: float | None = ..., out: Out = ...) -> None: ...
    def setWeight(self, value: First[A]) -> Self:
        """An input."""
    def getWeight(self) -> A | Any: ...
    set_weight = setWeight
    get_weight = getWeight
    def setGrad(self, value: Input) -> Self:
        """An input."""
    def getGrad(self) -> A | Any: ...
    set_grad = setGrad
    get_grad = getGrad
    def setMom(self, value: Input) -> Self:
        """An input."""
    def getMom(self) -> A | Any: ...
    set_mom = setMom
    get_mom = getMom
    def setLr(self, value: float | None) -> Self:
        """A number; required."""
    def getLr(self) -> float | None: ...
    set_lr = setLr
    get_lr = getLr
    def setMomentum(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getMomentum(self) -> float | None: ...
    set_momentum = setMomentum
    get_momentum = getMomentum
    def setWd(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd(self) -> float | None: ...
    set_wd = setWd
    get_wd = getWd
    def setRescale_grad(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getRescale_grad(self) -> float | None: ...
    set_rescale_grad = setRescale_grad
    get_rescale_grad = getRescale_grad
    def setClip_gradient(self, value: float | None) -> Self:
        """A number; default -1.0."""
    def getClip_gradient(self) -> float | None: ...
    set_clip_gradient = setClip_gradient
    get_clip_gradient = getClip_gradient
    def setWd_lh(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getWd_lh(self) -> float | None: ...
    set_wd_lh = setWd_lh
    get_wd_lh = getWd_lh

class softmaxParam(Param[A]):
    """Turns scores into probabilities along an axis; with `use_length`, 0 from each row's `length` on."""
    def __init__(self, data: First[A] = ..., length: Input = ..., *, axis: int | None = ..., temperature: float | None = ..., dtype: DTypeLike | None = ..., use_length: _Flag | Literal['None'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setLength(self, value: Input) -> Self:
        """An input."""
    def getLength(self) -> A | Any: ...
    set_length = setLength
    get_length = getLength
    def setAxis(self, value: int | None) -> Self:
        """An integer; default -1."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setTemperature(self, value: float | None) -> Self:
        """A number, or None; default None."""
    def getTemperature(self) -> float | None: ...
    set_temperature = setTemperature
    get_temperature = getTemperature
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype
    def setUse_length(self, value: _Flag | Literal['None'] | None) -> Self:
        """True or False, or None; default False."""
    def getUse_length(self) -> bool | Literal['None'] | None: ...
    set_use_length = setUse_length
    get_use_length = getUse_length

class softminParam(Param[A]):
    """The softmax of the negated scores, so that the smallest is the most probable."""
    def __init__(self, data: First[A] = ..., *, axis: int | None = ..., temperature: float | None = ..., dtype: DTypeLike | None = ..., use_length: _Flag | Literal['None'] | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: int | None) -> Self:
        """An integer; default -1."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setTemperature(self, value: float | None) -> Self:
        """A number, or None; default None."""
    def getTemperature(self) -> float | None: ...
    set_temperature = setTemperature
    get_temperature = getTemperature
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype
    def setUse_length(self, value: _Flag | Literal['None'] | None) -> Self:
        """True or False, or None; default False."""
    def getUse_length(self) -> bool | Literal['None'] | None: ...
    set_use_length = setUse_length
    get_use_length = getUse_length

class sortParam(Param[A]):
    """The values in order along an axis."""
    def __init__(self, data: First[A] = ..., *, axis: int | Literal['None'] | None = ..., is_ascend: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: int | Literal['None'] | None) -> Self:
        """An integer, or None; default -1."""
    def getAxis(self) -> int | Literal['None'] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setIs_ascend(self, value: _Flag | None) -> Self:
        """True or False; default True."""
    def getIs_ascend(self) -> bool | None: ...
    set_is_ascend = setIs_ascend
    get_is_ascend = getIs_ascend

class splitParam(Param[A]):
    """The input cut into `num_outputs` equal parts along an axis."""
    def __init__(self, data: First[A] = ..., num_outputs: int | None = ..., *, axis: int | None = ..., squeeze_axis: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setNum_outputs(self, value: int | None) -> Self:
        """An integer of at least 1; required."""
    def getNum_outputs(self) -> int | None: ...
    set_num_outputs = setNum_outputs
    get_num_outputs = getNum_outputs
    def setAxis(self, value: int | None) -> Self:
        """An integer; default 1."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setSqueeze_axis(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getSqueeze_axis(self) -> bool | None: ...
    set_squeeze_axis = setSqueeze_axis
    get_squeeze_axis = getSqueeze_axis

class sumParam(Param[A]):
    """The sum over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class sum_axisParam(Param[A]):
    """The sum over some axes."""
    def __init__(self, data: First[A] = ..., *, axis: _Ints | None = ..., keepdims: _Flag | None = ..., exclude: _Flag | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getAxis(self) -> tuple[int, ...] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setKeepdims(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getKeepdims(self) -> bool | None: ...
    set_keepdims = setKeepdims
    get_keepdims = getKeepdims
    def setExclude(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getExclude(self) -> bool | None: ...
    set_exclude = setExclude
    get_exclude = getExclude

class swapaxesParam(Param[A]):
    """The input with two axes exchanged."""
    def __init__(self, data: First[A] = ..., *, dim1: int | None = ..., dim2: int | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setDim1(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getDim1(self) -> int | None: ...
    set_dim1 = setDim1
    get_dim1 = getDim1
    def setDim2(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getDim2(self) -> int | None: ...
    set_dim2 = setDim2
    get_dim2 = getDim2

class takeParam(Param[A]):
    """The slices of `a` at `indices` along an axis. `mode` says what becomes of an index outside it."""
    def __init__(self, a: First[A] = ..., indices: Input = ..., *, axis: int | None = ..., mode: Literal['clip', 'raise', 'wrap'] | None = ..., out: Out = ...) -> None: ...
    def setA(self, value: First[A]) -> Self:
        """An input."""
    def getA(self) -> A | Any: ...
    set_a = setA
    get_a = getA
    def setIndices(self, value: Input) -> Self:
        """An input."""
    def getIndices(self) -> A | Any: ...
    set_indices = setIndices
    get_indices = getIndices
    def setAxis(self, value: int | None) -> Self:
        """An integer; default 0."""
    def getAxis(self) -> int | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setMode(self, value: Literal['clip', 'raise', 'wrap'] | None) -> Self:
        """One of 'clip', 'raise', 'wrap'; default 'clip'."""
    def getMode(self) -> Literal['clip', 'raise', 'wrap'] | None: ...
    set_mode = setMode
    get_mode = getMode

class topkParam(Param[A]):
    """The `k` greatest elements along an axis, or with `is_ascend` the least; all if k is below 1."""
    def __init__(self, data: First[A] = ..., *, axis: int | Literal['None'] | None = ..., k: int | None = ..., ret_typ: Literal['both', 'indices', 'mask', 'value'] | None = ..., is_ascend: _Flag | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setData(self, value: First[A]) -> Self:
        """An input."""
    def getData(self) -> A | Any: ...
    set_data = setData
    get_data = getData
    def setAxis(self, value: int | Literal['None'] | None) -> Self:
        """An integer, or None; default -1."""
    def getAxis(self) -> int | Literal['None'] | None: ...
    set_axis = setAxis
    get_axis = getAxis
    def setK(self, value: int | None) -> Self:
        """An integer; default 1."""
    def getK(self) -> int | None: ...
    set_k = setK
    get_k = getK
    def setRet_typ(self, value: Literal['both', 'indices', 'mask', 'value'] | None) -> Self:
        """One of 'both', 'indices', 'mask', 'value'; default 'indices'."""
    def getRet_typ(self) -> Literal['both', 'indices', 'mask', 'value'] | None: ...
    set_ret_typ = setRet_typ
    get_ret_typ = getRet_typ
    def setIs_ascend(self, value: _Flag | None) -> Self:
        """True or False; default False."""
    def getIs_ascend(self) -> bool | None: ...
    set_is_ascend = setIs_ascend
    get_is_ascend = getIs_ascend
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool; default float32."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype

class uniformParam(Param[A]):
    """Samples spread evenly from `low` up to `high`. They fill `shape`."""
    def __init__(self, *, low: float | None = ..., high: float | None = ..., shape: _Ints | None = ..., ctx: object | None = ..., dtype: DTypeLike | None = ..., out: Out = ...) -> None: ...
    def setLow(self, value: float | None) -> Self:
        """A number; default 0.0."""
    def getLow(self) -> float | None: ...
    set_low = setLow
    get_low = getLow
    def setHigh(self, value: float | None) -> Self:
        """A number; default 1.0."""
    def getHigh(self) -> float | None: ...
    set_high = setHigh
    get_high = getHigh
    def setShape(self, value: _Ints | None) -> Self:
        """A tuple, each item an integer, or None; default None."""
    def getShape(self) -> tuple[int, ...] | None: ...
    set_shape = setShape
    get_shape = getShape
    def setCtx(self, value: object | None) -> Self:
        """Text; default ''."""
    def getCtx(self) -> str | None: ...
    set_ctx = setCtx
    get_ctx = getCtx
    def setDtype(self, value: DTypeLike | None) -> Self:
        """One of float16, float32, float64, uint8, int8, int32, int64, bool, or None; default None."""
    def getDtype(self) -> DTypeLike | None: ...
    set_dtype = setDtype
    get_dtype = getDtype
