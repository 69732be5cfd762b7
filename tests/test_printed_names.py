"""A name from a file cannot steer the terminal, wherever it is printed."""

import logging

import pytest

import mxparams as mx

NAME, SHOWN = "a\x1b[2J\x9b\rb", r"a\x1b[2J\x9b\rb"


def assert_harmless(text):
    assert SHOWN in text
    assert text.replace("\n", "").replace("\t", "").isprintable()


@pytest.fixture
def network():
    return mx.sym.load_json(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name=NAME).tojson())


def test_a_graph(network, capsys):
    mx.viz.print_summary(network, {"data": (1, 3)})
    for text in capsys.readouterr().out, repr(network), network.debug_str():
        assert_harmless(text)


def test_a_block(network, capsys):
    assert_harmless(repr(mx.gluon.SymbolBlock(network, mx.sym.var("data")).collect_params()))
    type(NAME, (mx.gluon.nn.Flatten,), {})(prefix="").summary(mx.nd.ones((1, 3)))
    assert_harmless(capsys.readouterr().out)


def test_errors_and_warnings(network):
    with pytest.raises(mx.MXNetError) as error:
        network.infer_shape(**{"data": (1, 3), f"{NAME}_bias": (5,)})
    assert_harmless(str(error.value))
    with pytest.warns(UserWarning) as caught:
        network.infer_shape()
    assert_harmless(str(caught[0].message))


def test_a_monitor(network, caplog):
    executor, monitor = network.simple_bind(mx.cpu(), data=(1, 3)), mx.monitor.Monitor(1)
    monitor.install(executor)
    monitor.tic()
    executor.forward()
    with caplog.at_level(logging.INFO):
        monitor.toc_print()
    assert_harmless("".join(caplog.messages))


def test_the_profiler():
    task = mx.profiler.Domain(NAME).new_task(NAME)
    mx.profiler.set_state("run")
    task.start()
    task.stop()
    mx.profiler.set_state("stop")
    assert_harmless(mx.profiler.dumps(reset=True))
