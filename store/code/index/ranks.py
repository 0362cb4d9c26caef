"""PageRank over the resolved uses: which symbols and files the rest of the code rests on."""

import sqlite3

from store.code.index.database import write_meta
from store.code.index.schema import KIND_CODES

TEST_WEIGHT = 0.1
"""Tests outnumber production code in many projects, and what they call most is fixtures."""
KEY_SHARE = 0.03
"""The share of production symbols that count as key, provided that they also rank well above the average."""
KEY_RANK = 1.5
DIGITS = 2
"""Rounding makes ranks independent of the order of ids, and spares most rows a write after a small change."""


def update_ranks(connection: sqlite3.Connection) -> None:
    import rustworkx  # A refresh that finds nothing changed never needs it.

    query = "SELECT s.id, s.rank, f.is_test FROM files f CROSS JOIN symbols s ON s.file_id = f.id"
    symbols = connection.execute(query).fetchall()
    if not symbols:
        return
    node = {symbol_id: position for position, (symbol_id, _, _) in enumerate(symbols)}
    uses = connection.execute(
        "SELECT DISTINCT target_id, source_id FROM edges WHERE resolved AND kind != ? AND source_id != target_id",
        (KIND_CODES["imports"],),
    )
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from([None] * len(symbols))
    graph.extend_from_edge_list([(node[source], node[target]) for target, source in uses])
    start = {position: TEST_WEIGHT if is_test else 1.0 for position, (_, _, is_test) in enumerate(symbols)}
    shares = rustworkx.pagerank(graph, personalization=start, tol=1e-4 / len(symbols), max_iter=500)
    ranks = [round(shares[position] * len(symbols), DIGITS) for position in range(len(symbols))]

    changed = [(rank, row[0]) for rank, row in zip(ranks, symbols, strict=True) if rank != row[1]]
    connection.executemany("UPDATE symbols SET rank = ? WHERE id = ?", changed)
    connection.execute("UPDATE files SET rank = (SELECT round(total(rank), 2) FROM symbols WHERE file_id = files.id)")
    production = sorted((rank for rank, row in zip(ranks, symbols, strict=True) if not row[2]), reverse=True)
    write_meta(connection, "key_rank", max([KEY_RANK, *production[int(len(production) * KEY_SHARE) :][:1]]))
