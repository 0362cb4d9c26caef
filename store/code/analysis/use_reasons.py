"""Finds the reasons why a symbol without a known use may be used after all."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Literal

from store.code.analysis.conventions import (
    DECLARATION_FILES,
    IMPLICIT_NAMES,
    MAIN_FUNCTIONS,
    PACKAGE_FILES,
    PASSIVE_BASES,
    PASSIVE_DECORATORS,
    PRIVATE_MARKS,
)
from store.code.analysis.framework_calls import calling_framework
from store.code.analysis.manifests import Declarations
from store.code.analysis.mentions import Mentions
from store.code.analysis.surface import export_list
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.implied import occasion
from store.code.model.languages import language_of, row_of
from store.code.query.reader import IndexReader
from store.code.query.skipped import SkippedSources

Reason = Literal[
    "entry points", "called implicitly", "exports", "decorated", "overrides", "may be found by a framework",
    "handed to other code", "may serve a library's protocol", "members in use", "unresolved uses", "named in text",
]  # fmt: skip
"""These are the words under which the spared symbols are counted."""
TYPES = ("class", "interface", "enum", "type")
SKIPPED_BYTES = 64 << 20


class UseReasons:
    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self._mentions = Mentions(reader)
        self._manifests = Declarations(reader)
        self.skipped = SkippedSources(reader, SKIPPED_BYTES)
        self._bases_in = cache(partial(_written_bases, reader))
        self._open_classes: dict[int, bool] = {}

    def of(self, symbol: Symbol) -> Iterator[Reason]:
        """Yields each reason, the cheapest to check first."""
        yield from self.in_declaration(symbol)
        if self._reader.loose_uses(symbol.name, 1) or self._has_used_twin(symbol):
            yield "unresolved uses"
        mentions = self._mentions
        if mentions.may_be_composed(symbol) or mentions.names(symbol):
            yield "named in text"
        if self.skipped.spelling(symbol.name, symbol.file_path):
            yield "named in text"

    def in_declaration(self, symbol: Symbol) -> Iterator[Reason]:
        """Yields the reasons that take no search through the project."""
        reader = self._reader
        owner = reader.symbols_by_id([symbol.parent_id or 0])[0]
        if symbol.name in MAIN_FUNCTIONS or self._manifests.name(symbol):
            yield "entry points"
        is_implicit = IMPLICIT_NAMES.fullmatch(symbol.name) or occasion(symbol)
        is_constructor = symbol.name == owner.name and owner.kind != "module"
        if is_implicit or is_constructor or not symbol.name.rstrip("?!").isidentifier():
            yield "called implicitly"
        if self._is_export(symbol):
            yield "exports"
        if self._is_handed_on(symbol):
            yield "decorated"
        if reader.outgoing(symbol, ["overrides"]) or (self.is_open(owner) and not _is_private(symbol)):
            yield "overrides"
        if self._overrides_as_mixin(symbol, owner) or self._implements_trait(symbol):
            yield "overrides"
        if symbol.kind in TYPES and (owner.kind == "class" or self._is_registered(symbol)):
            yield "may be found by a framework"
        if owner.kind not in TYPES and _is_attached(symbol, owner):
            yield "handed to other code"
        if calling_framework(reader, symbol):
            yield "may be found by a framework"
        protocols = row_of(language_of(symbol.file_path)).conventions.protocol_methods
        if symbol.kind == "method" and re.fullmatch(protocols, symbol.name) and not _is_private(symbol):
            yield "may serve a library's protocol"
        if symbol.kind in TYPES and self._has_used_member(symbol):
            yield "members in use"

    def _is_export(self, symbol: Symbol) -> bool:
        file = self._reader.file(symbol.file_path)
        if not file or symbol.file_path.endswith(DECLARATION_FILES):
            return True
        by_default = row_of(file.language).conventions.public_by_default
        if not symbol.exported or not by_default or "public" in symbol.signature.split():
            return symbol.exported
        top = self._reader.symbol(file.path, symbol.local_name.partition(".")[0]) or symbol
        if file.path.endswith(PACKAGE_FILES) or top.name in export_list(self._mentions.text(file.path)):
            return True
        return any(edge.symbol.file_path.endswith(PACKAGE_FILES) for edge in self._reader.incoming(top, ["imports"]))

    def _is_handed_on(self, symbol: Symbol) -> bool:
        return any(name.rpartition(".")[2] not in PASSIVE_DECORATORS for name in self._reader.decorators(symbol))

    def _has_used_member(self, owner: Symbol) -> bool:
        """Says whether other code uses something in a type, as it does an extension method without naming the class."""
        path, lines = owner.file_path, range(owner.start_line, owner.end_line + 1)
        members = [each for each in self._reader.symbols_in(path, lines[0], lines[-1]) if each.parent_id == owner.id]
        if any(each.name in MAIN_FUNCTIONS or self._is_handed_on(each) for each in members):
            return True
        if any("(this " in each.signature and self._reader.loose_count(each.name) for each in members):
            return True
        edges = (edge for each in members for edge in self._reader.incoming(each, ["calls", "references"]))
        return any(edge.symbol.file_path != path or edge.line not in lines for edge in edges)

    def _has_used_twin(self, symbol: Symbol) -> bool:
        """Says whether the file has another definition with the same key.

        Setters, overloads and the branches of a conditional definition share a name, and uses reach one of them.
        """
        return "#" in symbol.key or self._reader.symbol(symbol.file_path, f"{symbol.key}#2") is not None

    def _overrides_as_mixin(self, symbol: Symbol, owner: Symbol) -> bool:
        """Says whether the method may override one through a mixin.

        A mixin's method replaces one of a class that it is combined with, and does not inherit from.
        """
        if owner.kind == "module":
            return False
        heirs = (edge.symbol for edge in self._reader.incoming(owner, ["inherits"]))
        is_mixed_in = any(len(self._reader.outgoing(heir, ["inherits"])) > 1 for heir in heirs)
        return is_mixed_in and len(self._reader.symbols_named(symbol.name, 2)) > 1

    def _implements_trait(self, symbol: Symbol) -> bool:
        """Says whether the method implements a trait.

        Rust names a method's trait on the block round it, and not on the type.
        """
        pattern = row_of(language_of(symbol.file_path)).conventions.trait_header
        if symbol.kind != "method" or not pattern:
            return False
        above = "\n".join(self._mentions.text(symbol.file_path).split("\n")[: symbol.line])
        return any("for" in header.split() for header in re.findall(pattern, above, re.MULTILINE)[-1:])

    def _is_registered(self, symbol: Symbol) -> bool:
        """Says whether a framework may find this class.

        Frameworks find subclasses through their base. An exception is only ever raised by name.
        """
        has_base = self._reader.outgoing(symbol, ["inherits"]) or self.is_open(symbol)
        return symbol.kind == "class" and bool(has_base) and not PASSIVE_BASES.fullmatch(symbol.name)

    def is_open(self, owner: Symbol) -> bool:
        """Says whether a class, an ancestor, or a class that mixes it in has a base outside the project."""
        if owner.kind not in TYPES:
            return False
        if owner.id not in self._open_classes:
            heirs = [edge.symbol for edge in self._reader.incoming(owner, ["inherits"])]
            self._open_classes[owner.id] = any(self._has_outside_base(each, set()) for each in (owner, *heirs))
        return self._open_classes[owner.id]

    def _has_outside_base(self, owner: Symbol, seen: set[int]) -> bool:
        seen.add(owner.id)
        bases = [edge.symbol for edge in self._reader.outgoing(owner, ["inherits"])]
        written = [
            name for name in self._bases_in(owner.file_path).get(owner.key, ()) if not PASSIVE_BASES.fullmatch(name)
        ]
        inside = [base for base in bases if not PASSIVE_BASES.fullmatch(base.name)]
        return len(written) > len(inside) or any(self._has_outside_base(b, seen) for b in bases if b.id not in seen)


def _is_attached(symbol: Symbol, owner: Symbol) -> bool:
    """Says whether it is a member of an object literal, or a function assigned to a property.

    Whoever has the object may call it.
    """
    has_receiver = "." in symbol.key.removeprefix(f"{owner.local_name}.")
    has_receiver |= owner.kind in CALLABLE and f".{symbol.name}" in symbol.signature
    return has_receiver or symbol.kind in ("method", "property") or symbol.signature.startswith(f"{symbol.name}:")


def _is_private(symbol: Symbol) -> bool:
    return symbol.signature.startswith(PRIVATE_MARKS)


def _written_bases(reader: IndexReader, path: str) -> dict[str, list[str]]:
    """Returns the last name of each base, by the key of its class."""
    file = reader.file(path)
    facts = file and reader.facts_of(path, file.digest)
    if not facts:
        return {}

    def name(position: int) -> str:
        operation, label, *operands = facts.expressions[position]
        if operation == "entity":
            return facts.definitions[facts.entities[label].definition].name
        return str(label) if label or not operands else name(operands[0])

    classes = (entity for entity in facts.entities if entity.kind == "class" and entity.definition >= 0)
    return {facts.definitions[entity.definition].key: list(map(name, entity.bases)) for entity in classes}
