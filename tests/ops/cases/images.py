"""The operators of `mx.nd.image`, and OpenCV's two. tests/image checks the random ones' values."""

import numpy as np

from tests.ops.table import Case, edge, refuses, samples

PIXELS = ("float32", "uint8", "float64")
PICTURE = np.arange(36, dtype="float32").reshape(3, 4, 3) * 7
FLIPS = "_image_flip_left_right _image_flip_top_bottom"
FACTORS = " ".join(f"_image_random_{name}" for name in ("brightness", "contrast", "saturation", "hue"))


def pictures(draw, batches=False, channels=(1, 3), sides=(1, 2, 3, 4)):
    batch = draw.choice((), (2,)) if batches else ()
    return draw.array((*batch, draw.choice(*sides), draw.choice(*sides), draw.choice(*channels)), 0, 255)


@samples("_image_to_tensor", (*PIXELS, "int32"))
def to_tensor(draw):
    return Case(pictures(draw, True, (1, 3, 4))).but(wrt=())


@samples("_image_normalize", ("float32", "float64"))
def normalize(draw):
    data = np.moveaxis(pictures(draw, True), -1, -3).copy() / draw.dtype.type(255)
    mean, std = (tuple(draw.number(0.5, 2) for _ in range(draw.choice(1, data.shape[-3]))) for _ in range(2))
    return Case(data, mean=mean, std=std)


@samples("_image_crop", (*PIXELS, "int32", "float16"))
def crop(draw):
    data = pictures(draw, True) // 64
    y, x = (draw.integer(0, side - 1) for side in data.shape[-3:-1])
    return Case(
        data, x=x, y=y, width=draw.integer(1, data.shape[-2] - x), height=draw.integer(1, data.shape[-3] - y)
    )


@samples("_image_resize", PIXELS)
def resize(draw):
    size, interp = draw.choice(3, (5,), (2, 6)), draw.choice(0, 1, 2, 3, 4)
    return Case(pictures(draw, True), size=size, keep_ratio=draw.flag(), interp=interp).but(wrt=())


@samples("_cvimresize", PIXELS, documented_signature=False)  # it lists `src`, but graphs have `data`
def resize_to(draw):
    return Case(pictures(draw), w=draw.integer(1, 6), h=draw.integer(1, 6), interp=draw.integer(0, 4)).but(
        wrt=()
    )


@samples("_cvcopyMakeBorder", (*PIXELS, "int32"), documented_signature=False)
def border(draw):
    margins = {name: draw.integer(0, 2) for name in ("top", "bot", "left", "right")}
    colour = draw.choice({}, {"value": 7}, {"values": (1, 2, 3, 4)})
    return Case(pictures(draw), **margins, type=draw.choice(0, 0, 1, 2, 3, 4, 16), **colour).but(wrt=())


@samples(FLIPS, (*PIXELS, "int32"))
def flip(draw):
    return Case(pictures(draw, sides=(2, 4))).but(wrt=())  # MXNet leaves an odd side's middle unwritten


@samples("_image_random_flip_left_right _image_random_flip_top_bottom", PIXELS)
def random_flip(draw):
    return Case(pictures(draw, sides=(2, 4))).but(random=True, wrt=())


@samples(FACTORS, ("float32",))
def fixed_factor(draw):
    factor = draw.number(0, 2)
    return Case(pictures(draw, channels=(3,)), min_factor=factor, max_factor=factor).but(
        smooth=False, tolerance=30
    )


@samples("_image_random_color_jitter", PIXELS)
def jitter(draw):
    amounts = {name: draw.number(0.1, 0.5) for name in ("brightness", "contrast", "saturation", "hue")}
    return Case(pictures(draw), **amounts).but(random=True, wrt=())


@samples("_image_adjust_lighting", ("float32", "uint8"))
def lighting(draw):
    alpha = tuple(draw.number(-1, 1) for _ in range(3))
    return Case(pictures(draw, channels=(3,)), alpha=alpha).but(smooth=False)


@samples("_image_random_lighting", PIXELS)
def random_lighting(draw):
    return Case(pictures(draw, channels=(3,)), alpha_std=draw.number(0, 1)).but(random=True, wrt=())


def flipped(axis):
    return Case(PICTURE[:, :3]).but(wrt=(), expect={"outputs": [np.flip(PICTURE[:, :3], axis)]})


edge("_image_flip_left_right", flipped(1))
edge("_image_flip_top_bottom", flipped(0))
edge("_image_random_brightness", Case(PICTURE.astype("uint8"), min_factor=1.5, max_factor=1.5))
edge("_image_random_hue", Case(np.full((1, 2, 3), 9, "float32"), min_factor=0.3, max_factor=0.3))
edge("_image_random_contrast", Case(PICTURE[..., :1], min_factor=0.5, max_factor=0.5))
refuses(f"{FLIPS} _image_to_tensor", Case(PICTURE[0]), "axes")
refuses(FLIPS, Case(PICTURE[..., :2]), "1 or 3 channels")
refuses("_image_normalize", Case(PICTURE, mean=(1, 2)), "mean", "3 channels")
refuses("_image_crop", Case(PICTURE, x=2, y=0, width=3, height=1), "outside")
refuses("_image_resize", Case(PICTURE, size=(1, 2, 3)), "size")
refuses("_image_resize", Case(PICTURE.astype("float16"), size=2), "float16")
refuses("_cvimresize", Case(PICTURE.astype("int32"), w=9, h=9), "int32")
refuses("_cvcopyMakeBorder", Case(PICTURE, top=1, bot=1, left=1, right=1, type=7), "type")
refuses("_image_adjust_lighting", Case(PICTURE, alpha=(1,)), "3 numbers")
