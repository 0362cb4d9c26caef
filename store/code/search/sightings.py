"""Finds the places that spell a symbol's name where the graph has no edge, and that may be uses of it.

They are unresolved uses, strings, templates, settings, and source that was not parsed. Each earns points for what ties
it to this symbol and not to a namesake. The points are a judgement; docs/evaluation.md says how often it is right.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from store.code.languages.registry import parse
from store.code.model.graph import CALLABLE, Arguments, Edge, File, Symbol
from store.code.model.languages import family_of, language_of, may_be_script, row_of
from store.code.model.lexing import LexedText
from store.code.model.words import IDENTIFIER, identifier_terms
from store.code.query.reader import IndexReader
from store.code.query.skipped import SkippedSources
from store.code.query.worktree import read_text
from store.code.search.name_forms import Form, Occurrence, Subject, form_of, occurrences
from store.code.search.roles import role_of

LIKELY = 2
"""The points from which a place is worth showing unasked."""
FEW_FILES = 8
"""A plain word that no more files hold is as telling as a compound name."""
FEW_BEARERS = 3
MAX_UNRESOLVED = 300
MAX_PER_FILE = 40
MAX_PLACES = 30


class Effort(NamedTuple):
    files: int
    skipped_bytes: int


QUICK, THOROUGH = Effort(16, 1 << 20), Effort(300, 32 << 20)
"""Where a verdict rests on finding nothing, the search is thorough."""


class Sighting(NamedTuple):
    path: str
    line: int
    form: Form
    points: int
    is_test: bool
    arguments: Arguments | None = None
    user: Symbol | None = None
    """The definition around it, in a file that has some."""


class Sightings(NamedTuple):
    places: list[Sighting]
    """The likeliest come first."""
    total: int
    unsearched: int
    """The files that may spell the name and were not read."""

    @property
    def likely(self) -> list[Sighting]:
        return [each for each in self.places if each.points >= LIKELY]


NOTHING = Sightings([], 0, 0)


def sightings(
    reader: IndexReader,
    symbol: Symbol,
    effort: Effort = QUICK,
    known: Iterable[Edge] | None = None,
    fits: Callable[[Arguments], bool] = lambda _: True,
) -> Sightings:
    """Searches for one symbol. `known` are the uses that the caller shows anyway, by default the stored ones."""
    is_local = symbol.kind == "function" and "." in symbol.key and _is_inside_function(reader, symbol)
    if symbol.kind in ("route", "endpoint") or is_local or not re.fullmatch(r"[$#]?\w+[?!]?", symbol.name):
        return NOTHING
    edges = reader.incoming(symbol) if known is None else known
    return _Search(reader, symbol, {(edge.symbol.file_path, edge.line) for edge in edges}, fits).run(effort)


def _is_inside_function(reader: IndexReader, symbol: Symbol) -> bool:
    return any(each.kind in CALLABLE for each in reader.symbols_by_id([symbol.parent_id or 0]))


class _Search:
    def __init__(
        self, reader: IndexReader, symbol: Symbol, known: set[tuple[str, int]], fits: Callable[[Arguments], bool]
    ) -> None:
        self._reader, self._symbol, self._known, self._fits = reader, symbol, known, fits
        self._subject, self._family = Subject.of(symbol), self._family_of(symbol.file_path)
        self._holders = {symbol.file_path, *self._holding(symbol.name)}
        self._near = {symbol.file_path, *self._holding(self._subject.home)}
        self._is_rare = symbol.kind != "module" and (self._subject.is_compound or len(self._holders) <= FEW_FILES)
        self._is_rare = self._is_rare and reader.associations.count_named(symbol.name, FEW_BEARERS + 1) <= FEW_BEARERS
        self._is_private = symbol.signature.startswith(row_of(language_of(symbol.file_path)).conventions.private_marks)
        self._loose: dict[str, dict[int, Edge]] = {}

    def run(self, effort: Effort) -> Sightings:
        reader, symbol = self._reader, self._symbol
        loose = [] if symbol.kind == "module" else reader.loose_uses(symbol.name, MAX_UNRESOLVED)
        for edge in (each for each in loose if self._family_of(each.symbol.file_path) == self._family):
            self._loose.setdefault(edge.symbol.file_path, {})[edge.line] = edge
        files = self._candidates(effort.files)
        skipped = SkippedSources(reader, effort.skipped_bytes)
        texts = [(file, read_text(reader.project, file.path) or "") for file in files]
        texts += skipped.spelling(symbol.name, symbol.file_path)
        found = {(each.path, each.line): each for each in self._unresolved_in(self._loose, None)}
        for file, text in texts:
            found |= {(each.path, each.line): each for each in sorted(self._in(file, text), key=lambda s: s.points)}
        places = [each for each in found.values() if each.points >= 0 and self._is_elsewhere(each)]
        places.sort(key=lambda each: (each.points < LIKELY, each.is_test, -each.points, each.path, each.line))
        beyond = max(0, reader.loose_count(symbol.name) - MAX_UNRESOLVED) if len(loose) == MAX_UNRESOLVED else 0
        unread = len(self._holders) + skipped.unread(symbol.file_path)
        return Sightings(list(map(self._with_user, places[:MAX_PLACES])), len(places) + beyond, unread)

    def _family_of(self, path: str) -> str:
        script = self._reader.file(path) if may_be_script(path) else None
        return family_of(script.language if script else language_of(path))

    def _holding(self, name: str) -> set[str]:
        terms = [term for word in re.findall(IDENTIFIER, name)[-1:] for term in identifier_terms(word)[-1:]]
        return set(self._reader.holding(terms[0])) if terms else set()

    def _candidates(self, limit: int) -> list[File]:
        """Takes the most promising files out of the holders, and leaves there those that go unread."""
        linked = {path for path, _ in self._known}

        def order(path: str) -> tuple[bool, bool, bool, bool, str]:
            return path not in self._near, path not in self._loose, bool(language_of(path)), path in linked, path

        files: list[File] = []
        for path in sorted(self._holders, key=order):
            if len(files) == limit:
                break
            self._holders.remove(path)
            if (file := self._reader.file(path)) and role_of(file) != "docs":
                files.append(file)
        return files

    def _is_elsewhere(self, place: Sighting) -> bool:
        """Leaves out a known use, the symbol's own source, and production code where the symbol is a test's."""
        symbol = self._symbol
        is_inside = place.path == symbol.file_path and symbol.start_line <= place.line <= symbol.end_line
        is_barred = symbol.is_test and not place.is_test and place.form == "code"
        return not (is_inside or is_barred or (place.path, place.line) in self._known)

    def _unresolved_in(self, paths: Iterable[str], found: Occurrence | None) -> Iterator[Sighting]:
        for path in paths:
            edges = self._loose[path]
            for edge in [edges[found.line]] if found else edges.values():
                is_misfit = edge.arguments is not None and not self._fits(edge.arguments)
                points = max(0, self._points(path, "code", found) - 2 * is_misfit)
                yield Sighting(path, edge.line, "code", points, edge.symbol.is_test, edge.arguments, edge.symbol)

    def _in(self, file: File, text: str) -> Iterator[Sighting]:
        path, source, loose = file.path, LexedText(text, file.language), self._loose.get(file.path, {})
        is_kin = family_of(file.language) == self._family
        is_foreign = False  # The file takes the bare name from a library.
        for _, found in zip(range(MAX_PER_FILE), occurrences(source, self._symbol.name), strict=False):
            if found.line in loose:
                yield from self._unresolved_in([path], found)
            elif (path, found.line) not in self._known:
                is_foreign = is_foreign or (found.is_imported and not file.skipped and self._is_new(path, found.line))
                form = form_of(self._subject, source, path, found)
                if form == "code" and not (is_kin and self._is_unseen_code(file, source, found, is_foreign)):
                    continue
                if form and self._is_new(path, found.line):
                    points = self._points(path, form, found) - 2 * (file.skipped == "minified")
                    yield Sighting(path, found.line, form, points, file.is_test)

    def _is_unseen_code(self, file: File, source: LexedText, found: Occurrence, is_foreign: bool) -> bool:
        """Says whether code that left neither an edge nor an unresolved use may still be a use.

        The resolver took it for a local's or a library's, or never saw it: in a macro, or behind a syntax error.
        """
        if file.skipped:
            return True
        if not self._is_rare or (is_foreign and not found.is_accessed):
            return False
        if not self._subject.is_compound:
            return parse(file.language, source.text.encode(errors="replace")).root_node.has_error
        return self._subject.is_member or not found.is_accessed or found.follows(self._subject.home)

    def _is_new(self, path: str, line: int) -> bool:
        """Says whether the graph knows of no definition of the name on this line, and of no use that leads to one."""
        name = self._symbol.name
        if not self._family_of(path):
            return True
        if any(edge.symbol.name == name for edge in self._reader.uses_in(path, line, line)):
            return False
        return not any(each.name == name and each.line == line for each in self._reader.symbols_in(path, line, line))

    def _points(self, path: str, form: Form, found: Occurrence | None) -> int:
        subject = self._subject
        points = 2 * self._is_rare + (path in self._near)
        if form == "code" and self._is_private and path != self._symbol.file_path:
            return 0
        if found is None:
            return points
        if found.follows(subject.home):
            return points + 2
        if form == "code":
            return points - (found.is_accessed and not subject.is_member)
        if form == "string":
            return points + found.is_looked_up
        is_code_like = subject.is_compound or found.is_accessed or found.is_called or not found.after.strip("\"', ")
        return points if is_code_like else points - 2

    def _with_user(self, place: Sighting) -> Sighting:
        around = [] if place.user else self._reader.symbols_in(place.path, place.line, place.line)
        return place._replace(user=around[-1]) if around else place
