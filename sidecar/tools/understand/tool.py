"""Answers `understand` with one symbol's definition, its callers and its callees."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import partial

from hints.impact.implementers import implicit_implementers
from hints.impact.users import family, members, parent, users
from hints.quoting import plain
from sidecar.tools.framework.context import SHORTEST_REFERRED, ToolContext
from sidecar.tools.framework.listing import ALL, Linked, Listed, ListedUse, page
from sidecar.tools.framework.results import Answer, Cut, Step
from sidecar.tools.lookup.routes import whole_paths
from sidecar.tools.lookup.symbols import CONTAINERS, Found, find_symbol
from sidecar.tools.lookup.unlinked_uses import unlinked_uses
from sidecar.tools.past.last_change import last_change
from sidecar.tools.understand.result import CALLED, Callee, Connected, Neighbours, ShownDefinition, Understanding
from store.code.model.graph import CALLABLE, Edge, Symbol
from store.code.query.reader import IndexReader

CALLERS_BESIDE_SOURCE = 12
"""Source gives way rather than leave fewer callers than this."""
LEAST_SOURCE_LINES = 6
SIDE_LIST = 25
"""Each list but the callers has this many entries. The next figure is for a tight budget."""
SHORT_SIDE_LIST = 4
ALTERNATIVES = 6
MEMBER_LIST = 150
HEADERS = (".h", ".hh", ".hpp", ".hxx")


def understand(context: ToolContext, symbol: str, offset: int, resend: bool) -> Answer:
    neighbours = _neighbours(context, _with_body(context, find_symbol(context, symbol)))
    source = neighbours.source
    referred = not resend and len(source) >= SHORTEST_REFERRED and source in context.sent
    subject = neighbours.found.symbol
    steps = _steps(neighbours, offset, referred, context.is_roomy)
    return Answer(steps, subject.qualified_name, (subject.file_path, subject.key))


def _with_body(context: ToolContext, found: Found) -> Found:
    """Replaces a header's declaration with its definition.

    Other tools keep the declaration, as overrides and users hang from it.
    """
    declared = found.symbol
    if declared.kind not in CALLABLE or not declared.file_path.endswith(HEADERS) or _has_body(context, declared):
        return found
    arity = len(context.code.parameters(declared) or ())
    for other in found.alternatives:
        is_same = other.local_name == declared.local_name and len(context.code.parameters(other) or ()) == arity
        if is_same and other.is_test == declared.is_test and _has_body(context, other):
            others = [declared, *(each for each in found.alternatives if each != other)]
            return Found(other, others, f"{plain(declared.name)!r} is ambiguous; chose the body over its declaration")
    return found


def _has_body(context: ToolContext, symbol: Symbol) -> bool:
    return "{" in _source(context, symbol).partition(symbol.name)[2].partition(";")[0]


def _source(context: ToolContext, symbol: Symbol) -> str:
    lines = (context.read(symbol.file_path) or "").split("\n", symbol.end_line)
    return "\n".join(lines[symbol.start_line - 1 : symbol.end_line])


def _steps(neighbours: Neighbours, offset: int, referred: bool, is_roomy: bool) -> Iterator[Step]:
    """Yields ever smaller forms of the answer.

    They show the whole source, its start or a container's members, the signature, and last the name and counts.
    """
    symbol, total = neighbours.found.symbol, neighbours.first_page
    build = partial(_result, neighbours)
    if offset:
        yield Step(partial(build, offset=offset), max(len(neighbours.callers) - offset, 1), 1)
        return
    few = min(total, CALLERS_BESIDE_SOURCE)
    lines = neighbours.source.split("\n")
    note = "Source unchanged since it was sent above; pass resend=true to get it again."
    whole = partial(build, note=note) if referred else partial(build, source=lines)
    if is_roomy:
        yield Step(partial(whole, side=ALL), total, total)
    yield Step(partial(whole, side=SIDE_LIST), total, few)
    if neighbours.relatives.get("members") or symbol.kind == "module":
        yield Step(partial(build, side=SIDE_LIST // 2, members=MEMBER_LIST), total, few)
    elif not referred and len(lines) > LEAST_SOURCE_LINES:
        yield Step(lambda count: build(few, SIDE_LIST, lines[:count]), len(lines), LEAST_SOURCE_LINES)
    brief = lines if len(lines) <= LEAST_SOURCE_LINES else []
    yield Step(partial(build, side=SHORT_SIDE_LIST, source=brief, members=SIDE_LIST), total, min(few, 1))
    yield Step(build, total)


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
    sides: list[Sized] = [everything.callees, *(s for r, s in everything.relatives.items() if r != "members")]
    if not cut and (not whole or any(len(each) > side for each in sides)):
        cut = Cut(len(shown), len(shown))
    doc = symbol.doc if side and not text else ""
    return Understanding(
        qualified_name=symbol.qualified_name,
        name=symbol.name,
        kind=symbol.kind,
        is_key_symbol=everything.is_key,
        note=everything.found.note,
        definition=ShownDefinition(
            symbol.file_path, symbol.start_line, symbol.end_line, symbol.signature, doc, text, note
        ),
        callers=[ListedUse.of(edge) for edge in shown],
        unresolved_calls=everything.unresolved,
        callees=[Callee(*Linked.of(edge), edge.symbol.line) for edge in everything.callees[:side]],
        connected_symbols=[
            Connected(*Listed.of(relative), relation)
            for relation, relatives in everything.relatives.items()
            for relative in relatives[: members if relation == "members" else side]
        ],
        alternatives=[Listed.of(each) for each in everything.found.alternatives[: max(1, min(side, ALTERNATIVES))]],
        last_change=everything.last_change if side >= SIDE_LIST or members == MEMBER_LIST else None,
        _all=everything,
        _callers=shown,
        _side=side,
        _members=members,
        cut=cut,
    )


def incoming_uses(code: IndexReader, symbol: Symbol) -> list[Edge]:
    """Returns a symbol's uses, or the first import of a module by each of its importers."""
    return _one_each(code.incoming(symbol, ["imports"])) if symbol.kind == "module" else users(code, symbol)


def _neighbours(context: ToolContext, found: Found) -> Neighbours:
    code, symbol = context.code, found.symbol
    incoming = incoming_uses(code, symbol)
    uses = [edge for edge in incoming if edge.kind not in ("inherits", "overrides")]
    is_called = symbol.kind in CALLED
    calls = [edge for edge in uses if edge.kind == "calls" or not is_called]
    references = _widest_first([edge for edge in uses if edge.kind != "calls" and is_called])
    outgoing = code.outgoing(symbol)
    return Neighbours(
        found,
        code.is_key(symbol),
        source=_source(context, symbol),
        callers=_widest_first(calls + references[:SIDE_LIST]) + references[SIDE_LIST:],
        first_page=len(calls) + len(references[:SIDE_LIST]),
        callees=_one_each(edge for edge in outgoing if edge.kind == "calls"),
        relatives=_relatives(code, symbol, incoming, outgoing),
        unresolved=code.loose_count(symbol.name),
        unlinked=unlinked_uses(code, symbol, incoming),
        last_change=last_change(context, symbol),
        paths=whole_paths(context, [symbol, *(edge.symbol for edge in uses)]),
    )


def _relatives(
    code: IndexReader, symbol: Symbol, incoming: list[Edge], outgoing: list[Edge]
) -> dict[str, list[Symbol]]:
    def ends(edges: list[Edge], kind: str) -> list[Symbol]:
        return [edge.symbol for edge in _one_each(edge for edge in edges if edge.kind == kind)]

    owner = parent(code, symbol) if "." in symbol.key else None
    relatives = {
        "members": members(code, symbol) if symbol.kind in CONTAINERS else [],
        "member of": [owner] if owner else [],
        "extends": ends(outgoing, "inherits"),
        "extended by": list(dict.fromkeys([*ends(incoming, "inherits"), *implicit_implementers(code, symbol)])),
        "overrides": ends(outgoing, "overrides"),
        "overridden by": family(code, symbol, "overrides", upward=False) if ends(incoming, "overrides") else [],
        "uses": [
            each for each in ends(outgoing, "references") if each.kind not in ("field", "module") and each != owner
        ],
        "imports": [each for each in ends(outgoing, "imports") if each.kind == "module" == symbol.kind],
    }
    return {relation: symbols for relation, symbols in relatives.items() if symbols}


def _one_each(edges: Iterable[Edge]) -> list[Edge]:
    firsts: dict[int, Edge] = {}
    for edge in edges:
        firsts.setdefault(edge.symbol.id, edge)
    return list(firsts.values())


def _widest_first(edges: list[Edge]) -> list[Edge]:
    """Sorts uses with production first, and sure before possible.

    Then comes one use from each test file, so that a page names them all.
    """
    seen: Counter[str] = Counter()

    def order(edge: Edge) -> tuple[bool, bool, bool]:
        seen[edge.symbol.file_path] += 1
        is_test = edge.symbol.is_test
        return is_test and seen[edge.symbol.file_path] > 1, is_test, edge.confidence == "possible"

    return sorted(edges, key=order)
