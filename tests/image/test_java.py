"""Java's `Image` and `ObjectDetector`."""

from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams.javaapi import Context, DataDesc, DType, Image, ObjectDetector, Shape
from tests.image.cases import pixels

ROWS = [[0, 0.25, 1, 2, 3, 4], [-1, 1, 0, 0, 0, 0], [1, 0, 5, 6, 7, 8]]


@pytest.fixture
def detector(pictures):
    """It finds `ROWS`, and is as sure of the last as the picture is red."""
    redness = mx.sym.var("data").slice_axis(1, 0, 1).mean(axis=(2, 3), keepdims=True).reshape((0, 1, 1)) / 255
    net = mx.sym.broadcast_add(
        mx.sym.broadcast_mul(redness, mx.sym.var("where", shape=(1, 3, 6))),
        mx.sym.var("rows", shape=(1, 3, 6)),
    )
    where = mx.nd.zeros((1, 3, 6))
    where[0, 2, 1] = 1
    mx.model.save_checkpoint("ssd", 0, net, {"where": where, "rows": mx.nd.array([ROWS])}, {})
    Path("synset.txt").write_bytes("cat\r\ndog\r\n".encode("utf-8-sig"))
    return ObjectDetector(
        "ssd", [DataDesc("data", Shape([1, 3, 4, 5]), DType.Float32(), "NCHW")], [Context.cpu()], 0
    )


def test_detections_come_likeliest_first(detector):
    red, blue = (np.full((9, 9, 3), colour, np.uint8) for colour in ((255, 0, 0), (0, 0, 255)))
    found = detector.imageBatchObjectDetect([red, blue], 5)
    assert [[one.getClassName() for one in objects] for objects in found] == [["dog", "cat"], ["cat", "dog"]]
    ((dog,),) = detector.imageObjectDetect(red, 1)
    assert [dog.getProbability(), dog.getXMin(), dog.getYMin(), dog.getXMax(), dog.getYMax()] == [
        1,
        5,
        6,
        7,
        8,
    ]
    with pytest.raises(mx.MXNetError, match="uint8"):
        detector.imageObjectDetect(red / 255, 1)


def test_pictures_are_read_cropped_and_drawn_on(pictures):
    rgb = pixels(0)[..., ::-1]
    with open("0.png", "rb") as stream:
        np.testing.assert_array_equal(
            Image.toImage(Image.fixedCrop(Image.imDecode(stream), 1, 2, 3, 4)), rgb[2:6, 1:4]
        )
    planes = ObjectDetector.bufferedImageToPixels(
        ObjectDetector.loadImageFromFile("0.png"), Shape([1, 3, 14, 30])
    )
    np.testing.assert_array_equal(planes.nd.asnumpy()[0, 0], rgb[..., 0])
    canvas = Image.toImage(Image.imResize(Image.imRead("0.png"), 60, 50))
    canvas[...] = 255
    Image.drawBoundingBox(canvas, [{"xmin": 10, "ymin": 20, "xmax": 50, "ymax": 40}], ["cat"])
    assert canvas.shape == (50, 60, 3) and canvas[40, 30].max() < 255 == canvas[30, 30].min()


def test_class_names_in_a_code_page_are_refused(detector):
    Path("synset.txt").write_bytes(("cat\n" * 3000 + "Möwe\n").encode("cp1252"))
    with pytest.raises(mx.MXNetError, match=r"synset\.txt: line 3001: .* is not in UTF-8"):
        ObjectDetector("ssd", [DataDesc("data", Shape([1, 3, 4, 5]), DType.Float32(), "NCHW")])
