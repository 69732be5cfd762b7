"""`mxparams compare` with MXNet itself as the reference."""

import json
import os

import pytest

import mxparams as mx
from mxparams._porting.cli import main
from mxparams.ops.registry import lookup

LRN = lookup("LRN")


@pytest.mark.parametrize("flags", [[], ["--train"]])
def test_it_agrees_until_a_fault_is_planted(flags, tmp_path, capsys, monkeypatch):
    body = mx.gluon.model_zoo.vision.resnet18_v1(classes=4)
    body.initialize(mx.init.Xavier())
    body(mx.nd.ones((1, 3, 32, 32)))
    net = mx.sym.SoftmaxOutput(mx.sym.Dropout(body(mx.sym.LRN(mx.sym.var("data") * 2, nsize=3, name="norm"))))
    mx.model.save_checkpoint(
        f"{tmp_path}/net", 0, net, {k: p.data() for k, p in body.collect_params().items()}, {}
    )

    def first_to_depart():
        main(
            [
                "compare",
                f"{tmp_path}/net",
                "--python",
                os.environ["MXNET_PYTHON"],
                "--shape",
                "data=4,3,64,64",
                "--json",
                *flags,
            ]
        )
        return json.loads(capsys.readouterr().out)["first"]

    assert first_to_depart() is None
    monkeypatch.setattr(LRN, "knorm", 2.01)
    monkeypatch.setattr(LRN, "_configured", {})
    assert first_to_depart() == "norm"
