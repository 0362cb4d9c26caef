"""Finds the uses of a symbol that a change to it breaks. Only resolved edges count, since each becomes a warning."""

from collections.abc import Callable
from typing import NamedTuple

from hints.impact.fit import Parameters, call_misfit, override_misfit, rejection
from hints.impact.users import family, users
from store.code.model.graph import Edge, Symbol
from store.code.model.view import CodeView


class Broken(NamedTuple):
    user: Symbol
    line: int
    reason: str
    changed: str
    """This is the key of the symbol that changed."""
    is_inferred: bool = False
    """The use is linked only through an inferred type, so it likely breaks."""


def broken_by_parameters(
    code: CodeView,
    symbol: Symbol,
    old: Parameters | None,
    new: Parameters,
    rewritten: Callable[[Edge], bool] = lambda _: False,
) -> list[Broken]:
    """Returns the calls, then the overrides, that new parameters break.

    A call that was `rewritten` with the change is trusted to have its arguments in order.
    """
    file = code.file(symbol.file_path)
    language = file.language if file else ""
    broken = []
    for edge in users(code, symbol):
        if edge.kind == "calls" and edge.confidence == "resolved" and edge.arguments:
            reason = call_misfit(edge.arguments, old, new, language)
            if reason and (not rewritten(edge) or rejection(edge.arguments, new, language)):
                broken.append(Broken(edge.symbol, edge.line, reason, symbol.key))
    for override in family(code, symbol, "overrides", upward=False):
        if reason := override_misfit(symbol.name, code.parameters(override), old, new, language):
            broken.append(Broken(override, override.line, reason, symbol.key))
    return broken


def broken_by_renaming(code: CodeView, symbol: Symbol, new_name: str) -> list[Broken]:
    """Returns the uses that a proposed rename would break.

    Calls of a class or a base do not name this symbol, and are spared.
    """
    reasons = {"overrides": f"would no longer override `{new_name}`", "imports": "imports the old name"}
    return [
        Broken(edge.symbol, edge.line, reasons.get(edge.kind, "uses the old name"), symbol.key)
        for edge in code.incoming(symbol)
        if edge.confidence == "resolved"
    ]
