"""Makes one pass from a set of changed files to a consistent index, committed in steps that a crash cannot break."""

import sqlite3
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing

from store.code.db.cache import read_meta, write_meta
from store.code.db.contents import Contents
from store.code.db.facts_cache import FactsCache
from store.code.db.schema import LATE_INDEXES, UNPARSED
from store.code.index import history
from store.code.index.edges import EdgeFinder, FileEdges
from store.code.index.focus import by_focus, drop_focus
from store.code.index.link_pool import LinkPool, workers_for
from store.code.index.linker import Linker
from store.code.index.pool import ParserPool, ParseTask
from store.code.index.progress import OnProgress, Progress
from store.code.index.python_tests import mark_python_tests
from store.code.index.sources import ListedFile, Source, UnreadableError
from store.code.index.writer import FileWriter
from store.code.languages.registry import load_language
from store.code.model import limits
from store.code.model.languages import is_manifest, language_of, may_be_script
from store.code.model.text import content_digest, decode_source
from store.code.resolution.changes import changed_keys
from store.code.resolution.keys import file_key
from store.project import Project

COMMIT_SECONDS = 1.0
"""A long pass commits this often, for early answers and a short log. A small one is a single transaction."""
MANY_FILES = 200
"""A first index of more files than this takes in all their words, and the history, before it parses any."""


class Update:
    def __init__(
        self,
        project: Project,
        connection: sqlite3.Connection,
        facts_cache: FactsCache,
        writer: FileWriter,
        source: Source,
        on_progress: OnProgress | None,
    ) -> None:
        self.changed = self.parsed = self.linked = 0
        self._project = project
        self._connection = connection
        self._facts_cache = facts_cache
        self._writer = writer
        self._source = source
        self._on_progress = on_progress
        self._linker = Linker(connection, writer.lookups)
        self._has_dependents = self._linker.any_linked()
        self._keys: set[str] = set()
        self._parsing: dict[str, tuple[str, str, str]] = {}  # The stamp, the digest and the language.
        self._progress = Progress("parsing")
        self._committed_at = time.monotonic()

    def run(self, entries: dict[str, ListedFile], removed: list[str], pool: ParserPool) -> None:
        """Takes in the `entries`, which are the files that may have changed, and the removed ones."""
        is_resumed = bool(read_meta(self._connection, "progress"))
        for path in removed:
            self._replace(path, None)
        # Only a first index may hold unparsed files: no refresh of it can link anything without having listed them all.
        is_first = len(entries) > MANY_FILES and not read_meta(self._connection, "listed")
        self._take_in(self._take_in_words(entries, pool) if is_first else entries, pool, words_only=False)
        self._outdate_dependents()
        with closing(self._resolved(pool.size)) as resolved:
            for found in resolved:
                self._linker.store(found)
                self.linked += 1
                self._advance()
        for statement in LATE_INDEXES:
            self._connection.execute(statement)
        mark_python_tests(self._connection, None if is_resumed else [*entries, *removed], self._text)
        self._commit(None)
        if is_first:
            drop_focus(self._project)

    def _take_in_words(self, entries: Mapping[str, ListedFile], pool: ParserPool) -> dict[str, ListedFile]:
        """Takes in all that needs no parser, and returns the entries that are left to parse."""
        self._take_in(entries, pool, words_only=True)
        history.update(self._connection, *self._source.revision)
        write_meta(self._connection, "worded", True)
        self._commit(self._progress)
        return {path: entry for path, entry in entries.items() if self._writer.files[path].stamp == UNPARSED}

    def _take_in(self, entries: Mapping[str, ListedFile], pool: ParserPool, *, words_only: bool) -> None:
        self._progress = Progress("reading" if words_only else "parsing", 0, len(entries))
        for path, contents in pool.parse(self._jobs(entries, words_only), has_more=words_only):
            stamp, digest, language = self._parsing.pop(path)
            self.parsed += not (contents and contents.awaits_parsing(language))
            if contents:
                self._facts_cache.add(digest, language, contents)
                self._replace(path, (digest, stamp, contents, language))
            else:  # Not kept by content: the machine may have been at fault.
                self._skip(path, stamp, limits.PARSER_FAILED)
            self._advance()

    def _jobs(self, entries: Mapping[str, ListedFile], words_only: bool) -> Iterator[ParseTask]:
        """Deals with every file whose contents are already known, and yields the rest. Code comes first."""
        for path in by_focus(self._project, sorted(entries, key=lambda path: not language_of(path))):
            stamp, digest = entries[path]
            if reason := limits.skipped_by_name(path):
                self._skip(path, stamp, reason)
            elif may_be_script(path) or not (
                digest and self._reuse(path, stamp, digest, language_of(path), words_only)
            ):
                try:
                    data = self._source.read(path)
                except UnreadableError as error:
                    self._skip(path, stamp, str(error))
                else:
                    digest, language = content_digest(data), language_of(path, data)
                    if not self._reuse(path, stamp, digest, language, words_only):
                        self._parsing[path] = stamp, digest, language
                        known = self._facts_cache.get(digest, language) or Contents()
                        yield ParseTask(path, language, data, "words" if words_only else "facts", known.words)
                        continue
            self._advance()

    def _resolved(self, cores: int) -> Generator[FileEdges]:
        outdated = list(by_focus(self._project, self._linker.outdated()))
        self._progress = Progress("linking", 0, len(outdated))
        if workers := workers_for(len(outdated), cores):
            self._commit(self._progress)
            yield from LinkPool(self._project, self._text, outdated, workers).find()
            outdated = self._linker.outdated()
        yield from map(EdgeFinder(self._connection, self._writer, self._text).find, outdated)

    def _text(self, path: str) -> str | None:
        try:
            return decode_source(self._source.read(path))
        except UnreadableError:
            return None

    def _reuse(self, path: str, stamp: str, digest: str, language: str, words_only: bool) -> bool:
        old = self._writer.files.get(path)
        if old and old.digest == digest and old.stamp != UNPARSED:
            self._writer.restamp(path, stamp)
            return True
        contents = self._facts_cache.get(digest, language)
        if contents is None or (contents.awaits_parsing(language) and not words_only):
            return False
        self._replace(path, (digest, stamp, contents, language))
        return True

    def _skip(self, path: str, stamp: str, reason: str) -> None:
        old = self._writer.files.get(path)
        if old and not old.digest and old.skipped == reason:
            self._writer.restamp(path, stamp)
        else:
            self._replace(path, ("", stamp, Contents(skipped=reason), language_of(path)))

    def _replace(self, path: str, new: tuple[str, str, Contents, str] | None) -> None:
        writer = self._writer
        before = writer.files.get(path)
        old_facts = writer.facts(path) if self._has_dependents else None
        is_same = bool(before and new and before.stamp == UNPARSED and before.digest == new[0])
        if (self._has_dependents or before) and not is_same:
            writer.supersede(path)
        if new:
            writer.put(path, *new)
        else:
            writer.remove(path)
        after = writer.files.get(path)
        if after and after.has_facts:
            self._linker.outdate(after.id, has_facts=True)
        elif before and before.has_facts:
            self._linker.outdate(before.id, has_facts=False)
        for page in () if before and after else writer.reroute(path):
            self._linker.outdate(page.id, has_facts=True)
        if self._has_dependents:
            if is_manifest(path):
                self._linker.outdate_all()
            new_facts = writer.facts(path)
            if old_facts or new_facts or not (before and after):
                self._keys |= changed_keys(path, old_facts, new_facts, load_language)
            elif path.endswith(".json"):  # It may be a configuration that another extends, whose readers noted it.
                self._keys.add(file_key(path))
        self.changed += not is_same

    def _advance(self) -> None:
        stage, done, total = self._progress
        self._progress = Progress(stage, done + 1, total)
        if self._on_progress:
            self._on_progress(self._progress)
        if time.monotonic() - self._committed_at > COMMIT_SECONDS:
            self._commit(self._progress)

    def _outdate_dependents(self) -> None:
        self._linker.outdate_dependents(self._keys)
        self._keys.clear()

    def _commit(self, progress: Progress | None) -> None:
        self._outdate_dependents()
        write_meta(self._connection, "progress", progress.pack() if progress else "")
        if self.changed or self.linked:
            write_meta(self._connection, "ranked", False)
        self._writer.commit()
        self._committed_at = time.monotonic()
