"""Scala's modules: those of `mx.mod`, with Scala's scaling of gradients and its way to initialize."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self

from mxparams import initializer as init
from mxparams import module as mod
from mxparams._formats.files import FilePath
from mxparams.javaapi.basics import DataDesc, Shape
from mxparams.module.batches import without_padding
from mxparams.ops.errors import require
from mxparams.scala.boundary import Descs, Peered, python_descs, scala_descs, to_python, to_scala
from mxparams.scala.builder import Builder, Setter
from mxparams.scala.executor import Monitor
from mxparams.scala.initializer import Uniform, through_apply
from mxparams.scala.io import DataBatch, DataIter
from mxparams.scala.kvstore import gradient_scale
from mxparams.scala.metric import Accuracy, EvalMetric, after_batch, after_epoch
from mxparams.scala.ndarray import NDArray
from mxparams.scala.optimizer import SGD, Optimizer, PythonOptimizer
from mxparams.scala.symbol import Symbol

Params = dict[str, NDArray]
Names = Sequence[str] | None
DEFAULT_INITIALIZER = Uniform(0.01)


class FitParams(Builder):
    """The options of `fit`. The defaults are `Accuracy()`, `SGD()` and `Uniform(0.01)`."""

    setEvalMetric, setValidationMetric = Setter("eval_metric"), Setter("validation_metric")
    setEpochEndCallback, setBatchEndCallback = Setter("epoch_end_callback"), Setter("batch_end_callback")
    setEvalEndCallback = Setter("eval_end_callback")
    setEvalBatchEndCallback = Setter("eval_batch_end_callback")
    setKVStore, setOptimizer, setInitializer = Setter("kvstore"), Setter("optimizer"), Setter("initializer")
    setArgParams, setAuxParams = Setter("arg_params"), Setter("aux_params")
    setAllowMissing, setForceRebind = Setter("allow_missing"), Setter("force_rebind")
    setForceInit, setBeginEpoch, setMonitor = Setter("force_init"), Setter("begin_epoch"), Setter("monitor")

    def _keywords(self) -> dict[str, Any]:
        options = {"eval_metric": Accuracy(), "optimizer": SGD(), "initializer": DEFAULT_INITIALIZER}
        options |= to_python(self._options)
        for name in ("batch_end_callback", "eval_end_callback", "eval_batch_end_callback"):
            options[name] = after_batch(options.get(name))
        return to_python(options) | {"epoch_end_callback": after_epoch(options.get("epoch_end_callback"))}


class BaseModule(Peered):
    """A computation with parameters. `fit` sets it up, or `bind`, `initParams` and `initOptimizer` do."""

    @cached_property
    def _steps(self) -> "_PythonModule":
        return _PythonModule(self)

    # The loops

    def fit(
        self,
        trainData: DataIter,
        evalData: DataIter | None = None,
        numEpoch: int = 1,
        fitParams: FitParams | None = None,
    ) -> None:
        """Set the module up, and train it until just before epoch `numEpoch`."""
        require(numEpoch > 0, f"fit: numEpoch must be positive, but it is {numEpoch}")
        options = (fitParams or FitParams())._keywords()
        self._steps.fit(trainData.peer, to_python(evalData), num_epoch=numEpoch, progress=False, **options)

    def score(
        self,
        evalData: DataIter,
        evalMetric: EvalMetric,
        numBatch: int | None = None,
        batchEndCallback: Any = None,
        scoreEndCallback: Any = None,
        reset: bool = True,
        epoch: int = 0,
    ) -> EvalMetric:
        """The metric, after it has seen the data or its first `numBatch` batches."""
        callbacks = after_batch(batchEndCallback), after_batch(scoreEndCallback)
        self._steps.score(evalData.peer, evalMetric.peer, numBatch, *callbacks, reset, epoch)
        return evalMetric

    def predict(
        self, evalData: DataIter | DataBatch, numBatch: int = -1, reset: bool = True
    ) -> list[NDArray]:
        """Each output for a batch, or for all of an iterator's, without padding."""
        if isinstance(evalData, DataBatch):
            self.forward(evalData, False)
            return [NDArray(x.copy()) for x in without_padding(self.peer.get_outputs(), evalData)]
        return to_scala(self._steps.predict(evalData.peer, numBatch, reset=reset, always_output_list=True))

    def predictEveryBatch(
        self, evalData: DataIter, numBatch: int = -1, reset: bool = True
    ) -> list[list[NDArray]]:
        """The outputs of each batch."""
        return to_scala(self._steps.predict(evalData.peer, numBatch, merge_batches=False, reset=reset))

    # Names and shapes

    def getSymbol(self) -> Symbol:
        """The module's symbol, if it has one."""
        return to_scala(self.peer.symbol)

    def dataNames(self) -> list[str]:
        """The names of the inputs."""
        return self.peer.data_names

    def outputNames(self) -> list[str]:
        """The names of the outputs."""
        return self.peer.output_names

    def dataShapes(self) -> list[DataDesc]:
        """The inputs, as they were bound."""
        return scala_descs(self.peer.data_shapes)

    def labelShapes(self) -> list[DataDesc] | None:
        """The labels, as they were bound."""
        return scala_descs(self.peer.label_shapes)

    def outputShapes(self) -> list[tuple[str, Shape]]:
        """The name and shape of each output."""
        return [(name, Shape(shape)) for name, shape in self.peer.output_shapes]

    # Setting up

    def bind(
        self,
        dataShapes: Descs,
        labelShapes: Descs = None,
        forTraining: bool = True,
        inputsNeedGrad: bool = False,
        forceRebind: bool = False,
        sharedModule: "BaseModule | None" = None,
        gradReq: str = "write",
    ) -> None:
        """Allocate arrays for these inputs. With `sharedModule`, use that module's parameters."""
        shapes = python_descs(dataShapes), python_descs(labelShapes)
        self.peer.bind(*shapes, forTraining, inputsNeedGrad, forceRebind, to_python(sharedModule), gradReq)

    def initParams(
        self,
        initializer: init.Initializer | None = DEFAULT_INITIALIZER,
        argParams: Params | None = None,
        auxParams: Params | None = None,
        allowMissing: bool = False,
        forceInit: bool = False,
        allowExtra: bool = False,
    ) -> None:
        """Fill the parameters from the dicts, or by `initializer.apply`."""
        if forceInit or not self.peer.params_initialized:
            given = self._adapt(initializer), to_python(argParams), to_python(auxParams)
            self.peer.init_params(*given, allowMissing, forceInit, allowExtra)

    _adapt: Any = staticmethod(through_apply)

    def initOptimizer(
        self,
        kvstore: Any = "local",
        optimizer: Optimizer | None = None,
        resetOptimizer: bool = True,
        forceInit: bool = False,
    ) -> None:
        """Choose the optimizer, by default `SGD()`. `resetOptimizer` has it divide by the batch size."""
        if self.peer.optimizer_initialized and not forceInit:
            logging.warning("optimizer already initialized, ignoring...")
            return
        first = self.dataShapes()[0]
        store, scale = gradient_scale(kvstore, first.shape[DataDesc.getBatchAxis(first.layout)])
        self.peer.init_optimizer(
            store, PythonOptimizer(optimizer or SGD(), scale, resetOptimizer), (), forceInit
        )

    def installMonitor(self, monitor: Monitor) -> None:
        """Let a monitor watch the computation."""
        self.peer.install_monitor(monitor.peer)

    # Parameters

    def getParams(self) -> tuple[Params, Params]:
        """The weights and the auxiliary states, on the CPU."""
        return to_scala(self.peer.get_params())

    def setParams(
        self,
        argParams: Params | None,
        auxParams: Params | None,
        allowMissing: bool = False,
        forceInit: bool = True,
        allowExtra: bool = False,
    ) -> None:
        """Copy them in."""
        self.peer.set_params(to_python(argParams), to_python(auxParams), allowMissing, forceInit, allowExtra)

    def saveParams(self, fname: FilePath) -> None:
        """Write them to a `.params` file."""
        self.peer.save_params(fname)

    def loadParams(self, fname: FilePath) -> None:
        """Read them from one."""
        self.peer.load_params(fname)

    # One step

    def forward(self, dataBatch: DataBatch, isTrain: bool | None = None) -> None:
        """Compute the outputs. `isTrain` defaults to `bind`'s `forTraining`."""
        self.peer.forward(dataBatch.peer, isTrain)

    def backward(self, outGrads: Sequence[NDArray] | None = None) -> None:
        """Compute the gradients. Outputs that are not losses need `outGrads`."""
        self.peer.backward(outGrads and to_python(outGrads))

    def forwardBackward(self, dataBatch: DataBatch) -> None:
        """Both, for training."""
        self.forward(dataBatch, True)
        self.backward()

    def update(self) -> None:
        """Take one step of the optimizer."""
        self.peer.update()

    def updateMetric(self, evalMetric: EvalMetric, labels: Sequence[NDArray]) -> None:
        """Show a metric the last outputs."""
        self.peer.update_metric(evalMetric.peer, to_python(labels))

    def getOutputs(self) -> list[list[NDArray]]:
        """Each output, as a list with an array for each device."""
        return to_scala(self.peer.get_outputs(False))

    def getOutputsMerged(self) -> list[NDArray]:
        """Each output, joined over the devices."""
        return to_scala(self.peer.get_outputs())

    def getInputGrads(self) -> list[list[NDArray]]:
        """Each input's gradient, as a list with an array for each device."""
        return to_scala(self.peer.get_input_grads(False))

    def getInputGradsMerged(self) -> list[NDArray]:
        """Each input's gradient, joined over the devices."""
        return to_scala(self.peer.get_input_grads())


def _from_peer(name: str) -> Any:
    return property(lambda self: getattr(self.scala.peer, name))


class _PythonModule(mod.BaseModule):
    """A Scala module as Python's loops and chains drive one, so that a subclass's steps take effect."""

    def __init__(self, scala: BaseModule) -> None:  # the state is that of the Scala module's peer
        self.scala, self.logger = scala, logging

    binded, params_initialized = _from_peer("binded"), _from_peer("params_initialized")
    symbol, data_names, output_names = (
        _from_peer("symbol"),
        _from_peer("data_names"),
        _from_peer("output_names"),
    )
    data_shapes, label_shapes = _from_peer("data_shapes"), _from_peer("label_shapes")
    output_shapes, install_monitor = _from_peer("output_shapes"), _from_peer("install_monitor")
    get_params, set_params = _from_peer("get_params"), _from_peer("set_params")
    get_outputs, get_input_grads = _from_peer("get_outputs"), _from_peer("get_input_grads")

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: Any = None,
        grad_req: Any = "write",
    ) -> None:
        shapes = scala_descs(data_shapes), scala_descs(label_shapes)
        self.scala.bind(*shapes, for_training, inputs_need_grad, force_rebind, shared_module, grad_req)

    def init_params(
        self,
        initializer: Any = None,
        arg_params: Any = None,
        aux_params: Any = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        params = to_scala(arg_params), to_scala(aux_params)
        self.scala.initParams(initializer, *params, allow_missing, force_init, allow_extra)

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = None,
        optimizer_params: Any = (),
        force_init: bool = False,
    ) -> None:
        self.scala.initOptimizer(kvstore, optimizer, dict(optimizer_params).get("reset", True), force_init)

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self.scala.forward(to_scala(data_batch), is_train)

    def backward(self, out_grads: Any = None) -> None:
        self.scala.backward(to_scala(out_grads))

    def forward_backward(self, data_batch: Any) -> None:
        self.scala.forwardBackward(to_scala(data_batch))

    def update(self) -> None:
        self.scala.update()

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        self.scala.updateMetric(to_scala(eval_metric), to_scala(labels))


def _placement(contexts: Any, workLoadList: Any, fixedParamNames: Iterable[str] | None) -> dict[str, Any]:
    fixed = None if fixedParamNames is None else sorted(fixedParamNames)
    return {"context": contexts, "work_load_list": workLoadList, "fixed_param_names": fixed}


class Module(BaseModule):
    """A symbol with its parameters, on one context or data-parallel on a list of them."""

    def __init__(
        self,
        symbolVar: Symbol,
        dataNames: Names = ("data",),
        labelNames: Names = ("softmax_label",),
        contexts: Any = None,
        workLoadList: Sequence[float] | None = None,
        fixedParamNames: Iterable[str] | None = None,
    ) -> None:
        placement = _placement(contexts, workLoadList, fixedParamNames)
        self.peer = mod.Module(to_python(symbolVar), dataNames, labelNames, **placement)

    @staticmethod
    def loadCheckpoint(
        prefix: FilePath,
        epoch: int,
        loadOptimizerStates: bool = False,
        dataNames: Names = ("data",),
        labelNames: Names = ("softmax_label",),
        contexts: Any = None,
        workLoadList: Sequence[float] | None = None,
        fixedParamNames: Iterable[str] | None = None,
    ) -> "Module":
        """A module from a checkpoint, still to be bound."""
        options = _placement(contexts, workLoadList, fixedParamNames)
        options.update(data_names=dataNames, label_names=labelNames)
        return Module.of(mod.Module.load(prefix, epoch, loadOptimizerStates, **options))

    def saveCheckpoint(self, prefix: FilePath, epoch: int, saveOptStates: bool = False) -> None:
        """Write the symbol, the parameters and, if asked, the optimizer's states."""
        self.peer.save_checkpoint(prefix, epoch, saveOptStates)

    def reshape(self, dataShapes: Descs, labelShapes: Descs = None) -> None:
        """Take batches of other shapes."""
        self.peer.reshape(python_descs(dataShapes), python_descs(labelShapes))

    def borrowOptimizer(self, sharedModule: "Module") -> None:
        """Use another module's optimizer, and its states."""
        self.peer.borrow_optimizer(sharedModule.peer)

    def saveOptimizerStates(self, fname: FilePath) -> None:
        """Write the optimizer's states, such as momentum."""
        self.peer.save_optimizer_states(fname)

    def loadOptimizerStates(self, fname: FilePath) -> None:
        """Read what `saveOptimizerStates` wrote."""
        self.peer.load_optimizer_states(fname)

    class Builder(Builder):
        """Collects a module's options."""

        def __init__(self, modelDef: Symbol) -> None:
            self._options = {"symbolVar": modelDef}

        setContext, setWorkLoadList = Setter("contexts", many=True), Setter("workLoadList", many=True)
        setDataNames, setLabelNames = Setter("dataNames", many=True), Setter("labelNames", many=True)
        setFixedParamNames = Setter("fixedParamNames", many=True)

        def build(self) -> "Module":
            """The module."""
            return Module(**self._options)


class SequentialModule(BaseModule):
    """Modules run one after another."""

    _adapt = staticmethod(lambda initializer: initializer)  # each module of the chain adapts it

    def __init__(self) -> None:
        self.peer = mod.SequentialModule()

    def add(self, module: BaseModule, *kwargs: tuple[str, bool]) -> Self:
        """Append a module, with pairs such as `("take_labels", True)` and `("auto_wiring", True)`."""
        self.peer.add(module._steps, **dict(kwargs))
        return self

    def outputDesc(self) -> list[DataDesc]:
        """A description of each output."""
        return scala_descs(self.peer.output_shapes)

    def initOptimizer(
        self,
        kvstore: Any = "local",
        optimizer: Optimizer | None = None,
        resetOptimizer: bool = True,
        forceInit: bool = False,
    ) -> None:
        self.peer.init_optimizer(kvstore, optimizer or SGD(), {"reset": resetOptimizer}, forceInit)


class BucketingModule(BaseModule):
    """Runs each batch on the graph for its `bucketKey`. `symGen(key)` gives (symbol, data names, labels)."""

    def __init__(
        self,
        symGen: Callable[[Any], tuple[Symbol, Names, Names]],
        defaultBucketKey: Any,
        contexts: Any = None,
        workLoadList: Sequence[float] | None = None,
        fixedParamNames: Iterable[str] | None = None,
    ) -> None:
        placement = _placement(contexts, workLoadList, fixedParamNames)
        self.peer = mod.BucketingModule(lambda key: to_python(symGen(key)), defaultBucketKey, **placement)

    def switchBucket(self, bucketKey: Any, dataShapes: Descs, labelShapes: Descs = None) -> None:
        """Make a bucket the current one, binding it to these shapes if it is new."""
        self.peer.switch_bucket(bucketKey, python_descs(dataShapes), python_descs(labelShapes))

    def prepare(self, dataBatch: DataBatch) -> None:
        """Bind a batch's bucket ahead of time."""
        self.peer.prepare(dataBatch.peer)
