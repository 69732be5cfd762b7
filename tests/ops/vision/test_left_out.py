"""What is not supported says so by name."""

import json

import pytest

import mxparams as mx
from mxparams.ops import registry
from mxparams.ops.errors import Unsupported

MEMBERS = [
    ("quantized_rnn", "int8 RNN"),
    ("calibrate_entropy", "calibration"),
    ("dgl_subgraph", "DGL graph"),
    ("edge_id", "DGL graph"),
]


@pytest.mark.parametrize(("name", "family"), MEMBERS)
def test_a_function_names_itself_and_its_family(name, family):
    for module in mx.nd.contrib, mx.sym.contrib:
        assert not hasattr(module, name)
        with pytest.raises(Unsupported, match=f"_contrib_{name}.*{family}.*not supported"):
            getattr(module, name)


@pytest.mark.parametrize(("name", "family"), MEMBERS)
def test_a_symbol_file_names_the_operator_and_its_family(name, family, tmp_path):
    graph = json.loads(mx.sym.relu(mx.sym.var("data")).tojson())
    graph["nodes"][1]["op"] = f"_contrib_{name}"
    path = tmp_path / "net-symbol.json"
    path.write_text(json.dumps(graph))
    with pytest.raises(Unsupported, match=f"net-symbol.json.*_contrib_{name}.*{family}.*not supported"):
        mx.sym.load(str(path))


def test_other_names_are_not_called_left_out():
    assert not any(map(registry.why_left_out, registry.all_names()))
    with pytest.raises(AttributeError, match="has no attribute 'quantise'"):
        mx.nd.contrib.quantise()
