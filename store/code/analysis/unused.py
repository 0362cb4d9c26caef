"""Finds the production functions, methods and types that nothing uses.

People delete what this lists, so every doubt spares a symbol: a list that is short and true beats a long one.
"""

from collections import Counter
from typing import NamedTuple

from store.code.analysis.use_reasons import Reason, UseReasons
from store.code.model.graph import Symbol, folder_range
from store.code.model.languages import language_family
from store.code.query.reader import IndexReader
from store.errors import SidecarError

KINDS = "('function', 'method', 'property', 'class', 'interface', 'type')"
"""Not enums: C uses their members without naming them."""
_BY_NAME: tuple[Reason, ...] = ("unresolved uses", "named in text")


class Unused(NamedTuple):
    symbols: list[Symbol]
    spared: dict[str, int]
    """How many others have no use in the graph, by the reason for keeping them."""
    only_named: list[Symbol]
    """Those of the others that are kept only because something spells their name."""
    unsearched: int
    """The skipped source files that may spell a listed name and were not read."""


def unused(reader: IndexReader, under: str = "") -> Unused:
    """Lists the unused symbols below a folder, and counts those that were spared.

    A use from a test is a use. A call from within the symbol itself is not.
    """
    if reader.meta("progress") or reader.value("SELECT 1 FROM unlinked LIMIT 1"):
        raise SidecarError("Until the index is whole, used symbols look unused. Ask again when indexing is done.")
    reasons = UseReasons(reader)
    found: list[Symbol] = []
    only_named: list[Symbol] = []
    spared: Counter[str] = Counter()
    for symbol in _without_users(reader, under):
        is_inside_last = found and found[-1].file_path == symbol.file_path and symbol.line <= found[-1].end_line
        if not is_inside_last:
            if reason := next(reasons.of(symbol), None):
                spared[reason] += 1
                only_named += [symbol] * (reason in _BY_NAME)
            else:
                found.append(symbol)
    families = {language_family(each.file_path): each.file_path for each in found}
    return Unused(found, dict(spared.most_common()), only_named, sum(map(reasons.skipped.unread, families.values())))


def _without_users(reader: IndexReader, under: str) -> list[Symbol]:
    condition = (
        f"(f.path = ? OR f.path > ? AND f.path < ?) AND NOT (f.is_test OR s.in_test) AND s.kind IN {KINDS}"
        " AND NOT EXISTS ("
        "SELECT 1 FROM edges e WHERE e.target_id = s.id"
        " AND NOT (e.file_id = s.file_id AND e.line BETWEEN s.start_line AND s.end_line)) ORDER BY f.path, s.line"
    )
    return reader.select_symbols(condition, under, *folder_range(under))
