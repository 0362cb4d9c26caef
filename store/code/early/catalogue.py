"""Lists a work tree's files with the words that each spells. That takes no parser, and so little time."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import accumulate, count
from typing import NamedTuple

from store.code.db import schema
from store.code.early.stemmer import Stemmer
from store.code.index.screening import Screened, screen
from store.code.index.sources import Listing, UnreadableError, WorkTree
from store.code.index.writer import module_name
from store.code.model import limits
from store.code.model.languages import is_test, language_of
from store.code.model.text import content_digest
from store.code.model.words import runs, terms
from store.project import Project

_LOWER_CASE = bytes(range(256)).lower()


class CataloguedFile(NamedTuple):
    stamp: str
    digest: str
    size: int
    language: str
    """Empty for a file that has no parser or is skipped."""
    words: bytes
    """As `spaced_words` gives them."""


class Catalogue:
    """Holds the files in memory, in an index of their own that has nothing but its table of files."""

    def __init__(self, project: Project) -> None:
        self.source = WorkTree(project)
        self.files: dict[str, CataloguedFile] = {}
        self.names: dict[str, bytes] = {}
        """For the files that have been skimmed, the words of the names that they may define."""
        self.partial = ""
        self.connection = sqlite3.connect(":memory:", check_same_thread=False)
        self.connection.executescript(";".join([schema.INDEX_TABLES, *schema.LATE_INDEXES]))
        self._modules: dict[str, set[str]] = defaultdict(set)
        self._ids = count(1)
        self._stemmer = Stemmer()

    def update(self, listing: Listing) -> None:
        """Takes in the files that differ from the last listing."""
        self.partial = listing.partial
        stamps = {path: entry.stamp for path, entry in listing.entries.items()}
        stale = [path for path, file in self.files.items() if not file.stamp or file.stamp != stamps.get(path)]
        for path in stale:
            del self.files[path]
            self.names.pop(path, None)
            self._modules[module_name(path)].discard(path)
        with self.connection:
            self.connection.executemany("DELETE FROM files WHERE path = ?", [(path,) for path in stale])
            self.connection.executemany(
                "INSERT INTO files(id, path, name, language, is_test, lines, digest, stamp, skipped)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [self._add(path, stamp) for path, stamp in stamps.items() if path not in self.files],
            )

    def spelling(self, name: str) -> list[str]:
        """Lists the source files that spell each word of a name. For an operator those are all."""
        paths = [path for path, file in self.files.items() if file.language]
        for word in _needles(name):
            paths = [path for path in paths if word in self.files[path].words]
        return paths

    def may_define(self, name: str, paths: Iterable[str]) -> list[str]:
        """Keeps the files that have a definition of this name, as far as skimming has told."""
        needles = _needles(name)
        return [path for path in paths if path not in self.names or all(map(self.names[path].__contains__, needles))]

    def modules_named(self, name: str) -> list[str]:
        return sorted(self._modules.get(name, ()))

    def holding(self, term: str, among: Collection[str] | None = None) -> list[str]:
        """Lists the files that the full-text index will hold under a search term, for their words or their path.

        A short term is inside very many words, so it should be sought only `among` a few files.
        """
        beginning = self._stemmer.beginning(term).encode()
        near = {
            path: found
            for path, file in self.files.items()
            if (among is None or path in among) and (found := _words_holding(file.words + path.encode(), beginning))
        }
        spelled = {word: terms(word.decode()) for word in set().union(*near.values())}
        alike = self._stemmer.alike(term, {each for found in spelled.values() for each in found})
        wanted = {word for word, found in spelled.items() if not alike.isdisjoint(found)}
        return [path for path, words in near.items() if not wanted.isdisjoint(words)]

    def _add(self, path: str, stamp: str) -> tuple[object, ...]:
        language, data, digest = language_of(path), b"", ""
        screened = Screened("", 0, limits.skipped_by_name(path))
        if not screened.skipped:
            try:
                data = self.source.read(path)
                digest, language = content_digest(data), language_of(path, data)
                screened = screen(language, data)
            except UnreadableError as error:
                screened = Screened("", 0, str(error))
        text, lines, skipped = screened
        is_source = bool(language) and not skipped
        self.files[path] = CataloguedFile(stamp, digest, len(data), language * is_source, spaced_words(text))
        if is_source:
            self._modules[module_name(path)].add(path)
        name, stamp = path.rpartition("/")[2], schema.UNPARSED if is_source else stamp
        return next(self._ids), path, name, language, is_test(path), lines, digest, stamp, skipped


def source_bytes(listing: Listing) -> Counter[str]:
    """Adds up the sizes of a listing's source files by language. A stamp starts with its file's size."""
    sizes: Counter[str] = Counter()
    for path, entry in listing.entries.items():
        if language := language_of(path):
            sizes[language] += int(entry.stamp.partition(":")[0] or 0)
    return sizes


def spaced_words(text: str) -> bytes:
    """Gives each distinct word of a text once, with a space on either side."""
    return b" %s " % b" ".join(set(runs(text)))


def _words_holding(words: bytes, letters: bytes) -> list[bytes]:
    """Picks the words that hold some lower-case letters, whatever their own case and underscores."""
    folded = words.translate(_LOWER_CASE, b"_")
    if not letters or letters not in folded:
        return [] if letters else words.split()
    apart, gaps = words.split(b" "), folded.split(letters)[:-1]
    return [apart[position] for position in accumulate(gap.count(b" ") for gap in gaps)]


def _needles(name: str) -> list[bytes]:
    return [b" %s " % word for word in runs(name)]
