import json

import pytest

from mxparams import MXNetError
from mxparams._formats import symbol_json
from mxparams._formats.symbol_json import GraphData, NodeData
from tests.formats.cases import SAMPLES

TEXT = (SAMPLES / "network.json").read_text("utf-8")


def document(*inputs, heads=((0, 0),)):
    nodes = [
        {"op": "relu" if own else "null", "name": f"n{n}", "inputs": own} for n, own in enumerate(inputs)
    ]
    return json.dumps({"nodes": nodes, "heads": heads})


@pytest.mark.parametrize("name", ["network.json", "loop.json"])
def test_writes_the_text_that_mxnet_wrote(name):
    data = (SAMPLES / name).read_bytes()
    graph = symbol_json.loads(data)
    nodes = [node._replace(num_outputs=3) if node.op == "BatchNorm" else node for node in graph.nodes]
    assert symbol_json.dumps(graph._replace(nodes=nodes)).encode() == data


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff" + TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps({"comment": {"by": ["me"]}, **json.loads(TEXT)}),
        TEXT.replace('"op":', '"colour": 3, "op":'),
        TEXT.replace('"num_hidden": "3"', '"num_hidden": 3'),
    ],
    ids=["bom", "bom bytes", "utf-16", "utf-16-be", "crlf", "escapes", "extra keys", "number"],
)
def test_reads_files_as_people_save_them(source):
    graph = symbol_json.loads(source)
    assert graph.nodes[0].name == "données"
    assert graph == symbol_json.loads(TEXT)


def test_oldest_layout():
    node = {"op": "null", "name": "x", "param": {"a": "1"}, "attr": {"b": "2"}, "inputs": []}
    graph = symbol_json.loads(json.dumps({"nodes": [node], "arg_nodes": [0], "heads": [[0, 0]]}))
    assert graph == GraphData([NodeData(None, "x", {"a": "1", "b": "2"}, [], [])], [(0, 0, 0)], 800)


def test_a_long_chain_listed_backwards_is_put_in_order():
    count = 20_000
    graph = symbol_json.loads(document(*[[[n, 0]] for n in range(1, count)], []))
    assert (graph.nodes[0].name, graph.heads) == (f"n{count - 1}", [(count - 1, 0, 0)])
    assert [node.inputs for node in graph.nodes[1:]] == [[(n, 0, 0)] for n in range(count - 1)]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (document([[1, 0]], [[0, 0]]), "cycle: 'n0' -> 'n1' -> 'n0'"),
        (document([], [[5, 0]]), "node 1: .* only 2 nodes"),
        (document([], [[-1, 0]]), "node 1: an input or head should be"),
        (document([], heads=[[1, 0]]), "only 1 nodes"),
        ('{"nodes": [{"op": "null", "inputs": []}]}', 'node 0: "name" is missing'),
        ('{"model": 1}', '"nodes" is missing'),
        (TEXT[:300], r"truncated or damaged JSON: .* line \d+"),
        ('{"nodes": ' + "[" * 100_000, "the limit is 200"),
        (TEXT.encode("latin-1"), "not valid utf-8"),
    ],
    ids=range(9),
)
def test_damage_is_named(source, cause):
    with pytest.raises(MXNetError, match=cause):
        symbol_json.loads(source)


def test_brackets_inside_names_are_not_nesting():
    name = '\\"[' * 500
    assert (
        symbol_json.loads(symbol_json.dumps(GraphData([NodeData(None, name, {}, [])], []))).nodes[0].name
        == name
    )
