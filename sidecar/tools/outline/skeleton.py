"""Builds one file's skeleton at each depth. It reads only what a depth needs, since a folder has many files."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from hints.quoting import ELLIPSIS
from sidecar.tools.framework.context import ToolContext
from store.code.analysis.surface import Surface, surface_of
from store.code.model.graph import File, Symbol
from store.code.model.headings import Heading, declared_tests, headings

MAX_DOC = 72
MAX_SIGNATURE = 160
MAX_VALUE = 32
"""A variable with its value, or a field with its type, may have this many characters. A longer one is only named."""
LONG_BODY = 80
"""A function's inner definitions are shown once it has this many lines.

What a shorter function defines inside itself is detail; a longer one is often a module in disguise.
"""
MAX_TITLE = 90
BRIEF_NAMES = 4
NAMED_LEVELS = 2
"""Headings go this deep at the depth of names."""
DATA = ("variable", "field")
BODIES = ("function", "method", "property")
SENTENCE_END = re.compile(r"(?<=[a-z0-9)`'\"]{2})\. (?=[A-Z])")


class Depth(IntEnum):
    """Says how much of a file is shown.

    Callers ask for the last three, and the first two are what a tight budget leaves.
    """

    PATH = 0
    BRIEF = 1
    NAMES = 2
    EXPORTS = 3
    FULL = 4


class SkeletonRow(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    end_line: int
    kind: str
    level: int
    signature: str = ""
    doc: str = ""


class Skeleton(NamedTuple):
    file_path: str
    lines: int
    depth: str
    distance: int
    """This is 0 for what was asked, 1 for what that uses, and so on."""
    doc: str
    imports: list[str]
    exports: list[str]
    symbols: Sequence[SkeletonRow]
    omitted: int
    """Counts the top-level names that the brief form has no room for."""


class SkeletonBuilder:
    """Builds the skeletons of a file, or with `within` of one definition in it."""

    def __init__(self, context: ToolContext, file: File, distance: int = 0, within: Symbol | None = None) -> None:
        self.file = file
        self.distance = distance
        self._call = context
        self._within = within

    def skeleton(self, depth: Depth, *, docs: bool = True) -> Skeleton:
        entries = list(self._entries(depth)) if depth > Depth.PATH else []
        shown = self._most_used(entries) if depth == Depth.BRIEF else entries
        whole = depth >= Depth.EXPORTS and self._is_code and not self._within
        surface = self._surface if whole else Surface([], [])
        return Skeleton(
            self.file.path,
            self.file.lines,
            depth.name.lower(),
            self.distance,
            _first_sentence(self._symbols[0].doc) if whole and docs and self._symbols else "",
            surface.imports if depth == Depth.FULL else [],
            surface.exports,
            shown if docs else [entry._replace(doc="") for entry in shown],
            sum(entry.level == 0 for entry in entries) - len(shown) if depth == Depth.BRIEF else 0,
        )

    @property
    def _is_code(self) -> bool:
        return bool(self.file.language) and not self.file.skipped

    @cached_property
    def _symbols(self) -> list[Symbol]:
        return self._call.code.symbols_in(self.file.path)

    @cached_property
    def _text(self) -> str:
        return self._call.read(self.file.path) or ""

    @cached_property
    def _surface(self) -> Surface:
        return surface_of(self._call.code, self.file, self._text)

    def _entries(self, depth: Depth) -> Iterator[SkeletonRow]:
        if not self._is_code:
            yield from self._sections(headings(self.file.path, self._text), depth)
            return
        tests = declared_tests(self._text) if self.file.is_test and not self._within and depth != Depth.EXPORTS else []
        defined = [_entry(symbol, level, depth) for symbol, level in self._nested(depth)]
        yield from defined
        yield from self._sections([each for each in tests if depth == Depth.FULL or each.kind == "suite"], depth)

    def _nested(self, depth: Depth) -> Iterator[tuple[Symbol, int]]:
        """Yields the symbols that a depth shows, each followed by its members, wherever those are written."""
        members: dict[int | None, list[Symbol]] = {}
        for symbol in self._symbols:
            members.setdefault(symbol.parent_id, []).append(symbol)
        tops = [self._within] if self._within else members.get(self._symbols[0].id, []) if self._symbols else []
        waiting: list[tuple[Symbol, int, bool]] = [(symbol, 0, False) for symbol in reversed(tops)]
        while waiting:
            symbol, level, is_local = waiting.pop()
            if symbol == self._within or self._shows(symbol, depth, is_local):
                yield symbol, level
                inside = members.get(symbol.id, []) if self._opens(symbol) else []
                inside.sort(key=lambda each: each.kind != "field")
                waiting += [(each, level + 1, is_local or symbol.kind in BODIES) for each in reversed(inside)]

    def _opens(self, symbol: Symbol) -> bool:
        is_long = symbol.end_line - symbol.line >= LONG_BODY and not symbol.is_test
        return symbol.kind not in BODIES or is_long or symbol == self._within

    def _shows(self, symbol: Symbol, depth: Depth, is_local: bool) -> bool:
        if symbol.name == "__all__" or (symbol.kind == "field" and symbol.name.startswith("_")):
            return False
        if depth == Depth.FULL:
            return True
        if depth == Depth.EXPORTS:
            return self._surface.offers(symbol, self.file.language)
        return not is_local and symbol.kind != "field" and "#" not in symbol.key

    def _sections(self, found: Sequence[Heading], depth: Depth) -> Iterator[SkeletonRow]:
        path, ends = self.file.path, [self.file.lines] * len(found)
        around: list[int] = []
        for position, heading in enumerate(found):
            while around and found[around[-1]].level >= heading.level:
                ends[around.pop()] = heading.line - 1
            around.append(position)
        for (title, line, level, kind), end in zip(found, ends, strict=True):
            if depth == Depth.FULL or level < NAMED_LEVELS:
                yield SkeletonRow(
                    _clipped(title, MAX_TITLE),
                    f"{path}:{line}",
                    path,
                    line,
                    end if kind == "section" else line,
                    kind,
                    level,
                )

    def _most_used(self, entries: Sequence[SkeletonRow]) -> list[SkeletonRow]:
        ranks = {(symbol.name, symbol.line): symbol.rank for symbol in self._symbols}
        tops = [entry for entry in entries if entry.level == 0]
        best = sorted(tops, key=lambda entry: (entry.kind in DATA, -ranks.get((entry.name, entry.line), 0)))
        return sorted(best[:BRIEF_NAMES], key=lambda entry: entry.line)


def _entry(symbol: Symbol, level: int, depth: Depth) -> SkeletonRow:
    entry = SkeletonRow(
        symbol.name, symbol.qualified_name, symbol.file_path, symbol.line, symbol.end_line, symbol.kind, level
    )
    if depth < Depth.EXPORTS:
        return entry
    if symbol.kind in DATA:
        declared = symbol.signature.partition(" = ")[0].rstrip(",")
        forms = (symbol.signature, declared) if symbol.kind == "variable" else (declared,)
        short = (
            form for form in forms if len(form) <= MAX_VALUE and re.match(rf"[\w ]*\b{re.escape(symbol.name)}", form)
        )
        doc = _first_sentence(symbol.doc) if symbol.kind == "variable" and symbol.exported else ""
        return entry._replace(signature=next(short, symbol.name), doc=doc)
    signature = symbol.signature if symbol.name in symbol.signature else f"{symbol.name} {symbol.signature}".strip()
    return entry._replace(signature=_clipped(signature, MAX_SIGNATURE), doc=_first_sentence(symbol.doc))


def _first_sentence(doc: str) -> str:
    return _clipped(SENTENCE_END.split(doc, 1)[0], MAX_DOC)


def _clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else (text[:limit].rpartition(" ")[0] or text[:limit]) + ELLIPSIS
