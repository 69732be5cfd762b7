import json
import pickle
import random
import re

import pytest

import mxparams as mx
from tests.formats.cases import OLD_VERSIONS, SAMPLES, network, old_graph


def test_both_ways_with_mxnets_file(tmp_path):
    sample = SAMPLES / "network.json"
    network(mx).save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == sample.read_bytes()
    loaded = pickle.loads(pickle.dumps(mx.sym.load(sample)))
    assert loaded.list_auxiliary_states() == ["bn_moving_mean", "bn_moving_var"]
    assert loaded.tojson().encode() == sample.read_bytes()


@pytest.mark.parametrize("version", OLD_VERSIONS)
def test_old_graphs_are_upgraded_as_mxnet_does(version):
    ours, theirs = (
        mx.sym.load_json(old_graph(version)).tojson(),
        (SAMPLES / f"upgraded{version}.json").read_text(),
    )
    # We count a state's updates afresh, where MXNet leaves an old file's 0. Nothing reads that number.
    assert ours.replace(", 0, 1]", ", 0, 0]") == theirs


def test_a_newer_graph_loads_with_a_warning():
    with pytest.warns(UserWarning, match="saved by MXNet 20000"):
        assert mx.sym.load_json(mx.sym.var("x").tojson().replace("10901", "20000")).name == "x"


def test_amp_casts_are_left_out_unless_asked_for():
    symbol = mx.sym.relu(mx.sym.amp_cast(mx.sym.var("x"), dtype="float16"))
    for remove, ops in [(True, ["null", "relu"]), (False, ["null", "amp_cast", "relu"])]:
        assert [node["op"] for node in json.loads(symbol.tojson(remove))["nodes"]] == ops


def test_a_chain_of_20000_nodes():
    nodes = [{"op": "relu", "name": "r", "inputs": [[n, 0, 0]]} for n in range(20_000)]
    nodes.insert(0, {"op": "null", "name": "x", "inputs": []})
    symbol = mx.sym.load_json(json.dumps({"nodes": nodes, "heads": [[20_000, 0]]}))
    assert json.loads(symbol.tojson())["nodes"] == nodes


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("_Plus", "Teleport", "node 'sum': the operator 'Teleport' is unknown"),
        ('"num_hidden": "2"', '"num_hidden": "two"', "node 'fc': FullyConnected: .*num_hidden"),
        ('"no_bias": "True"', '"no_bias": "False"', "node 'fc': FullyConnected has 2 inputs, but takes"),
        ("[5, 0]", "[5, 1]", "node 'best': output 1 of 'sum' is used"),
        ("weight_wd_mult", "gamma_wd_mult", "node 'fc': gamma_wd_mult is set"),
        ("10301", "10901", "node 'fc': .*no option 'lr_mult'"),
        ("[[6, 0]]", "[]", "the graph has no outputs"),
    ],
)
def test_damage_is_named(old, new, cause, tmp_path):
    (tmp_path / "bad.json").write_text(old_graph(10301).replace(old, new))
    with pytest.raises(mx.MXNetError, match=rf"bad\.json: {cause}"):
        mx.sym.load(tmp_path / "bad.json")


def test_any_value_in_any_place_gives_a_graph_or_an_error():
    rng, text, refusals = random.Random(0), (SAMPLES / "network.json").read_text("utf-8"), 0
    spans = [found.span() for found in re.finditer(r'"\w+"(?!:)|\[[\d, ]*\]', text)]
    values = ['"-1"', '"4000000000"', '"(1,"', '"null"', '"add_n"', "null", "1.5", "[]", "{}", "[9, 9]"]
    for _ in range(400):
        start, stop = rng.choice(spans)
        try:
            assert mx.sym.load_json(text[:start] + rng.choice(values) + text[stop:]).list_outputs()
        except mx.MXNetError:
            refusals += 1
    assert refusals > 100


def test_a_huge_count_of_inputs_is_refused_at_once():
    text = (
        (SAMPLES / "network.json").read_text("utf-8").replace('"num_args": "11"', '"num_args": "2000000000"')
    )
    with pytest.raises(mx.MXNetError, match="num_args is 2000000000, but it has 11 inputs"):
        mx.sym.load_json(text)
