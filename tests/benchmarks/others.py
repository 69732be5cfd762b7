"""Work outside the fourteen main workloads, to show whether the gains are general."""

import os
import tempfile

import mxnet as mx
import numpy as np

from tests.benchmarks.measure import workload
from tests.benchmarks.workloads import digest, gluon_training, inference, labels, uniform

nn, zoo = mx.gluon.nn, mx.gluon.model_zoo.vision


@workload
def vgg11_infer(rng):
    """The convolutional part, batch 1, 224x224."""
    return inference(rng, zoo.vgg11().features[:-4], (1, 3, 224, 224))


@workload
def eager_resnet_train(rng):
    """resnet34_v2, not hybridized, batch 6, 80x80."""
    data, label = uniform(rng, (6, 3, 80, 80)), labels(rng, (6,), 10)
    return gluon_training(
        rng, zoo.resnet34_v2(classes=10), data, label, mx.gluon.loss.SoftmaxCrossEntropyLoss(), 1e-6
    )


@workload
def embedding_train(rng):
    """20,000 words of 128 values and a dense layer, batch 64, sequence 50."""
    net = nn.Sequential()
    net.add(nn.Embedding(20_000, 128), nn.Dense(64, "tanh"), nn.Dense(5))
    words, label = labels(rng, (64, 50), 20_000), labels(rng, (64,), 5)
    return gluon_training(rng, net, words, label, mx.gluon.loss.SoftmaxCrossEntropyLoss())


@workload
def image_record_iter(rng):
    """An epoch of ImageRecordIter: 256 JPEG pictures of 340x256, cropped to 224x224 and normalized."""
    folder = tempfile.TemporaryDirectory()
    path = os.path.join(folder.name, "pictures.rec")
    records = mx.recordio.MXRecordIO(path, "w")
    for index in range(256):
        patches = rng.randint(0, 224, (16, 17, 3)).repeat(16, axis=0).repeat(20, axis=1)
        pixels = (patches + rng.randint(0, 32, (256, 340, 1))).astype(np.uint8)
        records.write(mx.recordio.pack_img((0, index % 10, index, 0), pixels, quality=90))
    records.close()
    normalization = {"mean_r": 124, "mean_g": 116, "mean_b": 104, "std_r": 58, "std_g": 57, "std_b": 57}
    batches = mx.io.ImageRecordIter(
        path_imgrec=path, data_shape=(3, 224, 224), batch_size=32, verbose=False, **normalization
    )
    last = [folder]

    def step():
        batches.reset()
        for batch in batches:
            batch.data[0].wait_to_read()
            last[1:] = batch.data + batch.label

    return step, lambda: digest(*last[1:])
