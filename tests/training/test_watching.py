"""The progress bar, and TensorBoard's files."""

import io
import logging
import struct
import sys

import pytest

import mxparams as mx
from mxparams.training import progress
from tests.training.networks import batches, classifier


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal

    def lines(self):
        """What is left to see, once carriage returns have done their work."""
        shown = []
        for line in self.getvalue().split("\n"):
            text = ""
            for stroke in line.split("\r"):
                text = stroke + text[len(stroke) :]
            shown.append(text.rstrip())
        return [line for line in shown if line]


def shown(monkeypatch, is_terminal, **options):
    def chatter(param):
        print("batch", param.nbatch, end="\n" if param.nbatch % 2 else " and ")

    screen, logger = Screen(is_terminal), logging.getLogger("watched")
    handler = logging.StreamHandler(screen)
    with monkeypatch.context() as patch:
        for owner, name, value in [(sys, "stdout", screen), (sys, "stderr", screen), (logger, "level", 1)]:
            patch.setattr(owner, name, value)
        patch.setattr(logger, "handlers", [handler])
        patch.setattr(progress, "_SECONDS_APART", 0)
        module = mx.mod.Module(classifier(), logger=logger)
        module.fit(batches(), batches(), batch_end_callback=chatter, num_epoch=2, **options)
        assert sys.stdout is sys.stderr is handler.stream is screen
    return screen


def test_on_a_terminal_the_bar_stays_below_the_scripts_own_lines(monkeypatch):
    screen = shown(monkeypatch, True)
    *lines, bar = screen.lines()
    piped = shown(monkeypatch, False).lines()
    assert [line.partition("=")[0] for line in lines] == [line.partition("=")[0] for line in piped]
    assert lines[0] == "batch 0 and batch 1"
    assert all(part in bar for part in ("epoch 2", "4/4", "loss", "score", "records/s"))
    assert "| 3/4" in screen.getvalue()


@pytest.mark.parametrize(
    ("is_terminal", "wish", "has_bar"), [(False, None, False), (False, True, True), (True, False, False)]
)
def test_a_pipe_has_no_bar_and_progress_overrides(monkeypatch, is_terminal, wish, has_bar):
    assert ("\r" in shown(monkeypatch, is_terminal, progress=wish).getvalue()) == has_bar


def scalars(folder):
    """(tag, step, value) for each in an event file, whose records have a length and two checksums."""
    from tensorboardX.proto.event_pb2 import Event

    (path,) = folder.iterdir()
    data = path.read_bytes()
    while data:
        (size,) = struct.unpack_from("<Q", data)
        event, data = Event.FromString(data[12 : 12 + size]), data[16 + size :]
        yield from ((value.tag, event.step, value.simple_value) for value in event.summary.value)


def test_callbacks_write_for_tensorboard(tmp_path):
    pytest.importorskip("tensorboardX")
    callbacks = [
        mx.contrib.tensorboard.LogStateCallback(tmp_path / "state", period=2),
        mx.contrib.tensorboard.LogMetricsCallback(tmp_path / "metric", "train"),
    ]
    module, accuracy = mx.mod.Module(classifier()), mx.metric.Accuracy()
    module.fit(
        batches(), eval_metric=accuracy, batch_end_callback=callbacks, end_when=mx.Trigger.maxIteration(6)
    )
    for callback in callbacks:
        callback.close()
    written = list(scalars(tmp_path / "state"))
    assert {step for _, step, _ in written} == {2, 4, 6}
    expected = {key: float(value) for key, value in module.train_state.items()}
    assert {tag: value for tag, step, value in written if step == 6} == pytest.approx(expected)
    assert list(scalars(tmp_path / "metric"))[-1] == ("train-accuracy", 1, accuracy.get()[1])


def test_a_missing_tensorboardx_gives_the_pip_line(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "tensorboardX", None)
    with pytest.raises(mx.MXNetError, match=r"pip install 'mxparams\[tensorboard\]'"):
        mx.contrib.tensorboard.LogStateCallback(tmp_path)
