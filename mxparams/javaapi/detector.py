"""`ObjectDetector`: finding objects with a saved SSD model, as `org.apache.mxnet.infer.javaapi` does."""

import math
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mxparams import ndarray as nd
from mxparams._formats.files import FilePath, reading
from mxparams._formats.text import lines
from mxparams.context import Context, cpu
from mxparams.javaapi.basics import DataDesc
from mxparams.javaapi.image import drawn_pixels, rgb_pixels
from mxparams.javaapi.ndarray import NDArray
from mxparams.javaapi.predictor import Predictor
from mxparams.ops.errors import require
from mxparams.ops.vision.image_opencv import opencv, resized


class ObjectDetectorOutput:
    """One object. `args` is its probability, then its left, top, right and bottom edges."""

    def __init__(self, className: str, args: Sequence[float]) -> None:
        self._name = className
        self._probability, self._left, self._top, self._right, self._bottom = map(float, args)

    def __repr__(self) -> str:
        values = self._probability, self._left, self._top, self._right, self._bottom
        return f"ObjectDetectorOutput({self._name!r}, {values})"

    def getClassName(self) -> str:
        """Its class's line in `synset.txt`."""
        return self._name

    def getProbability(self) -> float:
        """How sure the model is."""
        return self._probability

    def getXMin(self) -> float:
        """The left edge, in the model's units: usually a share of the picture's width."""
        return self._left

    def getYMin(self) -> float:
        """The top edge."""
        return self._top

    def getXMax(self) -> float:
        """The right edge."""
        return self._right

    def getYMax(self) -> float:
        """The bottom edge."""
        return self._bottom


Detections = list[list[ObjectDetectorOutput]]  # for each picture, the likeliest objects first


class ObjectDetector:
    """A checkpoint whose first output has rows of class, probability and box, and its `synset.txt`.

    That file lies in the checkpoint's folder and names a class on each line. Pictures are as in `Image`.
    """

    def __init__(
        self,
        modelPathPrefix: str | os.PathLike[str],
        inputDescriptors: Iterable[DataDesc],
        contexts: Iterable[Context] = (cpu(),),
        epoch: int = 0,
    ) -> None:
        inputs = list(inputDescriptors)
        self._predictor = Predictor(modelPathPrefix, inputs, contexts, epoch)
        self._input = inputs[0]
        require(
            self._input.layout == "NCHW" and len(self._input.shape) == 4,
            f"{self._input.name} must have layout NCHW, not {self._input.layout} with {self._input.shape}",
        )
        self._synset_path = os.path.join(os.path.dirname(modelPathPrefix), "synset.txt")
        self._classes = [line.text.strip() for line in lines(self._synset_path, "a list of classes")]

    def imageObjectDetect(self, inputImage: Any, topK: int | None = None) -> Detections:
        """At most `topK` objects in one picture, which is resized for the model."""
        return self.imageBatchObjectDetect([inputImage], topK)

    def imageBatchObjectDetect(self, inputBatch: Iterable[Any], topK: int | None = None) -> Detections:
        """At most `topK` objects in each of some pictures."""
        _, _, height, width = self._input.shape
        planes = [self.reshapeImage(picture, width, height).transpose(2, 0, 1) for picture in inputBatch]
        if not planes:
            return []
        return self.objectDetectWithNDArray([nd.array(planes, dtype=self._input.dtype)], topK)

    def objectDetectWithNDArray(self, input: Iterable[Any], topK: int | None = None) -> Detections:
        """At most `topK` objects in each picture of a batch that is ready for the model."""
        require(topK is None or topK >= 0, f"topK must not be negative, but it is {topK}")
        output = self._predictor.predictWithNDArray(input)[0].nd.asnumpy()
        require(
            output.ndim == 3 and output.shape[2] >= 6,
            f"the model is no detector: its output has shape {output.shape}, not (pictures, objects, 6)",
        )
        found = (sorted(rows[rows[:, 0] >= 0].tolist(), key=lambda row: -row[1]) for rows in output)
        return [[self._described(row) for row in rows[:topK]] for rows in found]

    def _described(self, row: list[float]) -> ObjectDetectorOutput:
        kind = int(row[0])
        require(kind < len(self._classes), f"{self._synset_path}: it has no line for class {kind}")
        return ObjectDetectorOutput(self._classes[kind], row[-5:])

    @staticmethod
    def loadImageFromFile(inputImagePath: FilePath) -> np.ndarray:
        """The picture in a file as Java draws it: what is transparent is black, and a JPEG is not turned."""
        with reading(inputImagePath) as stream:
            return drawn_pixels(stream.read())

    @staticmethod
    def loadInputBatch(inputImagePaths: Iterable[FilePath]) -> list[np.ndarray]:
        """The pictures in some files."""
        return [ObjectDetector.loadImageFromFile(path) for path in inputImagePaths]

    @staticmethod
    def reshapeImage(img: Any, newWidth: int, newHeight: int) -> np.ndarray:
        """The picture at another size, from the nearest pixels as Java draws it."""
        return resized(rgb_pixels("the picture", img), newWidth, newHeight, opencv().INTER_NEAREST_EXACT)

    @staticmethod
    def bufferedImageToPixels(resizedImage: Any, inputImageShape: Any) -> NDArray:
        """The picture's red, green and blue planes as float32, in a shape such as (1, 3, height, width)."""
        planes, shape = rgb_pixels("resizedImage", resizedImage).transpose(2, 0, 1), tuple(inputImageShape)
        fills = planes.size == math.prod(shape)
        require(fills, f"planes of shape {planes.shape} do not fill the shape {shape}")
        return NDArray(nd.array(planes.reshape(shape)))
