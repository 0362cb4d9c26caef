"""Finds the places that spell a symbol's name where the graph has no edge, and that may be uses of it.

They are unresolved uses, strings, templates, settings, and source that was not parsed. `sighting_points.py` says how
likely each is.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from store.code.languages.registry import parse
from store.code.model.graph import CALLABLE, Arguments, Edge, File, Symbol
from store.code.model.languages import family_of, language_of, may_be_script, row_of
from store.code.model.lexing import LexedText
from store.code.model.words import MAX_IDENTIFIER
from store.code.query.reader import IndexReader
from store.code.query.skipped import SkippedSources
from store.code.query.worktree import read_text
from store.code.search.name_forms import (
    WITH_COMPONENTS,
    Form,
    Occurrence,
    Subject,
    form_of,
    occurrences,
)
from store.code.search.outside_uses import OutsideUses
from store.code.search.respellings import Respelling, respellings
from store.code.search.roles import role_of
from store.code.search.sighting_points import LIKELY, Scorer

FEW_UNRESOLVED = 6
"""Where types are declared, more unresolved uses of a member's name than this are mostly of a library's namesake."""
MAX_UNRESOLVED = 300
MAX_PER_FILE = 40
MAX_PLACES = 30


class Effort(NamedTuple):
    files: int
    """How many of the files that hold the name are read."""
    skipped_bytes: int
    """How much is read of the source that the index skipped."""
    takes_weak: bool
    """Whether code counts that probably means something else."""


QUICK, THOROUGH = Effort(16, 1 << 20, False), Effort(300, 32 << 20, True)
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
    """The files that may spell the name and were not read to their end."""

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
    if symbol.kind in ("route", "endpoint") or is_local or not re.fullmatch(r"[$#]?\w+[?!=]?", symbol.name):
        return NOTHING
    edges = reader.incoming(symbol) if known is None else known
    return _Search(reader, symbol, {(edge.symbol.file_path, edge.line) for edge in edges}, fits, effort).run()


def _is_inside_function(reader: IndexReader, symbol: Symbol) -> bool:
    return any(each.kind in CALLABLE for each in reader.symbols_by_id([symbol.parent_id or 0]))


class _Search:
    def __init__(
        self,
        reader: IndexReader,
        symbol: Symbol,
        known: set[tuple[str, int]],
        fits: Callable[[Arguments], bool],
        effort: Effort,
    ) -> None:
        self._reader, self._symbol, self._known, self._fits = reader, symbol, known, fits
        self._subject, self._family = Subject.of(symbol), self._family_of(symbol.file_path)
        is_unindexed = len(symbol.name) > MAX_IDENTIFIER and not symbol.is_test  # So any file may spell it.
        self._holders = {symbol.file_path, *(reader.paths() if is_unindexed else reader.may_spell(symbol.name))}
        self._near = {symbol.file_path, *reader.may_spell(self._subject.home)}
        self._scorer = Scorer(reader, symbol, self._family, len(self._holders), self._near)
        self._unresolved: dict[str, dict[int, Edge]] = {}
        self._effort, self._outside = effort, OutsideUses(reader, self._subject)
        self._is_typed = row_of(language_of(symbol.file_path)).calls.exact_overrides and self._subject.is_member
        self._unread = 0

    def run(self) -> Sightings:
        reader, symbol, effort = self._reader, self._symbol, self._effort
        loose = [] if symbol.kind == "module" else reader.loose_uses(symbol.name, MAX_UNRESOLVED)
        for edge in (each for each in loose if self._family_of(each.symbol.file_path) == self._family):
            self._unresolved.setdefault(edge.symbol.file_path, {})[edge.line] = edge
        files = self._candidates(self._holders)
        skipped = SkippedSources(reader, effort.skipped_bytes)
        texts = [(file, read_text(reader.project, file.path) or "") for file in files]
        texts += skipped.spelling(symbol.name, symbol.file_path)
        others = (each for name in respellings(reader, symbol, self._subject.home) for each in self._respelled(name))
        found = {(each.path, each.line): each for each in [*others, *self._unresolved_in(self._unresolved, None)]}
        for file, text in texts:
            found |= {
                (each.path, each.line): each for each in sorted(self._sightings_in(file, text), key=lambda s: s.points)
            }
        places = [each for each in found.values() if each.points >= 0 and self._is_elsewhere(each)]
        places.sort(key=lambda each: (each.points < LIKELY, each.is_test, -each.points, each.path, each.line))
        beyond = max(0, reader.loose_count(symbol.name) - MAX_UNRESOLVED) if len(loose) == MAX_UNRESOLVED else 0
        unread = self._unread + skipped.unread(symbol.file_path)
        return Sightings(list(map(self._with_user, places[:MAX_PLACES])), len(places) + beyond, unread)

    def _family_of(self, path: str) -> str:
        script = self._reader.file(path) if may_be_script(path) else None
        return family_of(script.language if script else language_of(path))

    def _candidates(self, holders: set[str]) -> list[File]:
        """Takes the most promising files, and counts those that go unread."""
        linked = {path for path, _ in self._known}

        def order(path: str) -> tuple[bool, bool, bool, bool, str]:
            return path not in self._near, path not in self._unresolved, bool(language_of(path)), path in linked, path

        files: list[File] = []
        for position, path in enumerate(sorted(holders, key=order)):
            if len(files) == self._effort.files:
                self._unread += len(holders) - position
                break
            if (file := self._reader.file(path)) and (role_of(file) != "docs" or path.endswith(WITH_COMPONENTS)):
                files.append(file)
        return files

    def _is_elsewhere(self, place: Sighting) -> bool:
        """Leaves out a known use, the symbol's own source, and production code where the symbol is a test's."""
        symbol = self._symbol
        is_inside = place.path == symbol.file_path and symbol.start_line <= place.line <= symbol.end_line
        is_barred = symbol.is_test and not place.is_test and place.form == "code"
        return not (is_inside or is_barred or (place.path, place.line) in self._known)

    def _unresolved_in(self, paths: Iterable[str], found: Occurrence | None) -> Iterator[Sighting]:
        is_a_librarys = self._is_typed and sum(map(len, self._unresolved.values())) > FEW_UNRESOLVED
        for path in paths:
            edges = self._unresolved[path]
            for edge in [edges[found.line]] if found else edges.values():
                is_misfit = edge.arguments is not None and not self._fits(edge.arguments)
                is_outside = is_a_librarys and not (found and found.follows(self._subject.home))
                points = max(0, self._scorer.points(path, "code", found) - 2 * (is_misfit or is_outside))
                yield Sighting(path, edge.line, "code", points, edge.symbol.is_test, edge.arguments, edge.symbol)

    def _respelled(self, other: Respelling) -> Iterator[Sighting]:
        holders = {path for path in self._reader.may_spell(other.name) if language_of(path) in other.languages}
        for file in self._candidates(holders):
            source = LexedText(read_text(self._reader.project, file.path) or "", file.language)
            for found in islice(filter(other.fits, occurrences(source, other.name)), MAX_PER_FILE):
                region = source.region_at(found.position)
                is_tied = not self._subject.is_member or found.follows(self._subject.home)
                points = LIKELY if is_tied else int(file.path in self._near)
                is_wanted = (is_tied or self._effort.takes_weak) and region not in ("comment", "doc")
                if is_wanted and not self._leads_elsewhere(file, found.line, other.name):
                    yield Sighting(file.path, found.line, "text" if region == "text" else "code", points, file.is_test)

    def _leads_elsewhere(self, file: File, line: int, name: str) -> bool:
        """Says whether the graph takes another spelling on a line for something in another file."""
        targets = [edge.symbol for edge in self._reader.uses_in(file.path, line, line)] if file.language else []
        named = (each for each in targets if each.name == name or (each.kind == "module" and name in each.file_path))
        return any(each.file_path != self._symbol.file_path for each in named)

    def _sightings_in(self, file: File, text: str) -> Iterator[Sighting]:
        path, source, loose = file.path, LexedText(text, file.language), self._unresolved.get(file.path, {})
        is_kin = family_of(file.language) == self._family
        ties = cache(lambda: self._outside.ties(file) if is_kin and not file.skipped else {})
        is_damaged = cache(lambda: parse(file.language, text.encode(errors="replace")).root_node.has_error)
        unknown = (each for each in occurrences(source, self._symbol.name) if (path, each.line) not in self._known)
        for found in islice(unknown, MAX_PER_FILE):
            if found.line in loose:
                yield from self._unresolved_in([path], found)
            elif not (is_kin or form_of(self._subject, source, path, found)):
                continue  # Before the first index, asking the graph about another language would mean linking it.
            elif self._is_new(path, found.line) and (form := form_of(self._subject, source, path, found)):
                if form == "code":
                    tie = ties().get(found.line) or self._scorer.tie_in_text(file, found, is_damaged)
                    points = self._scorer.points_of_tie(tie, path, found, self._effort.takes_weak)
                else:
                    points = self._scorer.points(path, form, found)
                if points >= 0:
                    yield Sighting(path, found.line, form, points - 2 * (file.skipped == "minified"), file.is_test)
        self._unread += any(each.line not in loose for each in unknown)

    def _is_new(self, path: str, line: int) -> bool:
        """Says whether the graph knows of no definition of the name on this line, and of no use that leads to one."""
        name = self._symbol.name
        if not self._family_of(path):
            return True
        if any(edge.symbol.name == name for edge in self._reader.uses_in(path, line, line)):
            return False
        defined = (each for each in self._reader.symbols_in(path, line, line) if (each.name, each.line) == (name, line))
        return all(each.kind == "variable" and self._symbol.kind == "method" for each in defined)  # It is unpacked.

    def _with_user(self, place: Sighting) -> Sighting:
        around = [] if place.user else self._reader.symbols_in(place.path, place.line, place.line)
        return place._replace(user=around[-1]) if around else place
