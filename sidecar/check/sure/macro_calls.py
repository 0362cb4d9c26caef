"""Judges the calls in the bodies of Rust's `macro_rules!`, which the grammar leaves as tokens."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from hints.impact.misfits import call_verdict
from sidecar.check.sure.changes import parameters_of
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from store.code.extraction.parsing import ancestors, text
from store.code.languages.registry import parse
from store.code.model.graph import Arguments
from store.sessions.events import Misfit


def macro_call_misfits(symbol: ReviewedSymbol) -> Iterator[Misfit]:
    """Judges the macros of a function's own file. A receiver's type is unknown there, so a method is only likely."""
    path, name, codebase = symbol.change.path, symbol.name, symbol.scene.codebase
    source = (codebase.text(path) or "").encode("utf-8", "replace")
    if b"macro_rules!" not in source or set(codebase.defining(name)) - {path}:
        return
    if len(re.findall(rb"\b(?:fn|let) %b\b" % re.escape(name.encode()), source)) != 1:
        return
    root = parse(symbol.language, source).root_node
    before = rb"(?<=\.)" if symbol.owner else rb"(?<![\w.:$])(?<!fn )"
    for found in re.finditer(before + re.escape(name.encode()) + rb"(?=\()", source):
        token = root.descendant_for_byte_range(*found.span())
        if token and token.type == "identifier" and (arguments := _arguments(token)):
            present = parameters_of(symbol.contracts)
            verdict = call_verdict(arguments, symbol.change.earlier, present, symbol.language, lambda: False)
            if verdict and arguments.positional != len(present[0]):
                yield from symbol.misfits(path, token.start_point.row + 1, verdict._replace(sure=not symbol.owner))


def _arguments(token: Node) -> Arguments | None:
    """Counts what follows a name in a macro's body, unless a repetition, a closure or a generic type may hide that."""
    rule = next((each for each in ancestors(token) if each.type == "macro_rule"), None)
    brackets = token.next_sibling
    if rule is None or brackets is None or brackets.type != "token_tree" or ":tt" in text(rule).replace(" ", ""):
        return None
    inside = [each for each in brackets.children[1:-1] if not each.is_extra]
    if any(each.type == "token_repetition" or re.fullmatch(r"\W*[|<]\W*", text(each)) for each in inside):
        return None
    return Arguments(positional=sum(text(each) == "," for each in inside[:-1]) + bool(inside))
