"""Finds where control enters a project or folder: scripts, mains, routes, commands, and what outsiders use."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from store.code.analysis.conventions import LAUNCHED_FILES, MAIN_FUNCTIONS, SCRIPT_EXTENSIONS
from store.code.analysis.manifests import declared
from store.code.analysis.use_graph import most_used_first
from store.code.db.schema import KIND_CODES
from store.code.model.graph import CALLABLE, File, Symbol, folder_range
from store.code.model.languages import is_peripheral
from store.code.query.reader import IndexReader

STARTING_FILES = tuple(stem + end for stem in ("main", "server", "app", "cli") for end in SCRIPT_EXTENSIONS)
"""Programs, if nothing else imports them."""
SURFACE_CANDIDATES = 40
"""How many of a folder's highest-ranked symbols have their outside users counted."""

IN_FOLDER = "NOT (f.is_test OR s.in_test) AND f.path > ? AND f.path < ?"
BY_RANK = "ORDER BY s.rank DESC, f.path, s.line LIMIT ?"


class EntryPoint(NamedTuple):
    symbol: Symbol
    reason: str
    """A few words, such as `main`, `route` or `script django-admin`."""


def entry_points(reader: IndexReader, under: str = "", limit: int = 8) -> list[EntryPoint]:
    """Lists the production entry points below a folder.

    Their kinds take turns, so that many routes do not hide the main.
    """
    low, high = folder_range(under)
    named = [EntryPoint(*each) for each in declared(reader, under) if low < each[0].file_path < high]
    sorts = (named, _mains(reader, under), _handlers(reader, under, limit), _surface(reader, under))
    found: dict[int, EntryPoint] = {}
    for entry in chain.from_iterable(zip_longest(*(sorted(sort, key=_is_aside) for sort in sorts))):
        if entry:
            found.setdefault(entry.symbol.id, entry)
    return sorted(found.values(), key=_is_aside)[:limit]


def _is_aside(entry: EntryPoint) -> bool:
    return is_peripheral(entry.symbol.file_path)


def _mains(reader: IndexReader, under: str) -> list[EntryPoint]:
    low, high = folder_range(under)
    named_main = f"s.name IN {MAIN_FUNCTIONS} AND +f.path > ? AND +f.path < ?"
    functions = [each for each in reader.select_symbols(named_main, low, high) if each.kind in CALLABLE]

    def files(names: tuple[str, ...]) -> list[File]:
        return [file for name in names for file in reader.files_named(name) if low < file.path < high]

    launched = files(LAUNCHED_FILES)
    unimported = [file for file in files(STARTING_FILES) if not reader.file_links(file.path)[1]]
    paths = {file.path for file in launched + unimported if not file.is_test} - {each.file_path for each in functions}
    modules = [module for path in sorted(paths) if (module := reader.symbol(path, ""))]
    mains = [each for each in functions + modules if not each.is_test]
    return [EntryPoint(each, "main") for each in sorted(mains, key=most_used_first)]


def _handlers(reader: IndexReader, under: str, limit: int) -> list[EntryPoint]:
    is_command = "s.decorators LIKE '%command%' OR (s.name = 'Command' AND f.path LIKE '%management/commands/%')"
    handlers = reader.select_symbols(
        f"{IN_FOLDER} AND (s.kind IN ('route', 'endpoint') OR {is_command}) {BY_RANK}", *folder_range(under), limit
    )
    return [EntryPoint(each, each.kind if each.kind in ("route", "endpoint") else "command") for each in handlers]


def _surface(reader: IndexReader, under: str) -> Iterator[EntryPoint]:
    if not under.strip("/"):
        return
    query = (
        "SELECT count(DISTINCT f.id) FROM edges e CROSS JOIN files f ON f.id = e.file_id"
        " CROSS JOIN symbols s ON s.id = e.source_id WHERE e.target_id = ? AND e.kind != ? AND e.resolved"
        " AND NOT (f.is_test OR s.in_test) AND f.path NOT BETWEEN ? AND ?"
    )
    counted = [
        (reader.value(query, symbol.id, KIND_CODES["overrides"], *folder_range(under)), symbol)
        for symbol in reader.key_symbols(under, SURFACE_CANDIDATES)
        if symbol.kind != "field"
    ]
    for users, symbol in sorted(counted, key=lambda each: (each[1].kind not in (*CALLABLE, "class"), -each[0])):
        if users:
            yield EntryPoint(symbol, f"used by {users} outside file{'s' * (users != 1)}")
