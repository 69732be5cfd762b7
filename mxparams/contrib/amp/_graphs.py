"""Putting casts into a graph that has been built."""

from collections.abc import Collection

import numpy as np

from mxparams.executor.graph import Entry, Graph, Node
from mxparams.executor.precision import Policy, insert_casts, new_node
from mxparams.ops.dtypes import BY_CODE, FLOAT16, FLOAT32


def with_casts(
    graph: Graph, policy: Policy, excluded: Collection[str], narrowed: Collection[str]
) -> list[Entry]:
    """The heads of a copy, in float32 as the `excluded` nodes are.

    The variables in `narrowed` become float16 themselves, where nothing wants them otherwise.
    """
    copy = Graph(graph.copy_heads())
    casts: dict[tuple[Entry, np.dtype], Entry] = {}

    def cast(entry: Entry, dtype: np.dtype) -> Entry:
        if (entry, dtype) not in casts:
            name = f"{entry[0].output_name(entry[1])}_amp_cast_{dtype}"
            casts[entry, dtype] = new_node("amp_cast", name, [entry], dtype=dtype), 0
        return casts[entry, dtype]

    for node in copy.nodes:
        if node.op:
            wanted = FLOAT32 if node.name in excluded else policy.wanted(node.op)
            insert_casts(node, wanted, cast, lambda node=node: f"{node.name}_amp_multicast")  # type: ignore[misc]
    converted = Graph([cast(head, FLOAT32) for head in copy.heads])
    spared: dict[Entry, Entry] = {}
    for variable in converted.arguments:
        half = casts.get(((variable, 0), FLOAT16))
        if variable.name in narrowed and half and converted.neighbours[variable, 0] == [variable, half[0]]:
            spared[half] = variable, 0
            variable.attrs["__dtype__"] = str(BY_CODE.index(FLOAT16))
    for node in converted.nodes:
        node.inputs = [spared.get(entry, entry) for entry in node.inputs]
    return converted.heads


def is_float16(variable: Node) -> bool:
    """Whether a variable says so."""
    return variable.attrs.get("__dtype__") == str(BY_CODE.index(FLOAT16))
