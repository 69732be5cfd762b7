"""ResNet-50 through MXNet's exporter and through ours, and both files in ONNX Runtime on one thread.

python -m tests.benchmarks.export MXNET_PYTHON FOLDER_WITH_ITS_ONNX
"""

import os
import subprocess
import sys
import tempfile
import timeit

import numpy as np
import onnxruntime

EXPORT = """
import sys, timeit
import mxnet as mx
net = mx.gluon.model_zoo.vision.resnet50_v1()
net.initialize(mx.init.Xavier())
net.hybridize()
net(mx.nd.ones((1, 3, 224, 224)))
net.export(sys.argv[1])
files = sys.argv[1] + "-symbol.json", sys.argv[1] + "-0000.params"
def export():
    mx.onnx.export_model(*files, [(1, 3, 224, 224)], "float32", sys.argv[1] + ".onnx")
print(min(timeit.repeat(export, number=1, repeat=3)))
"""


def main(mxnet_python, its_onnx):
    sides = {
        "MXNet": ([mxnet_python, "-c", EXPORT], os.environ | {"PYTHONPATH": its_onnx}),
        "mxparams": ([sys.executable, "-c", f"import mxparams; mxparams.install(){EXPORT}"], None),
    }
    options, inputs = onnxruntime.SessionOptions(), {"data": np.ones((1, 3, 224, 224), "float32")}
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    with tempfile.TemporaryDirectory() as folder:
        for name, (command, environment) in sides.items():
            seconds = float(subprocess.check_output([*command, f"{folder}/{name}"], env=environment))
            session = onnxruntime.InferenceSession(f"{folder}/{name}.onnx", options)
            run = min(timeit.repeat(lambda session=session: session.run(None, inputs), number=1, repeat=30))
            print(f"{name}: exports in {seconds:.2f} s, runs in {run * 1000:.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
