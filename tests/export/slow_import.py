"""Models that PyTorch exports to ONNX, imported and compared with PyTorch at two batch sizes."""

import numpy as np
import pytest
import torch
from torch import nn

import mxparams as mx
from mxparams.export.checking import relative_error


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(3, 16, 7, 2, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(3, 2, 1)
        )
        self.block = nn.Sequential(
            nn.Conv2d(16, 16, 3, padding=1, groups=4), nn.Hardswish(), nn.BatchNorm2d(16)
        )
        self.head = nn.Linear(16, 10)

    def forward(self, x):
        x = self.stem(x)
        x = nn.functional.adaptive_avg_pool2d(nn.functional.relu6(x + self.block(x)), 1)
        return self.head(x.view(x.size(0), -1)).softmax(1)


class Segmenter(nn.Module):
    def __init__(self):
        super().__init__()
        self.down = nn.Sequential(nn.ReflectionPad2d(1), nn.Conv2d(3, 8, 3), nn.GroupNorm(2, 8), nn.PReLU(8))
        self.up = nn.Sequential(nn.AvgPool2d(2), nn.ConvTranspose2d(8, 8, 4, 2, 1), nn.SiLU())
        self.out = nn.Sequential(nn.Conv2d(16, 8, 1), nn.PixelShuffle(2), nn.Upsample(scale_factor=2))

    def forward(self, x):
        x = self.down(x)
        x = self.out(torch.cat([x, self.up(x)], 1))
        return nn.functional.interpolate(x, scale_factor=2, mode="bilinear")


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.head = nn.Embedding(50, 12), nn.Linear(9, 5)
        self.lstm, self.gru = (
            nn.LSTM(12, 8, 2, batch_first=True, bidirectional=True),
            nn.GRU(16, 9, batch_first=True),
        )

    def forward(self, words):
        return self.head(self.gru(self.lstm(self.embedding(words))[0])[0][:, -1]).log_softmax(-1)


class Transformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.patches, self.token = nn.Conv2d(3, 32, 8, 8), nn.Parameter(torch.randn(1, 1, 32))
        layer = nn.TransformerEncoderLayer(32, 4, 64, activation="gelu", batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)

    def forward(self, x):
        x = self.patches(x).flatten(2).transpose(1, 2)
        return self.encoder(torch.cat([self.token.expand(x.size(0), -1, -1), x], 1))[:, 0]


class Assorted(nn.Module):
    def forward(self, x):
        F = nn.functional
        x = F.celu(F.mish(x), 0.5) + torch.round(x * 4 + 0.5) + torch.fmod(x, 0.7) + x.cumsum(2)
        x = x.tril(1) - x.triu(2) + x.gather(3, x.argmax(3, keepdim=True))
        grid = x[:, :2, :5].permute(0, 2, 3, 1).sin() * 1.1
        x = F.grid_sample(x, grid, align_corners=False) + F.grid_sample(x, grid, "bilinear", "border", True)
        return torch.einsum("bchw,bdhw->bcd", x, F.interpolate(F.interpolate(x, (7, 13)), (5, 32)))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("opset", [11, 13])
def test_an_older_opset(opset, tmp_path):
    model, words = Tagger().eval(), torch.randint(50, (2, 7))
    torch.onnx.export(model, (words,), tmp_path / "old.onnx", dynamo=False, opset_version=opset)
    block = mx.contrib.onnx.import_to_gluon(tmp_path / "old.onnx", mx.cpu())
    ours = block(mx.nd.array(words.numpy(), dtype="int64"))
    assert relative_error(ours.asnumpy(), np.asarray(model(words).detach())) < 1e-5


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [False, True])
@pytest.mark.parametrize("kind", [Residual, Segmenter, Tagger, Transformer, Assorted])
def test_a_model_from_pytorch_agrees(kind, dynamo, tmp_path):
    torch.manual_seed(0)
    model, path = kind().eval(), tmp_path / "model.onnx"
    batches = [torch.randint(50, (n, 7)) if kind is Tagger else torch.randn(n, 3, 32, 32) for n in (2, 5)]
    sizes = dict(dynamic_shapes=[{0: "batch"}]) if dynamo else dict(dynamic_axes={"data": {0: "batch"}})
    torch.onnx.export(model, (batches[0],), path, input_names=["data"], dynamo=dynamo, verbose=False, **sizes)
    block = mx.contrib.onnx.import_to_gluon(path, mx.cpu())
    for batch in batches:
        ours = block(mx.nd.array(batch.numpy(), dtype=batch.numpy().dtype)).asnumpy()
        assert relative_error(ours, np.asarray(model(batch).detach())) < 1e-5
