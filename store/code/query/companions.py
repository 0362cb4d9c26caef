"""Questions about the files around a change: its past commits, its words, and its place in the graph.

A check asks these inside a hook. The work of each is bounded, however large the project is.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from store.code.db.schema import KIND_CODES
from store.code.model.companions import FileActivity, IncomingUse, PastCommit, SymbolSpan

COMMITS = (
    "SELECT age, group_concat(path, char(30)), group_concat(iif(added, path, NULL), char(30)) FROM commits"
    " CROSS JOIN commit_files ON commit_id = id WHERE id IN ({}) GROUP BY id ORDER BY age"
)
INHERITING = f"e.kind IN ({KIND_CODES['inherits']}, {KIND_CODES['overrides']})"
EDGES_PER_SYMBOL = 150
MAX_LACKING = 100


class CompanionQueries:
    def __init__(self, rows: Callable[..., list[Any]]) -> None:
        self._rows = rows

    def commits(self, paths: Iterable[str], each: int, latest: int) -> list[PastCommit]:
        """Lists the last `each` commits of every path and the `latest` of the project, newest first."""
        chosen = (
            "SELECT own.id FROM json_each(?1) wanted CROSS JOIN commits own WHERE own.id IN (SELECT id FROM"
            " commit_files CROSS JOIN commits ON id = commit_id WHERE path = wanted.value ORDER BY age LIMIT ?2)"
            " UNION ALL SELECT id FROM commits WHERE age < ?3"
        )
        return self._commits(chosen, _listed(paths), each, latest)

    def commits_about(self, query: str, limit: int) -> list[PastCommit]:
        """Lists the commits whose subjects best match a full-text query."""
        return self._commits("SELECT rowid FROM commit_text(?) ORDER BY rank LIMIT ?", query, limit) if query else []

    def profiles(self, paths: Iterable[str]) -> dict[str, FileActivity]:
        """Describes those of the paths that exist and are not binary."""
        rows = self._rows(
            "SELECT f.path, f.lines, ifnull(c.commits, 0), ifnull(c.heat, 0), f.skipped = ''"
            " FROM json_each(?) wanted CROSS JOIN files f ON f.path = wanted.value"
            " LEFT JOIN churn c ON c.path = f.path WHERE f.skipped != 'binary'",
            _listed(paths),
        )
        return {path: FileActivity(lines, commits, heat, read == 1) for path, lines, commits, heat, read in rows}

    def matching(self, queries: Iterable[str], limit: int) -> dict[str, list[str]]:
        """Lists the files that match each full-text query, leaving out a query that more than `limit` match."""
        rows = self._rows(
            "SELECT value, (SELECT json_group_array(rowid) FROM (SELECT rowid FROM file_search(wanted.value) LIMIT ?))"
            " FROM json_each(?) wanted",
            *(limit + 1, _listed(queries)),
        )
        found = {query: json.loads(ids) for query, ids in rows if ids.count(",") < limit}
        wanted = _listed({file_id for ids in found.values() for file_id in ids})
        paths = dict(self._rows("SELECT id, path FROM files WHERE id IN (SELECT value FROM json_each(?))", wanted))
        return {query: [paths[file_id] for file_id in ids if file_id in paths] for query, ids in found.items()}

    def best_matching(self, query: str, limit: int) -> dict[str, float]:
        """Lists the files with the best BM25 scores. The cost grows with the matches, so ask for rare terms."""
        best = "SELECT rowid id, -bm25(file_search, 3, 1) score FROM file_search(?) ORDER BY score DESC LIMIT ?"
        statement = f"SELECT path, score FROM ({best}) CROSS JOIN files USING (id)"
        return dict(self._rows(statement, query, limit)) if query else {}

    def counts(self, queries: Iterable[str], limit: int) -> dict[str, int]:
        """Counts the files that match each full-text query, going no further than `limit`."""
        count = "SELECT count(*) FROM (SELECT 1 FROM file_search(wanted.value) LIMIT ?)"
        return dict(self._rows(f"SELECT value, ({count}) FROM json_each(?) wanted", limit, _listed(queries)))

    def namesakes(self, stems: Iterable[str], limit: int) -> list[str]:
        """Lists the files whose base name is one of these stems and any extension, at most `limit` for each."""
        rows = self._rows(
            "SELECT (SELECT json_group_array(path) FROM (SELECT path FROM files"
            " WHERE name > wanted.value || '.' AND name < wanted.value || '/' LIMIT ?)) FROM json_each(?) wanted",
            *(limit + 1, _listed(stems)),
        )
        return [path for (listed,) in rows if len(paths := json.loads(listed)) <= limit for path in paths]

    def lacking(self, names: Iterable[str]) -> list[tuple[str, str]]:
        """Lists, for names that are used and not defined, the files of the modules and classes that lack them."""
        return self._rows(
            "SELECT DISTINCT name, missing_path FROM json_each(?) wanted CROSS JOIN loose ON name = wanted.value"
            " WHERE missing_path IS NOT NULL LIMIT ?",
            *(_listed(names), MAX_LACKING),
        )

    def defining(self, names: Iterable[str], limit: int) -> dict[str, list[str]]:
        """Lists the files that define each name. A name that more than `limit` symbols bear is left out."""
        rows = self._rows(
            "SELECT value, (SELECT json_group_array(path) FROM (SELECT path FROM symbols s CROSS JOIN files f"
            " ON f.id = s.file_id WHERE s.name = wanted.value LIMIT ?)) FROM json_each(?) wanted",
            *(limit + 1, _listed(names)),
        )
        found = {name: json.loads(paths) for name, paths in rows if paths != "[]"}
        return {name: sorted(set(paths)) for name, paths in found.items() if len(paths) <= limit}

    def spans(self, path: str, lines: Sequence[int]) -> list[SymbolSpan]:
        """Lists the symbols that hold any of these lines."""
        rows = self._rows(
            "SELECT id, name, start_line, end_line FROM symbols"
            " WHERE file_id = (SELECT id FROM files WHERE path = ?1) AND key != '' AND end_line >= ?3"
            " AND start_line <= ?4 AND EXISTS (SELECT 1 FROM json_each(?2) WHERE value BETWEEN start_line AND end_line)"
            " ORDER BY end_line - start_line, start_line",
            *(path, _listed(lines), min(lines, default=0), max(lines, default=0)),
        )
        return [SymbolSpan(*row) for row in rows]

    def users(self, spans: Iterable[SymbolSpan]) -> list[IncomingUse]:
        """Lists the files that use these symbols."""
        return [
            IncomingUse(path, span.name, inherits == 1, resolved == 1)
            for span in spans
            for path, inherits, resolved in self._rows(
                f"SELECT DISTINCT f.path, {INHERITING}, e.resolved FROM (SELECT source_id, kind, resolved FROM edges"
                " WHERE target_id = ? LIMIT ?) e"
                " CROSS JOIN symbols s ON s.id = e.source_id CROSS JOIN files f ON f.id = s.file_id",
                *(span.id, EDGES_PER_SYMBOL),
            )
        ]

    def _commits(self, chosen: str, *values: object) -> list[PastCommit]:
        return [
            PastCommit(age, paths.split("\x1e"), added.split("\x1e") if added else [])
            for age, paths, added in self._rows(COMMITS.format(chosen), *values)
        ]


def _listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))
