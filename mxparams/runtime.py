"""Which of MXNet's optional build features this installation has an equivalent of."""

from importlib.util import find_spec
from typing import NamedTuple

from mxparams.context import num_gpus
from mxparams.ops.errors import InvalidValue

_NAMES = """CUDA CUDNN NCCL CUDA_RTC TENSORRT CPU_SSE CPU_SSE2 CPU_SSE3 CPU_SSE4_1 CPU_SSE4_2 CPU_SSE4A
    CPU_AVX CPU_AVX2 OPENMP SSE F16C JEMALLOC BLAS_OPEN BLAS_ATLAS BLAS_MKL BLAS_APPLE LAPACK MKLDNN
    OPENCV CAFFE PROFILER DIST_KVSTORE CXX14 INT64_TENSOR_SIZE SIGNAL_HANDLER DEBUG TVM_OP"""


class Feature(NamedTuple):
    """One feature, and whether it is there."""

    name: str
    enabled: bool

    def __repr__(self) -> str:
        return f"{'✔' if self.enabled else '✖'} {self.name}"


def feature_list() -> list[Feature]:
    """Every feature that MXNet reports on."""
    present = {"CUDA": num_gpus(), "OPENCV": find_spec("cv2"), "LAPACK": True, "INT64_TENSOR_SIZE": True}
    return [Feature(name, bool(present.get(name))) for name in _NAMES.split()]


class Features(dict[str, Feature]):
    """The features by name. There is only one such object."""

    instance: "Features | None" = None

    def __new__(cls) -> "Features":
        cls.instance = cls.instance or super().__new__(cls)
        return cls.instance

    def __init__(self) -> None:
        super().__init__((feature.name, feature) for feature in feature_list())

    def __repr__(self) -> str:
        return repr([*self.values()])

    def is_enabled(self, feature_name: str) -> bool:
        """Whether the feature of this name, in any case, is there."""
        if feature_name.upper() not in self:
            raise InvalidValue(f"there is no feature {feature_name!r}; there are {', '.join(self)}")
        return self[feature_name.upper()].enabled
