"""MXNet's Scala interface: `org.apache.mxnet`, with its packages `module`, `io`, `optimizer` and `infer`."""

from mxparams._absent import Absent
from mxparams.javaapi.basics import Context, DataDesc, DType, Layout, Shape
from mxparams.ops.errors import MXNetError
from mxparams.scala.executor import Executor, Monitor
from mxparams.scala.feed_forward import FeedForward, Model
from mxparams.scala.infer import Classifier, Image, ImageClassifier, ObjectDetector, Predictor
from mxparams.scala.initializer import Initializer, Mixed, Normal, Uniform, Xavier
from mxparams.scala.io import (
    IO,
    DataBatch,
    DataIter,
    DataPack,
    MXDataIter,
    NDArrayIter,
    PrefetchingIter,
    ResizeIter,
)
from mxparams.scala.kvstore import KVStore
from mxparams.scala.metric import (
    F1,
    MAE,
    MSE,
    RMSE,
    Accuracy,
    BatchEndCallback,
    Callback,
    CompositeEvalMetric,
    CustomMetric,
    EpochEndCallback,
    EvalMetric,
    Perplexity,
    Speedometer,
    TopKAccuracy,
)
from mxparams.scala.module import BaseModule, BucketingModule, FitParams, Module, SequentialModule
from mxparams.scala.ndarray import NDArray, NDArrayFuncReturn, Random, SparseFormat, SparseNDArray
from mxparams.scala.operator import CustomOp, CustomOpProp, Operator
from mxparams.scala.optimizer import (
    DCASGD,
    NAG,
    SGD,
    SGLD,
    AdaDelta,
    AdaGrad,
    Adam,
    FactorScheduler,
    LRScheduler,
    MXKVStoreUpdater,
    Optimizer,
    RMSProp,
)
from mxparams.scala.scopes import NameManager, NumpyScope, Profiler, ResourceScope
from mxparams.scala.symbol import Symbol, SymbolGenerator

spark = Absent("Scala's Spark package", "train with `mxparams run` and a dist_sync KVStore instead")
Rtc = Absent("Scala's Rtc", "write the kernel as a CustomOp")
KVStoreServer = Absent("Scala's KVStoreServer, the parameter server,", "dist_sync workers need no server")
NDArrayCollector = Absent("Scala's NDArrayCollector", "arrays are freed with the last reference to them")
MXRecordIO = Absent("Scala's MXRecordIO", "use mx.recordio, whose records are bytes")
MXIndexedRecordIO = Absent("Scala's MXIndexedRecordIO", "use mx.recordio, whose records are bytes")
Visualization = Absent("Scala's Visualization", "use mx.viz.plot_network(symbol.peer)")

__all__ = [
    "DCASGD",
    "F1",
    "IO",
    "MAE",
    "MSE",
    "NAG",
    "RMSE",
    "SGD",
    "SGLD",
    "Accuracy",
    "AdaDelta",
    "AdaGrad",
    "Adam",
    "BaseModule",
    "BatchEndCallback",
    "BucketingModule",
    "Callback",
    "Classifier",
    "CompositeEvalMetric",
    "Context",
    "CustomMetric",
    "CustomOp",
    "CustomOpProp",
    "DType",
    "DataBatch",
    "DataDesc",
    "DataIter",
    "DataPack",
    "EpochEndCallback",
    "EvalMetric",
    "Executor",
    "FactorScheduler",
    "FeedForward",
    "FitParams",
    "Image",
    "ImageClassifier",
    "Initializer",
    "KVStore",
    "KVStoreServer",
    "LRScheduler",
    "Layout",
    "MXDataIter",
    "MXIndexedRecordIO",
    "MXKVStoreUpdater",
    "MXNetError",
    "MXRecordIO",
    "Mixed",
    "Model",
    "Module",
    "Monitor",
    "NDArray",
    "NDArrayCollector",
    "NDArrayFuncReturn",
    "NDArrayIter",
    "NameManager",
    "Normal",
    "NumpyScope",
    "ObjectDetector",
    "Operator",
    "Optimizer",
    "Perplexity",
    "Predictor",
    "PrefetchingIter",
    "Profiler",
    "RMSProp",
    "Random",
    "ResizeIter",
    "ResourceScope",
    "Rtc",
    "SequentialModule",
    "Shape",
    "SparseFormat",
    "SparseNDArray",
    "Speedometer",
    "Symbol",
    "SymbolGenerator",
    "TopKAccuracy",
    "Uniform",
    "Visualization",
    "Xavier",
    "spark",
]
