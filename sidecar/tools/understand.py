"""`understand`: one symbol's definition, and what is on either side of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hints.impact.users import CALLABLE, family, members, parent, users
from hints.wording import counted
from sidecar.tools.call import Call
from sidecar.tools.listing import TOP_LEVEL, Linked, Listed, by_file, capped, fenced, file_line, page, symbol_word
from sidecar.tools.lookup import Found, ambiguity_lines, find_symbol
from sidecar.tools.results import Answer, Cut, Result, Step
from store.code.model import Confidence, Edge, Symbol
from store.code.reader import IndexReader

CALLERS_BESIDE_SOURCE = 12
"""Source gives way rather than leave fewer callers than this."""
NAMED_TEST_CALLS = 30
"""Beyond this many calls, those in tests are given by line alone, which fits four times as many."""
LEAST_SOURCE_LINES = 6
SIDE_LIST = 25
"""Entries in each list but the callers; the second figure is for a tight budget."""
SHORT_SIDE_LIST = 4
ALTERNATIVES = 6
MEMBER_LIST = 150
CONTAINERS = ("class", "interface", "enum", "namespace", "module")
SHORTEST_REFERRED = 200
"""Characters. Shorter source costs no more than the reference to it."""


class Definition(NamedTuple):
    file_path: str
    start_line: int
    end_line: int
    signature: str
    doc: str
    source: str
    source_note: str
    """What is missing from `source`, and how to get it."""


class Callee(NamedTuple):
    """`line` is the call, in the asked symbol; `start_line` is the definition, in `file_path`."""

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
    """Everything that could be shown."""

    found: Found
    is_key: bool
    source: str
    callers: list[Edge]
    references: list[Edge]
    callees: list[Edge]
    relatives: dict[str, list[Symbol]]
    unresolved: int


@dataclass(frozen=True)
class Understanding(Result):
    qualified_name: str
    name: str
    kind: str
    is_key_symbol: bool
    note: str
    definition: Definition
    callers: list[Linked]
    unresolved_calls: int
    references: list[Linked]
    callees: list[Callee]
    connected_symbols: list[Connected]
    alternatives: list[Listed]
    _all: Neighbours
    _callers: Sequence[Edge]
    _side: int
    _members: int

    def text(self) -> str:
        place = f"{self.definition.file_path}:{self.definition.start_line}-{self.definition.end_line}"
        title = self.qualified_name.rpartition("::")[2]
        heading = f"{title} ({self.kind}{', key symbol' * self.is_key_symbol}) {place}"
        lines = [heading, *ambiguity_lines(self._all.found, len(self.alternatives)), *self._body()]
        return "\n".join([*lines, *self._caller_lines(), *self._side_lines()])

    def files(self) -> Iterable[str]:
        return [self.definition.file_path, *(each.file_path for each in self._listed())]

    def symbols(self) -> Iterable[str]:
        return [self.qualified_name, *(each.qualified_name for each in self._listed())]

    def sources(self) -> Iterable[str]:
        return [self.definition.source] if self.definition.source == self._all.source else []

    def _listed(self) -> list[Linked | Callee | Connected]:
        return [*self.callers, *self.references, *self.callees, *self.connected_symbols]

    def _body(self) -> list[str]:
        signature, doc, source, note = self.definition[3:]
        return [line for line in ((fenced(source),) if source else (signature, doc)) + (note,) if line]

    def _caller_lines(self) -> list[str]:
        callers, symbol = self._all.callers, self._all.found.symbol
        title = "callers" if symbol.kind in (*CALLABLE, "class", "route", "endpoint") else "users"
        unresolved = f"{counted(self.unresolved_calls, 'unresolved call')} of that name"
        if not callers:
            return [f"no {title} found; {unresolved}"]
        totals = Counter(edge.symbol.file_path for edge in callers)
        counts = f"{len(callers)} in {counted(len(totals), 'file')}"
        counts += "; ? = possible" * any(edge.confidence == "possible" for edge in self._callers)
        counts += f"; also {unresolved}" * bool(self.unresolved_calls)
        lines = use_lines(self._callers, name_tests=len(callers) <= NAMED_TEST_CALLS, totals=totals)
        return [f"{title} ({counts}){':' * bool(lines)}", *lines]

    def _side_lines(self) -> list[str]:
        everything, side = self._all, self._side
        lines = capped("references", use_lines(everything.references[:side]), side, len(everything.references))
        callees = by_file(everything.callees[:side], _callee_word, lambda edge: edge.symbol.file_path)
        lines += capped("callees", callees, side, len(everything.callees))
        for relation, symbols in everything.relatives.items():
            limit = self._members if relation == "members" else side
            words = by_file(symbols[:limit], _member_word if relation == "members" else symbol_word)
            lines += capped(relation, words, limit, len(symbols)) if limit else []
        return lines


def understand(call: Call, symbol: str, offset: int, resend: bool) -> Answer:
    neighbours = _neighbours(call, find_symbol(call, symbol))
    source = neighbours.source
    referred = not resend and len(source) >= SHORTEST_REFERRED and source in call.sent
    subject = neighbours.found.symbol
    return Answer(_steps(neighbours, offset, referred), subject.qualified_name, (subject.file_path, subject.key))


def use_lines(edges: Sequence[Edge], *, name_tests: bool = True, totals: Counter[str] | None = None) -> list[str]:
    """`  path: user 10 12, other 30?`, and `+n` for a file's uses that are not among `edges`."""
    files: dict[str, dict[str, list[str]]] = {}
    for edge in sorted(edges, key=lambda edge: (edge.symbol.is_test, edge.symbol.file_path, edge.line)):
        user = edge.symbol
        name = (user.local_name or TOP_LEVEL) if name_tests or not user.is_test else ""
        mark = "?" if edge.confidence == "possible" else ""
        files.setdefault(user.file_path, {}).setdefault(name, []).append(f"{edge.line}{mark}")
    lines = []
    for path, named in files.items():
        words = ", ".join(" ".join([name, *numbers]).strip() for name, numbers in named.items())
        rest = totals[path] - sum(map(len, named.values())) if totals else 0
        lines.append(file_line(path, f"{words} (+{rest})" if rest else words))
    return lines


def _steps(neighbours: Neighbours, offset: int, referred: bool) -> Iterator[Step]:
    """Whole source; its start, or a container's members; the signature; the name and counts."""
    symbol, total = neighbours.found.symbol, len(neighbours.callers)
    if offset:
        yield Step(lambda count: _result(neighbours, count, offset=offset), max(total - offset, 1), 1)
        return
    few = min(total, CALLERS_BESIDE_SOURCE)
    lines = neighbours.source.split("\n")
    if referred:
        note = "Source unchanged since it was sent above; pass resend=true to get it again."
        yield Step(lambda count: _result(neighbours, count, SIDE_LIST, note=note), total, few)
    else:
        yield Step(lambda count: _result(neighbours, count, SIDE_LIST, lines), total, few)
    if neighbours.relatives.get("members"):
        yield Step(lambda count: _result(neighbours, count, SIDE_LIST // 2, members=MEMBER_LIST), total, few)
    elif not referred and len(lines) > LEAST_SOURCE_LINES and symbol.kind != "module":
        yield Step(
            lambda count: _result(neighbours, few, SIDE_LIST // 2, lines[:count]), len(lines), LEAST_SOURCE_LINES
        )
    for side in (SHORT_SIDE_LIST, 0):
        yield Step(lambda count, side=side: _result(neighbours, count, side, members=side * 3), total, min(few, 1))  # type: ignore[misc]
    yield Step(lambda _: _result(neighbours, 0))


def _result(
    everything: Neighbours,
    callers: int,
    side: int = 0,
    source: Sequence[str] = (),
    *,
    offset: int = 0,
    members: int = 0,
    note: str = "",
) -> Understanding:
    symbol = everything.found.symbol
    shown, cut = page(everything.callers, offset, callers, "callers")
    text = "\n".join(source)
    whole = text == everything.source or bool(note)
    if not whole and side:
        note = f"Source left out: lines {symbol.start_line + len(source)}-{symbol.end_line}."
    sides = [everything.references, everything.callees, *(s for r, s in everything.relatives.items() if r != "members")]
    if not cut and (not whole or any(len(each) > side for each in sides)):
        cut = Cut(len(shown), len(shown))
    doc = symbol.doc if side and not text else ""
    return Understanding(
        qualified_name=symbol.qualified_name,
        name=symbol.name,
        kind=symbol.kind,
        is_key_symbol=everything.is_key,
        note=everything.found.note,
        definition=Definition(symbol.file_path, symbol.start_line, symbol.end_line, symbol.signature, doc, text, note),
        callers=[Linked.of(edge) for edge in shown],
        unresolved_calls=everything.unresolved,
        references=[Linked.of(edge) for edge in everything.references[:side]],
        callees=[Callee(*Linked.of(edge), edge.symbol.line) for edge in everything.callees[:side]],
        connected_symbols=[
            Connected(*Listed.of(relative), relation)
            for relation, relatives in everything.relatives.items()
            for relative in relatives[: members if relation == "members" else side]
        ],
        alternatives=[Listed.of(each) for each in everything.found.alternatives[: max(1, min(side, ALTERNATIVES))]],
        _all=everything,
        _callers=shown,
        _side=side,
        _members=members,
        cut=cut,
    )


def _neighbours(call: Call, found: Found) -> Neighbours:
    code, symbol = call.code, found.symbol
    incoming = code.incoming(symbol, ("imports",)) if symbol.kind == "module" else users(code, symbol)
    uses = [edge for edge in incoming if edge.kind not in ("inherits", "overrides")]
    is_called = symbol.kind in (*CALLABLE, "class")
    outgoing = code.outgoing(symbol)
    lines = (call.read(symbol.file_path) or "").split("\n", symbol.end_line)
    return Neighbours(
        found,
        code.is_key(symbol),
        source="\n".join(lines[symbol.start_line - 1 : symbol.end_line]),
        callers=_widest_first([edge for edge in uses if edge.kind == "calls" or not is_called]),
        references=_widest_first([edge for edge in uses if edge.kind != "calls" and is_called]),
        callees=list({edge.symbol.id: edge for edge in reversed(outgoing) if edge.kind == "calls"}.values())[::-1],
        relatives=_relatives(code, symbol, incoming, outgoing),
        unresolved=code.loose_count(symbol.name),
    )


def _relatives(
    code: IndexReader, symbol: Symbol, incoming: list[Edge], outgoing: list[Edge]
) -> dict[str, list[Symbol]]:
    def ends(edges: list[Edge], kind: str) -> list[Symbol]:
        return list({edge.symbol.id: edge.symbol for edge in edges if edge.kind == kind}.values())

    owner = parent(code, symbol) if "." in symbol.key else None
    relatives = {
        "members": members(code, symbol) if symbol.kind in CONTAINERS else [],
        "member of": [owner] if owner else [],
        "extends": ends(outgoing, "inherits"),
        "extended by": ends(incoming, "inherits"),
        "overrides": ends(outgoing, "overrides"),
        "overridden by": family(code, symbol, "overrides", upward=False) if ends(incoming, "overrides") else [],
        "uses": [each for each in ends(outgoing, "references") if each.kind not in ("field", "module")],
    }
    return {relation: symbols for relation, symbols in relatives.items() if symbols}


def _widest_first(edges: list[Edge]) -> list[Edge]:
    """Sure before possible and production before tests; then one use from each test file, so that a page names them all."""
    seen: Counter[str] = Counter()

    def order(edge: Edge) -> tuple[bool, bool, bool]:
        seen[edge.symbol.file_path] += 1
        is_test = edge.symbol.is_test
        return is_test and seen[edge.symbol.file_path] > 1, is_test, edge.confidence == "possible"

    return sorted(edges, key=order)


def _callee_word(edge: Edge) -> str:
    return symbol_word(edge.symbol) + "?" * (edge.confidence == "possible")


def _member_word(symbol: Symbol) -> str:
    return f"{symbol.name} {symbol.line}"
