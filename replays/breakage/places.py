"""Says which lines a complaint stands for. Tools differ in the line that they give for one and the same fault."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from replays.breakage.complaints import Complaint
from replays.breakage.functions import FUNCTIONS, TYPES, name_of, whole
from replays.breakage.mutations import Corpus, Mutation, applied, lines_of
from store.code.extraction.parsing import ancestors, text
from store.code.languages.registry import parse
from store.code.model.languages import language_of

_CALLS = (
    "call", "call_expression", "new_expression", "method_invocation", "object_creation_expression",
    "explicit_constructor_invocation", "enum_constant",
)  # fmt: skip
_IMPORTS = ("import_statement", "import_from_statement", "import_declaration", "use_declaration", "export_clause")


class Site(NamedTuple):
    path: str
    line: int


class Places:
    """The project after some changes, as a compiler saw it."""

    def __init__(self, corpus: Corpus, mutations: Sequence[Mutation]) -> None:
        self._corpus = corpus
        self._sources = {
            source.path: applied(source.data, [each for each in mutations if each.path == source.path])
            for source in corpus.sources
        }
        originals = {source.path: source.data for source in corpus.sources}
        self._starts = [
            Site(each.path, originals[each.path].count(b"\n", 0, each.splices[0].start) + 1) for each in mutations
        ]
        self._root = cache(lambda path: parse(language_of(path), self._sources.get(path, b"")).root_node)

    def meant(self, complaint: Complaint, *, flows: bool = False) -> list[Site]:
        """Returns the complaint's own place, and then the other lines at which a warning would name the same fault.

        With `flows`, the fault is a value of the wrong type, which the compiler may notice later in the function.
        """
        misfit = re.search(r"wrong type for method (\w+)", complaint.message)
        if complaint.implementer and misfit and (sites := self._promoted(complaint.implementer, misfit[1])):
            return sites
        if complaint.implementer and (sites := self._type_named(complaint.implementer)):
            return sites
        holders = self._holders(complaint)
        if complaint.kind == "syntax":
            lines = list(range(1, lines_of(self._root(complaint.path))[1] + 2))
            first = min((each for each in self._starts if each.path == complaint.path), default=Site(complaint.path, 1))
            return [first, *(Site(complaint.path, line) for line in lines)]
        if complaint.kind in ("override", "implementer"):
            lines = list(_definition_lines(holders, complaint.kind))
        elif flows and (function := next((each for each in holders if each.type in FUNCTIONS), None)):
            lines = [*range(lines_of(function)[0], complaint.line), *_call_lines(holders)]
        else:
            lines = list(_call_lines(holders))
        return [Site(complaint.path, line) for line in (complaint.line, *lines)]

    def hidden_by(self, complaint: Complaint, name: str) -> list[Site]:
        """Returns the lines that use a name whose import has failed. A compiler reports only the import."""
        statement = next((each for each in self._holders(complaint) if each.type in _IMPORTS), None)
        if statement is None or name not in text(statement):
            return []
        lines = enumerate(self._sources[complaint.path].split(b"\n"), 1)
        return [Site(complaint.path, number) for number, line in lines if name.encode() in line]

    def spells(self, sites: Sequence[Site], complaint: Complaint, name: str) -> bool:
        """Tells whether a complaint, or a line at which a warning would name it, has a name."""
        lines = (self._sources.get(path, b"").split(b"\n")[line - 1 : line] for path, line in sites)
        said = b" ".join([complaint.message.encode(), *(text for found in lines for text in found)])
        return re.search(rb"(?i)(?<!\w)%b(?!\w)" % re.escape(name.encode()), said) is not None

    def _holders(self, complaint: Complaint) -> list[Node]:
        point = (complaint.line - 1, complaint.column - 1)
        node = self._root(complaint.path).descendant_for_point_range(point, point)
        return [node, *ancestors(node)] if node else []

    def _promoted(self, wanted: str, method: str) -> list[Site]:
        """Returns the line of a method that a Go type has from a struct which it embeds, at any remove."""
        owners = [wanted]
        for owner in owners:
            declared = rf"(?m)^func \(\w* ?\*?{owner}\) {method}\(".encode()
            for source in self._corpus.sources:
                if found := re.search(declared, source.data):
                    return [Site(source.path, source.data.count(b"\n", 0, found.start()) + 1)] * (owner != wanted)
                for body in re.findall(rf"(?ms)^type {owner} struct \{{\n(.*?)^\}}".encode(), source.data):
                    embedded = re.findall(r"(?m)^\s*\*?(?:\w+\.)?(\w+)$", body.decode(errors="replace"))
                    owners += [each for each in embedded if each not in owners]
        return []

    def _type_named(self, wanted: str) -> list[Site]:
        """Returns the line of a type's name, and those of its methods."""
        types, methods = [], []
        for source in (each for each in self._corpus.sources if wanted.encode() in each.data):
            for node in source.nodes:
                receiver = node.child_by_field_name("receiver")
                if node.type in TYPES and (name := name_of(node)) and text(name) == wanted:
                    types.append(Site(source.path, lines_of(name)[0]))
                elif receiver and text(receiver).strip("()").split()[-1].lstrip("*").partition("[")[0] == wanted:
                    methods.append(Site(source.path, lines_of(node)[0]))
        return types and types + methods


def _definition_lines(holders: Sequence[Node], kind: str) -> Iterator[int]:
    """Yields the head of the method or type at fault. A type that lacks a method may be named at any of its methods."""
    heads = (*FUNCTIONS, *TYPES, "impl_item", "object_creation_expression", "enum_constant")
    node = next((each for each in holders if each.type in (*heads, "decorated_definition")), None)
    node = node and (node.child_by_field_name("definition") or node)
    if node:
        body = node.child_by_field_name("body") or node.children[-1]
        yield from range(lines_of(whole(node))[0], lines_of(body)[0] + 1)
        methods = (name_of(each) for each in body.named_children if each.type in FUNCTIONS and kind == "implementer")
        yield from (lines_of(name)[0] for name in methods if name)
        owner = next((each for each in ancestors(node) if each.type in (*TYPES, "impl_item")), None)
        yield from [lines_of(name_of(owner) or owner)[0]] if owner and kind == "override" else ()


def _call_lines(holders: Sequence[Node]) -> Iterator[int]:
    """Yields the lines up to the arguments of the call at fault.

    A complaint points into the call or at the start of one of its arguments, which may be a call too.
    """
    for call in holders:
        if call.type in ("block", "statement_block"):
            return
        if call.type in _CALLS:
            yield from range(lines_of(call)[0], lines_of(call.child_by_field_name("arguments") or call)[0] + 1)
            if call.start_byte != holders[0].start_byte:
                return
