"""Answers questions about code that could go: what nothing uses, and what is written twice."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.framework.listing import Listed, by_file, one_line, section, symbol_word
from sidecar.tools.framework.results import Answer, Cut, Result
from sidecar.tools.lookup.paths import indexed_path
from sidecar.tools.lookup.symbols import find_symbol
from sidecar.tools.lookup.unlinked_uses import PossibleUse
from sidecar.tools.query_graph.question import Question
from sidecar.tools.query_graph.relations import AboutSymbol, about
from store.code.analysis import similar as shapes
from store.code.analysis import unused as analysis
from store.code.model.graph import CALLABLE, File, Symbol
from store.code.search.sightings import THOROUGH, sightings
from store.errors import SidecarError

GROUP_MEMBERS = 6
ONLY_NAMED = 12
"""Of the symbols that only their name keeps off the list of the unused, this many are shown with a place."""


class Alike(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    end_line: int
    similarity: float

    def word(self) -> str:
        return f"{self.name} {self.line}-{self.end_line} ({self.similarity:.0%})"


class Group(NamedTuple):
    size: int
    functions: Sequence[Alike]


class OnlyNamed(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    possible_use: PossibleUse

    def word(self) -> str:
        return f"{self.name} {self.line} ({one_line(self.possible_use.file_path)}:{self.possible_use.line}?)"


@dataclass(frozen=True)
class UnusedSymbols(Result):
    unused: Sequence[Listed]
    spared: dict[str, int]
    only_named: Sequence[OnlyNamed]
    unsearched_files: int
    _total: int
    _symbols: Sequence[Symbol]

    def text(self) -> str:
        lines = [f"{counted(self._total, 'symbol')} unused within this project", *by_file(self._symbols, symbol_word)]
        if self.spared:
            lines.append("spared, though without callers: " + ", ".join(f"{why} {n}" for why, n in self.spared.items()))
        lines += section("among them, with a place that spells the name", by_file(self.only_named, OnlyNamed.word))
        if self.unsearched_files:
            lines.append(f"not searched for their names: {counted(self.unsearched_files, 'skipped source file')}")
        return "\n".join(lines)

    def fields(self) -> dict[str, object]:
        return {name: value for name, value in super().fields().items() if value or name in ("unused", "spared")}

    def files(self) -> Iterable[str]:
        return [each.file_path for each in self.unused]


@dataclass(frozen=True)
class Similar(AboutSymbol):
    similar: Sequence[Alike]
    _summary: str

    def text(self) -> str:
        return "\n".join([*self.heading(self._summary), *by_file(self.similar, Alike.word)])

    def files(self) -> Iterable[str]:
        return [self.symbol.file_path, *(each.file_path for each in self.similar)]


@dataclass(frozen=True)
class Copies(Result):
    summary: str
    groups: Sequence[Group]

    def text(self) -> str:
        lines = [self.summary]
        for size, functions in self.groups:
            shown = f", the first {len(functions)}" * (size > len(functions))
            lines += [f"{size} alike{shown}:", *by_file(functions, Alike.word)]
        return "\n".join(lines)

    def files(self) -> Iterable[str]:
        return [each.file_path for group in self.groups for each in group.functions]


def unused(question: Question) -> Answer:
    code = question.context.code
    found = analysis.unused(code, indexed_path(question.context, question.path))
    named = [
        OnlyNamed(*Listed.of(symbol), PossibleUse.of(place))
        for symbol in found.only_named[: 0 if question.offset else ONLY_NAMED]
        for place in sightings(code, symbol, THOROUGH).places[:1]
    ]

    def build(some: Sequence[OnlyNamed], shown: Sequence[Symbol], cut: Cut | None) -> Result:
        listed = [Listed.of(each) for each in shown]
        return UnusedSymbols(listed, found.spared, some, found.unsearched, len(found.symbols), shown, cut=cut)

    whole, brief = (question.paged(found.symbols, "symbols", partial(build, some)) for some in (named, []))
    return Answer([whole._replace(least=min(whole.most, ONLY_NAMED)), brief], question.path or question.query)


def similar(question: Question) -> Answer:
    return _like_one(question) if question.symbol else _all_copies(question)


def _like_one(question: Question) -> Answer:
    code, found = question.context.code, find_symbol(question.context, question.symbol)
    symbol, home = found.symbol, code.file(found.symbol.file_path)
    if symbol.kind not in CALLABLE or home is None:
        raise SidecarError(f"{plain(symbol.qualified_name)} is a {symbol.kind}. Name a function or a method.")
    wanted = next((shape for shape in shapes.survey(code, [home]).shapes if shape.symbol.id == symbol.id), None)
    if wanted is None:
        raise SidecarError(
            f"{plain(symbol.qualified_name)} is too small or too large to compare. Name another function."
        )
    files = _files(question, with_tests=symbol.is_test)
    files.sort(key=lambda file: -len(posixpath.commonpath([file.path, home.path])))
    survey = shapes.survey(code, files)
    matches = [_alike(match) for match in shapes.resembling(wanted, survey.shapes)]
    summary = f"{counted(len(matches), 'function')} of similar structure{_unread(survey)}"
    step = question.paged(matches, "functions", lambda shown, cut: Similar(*about(found), shown, summary, cut=cut))
    return Answer([step], symbol.qualified_name)


def _all_copies(question: Question) -> Answer:
    survey = shapes.survey(question.context.code, _files(question, with_tests=False))
    production = [shape for shape in survey.shapes if not shape.symbol.is_test] or survey.shapes
    groups = [Group(len(each), list(map(_alike, each[:GROUP_MEMBERS]))) for each in shapes.copies(production)]
    summary = f"{counted(len(groups), 'group')} of functions with nearly the same structure{_unread(survey)}"
    step = question.paged(groups, "groups", lambda shown, cut: Copies(summary, shown, cut=cut))
    return Answer([step], question.path or question.query)


def _files(question: Question, *, with_tests: bool) -> list[File]:
    code, place = question.context.code, indexed_path(question.context, question.path)
    files = [file for file in filter(None, [code.file(place), *code.files(place)]) if file.language]
    return [file for file in files if with_tests or not file.is_test] or files


def _alike(match: shapes.SimilarFunction) -> Alike:
    return Alike(*Listed.of(match.symbol), match.symbol.end_line, match.similarity)


def _unread(survey: shapes.ShapeScan) -> str:
    large = f"; {counted(survey.too_large, 'function')} too large to compare" * bool(survey.too_large)
    return large + f"; {survey.files_left} files not read in time: ask again, or give `path`" * bool(survey.files_left)
