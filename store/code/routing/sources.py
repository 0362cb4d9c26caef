"""Gives the files that may hold a route's prefixes, parsed, and defines a prefix."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from store.code.contract.modules import shared_folders
from store.code.languages.frameworks.reading import joined
from store.code.languages.registry import parse
from store.code.model.graph import UNKNOWN_PART, Edge, Symbol
from store.code.model.languages import is_test, language_of
from store.code.query.reader import IndexReader

MAX_DEPTH = 12
"""Routers are followed through this many others."""


class Parsed(NamedTuple):
    path: str
    source: bytes
    root: Node


class Prefix(NamedTuple):
    path: str = ""
    places: tuple[tuple[str, int], ...] = ()
    """The file and the line of each part that is set away from the route, outermost first."""

    def then(self, part: str, place: tuple[str, int] | None = None) -> "Prefix":
        if not part:
            return self
        return Prefix(joined(self.path, part), (*self.places, place) if place and part != "/" else self.places)


UNKNOWN_PREFIX = Prefix(UNKNOWN_PART)


class Sources:
    def __init__(self, code: IndexReader, read: Callable[[str], str | None]) -> None:
        self.code = code
        self.read = read
        self._parsed: dict[str, Parsed] = {}
        self._spelling: dict[str, list[str]] = {}

    def parsed(self, path: str) -> Parsed:
        if path not in self._parsed:
            source = (self.read(path) or "").encode(errors="replace")
            self._parsed[path] = Parsed(path, source, parse(language_of(path, source), source).root_node)
        return self._parsed[path]

    def spelling(self, word: str, near: str) -> Iterator[Parsed]:
        """Yields the production files that spell a word and have the same extension as another."""
        if word not in self._spelling:
            paths = sorted(path for path in self.code.may_spell(word) if not is_test(path))
            self._spelling[word] = [path for path in paths if language_of(path) and word in (self.read(path) or "")]
        extension = near.rpartition(".")[2]
        return (self.parsed(path) for path in self._spelling[word] if path.endswith(f".{extension}"))

    def users(self, symbol: Symbol | None) -> list[Edge]:
        """Lists the uses of a symbol in production code."""
        return [edge for edge in self.code.incoming(symbol) if not edge.symbol.is_test] if symbol else []

    def symbol_at(self, path: str, line: int, kinds: Iterable[str], name: str = "") -> Symbol | None:
        """Finds the innermost symbol of one of these kinds around a line."""
        around = [each for each in self.code.symbols_in(path, line, line) if each.kind in kinds]
        return next((each for each in reversed(around) if name in ("", each.name)), None)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def nearest(path: str, others: Iterable[str]) -> list[str]:
    """Keeps the paths that share the most folders with one, since a repository may hold several applications."""
    ranked = [(shared_folders(path, other), other) for other in others]
    return [other for rank, other in ranked if rank == max(ranked)[0]]
