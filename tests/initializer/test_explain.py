"""`explain` tells what filling does, and an overridden `apply` is heeded everywhere."""

import numpy as np
import pytest

import mxparams as mx


def network():
    bias = mx.sym.var("conv_bias", init=mx.Constant(7))
    x = mx.sym.Convolution(mx.sym.var("data"), bias=bias, kernel=(3, 3), num_filter=64, name="conv")
    return mx.sym.FullyConnected(mx.sym.BatchNorm(x, name="bn"), num_hidden=50, name="fc")


def bound():
    module = mx.mod.Module(network(), label_names=None)
    module.bind([("data", (1, 8, 3, 3))])
    return module


def peak(array):
    return np.abs(array.asnumpy()).max()


class Doubled(mx.One):
    def apply(self, name, arr):
        super().apply(name, arr)
        arr *= 2


def test_scales_are_those_of_the_filled_weights():
    initializer, module = mx.Mixed(["fc", ".*"], [mx.Uniform(0.3), mx.Xavier()]), bound()
    report = initializer.explain(module)
    assert report == initializer.explain(network(), data=(1, 8, 3, 3))
    module.init_params(initializer)
    args, auxs = module.get_params()
    assert set(report) == {*args, *auxs} and len(str(report).splitlines()) == len(report) + 1
    for name in ("conv_weight", "fc_weight"):
        assert peak(args[name]) == pytest.approx(report[name].scale, rel=0.01)
    assert report["conv_bias"].initializer == mx.Constant(7)
    assert report["conv_bias"].overridden == (mx.Xavier(),)
    assert report["fc_bias"].scale is None


def test_a_dict_has_scalas_fans_and_stays_as_it_was():
    arrays = {"conv_weight": mx.nd.zeros((64, 32, 3, 3)), "odd": mx.nd.zeros(1)}
    mx.random.seed(1)
    report, drawn = mx.Xavier(factor_type="out").explain(arrays), mx.nd.random.uniform().asscalar()
    mx.random.seed(1)
    assert drawn == mx.nd.random.uniform().asscalar() and peak(arrays["conv_weight"]) == 0
    assert report["odd"].initializer is None and "Unknown" in report.pop("odd").rule
    mx.Xavier(factor_type="out").apply("conv_weight", arrays["conv_weight"])
    assert report["conv_weight"].scale == (3 / 64) ** 0.5
    assert peak(arrays["conv_weight"]) == pytest.approx((3 / 64) ** 0.5, rel=0.01)


def test_a_layers_own_initializer_wins():
    report = mx.Uniform(0.2).explain(mx.gluon.nn.Dense(3, prefix=""))
    assert (report["weight"].scale, report["weight"].overridden) == (0.2, ())
    assert (report["bias"].initializer, report["bias"].overridden) == (mx.Zero(), (mx.Uniform(0.2),))
    weight = mx.Mixed([".*"], [mx.Normal(0.3)]).explain(mx.gluon.nn.Dense(3, prefix=""))["weight"]
    assert weight == ("Mixed '.*' > *", mx.Normal(0.3), "initWeight", 0.3, ())


@pytest.mark.parametrize("initializer", [Doubled(), mx.Mixed([".*"], [Doubled()])], ids=repr)
def test_an_overridden_apply_takes_effect(initializer):
    module, layer = bound(), mx.gluon.nn.Dense(2, in_units=2)
    module.init_params(initializer)
    args, auxs = module.get_params()
    assert [peak(args[name]) for name in ("conv_weight", "conv_bias", "bn_gamma")] == [2, 7, 2]
    assert peak(auxs["bn_moving_var"]) == 1
    layer.initialize(initializer)
    assert peak(layer.weight.data()) == 2
    initializer("bn_moving_var", array := mx.nd.zeros(1))
    assert peak(array) == 2
    assert initializer.explain(module)["fc_weight"].rule.endswith("overridden apply")


def test_apply_may_call_its_own_initializer():
    class Calling(mx.One):
        def apply(self, name, arr):
            self(name, arr)
            arr *= 3

    for fill in (Calling(), Calling().apply):
        fill("a_weight", array := mx.nd.zeros(1))
        assert peak(array) == 3
