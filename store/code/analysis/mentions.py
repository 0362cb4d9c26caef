"""Finds uses that no graph sees: a name in a template, setting, document or string, or one that is put together."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from posixpath import commonpath

from store.code.analysis.conventions import ANY_MEMBER, REFLECTION
from store.code.model.graph import Symbol
from store.code.model.languages import is_test, language_family, language_of, row_of
from store.code.model.words import identifier_terms
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text

MAX_FILES = 150
"""A name whose term is in more files than this is too common to rule out."""
CACHED_TEXTS = 2000
COMMENT = re.compile(r"(?:^|\s)(?:#|//)(?:\s.*)?$|^\s*/?\*+\s.*")
COMPOSING_FILES = 20
PASTED = re.compile(r"\b([a-z]\w*_) ?## ?\w|\w ?## ?(_[a-z]\w*)\b(?! ?##)")
"""The start or the end of a name that a C macro pastes together."""
PREFIX = re.compile(r"""["'`](_?[a-z]\w*_)(?:%s|[#$]?\{|["']\s*\+)|startswith\(["'](_?[a-z]\w*_)["']""")
SUFFIX = re.compile(r"""(?:%s|\}|\+\s*["'])(_[a-z]\w*)["'`]""")
SHORTEST_PREFIX = re.compile(r"^_?[a-z][^_]*_")
SHORTEST_SUFFIX = re.compile(r".*(_[a-z].*)")
"""With `SHORTEST_PREFIX`, this finds the parts of a name of which a file must spell one to put the name together."""


class Mentions:
    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self.text = lru_cache(CACHED_TEXTS)(lambda path: read_text(reader.project, path) or "")

    def names(self, symbol: Symbol) -> bool:
        """Says whether the name stands anywhere, outside comments, that the graph does not account for."""
        terms = identifier_terms(symbol.name)[-1:]
        paths = [path for path, _ in self._reader.search_files(terms, MAX_FILES + 1)]
        if not terms or len(paths) > MAX_FILES:
            return True
        return any(self._is_named_in(path, symbol) for path in dict.fromkeys([symbol.file_path, *paths]))

    def may_be_composed(self, symbol: Symbol) -> bool:
        """Says whether the name may be put together at run time.

        `visit_call` is by `getattr(self, "visit_" + kind)`, and any method may be by `getattr(self, name)`.
        """
        if symbol.kind == "method" and ANY_MEMBER.search(self.text(symbol.file_path)):
            return True
        prefixes, suffixes = self._affixes
        return symbol.name.startswith(prefixes) or symbol.name.endswith(suffixes)

    def _is_named_in(self, path: str, symbol: Symbol) -> bool:
        text = self.text(path)
        if symbol.name not in text:
            return False
        explained = {each.line for each in self._reader.symbols_in(path) if each.name == symbol.name}
        explained.update(edge.line for edge in self._reader.uses_in(path) if edge.symbol.name == symbol.name)
        if path == symbol.file_path:
            explained.update(range(symbol.start_line, symbol.end_line + 1))
        word = re.compile(rf"(?<!\w){re.escape(symbol.name)}(?!\w)")
        return any(
            symbol.name in line and number not in explained and word.search(COMMENT.sub("", line))
            for number, line in enumerate(text.split("\n"), 1)
        )

    @cached_property
    def _affixes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        files = map(self._reader.file, {path for word in REFLECTION for path in self._reader.holding(word)})
        return _affixes_in(self.text(file.path) for file in files if file and file.language and not file.is_test)


def composing_file(reader: IndexReader, symbol: Symbol) -> str:
    """Returns a file that may put a symbol's name together, or else nothing.

    It reads the symbol's own, those of its type's bases, and some that both reflect and hold an end of the name.
    """
    types = reader.symbols_by_id([symbol.parent_id or 0])
    for each in types:
        types += [edge.symbol for edge in reader.outgoing(each, ["inherits"]) if edge.symbol not in types]
    pieces = identifier_terms(symbol.name)[:-1] if "_" in symbol.name.strip("_") else ()
    words = row_of(language_of(symbol.file_path)).conventions.reflection.split()

    def is_kin(path: str) -> bool:
        return language_family(path) == language_family(symbol.file_path) and not is_test(path)

    holders = reader.holding_both(words, [pieces[0], pieces[-1]], is_kin) if words and pieces else ()
    nearest = sorted(holders, key=lambda path: (-len(commonpath([path, symbol.file_path])), path))[:COMPOSING_FILES]
    ends = [*SHORTEST_PREFIX.findall(symbol.name), *SHORTEST_SUFFIX.findall(symbol.name)]
    for path in dict.fromkeys([*(each.file_path for each in types), *nearest]):
        text = read_text(reader.project, path) or ""
        may_compose = any(end in text for end in ends) and any(word in text for word in REFLECTION)
        prefixes, suffixes = _affixes_in([text] if may_compose else [])
        if symbol.name.startswith(prefixes) or symbol.name.endswith(suffixes):
            return path
    return ""


def _affixes_in(texts: Iterable[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    prefixes, suffixes = set[str](), set[str]()
    for text in texts:
        prefixes.update(built or tested for built, tested in PREFIX.findall(text))
        suffixes.update(SUFFIX.findall(text))
        for start, end in PASTED.findall(text) if "##" in text else ():
            (prefixes if start else suffixes).add(start or end)
    return tuple(prefixes), tuple(suffixes)
