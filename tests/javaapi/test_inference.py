"""What `Predictor` asks of a checkpoint, and the pixels that `ObjectDetector` reads."""

import struct
import zlib

import numpy as np
import pytest

import mxparams as mx
from mxparams.javaapi import DataDesc, NDArray, ObjectDetector, Predictor, Shape

INPUTS = [DataDesc("data", Shape([1, 2]), layout="NC")]


def checkpoint(folder, other, **weights):
    net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc") + mx.sym.var(other)
    mx.model.save_checkpoint(folder / "net", 0, net, {k: mx.nd.array(v) for k, v in weights.items()}, {})
    return folder / "net"


@pytest.mark.filterwarnings("error")
def test_states_are_zero_at_every_batch_size(tmp_path):
    predictor = Predictor(checkpoint(tmp_path, "begin_state_0", fc_weight=[[1, 10]], fc_bias=[5]), INPUTS)
    outputs = [predictor.predictWithNDArray([NDArray.full((n, 2), n)])[0] for n in (1, 2, 1, 3)]
    assert [output.toArray().tolist() for output in outputs] == [[16], [27] * 2, [16], [38] * 3]


def test_a_missing_weight_is_refused(tmp_path):
    with pytest.raises(mx.MXNetError, match=r"net: .*no values for \['fc_bias'\]"):
        Predictor(checkpoint(tmp_path, "state", fc_weight=[[1, 10]]), INPUTS)


def test_an_input_that_was_not_described_is_named(tmp_path):
    with pytest.raises(mx.MXNetError, match="offsets"):
        Predictor(checkpoint(tmp_path, "offsets", fc_weight=[[1, 10]], fc_bias=[5]), INPUTS)


def png(width, depth, colour_type, row, **chunks):
    """A picture of one row."""
    header = struct.pack(">2I5B", width, 1, depth, colour_type, 0, 0, 0)
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(bytes([0, *row])), "IEND": b""}
    named = [name.encode() + bytes(body) for name, body in chunks.items()]
    framed = [struct.pack(">I", len(part) - 4) + part + struct.pack(">I", zlib.crc32(part)) for part in named]
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


PICTURES = {
    "rgba": png(3, 8, 6, [200, 100, 50, 255, 200, 100, 50, 128, 200, 100, 50, 0]),
    "rgba 16": png(1, 16, 6, [200, 9, 100, 200, 50, 0, 77, 1]),
    "palette": png(2, 8, 3, [0, 1], PLTE=[200, 100, 50, 9, 8, 7], tRNS=[64]),
    "grey": png(2, 8, 0, [100, 7]),
    "grey and alpha": png(2, 8, 4, [100, 255, 100, 128]),
    "one clear grey": png(2, 8, 0, [100, 7], tRNS=[0, 7]),
    "one clear grey of four": png(4, 2, 0, [0b00011011], tRNS=[0, 2]),
}
# From OpenJDK 17: ImageIO.read, then drawImage on a TYPE_INT_RGB picture, as MXNet's reshapeImage does.
JVM_PIXELS = {
    "rgba": [[200, 100, 50], [100, 50, 25], [0, 0, 0]],
    "rgba 16": [[60, 30, 15]],
    "palette": [[50, 25, 13], [9, 8, 7]],
    "grey": [[100, 100, 100], [7, 7, 7]],
    "grey and alpha": [[168, 168, 168], [84, 84, 84]],
    "one clear grey": [[168, 168, 168], [0, 0, 0]],
    "one clear grey of four": [[0, 0, 0], [156, 156, 156], [213, 213, 213], [255, 255, 255]],
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_png_has_the_pixels_that_the_jvm_draws(name, tmp_path):
    pytest.importorskip("cv2")
    (tmp_path / "picture.png").write_bytes(PICTURES[name])
    pixels = ObjectDetector.loadImageFromFile(tmp_path / "picture.png")
    assert (pixels.dtype, pixels[0].tolist()) == (np.uint8, JVM_PIXELS[name])
