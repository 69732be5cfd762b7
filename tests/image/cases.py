"""Pictures, and what is done to them on both MXNet and mxparams. Each case gives a list of arrays."""

import random
from pathlib import Path

import numpy as np

RECORDED = Path(__file__).with_name("results.json.gz")
COUNT = 7
SHAPE = (3, 10, 12)
CASES = {}


def pixels(index):
    return np.random.RandomState(index).randint(0, 256, (14 + 3 * index, 30 - 3 * index, 3)).astype(np.uint8)


def box_label(index):
    rng = np.random.RandomState(index)
    corners = rng.uniform(0, 0.5, (1 + index % 3, 2))
    rows = np.column_stack([np.arange(len(corners)), corners, corners + rng.uniform(0.2, 0.5, corners.shape)])
    return [2, 5, *rows.ravel().round(3).tolist()]


def write_files(mx):
    """PNG files and their list, and `.rec` files with classes and with boxes, in the current folder."""
    for name, label in (("classes", lambda index: index + 0.5), ("boxes", box_label)):
        records = mx.recordio.MXIndexedRecordIO(f"{name}.idx", f"{name}.rec", "w")
        for index in range(COUNT):
            record = mx.recordio.pack_img((0, label(index), index, 0), pixels(index), 3, ".png")
            records.write_idx(index, record)
            Path(f"{index}.png").write_bytes(mx.recordio.unpack(record)[1])
        records.close()
    Path("pairs.lst").write_text("".join(f"{i}\t{i}\t{-i}\t{i}.png\n" for i in range(COUNT)))


def observe(mx, name):
    """The shape and dtype of each of a case's arrays, and a few weighted means of its values."""
    for seed in (random.seed, np.random.seed, mx.random.seed):
        seed(5)
    summaries = []
    for array in CASES[name](mx):
        array = array.asnumpy() if hasattr(array, "asnumpy") else np.asarray(array)
        weights = np.random.RandomState(0).uniform(-1, 1, (3, array.size)) / np.sqrt(array.size)
        summaries.append([f"{array.dtype}{array.shape}", (weights @ array.ravel()).round(4).tolist()])
    return summaries


def epochs(batches, count=2):
    for _ in range(count):
        for batch in batches:
            yield from (batch.data[0].asnumpy(), batch.label[0].asnumpy(), batch.pad)
        batches.reset()


def add(kind, run, *settings):
    for keywords in settings:
        CASES[f"{kind} {keywords}"] = lambda mx, keywords=keywords: run(mx, **keywords)


def record_iter(mx, **keywords):
    usual = {"path_imgrec": "classes.rec", "data_shape": SHAPE, "batch_size": 3, "preprocess_threads": 1}
    return epochs(mx.io.ImageRecordIter(verbose=False, **{**usual, **keywords}))


add(
    "ImageRecordIter",
    record_iter,
    {},
    {"resize": 13, "inter_method": 9, "mirror": True, "path_imgidx": "classes.idx"},
    {"data_shape": (1, 25, 23), "mean_r": 100, "std_r": 3, "scale": 0.5},
    {"mean_r": 1, "mean_g": 20, "mean_b": 300, "std_g": 2, "pad": 4, "fill_value": 9},
    {"rotate": 30, "min_random_scale": 0.8, "max_random_scale": 0.8, "batch_size": 7},
    {"min_aspect_ratio": 1.5, "max_aspect_ratio": 1.5, "rotate_list": "90", "batch_size": 7},
    {"min_crop_size": 8, "max_crop_size": 8, "inter_method": 2},
    {"path_imglist": "pairs.lst", "label_width": 2, "dtype": "uint8"},
    {"dtype": "int8", "mean_r": 127.5, "mean_g": 60},
    {"mean_img": "mean.bin", "mirror": True, "batch_size": 7},
    {"num_parts": 2, "part_index": 1, "batch_size": 1},
    {"num_parts": 2, "part_index": 1, "batch_size": 1, "path_imgidx": "classes.idx"},
)


def det_record_iter(mx, **keywords):
    source = {"path_imgrec": "boxes.rec", "data_shape": SHAPE, "batch_size": 3, "preprocess_threads": 1}
    return epochs(mx.io.ImageDetRecordIter(verbose=False, **source, **keywords), 1)


add(
    "ImageDetRecordIter",
    det_record_iter,
    {},
    {
        "rand_mirror_prob": 1,
        "label_pad_width": 22,
        "label_pad_value": -2,
        "mean_r": 9,
        "std_g": 2,
        "scale": 2,
    },
)

RECOLOURED = {"brightness": 0.3, "contrast": 0.3, "saturation": 0.3, "hue": 0.3, "pca_noise": 0.1}
INDEXED = {"path_imgrec": "classes.rec", "path_imgidx": "classes.idx"}
add(
    "ImageIter",
    lambda mx, **keywords: epochs(mx.image.ImageIter(3, SHAPE, **keywords), 3),
    {"path_imgrec": "classes.rec", "resize": 11, "mean": True, "std": True, "inter_method": 0},
    {"path_imgrec": "classes.rec", "last_batch_handle": "discard", "rand_crop": True},
    {**INDEXED, "shuffle": True, "last_batch_handle": "roll_over", "rand_mirror": True},
    {**INDEXED, "rand_crop": True, "rand_resize": True, "inter_method": 10, "num_parts": 2, "part_index": 1},
    {"path_imglist": "pairs.lst", "path_root": ".", "label_width": 2, "rand_gray": 0.5, **RECOLOURED},
    {"imglist": [[i, f"{i}.png"] for i in range(4)], "path_root": "", "shuffle": True},
)
add(
    "ImageDetIter",
    lambda mx, **keywords: epochs(mx.image.ImageDetIter(3, SHAPE, "boxes.rec", **keywords), 3),
    {"rand_crop": 1, "min_object_covered": [0.1, 0.7], "last_batch_handle": "roll_over"},
    {"rand_pad": 0.8, "rand_mirror": True, "path_imgidx": "boxes.idx", "shuffle": True},
    {"rand_crop": 0.7, "rand_pad": 0.7, "mean": True, "resize": 40, **RECOLOURED},
)


def transform(mx, name, options=(), tensor=False):
    block = getattr(mx.gluon.data.vision.transforms, name)(*options)
    for index in range(6):
        picture = mx.nd.array(pixels(index)[:12, :14])
        yield block(mx.nd.image.to_tensor(picture) if tensor else picture)


add(
    "transform",
    transform,
    *({"name": f"RandomFlip{sides}"} for sides in ("LeftRight", "TopBottom")),
    *(
        {"name": f"Random{x}", "options": [0.4]}
        for x in ("Brightness", "Contrast", "Saturation", "Hue", "Lighting")
    ),
    {"name": "RandomColorJitter", "options": [0.2, 0.3, 0.4, 0.1]},
    {"name": "RandomResizedCrop", "options": [7]},
    {"name": "CenterCrop", "options": [(20, 9)]},
    {"name": "CropResize", "options": [1, 2, 5, 6, (4, 9), 1]},
    {"name": "Resize", "options": [9, True]},
    {"name": "Normalize", "options": [(0.1, 0.2, 0.3), 2], "tensor": True},
    {"name": "Rotate", "options": [130, True], "tensor": True},
    {"name": "RandomRotation", "options": [(-170, 170), False, True, 0.7], "tensor": True},
)


def loader(mx, **keywords):
    vision = mx.gluon.data.vision
    steps = vision.transforms.Compose([vision.transforms.Resize(5), vision.transforms.ToTensor()])
    batches = mx.gluon.data.DataLoader(
        vision.ImageRecordDataset("classes.rec").transform_first(steps), **keywords
    )
    return [array for _ in range(2) for batch in batches for array in batch]


add(
    "DataLoader",
    loader,
    {"batch_size": 3, "shuffle": True, "last_batch": "rollover"},
    {"batch_size": 4, "shuffle": True, "num_workers": 2},
)
add(
    "imread",
    lambda mx, **keywords: [mx.image.imread("1.png", **keywords)],
    {},
    {"flag": 0},
    {"to_rgb": False},
)
