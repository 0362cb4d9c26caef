"""Counts what an index holds."""

from typing import NamedTuple

from store.code.db.schema import COUNTS
from store.code.query.clones import unindexed_clones
from store.code.query.reader import IndexReader


class Statistics(NamedTuple):
    files: int
    symbols: int
    edges: int
    languages: dict[str, int]
    """Parsed files, commonest language first."""
    skipped: dict[str, int]
    """Files whose contents are left out, by reason."""
    imports: int
    """Import statements that name the project's own code, or look as if they did."""
    unresolved_imports: int
    warning: str


def statistics(reader: IndexReader) -> Statistics:
    def tally(column: str, condition: str) -> dict[str, int]:
        return dict(
            reader.rows(f"SELECT {column}, count(*) FROM files WHERE {condition} GROUP BY 1 ORDER BY 2 DESC, 1")
        )

    kept = reader.meta("ranked") and reader.meta("counts")
    files, symbols, edges, imports, unresolved = map(int, (kept or reader.value(COUNTS) or "0 0 0 0 0").split())
    unresolvable = reader.value("SELECT problem FROM unresolvable LIMIT 1")
    clones = unindexed_clones(reader)
    return Statistics(
        files=files,
        symbols=symbols,
        edges=edges,
        languages=tally("language", "language != '' AND skipped = ''"),
        skipped=tally("skipped", "skipped != ''"),
        imports=imports,
        unresolved_imports=unresolved,
        warning=" ".join(filter(None, [reader.meta("partial"), reader.meta("warning"), unresolvable, clones])),
    )
