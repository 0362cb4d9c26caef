"""Defines a change to source and draws seeded samples of them. None moves a line, so many can be checked at once."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from store.code.extraction.parsing import descendants
from store.code.languages.registry import parse
from store.code.model.languages import is_test, language_of

_DECLARATIONS = ("_definition", "_declaration", "_item", "_spec", "_signature", "_elem")


class Splice(NamedTuple):
    start: int
    end: int
    replacement: str = ""


class Mutation(NamedTuple):
    path: str
    name: str
    """The name that is changed."""
    splices: tuple[Splice, ...]
    rewritten: tuple[int, int] = (0, -1)
    """The first and the last line of what its author would rewrite along with it. Nothing there is judged."""
    created: tuple[str, str] = ("", "")
    """The path and the text of a file that it adds. Nothing there is judged either."""


class Source:
    """One parsed file of the project."""

    def __init__(self, root: Path, path: str) -> None:
        self.path, self.data = path, (root / path).read_bytes()
        self.language = language_of(path).replace("tsx", "typescript")

    @cached_property
    def nodes(self) -> list[Node]:
        return list(descendants(parse(language_of(self.path), self.data).root_node))


class Corpus:
    """The files that a compiler sees, as they are before any change."""

    def __init__(self, root: Path, paths: Sequence[str]) -> None:
        self.sources = [Source(root, path) for path in paths]

    @cached_property
    def spellings(self) -> Counter[bytes | None]:
        """How often each identifier occurs."""
        return Counter(node.text for each in self.sources for node in each.nodes if node.type.endswith("identifier"))

    @cached_property
    def declared(self) -> set[bytes | None]:
        """The names of the project's own functions, types and fields."""
        nodes = (node for each in self.sources for node in each.nodes if node.type.endswith(_DECLARATIONS))
        return {name.text for node in nodes if (name := node.child_by_field_name("name"))}


Mutator = Callable[[Source, Corpus], Iterable[Mutation]]


def seeded(corpus: Corpus, mutator: Mutator, count: int, seed: str) -> list[Mutation]:
    """Draws changes outside the tests, whether or not they break anything, to no name twice and none within another."""
    found = [each for source in corpus.sources if not is_test(source.path) for each in mutator(source, corpus)]
    random.Random(seed).shuffle(found)
    drawn: list[Mutation] = []
    for mutation in {_identity(each): each for each in found}.values():
        if len(drawn) < count and not any(_overlap(mutation, other) for other in drawn):
            drawn.append(mutation)
    return drawn


def applied(source: bytes, mutations: Sequence[Mutation]) -> bytes:
    for start, end, replacement in sorted((each for mutation in mutations for each in mutation.splices), reverse=True):
        source = source[:start] + replacement.encode() + b"\n" * source.count(b"\n", start, end) + source[end:]
    return source


def before(node: Node, addition: str) -> Splice:
    return Splice(node.start_byte, node.start_byte, addition)


def after(node: Node, addition: str) -> Splice:
    return Splice(node.end_byte, node.end_byte, addition)


def lines_of(node: Node) -> tuple[int, int]:
    return node.start_point.row + 1, node.end_point.row + 1


def _identity(mutation: Mutation) -> object:
    return mutation if mutation.name in ("__init__", "constructor", "new") else mutation.name


def _overlap(one: Mutation, other: Mutation) -> bool:
    pairs = ((mine, theirs) for mine in one.splices for theirs in other.splices if one.path == other.path)
    return any(mine.start <= theirs.end and theirs.start <= mine.end for mine, theirs in pairs)
