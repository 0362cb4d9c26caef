"""Defines the result of `understand`: its fields and its wording."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hints.wording import counted
from sidecar.tools.framework.listing import Listed, ListedUse, by_file, capped, fenced, file_line, one_line, symbol_word
from sidecar.tools.framework.results import Result
from sidecar.tools.lookup.routes import path_lines, shown_name
from sidecar.tools.lookup.symbols import Found, ambiguity_lines
from sidecar.tools.lookup.unlinked_uses import UnlinkedUses
from sidecar.tools.past.last_change import LastChange, UnknownChange
from store.code.model.graph import CALLABLE, Confidence, Edge, Symbol
from store.code.routing.paths import WholePath

CALLED = (*CALLABLE, "class", "route", "endpoint")
NAMED_TEST_CALLS = 30
"""Beyond this many calls, those in tests are given by line alone, which fits four times as many."""


class ShownDefinition(NamedTuple):
    file_path: str
    start_line: int
    end_line: int
    signature: str
    doc: str
    source: str
    source_note: str
    """Says what is missing from `source`, and how to get it."""


class Callee(NamedTuple):
    """Describes something that the asked symbol calls.

    `line` is the call, in the asked symbol; `start_line` is the definition, in `file_path`.
    """

    name: str
    qualified_name: str
    file_path: str
    line: int
    confidence: Confidence
    start_line: int


class Connected(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    relation: str


class Neighbours(NamedTuple):
    """Holds everything that could be shown."""

    found: Found
    is_key: bool
    source: str
    callers: list[Edge]
    first_page: int
    """Says how many of `callers` to show unasked: a type's hundredth annotation is not worth its tokens."""
    callees: list[Edge]
    relatives: dict[str, list[Symbol]]
    unresolved: int
    unlinked: UnlinkedUses
    last_change: LastChange | UnknownChange | None
    paths: dict[int, list[WholePath]]
    """The whole paths of the symbol and its callers that are routes, by id."""


@dataclass(frozen=True)
class Understanding(Result):
    qualified_name: str
    note: str
    definition: ShownDefinition
    name: str
    kind: str
    is_key_symbol: bool
    callers: list[ListedUse]
    unresolved_calls: int
    callees: list[Callee]
    connected_symbols: list[Connected]
    alternatives: list[Listed]
    last_change: LastChange | UnknownChange | None
    _all: Neighbours
    _callers: Sequence[Edge]
    _side: int
    _members: int

    def text(self) -> str:
        place = f"{self.definition.file_path}:{self.definition.start_line}-{self.definition.end_line}"
        title = self.qualified_name.rpartition("::")[2]
        heading = one_line(f"{title} ({self.kind}{', key symbol' * self.is_key_symbol}) {place}")
        symbol = self._all.found.symbol
        whole = path_lines(symbol, self._all.paths[symbol.id]) if self.kind == "route" else []
        lines = [heading, *whole, *ambiguity_lines(self._all.found, len(self.alternatives)), *self._body()]
        history = [self.last_change.line(symbol.key)] if self.last_change else []
        unlinked = self._all.unlinked
        possible = unlinked.lines(self._side) if unlinked.found.total or unlinked.is_only_evidence else []
        return "\n".join([*lines, *self._caller_lines(), *possible, *self._side_lines(), *history])

    def fields(self) -> dict[str, object]:
        own = {name: value for name, value in super().fields().items() if name != "last_change" or value}
        if self.kind == "route":
            own["whole_paths"] = [each.name for each in self._all.paths[self._all.found.symbol.id]]
        return own | self._all.unlinked.fields(self._side)

    def files(self) -> Iterable[str]:
        possible = (place.path for place in self._all.unlinked.places[: self._side])
        return [self.definition.file_path, *(each.file_path for each in self._listed()), *possible]

    def symbols(self) -> Iterable[str]:
        return [self.qualified_name, *(each.qualified_name for each in self._listed())]

    def sources(self) -> Iterable[str]:
        return [self.definition.source] if self.definition.source == self._all.source else []

    def _listed(self) -> list[ListedUse | Callee | Connected]:
        return [*self.callers, *self.callees, *self.connected_symbols]

    def _body(self) -> list[str]:
        signature, doc, source, note = self.definition[3:]
        return [line for line in ((fenced(source),) if source else (signature, doc)) + (note,) if line]

    def _caller_lines(self) -> list[str]:
        everyone, shown = self._all.callers, self._callers
        unlinked = self._all.unlinked
        if self.kind == "route" and not everyone:
            return ["an entry point: requests reach it"]
        title = "callers" if self.kind in CALLED else "users"
        calls, others = _split(everyone) if self.kind in CALLED else (everyone, [])
        shown_calls, shown_others = _split(shown) if self.kind in CALLED else (shown, [])
        hidden = [f"{'also, ' * bool(calls)}{unlinked.caller}"] * bool(unlinked.caller)
        if calls:
            lines = [*_uses(title, calls, shown_calls, self._all.paths), *hidden]
        elif others or not unlinked.is_empty:
            lines = [", but ".join([f"no {'direct calls found' if others else f'resolved {title}'}", *hidden])]
        else:
            lines = [f"no {title} found in this project, nor any use of its name"]
        return [*lines, *_uses("other uses", others, shown_others, self._all.paths)]

    def _side_lines(self) -> list[str]:
        everything, side = self._all, self._side
        callees = by_file(everything.callees[:side], _callee_word, lambda edge: edge.symbol.file_path)
        lines = capped("callees", callees, side, len(everything.callees))
        for relation, symbols in everything.relatives.items():
            limit = self._members if relation == "members" else side
            words = by_file(symbols[:limit], _member_word if relation == "members" else symbol_word)
            lines += capped(relation, words, limit, len(symbols)) if limit else []
        return lines


def _split(edges: Sequence[Edge]) -> tuple[list[Edge], list[Edge]]:
    return [edge for edge in edges if edge.kind == "calls"], [edge for edge in edges if edge.kind != "calls"]


def _uses(title: str, everyone: Sequence[Edge], shown: Sequence[Edge], paths: dict[int, list[WholePath]]) -> list[str]:
    """Lists users: the counts, then ` path: user 10 12, other 30?`, with `(+n)` for a file's uses left out."""
    totals = Counter(edge.symbol.file_path for edge in everyone)
    files: dict[str, dict[str, list[str]]] = {}
    for edge in sorted(shown, key=lambda edge: (edge.symbol.is_test, edge.symbol.file_path, edge.line)):
        user = edge.symbol
        name = shown_name(user, paths) if len(everyone) <= NAMED_TEST_CALLS or not user.is_test else ""
        mark = "?" if edge.confidence == "possible" else ""
        files.setdefault(user.file_path, {}).setdefault(name, []).append(f"{edge.line}{mark}")
    legend = "; ? = possible" * any(edge.confidence == "possible" for edge in shown)
    lines = [f"{title} ({len(everyone)} in {counted(len(totals), 'file')}{legend}){':' * bool(shown)}"]
    for path, named in files.items():
        words = ", ".join(" ".join([name, *numbers]).strip() for name, numbers in named.items())
        rest = totals[path] - sum(map(len, named.values()))
        lines.append(file_line(path, f"{words} (+{rest})" if rest else words))
    return lines if everyone else []


def _callee_word(edge: Edge) -> str:
    return symbol_word(edge.symbol) + "?" * (edge.confidence == "possible")


def _member_word(symbol: Symbol) -> str:
    return f"{symbol.name} {symbol.line}"
