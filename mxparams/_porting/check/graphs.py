"""Checking symbol JSON."""

import re
from collections.abc import Iterator

from mxparams import symbol
from mxparams._formats import symbol_json
from mxparams._formats.symbol_json import GraphData, NodeData
from mxparams._porting.check.findings import UNSUPPORTED, WARNING, Finding
from mxparams._porting.check.sources import lenient_text
from mxparams.ops import registry
from mxparams.ops.errors import MXNetError


def is_graph(data: bytes) -> bool:
    """Whether some JSON is a symbol file, and not one of the many other kinds in a project."""
    text = lenient_text(data)
    return '"nodes"' in text and bool(re.search(r'"op"\s*:\s*"null"|"arg_nodes"', text))


def check(data: bytes) -> list[Finding]:
    """Each operator that is missing, at its first use; or else whatever keeps the graph from loading."""
    text, first_uses = lenient_text(data), {}
    for node in _nodes(symbol_json.loads(data)):
        if node.op and node.op not in first_uses:
            first_uses[node.op] = node
    findings = []
    for name, node in first_uses.items():
        line = _line(text, "op", name)
        try:
            registry.lookup(name)
        except MXNetError as error:
            findings.append(Finding(0, line, name, UNSUPPORTED, str(error)))
        if name == "Custom":
            advice = f"import the module that registers {node.attrs.get('op_type')!r} before loading"
            findings.append(Finding(0, line, name, WARNING, advice))
    if not findings:
        try:
            symbol.load_json(text)
        except MXNetError as error:
            named = re.match("node '(.*?)': ", str(error))
            line = _line(text, "name", named[1]) if named else 1
            findings.append(Finding(0, line, "graph", UNSUPPORTED, str(error)))
    return findings


def _nodes(graph: GraphData) -> Iterator[NodeData]:
    for node in graph.nodes:
        yield node
        for subgraph in node.subgraphs:
            yield from _nodes(subgraph)


def _line(text: str, key: str, value: str) -> int:
    found = re.search(rf'"{key}"\s*:\s*"{re.escape(value)}"', text)
    return text.count("\n", 0, found.start()) + 1 if found else 1
