"""Running a saved model, as `org.apache.mxnet.infer` does. A picture is a uint8 NumPy array (HWC, RGB)."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams import symbol as sym
from mxparams._formats.files import FilePath
from mxparams._formats.text import lines
from mxparams.javaapi import detector, image, predictor
from mxparams.javaapi.basics import DataDesc, DType, Shape
from mxparams.module.checkpoint import symbol_file
from mxparams.module.checks import as_contexts
from mxparams.ndarray.ndarray import call
from mxparams.ops.errors import require
from mxparams.scala.boundary import Peered, shapes_by_name, to_python, to_scala
from mxparams.scala.ndarray import NDArray

Prefix = str | os.PathLike[str]
Ranking = list[tuple[str, float]]
Detections = list[list[tuple[str, list[float]]]]  # a class, with its probability, left, top, right and bottom


class Predictor(Peered):
    """A checkpoint, ready for the described inputs."""

    def __init__(
        self,
        modelPathPrefix: Prefix,
        inputDescriptors: Sequence[DataDesc],
        contexts: Any = None,
        epoch: int = 0,
    ) -> None:
        self.peer = predictor.Predictor(modelPathPrefix, inputDescriptors, as_contexts(contexts), epoch)
        self._prefix, self.inputDescriptors = modelPathPrefix, list(inputDescriptors)

    def predict(self, input: Iterable[Any]) -> list[np.ndarray]:
        """The flat outputs for one example, given as flat values for each input."""
        return self.peer.predict(input)

    def predictWithNDArray(self, inputBatch: Iterable[NDArray]) -> list[NDArray]:
        """The outputs for a batch of any size."""
        return to_scala(self.peer.predictWithNDArray(inputBatch))

    def outputShapes(self) -> list[tuple[str, Shape]]:
        """The name and shape of each output."""
        symbol = sym.load(symbol_file(self._prefix))
        shapes = symbol.infer_shape_partial(**shapes_by_name(self.inputDescriptors))[1]
        return list(zip(symbol.list_outputs(), map(Shape, shapes)))


class Classifier:
    """A checkpoint whose first output scores classes, which `synset.txt` in its folder names line by line."""

    def __init__(
        self,
        modelPathPrefix: Prefix,
        inputDescriptors: Sequence[DataDesc],
        contexts: Any = None,
        epoch: int = 0,
    ) -> None:
        self.predictor = Predictor(modelPathPrefix, inputDescriptors, contexts, epoch)
        self.synsetFilePath = os.path.join(os.path.dirname(modelPathPrefix), "synset.txt")
        self.synset = [line.text.strip() for line in lines(self.synsetFilePath, "a list of classes")]

    def classify(self, input: Iterable[Any], topK: int | None = None) -> Ranking:
        """The `topK` likeliest classes of one example with their scores, or all classes in order."""
        return self._rank(self.predictor.predict(input)[0], topK)

    def classifyWithNDArray(self, input: Iterable[NDArray], topK: int | None = None) -> list[Ranking]:
        """The same for each example of a batch."""
        return [
            self._rank(row.ravel(), topK) for row in self.predictor.predictWithNDArray(input)[0].nd.asnumpy()
        ]

    def _rank(self, scores: np.ndarray, topK: int | None) -> Ranking:
        require(topK is None or topK >= 0, f"topK must not be negative, but it is {topK}")
        named = len(self.synset)
        require(named >= len(scores), f"{self.synsetFilePath}: it names {named} of {len(scores)} classes")
        order = np.arange(len(scores)) if topK is None else np.argsort(-scores, kind="stable")[:topK]
        return [(self.synset[index], float(scores[index])) for index in order]


class ImageClassifier(Classifier):
    """A classifier whose input is NCHW. Pictures are resized for it."""

    loadImageFromFile = staticmethod(detector.ObjectDetector.loadImageFromFile)
    loadInputBatch = staticmethod(detector.ObjectDetector.loadInputBatch)
    reshapeImage = staticmethod(detector.ObjectDetector.reshapeImage)

    @staticmethod
    def bufferedImageToPixels(
        resizedImage: Any, inputImageShape: Any, dType: DType = DType.Float32
    ) -> NDArray:
        """The picture's red, green and blue planes."""
        return NDArray(detector.ObjectDetector.bufferedImageToPixels(resizedImage, inputImageShape)).asType(
            dType
        )

    def outputShapes(self) -> list[tuple[str, Shape]]:
        """The name and shape of each output."""
        return self.predictor.outputShapes()

    def classifyImage(
        self, inputImage: Any, topK: int | None = None, dType: DType = DType.Float32
    ) -> list[Ranking]:
        """A list with the ranking for one picture."""
        return self.classifyImageBatch([inputImage], topK, dType)

    def classifyImageBatch(
        self, inputBatch: Iterable[Any], topK: int | None = None, dType: DType = DType.Float32
    ) -> list[Ranking]:
        """The ranking for each picture."""
        first = self.predictor.inputDescriptors[0]
        require(first.layout == "NCHW", f"{first.name} must have layout NCHW, not {first.layout}")
        _, _, height, width = first.shape
        planes = [self.reshapeImage(picture, width, height).transpose(2, 0, 1) for picture in inputBatch]
        return self.classifyWithNDArray([NDArray(nd.array(planes, dtype=dType))], topK) if planes else []


class ObjectDetector(Peered):
    """A checkpoint whose first output has rows of class, probability and box, and its `synset.txt`."""

    def __init__(
        self,
        modelPathPrefix: Prefix,
        inputDescriptors: Sequence[DataDesc],
        contexts: Any = None,
        epoch: int = 0,
    ) -> None:
        self.peer = detector.ObjectDetector(modelPathPrefix, inputDescriptors, as_contexts(contexts), epoch)

    def imageObjectDetect(self, inputImage: Any, topK: int | None = None) -> Detections:
        """At most `topK` objects in one picture."""
        return _as_pairs(self.peer.imageObjectDetect(inputImage, topK))

    def imageBatchObjectDetect(self, inputBatch: Iterable[Any], topK: int | None = None) -> Detections:
        """Those in each of some pictures."""
        return _as_pairs(self.peer.imageBatchObjectDetect(inputBatch, topK))

    def objectDetectWithNDArray(self, input: Iterable[NDArray], topK: int | None = None) -> Detections:
        """Those in a batch that is ready for the model."""
        return _as_pairs(self.peer.objectDetectWithNDArray(input, topK))


def _as_pairs(found: detector.Detections) -> Detections:
    return [
        [
            (x.getClassName(), [x.getProbability(), x.getXMin(), x.getYMin(), x.getXMax(), x.getYMax()])
            for x in objects
        ]
        for objects in found
    ]


def _deliver(result: Any, out: NDArray | None) -> NDArray:
    return to_scala(result) if out is None else out.set(to_scala(result))


class Image:
    """Reads, resizes, crops and draws on pictures."""

    drawBoundingBox = staticmethod(image.Image.drawBoundingBox)
    toImage = staticmethod(image.Image.toImage)

    @staticmethod
    def imDecode(buf: Any, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None) -> NDArray:
        """The picture in some bytes or a binary stream; grey if `flag` is 0."""
        return _deliver(image.Image.imDecode(buf, flag, to_rgb), out)

    @staticmethod
    def imRead(
        filename: FilePath, flag: int | None = None, to_rgb: bool | None = None, out: NDArray | None = None
    ) -> NDArray:
        """The picture in a file."""
        return _deliver(image.Image.imRead(filename, 1 if flag is None else flag, to_rgb is not False), out)

    @staticmethod
    def imResize(
        src: NDArray, w: int, h: int, interp: int | None = None, out: NDArray | None = None
    ) -> NDArray:
        """The picture at another size."""
        return _deliver(image.Image.imResize(src, w, h, interp), out)

    @staticmethod
    def fixedCrop(src: NDArray, x0: int, y0: int, w: int, h: int) -> NDArray:
        """A copy of the `w` by `h` pixels at `x0`, `y0`."""
        return to_scala(image.Image.fixedCrop(src, x0, y0, w, h))

    @staticmethod
    def copyMakeBorder(
        src: NDArray,
        top: int,
        bot: int,
        left: int,
        right: int,
        typeOf: int | None = None,
        value: float | None = None,
        values: Any = None,
        out: NDArray | None = None,
    ) -> NDArray:
        """The picture with a border of one of OpenCV's types."""
        options = dict(top=top, bot=bot, left=left, right=right, type=typeOf, value=value, values=values)
        return _deliver(call("_cvcopyMakeBorder", to_python(src), **options), out)
