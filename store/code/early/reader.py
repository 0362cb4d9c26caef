"""Reads a project whose first index is not whole, and notes whatever an answer may lack for that.

Each question about symbols or edges first has the overlay fill in what it rests on. Any other SQL on those tables
counts as a lack, so a query that this module does not know can never pass for complete.
"""

import re
import sqlite3
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal, NamedTuple

from store.code.db.facts_cache import LostContentsError
from store.code.early.overlay import UNSPELLED, Overlay, UnfinishedError
from store.code.languages.frameworks.table import IMPLIED_METHODS
from store.code.model.accessors import BUILDER_METHODS, accessors_of, fields_behind, has_builder
from store.code.model.facts import Facts, Use
from store.code.model.graph import CALLABLE, Edge, EdgeKind, File, Parameter, Symbol
from store.code.model.implied import occasion
from store.code.model.languages import CONSTRUCTORS, family_of, language_of, row_of
from store.code.query.associations import IndexAssociations
from store.code.query.reader import LAST_LINE, IndexReader
from store.code.resolution.carriers import WHOLE_MODULE, Sought

SHARE = 0.75
"""One question may take this share of the time that is left, so that a common name does not starve the later ones."""
POLL_SECONDS = 0.05
_GRAPH_TABLES = re.compile(r"\b(?:symbols|edges|loose|links|symbol_search)\b")
_SHARED_TABLES = re.compile(r"\b(?:\w+_search|commits|commit_\w+|churn|history_head|superseded)\b")


class Lack(NamedTuple):
    kind: Literal["uses", "definitions", "contents", "part", "ranks", "anything"]
    subject: str = ""
    """The name that may have more uses or definitions, the file whose contents are unread, or a part of the answer."""


class EarlyReader(IndexReader):
    """Answers from an overlay for some seconds, and after that from what the overlay holds by then."""

    def __init__(self, overlay: Overlay, shared: IndexReader, seconds: float) -> None:
        super().__init__(shared.project)
        self.lacks: dict[Lack, None] = {}
        self._overlay = overlay
        self._shared = shared
        self._known = _PrivateReader(shared, overlay.catalogue.connection)
        self._end = time.monotonic() + seconds
        self._served: dict[Hashable, bool] = {}
        self._part = ""
        self._has_words = False

    def stop(self) -> None:
        """Makes all further questions do with what is known."""
        self._end = 0

    @contextmanager
    def for_part(self, part: str) -> Iterator[None]:
        outer, self._part = self._part, part
        try:
            yield
        finally:
            self._part = outer

    def is_ranked(self) -> bool:
        self._lack(Lack("ranks"))
        return False

    def meta(self, key: str) -> Any:
        if key == "partial":
            return self._overlay.catalogue.partial
        return (self._shared.meta(key) or "checking 0 0") if key == "progress" else None

    def rows(self, query: str, *values: object) -> list[Any]:
        is_shared = _SHARED_TABLES.search(query)
        if _GRAPH_TABLES.search(query) or (is_shared and not self._wait_for_words()):
            self._lack(Lack("anything"))
        return (self._shared if is_shared else self._known).rows(query, *values)

    @property
    def associations(self) -> IndexAssociations:
        return _Associations(self)

    def file(self, path: str) -> File | None:
        self._need(Lack("contents", path), "role", partial(self._overlay.settle_role, path))
        return self._known.file(path)

    def holding(self, term: str) -> list[str]:
        return self._overlay.catalogue.holding(term)

    def holding_both(self, rare: list[str], common: list[str], is_wanted: Callable[[str], bool]) -> set[str]:
        catalogue = self._overlay.catalogue
        wanted = set(filter(is_wanted, catalogue.files))
        among = {path for term in rare for path in catalogue.holding(term, wanted)}
        return {path for term in set(common) for path in catalogue.holding(term, among)}

    def possible_users(self, path: str) -> list[str]:
        files, family = self._overlay.catalogue.files, family_of(self._overlay.catalogue.files[path].language)
        return sorted(other for other, file in files.items() if file.language and family_of(file.language) == family)

    def symbol(self, path: str, key: str) -> Symbol | None:
        self._load(path)
        return self._known.symbol(path, key)

    def symbols_keyed(self, path: str, key: str) -> list[Symbol]:
        self._load(path)
        return self._known.symbols_keyed(path, key)

    def symbols_in(self, path: str, start: int = 1, end: int | None = None) -> list[Symbol]:
        self._load(path)
        return self._known.symbols_in(path, start, end)

    def facts_of(self, path: str, digest: str) -> Facts | None:
        self._load(path)
        return super().facts_of(path, digest)

    def symbols_by_id(self, ids: Iterable[int]) -> list[Symbol]:
        return self._known.symbols_by_id(ids)

    def parameters(self, symbol: Symbol) -> tuple[Parameter, ...] | None:
        return self._known.parameters(symbol)

    def decorators(self, symbol: Symbol) -> list[str]:
        return self._known.decorators(symbol)

    def select_named(self, name: str, condition: str, *values: object) -> list[Symbol]:
        self._define(name)
        return self._known.select_named(name, condition, *values)

    def defining(self, name: str) -> list[str]:
        self._define(name)
        return self._known.defining(name)

    def incoming(self, symbol: Symbol, kinds: Collection[EdgeKind] = (), limit: int = -1) -> list[Edge]:
        owner = symbol.local_name.split(".")[-2:-1]
        is_constructor = owner and symbol.kind in CALLABLE and symbol.name in (*CONSTRUCTORS, *owner)
        self._link_users(Sought(owner[0], with_heirs=True) if is_constructor else Sought(symbol.name))
        for name in self._accessor_names(symbol):
            self._need(Lack("uses", symbol.name), Sought(name), partial(self._overlay.link_users, Sought(name)))
        if (is_constructor or symbol.kind == "class") and (not kinds or "calls" in kinds):
            self._link_nameless_constructions(symbol)
        if _is_reached_unspelled(symbol) and set(kinds) != {"overrides"}:
            self._lack(Lack("uses", symbol.name))
        return self._known.incoming(symbol, kinds, limit)

    def outgoing(self, symbol: Symbol, kinds: Collection[EdgeKind] = ()) -> list[Edge]:
        def is_wanted(facts: Facts, use: Use) -> bool:
            return facts.definitions[use.source].key == symbol.key and (not kinds or use.kind in kinds)

        self._link(symbol.file_path, (symbol.key, *kinds), is_wanted)
        return self._known.outgoing(symbol, kinds)

    def uses_in(self, path: str, start: int = 1, end: int | None = None) -> list[Edge]:
        self._link(path, (start, end), lambda _, use: start <= use.line <= (end or LAST_LINE))
        return self._known.uses_in(path, start, end)

    def loose_uses(self, name: str, limit: int = -1) -> list[Edge]:
        self._link_users(Sought(name))
        return self._known.loose_uses(name, limit)

    def loose_count(self, name: str) -> int:
        self._link_users(Sought(name))
        return self._known.loose_count(name)

    def with_all_uses(self, path: str) -> IndexReader:
        """Returns a reader that has all the edges which leave a file."""
        self._link(path, "all", lambda _facts, _use: True)
        return self._known

    def _accessor_names(self, symbol: Symbol) -> list[str]:
        """Lists the other names by which Java, Kotlin and Lombok may reach a member."""
        language = language_of(symbol.file_path)
        if language in ("java", "kotlin") and symbol.kind in ("field", "property", "variable"):
            return accessors_of(symbol.name)
        if language == "java" and symbol.kind == "class" and has_builder(self.decorators(symbol)):
            return list(BUILDER_METHODS)
        is_mixed = language == "java" and self._known.rows("SELECT 1 FROM files WHERE language = 'kotlin' LIMIT 1")
        return fields_behind(symbol.name)[1:] if is_mixed else []

    def _load(self, path: str) -> None:
        self._need(Lack("contents", path), (), partial(self._overlay.load, [path]))

    def _define(self, name: str) -> None:
        overlay, lack = self._overlay, Lack("definitions", name)
        self._need(lack, (), lambda: overlay.load({*overlay.catalogue.modules_named(name), *overlay.defining(name)}))

    def _link(self, path: str, selection: Hashable, is_wanted: Callable[[Facts, Use], bool]) -> None:
        self._need(Lack("contents", path), selection, partial(self._overlay.link, path, is_wanted))

    def _link_users(self, sought: Sought) -> None:
        self._need(Lack("uses", sought.name), sought, partial(self._overlay.link_users, sought))

    def _link_nameless_constructions(self, symbol: Symbol) -> None:
        language = language_of(symbol.file_path)
        if pattern := row_of(language).conventions.nameless_construction:
            self._need(Lack("uses", symbol.name), pattern, partial(self._overlay.link_lines, language, pattern))

    def _need(self, lack: Lack, detail: Hashable, request: Callable[[], bool | None]) -> None:
        """Makes a request of the overlay once, and notes the lack if that fails or returns False."""
        if (lack, detail) not in self._served:
            now = time.monotonic()
            self._overlay.deadline = now + SHARE * (self._end - now)
            try:
                self._served[lack, detail] = self._overlay.serve(request) is not False
            except (UnfinishedError, LostContentsError, sqlite3.DatabaseError):
                self._served[lack, detail] = False
        if not self._served[lack, detail]:
            self._lack(lack)

    def _lack(self, lack: Lack) -> None:
        self.lacks[Lack("part", self._part) if self._part else lack] = None

    def _wait_for_words(self) -> bool:
        while not self._has_words:
            self._has_words = self._shared.has_words()
            if self._has_words or time.monotonic() > self._end:
                break
            time.sleep(POLL_SECONDS)
        return self._has_words


def _is_reached_unspelled(symbol: Symbol) -> bool:
    """Says whether a file may use a symbol without spelling any name that leads to it."""
    implied = IMPLIED_METHODS.get(language_of(symbol.file_path), ()) if symbol.kind == "method" else ()
    is_nameless = symbol.name in (*UNSPELLED, WHOLE_MODULE, *implied)
    return is_nameless or symbol.kind in ("module", "namespace", "route", "endpoint") or bool(occasion(symbol))


class _PrivateReader(IndexReader):
    def __init__(self, shared: IndexReader, connection: sqlite3.Connection) -> None:
        super().__init__(shared.project, strict=True)
        self._connection = connection


class _Associations(IndexAssociations):
    def __init__(self, reader: EarlyReader) -> None:
        super().__init__(reader.rows)
        self._reader = reader

    def count_named(self, name: str, limit: int) -> int:
        return len(self._reader.symbols_named(name, limit))

    def used_files(self, path: str, limit: int) -> dict[str, int]:
        return self._reader.with_all_uses(path).associations.used_files(path, limit)
