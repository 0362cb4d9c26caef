"""Reads what a declaration promises to its users: its modifiers, and the types that it takes and gives."""

import re
from functools import cached_property, lru_cache

from tree_sitter import Node

from store.code.contract.scopes import Declaration, RangeIndex
from store.code.extraction.outline import FUNCTION_KINDS, Outline
from store.code.extraction.parsing import children, text
from store.code.model.text import shortened

MAX_TYPE = 120  # Characters.
MAX_HEAD = 160  # Bytes before a name, in which modifiers are looked for.
_MODIFIER = r"\w+(?:\((?:crate|super)\))?"
_OWN_TRAITS = ("abstract", "async", "override", "private", "static", "constructor")
"""The traits that a query or a decorator may have given already."""


class Signatures:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._syntax = outline.language.syntax

    def traits(self, declaration: Declaration, extent: Node) -> tuple[str, ...]:
        """Lists a declaration's traits, in the words of `Definition.traits`."""
        site = declaration.site
        found = {*declaration.traits.intersection(_OWN_TRAITS), *self._modifiers(declaration, extent)}
        if declaration.kind in FUNCTION_KINDS and "body" not in site.parts:
            found.add("bodiless")
        if "implements" in site.parts:
            found.add("override")
        if self._syntax.traits:
            found.update(self._syntax.traits(site.node))
        if section := self._section(declaration):
            found.add(section)
        return tuple(sorted(found))

    def inputs(self, function: Declaration) -> tuple[str, ...]:
        if not any("type" in site.parts for site in function.parameters):
            return ()
        types = tuple(_written(site.part("type")) for site in function.parameters if site.parts.keys() & _REAL)
        return types if any(types) else ()

    def output(self, function: Declaration) -> str:
        if declared := function.site.part("type"):
            return _written(declared)
        widths = self._returned_widths.get(function, set())
        return f"({', '.join('_' * max(widths))})" if len(widths) == 1 and max(widths) > 1 else ""

    def _modifiers(self, declaration: Declaration, extent: Node) -> list[str]:
        table, name = self._syntax.modifiers, declaration.name_node
        if not table or name is None:
            return []
        head, start = b"", extent.start_byte
        for first, last in sorted(node.byte_range for node in declaration.site.parts.get("decorator", ())):
            if start <= first < name.start_byte:
                head, start = head + self._outline.source[start:first], last
        head += self._outline.source[start : min(name.start_byte, start + MAX_HEAD)]
        return [table[word] for word in _words_before_name(head) if word in table]

    def _section(self, declaration: Declaration) -> str:
        """Returns the access that the last label above a member gives it, as `private:` does."""
        body = declaration.owner.site.part("body") if declaration.owner and self._labels else None
        if body is None or ("static" in declaration.traits and not self._outline.language.overloads):
            return ""
        above = [each for each in self._labels.get(body.id, ()) if each[0] < declaration.site.start]
        return max(above)[1] if above else ""

    @cached_property
    def _labels(self) -> dict[int, list[tuple[int, str]]]:
        labels: dict[int, list[tuple[int, str]]] = {}
        for node in self._outline.marks["section"]:
            if (word := text(node)) in ("public", "protected", "private") and node.parent:
                labels.setdefault(node.parent.id, []).append((node.start_byte, word))
        return labels

    @cached_property
    def _returned_widths(self) -> dict[Declaration, set[int]]:
        """Gives for each function the lengths of the tuples that it returns, with 0 for any other value."""
        exits, syntax = self._outline.marks["exit"], self._syntax
        if not any(node.type in syntax.tuples for node in exits):
            return {}
        ranges = [(scope.start, scope.end, scope.declaration) for scope in self._outline.scopes]
        functions, widths = RangeIndex(self._outline.module, ranges), dict[Declaration, set[int]]()
        for node in (node for node in exits if not node.is_extra):
            items = children(node) if node.type in syntax.tuples else []
            is_fixed = not any(item.type in syntax.spreads for item in items)
            widths.setdefault(functions.at(node.start_byte - 1), set()).add(len(items) * is_fixed)
        return widths


_REAL = {"target", "type", "rest", "keywords"}
"""A site without any of these parts only separates parameters."""


@lru_cache(maxsize=256)  # A project has few different ones.
def _words_before_name(head: bytes) -> list[str]:
    return re.findall(_MODIFIER, head.decode(errors="replace").partition("=")[0])


def _written(node: Node | None) -> str:
    return shortened(" ".join(text(node).lstrip(":").split()), MAX_TYPE) if node else ""
