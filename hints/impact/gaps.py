"""Finds where the graph loses the trail of a change, so that few known users are not mistaken for few users."""

import re
from collections.abc import Sequence

from hints.impact.spread import Spread
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.implied import occasion
from store.code.model.languages import CONSTRUCTORS, language_of, row_of
from store.code.model.view import CodeView


def lost_trail(code: CodeView, roots: Sequence[Symbol], spread: Spread) -> str:
    """Says in a phrase why a change may reach more than its spread shows. It is empty if nothing suggests that."""
    functions = [root for root in roots if root.kind in CALLABLE and not root.is_test]
    for symbol in [*functions, *(each.symbol for each in spread.production)]:
        if _is_implicit(symbol):
            return f"{symbol.local_name} runs without being named"
    used = {each.via for each in spread.reached if each.depth == 1}
    in_production = {each.via for each in spread.production if each.depth == 1}
    named = [root for root in functions if root.name not in CONSTRUCTORS]
    for root in named if len(roots) == 1 or not used else ():
        if root.local_name not in in_production and root.kind == "method" and code.loose_count(root.name):
            return f"unresolved calls may lead to {root.local_name}"
        if root.local_name not in used and _may_be_called_unseen(code, root):
            return f"no use of {root.local_name} is known, but it may be called by name or by a framework"
    return ""


def _is_implicit(symbol: Symbol) -> bool:
    pattern = row_of(language_of(symbol.file_path)).conventions.implicit_names
    is_named_so = re.fullmatch(pattern, symbol.name) or occasion(symbol)
    return symbol.kind in CALLABLE and symbol.name not in CONSTRUCTORS and bool(is_named_so)


def _may_be_called_unseen(code: CodeView, function: Symbol) -> bool:
    passive = row_of(language_of(function.file_path)).conventions.passive_decorators.split()
    is_handed_on = any(name.rpartition(".")[2] not in passive for name in code.decorators(function))
    return function.kind == "method" or is_handed_on or bool(code.loose_uses(function.name, 1))
