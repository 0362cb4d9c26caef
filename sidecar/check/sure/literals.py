"""Judges the object literals and lambdas that implement a changed interface.

A literal counts only where the interface itself is written as the type that is asked for.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module

from hints.impact.contracts import has_declared_type, is_abstract
from hints.impact.misfits import Verdict
from hints.wording import counted
from sidecar.check.sure.changes import overloads
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from store.code.contract.literals import LiteralRules, LiteralValue, Slot
from store.code.languages.registry import parse
from store.code.model.graph import CALLABLE, Definition, plain_key
from store.code.model.languages import language_of, row_of
from store.code.resolution.inspection import SymbolRef
from store.sessions.events import Misfit

_INDEXED = r"\[\w+: [^\]]+\]\??:"
"""An index signature, by which a type takes members of any name."""


def literal_misfits(symbol: ReviewedSymbol) -> Iterator[Misfit]:
    path, key = symbol.change.path, symbol.change.key.rpartition(".")[0]
    owners = overloads(symbol.definitions(path), key)
    if len(owners) == 1 and owners[0].kind in ("interface", "type"):
        yield from _Literals(symbol, (path, key)).misfits()


def _rules_of(path: str) -> LiteralRules | None:
    module, _, name = row_of(language_of(path)).types.literals.partition(":")
    return getattr(import_module(f"store.code.languages.{module}"), name) if module else None


class _Literals:
    def __init__(self, symbol: ReviewedSymbol, owner: SymbolRef) -> None:
        self._symbol, self._owner = symbol, owner

    def misfits(self) -> Iterator[Misfit]:
        symbol = self._symbol
        for place in self._types:
            name = symbol.definition(place).name
            paths = list(symbol.readable([place[0], *symbol.suspects.around(place, [name])]))
            takers = [(path, each) for path in paths for each in self._takers(path, name)]
            words = [name]
            for path, function in takers:
                words += plain_key(function.key).split(".")[-2:]
                paths += symbol.suspects.around((path, function.key), words[-2:], ["calls"])
            for path in symbol.readable(each for each in paths if symbol.suspects.spells(each, words)):
                for literal in self._literals(path):
                    if literal.slot.name in words and self._is_asked(path, literal.slot, place):
                        yield from self._judged(path, literal, place)

    @cached_property
    def _types(self) -> list[SymbolRef]:
        """The owner, and the interfaces that have the member from it alone."""
        symbol, owner = self._symbol, self._owner
        if symbol.definition(owner).kind == "type":
            rules, root = _rules_of(owner[0]), parse(symbol.language, self._source(owner[0])).root_node
            listed = rules.alias_members(root, symbol.definition(owner).name) if rules and rules.alias_members else None
            return [owner] if listed is not None and listed.count(symbol.name) == len(symbol.present) else []
        heirs = [each for each in symbol.heirs if symbol.definition(each).kind == "interface"]
        return [
            place
            for place in (owner, *heirs)
            if all(each.definition in symbol.present for each in symbol.inspector.offered(place, symbol.name))
            and len(overloads(symbol.definitions(place[0]), place[1])) == 1
        ]

    def _source(self, path: str) -> bytes:
        return (self._symbol.scene.codebase.text(path) or "").encode("utf-8", "replace")

    def _literals(self, path: str) -> list[LiteralValue]:
        rules = _rules_of(path)
        root = parse(language_of(path), self._source(path)).root_node if rules else None
        return list(rules.find(root)) if rules and root and not root.has_error else []

    def _takers(self, path: str, name: str) -> list[Definition]:
        rules = _rules_of(path)
        return [each for each in self._symbol.definitions(path) if rules and name in map(rules.named_type, each.inputs)]

    def _is_asked(self, path: str, slot: Slot, place: SymbolRef) -> bool:
        if slot.position is None:
            return self._names(path, slot.name, range(slot.line, slot.line + 1), place)
        symbol = self._symbol
        reaches = (each for each in symbol.inspector.reaches(path, [slot.name]) if each.use.line == slot.line)
        links = [link for reach in reaches if reach.use.kind == "calls" for link in reach.links]
        called = {(link.target_path, symbol.definition((link.target_path, link.target_key))) for link in links}
        functions = [(home, each) for home, each in called if each.kind != "class"]
        if len(functions) != 1 or any(link.confidence != "resolved" for link in links):
            return False
        (home, function), rules = functions[0], _rules_of(functions[0][0])
        is_overloaded = symbol.inspector.is_overloaded((home, function.key)) or has_declared_type(
            function, language_of(home)
        )
        has_rest = any(each.kind == "rest" for each in function.parameters or ())
        if (
            not rules
            or function.kind not in CALLABLE
            or is_overloaded
            or has_rest
            or slot.position >= len(function.inputs)
        ):
            return False
        name = rules.named_type(function.inputs[slot.position]) if function.inputs else ""
        return self._names(home, name, range(function.start_line, function.end_line + 1), place)

    def _names(self, path: str, name: str, lines: range, place: SymbolRef) -> bool:
        """Tells whether a name on these lines leads to a type and to nothing else."""
        reaches = (each for each in self._symbol.inspector.reaches(path, [name]) if each.use.line in lines)
        return {(link.target_path, link.target_key) for each in reaches for link in each.links} == {place}

    def _judged(self, path: str, literal: LiteralValue, place: SymbolRef) -> list[Misfit]:
        symbol, subject = self._symbol, f"`{self._symbol.definition(place).name}`"
        if "" in literal.members:
            reason = self._lambda_reason(literal.members[""].counts, place)
            return symbol.misfits(path, literal.line, Verdict("implementer", reason) if reason else None)
        member = literal.members.get(symbol.name)
        if member is None:
            is_required = symbol.change.is_added and any(
                is_abstract(each.traits, "interface") for each in symbol.present
            )
            is_given = literal.is_open or symbol.name in symbol.rules.given_names.split()
            verdict = Verdict("implementer", f"this {subject} lacks `{symbol.name}`")
            return symbol.misfits(path, literal.line, verdict if is_required and not is_given else None)
        if not symbol.present:
            return symbol.misfits(path, member.line, Verdict("removed", "sets it") if self._is_exact(place) else None)
        parameters = symbol.present[0].parameters if len(symbol.present) == 1 else None
        if parameters is None or not member.counts or any(each.kind == "rest" for each in parameters):
            return []
        reason = f"it requires {counted(member.counts[0], 'parameter')}, and {subject} passes {len(parameters)}"
        is_unfit = symbol.present[0].kind == "method" and member.counts[0] > len(parameters)
        return symbol.misfits(path, member.line, Verdict("implementer", reason) if is_unfit else None)

    def _is_exact(self, place: SymbolRef) -> bool:
        """Tells whether a type refuses a literal with a member that it does not list. An empty type takes any."""
        symbol, types = self._symbol, [place, *self._symbol.inspector.ancestors(place)]
        bases = (each for each in types if symbol.definition(each).kind == "interface")
        listed = [symbol.definition(each).signature.partition(" extends ")[2] for each in bases]
        # A base that is mapped or picked from another type is no ancestor that the resolver could list.
        is_derived = any("<" in each for each in listed) or sum(each.count(",") + bool(each) for each in listed) >= len(
            types
        )
        is_open = is_derived or any(re.search(_INDEXED, "\n".join(symbol.lines(path))) for path, _ in types)
        return bool(self._members(place)) and not is_open

    def _members(self, place: SymbolRef) -> Sequence[Definition]:
        return [each for each in self._symbol.definitions(place[0]) if each.key.rpartition(".")[0] == place[1]]

    def _lambda_reason(self, counts: Sequence[int], place: SymbolRef) -> str:
        symbol, given = self._symbol, self._symbol.rules.given_names.split()
        declared = (each for each in self._members(self._owner) if each.kind == "method" and each.name not in given)
        abstract = [each for each in declared if is_abstract(each.traits, "interface")]
        if place != self._owner or not any(each in symbol.present for each in abstract):
            return ""
        if len(abstract) > 1:
            return f"a lambda cannot implement {len(abstract)} abstract methods" if symbol.change.is_added else ""
        count = len(abstract[0].parameters or ())
        if not counts or count in counts or "." in abstract[0].signature.partition("(")[0].rpartition(" ")[2]:
            return ""
        return f"the lambda takes {counted(counts[-1], 'parameter')}, and `{symbol.name}` has {count}"
