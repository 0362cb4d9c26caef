"""Loads the resolved graph into memory, for questions about all of it. Look-ups near one symbol use the reader."""

from typing import NamedTuple

import rustworkx

from store.code.db.schema import KIND_CODES
from store.code.model.graph import USES
from store.code.query.reader import IndexReader


class SymbolGraph(NamedTuple):
    graph: "rustworkx.PyDiGraph[int, int]"
    """A node holds a symbol's id, and an edge the number of uses. Node order does not depend on the ids."""
    nodes: dict[int, int]
    """Symbol id to node."""


def load_graph(reader: IndexReader) -> SymbolGraph:
    query = "SELECT s.id FROM files f CROSS JOIN symbols s ON s.file_id = f.id ORDER BY f.path, s.key"
    ids = [symbol_id for (symbol_id,) in reader.rows(query)]
    graph: rustworkx.PyDiGraph[int, int] = rustworkx.PyDiGraph()
    nodes = dict(zip(ids, graph.add_nodes_from(ids), strict=True))
    marks = ", ".join("?" * len(USES))
    query = f"SELECT source_id, target_id, count(*) FROM edges WHERE resolved AND kind IN ({marks}) GROUP BY 2, 1"
    rows = reader.rows(query, *(KIND_CODES[kind] for kind in USES))
    graph.add_edges_from(sorted((nodes[a], nodes[b], uses) for a, b, uses in rows if a in nodes and b in nodes))
    return SymbolGraph(graph, nodes)
