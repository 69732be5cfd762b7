"""Gluon is written once, so under `set_np` it must give what it gives on classic arrays."""

import numpy as onp
import pytest

import mxparams as mx
from mxparams import gluon, np, npx
from mxparams.gluon import contrib, loss, nn, rnn
from mxparams.gluon.data.vision import transforms

IMAGES, ROWS, STEPS, PICTURE = (2, 4, 6, 6), (3, 4), (2, 3, 4), (8, 8, 3)
BLOCKS = {
    "Dense": (lambda: nn.Dense(3, "relu"), ROWS),
    "Conv2D": (lambda: nn.Conv2D(2, 3), IMAGES),
    "Conv2DTranspose": (lambda: nn.Conv2DTranspose(2, 3), IMAGES),
    "Embedding": (lambda: nn.Embedding(3, 2), ROWS),
    "GroupNorm": (lambda: nn.GroupNorm(2), IMAGES),
    "InstanceNorm": (lambda: nn.InstanceNorm(axis=2), IMAGES),
    "ReflectionPad2D": (lambda: nn.ReflectionPad2D(1), IMAGES),
    "PixelShuffle2D": (lambda: contrib.nn.PixelShuffle2D(2), IMAGES),
    "DeformableConvolution": (lambda: contrib.cnn.DeformableConvolution(2), IMAGES),
    "ModulatedDeformableConvolution": (lambda: contrib.cnn.ModulatedDeformableConvolution(2), IMAGES),
    "LSTM": (lambda: rnn.LSTM(2, 2, bidirectional=True), STEPS),
    "GRU": (lambda: rnn.GRU(2, layout="NTC"), STEPS),
    "resnet": (
        lambda: gluon.model_zoo.vision.ResNetV2(gluon.model_zoo.vision.BasicBlockV2, [1], [2, 2]),
        IMAGES,
    ),
    "mobilenet": (lambda: gluon.model_zoo.vision.mobilenet.LinearBottleneck(4, 4, 1, 1), IMAGES),
    "ToTensor": (transforms.ToTensor, PICTURE),
    "Resize": (lambda: transforms.Resize(4), PICTURE),
    "CropResize": (lambda: transforms.CropResize(1, 1, 4, 4, 6), PICTURE),
    "CenterCrop": (lambda: transforms.CenterCrop(4), PICTURE),
    "Rotate": (lambda: transforms.Rotate(30), STEPS),
}
PLAIN = "BatchNorm BatchNormReLU LayerNorm Flatten MaxPool2D GlobalAvgPool2D PReLU ELU SELU GELU Swish"
BLOCKS |= {name: (getattr(nn, name), IMAGES) for name in PLAIN.split()}
LOSSES = """L1Loss L2Loss HuberLoss HingeLoss SquaredHingeLoss LogisticLoss KLDivLoss PoissonNLLLoss
    SigmoidBinaryCrossEntropyLoss"""
BLOCKS |= {name: (getattr(loss, name), ROWS, ROWS) for name in LOSSES.split()}
BLOCKS |= {
    "SoftmaxCrossEntropyLoss": (loss.SoftmaxCrossEntropyLoss, ROWS, (3,)),
    "TripletLoss": (loss.TripletLoss, ROWS, ROWS, ROWS),
    "CosineEmbeddingLoss": (loss.CosineEmbeddingLoss, ROWS, ROWS, (3,)),
    "SDMLLoss": (loss.SDMLLoss, ROWS, ROWS),
    "CTCLoss": (loss.CTCLoss, STEPS, (2, 1)),
    "Poisson in full": (lambda: loss.PoissonNLLLoss(compute_full=True), ROWS, ROWS),
}
NO_GRAPH, NO_GRADIENT = {"SDMLLoss"}, {"Resize", "CropResize", "CenterCrop"}


class Unrolled(gluon.HybridBlock):
    def __init__(self, *cells):
        super().__init__()
        self.cell = rnn.HybridSequentialRNNCell()
        for cell in cells:
            self.cell.add(cell)

    def hybrid_forward(self, F, x):
        return self.cell.unroll(3, x, merge_outputs=True)[0]


BLOCKS["cells"] = (lambda: Unrolled(rnn.LSTMCell(4), rnn.ResidualCell(rnn.GRUCell(4)), rnn.RNNCell(2)), STEPS)


class Fixed(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = onp.random.RandomState(arr.size).uniform(-1, 1, arr.shape)


def results(name, array, is_hybrid):
    make, *shapes = BLOCKS[name]
    net = make()
    net.initialize(Fixed())
    net.hybridize(is_hybrid and name not in NO_GRAPH)
    inputs = [
        array(onp.random.RandomState(n).uniform(0, 3, s).astype("float32")) for n, s in enumerate(shapes)
    ]
    if name in NO_GRADIENT:
        return [net(*inputs)]
    inputs[0].attach_grad()
    with mx.autograd.record():
        output = net(*inputs)
    output.backward()
    learned = [p.grad() for p in net.collect_params().values() if p.grad_req != "null"]
    return [output, inputs[0].grad, *learned]


@pytest.mark.parametrize("is_hybrid", [False, True])
@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_gives_the_same_on_both_kinds(name, is_hybrid):
    if name in NO_GRADIENT:
        pytest.importorskip("cv2")
    for new, old in zip(
        mx.use_np(results)(name, np.array, is_hybrid), results(name, mx.nd.array, False), strict=True
    ):
        assert type(new) is np.ndarray and new.shape == old.shape
        onp.testing.assert_allclose(new.asnumpy(), old.asnumpy(), 1e-4, 1e-5)


@pytest.fixture
def in_numpy_mode():
    npx.set_np()
    yield
    npx.reset_np()


@pytest.mark.parametrize("options", [{}, {"num_workers": 1}, {"num_workers": 1, "thread_pool": True}])
def test_a_loader_gives_np_arrays(in_numpy_mode, options):
    data = gluon.data.ArrayDataset(np.arange(8).reshape(4, 2), np.arange(4)).transform_first(
        lambda x: np.abs(-x)
    )
    batches = list(gluon.data.DataLoader(data, 2, **options))
    assert {type(part) for batch in batches for part in batch} == {np.ndarray}
    assert [part.tolist() for part in batches[1]] == [[[4, 5], [6, 7]], [2, 3]]


def test_two_devices_metrics_and_clipping(in_numpy_mode):
    devices, net = [mx.cpu(0), mx.cpu(1)], nn.Dense(2, use_bias=False)
    net.initialize(mx.init.Constant(mx.nd.ones((2, 1))), devices)
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.5})
    with mx.autograd.record():
        outputs = [net(part) for part in gluon.utils.split_and_load(onp.float32([[1], [2]]), devices)]
    mx.autograd.backward(outputs)
    assert gluon.utils.clip_global_norm(net.weight.list_grad(), 100) == pytest.approx(10**0.5)
    trainer.step(2)
    onp.testing.assert_allclose(net.weight._reduce(), [[0.5], [0.5]], 1e-4)
    metric = mx.metric.create(["acc", mx.metric.Perplexity(None)])
    metric.update([np.array([1, 0])], [np.array([[0.5, 0.5], [0.5, 0.25]])])
    assert metric.get()[1] == pytest.approx([0.5, 2])


def test_a_network_comes_back_from_its_files(in_numpy_mode, tmp_path):
    class Scaled(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.dense, self.gain = nn.Dense(2), self.params.get("gain", shape=(), init="ones")

        def hybrid_forward(self, F, x, gain):
            return F.np.tanh(self.dense(x))[:, 1].sum() * gain

    net, twin, x = Scaled(), Scaled(), np.ones((3, 4))
    net.initialize()
    net.hybridize()
    expected = net(x)
    net.export(tmp_path / "net")
    net.save_parameters(tmp_path / "weights")
    twin.load_parameters(tmp_path / "weights")
    graph = gluon.SymbolBlock.imports(tmp_path / "net-symbol.json", "data", tmp_path / "net-0000.params")
    for found in twin(x), graph(x):
        assert type(found) is np.ndarray and found.shape == () and found == expected


def test_a_classic_output_is_refused(in_numpy_mode):
    with pytest.raises(TypeError, match="as_np_ndarray"):
        nn.Lambda(lambda x: x.as_nd_ndarray())(np.ones(1))


def test_users_gradients_and_operators_get_np_arrays(in_numpy_mode):
    class Doubled(mx.autograd.Function):
        def forward(self, x):
            return x * 2

        def backward(self, grad):
            return np.multiply(grad, 2)

    x = np.array(3)
    x.attach_grad()
    with mx.autograd.record():
        y = Doubled()(x)
    y.backward()
    assert (y.item(), x.grad.item()) == (6, 2)


def test_pictures(in_numpy_mode):
    cv2 = pytest.importorskip("cv2")
    picture = mx.image.imdecode(cv2.imencode(".png", onp.full(PICTURE, 9, "uint8"))[1].tobytes())
    for augmenter in mx.image.CreateAugmenter(
        (3, 4, 4), 6, rand_crop=True, rand_mirror=True, mean=onp.ones(3)
    ):
        assert type(picture := augmenter(picture)) is np.ndarray
    assert picture.tolist() == onp.full((4, 4, 3), 8).tolist()


def test_an_optimizer_tells_mxnet_which_arrays_it_was_made_for(in_numpy_mode):
    assert mx.optimizer.Adam().allow_np_array  # MXNet reads it from a .states file
    npx.reset_np()
    assert not mx.optimizer.Adam().allow_np_array


def test_npx_image_has_all_of_mx_image(in_numpy_mode):
    small = npx.image.imresize(np.ones((4, 6, 3), dtype="uint8"), 3, 2)
    assert type(small) is np.ndarray and small.shape == (2, 3, 3)
    assert npx.image.to_tensor(small).shape == (3, 2, 3)


def test_errors_give_the_remedy_for_these_arrays(in_numpy_mode):
    layer = gluon.nn.Dense(1, in_units=2)
    layer.initialize()
    with pytest.raises(TypeError, match=r"mx\.np\.array converts"):
        np.sum([1, 2])
    with pytest.raises(TypeError, match="as_np_ndarray"):
        layer(mx.nd.ones((1, 2)))
