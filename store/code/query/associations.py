"""Finds what ties files together in the index: links, shared commits, folders and words.

The ranker asks these inside a hook, so each is one statement whose work is bounded however large the project is.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from store.code.db.schema import EDGE_KINDS
from store.code.model.graph import FileProfile, LinkedSymbol, folder_range, plain_key
from store.code.model.words import any_of

FOLDER_SCAN = 1500
"""Paths looked at to find a folder's own files among those of its subfolders."""
COMMITS_PER_FILE = 120
FEW_BEARERS = 8


class IndexAssociations:
    """Answers the questions of `Associations` with SQL."""

    def __init__(self, rows: Callable[..., list[Any]]) -> None:
        self._rows = rows

    def file_count(self) -> int:
        return self._count("SELECT 1 FROM files")

    def profiles(self, paths: Iterable[str]) -> dict[str, FileProfile]:
        rows = self._rows(
            "SELECT f.path, f.language, f.is_test, f.lines, f.rank, ifnull(c.commits, 0), ifnull(c.heat, 0)"
            " FROM json_each(?) wanted CROSS JOIN files f ON f.path = wanted.value"
            " LEFT JOIN churn c ON c.path = f.path WHERE f.skipped = '' AND f.lines > 0",
            json.dumps(list(paths)),
        )
        return {row[0]: FileProfile(row[1], row[2] == 1, *row[3:]) for row in rows}

    def source_paths(self, limit: int) -> list[str]:
        if self._count("SELECT 1 FROM files LIMIT ?", limit + 1) > limit:
            return []
        return [
            path for (path,) in self._rows("SELECT path FROM files WHERE language != '' AND NOT is_test ORDER BY 1")
        ]

    def paths_named(self, name: str) -> list[str]:
        return sorted(path for (path,) in self._rows("SELECT path FROM files WHERE name = ?", name))

    def paths_by_name(self, names: Iterable[str]) -> dict[str, list[str]]:
        query = "SELECT f.name, f.path FROM json_each(?) wanted CROSS JOIN files f ON f.name = wanted.value"
        found: dict[str, list[str]] = {}
        for name, path in sorted(self._rows(query, json.dumps(list(names)))):
            found.setdefault(name, []).append(path)
        return found

    def modules_ending(self, parts: Sequence[str]) -> list[str]:
        name, ending = parts[-1], "/" + "/".join(parts)
        rows = self._rows(
            "SELECT path FROM files WHERE name > ? AND name < ? AND language != ''", name + ".", name + "/"
        )
        return sorted(path for (path,) in rows if f"/{path}".rpartition(".")[0].endswith(ending))

    def used_files(self, path: str, limit: int) -> dict[str, int]:
        return self._linked("target_id", "file_id", path, limit)

    def using_files(self, path: str, limit: int) -> dict[str, int]:
        return self._linked("file_id", "target_id", path, limit)

    def used_symbols(self, path: str, start: int, end: int, limit: int) -> list[LinkedSymbol]:
        return self._linked_symbols(
            "SELECT target_id far, source_id near, max(kind) kind, max(resolved) resolved FROM"
            " (SELECT * FROM edges WHERE file_id = (SELECT id FROM files WHERE path = ?) AND line BETWEEN ? AND ?"
            " LIMIT ?) GROUP BY far, near",
            path,
            (path, start, end, limit),
        )

    def guessed_symbols(self, path: str, start: int, end: int, limit: int) -> list[tuple[LinkedSymbol, int]]:
        rows = self._rows(
            "WITH used AS MATERIALIZED (SELECT name, source_id, max(kind) kind, (SELECT count(*) FROM"
            " (SELECT 1 FROM symbols WHERE symbols.name = loose.name LIMIT ?5 + 1)) bearers FROM loose"
            " WHERE file_id = (SELECT id FROM files WHERE path = ?1) AND line BETWEEN ?2 AND ?3"
            " GROUP BY name, source_id LIMIT ?4)"
            " SELECT f.path, s.key, s.line, used.kind, used.source_id, bearers FROM used"
            " CROSS JOIN symbols s USING (name) CROSS JOIN files f ON f.id = s.file_id"
            " WHERE bearers <= ?5 AND f.path != ?1 AND NOT (f.is_test OR s.in_test) AND s.key != ''"
            " ORDER BY f.path, s.line",
            *(path, start, end, limit, FEW_BEARERS),
        )
        return [
            (LinkedSymbol(far, plain_key(key), line, EDGE_KINDS[kind], False, near), bearers)
            for far, key, line, kind, near, bearers in rows
        ]

    def using_symbols(self, path: str, symbol_id: int, limit: int) -> list[LinkedSymbol]:
        return self._linked_symbols(
            "SELECT DISTINCT source_id far, target_id near, kind, resolved FROM edges WHERE target_id = ? LIMIT ?",
            path,
            (symbol_id, limit),
        )

    def in_folder(self, folder: str, limit: int) -> list[str]:
        low, high = folder_range(folder)
        rows = self._rows(
            "SELECT path FROM (SELECT path FROM files WHERE path > ? AND path < ? LIMIT ?) LEFT JOIN churn USING (path)"
            " WHERE instr(substr(path, ?), '/') = 0 ORDER BY commits DESC, path LIMIT ?",
            *(low, high, FOLDER_SCAN, len(low) + 1, limit),
        )
        return [path for (path,) in rows]

    def changed_with(self, path: str, limit: int) -> list[tuple[str, int, float]]:
        return self._rows(
            "SELECT other.path, count(*), round(sum(1.0 / (c.size - 1)), 6) strength"
            " FROM (SELECT commit_id FROM commit_files WHERE path = ?1 ORDER BY commit_id DESC LIMIT ?2) own"
            " CROSS JOIN commits c ON c.id = own.commit_id CROSS JOIN commit_files other ON other.commit_id = c.id"
            " WHERE other.path != ?1 GROUP BY other.path ORDER BY strength DESC, other.path LIMIT ?3",
            *(path, COMMITS_PER_FILE, limit),
        )

    def changed_for(self, terms: Sequence[str], commits: int) -> list[tuple[str, float, int]]:
        if not terms:
            return []
        return self._rows(
            "SELECT path, score, size FROM"
            " (SELECT rowid id, -bm25(commit_text) score FROM commit_text(?) ORDER BY score DESC LIMIT ?) hit"
            " CROSS JOIN commits USING (id) CROSS JOIN commit_files ON commit_id = id",
            *(any_of(list(terms)), commits),
        )

    def changed_lately(self, commits: int) -> list[tuple[str, int, int]]:
        query = "SELECT path, age, size FROM commits CROSS JOIN commit_files ON commit_id = id WHERE age < ?"
        return sorted(self._rows(query, commits))

    def count_named(self, name: str, limit: int) -> int:
        return self._count("SELECT 1 FROM symbols WHERE name = ? LIMIT ?", name, limit)

    def count_with(self, term: str, limit: int) -> int:
        return self._count("SELECT 1 FROM file_search(?) LIMIT ?", any_of([term]), limit)

    def files_with(self, term: str, limit: int) -> dict[str, float]:
        query = (
            "SELECT f.path, -bm25(file_search, 3, 1) FROM file_search(?)"
            " CROSS JOIN files f ON f.id = file_search.rowid LIMIT ?"
        )
        return dict(self._rows(query, any_of([term]), limit))

    def tests_with(self, term: str, limit: int) -> dict[str, float]:
        query = (
            "SELECT f.path, -bm25(file_search, 3, 1) FROM file_search(?)"
            " CROSS JOIN files f ON f.id = file_search.rowid WHERE f.is_test AND f.language != '' LIMIT ?"
        )
        return dict(self._rows(query, any_of([term]), limit))

    def count_tests(self, limit: int) -> int:
        return self._count("SELECT 1 FROM files WHERE is_test AND language != '' AND lines > 0 LIMIT ?", limit)

    def test_paths(self, under: str, limit: int) -> list[str]:
        query = (
            "SELECT path FROM files WHERE path > ? AND path < ? AND is_test AND language != '' AND lines > 0"
            " ORDER BY path LIMIT ?"
        )
        return [path for (path,) in self._rows(query, *folder_range(under), limit)]

    def paths_with(self, term: str, limit: int) -> list[str]:
        query = "SELECT f.path FROM file_search(?) hit CROSS JOIN files f ON f.id = hit.rowid LIMIT ?"
        return [path for (path,) in self._rows(query, f"path: {any_of([term])}", limit)]

    def _count(self, query: str, *values: object) -> int:
        return next((count for (count,) in self._rows(f"SELECT count(*) FROM ({query})", *values)), 0)

    def _linked(self, far: str, near: str, path: str, limit: int) -> dict[str, int]:
        query = (
            f"SELECT f.path, l.weight FROM links l CROSS JOIN files f ON f.id = l.{far}"
            f" WHERE l.{near} = (SELECT id FROM files WHERE path = ?) ORDER BY l.weight DESC, f.path LIMIT ?"
        )
        return dict(self._rows(query, path, limit))

    def _linked_symbols(self, edges: str, path: str, values: tuple[object, ...]) -> list[LinkedSymbol]:
        query = (
            f"SELECT f.path, s.key, s.line, e.kind, e.resolved, e.near FROM ({edges}) e"
            " CROSS JOIN symbols s ON s.id = e.far CROSS JOIN files f ON f.id = s.file_id WHERE f.path != ?"
            " ORDER BY f.path, s.line"
        )
        return [
            LinkedSymbol(far, plain_key(key), line, EDGE_KINDS[kind], resolved == 1, near)
            for far, key, line, kind, resolved, near in self._rows(query, *values, path)
        ]
