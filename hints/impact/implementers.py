"""Finds the types that implement an interface without naming it, as Go's do, from the methods that override its own."""

from posixpath import dirname

from hints.impact.users import family, members, parent
from store.code.model.graph import Symbol
from store.code.model.languages import language_of, row_of
from store.code.model.view import CodeView

_NAMESAKES = 200


def implicit_implementers(code: CodeView, interface: Symbol) -> list[Symbol]:
    if interface.kind != "interface" or not row_of(language_of(interface.file_path)).types.implicit_interfaces:
        return []
    if own := _owners(code, interface):  # A method overrides only where its type has all that the interface asks for.
        return own
    parts = [each for each in (interface, *family(code, interface, "inherits", upward=True)) if members(code, each)]
    groups = [_owners(code, each) for each in parts]
    return [each for each in groups[0] if all(each in group for group in groups)] if groups else []


def _owners(code: CodeView, interface: Symbol) -> list[Symbol]:
    methods = (edge.symbol for each in members(code, interface) for edge in code.incoming(each, ["overrides"]))
    return list({owner.id: owner for method in methods if (owner := _owner(code, method))}.values())


def _owner(code: CodeView, method: Symbol) -> Symbol | None:
    """Finds a method's type, which may be declared in another file of its folder."""
    name = method.key.partition(".")[0]
    if (around := parent(code, method)) and around.key == name:
        return around
    named = code.symbols_named(name, _NAMESAKES)
    return next(
        (each for each in named if each.key == name and dirname(each.file_path) == dirname(method.file_path)), None
    )
