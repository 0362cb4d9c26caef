"""Runs PageRank over the resolved uses, to find which symbols and files the rest of the code rests on."""

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from store.code.db.cache import write_meta
from store.code.db.schema import COUNTS, KIND_CODES
from store.code.model.languages import is_vendored

TEST_WEIGHT = 0.1
"""Tests outnumber production code in many projects, and what they call most is fixtures."""
VENDORED_SHARE = 0.1
"""What a vendored symbol keeps of its rank. A library's inner uses would else put it above the project's own code."""
SAME_FILE = 0.3
ELSEWHERE = 1.0
"""Every symbol also leans on code outside the project. Else a private helper gets all of its one user's rank."""
KEY_SHARE = 0.03
"""The share of production symbols that count as key, provided that they also rank well above the average."""
KEY_RANK = 1.5
DIGITS = 2
"""Rounding makes ranks independent of the order of ids, and spares most rows a write after a small change."""


class Ranks(NamedTuple):
    symbols: list[tuple[float, int]]
    """With `files`, each new rank and the id that it is for."""
    files: list[tuple[float, int]]
    key_rank: float
    counts: str


def find_ranks(connection: sqlite3.Connection) -> Ranks:
    """Computes the ranks. It only reads, and from one snapshot, so another process may write meanwhile."""
    with connection:
        connection.execute("BEGIN")
        query = (
            "SELECT s.id, s.rank, f.is_test OR s.in_test, f.id FROM symbols s CROSS JOIN files f ON f.id = s.file_id"
        )
        symbols = connection.execute(query).fetchall()
        held = connection.execute("SELECT id, rank, path FROM files").fetchall()
        vendored = {file_id for file_id, _, path in held if is_vendored(path)}
        ranks = _pagerank(connection, symbols, vendored) if symbols else []
        (counts,) = connection.execute(COUNTS).fetchone()
    totals: dict[int, float] = defaultdict(float)
    for rank, row in zip(ranks, symbols, strict=True):
        totals[row[3]] += rank
    own = (rank for rank, row in zip(ranks, symbols, strict=True) if not (row[2] or row[3] in vendored))
    production = sorted(own, reverse=True)
    return Ranks(
        [(rank, row[0]) for rank, row in zip(ranks, symbols, strict=True) if rank != row[1]],
        [(total, file_id) for file_id, rank, _ in held if (total := round(totals[file_id], DIGITS)) != rank],
        max([KEY_RANK, *production[int(len(production) * KEY_SHARE) :][:1]]),
        counts,
    )


def write_ranks(connection: sqlite3.Connection, ranks: Ranks) -> None:
    connection.executemany("UPDATE symbols SET rank = ? WHERE id = ?", ranks.symbols)
    connection.executemany("UPDATE files SET rank = ? WHERE id = ?", ranks.files)
    write_meta(connection, "key_rank", ranks.key_rank)
    write_meta(connection, "counts", ranks.counts)


def _pagerank(
    connection: sqlite3.Connection, symbols: list[tuple[int, float, int, int]], vendored: set[int]
) -> list[float]:
    import rustworkx  # A refresh that finds nothing changed never needs it.

    node = {row[0]: position for position, row in enumerate(symbols)}
    file_of = {row[0]: row[3] for row in symbols}
    uses = connection.execute(
        "SELECT DISTINCT target_id, source_id FROM edges WHERE resolved AND kind != ? AND source_id != target_id",
        (KIND_CODES["imports"],),
    )
    graph: rustworkx.PyDiGraph[None, float] = rustworkx.PyDiGraph()
    graph.add_nodes_from([None] * len(symbols))
    elsewhere = graph.add_node(None)
    graph.extend_from_weighted_edge_list(
        [
            (node[a], node[b], SAME_FILE if file_of[a] == file_of[b] else 1.0)
            for b, a in uses
            if a in node and b in node  # An end may be gone, in an update that is under way.
        ]
    )
    graph.extend_from_weighted_edge_list([(position, elsewhere, ELSEWHERE) for position in range(len(symbols))])
    start = {position: TEST_WEIGHT if row[2] or row[3] in vendored else 1.0 for position, row in enumerate(symbols)}
    found = rustworkx.pagerank(graph, weight_fn=float, personalization=start, tol=1e-4 / len(symbols), max_iter=500)
    shares = dict(found.items())
    scale = len(symbols) / (1 - shares[elsewhere])
    kept = (VENDORED_SHARE if row[3] in vendored else 1.0 for row in symbols)
    return [round(shares[position] * scale * share, DIGITS) for position, share in enumerate(kept)]


def has_ranks(connection: sqlite3.Connection) -> bool:
    """Says whether the index was ever ranked, however long ago."""
    return connection.execute("SELECT 1 FROM files WHERE rank > 0 LIMIT 1").fetchone() is not None
