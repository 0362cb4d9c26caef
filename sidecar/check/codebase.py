"""Gives the resolver the files as they are saved now. The index only spares parsing, so it may be behind or absent."""

import math
import os
from collections.abc import Collection, Mapping
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.sweep import Interval, new_files, project_files
from sidecar.capture.disk.versions import parseable
from store.code.db.followed import is_followed
from store.code.extraction.extract import outline_of
from store.code.languages.registry import extract, load_language
from store.code.model.facts import Facts
from store.code.model.languages import language_of, may_be_script
from store.code.model.text import content_digest, decode_code, file_stamp, stamp_time
from store.code.query.reader import IndexReader

if TYPE_CHECKING:
    from store.code.extraction.outcomes import Outcomes
    from store.code.resolution.inspection import Inspector


class SavedCodebase:
    def __init__(
        self, locator: DiskLocator, code: IndexReader, edited: Collection[str], *, is_indexed: bool = False
    ) -> None:
        """Takes as `is_indexed` whether the index was just brought up to date, which spares a look at every file."""
        self._locator, self._code, self._edited = locator, code, edited
        self._is_indexed = is_indexed or is_followed(locator.project)
        self._facts: dict[str, Facts | None] = {}
        self._lines: dict[str, list[str]] = {}
        self._outcomes: dict[str, Outcomes] = {}
        self._stand_ins: list[str] = []
        self._base: SavedCodebase | None = None

    @cached_property
    def unindexed(self) -> list[str]:
        """Lists the source files that the index may not have as they are, the session's own first."""
        stale = (path for path, stamp in self._source_stamps.items() if stamp != self._stamp(path))
        paths = dict.fromkeys([*self._edited, *stale, *self._arrived, *self._code.unlinked()])
        return [path for path in paths if self._locator.language(path)]

    @cached_property
    def paths(self) -> Collection[str]:
        """Holds the project's files. One that has gone unnoticed is among them, and has no facts."""
        gone = {path for path in self._edited if not self._locator.is_file(path)}
        return {*self._listed, *self._arrived, *self._edited} - gone

    @cached_property
    def _stamps(self) -> dict[str, str]:
        return {} if self._is_indexed else self._code.stamps()

    @cached_property
    def _source_stamps(self) -> dict[str, str]:
        """Holds the stamp under which the index has each source file. Without an index, all are empty."""
        listed = {} if self._is_indexed else self._stamps or dict.fromkeys(self._listed, "")
        return {path: stamp for path, stamp in listed.items() if _may_be_source(path)}

    @cached_property
    def _arrived(self) -> list[str]:
        """Lists the source files that someone else has added since the index's newest one was written."""
        if not (self._stamps and self._source_stamps):
            return []
        since = Interval(max(map(stamp_time, self._source_stamps.values())), math.inf)
        return new_files(self._locator.project, {*self._source_stamps, *self._edited}, since, _may_be_source)

    @cached_property
    def _listed(self) -> list[str]:
        return list(self._stamps) or self._code.paths() or project_files(self._code)

    def facts(self, path: str) -> Facts | None:
        if path not in self._facts:
            if self._base:
                return self._base.facts(path)
            data = self._locator.content(path)
            self._facts[path] = None if data is None else self.facts_of(path, content_digest(data), data)
        return self._facts[path]

    def text(self, path: str) -> str | None:
        data = self._locator.content(path)
        return None if data is None else decode_code(language_of(path), data)

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = (self.text(path) or "").split("\n")
        return self._lines[path]

    def outcomes(self, path: str) -> "Outcomes":
        """Parses a file, to say what it does with the results of its calls."""
        from store.code.extraction.outcomes import Outcomes

        if path not in self._outcomes:
            source = parseable(path, self._locator.content(path) or b"") or b""
            language = load_language(self._locator.language(path))
            self._outcomes[path] = Outcomes(outline_of(language, source, with_uses=False))
        return self._outcomes[path]

    def defining(self, name: str) -> list[str]:
        if self._base:
            return [*self._base.defining(name), *self._stand_ins]
        unindexed = [path for path in self.unindexed if name.encode() in (self._locator.content(path) or b"")]
        return list(dict.fromkeys([*self._code.defining(name), *unindexed]))

    def facts_of(self, path: str, digest: str, data: bytes | None) -> Facts | None:
        """Returns the facts of any version of a file: from the index if that has it, else parsed from `data`."""
        if facts := self._code.facts_of(path, digest):
            return facts
        source = None if data is None else parseable(path, data)
        return None if source is None else extract(language_of(path, data), source)

    def inspector(self, infers: bool = False) -> "Inspector":
        """Returns a new resolver over these files. No sure finding may rest on one that `infers` types."""
        from store.code.resolution.inspection import Inspector
        from store.code.resolution.preludes import kept_prelude

        return Inspector(self, load_language, partial(kept_prelude, self._locator.project.cache_dir), infers)

    def with_versions(self, versions: Mapping[str, Facts]) -> Self:
        """Returns the same codebase with other versions of some files."""
        other = copy(self)
        other.paths, other._stand_ins = {*self.paths, *versions}, list(versions)
        other._facts, other._base = dict(versions), self
        return other

    def _stamp(self, path: str) -> str | None:
        try:
            return file_stamp(os.lstat(f"{self._locator.root}/{path}"))
        except OSError:
            return None


def _may_be_source(path: str) -> bool:
    return bool(language_of(path)) or may_be_script(path)
