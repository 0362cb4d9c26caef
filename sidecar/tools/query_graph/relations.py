"""Answers questions that start from a symbol: its references, its callers and callees, and the path to another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from hints.impact.users import family, members, users
from hints.wording import counted
from sidecar.tools.framework.listing import TOP_LEVEL, Listed, ListedUse, by_file, one_line, section
from sidecar.tools.framework.results import Answer, Cut, Result, Step
from sidecar.tools.lookup.symbols import CONTAINERS, Found, ambiguity_lines, find_symbol
from sidecar.tools.lookup.unlinked_uses import MOST_PLACES, UnlinkedUses, unlinked_uses
from sidecar.tools.query_graph.question import ALTERNATIVES, Question
from store.code.analysis import walks
from store.code.analysis.use_graph import MAX_NAMESAKES, MAX_OVERRIDES, unresolved_calls
from store.code.analysis.walks import NeighbourFunction, Reached, reach, shortest_path
from store.code.model.graph import CALLABLE, Confidence, Edge, EdgeKind, Symbol
from store.code.query.reader import IndexReader

KIND_ORDER: tuple[EdgeKind, ...] = ("calls", "references", "inherits", "overrides", "imports")


class Hop(NamedTuple):
    """Describes a caller or a callee at some distance.

    `line` is where `file_path` makes the call, for a caller, or defines the symbol, for a callee.
    """

    name: str
    qualified_name: str
    file_path: str
    line: int
    confidence: Confidence
    hop: int
    via: str


class Stop(NamedTuple):
    """Describes a symbol on a path, and how the one before leads to it: by an edge of this `kind`, at its line
    `used_at`.
    """

    name: str
    qualified_name: str
    file_path: str
    line: int
    kind: str = ""
    confidence: Confidence = "resolved"
    used_at: int = 0


@dataclass(frozen=True)
class AboutSymbol(Result):
    symbol: Listed
    note: str
    alternatives: Sequence[Listed]
    _found: Found

    def heading(self, summary: str) -> list[str]:
        return [f"{_located(self.symbol)}: {summary}", *ambiguity_lines(self._found, ALTERNATIVES)]


def about(found: Found) -> tuple[Listed, str, list[Listed], Found]:
    """Returns the fields of `AboutSymbol`."""
    return Listed.of(found.symbol), found.note, [Listed.of(each) for each in found.alternatives[:ALTERNATIVES]], found


@dataclass(frozen=True)
class AboutUses(AboutSymbol):
    _unlinked: UnlinkedUses
    """It is empty unless the graph has no use to show."""

    def fields(self) -> dict[str, object]:
        return super().fields() | self._unlinked.fields(MOST_PLACES)

    def heading(self, summary: str) -> list[str]:
        caller = self._unlinked.caller
        return [*super().heading(f"{summary}; {caller}" if caller else summary), *self._unlinked.lines(MOST_PLACES)]


@dataclass(frozen=True)
class References(AboutUses):
    references: Sequence[ListedUse]
    unresolved_uses: int
    _summary: str
    _edges: Sequence[Edge]

    def text(self) -> str:
        lines = self.heading(self._summary + _unresolved(self.unresolved_uses, "use"))
        for kind in KIND_ORDER:
            edges = [edge for edge in self._edges if edge.kind == kind]
            lines += section(kind, by_file(edges, _use_word, lambda edge: edge.symbol.file_path))
        return "\n".join(lines)

    def files(self) -> Iterable[str]:
        return [self.symbol.file_path, *(each.file_path for each in self.references)]


@dataclass(frozen=True)
class Neighbourhood(AboutUses):
    direction: str
    results: Sequence[Hop]
    unresolved_calls: int
    _summary: str
    _steps: Sequence[Reached]

    def text(self) -> str:
        lines = self.heading(self._summary + _unresolved(self.unresolved_calls, "call"))
        for hop, ring in groupby(zip(self.results, self._steps, strict=True), lambda pair: pair[0].hop):
            lines += section(
                f"hop {hop}", by_file(ring, lambda pair: self._word(*pair), lambda pair: pair[0].file_path)
            )
        return "\n".join(lines)

    def files(self) -> Iterable[str]:
        return [self.symbol.file_path, *(each.file_path for each in self.results)]

    def _word(self, hop: Hop, step: Reached) -> str:
        relation = "calls" if self.direction == "callers" else "from"
        via = f" ({relation} {step.via.name})" if step.via != self._found.symbol else ""
        return f"{step.edge.symbol.local_name or TOP_LEVEL} {hop.line}{'?' * (hop.confidence == 'possible')}{via}"


@dataclass(frozen=True)
class Path(Result):
    path: Sequence[Stop]
    reverse_path: Sequence[Stop]
    """This leads from the target to the symbol, when there is no way forward."""
    notes: Sequence[str]

    def text(self) -> str:
        lines = list(self.notes)
        for stop in self.path or self.reverse_path:
            edge = f"line {stop.used_at} {stop.kind}{'?' * (stop.confidence == 'possible')} " if stop.kind else ""
            edge = "overridden? by " if stop.kind == "overrides" else edge
            lines.append(f"  {edge}{_located(stop)}")
        return "\n".join(lines)

    def files(self) -> Iterable[str]:
        return [stop.file_path for stop in self.path or self.reverse_path]


def references(question: Question) -> Answer:
    code, found = question.context.code, find_symbol(question.context, question.needed("symbol"))
    edges = [*users(code, found.symbol), *code.incoming(found.symbol, ["imports"])]
    edges.sort(key=lambda edge: (edge.symbol.is_test, KIND_ORDER.index(edge.kind), edge.symbol.file_path, edge.line))
    summary = f"{counted(len(edges), 'reference')} in {counted(len({edge.symbol.file_path for edge in edges}), 'file')}"
    unresolved = len(code.loose_uses(found.symbol.name))
    unlinked = UnlinkedUses() if edges else unlinked_uses(code, found.symbol, [])

    def build(shown: Sequence[Edge], cut: Cut | None) -> Result:
        listed = [ListedUse.of(edge) for edge in shown]
        return References(*about(found), unlinked, listed, unresolved, summary, shown, cut=cut)

    return _answer(question.paged(edges, "references", build), found)


def neighbourhood(question: Question) -> Answer:
    code, found = question.context.code, find_symbol(question.context, question.needed("symbol"))
    inward = question.query == "callers"
    starts = [found.symbol] if inward else _with_members(code, found.symbol)
    surplus: set[int] = set()
    steps = reach(starts, partial(_callers, code) if inward else partial(_callees, code, surplus), question.hops)
    steps.sort(key=lambda step: (step.hop, step.edge.symbol.is_test, step.confidence == "possible"))
    hops = steps[-1].hop if steps and len(starts) + len(steps) > walks.MAX_VISITED else question.hops
    summary = f"{counted(len(steps), question.query[:-1])} within {counted(hops, 'hop')}"
    summary += f"; no further hop is taken after {walks.MAX_VISITED:,} symbols" * (hops < question.hops)
    if unlisted := len(surplus - {step.edge.symbol.id for step in steps}):
        summary += f"; {counted(unlisted, 'more override')} may be called (understand lists a method's)"
    unresolved = code.loose_count(found.symbol.name) if inward else 0
    unlinked = unlinked_uses(code, found.symbol, users(code, found.symbol)) if inward and not steps else UnlinkedUses()

    def listed(step: Reached) -> Hop:
        line = step.edge.line if inward else step.edge.symbol.line
        return Hop(*Listed.of(step.edge.symbol)[:3], line, step.confidence, step.hop, step.via.qualified_name)

    def build(shown: Sequence[Reached], cut: Cut | None) -> Result:
        return Neighbourhood(
            *about(found), unlinked, question.query, list(map(listed, shown)), unresolved, summary, shown, cut=cut
        )

    return _answer(question.paged(steps, question.query, build), found)


def path(question: Question) -> Answer:
    code = question.context.code
    start, goal = (find_symbol(question.context, question.needed(name)) for name in ("symbol", "target"))
    notes = [*ambiguity_lines(start, ALTERNATIVES), *ambiguity_lines(goal, ALTERNATIVES)]
    names = f"from {start.symbol.local_name or start.symbol.name} to {goal.symbol.local_name or goal.symbol.name}"
    limit = f" among the nearest {walks.MAX_VISITED:,} symbols, where the search stops"
    if start.symbol == goal.symbol:
        result = Path([Stop(*Listed.of(start.symbol))], [], [*notes, "Both names mean the same symbol:"])
    elif forward := _way(code, start.symbol, goal.symbol, _attempts(code, goal.symbol)):
        result = Path(forward, [], [*notes, f"{counted(len(forward) - 1, 'step')} {names}{_doubt(forward)}:"])
    elif backward := _way(code, goal.symbol, start.symbol, _attempts(code, start.symbol)[:-1]):
        result = Path(
            [], backward, [*notes, f"No path {names}{limit * (forward is None)}, but one in the other direction:"]
        )
    else:
        result = Path([], [], [*notes, f"No path {names} or back{limit * (forward is None or backward is None)}."])
    return _answer(Step(lambda _: result), start)


def _answer(step: Step, found: Found) -> Answer:
    return Answer([step], found.symbol.qualified_name)


def _located(symbol: Listed | Stop) -> str:
    return one_line(f"{symbol.qualified_name.rpartition('::')[2]} ({symbol.file_path}:{symbol.line})")


def _doubt(stops: Sequence[Stop]) -> str:
    return ", if the steps marked ? hold" * any(stop.confidence == "possible" for stop in stops)


def _use_word(edge: Edge) -> str:
    user = edge.symbol.local_name or TOP_LEVEL * (edge.kind != "imports")
    return f"{user} {edge.line}{'?' * (edge.confidence == 'possible')}".lstrip()


def _unresolved(count: int, noun: str) -> str:
    return f"; also {counted(count, f'unresolved {noun}')} of that name" if count else ""


def _with_members(code: IndexReader, symbol: Symbol) -> list[Symbol]:
    """Returns a symbol with all that it holds. A class or a module acts through what it holds."""
    found = [symbol]
    for each in found:
        found += members(code, each) if each.kind in CONTAINERS else []
    return found


def _callers(code: IndexReader, symbol: Symbol) -> Iterator[Edge]:
    return (edge for edge in users(code, symbol) if edge.kind == "calls")


def _callees(code: IndexReader, surplus: set[int], symbol: Symbol) -> Iterator[Edge]:
    """Yields the edges to what a symbol calls. Calling a method may run an override; those left out go to `surplus`."""
    for edge in code.outgoing(symbol, ["calls"]):
        yield edge
        if edge.symbol.kind == "method" and edge.symbol.name != symbol.name:
            overrides = [each for each in family(code, edge.symbol, "overrides", upward=False) if not each.is_test]
            surplus.update(each.id for each in overrides[MAX_OVERRIDES:])
            yield from (edge._replace(symbol=each, confidence="possible") for each in overrides[:MAX_OVERRIDES])


def _way(code: IndexReader, start: Symbol, goal: Symbol, attempts: Sequence[NeighbourFunction]) -> list[Stop] | None:
    """Returns the stops of the surest way. There are none when there is no way, and None if a search gave up."""
    starts, goals, gave_up = _with_members(code, start), _with_members(code, goal), False
    for neighbours in attempts:
        if steps := shortest_path(starts, goals, neighbours):
            stops = (Stop(*Listed.of(edge.symbol), edge.kind, edge.confidence, edge.line) for edge, *_ in steps)
            return [Stop(*Listed.of(steps[0].via)), *stops]
        gave_up |= steps is None
    return None if gave_up else []


def _attempts(code: IndexReader, goal: Symbol) -> list[NeighbourFunction]:
    """Returns the ways to look for a path, from the surest to the boldest.

    They are resolved calls, then any use and dispatch, then unresolved calls by their name.
    """

    def calls(symbol: Symbol) -> Iterator[Edge]:
        return (edge for edge in code.outgoing(symbol, ["calls"]) if edge.confidence == "resolved")

    def uses(symbol: Symbol) -> Iterator[Edge]:
        yield from code.outgoing(symbol, ("calls", "references", "inherits"))
        overrides = code.incoming(symbol, ["overrides"]) if symbol.kind == "method" else []
        yield from (edge._replace(confidence="possible") for edge in overrides if not edge.symbol.is_test)

    @cache
    def named(name: str) -> list[Symbol]:
        found = [each for each in code.symbols_named(name) if each.kind in CALLABLE and not each.is_test]
        return [goal] if name == goal.name else found if len(found) <= MAX_NAMESAKES else []

    def guesses(symbol: Symbol) -> Iterator[Edge]:
        yield from _callees(code, set(), symbol)
        for name, line in unresolved_calls(code, symbol):
            yield from (Edge(each, "calls", "possible", line) for each in named(name))

    return [calls, uses, guesses]
