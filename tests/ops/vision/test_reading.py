"""What the small cases of the table leave out: work in several pieces, and the code for a GPU."""

from types import SimpleNamespace

import numpy as np
import pytest

import mxparams as mx
from mxparams.ops import registry
from mxparams.ops.vision import deformable_convolution, position_sensitive, roi_align
from tests.ops import running, table
from tests.ops.test_table import assert_gradient_matches_differences, weighted_sum

MODULATED = "_contrib_ModulatedDeformableConvolution"
IN_PIECES = [
    "_contrib_ROIAlign",
    "_contrib_RROIAlign",
    "_contrib_DeformablePSROIPooling",
    "_contrib_DeformableConvolution",
    MODULATED,
]


def differentiated_cases(name):
    return {label: case.but(wrt=None) for label, case in table.drawn(name, range(6)).items()}


@pytest.mark.parametrize("name", [*IN_PIECES, "_contrib_PSROIPooling"])
def test_the_size_of_the_pieces_does_not_matter(name, monkeypatch):
    cases = differentiated_cases(name)
    whole = {label: running.run_eagerly(mx, name, case) for label, case in cases.items()}
    for module in deformable_convolution, position_sensitive, roi_align:
        monkeypatch.setattr(
            module, "chunks", lambda xp, count, *_, **__: [slice(i, i + 1) for i in range(count)]
        )
    for label, case in cases.items():
        running.assert_same(running.run_eagerly(mx, name, case), whole[label], case, label)


@pytest.mark.parametrize("name", [*IN_PIECES[2:], "_contrib_box_encode", "BilinearSampler"])
def test_the_branches_for_a_gpu_agree(name):
    """They are taken for any backend that is not NumPy itself, so a copy of NumPy's names runs them."""
    for label, case in differentiated_cases(name).items():
        op, expected = registry.lookup(name).configure(case.options), running.run_eagerly(mx, name, case)
        outputs, schema = expected["outputs"], op.schema()
        xp = SimpleNamespace(**vars(np))
        extras = dict.fromkeys(schema.forward_needs, outputs[0].shape)
        found = {"outputs": running.listed(op.forward(xp, *case.inputs, **extras))}
        if op.differentiable:
            supply = dict(zip(op.input_names, case.inputs), xp=xp, wanted=[True] * len(case.inputs))
            supply["grad"] = running.head_gradients(mx, [mx.nd.array(y, dtype=y.dtype) for y in outputs])[
                0
            ].asnumpy()
            supply["shapes"] = [x.shape for x in case.inputs]
            found["grads"] = running.listed(
                op.backward(**{key: supply.get(key) for key in schema.backward_needs})
            )
        for part, arrays in found.items():
            for ours, theirs in zip(arrays, expected[part]):
                if ours is not None:
                    tolerance = running.TOLERANCES[theirs.dtype.name]
                    np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=label)


def test_modulated_gradients_match_differences():
    for label, drawn in table.drawn(MODULATED, range(6)).items():
        inputs = [x.astype("float64") for x in drawn.inputs]
        case = table.Case(*inputs, **drawn.options).but(wrt=range(len(inputs)))

        def total(arrays, case=case):
            return weighted_sum([running.call_eagerly(mx, MODULATED, arrays, case.options)])

        assert_gradient_matches_differences(total, case, label)


@pytest.mark.parametrize("shape", [(3, 5, 90, 70), (1, 2, 300, 400)])
def test_resizing_a_slope_gives_a_slope(shape, ctx):
    def slope(height, width):
        planes = np.arange(shape[0] * shape[1]).reshape(*shape[:2], 1, 1)
        return planes + np.linspace(0, 1, height)[:, None] + np.linspace(0, 2, width)

    found = mx.nd.contrib.BilinearResize2D(mx.nd.array(slope(*shape[2:]), ctx), height=200, width=130)
    np.testing.assert_allclose(found.asnumpy(), slope(200, 130), atol=1e-5)


def test_no_pictures_resize_to_none():
    assert mx.nd.image.resize(mx.nd.ones((2, 4, 4, 3))[:0], size=2).shape == (0, 2, 2, 3)


def test_no_regions_give_no_bins():
    with mx.np_shape():
        data, rois = mx.nd.ones((1, 4, 3, 3)), mx.nd.zeros((0, 5))
        data.attach_grad()
        with mx.autograd.record():
            results = [
                mx.nd.contrib.ROIAlign(
                    data, rois, pooled_size=(2, 2), spatial_scale=1, position_sensitive=True
                ),
                mx.nd.contrib.PSROIPooling(data, rois, spatial_scale=1, output_dim=1, pooled_size=2),
            ]
        mx.autograd.backward(results)
        assert [y.shape for y in results] == [(0, 1, 2, 2)] * 2
        assert not data.grad.asnumpy().any()


@pytest.mark.parametrize("name", [*IN_PIECES, "_contrib_PSROIPooling", "BilinearSampler"])
@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf, 1e30])
def test_wild_coordinates_spoil_only_their_own_image_or_region(name, wild):
    for label, case in table.drawn(name, range(0, 8, 2)).items():
        case.options |= {key: 2 for key in case.options if key.endswith("_ratio")}
        expected = running.run_eagerly(mx, name, case)["outputs"][0]
        case.inputs[1][0, 1:] = wild
        found = running.run_eagerly(mx, name, case)["outputs"][0]
        np.testing.assert_allclose(found[1:], expected[1:], atol=1e-5, err_msg=label)


def test_images_without_pixels_are_refused():
    with mx.np_shape(), pytest.raises(mx.MXNetError, match=r"BilinearSampler.*no pixels"):
        mx.nd.BilinearSampler(mx.nd.zeros((1, 3, 0, 2)), mx.nd.zeros((1, 2, 2, 2)))
