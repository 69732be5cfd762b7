"""The model zoo's families and GluonCV's detectors in ONNX Runtime, at two batch sizes."""

import sys

import pytest

import mxparams as mx
from mxparams.export import export

FAMILIES = """alexnet densenet121 inceptionv3 mobilenet0.5 mobilenetv2_0.5 resnet18_v1 resnet18_v2
    squeezenet1.1 vgg11_bn"""


def error_of(net, size, path):
    mx.random.seed(0)
    net.initialize(mx.init.Xavier())
    net(mx.nd.zeros((1, 3, size, size)))
    report = export(net, path / "net.onnx", (1, 3, size, size))
    assert [shapes["data"][0] for shapes, _ in report.errors] == [1, 2]
    return report.error


@pytest.mark.parametrize("name", FAMILIES.split())
def test_a_classifier_agrees(name, tmp_path):
    assert (
        error_of(mx.gluon.model_zoo.vision.get_model(name), 299 if "inception" in name else 224, tmp_path)
        < 1e-4
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["ssd_300_vgg16_atrous_voc", "yolo3_darknet53_coco"])
def test_a_detector_agrees(name, tmp_path, monkeypatch):
    mx.install()
    monkeypatch.setitem(sys.modules, "torch", None)  # GluonCV refuses to be imported beside PyTorch 2
    import gluoncv

    assert error_of(gluoncv.model_zoo.get_model(name, pretrained_base=False), 320, tmp_path) < 1e-4


@pytest.mark.filterwarnings("ignore")
def test_bert_agrees(tmp_path):
    mx.install()
    nlp = pytest.importorskip("gluonnlp", reason="it needs a C compiler, so the target does not install it")
    encoder = nlp.model.BERTEncoder(num_layers=12, units=768, hidden_size=3072, max_length=512, num_heads=12)
    net = nlp.model.BERTModel(encoder, 3000, 2, units=768, embed_size=768, use_decoder=False)
    net.initialize(mx.init.Normal(0.02))
    inputs = [mx.nd.random.uniform(0, limit, (2, 16)).floor() for limit in (3000, 2)] + [mx.nd.array([16, 9])]
    net(*inputs)
    report = export(net, tmp_path / "bert.onnx", inputs)
    assert report.errors[1][0]["data0"] == (4, 32) and report.error < 1e-4
