"""Pictures, lists and records as people have them: good, unusual and damaged."""

import colorsys
import struct
import sys
from pathlib import Path

import numpy as np
import pytest

import mxparams as mx
from mxparams.javaapi import ObjectDetector
from tests.image.cases import COUNT, SHAPE, pixels

LIST = "".join(f"{index}\t{index}.000000\t{index}.png\n" for index in range(COUNT))


def labels(batches):
    return [label for batch in batches for label in batch.label[0].asnumpy().tolist()]


def record_iter(**keywords):
    return mx.io.ImageRecordIter(
        **{"path_imgrec": "classes.rec", "data_shape": SHAPE, "batch_size": 1} | keywords
    )


def write_records(name, payloads):
    with mx.recordio.MXIndexedRecordIO(f"{name}.idx", f"{name}.rec", "w") as records:
        for index, payload in enumerate(payloads):
            records.write_idx(index, mx.recordio.pack((0, index, index, 0), payload))


def test_packed_pictures_come_back():
    header, unpacked = mx.recordio.unpack_img(mx.recordio.pack_img((0, 3, 9, 0), pixels(0), img_fmt=".png"))
    assert (header.label, header.id) == (3, 9)
    np.testing.assert_array_equal(unpacked, pixels(0))
    with pytest.raises(mx.MXNetError, match=r"'\.doc'"):
        mx.recordio.pack_img(header, pixels(0), img_fmt=".doc")


@pytest.mark.parametrize(
    ("segments", "imread_turns", "records_turn"),  # as MXNet 1.9.1 does
    [
        ("exif", True, True),
        ("exif jfif", True, True),
        ("comment exif", True, True),
        ("jfif exif", False, True),
        ("xmp exif", False, False),
    ],
)
def test_a_cameras_jpeg_is_turned_where_mxnet_turns_it(pictures, segments, imread_turns, records_turn):
    stored = np.zeros((16, 16, 3), np.uint8)
    stored[:8] = 255
    jpeg = mx.recordio.unpack(mx.recordio.pack_img((0, 0, 0, 0), stored))[1]
    upside_down = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 3, 0)
    known = {
        "exif": b"\xff\xe1\0\x22" + upside_down,
        "jfif": jpeg[2:20],
        "comment": b"\xff\xfe\0\4hi",
        "xmp": b"\xff\xe1\0\x1fhttp://ns.adobe.com/xap/1.0/\0",
    }
    photo = b"".join([jpeg[:2], *map(known.get, segments.split()), jpeg[20:]])
    Path("photo.jpg").write_bytes(photo)
    write_records("photo", [photo])
    batch = mx.io.ImageRecordIter(path_imgrec="photo.rec", data_shape=(3, 16, 16), batch_size=1).next()
    assert (batch.data[0].asnumpy()[0, 0, 0, 0] < 128) == records_turn
    assert (mx.image.imread("photo.jpg").asnumpy()[0, 0, 0] < 128) == imread_turns
    assert ObjectDetector.loadImageFromFile("photo.jpg")[0, 0, 0] > 128


def test_a_box_augmenter_that_could_do_nothing_is_refused():
    with pytest.raises(mx.MXNetError, match="DetRandomPadAug: area_range"):
        mx.image.CreateDetAugmenter((3, 8, 8), rand_pad=1, area_range=(0.5, 1))
    with pytest.raises(mx.MXNetError, match="DetRandomCropAug: aspect_ratio_range"):
        mx.image.DetRandomCropAug(aspect_ratio_range=(2, 1))


@pytest.mark.parametrize(
    "contents, cause", [(b"", "empty"), (b"<html>", "HTML"), (b"\x89PNG\r\n", "truncated"), (b"abc", "abc")]
)
def test_a_corrupt_picture_is_named(pictures, contents, cause):
    write_records("bad", [Path("0.png").read_bytes(), contents])
    Path("photos/cats").mkdir(parents=True)
    Path("photos/cats/bad.png").write_bytes(contents)
    readers = [
        ("bad.png", lambda: mx.image.imread("photos/cats/bad.png")),
        ("bad.png", lambda: mx.gluon.data.vision.ImageFolderDataset("photos")[0]),
        ("bad.png", lambda: list(mx.image.ImageIter(1, SHAPE, imglist=[[0, "photos/cats/bad.png"]]))),
        ("bad.rec: record 1", lambda: list(mx.image.ImageIter(1, SHAPE, path_imgrec="bad.rec"))),
        ("bad.rec: record 1", lambda: mx.gluon.data.vision.ImageRecordDataset("bad.rec")[1]),
        ("bad.rec: the record with id 1", lambda: list(record_iter(path_imgrec="bad.rec"))),
    ]
    for place, read in readers:
        with pytest.raises(mx.MXNetError, match=f"{place}.*{cause}"):
            read()


@pytest.mark.parametrize(("version", "ending"), [("2.1.0", "$"), ("1.26.4", " 'numpy<2'$")])
def test_missing_opencv_says_how_to_get_it_and_keep_numpy(monkeypatch, version, ending):
    monkeypatch.setattr(np, "__version__", version)
    monkeypatch.setitem(sys.modules, "cv2", None)
    with pytest.raises(mx.MXNetError, match=r"pip install 'mxparams\[image\]'" + ending):
        mx.image.imdecode(b"abc")


@pytest.mark.parametrize(
    "contents",
    [
        LIST.encode("utf-8-sig"),
        LIST.encode("utf-16"),
        LIST.replace("\n", "\t\r\n\r\n").encode(),
        LIST.replace("\t", "  ").rstrip().encode(),
        LIST.replace("\t", ",").encode(),
        "".join(f'"{index}.0";"{index}";"{index}.png";\n' for index in range(COUNT)).encode(),
    ],
)
def test_a_list_reads_however_it_was_saved(pictures, contents):
    Path("saved.lst").write_bytes(contents)
    assert labels(mx.image.ImageIter(1, SHAPE, path_imglist="saved.lst")) == list(range(COUNT))
    assert labels(record_iter(path_imglist="saved.lst")) == list(range(COUNT))


@pytest.mark.parametrize("line", ["7\tcat\t0.png", "7\t0.png", "x\t1\t0.png", "0\t1\t0.png"])
def test_a_bad_line_of_a_list_is_named(pictures, line):
    Path("bad.lst").write_text(LIST + line)
    with pytest.raises(mx.MXNetError, match=r"bad\.lst: line 8"):
        mx.image.ImageIter(1, SHAPE, path_imglist="bad.lst")


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({"path_imgrec": "none.rec"}, "none.rec"),
        ({"path_imgrec": "0.png"}, "not a RecordIO file"),
        ({"data_shape": (10, 12, 3)}, "data_shape"),
        ({"data_shape": (4, 10, 12)}, "alpha"),
        ({"label_width": 2}, "label_width is 2"),
        ({"rand_crop": True, "random_resized_crop": True}, "rand_crop"),
        ({"min_crop_size": 9, "max_crop_size": 50}, "max_crop_size"),
        ({"num_parts": 50, "part_index": 49}, "no records in part 49"),
        ({"aug_seq": "mine"}, "aug_seq"),
        ({"shuffle": "perhaps"}, "shuffle"),
    ],
)
def test_record_iter_refuses(pictures, keywords, words):
    with pytest.raises(mx.MXNetError, match=words):
        record_iter(**keywords)


def test_a_cut_file_is_reported_at_once(pictures):
    Path("cut.rec").write_bytes(Path("classes.rec").read_bytes()[:-50])
    with pytest.raises(mx.MXNetError, match=r"cut\.rec: truncated"):
        record_iter(path_imgrec="cut.rec")


def test_parts_of_several_files_hold_each_record_once(pictures):
    split = Path("0.png").read_bytes().ljust(2000, b"\0") + struct.pack("<I", 0xCED7230A)
    write_records("more", [split, split])
    parts = [record_iter(path_imgrec="classes.rec;more.rec", num_parts=3, part_index=i) for i in range(3)]
    assert [label for part in parts for label in labels(part)] == [*np.arange(COUNT) + 0.5, 0, 1]


def test_each_shuffled_epoch_holds_every_record(pictures):
    batches = record_iter(shuffle=True, batch_size=3, round_batch=False)
    orders = []
    for _ in range(3):
        orders.append([int(i) for batch in batches for i in batch.index[: 3 - batch.pad]])
        batches.reset()
    assert all(sorted(order) == list(range(COUNT)) for order in orders) and orders[0] != orders[1]


def test_random_changes_follow_the_seed_and_not_the_threads(pictures):
    amounts = ("max_shear_ratio", "max_aspect_ratio", "brightness", "contrast", "saturation", "pca_noise")
    changes = dict.fromkeys(amounts, 0.3) | {"random_h": 20, "random_resized_crop": True, "batch_size": 40}
    one, four, other = (
        record_iter(**changes, **keywords).next().data[0].asnumpy()
        for keywords in ({"preprocess_threads": 1}, {"preprocess_threads": 4}, {"seed_aug": 1})
    )
    assert np.array_equal(one, four) and not np.array_equal(one, other)
    assert len({picture.tobytes() for picture in one}) == 40


def test_boxes_follow_their_objects(pictures):
    picture = np.zeros((80, 120, 3), np.uint8)
    picture[20:60, 30:60] = 255
    with mx.recordio.MXRecordIO("box.rec", "w") as records:
        records.write(mx.recordio.pack_img((0, [2, 5, 0, 0.25, 0.25, 0.5, 0.75], 0, 0), picture, 1, ".png"))
    chances = dict.fromkeys(("rand_crop_prob", "rand_pad_prob", "rand_mirror_prob"), 0.7)
    limits = {"min_crop_scales": 0.5, "min_crop_overlaps": 0.1, "max_pad_scale": 2, "fill_value": 0}
    batch = mx.io.ImageDetRecordIter(
        path_imgrec="box.rec", data_shape=(3, 50, 50), batch_size=30, **chances, **limits
    ).next()
    boxes = batch.label[0].asnumpy()[:, -4:]
    assert len(np.unique(boxes, axis=0)) > 15
    for planes, box in zip(batch.data[0].asnumpy(), boxes):
        rows, columns = np.nonzero(planes[0] > 127)
        np.testing.assert_allclose(
            [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], box * 50, atol=2
        )


def test_detection_iterators_share_a_shape_and_draw(pictures):
    many = mx.image.ImageDetIter(2, SHAPE, "boxes.rec")
    few = mx.image.ImageDetIter(1, (3, 40, 40), imglist=[[[2, 5, 0, 0.25, 0.25, 0.75, 0.75], "0.png"]])
    assert many.sync_label_shape(few).next().label[0].asnumpy()[0, :, 0].tolist() == [0, -1, -1]
    few.reset()
    (drawn,) = few.draw_next(color=(1, 2, 3), id2labels={1: "cat"})
    assert drawn[10, 20].tolist() == [3, 2, 1]


def test_hue_turns_as_colorsys_does(ctx):
    picture = pixels(1)[:4, :5]
    turned = mx.nd.image.random_hue(mx.nd.array(picture, ctx), 0.3, 0.3).asnumpy()
    hls = [colorsys.rgb_to_hls(*pixel / 255) for pixel in picture.reshape(-1, 3)]
    expected = [colorsys.hls_to_rgb(hue + 0.3, *rest) for hue, *rest in hls]
    np.testing.assert_allclose(turned.reshape(-1, 3) / 255, expected, atol=1e-5)


@pytest.mark.parametrize("name", ["to_tensor", "flip_left_right", "random_flip_top_bottom"])
def test_rearranging_operators_have_true_gradients(ctx, name):
    picture = mx.nd.array(pixels(0), ctx)
    picture.attach_grad()
    for _ in range(4):
        with mx.autograd.record():
            loss = getattr(mx.nd.image, name)(picture).square() / 2
        loss.backward()
        np.testing.assert_allclose(
            picture.grad.asnumpy(), pixels(0) / (255**2 if name == "to_tensor" else 1), 1e-5
        )
