"""Judges implementers in a language where a type implements an interface by having its methods, as in Go.

Such a type is surely broken only if some code gives one of its values where the interface is asked for.
"""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname

from hints.impact.contracts import contract_of, mismatch
from hints.impact.misfits import Verdict
from sidecar.capture.disk.versions import parseable
from sidecar.check.sure.implementers import base_reason, is_alias_in, own_reason
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from store.code.extraction.extract import extract_facts
from store.code.languages.registry import load_language
from store.code.model.graph import Definition
from store.code.resolution.inspection import SymbolRef
from store.sessions.events import Misfit, Reshaped

FEWEST_SHARED = 2
"""With fewer methods in common, a type far from an interface is not even likely to be meant for it."""


def implicit_misfits(symbol: ReviewedSymbol, changes: Sequence[Reshaped]) -> Iterator[Misfit]:
    owner = symbol.owner
    if owner and symbol.definition(owner).kind != "interface":
        yield from _own_misfits(symbol, owner)
    elif owner and symbol.present:
        yield from _implementer_misfits(
            symbol, owner, [*symbol.scene.open, *symbol.scene.session.contracts.closed(), *changes]
        )


def _implementer_misfits(symbol: ReviewedSymbol, interface: SymbolRef, changes: Sequence[Reshaped]) -> Iterator[Misfit]:
    prefix, defining = f"{interface[1]}.", symbol.scene.codebase.defining
    peers = {each.key: each for each in changes if each.path == interface[0] and each.key.startswith(prefix)}
    steady = [each for each in _methods(symbol, interface) if each.key not in peers]
    former = [key.removeprefix(prefix) for key, each in peers.items() if each.original]
    probes = [each.name for each in steady] or former if symbol.change.is_added else [symbol.name]
    types = _types_with(symbol, min(probes, key=lambda name: len(defining(name)))) if probes else []
    named = set()
    for place in symbol.with_heirs(types):
        own = symbol.inspector.offered(place, symbol.name)[:1]
        where = (own[0].path, own[0].definition.line) if own else (place[0], symbol.definition(place).line)
        reason = base_reason(symbol, [contract_of(each.definition, symbol.language) for each in own], symbol.language)[
            1
        ]
        reason = reason if own else f"`{place[1]}` lacks `{symbol.name}`"
        if not reason or where in named or not all(_has(symbol, place, each) for each in steady):
            continue
        shared = len(steady) + sum(bool(symbol.inspector.offered(place, name)) for name in former)
        if verdict := _witnessed(symbol, place, interface, reason, is_lacking=not own):
            named.add(where)
        elif shared >= FEWEST_SHARED or (shared and dirname(place[0]) == dirname(interface[0])):
            verdict = Verdict("implementer", f"{reason}, and may be meant to implement `{interface[1]}`", False)
        yield from symbol.misfits(*where, verdict)


def _own_misfits(symbol: ReviewedSymbol, owner: SymbolRef) -> Iterator[Misfit]:
    """Judges the changed method's type, and those that have the method from it, against each interface with one."""
    for path, base in _definitions_named(symbol) if symbol.change.original else ():
        interface, wanted = (path, base.key.rpartition(".")[0]), contract_of(base, symbol.language)
        if "bodiless" not in base.traits or mismatch(symbol.change.original[0], wanted, symbol.language):
            continue
        reason = own_reason(symbol, wanted)
        others = [each for each in _methods(symbol, interface) if each.name != symbol.name]
        for place in [owner, *symbol.heirs] if reason or not symbol.present else ():
            offered = [each.definition for each in symbol.inspector.offered(place, symbol.name)[:1]]
            if offered != symbol.present[:1] or not all(_has(symbol, place, each) for each in others):
                continue
            if not symbol.present:
                verdict = _witnessed(symbol, place, interface, f"`{place[1]}` lacks `{symbol.name}`", is_lacking=True)
                yield from symbol.misfits(place[0], symbol.definition(place).line, verdict)
            elif verdict := _witnessed(symbol, place, interface, reason, is_lacking=False):
                yield from symbol.misfits(symbol.change.path, symbol.present[0].line, verdict)
                return


def _witnessed(
    symbol: ReviewedSymbol, place: SymbolRef, interface: SymbolRef, reason: str, *, is_lacking: bool
) -> Verdict | None:
    """Gives a verdict if some file uses the type as the interface."""
    if not (witness := _used_as(symbol, place, interface)):
        return None
    is_hidden = _may_embed_more(symbol, place) if is_lacking else is_alias_in(symbol, reason)
    # A reply has limited room, and a use in the type's own file needs no pointer.
    if witness != place[0] or interface != symbol.owner:
        used = "it" if is_lacking else f"`{place[1]}`"
        reason = f"{reason}, and {witness} uses {used} as `{interface[1]}`"
    return Verdict("implementer", reason, not is_hidden)


def _may_embed_more(symbol: ReviewedSymbol, place: SymbolRef) -> bool:
    return symbol.inspector.has_foreign_base(place, symbol.rules.inert_bases.split())


def _methods(symbol: ReviewedSymbol, interface: SymbolRef) -> list[Definition]:
    return [
        each
        for path, key in [interface, *symbol.inspector.ancestors(interface)]
        for each in symbol.definitions(path)
        if each.key == f"{key}.{each.name}" and each.kind == "method"
    ]


def _has(symbol: ReviewedSymbol, place: SymbolRef, wanted: Definition) -> bool:
    offered = symbol.inspector.offered(place, wanted.name)[:1]
    if not offered:
        return _may_embed_more(symbol, place)
    return len(offered[0].definition.parameters or ()) == len(wanted.parameters or ())


def _definitions_named(symbol: ReviewedSymbol, name: str = "") -> Iterator[tuple[str, Definition]]:
    name = name or symbol.name
    paths = [path for path in symbol.scene.codebase.defining(name) if symbol.suspects.spells(path, [name])]
    for path in symbol.readable(sorted(each for each in paths if each.endswith(symbol.change.path.rpartition(".")[2]))):
        yield from ((path, each) for each in symbol.definitions(path) if each.name == name and each.kind == "method")


def _types_with(symbol: ReviewedSymbol, name: str) -> list[SymbolRef]:
    methods = ((path, each) for path, each in _definitions_named(symbol, name) if "bodiless" not in each.traits)
    return list(dict.fromkeys(filter(None, (symbol.inspector.owner(path, each.key) for path, each in methods))))


def _used_as(symbol: ReviewedSymbol, place: SymbolRef, interface: SymbolRef) -> str:
    """Names a file that gives a value of a type where an interface is asked for, if there is one."""
    mentions = rf"\b{re.escape(place[1])}\b"
    makers = [each.name for each in symbol.definitions(place[0]) if re.search(mentions, _given_by(each))]
    words = [place[1], *makers]
    paths = sorted(symbol.suspects.spelling(words, place[0]), key=lambda path: (path != place[0], path))
    for path in symbol.readable(path for path in paths if symbol.suspects.spells(path, words)):
        if path not in symbol.scene.conversions:
            flows: list[tuple[int, int]] = []
            source = parseable(path, symbol.scene.locator.content(path) or b"") or b""
            facts = extract_facts(load_language(symbol.language), source, flows)
            symbol.scene.conversions[path] = symbol.inspector.conversions(path, facts, flows)
        if (place, interface) in symbol.scene.conversions[path]:
            return path
    return ""


def _given_by(definition: Definition) -> str:
    """Returns the text that shows what a function returns or a variable holds."""
    return definition.signature if definition.kind == "variable" else definition.output
