"""Scala's `FeedForward`, and the checkpoints of `Model`."""

import logging
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from mxparams import initializer as init
from mxparams import model
from mxparams import ndarray as nd
from mxparams._formats.files import FilePath
from mxparams.ops.errors import Unsupported, require
from mxparams.scala.boundary import Peered, to_python, to_scala
from mxparams.scala.builder import Builder, Setter
from mxparams.scala.executor import Monitor
from mxparams.scala.initializer import through_apply
from mxparams.scala.io import DataIter
from mxparams.scala.kvstore import KVStore, gradient_scale
from mxparams.scala.metric import Accuracy, EvalMetric, after_batch, after_epoch
from mxparams.scala.module import DEFAULT_INITIALIZER, Params
from mxparams.scala.ndarray import NDArray
from mxparams.scala.optimizer import SGD, Optimizer, PythonOptimizer
from mxparams.scala.symbol import Symbol, SymbolGenerator

_FIT_OPTIONS = "trainData evalData evalMetric kvStore epochEndCallback batchEndCallback logger workLoadList"


class Model:
    """Checkpoints: `PREFIX-symbol.json` and `PREFIX-EPOCH.params`."""

    @staticmethod
    def saveCheckpoint(
        prefix: FilePath, epoch: int, symbol: Symbol, argParams: Params, auxParams: Params
    ) -> None:
        """Write one."""
        model.save_checkpoint(prefix, epoch, *to_python((symbol, argParams, auxParams)))

    @staticmethod
    def loadCheckpoint(prefix: FilePath, epoch: int) -> tuple[Symbol, Params, Params]:
        """The symbol, its weights and its auxiliary states."""
        return to_scala(tuple(model.load_checkpoint(prefix, epoch)))


class FeedForward(Peered):
    """A symbol with its parameters, and how to train it. An `epochSize` of -1 is one pass over the data."""

    _monitor: Monitor | None = None

    def __init__(
        self,
        symbol: Symbol | SymbolGenerator,
        ctx: Any = None,
        numEpoch: int = -1,
        epochSize: int = -1,
        optimizer: Optimizer | None = None,
        initializer: init.Initializer = DEFAULT_INITIALIZER,
        batchSize: int = 128,
        argParams: Params | None = None,
        auxParams: Params | None = None,
        allowExtraParams: bool = False,
        beginEpoch: int = 0,
    ) -> None:
        self._source, self._optimizer = symbol, optimizer or SGD()
        self.epochSize, self.beginEpoch = epochSize, beginEpoch
        graph = symbol.peer if isinstance(symbol, Symbol) else lambda key: self._generate(key).peer
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Scala's is current
            self.peer = model.FeedForward(
                graph,
                ctx,
                None if numEpoch < 0 else numEpoch,
                None if epochSize < 0 else epochSize,
                initializer=through_apply(initializer),
                numpy_batch_size=batchSize,
                arg_params=to_python(argParams),
                aux_params=to_python(auxParams),
                allow_extra_params=allowExtraParams,
                begin_epoch=beginEpoch,
            )

    def _generate(self, key: Any) -> Symbol:
        return self._source if isinstance(self._source, Symbol) else self._source.generate(key)

    @staticmethod
    def load(prefix: FilePath, epoch: int, *args: Any, **kwargs: Any) -> "FeedForward":
        """A model that goes on from a checkpoint. The other arguments are the constructor's, from `ctx`."""
        names = "ctx numEpoch epochSize optimizer initializer batchSize allowExtraParams".split()
        symbol, weights, states = Model.loadCheckpoint(prefix, epoch)
        kwargs.update(zip(names, args), argParams=weights, auxParams=states, beginEpoch=epoch)
        return FeedForward(symbol, **kwargs)

    def save(self, prefix: FilePath, epoch: int | None = None) -> None:
        """Write a checkpoint, by default for `numEpoch`."""
        self.peer.save(prefix, epoch)

    def serialize(*args: Any, **kwargs: Any) -> NoReturn:
        """Not supported."""
        raise Unsupported("FeedForward.serialize and deserialize use Java's serialization; use save and load")

    deserialize = serialize

    def getArgParams(self) -> Params:
        """The weights."""
        return to_scala(self.peer.arg_params)

    def getAuxParams(self) -> Params:
        """The auxiliary states."""
        return to_scala(self.peer.aux_params)

    def setMonitor(self, m: Monitor | None) -> None:
        """Let a monitor watch the training."""
        self._monitor = m

    def unsetMonitor(self) -> None:
        """Train without one."""
        self._monitor = None

    def fit(
        self,
        trainData: DataIter,
        evalData: DataIter | None = None,
        evalMetric: EvalMetric | KVStore | None = None,
        kvStore: KVStore | str | None = "local",
        epochEndCallback: Any = None,
        batchEndCallback: Any = None,
        logger: Any = None,
        workLoadList: Sequence[float] | None = None,
        *,
        kvStoreType: str | None = None,
        kv: KVStore | None = None,
    ) -> None:
        """Train until just before `numEpoch`. The metric is `Accuracy()` unless given."""
        if isinstance(evalMetric, KVStore):
            evalMetric, kvStore = None, evalMetric
        metric, symbol = (evalMetric or Accuracy()).peer, self._generate(trainData.defaultBucketKey())
        store, scale = gradient_scale(kv or kvStoreType or kvStore, trainData.batchSize())
        self._optimizer.setArgNames(symbol.listArguments())
        self._optimizer.setSymbol(symbol)
        self.peer.optimizer = PythonOptimizer(self._optimizer, scale, resets=True)

        def log_training(epoch: int, *_: Any) -> None:
            for name, value in metric.get_name_value():
                (logger or logging).info("Epoch[%d] Train-%s=%f", epoch, name, value)

        self.peer.fit(
            trainData.peer,
            eval_data=to_python(evalData),
            eval_metric=metric,
            epoch_end_callback=[log_training, *filter(None, [after_epoch(epochEndCallback)])],
            batch_end_callback=after_batch(batchEndCallback),
            kvstore=store,
            logger=logger,
            work_load_list=workLoadList or None,
            monitor=to_python(self._monitor),
        )

    def predict(self, data: DataIter, numBatch: int = -1) -> list[NDArray]:
        """Each output for all the batches, without padding."""
        found = self.peer.predict(data.peer, numBatch)
        return [NDArray(nd.array(x, dtype=x.dtype)) for x in (found if isinstance(found, list) else [found])]

    @staticmethod
    def newBuilder(modelDef: Symbol | SymbolGenerator) -> "FeedForward.Builder":
        """A builder for a model of this symbol."""
        return FeedForward.Builder(modelDef)

    class Builder(Builder):
        """Collects the options of the constructor and of `fit`."""

        def __init__(self, modelDef: Symbol | SymbolGenerator) -> None:
            self._options = {"symbol": modelDef}

        setContext, setNumEpoch, setEpochSize = Setter("ctx"), Setter("numEpoch"), Setter("epochSize")
        setOptimizer, setInitializer = Setter("optimizer"), Setter("initializer")
        setBatchSize, setBeginEpoch = Setter("batchSize"), Setter("beginEpoch")
        setArgParams, setAuxParams = Setter("argParams"), Setter("auxParams")
        setAllowExtraParams, setKVStore = Setter("allowExtraParams"), Setter("kvStore")
        setTrainData, setEvalData = Setter("trainData"), Setter("evalData")
        setEvalMetric, setLogger, setWorkLoadList = (
            Setter("evalMetric"),
            Setter("logger"),
            Setter("workLoadList"),
        )
        setEpochEndCallback, setBatchEndCallback = Setter("epochEndCallback"), Setter("batchEndCallback")

        def setup(self) -> "FeedForward":
            """The model, untrained."""
            return FeedForward(**{k: v for k, v in self._options.items() if k not in _FIT_OPTIONS.split()})

        def build(self) -> "FeedForward":
            """The model, trained."""
            require("trainData" in self._options, "FeedForward.Builder: call setTrainData before build")
            trained = self.setup()
            trained.fit(**{k: v for k, v in self._options.items() if k in _FIT_OPTIONS.split()})
            return trained
