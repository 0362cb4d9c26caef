"""Puts one file's row, symbols and search entries into the index, or takes them out. Edges are the linker's."""

import sqlite3
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from store.code.db.cache import read_meta, write_meta
from store.code.db.contents import Contents, unpack_words
from store.code.db.facts_cache import FactsCache
from store.code.db.schema import UNPARSED, pack_parameters
from store.code.index.lookups import Lookups
from store.code.languages.frameworks import nextjs
from store.code.model.facts import Facts
from store.code.model.graph import Definition
from store.code.model.languages import FOLDER_STEMS, is_test
from store.code.model.words import terms

ADD_TO_FILE_SEARCH = "INSERT INTO file_search(file_search, rowid, path, body) VALUES (?, ?, ?, ?)"
ADD_TO_SYMBOL_SEARCH = "INSERT INTO symbol_search(symbol_search, rowid, name, owner, doc) VALUES (?, ?, ?, ?, ?)"
DELETE = "delete"
"""As the first value, this makes those statements remove a row."""


class FileRow(NamedTuple):
    id: int
    language: str
    digest: str
    stamp: str
    skipped: str

    @property
    def has_facts(self) -> bool:
        return bool(self.language) and not self.skipped and self.stamp != UNPARSED


class FileWriter:
    def __init__(self, connection: sqlite3.Connection, facts_cache: FactsCache) -> None:
        self._connection = connection
        self._facts_cache = facts_cache
        query = "SELECT path, id, language, digest, stamp, skipped FROM files"
        self.files = {row[0]: FileRow._make(row[1:]) for row in connection.execute(query)}
        self.lookups = Lookups(connection)
        """It holds for as long as `files` does."""
        self._paths: frozenset[str] | None = None
        # Ids are never used twice: until it is linked again, an edge to a removed symbol must lead nowhere.
        self._last_symbol: int = read_meta(connection, "last_symbol") or 0
        self._last_file: int = read_meta(connection, "last_file") or 0
        # Held until the commit: any other statement between two of them makes SQLite write out a search segment.
        self._file_entries: list[tuple[object, ...]] = []
        self._symbol_entries: list[tuple[object, ...]] = []

    @property
    def paths(self) -> frozenset[str]:
        """Gives the same object until a file comes or goes, so that what is derived from it can be kept."""
        if self._paths is None:
            self._paths = frozenset(self.files)
        return self._paths

    def facts(self, path: str) -> Facts | None:
        row = self.files.get(path)
        facts = self._facts_cache.facts(row.digest, row.language) if row and row.has_facts else None
        return nextjs.with_routes(path, facts, self.files) if facts and nextjs.may_be_routed(path) else facts

    def reroute(self, path: str) -> list[FileRow]:
        """Writes the symbols again whose routes depend on a file that has just come or gone, and lists their files."""
        folder = nextjs.marked_folder(path)
        below = [each for each in self.files if each.startswith(folder)] if folder is not None else []
        pages = {each: facts for each in below if nextjs.may_be_routed(each) and (facts := self.facts(each))}
        for page, facts in pages.items():
            self._put_symbols(page, self.files[page].id, facts.definitions)
        return [self.files[page] for page in pages]

    def restamp(self, path: str, stamp: str) -> None:
        row = self.files[path]
        if row.stamp != stamp:
            self._connection.execute("UPDATE files SET stamp = ? WHERE id = ?", (stamp, row.id))
            self.files[path] = row._replace(stamp=stamp)

    def put(self, path: str, digest: str, stamp: str, contents: Contents, language: str) -> None:
        old = self.files.get(path)
        has_words = old and old.stamp == UNPARSED and old.digest == digest
        if not old:
            self._last_file += 1
            self._paths = None
        elif not has_words:
            self._unsearch(path, old)
        stamp = UNPARSED if contents.awaits_parsing(language) else stamp
        row = FileRow(old.id if old else self._last_file, language, digest, stamp, contents.skipped)
        self.files[path] = row
        self._connection.execute(
            "INSERT INTO files(id, language, digest, stamp, skipped, path, name, is_test, lines)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT(id) DO UPDATE SET digest = excluded.digest,"
            " language = excluded.language, stamp = excluded.stamp, skipped = excluded.skipped, lines = excluded.lines",
            (*row, path, path.rpartition("/")[2], is_test(path), contents.lines),
        )
        if not has_words:
            self._file_entries.append((None, row.id, _words(path), unpack_words(contents.words)))
        if nextjs.may_be_routed(path) and (facts := self.facts(path)):
            self._put_symbols(path, row.id, facts.definitions)
        elif row.has_facts:
            self._put_symbols(path, row.id, self._facts_cache.definitions(digest, row.language))
        elif old and old.has_facts:
            self._put_symbols(path, row.id, ())

    def remove(self, path: str) -> None:
        row = self.files.pop(path)
        self._paths = None
        self._unsearch(path, row)
        self._put_symbols(path, row.id, ())
        self._connection.execute("DELETE FROM files WHERE id = ?", (row.id,))

    def supersede(self, path: str) -> None:
        """Notes what a path holds now, before it is put or removed."""
        row = self.files.get(path)
        self._connection.execute(
            "INSERT INTO superseded VALUES (?, ?, ?)", (path, time.time(), row.digest if row else "")
        )

    def commit(self) -> None:
        self._facts_cache.save()
        self._connection.executemany(ADD_TO_FILE_SEARCH, self._file_entries)
        self._connection.executemany(ADD_TO_SYMBOL_SEARCH, self._symbol_entries)
        self._file_entries.clear()
        self._symbol_entries.clear()
        write_meta(self._connection, "last_symbol", self._last_symbol)
        write_meta(self._connection, "last_file", self._last_file)
        self._connection.commit()

    def _unsearch(self, path: str, row: FileRow) -> None:
        words = self._facts_cache.words(row.digest, row.language) if row.digest else ""
        self._file_entries.append((DELETE, row.id, _words(path), words))

    def _put_symbols(self, path: str, file_id: int, definitions: Sequence[Definition]) -> None:
        """Writes a file's symbols.

        A symbol keeps its id and rank for as long as it keeps its key, so edges to it outlive an edit.
        """
        query = "SELECT key, id, rank, name, doc FROM symbols WHERE file_id = ? ORDER BY id"
        old = {key: rest for key, *rest in self._connection.execute(query, (file_id,))}
        place = "" if is_test(path) else _words(path.rpartition(".")[0])  # Tests are many, and seldom sought.
        ids: list[int] = []
        rows = []
        for d in definitions:
            symbol_id, rank, *searched = old.pop(d.key, None) or (self._new_symbol_id(), 0.0)
            ids.append(symbol_id)
            name = d.name or module_name(path)
            rows.append((
                symbol_id, file_id, name, d.key, d.kind, d.line, d.start_line, d.end_line, d.signature, d.doc,
                ids[d.parent] if d.parent >= 0 else None, int(d.exported), pack_parameters(d.parameters),
                "\n".join(d.decorators), rank, int(d.is_test),
            ))  # fmt: skip
            if searched != [name, d.doc]:
                if searched:
                    self._search_symbol(DELETE, symbol_id, d.key, place, *searched)
                self._search_symbol(None, symbol_id, d.key, place, name, d.doc)
        for key, (symbol_id, _, name, doc) in old.items():
            self._search_symbol(DELETE, symbol_id, key, place, name, doc)
        self._connection.execute("DELETE FROM symbols WHERE file_id = ?", (file_id,))
        self._connection.executemany(
            "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows
        )

    def _search_symbol(self, command: str | None, symbol_id: int, key: str, place: str, name: str, doc: str) -> None:
        owner = f"{_name_words(key.rpartition('.')[0])} {place}"
        self._symbol_entries.append((command, symbol_id, _name_words(name), owner, _words(doc)))

    def _new_symbol_id(self) -> int:
        self._last_symbol += 1
        return self._last_symbol


def _words(text: str) -> str:
    return " ".join(terms(text)) if text else ""


_name_words = lru_cache(maxsize=4096)(_words)


def module_name(path: str) -> str:
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    return folder.rpartition("/")[2] or stem if stem in FOLDER_STEMS else stem
