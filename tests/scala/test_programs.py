"""Small programs in Scala's style, one for each kind of thing that Scala users do."""

import struct

import numpy as np
import pytest

from mxparams import scala as s
from mxparams.scala import Context, DataBatch, DataDesc, NDArray, Shape, Symbol

pytestmark = pytest.mark.filterwarnings("error")
LABELS = np.arange(120) % 4
PIXELS = (np.eye(4)[LABELS].repeat(4, 1) * 200 + np.random.RandomState(0).rand(120, 16) * 50).astype(np.uint8)


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "images").write_bytes(struct.pack(">4i", 2051, 120, 4, 4) + PIXELS.tobytes())
    (tmp_path / "labels").write_bytes(struct.pack(">2i", 2049, 120) + LABELS.astype(np.uint8).tobytes())
    s.Random.seed(0)


def stripes():
    """Pictures with one bright row, whose number is the label."""
    options = {"batch_size": "20", "flat": "True", "shuffle": "False", "label_name": "softmax_label"}
    return s.IO.MNISTIter({"image": "images", "label": "labels", "input_shape": "(16,)", **options})


def dense(x, units, name):
    return Symbol.api.FullyConnected(x, num_hidden=units, name=name)


def hidden():
    return Symbol.Activation("act")()({"data": dense(Symbol.Variable("data"), 12, "one"), "act_type": "tanh"})


def scores(x):
    return Symbol.SoftmaxOutput(name="softmax")(dense(x, 4, "two"))()


def accuracy(module):
    return module.score(stripes(), s.Accuracy()).get()[1][0]


def test_steps_by_hand_go_on_from_a_checkpoint():
    def train(module, epochs):
        batches = stripes()
        module.bind(batches.provideDataDesc(), batches.provideLabelDesc())
        module.initParams(s.Xavier())
        module.initOptimizer(optimizer=s.SGD(learningRate=0.3, momentum=0.8))
        for epoch in epochs:
            while batches.hasNext():
                module.forwardBackward(batches.next())
                module.update()
            module.saveCheckpoint("net", epoch, saveOptStates=True)
            batches.reset()
        return module

    whole = train(s.Module(scores(hidden())), range(3))
    resumed = train(s.Module.loadCheckpoint("net", 1, loadOptimizerStates=True), [2])
    assert whole.getParams() == resumed.getParams() and accuracy(whole) == 1
    assert NDArray.argmax({"axis": 1})(whole.predict(stripes())[0]).toArray().tolist() == LABELS.tolist()
    assert whole.predictEveryBatch(stripes())[0] == whole.predict(stripes().next())


@pytest.mark.parametrize("contexts", [[Context.cpu()], [Context.cpu(0), Context.cpu(1)]])
def test_a_chain_learns_what_one_module_does(contexts):
    chain = s.SequentialModule().add(s.Module(hidden(), labelNames=None))
    chain.add(s.Module(scores(Symbol.Variable("data"))), ("take_labels", True), ("auto_wiring", True))
    single, seen = s.Module.Builder(scores(hidden())).setContext(*contexts).build(), []
    for module in (chain, single):
        s.Random.seed(1)
        options = s.FitParams().setOptimizer(s.SGD(0.3, 0.8)).setInitializer(s.Xavier())
        options.setBatchEndCallback(s.Speedometer(20, 2)).setEpochEndCallback(lambda *args: seen.append(args))
        module.fit(stripes(), stripes(), 2, options)
    assert accuracy(chain) == 1 and [args[0] for args in seen] == [0, 1, 0, 1]
    for name, array in seen[-1][2].items():
        np.testing.assert_allclose(chain.getParams()[0][name].toArray(), array.toArray(), atol=1e-5)


@pytest.mark.parametrize("contexts", [Context.cpu(), [Context.cpu(0), Context.cpu(1)]])
def test_feed_forward(contexts):
    metric, schedule = s.Accuracy(), s.FactorScheduler(step=6, factor=0.5)
    builder = s.FeedForward.newBuilder(scores(hidden())).setContext(contexts).setNumEpoch(3)
    builder.setOptimizer(s.SGD(0.4, 0.8, lrScheduler=schedule)).setInitializer(s.Xavier(factorType="in"))
    builder.setTrainData(stripes()).setEvalData(stripes()).setEvalMetric(metric)
    builder.setKVStore(s.KVStore.create()).build().save("net")
    assert metric.get() == (["accuracy"], [1]) and schedule.baseLR == pytest.approx(0.1)
    predicted = s.FeedForward.load("net", 3).predict(stripes())[0]
    assert NDArray.argmax_channel(predicted).toArray().tolist() == LABELS.tolist()


def test_a_custom_loss_through_an_executor():
    class Squared(s.CustomOp):
        def __init__(self, gain):
            self.gain = gain

        def forward(self, isTrain, req, inData, outData, aux):
            self.assign(outData[0], req[0], inData[0])

        def backward(self, req, outGrad, inData, outData, inGrad, aux):
            self.assign(inGrad[0], req[0], self.gain * (outData[0] - NDArray.api.one_hot(inData[1], 4)))

    class SquaredProp(s.CustomOpProp):
        def listArguments(self):
            return ["data", "label"]

        def inferShape(self, inShape):
            return [inShape[0], Shape(inShape[0](0))], inShape[:1], None

        def createOperator(self, ctx, inShapes, inDtypes):
            return Squared(float(self.kwargs["gain"]))

    s.Operator.register("scala_squared", SquaredProp())
    inputs = {"data": dense(Symbol.Variable("data"), 4, "fc"), "label": Symbol.Variable("label"), "gain": 2}
    net = Symbol.api.Custom(op_type="scala_squared", name="loss", kwargs=inputs)
    executor, metric = net.simpleBind(Context.cpu(), shapeDict={"data": Shape(20, 16)}), s.Accuracy()
    updater = s.Optimizer.getUpdater(s.RMSProp())
    for batch in s.ResizeIter(stripes(), 12):
        executor.forward(True, ("data", batch.data[0]), ("label", batch.label[0]))
        executor.backward()
        for index, name in enumerate(["fc_weight", "fc_bias"]):
            updater.update(index, executor.gradDict()[name], executor.argDict()[name])
    metric.update(batch.label, executor.outputs)
    assert metric.get()[1] == [1]


def test_a_generator_learns_through_a_critic():
    maker = s.Module(dense(Symbol.Variable("noise"), 1, "maker"), ["noise"], None)
    verdict = Symbol.api.LogisticRegressionOutput(dense(Symbol.Variable("data"), 1, "critic"), name="real")
    critic, shape = s.Module(verdict, labelNames=["real_label"]), Shape(16, 1)
    maker.bind({"noise": shape})
    critic.bind({"data": shape}, {"real_label": shape}, inputsNeedGrad=True)
    for module in (maker, critic):
        module.initParams(s.Normal(0.02))
        module.initOptimizer(optimizer=s.Adam(0.05, beta1=0.5))
    means = []
    for _ in range(200):
        maker.forward(DataBatch([s.Random.normal(0, 1, shape)]))
        fake = maker.getOutputsMerged()
        for data, truth in (fake, 0), ([s.Random.normal(2, 0.1, shape)], 1):
            critic.forwardBackward(DataBatch(data, [NDArray.full(shape, truth)]))
            critic.update()
        critic.forwardBackward(DataBatch(fake, [NDArray.ones(shape)]))
        maker.backward(critic.getInputGradsMerged())
        maker.update()
        means.append(NDArray.api.mean(fake[0]).toScalar())
    assert np.mean(means[100:]) == pytest.approx(2, abs=0.4)


def test_two_tasks_with_an_own_metric():
    class EachTask(s.EvalMetric):
        def reset(self):
            self.hits = []

        def update(self, labels, preds):
            self.hits.append(
                [NDArray.equal(NDArray.argmax_channel(p), y).toArray() for y, p in zip(labels, preds)]
            )

        def get(self):
            return ["row", "odd"], np.mean(self.hits, (0, 2)).tolist()

    shared = hidden()
    net = Symbol.Group(scores(shared), Symbol.api.SoftmaxOutput(dense(shared, 2, "three"), name="odd"))
    builder = s.NDArrayIter.Builder().addData("data", NDArray.toNDArray(PIXELS) / 255).setBatchSize(20)
    builder.addLabel("softmax_label", NDArray.toNDArray(LABELS)).addLabel(
        "odd_label", NDArray.toNDArray(LABELS % 2)
    )
    metric, module = EachTask("each"), s.Module(net, labelNames=["softmax_label", "odd_label"])
    options = s.FitParams().setEvalMetric(metric).setOptimizer(s.Adam(0.05))
    module.fit(s.PrefetchingIter([builder.build()]), numEpoch=4, fitParams=options)
    assert metric.get() == (["row", "odd"], [1, 1])


def test_an_lstm_in_buckets():
    def unroll(length):
        words = Symbol.api.Embedding(Symbol.Variable("data"), input_dim=5, output_dim=4, name="embed")
        steps = Symbol.api.SliceChannel(words, length, squeeze_axis=True)
        weight, bias = Symbol.Variable("gate_weight"), Symbol.Variable("gate_bias")
        h = c = Symbol.zeros(Shape(5, 4))
        outputs = []
        for t in range(length):
            gates = Symbol.api.FullyConnected(Symbol.api.concat([steps.get(t), h], 2), weight, bias, 16)
            i, f, o, g = map(Symbol.api.split(gates, 4).get, range(4))
            c = Symbol.api.sigmoid(f) * c + Symbol.api.sigmoid(i) * Symbol.api.tanh(g)
            outputs.append(h := Symbol.api.sigmoid(o) * Symbol.api.tanh(c))
        flat = Symbol.api.reshape(Symbol.api.stack(outputs, axis=1), Shape(-1, 4))
        label = Symbol.api.reshape(Symbol.Variable("label"), Shape(-1))
        return Symbol.api.SoftmaxOutput(dense(flat, 5, "out"), label), ["data"], ["label"]

    class Counting(s.DataIter):
        lengths = ()

        def reset(self):
            self.lengths = [2, 3] * 4

        def hasNext(self):
            return bool(self.lengths)

        def next(self):
            length = self.lengths.pop()
            words = NDArray.toNDArray(np.add.outer(range(5), range(length)) % 5)
            shape = words.shape()
            return DataBatch([words], [(words + 1) % 5], None, 0, length, {"data": shape}, {"label": shape})

        def provideDataDesc(self):
            return [DataDesc("data", Shape(5, 3))]

        def provideLabelDesc(self):
            return [DataDesc("label", Shape(5, 3))]

    metric, sentences = s.Perplexity(), Counting()
    sentences.reset()
    options = s.FitParams().setEvalMetric(metric).setOptimizer(s.Adam(0.1)).setInitializer(s.Xavier())
    s.BucketingModule(unroll, 3).fit(sentences, numEpoch=5, fitParams=options)
    assert metric.get()[1][0] < 1.2


def test_an_image_classifier(tmp_path):
    cv2 = pytest.importorskip("cv2")
    net = Symbol.api.softmax(Symbol.api.mean(Symbol.Variable("data"), Shape(2, 3)), name="colour")
    s.Model.saveCheckpoint("net", 0, net, {}, {})
    (tmp_path / "synset.txt").write_text("red\ngreen\nblue\n")
    cv2.imwrite("leaf.png", np.full((9, 7, 3), [1, 3, 2], np.uint8))
    classifier = s.ImageClassifier("net", [DataDesc("data", Shape(1, 3, 4, 4), s.DType.Float32, "NCHW")])
    [ranking] = classifier.classifyImage(s.ImageClassifier.loadImageFromFile("leaf.png"), topK=2)
    shares = np.exp([3, 2, 1]) / np.exp([3, 2, 1]).sum()
    assert ranking == [("green", pytest.approx(shares[0])), ("red", pytest.approx(shares[1]))]
    assert [name for name, _ in classifier.classify([np.zeros(48)])] == ["red", "green", "blue"]
    assert classifier.outputShapes() == [("colour_output", (1, 3))]
    picture = s.Image.copyMakeBorder(s.Image.imResize(s.Image.imRead("leaf.png"), 2, 3), 1, 1, 0, 0)
    assert s.Image.toImage(picture)[:, 0, 1].tolist() == [0, 3, 3, 3, 0]


def test_an_object_detector(tmp_path):
    pytest.importorskip("cv2")
    s.Model.saveCheckpoint("net", 0, Symbol.api.reshape(Symbol.Variable("data"), Shape(0, -1, 6)), {}, {})
    (tmp_path / "synset.txt").write_text("cat\ndog\n")
    detector = s.ObjectDetector("net", [DataDesc("data", Shape(1, 3, 1, 2), layout="NCHW")])
    found = detector.objectDetectWithNDArray([NDArray.array([1, 0.5, 2, 3, 4, 5], Shape(1, 3, 1, 2))], 1)
    assert found == [[("dog", [0.5, 2, 3, 4, 5])]]


def test_adam_goes_on_from_a_checkpoint_as_if_unbroken(tmp_path):
    layer = s.Symbol.api.FullyConnected(data=s.Symbol.Variable("data"), num_hidden=1, name="fc")
    net = s.Symbol.api.LinearRegressionOutput(data=layer, name="softmax")
    data = s.NDArrayIter([s.NDArray.ones(2, 1)], [s.NDArray.ones(2, 1) * 9], 2, labelName="softmax_label")
    batch, prefix = data.next(), str(tmp_path / "net")

    def started(module):
        module.bind(data.provideDataDesc(), data.provideLabelDesc())
        module.initParams(s.Uniform(0))
        module.initOptimizer(optimizer=s.Adam(0.1))
        return module

    def stepped(module, count):
        for _ in range(count):
            module.forwardBackward(batch)
            module.update()
        return {name: weight.toScalar() for name, weight in module.getParams()[0].items()}

    unbroken = started(s.Module(net))
    stepped(unbroken, 5)
    unbroken.saveCheckpoint(prefix, 1, saveOptStates=True)
    resumed = started(s.Module.loadCheckpoint(prefix, 1, loadOptimizerStates=True))
    assert stepped(resumed, 3) == stepped(unbroken, 3)
