"""Fills a private index with the symbols and the edges that one answer needs, and takes them out again afterwards.

It never writes the work tree's own index, so it needs no lock and cannot spoil that. What it parses goes into the
facts cache, where the indexer finds it, and what the indexer has parsed comes from there.
"""

import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeVar

from store.code.db.contents import Contents, unpack_words
from store.code.db.facts_cache import FactsCache
from store.code.db.schema import UNPARSED
from store.code.early.catalogue import Catalogue, spaced_words
from store.code.index.edges import EdgeFinder
from store.code.index.linker import Linker
from store.code.index.pool import ParserPool, ParseTask
from store.code.index.python_tests import depends_on_users, is_in_doubt, mark_python_tests
from store.code.index.sources import UnreadableError
from store.code.index.writer import FileWriter
from store.code.model import limits
from store.code.model.facts import Facts, Use, decode_definitions
from store.code.model.languages import FOLDER_STEMS, LANGUAGES, family_of, is_manifest, is_test
from store.code.model.text import content_digest, decode_source
from store.code.resolution.carriers import WHOLE_MODULE, Sought, mentions
from store.project import Project

T = TypeVar("T")

CHUNK_BYTES = 400_000
"""This much is parsed between two looks at the clock."""
UNSKIMMED_BYTES = 150_000
"""Up to this much, the files that spell a name are parsed without first finding out which of them define it."""
UNSPELLED = ("$call", "$index", "$base")
"""These are the names of definitions that have none in the source."""


class UnfinishedError(Exception):
    """Says that the time is up, or that a file has changed since it was catalogued."""


class Overlay:
    """Serves one answer, and must be closed. Each of its requests raises `UnfinishedError` after `deadline`."""

    def __init__(self, project: Project, catalogue: Catalogue, pool: ParserPool) -> None:
        self.deadline = 0.0
        self.catalogue = catalogue
        self._pool = pool
        self._connection = catalogue.connection
        project.make_dirs()
        self._facts_cache = FactsCache(project)
        self._writer = FileWriter(self._connection, self._facts_cache)
        self._finder = _Finder(self, self._writer)
        self._linked: dict[str, set[Use]] = {}
        self._unplaced: list[str] = []

    def close(self) -> None:
        self._connection.rollback()
        self._facts_cache.close()

    def serve(self, request: Callable[[], T]) -> T:
        """Carries out a request, and leaves each file that it has loaded with its module and its role."""
        try:
            return request()
        except UnfinishedError:
            self._finder = _Finder(self, self._writer)  # Its resolver was stopped in the middle of a question.
            raise
        finally:
            self._place()
            self._facts_cache.save()

    def load(self, paths: Iterable[str]) -> None:
        """Gives these files their symbols."""
        files = self._writer.files
        for chunk in self._chunks([path for path in paths if path in files and files[path].stamp == UNPARSED]):
            known = {path: self._cached(path) for path in chunk}
            tasks = [
                ParseTask(path, self._language(path), self._data(path), words=contents.words if contents else b"")
                for path, contents in known.items()
                if contents is None or contents.awaits_parsing(self._language(path))
            ]
            for path, contents in self._pool.parse(tasks, has_more=True):
                known[path] = contents
                if contents:
                    self._facts_cache.add(files[path].digest, self._language(path), contents)
            for path, contents in known.items():
                kept = contents or Contents(skipped=limits.PARSER_FAILED)
                self._writer.put(path, files[path].digest, "", kept, self._language(path))
            self._unplaced += chunk

    def defining(self, name: str, family: str = "") -> list[str]:
        """Lists at least the files with a definition of this name, in one family of languages or in all."""
        catalogue, files = self.catalogue, self._writer.files
        spelling = catalogue.spelling("" if name in UNSPELLED else name)
        paths = [path for path in spelling if not family or family_of(self._language(path)) == family]
        unknown = [path for path in paths if path not in catalogue.names and files[path].stamp == UNPARSED]
        if sum(catalogue.files[path].size for path in unknown) > UNSKIMMED_BYTES:
            self._skim(unknown)
        return catalogue.may_define(name, paths)

    def link(self, path: str, is_wanted: Callable[[Facts, Use], bool]) -> None:
        """Resolves some of a file's uses, and all that its methods override."""
        if facts := self._finder.facts(path):
            self._link(path, {use for use in facts.uses if is_wanted(facts, use)})

    def link_lines(self, language: str, pattern: str) -> None:
        """Resolves the uses on the lines that match a pattern, in all files of a language."""
        for chunk in self._chunks([path for path, file in self.catalogue.files.items() if file.language == language]):
            texts = {path: text for path in chunk if re.search(pattern, text := self.text(path) or "")}
            self.load(texts)
            for path, text in texts.items():
                lines = {text.count("\n", 0, match.start()) + 1 for match in re.finditer(pattern, text)}
                if facts := self._finder.facts(path):
                    self._link(path, {use for use in facts.uses if use.line in lines})

    def link_users(self, sought: Sought) -> bool:
        """Resolves the uses of a name in all files, also under the other names by which files pass it on.

        It returns False if a file passes it on in a way that its users need not spell.
        """
        words, is_bounded = [sought.name, *self._shortened(sought.name)], True
        for word in words:
            paths = sorted(self.catalogue.spelling(word), key=is_test)
            for chunk in self._chunks(paths):
                self.load(chunk)
                for path in chunk:
                    passed_on = self._follow(path, sought, words)
                    if WHOLE_MODULE in passed_on:
                        stem = path.rpartition("/")[2].partition(".")[0]
                        is_spelled = self._is_imported_by_name(stem)
                        passed_on, is_bounded = passed_on | ({stem} if is_spelled else set()), is_bounded and is_spelled
                    words += sorted(passed_on - {WHOLE_MODULE, *words})
        return is_bounded

    def settle_role(self, path: str) -> None:
        """Makes sure that a file is a test exactly if the index will take it for one."""
        if is_in_doubt(path, self.text):
            self.load([path])

    def text(self, path: str) -> str | None:
        if path not in self.catalogue.files:
            return None
        try:
            return decode_source(self.catalogue.source.read(path))
        except UnreadableError:
            return None

    def _shortened(self, name: str) -> Iterator[str]:
        """Yields a name without each ending that a language in which it is spelled leaves unwritten."""
        for language, row in LANGUAGES.items():
            short = name.removesuffix(row.conventions.unwritten_ending)
            if short not in ("", name) and language in map(self._language, self.catalogue.spelling(name)):
                yield short

    def _follow(self, path: str, sought: Sought, words: Collection[str]) -> set[str]:
        """Resolves a file's uses of some words, and returns the names under which it passes on what is sought."""
        facts = self._finder.facts(path)
        if facts is None:
            return set()
        positions = mentions(facts, words, sought)
        uses = {use for use in facts.uses if use.expression in positions}
        if uses or any(word in each.name for each in facts.definitions for word in words):  # Else it is a comment's.
            self._link(path, uses)
        self._finder.family = family_of(self._language(path))
        return self._finder.resolver.passed_on(path, sought, positions)

    def _link(self, path: str, uses: set[Use]) -> None:
        known = self._linked.get(path)
        if known is None or not uses <= known:
            self._check_time()
            uses |= known or set()
            self._finder.family = family_of(self._language(path))
            Linker(self._connection, self._writer.lookups).store(self._finder.find(path, uses))
            self._linked[path] = uses

    def _is_imported_by_name(self, stem: str) -> bool:
        """Says whether imports must spell a file's name: it is not a folder's own, and no manifest gives it another."""
        manifests = (path for path in self.catalogue.files if path.endswith(".json") and is_manifest(path))
        return stem not in FOLDER_STEMS and not any(f"{stem}." in (self.text(path) or "") for path in manifests)

    def _skim(self, paths: Sequence[str]) -> None:
        names = self.catalogue.names
        for chunk in self._chunks(paths, 4 * CHUNK_BYTES):
            for path in chunk:
                if (contents := self._cached(path)) and contents.facts:
                    names[path] = spaced_words(" ".join(each.name for each in decode_definitions(contents.facts)))
            unknown = (path for path in chunk if path not in names)
            tasks = [ParseTask(path, self._language(path), self._data(path), "names") for path in unknown]
            for path, contents in self._pool.parse(tasks, has_more=True):
                names[path] = spaced_words(unpack_words(contents.words) if contents else "")

    def _language(self, path: str) -> str:
        return self.catalogue.files[path].language

    def _cached(self, path: str) -> Contents | None:
        return self._facts_cache.get(self.catalogue.files[path].digest, self._language(path))

    def _place(self) -> None:
        """Names the modules of the newly loaded files, and says which are tests. No deadline cuts that short."""
        deadline, self.deadline = self.deadline, float("inf")
        while paths := self._unplaced:
            self._unplaced = []
            for path in paths:
                self._finder.family = family_of(self._language(path))
                module = self._finder.resolver.module_of(path)
                self._connection.execute("UPDATE files SET module = ? WHERE path = ?", (module, path))
            if any(depends_on_users(self._connection, path) for path in paths):
                for user in self.catalogue.spelling("tests"):
                    if self._language(user) == "python" and not is_test(user) and self._imports_tests(user):
                        self._follow(user, Sought("tests"), ["tests"])
            mark_python_tests(self._connection, paths, self.text)
        self.deadline = deadline

    def _imports_tests(self, path: str) -> bool:
        return any("import" in line and "tests" in line for line in (self.text(path) or "").split("\n"))

    def _chunks(self, paths: Sequence[str], most_bytes: int = CHUNK_BYTES) -> Iterator[list[str]]:
        chunk: list[str] = []
        size = 0
        for position, path in enumerate(paths, 1):
            chunk.append(path)
            size += self.catalogue.files[path].size
            if size >= most_bytes or position == len(paths):
                self._check_time()
                yield chunk
                chunk, size = [], 0

    def _data(self, path: str) -> bytes:
        try:
            data = self.catalogue.source.read(path)
        except UnreadableError as error:
            raise UnfinishedError from error
        if content_digest(data) != self.catalogue.files[path].digest:
            raise UnfinishedError
        return data

    def _check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise UnfinishedError


class _Finder(EdgeFinder):
    """Resolves files against a codebase that parses each file when the resolver first looks at it."""

    def __init__(self, overlay: Overlay, writer: FileWriter) -> None:
        super().__init__(overlay.catalogue.connection, writer, overlay.text)
        self._overlay = overlay
        self.family = ""
        """That of the file being resolved, which can use no definitions of another."""

    def facts(self, path: str) -> Facts | None:
        self._overlay.load([path])
        return super().facts(path)

    def defining(self, name: str) -> list[str]:
        return self._overlay.defining(name, self.family)
