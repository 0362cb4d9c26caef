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
    peers = {
        each.key: each for each in changes if each.path == interface[0] and each.key.startswith(f"{interface[1]}.")
    }
    steady = [each for each in _methods(symbol, interface) if each.key not in peers]
    former = [key.rpartition(".")[2] for key, each in peers.items() if each.original]
    defining = symbol.scene.codebase.defining
    probes = [each.name for each in steady] or former if symbol.change.is_added else [symbol.name]
    for place in _types_with(symbol, min(probes, key=lambda name: len(defining(name)))) if probes else ():
        own = symbol.inspector.offered(place, symbol.name)[:1]
        if own:
            path, line = own[0].path, own[0].definition.line
            reason = base_reason(symbol, [contract_of(own[0].definition, symbol.language)], symbol.language)[1]
        else:
            path, line = place[0], symbol.definition(place).line
            reason = f"`{place[1]}` lacks `{symbol.name}`"
        if reason and all(_has(symbol, place, each) for each in steady):
            is_hidden = is_alias_in(symbol, reason) or (not own and symbol.inspector.has_foreign_base(place, ()))
            shared = len(steady) + sum(bool(symbol.inspector.offered(place, name)) for name in former)
            if witness := _used_as(symbol, place, interface):
                reason = f"{reason}, and {witness} uses {'`' + place[1] + '`' if own else 'it'} as a `{interface[1]}`"
                yield from symbol.misfits(path, line, Verdict("implementer", reason, not is_hidden))
            elif shared >= FEWEST_SHARED or dirname(path) == dirname(interface[0]):
                reason = f"{reason}, and may be meant to implement `{interface[1]}`"
                yield from symbol.misfits(path, line, Verdict("implementer", reason, False))


def _own_misfits(symbol: ReviewedSymbol, owner: SymbolRef) -> Iterator[Misfit]:
    if not symbol.change.original or (not symbol.present and symbol.inspector.offered(owner, symbol.name)):
        return
    for path, base in _definitions_named(symbol):
        interface, contract = (path, base.key.rpartition(".")[0]), contract_of(base, symbol.language)
        if (
            "bodiless" not in base.traits
            or not interface[1]
            or mismatch(symbol.change.original[0], contract, symbol.language)
        ):
            continue
        reason = own_reason(symbol, contract) if symbol.present else f"`{owner[1]}` lacks `{symbol.name}`"
        others = (each for each in _methods(symbol, interface) if each.name != symbol.name) if reason else ()
        if (
            reason
            and all(_has(symbol, owner, each) for each in others)
            and (witness := _used_as(symbol, owner, interface))
        ):
            is_hidden = is_alias_in(symbol, reason) or (
                not symbol.present and symbol.inspector.has_foreign_base(owner, ())
            )
            verdict = Verdict("implementer", f"{reason}, and {witness} uses it as a `{interface[1]}`", not is_hidden)
            where = (
                (symbol.change.path, symbol.present[0].line)
                if symbol.present
                else (owner[0], symbol.definition(owner).line)
            )
            yield from symbol.misfits(*where, verdict)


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
        return symbol.inspector.has_foreign_base(place, ())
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
    makers = [each.name for each in symbol.definitions(place[0]) if re.search(mentions, each.output)]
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
