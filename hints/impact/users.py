"""Finds who uses a symbol: its stored edges, and the calls that reach it without naming it."""

from store.code.model.graph import USES, Edge, EdgeKind, Symbol
from store.code.model.languages import CONSTRUCTORS
from store.code.model.view import CodeView


def users(code: CodeView, symbol: Symbol, limit: int = -1) -> list[Edge]:
    """Returns each use of a symbol once.

    Calls of a class run its constructor, and calls of a base's method may run this override.
    """
    edges = code.incoming(symbol, USES, limit)
    if symbol.kind not in ("method", "property"):
        return edges
    implied = []
    if owner := constructed_class(code, symbol):
        implied = code.incoming(owner, ["calls"], limit)
    else:
        for base in family(code, symbol, "overrides", upward=True):
            calls = code.incoming(base, ("calls", "references"), limit)
            # A namesake that calls the base is another override's `super` call, which is not dispatched.
            implied += [edge._replace(confidence="possible") for edge in calls if edge.symbol.name != symbol.name]
    seen = {(edge.symbol.id, edge.line) for edge in edges}
    return edges + [edge for edge in implied if (edge.symbol.id, edge.line) not in seen]


def family(code: CodeView, symbol: Symbol, kind: EdgeKind, *, upward: bool) -> list[Symbol]:
    """Returns the bases (`upward`) or descendants along `inherits` or `overrides`, nearest first."""
    neighbours = code.outgoing if upward else code.incoming
    found, seen = [symbol], {symbol.id}
    for member in found:
        for edge in neighbours(member, (kind,)):
            if edge.confidence == "resolved" and edge.symbol.id not in seen:
                seen.add(edge.symbol.id)
                found.append(edge.symbol)
    return found[1:]


def members(code: CodeView, owner: Symbol) -> list[Symbol]:
    """Returns the definitions directly inside a class or module."""
    inside = code.symbols_in(owner.file_path, owner.start_line, owner.end_line)
    return [symbol for symbol in inside if symbol.parent_id == owner.id]


def member(code: CodeView, owner: Symbol, name: str) -> Symbol | None:
    """Finds a definition inside `owner`, or inherited by it."""
    if own := _own_member(code, owner, name):
        return own
    inherited = (_own_member(code, base, name) for base in family(code, owner, "inherits", upward=True))
    return next((symbol for symbol in inherited if symbol), None)


def parent(code: CodeView, symbol: Symbol) -> Symbol | None:
    return None if symbol.parent_id is None else next(iter(code.symbols_by_id([symbol.parent_id])), None)


def constructor(code: CodeView, owner: Symbol) -> Symbol | None:
    """Returns the class's own constructor."""
    found = (_own_member(code, owner, name) for name in (*CONSTRUCTORS, owner.name))
    return next((symbol for symbol in found if symbol), None)


def constructed_class(code: CodeView, symbol: Symbol) -> Symbol | None:
    """Returns the class, when `symbol` is its constructor."""
    named_as_owner = symbol.local_name.split(".")[-2:] == [symbol.name, symbol.name]
    return parent(code, symbol) if symbol.name in CONSTRUCTORS or named_as_owner else None


def _own_member(code: CodeView, owner: Symbol, name: str) -> Symbol | None:
    return code.symbol(owner.file_path, f"{owner.key}.{name}" if owner.key else name)
