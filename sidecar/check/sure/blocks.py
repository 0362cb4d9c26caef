"""Judges the implementers of a trait in a language where each is a block of its own, as Rust's `impl` is."""

import re
from collections.abc import Iterator

from hints.impact.contracts import contract_of, is_abstract
from hints.impact.misfits import Verdict
from hints.wording import counted
from sidecar.check.sure.changes import overloads
from sidecar.check.sure.implementers import base_reason, is_alias_in, own_reason
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from sidecar.check.sure.standard_bases import standard_method
from store.code.model.graph import Definition
from store.code.model.languages import row_of
from store.code.resolution.inspection import SymbolRef
from store.records import NamedTuple
from store.sessions.events import Misfit


class _Block(NamedTuple):
    trait: SymbolRef | None
    """It is None for a trait from outside the project."""
    head: str
    line: int
    subject: str
    methods: list[Definition]
    """Those that have the changed symbol's name."""
    has_macros: bool


def implementations(symbol: ReviewedSymbol) -> list[SymbolRef]:
    """Lists the methods that implement a trait's. A call of one must fit the trait, whatever it takes itself."""
    return [(path, each.key) for path, block in _implementing(symbol) for each in block.methods]


def block_misfits(symbol: ReviewedSymbol) -> Iterator[Misfit]:
    if symbol.owner and symbol.definition(symbol.owner).kind == "interface":
        for path, block in _implementing(symbol):
            yield from _against_changed_trait(symbol, path, block)
    elif any("override" in each.traits for each in symbol.change.original):
        for block in _blocks(symbol, symbol.change.path, None):
            yield from _against_its_trait(symbol, block)


def _implementing(symbol: ReviewedSymbol) -> Iterator[tuple[str, _Block]]:
    owner = symbol.owner
    if owner and symbol.definition(owner).kind == "interface":
        name = symbol.definition(owner).name
        for path in symbol.readable(symbol.suspects.around(owner, [name], ["inherits"])):
            yield from ((path, each) for each in _blocks(symbol, path, [name]) if each.trait == owner)


def _against_changed_trait(symbol: ReviewedSymbol, path: str, block: _Block) -> Iterator[Misfit]:
    if not block.methods:
        if symbol.change.is_added and any(is_abstract(each.traits, "interface") for each in symbol.contracts):
            reason = f"`{block.subject}` lacks `{symbol.name}`"
            yield from symbol.misfits(path, block.line, Verdict("implementer", reason, not block.has_macros))
    elif not symbol.present:
        yield from symbol.misfits(path, block.methods[0].line, Verdict("removed", "implements it"))
    elif reason := base_reason(symbol, [contract_of(block.methods[0], symbol.language)], symbol.language)[1]:
        verdict = Verdict("implementer", reason, not is_alias_in(symbol, reason))
        yield from symbol.misfits(path, block.methods[0].line, verdict)


def _against_its_trait(symbol: ReviewedSymbol, block: _Block) -> Iterator[Misfit]:
    path, subject = symbol.change.path, symbol.change.key.split(".")[-2]
    if not re.search(rf"\b{re.escape(subject)}\b", block.subject):
        return
    if block.trait is None:
        yield from _against_standard_trait(symbol, block)
        return
    for base in overloads(symbol.definitions(block.trait[0]), f"{block.trait[1]}.{symbol.name}"):
        if not block.methods and is_abstract(base.traits, "interface"):
            reason = f"`{block.subject}` lacks `{symbol.name}`, which `{block.trait[1]}` requires"
            yield from symbol.misfits(path, block.line, Verdict("implementer", reason, not block.has_macros))
        elif block.methods:
            own, wanted = (contract_of(each, symbol.language) for each in (block.methods[0], base))
            if reason := own_reason(symbol, wanted, [own]):
                verdict = Verdict("override", reason, not is_alias_in(symbol, reason))
                yield from symbol.misfits(path, block.methods[0].line, verdict)


def _against_standard_trait(symbol: ReviewedSymbol, block: _Block) -> Iterator[Misfit]:
    path = symbol.change.path
    wanted = standard_method(block.head, symbol.name, symbol.scene.codebase.text(path) or "")
    if wanted is None:
        return
    if not block.methods and wanted.is_required:
        reason = f"`{block.subject}` lacks `{symbol.name}`, which `{wanted.trait}` requires"
        yield from symbol.misfits(path, block.line, Verdict("implementer", reason, not block.has_macros))
    elif len(block.methods) == 1 and (count := len(block.methods[0].parameters or ())) != wanted.parameters:
        reason = f"takes {counted(count, 'parameter')}, and `{wanted.trait}` asks for {wanted.parameters}"
        yield from symbol.misfits(path, block.methods[0].line, Verdict("override", reason))


def _blocks(symbol: ReviewedSymbol, path: str, names: list[str] | None) -> Iterator[_Block]:
    header = row_of(symbol.language).conventions.trait_header
    for reach in symbol.inspector.reaches(path, names):
        is_base = reach.use.kind == "inherits"
        block = symbol.scene.codebase.outcomes(path).block_at(reach.use.line, header) if is_base else None
        if block and (subject := re.search(r" for (.*?)(?: where .*)?$", block[0])):
            inside = (each for each in symbol.definitions(path) if reach.use.line <= each.line <= block[1])
            methods = [each for each in inside if each.name == symbol.name]
            trait = next(((each.target_path, each.target_key) for each in reach.links), None)
            yield _Block(trait, block[0], reach.use.line, subject[1], methods, block[2])
