"""What an index holds, in counts."""

from typing import NamedTuple

from store.code.index.schema import KIND_CODES
from store.code.reader import IndexReader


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

    def count(rows: str) -> int:
        return reader.value(f"SELECT count(*) FROM {rows}") or 0

    imports = "SELECT DISTINCT file_id, line FROM {} WHERE kind = " + str(KIND_CODES["imports"])
    resolved, unresolved = imports.format("edges"), imports.format("loose")
    unresolvable = reader.value("SELECT problem FROM unresolvable LIMIT 1")
    return Statistics(
        files=count("files"),
        symbols=count("symbols"),
        edges=count("edges"),
        languages=tally("language", "language != '' AND skipped = ''"),
        skipped=tally("skipped", "skipped != ''"),
        imports=count(f"({resolved} UNION {unresolved})"),
        unresolved_imports=count(f"({unresolved})"),
        warning=" ".join(filter(None, [reader.meta("partial"), reader.meta("warning"), unresolvable])),
    )
