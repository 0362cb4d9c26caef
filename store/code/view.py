"""What may be asked of a code graph. `hints` knows the index only through this, and so does no I/O itself."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from store.code.associations import Associations
from store.code.model import Edge, EdgeKind, File, Parameter, Symbol


class CodeView(Protocol):
    @property
    def associations(self) -> Associations: ...

    def file(self, path: str) -> File | None: ...

    def files(self, under: str = "") -> list[File]:
        """Every file below a folder, by path."""

    def files_named(self, name: str) -> list[File]:
        """The files with this base name."""

    def file_links(self, path: str) -> tuple[dict[str, int], dict[str, int]]:
        """The files that this one uses and those that use it, each with its number of distinct resolved uses."""

    def symbol(self, path: str, key: str) -> Symbol | None: ...

    def symbols_by_id(self, ids: Iterable[int]) -> list[Symbol]: ...

    def symbols_named(self, name: str, limit: int = 200) -> list[Symbol]:
        """Production code first, then by rank."""

    def symbols_in(self, path: str, start: int = 1, end: int | None = None) -> list[Symbol]:
        """The symbols that overlap these lines, in the file's order, the module first."""

    def key_symbols(self, under: str = "", limit: int = 10) -> list[Symbol]:
        """The production symbols of highest rank in a file or below a folder."""

    def is_key(self, symbol: Symbol) -> bool: ...

    def parameters(self, symbol: Symbol) -> tuple[Parameter, ...] | None: ...

    def decorators(self, symbol: Symbol) -> list[str]:
        """Also annotations and attributes, by name alone."""

    def incoming(self, symbol: Symbol, kinds: Collection[EdgeKind] = (), limit: int = -1) -> list[Edge]:
        """Stored edges to a symbol, of all kinds unless some are named."""

    def outgoing(self, symbol: Symbol, kinds: Collection[EdgeKind] = ()) -> list[Edge]: ...

    def uses_in(self, path: str, start: int = 1, end: int | None = None) -> list[Edge]:
        """The edges that leave these lines."""

    def loose_uses(self, name: str, limit: int = -1) -> list[Edge]:
        """Uses of a name that lead to no definition. Each is `possible`, and its symbol is the user."""

    def loose_count(self, name: str) -> int:
        """How many calls of this name are unresolved."""

    def dangling(self, path: str, key: str) -> list[Edge]:
        """Uses that would reach this symbol if it still existed. Each edge's symbol is the user."""

    def search_files(self, terms: Sequence[str], limit: int = 50) -> list[tuple[str, float]]:
        """Paths and BM25 scores for any of these terms (see `store.code.words`), best first."""

    def search_symbols(self, terms: Sequence[str], limit: int = 50) -> list[tuple[Symbol, float]]:
        """The same over names, owners, paths and doc lines."""
