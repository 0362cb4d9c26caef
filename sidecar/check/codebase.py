"""The codebase as it is saved now, for the resolver. The index only saves parsing, so it may be behind or absent."""

import os
from collections.abc import Collection
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Self

from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.sweep import project_files
from sidecar.capture.disk.versions import parseable
from store.code.languages.registry import extract
from store.code.model.facts import Facts
from store.code.model.languages import language_of
from store.code.model.text import content_digest, decode_source, file_stamp
from store.code.query.reader import IndexReader


class SavedCodebase:
    def __init__(self, locator: DiskLocator, code: IndexReader, edited: Collection[str]) -> None:
        self._locator, self._code, self._edited = locator, code, edited
        self._facts: dict[str, Facts | None] = {}
        self._stamps = code.stamps()

    @cached_property
    def unindexed(self) -> list[str]:
        """Lists the source files that the index may not have as they are, the session's own first."""
        listed = self._stamps or dict.fromkeys(project_files(self._code), "")
        stale = (path for path, stamp in listed.items() if language_of(path) and stamp != self._stamp(path))
        return [path for path in dict.fromkeys([*self._edited, *stale]) if language_of(path)]

    @cached_property
    def paths(self) -> Collection[str]:
        gone = {path for path in self.unindexed if not self._locator.is_file(path)}
        return {*(self._stamps or project_files(self._code)), *self.unindexed} - gone

    def facts(self, path: str) -> Facts | None:
        if path not in self._facts:
            data = self._locator.content(path)
            self._facts[path] = None if data is None else self.facts_of(path, content_digest(data), data)
        return self._facts[path]

    def text(self, path: str) -> str | None:
        data = self._locator.content(path)
        return None if data is None else decode_source(data)

    def defining(self, name: str) -> list[str]:
        unindexed = [path for path in self.unindexed if name.encode() in (self._locator.content(path) or b"")]
        return [*self._code.defining(name), *unindexed, *self._facts]

    def facts_of(self, path: str, digest: str, data: bytes | None) -> Facts | None:
        """Returns the facts of any version of a file: from the index if that has it, else parsed from `data`."""
        if facts := self._code.facts_of(path, digest):
            return facts
        source = None if data is None else parseable(path, data)
        return None if source is None else extract(language_of(path), source)

    def with_version(self, path: str, facts: Facts) -> Self:
        """Returns the same codebase with another version of one file."""
        other = copy(self)
        other.paths, other._facts = {*self.paths, path}, {**self._facts, path: facts}
        return other

    def _stamp(self, path: str) -> str | None:
        with suppress(OSError):
            return file_stamp(os.lstat(f"{self._locator.root}/{path}"))
        return None
