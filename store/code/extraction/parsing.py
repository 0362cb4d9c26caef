"""Parses source and gives plain access to nodes. Each grammar is loaded once, when needed, since hooks come here."""

import importlib.machinery
import importlib.util
import os
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import tree_sitter
from tree_sitter import Node, Parser, Range, Tree

from store.code.model.limits import INNER_BREAK

if TYPE_CHECKING:  # The shell's parser needs none of a language's records.
    from store.code.contract.language import Language

_PACK = "tree_sitter_language_pack"
_INNER_BREAK = INNER_BREAK.encode()


def parse_source(language: "Language", source: bytes) -> Tree:
    return _parsed(language.grammar, language.prepare, source)


@lru_cache(maxsize=2)
def _parsed(grammar: str, prepare: Callable[[bytes], bytes] | None, source: bytes) -> Tree:
    """Keeps the last trees, since a hook outlines the two versions of an edited file and then checks them."""
    if source.startswith(_INNER_BREAK):
        parser = Parser(load_grammar(grammar), included_ranges=list(_inner_lines(source)))
        return parser.parse(source.replace(_INNER_BREAK, b"\n"))
    return parse_text(grammar, prepare(source) if prepare else source)


@lru_cache(maxsize=1)
def parse_text(grammar: str, source: bytes) -> Tree:
    """Parses source as it is. The last tree is kept, so a `Language.prepare` may try out its result at no cost."""
    return Parser(load_grammar(grammar)).parse(source)


def _inner_lines(source: bytes) -> Iterator[Range]:
    """Cuts source after each inner break. The parser takes a range's word for its row, so the break adds none."""
    start, point = 0, (0, 0)
    for piece in source.split(_INNER_BREAK):
        end, rows = min(len(source), start + len(piece) + 1), piece.count(b"\n")
        column = (0 if rows else point[1]) + end - start - piece.rfind(b"\n") - 1
        yield Range(point, point := (point[0] + rows, column), start, end)
        start = end


@cache
def load_grammar(name: str) -> tree_sitter.Language:
    """Loads a grammar from the language pack.

    Importing the pack costs 40 ms, so its extension module is loaded directly when there is one.
    """
    pack = importlib.util.find_spec(_PACK)
    folders = [os.path.join(folder, "bindings") for folder in (pack and pack.submodule_search_locations) or ()]
    spec = importlib.machinery.PathFinder.find_spec(name, folders)
    if spec is not None:
        try:
            return tree_sitter.Language(importlib.util.module_from_spec(spec).language())
        except ImportError:
            pass  # The pack has its own way round a library that Windows will not load.
    grammar: tree_sitter.Language = importlib.import_module(_PACK).get_language(name)
    return grammar


def text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def last_row(node: Node) -> int:
    """Returns the row on which a node ends. A node that takes in its line break does not reach the next row."""
    row, column = node.end_point
    return row - 1 if column == 0 and row > node.start_point[0] else row


def unquoted(node: Node) -> str:
    return text(node).strip("\"'`")


def child(node: Node, field: str | int) -> Node | None:
    """Finds a child by its field, or by its position among the named children that are not comments."""
    if isinstance(field, str):
        return node.child_by_field_name(field)
    if field == 0:  # Without making a node of each child: a body may have thousands.
        first = node.named_child(0) if node.named_child_count else None
        if first is None or not first.is_extra:
            return first
    found = children(node)
    return found[field] if -len(found) <= field < len(found) else None


def child_of_type(node: Node | None, *types: str) -> Node | None:
    """Finds the first child of one of these types, for grammars without fields."""
    return next((each for each in node.children if each.type in types), None) if node else None


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def descendants(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting += current.named_children


def blanked(source: bytes) -> bytes:
    """Puts spaces in the place of everything but line ends."""
    return b"\n".join(b" " * len(line) for line in source.split(b"\n"))


def children(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]
