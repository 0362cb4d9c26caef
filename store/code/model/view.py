"""Defines what may be asked of a code graph. `hints` knows the index only through this, and so does no I/O itself."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from store.code.model.graph import Edge, EdgeKind, File, FileProfile, LinkedSymbol, Parameter, Symbol


class Associations(Protocol):
    """Says what ties files together: links, shared commits, folders and words."""

    def file_count(self) -> int: ...

    def profiles(self, paths: Iterable[str]) -> dict[str, FileProfile]:
        """Returns the profiles of those paths that are indexed text with something in it."""

    def source_paths(self, limit: int) -> list[str]:
        """Lists the production files that have a parser, sorted.

        It lists none in a project of more than `limit` files.
        """

    def paths_named(self, name: str) -> list[str]:
        """Lists the files with this base name, sorted."""

    def paths_by_name(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Returns what `paths_named` does for each of several names that any file has."""

    def modules_ending(self, parts: Sequence[str]) -> list[str]:
        """Lists the files whose path, without its extension, ends in these parts."""

    def used_files(self, path: str, limit: int) -> dict[str, int]:
        """Returns the files that this one uses most, each with its number of uses."""

    def using_files(self, path: str, limit: int) -> dict[str, int]: ...

    def used_symbols(self, path: str, start: int, end: int, limit: int) -> list[LinkedSymbol]:
        """Lists what these lines use in other files."""

    def guessed_symbols(self, path: str, start: int, end: int, limit: int) -> list[tuple[LinkedSymbol, int]]:
        """Lists the production symbols that bear the names which these lines use and nothing resolves, where few do.

        Each comes with how many bear its name.
        """

    def using_symbols(self, path: str, symbol_id: int, limit: int) -> list[LinkedSymbol]:
        """Lists what uses a symbol of `path` from other files."""

    def in_folder(self, folder: str, limit: int) -> list[str]:
        """Lists a folder's own files, the most often changed first."""

    def changed_with(self, path: str, limit: int) -> list[tuple[str, int, float]]:
        """Lists the files that share commits with this one, with their count and a sum that favours small commits."""

    def changed_for(self, terms: Sequence[str], commits: int) -> list[tuple[str, float, int]]:
        """Lists the files of the commits whose subjects best match the terms, with each commit's score and size."""

    def changed_lately(self, commits: int) -> list[tuple[str, int, int]]:
        """Lists the files of the latest commits, with each commit's age and size."""

    def count_named(self, name: str, limit: int) -> int:
        """Counts the symbols that bear a name, no further than `limit`."""

    def count_with(self, term: str, limit: int) -> int:
        """Counts the files that hold a term, no further than `limit`."""

    def files_with(self, term: str, limit: int) -> dict[str, float]:
        """Returns the BM25 score of each file that holds a term. The cost grows with their number: count them first."""

    def tests_with(self, term: str, limit: int) -> dict[str, float]:
        """Returns what `files_with` does, for the test files that have a parser."""

    def count_tests(self, limit: int) -> int:
        """Counts the test files that have a parser and are not empty, no further than `limit`."""

    def test_paths(self, under: str, limit: int) -> list[str]:
        """Lists the test files below a folder that have a parser and are not empty, sorted."""

    def paths_with(self, term: str, limit: int) -> list[str]:
        """Lists the files whose path holds a term."""


class CodeView(Protocol):
    @property
    def associations(self) -> Associations: ...

    def file(self, path: str) -> File | None: ...

    def files(self, under: str = "") -> list[File]:
        """Lists every file below a folder, by path."""

    def files_named(self, name: str) -> list[File]:
        """Lists the files with this base name."""

    def file_links(self, path: str) -> tuple[dict[str, int], dict[str, int]]:
        """Returns the files that this one uses and those that use it, each with its count of distinct resolved uses."""

    def possible_users(self, path: str) -> list[str]:
        """Lists, in order, at least the files that use this one. `associations.used_files` tells which do."""

    def symbol(self, path: str, key: str) -> Symbol | None: ...

    def symbols_by_id(self, ids: Iterable[int]) -> list[Symbol]: ...

    def symbols_named(self, name: str, limit: int = 200) -> list[Symbol]:
        """Lists the symbols of a name, production code first and then by rank."""

    def symbols_in(self, path: str, start: int = 1, end: int | None = None) -> list[Symbol]:
        """Lists the symbols that overlap these lines, in the file's order, the module first."""

    def key_symbols(self, under: str = "", limit: int = 10) -> list[Symbol]:
        """Lists the production symbols of highest rank in a file or below a folder."""

    def is_key(self, symbol: Symbol) -> bool: ...

    def parameters(self, symbol: Symbol) -> tuple[Parameter, ...] | None: ...

    def decorators(self, symbol: Symbol) -> list[str]:
        """Lists the names of a symbol's decorators, annotations and attributes."""

    def incoming(self, symbol: Symbol, kinds: Collection[EdgeKind] = (), limit: int = -1) -> list[Edge]:
        """Lists the stored edges to a symbol, of all kinds unless some are named."""

    def outgoing(self, symbol: Symbol, kinds: Collection[EdgeKind] = ()) -> list[Edge]: ...

    def uses_in(self, path: str, start: int = 1, end: int | None = None) -> list[Edge]:
        """Lists the edges that leave these lines."""

    def loose_uses(self, name: str, limit: int = -1) -> list[Edge]:
        """Lists the uses of a name that lead to no definition. Each is `possible`, and its symbol is the user."""

    def loose_count(self, name: str) -> int:
        """Counts the unresolved calls of this name."""

    def dangling(self, path: str, key: str) -> list[Edge]:
        """Lists the uses that would reach this symbol if it still existed. Each edge's symbol is the user."""

    def search_files(self, terms: Sequence[str], limit: int = 50) -> list[tuple[str, float]]:
        """Returns paths and BM25 scores for any of these terms (see `store.code.model.words`), best first."""

    def search_symbols(self, terms: Sequence[str], limit: int = 50) -> list[tuple[Symbol, float]]:
        """Searches as `search_files` does, over symbols' names, owners, paths and doc lines."""
