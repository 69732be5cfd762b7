import logging

import numpy as np
import pytest

import mxparams as mx
from mxparams.initializer import InitDesc

WAYS = {
    "apply": lambda initializer, name, array: initializer.apply(name, array),
    "plain": lambda initializer, name, array: initializer(name, array),
    "described": lambda initializer, name, array: initializer(InitDesc(name), array),
}
each_way = pytest.mark.parametrize("way", WAYS)
OWN, REFUSED = 5, None


def filled(initializer, way, name, shape=(6,)):
    array = mx.nd.full(shape, -9)
    WAYS[way](initializer, name, array)
    return array.asnumpy()


@pytest.mark.parametrize(
    ("name", "values"),
    {
        "fc_weight": (OWN, OWN, OWN),
        "fc_bias": (0, 0, 0),
        "bn_beta": (0, 0, 0),
        "bn_gamma": (1, 1, 1),
        "stn_loc_weight": (OWN, 0, OWN),
        "stn_loc_bias": (0, [1, 0, 0, 0, 1, 0], 0),
        "bn_moving_mean": (0, 0, REFUSED),
        "kl_moving_avg": (0, 0, REFUSED),
        "bn_moving_var": (0, 1, REFUSED),
        "bn_moving_inv_var": (REFUSED, 0, REFUSED),
        "q_min": (REFUSED, 0, 0),
        "q_max": (REFUSED, 1, 1),
        "embedding": (REFUSED, REFUSED, REFUSED),
    }.items(),
)
def test_each_entry_point_has_its_table(name, values):
    for way, value in zip(WAYS, values):
        if value is REFUSED:
            with pytest.raises(ValueError, match=f"{name}.*weight.*bias.*gamma.*beta"):
                filled(mx.Constant(OWN), way, name)
        else:
            np.testing.assert_array_equal(filled(mx.Constant(OWN), way, name), value, way)


def test_upsampling_kernels():
    # Width 3. Scala: f = 1.5 and c = 1/6. Python: f = 2 and c = 3/4. Each tap is 1 - |x / f - c|.
    for way, taps in {"apply": [5 / 6, 1 / 2, -1 / 6], "plain": [1 / 4, 3 / 4, 3 / 4]}.items():
        kernel = filled(mx.Zero(), way, "upsampling0_weight", (2, 1, 3, 3))
        np.testing.assert_allclose(kernel[1, 0], np.outer(taps, taps), 1e-6)
    assert not filled(mx.Zero(), "described", "upsampling0_weight", (2, 1, 3, 3)).any()


def test_moving_statistics_come_from_the_variables_attribute():
    attributes = mx.sym.IdentityAttachKLSparseReg(mx.sym.var("x"), name="kl").attr_dict()
    attributes["bn_moving_var"] = mx.sym.var("v", init=mx.One()).attr_dict()["v"]
    for name, value in {"kl_moving_avg": 0, "bn_moving_var": 1}.items():
        array = mx.nd.full(2, 9)
        mx.Uniform()(InitDesc(name, attributes[name]), array)
        assert array.asnumpy().tolist() == [value, value]


@each_way
@pytest.mark.parametrize("spelling", [0, 1])
@pytest.mark.parametrize(
    ("name", "hooks"),
    {
        "a_weight": ("initWeight", "_init_weight"),
        "a_bias": ("initBias", "_init_bias"),
        "a_gamma": ("initGamma", "_init_gamma"),
        "a_beta": ("initBeta", "_init_beta"),
        "a_moving_mean": ("initZero", "_init_zero"),
        "upsampling": ("initBilinear", "_init_bilinear"),
        "other": ("initDefault", "_init_default"),
    }.items(),
)
def test_either_spelling_of_a_hook_takes_effect(way, spelling, name, hooks):
    if way == "described" and name in ("a_moving_mean", "upsampling"):
        name, hooks = "a_min", ("initZero", "_init_zero")
    members = {hooks[spelling]: lambda self, name, arr: arr.__setitem__(..., 7)}
    for bases, body in [((mx.Uniform,), members), ((type("Mixin", (), members), mx.Uniform), {})]:
        initializer = type("Seven", bases, body)()
        assert (filled(initializer, way, name) == 7).all()
        assert filled(initializer, way, "b_bias" if name == "a_beta" else "b_beta").sum() == 0


@each_way
def test_hooks_of_both_spellings_chain_through_super(way):
    class Doubled(mx.Constant):
        def initWeight(self, name, arr):
            super().initWeight(name, arr)
            arr *= 2

    class Shifted(Doubled):
        def _init_weight(self, name, arr):
            super()._init_weight(name, arr)
            arr += 1

    assert (filled(Shifted(3), way, "weight") == 7).all()


def test_registered_subclass_is_made_from_its_json():
    @mx.init.register
    class Ramp(mx.Initializer):
        def __init__(self, step):
            super().__init__(step=step)

        def initWeight(self, name, arr):
            arr[:] = np.arange(3) * self._kwargs["step"]

    array = mx.nd.zeros(3)
    mx.Zero()(InitDesc("x", {"__init__": Ramp(np.float32(2)).dumps()}), array)
    assert array.asnumpy().tolist() == [0, 2, 4]


def test_raw_arrays_are_filled_in_place(ctx):
    xp = mx.executor.devices.device_of(ctx).xp
    whole, scalar = xp.zeros((3, 4), "float32"), xp.zeros(())
    mx.One().apply("weight", whole[:, ::2])
    mx.Constant(2).apply("weight", whole[2])
    mx.One().apply("weight", scalar)
    assert (whole.tolist(), scalar.tolist()) == ([[1, 0, 1, 0], [1, 0, 1, 0], [2, 2, 2, 2]], 1)


@pytest.mark.parametrize(("array", "words"), [([0.0], "not a list"), (np.broadcast_to(0.0, 2), "read-only")])
def test_what_cannot_be_filled_is_named(array, words):
    with pytest.raises(mx.MXNetError, match=f"a_weight.*{words}"):
        mx.One().apply("a_weight", array)


def test_apply_all_equals_apply_in_turn():
    together = {"a_weight": np.ones((2, 2), "f"), "a_bias": mx.nd.ones(2), "b_weight": np.ones(3, "f")}
    mx.Uniform().apply_all(together)
    mx.random.seed(0)
    for name, array in together.items():
        alone = np.ones(array.shape, "f")
        mx.Uniform().apply(name, alone)
        np.testing.assert_array_equal(np.asarray(array), alone)


@pytest.mark.parametrize("last", ["unknown", "upsampling_vector"])
@pytest.mark.parametrize("initializer", [mx.Xavier(), mx.Mixed([".*"], [mx.Xavier()])], ids=repr)
def test_apply_all_changes_nothing_if_one_fails(initializer, last):
    arrays = {"a_weight": np.ones((2, 2)), "a_bias": np.ones(2), last: np.ones(2)}
    with pytest.raises(ValueError, match=last):
        initializer.apply_all(arrays)
    assert all((array == 1).all() for array in arrays.values())


def test_mixed_matches_as_each_interface_does():
    mixed = mx.Mixed(["fc2", ".*"], [mx.Constant(2), mx.Constant(3)])
    assert [filled(mixed, way, "net_fc2_weight")[0] for way in WAYS] == [2, 3, 3]
    assert [filled(mixed, way, "fc2_moving_var")[0] for way in ("apply", "plain")] == [0, 1]
    with pytest.raises(ValueError, match="x_weight matches none"):
        filled(mx.Mixed(["fc"], [mx.One()]), "plain", "x_weight")


@each_way
def test_load(way, tmp_path):
    mx.nd.save(tmp_path / "a.params", {"arg:table": mx.nd.full(6, 4), "aux:short": mx.nd.ones(1)})
    initializer = mx.Load(tmp_path / "a.params", default_init=mx.One())
    assert (filled(initializer, way, "table")[0], filled(initializer, way, "new_weight")[0]) == (4, 1)
    with pytest.raises(ValueError, match=r"short has shape \(6,\).*\(1,\)"):
        filled(initializer, way, "short")
    with pytest.raises(ValueError, match="no array new_weight"):
        filled(mx.Load({}), way, "new_weight")


def test_verbosity(caplog):
    with caplog.at_level(logging.INFO):
        filled(mx.Constant(2).set_verbosity(True), "described", "a_weight")
    assert caplog.messages == ["Initialized a_weight as weight: 2.0"]
