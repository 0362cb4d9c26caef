"""Ties past sessions to today's code: what a query names, under which earlier paths, and what has changed since."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from sidecar.tools.framework.context import ToolContext
from sidecar.tools.lookup.symbols import candidates_for
from sidecar.tools.past.repository import renames
from store.code.model.words import spaced
from store.errors import SidecarError
from store.memory.recall import source
from store.memory.recall.cache import name_of
from store.memory.recall.changes import Change, Changes
from store.memory.recall.hits import Hit
from store.memory.recall.terms import DAY, MAX_QUESTION
from store.sessions.storage.journal import Journal

CODE_WORD = r"[\w.@\[\]/\\:-]*(?:\w[._/\\]\w|::\w|[a-z][A-Z])[\w.@\[\]/\\:-]*"
"""A word that is spelled as a path or an identifier is, and not as prose."""
MAX_CODE_WORDS = 4
MAX_NAME = 300
MAX_NAMESAKES = 8
MAX_MOVES = 10

FileState = Literal["", "changed", "restored", "differs", "moved", "gone"]
"""A restored file is as it was before the edit. A file differs when the session was in another work tree, whose changes
may never have come here."""


class EditedFile(NamedTuple):
    file_path: str
    since: FileState
    moved_to: str = ""


def code_words(query: str) -> list[str]:
    """Returns what may name a file or a symbol in a query: its only word, or those that are spelled like code."""
    words = spaced(query[:MAX_QUESTION]).split()
    words = (
        words if len(words) == 1 else [found[0] for word in words if (found := re.search(CODE_WORD, word[:MAX_NAME]))]
    )
    names = (word[:MAX_NAME].strip("`'\"?,;").removesuffix("()").rstrip(".:") for word in words)
    return list(dict.fromkeys(filter(None, names)))[:MAX_CODE_WORDS]


class CodeHistory:
    def __init__(self, context: ToolContext, journal: Journal, changes: Changes) -> None:
        self._context, self._journal, self._changes = context, journal, changes
        self.lacks_renames = False
        """Whether git was asked for its renames, and did not list them in time."""
        self.unfollowed = 0
        """Counts the files and symbols that a query may mean, and whose changes were not looked up."""
        self._unfollowed: set[tuple[str, str]] = set()

    def changes_named_in(self, query: str) -> list[Change]:
        """Returns the changes of the code that a query is, or that stands in it, the latest first."""
        places = {place for name in code_words(query) for place in self._places(name)}
        self.unfollowed = len(self._unfollowed - places)
        found = {each for path, key in places for each in self._changes.history(path, key, self._former_paths(path))}
        return sorted(found, key=lambda change: (-change.at, change.path, change.key))

    def changes_of(self, path: str, key: str) -> list[Change]:
        """Returns a symbol's changes, the latest first, without waiting for git."""
        return self._changes.history(path, key, {path: self._paths_with_its_content(path)})

    def state_after(self, changes: Sequence[Change], path: str) -> FileState:
        """Says what has become of the latest of a symbol's changes, whose file is now at `path`.

        Later recorded edits do not count, since they were of other symbols.
        """
        last, now = changes[0], name_of(self._digest(path) or "")
        began = min(each.at for each in changes if (each.session, each.path) == (last.session, last.path))
        if now in self._changes.versions_before(last.session, last.path, began):
            return "restored"
        versions = self._changes.versions_after(last)
        return "changed" if now and versions and now not in versions else ""

    def edited_file(self, hit: Hit, path: str) -> EditedFile:
        """Says what has become of a file since a hit's session last wrote it."""
        session = name_of(hit.session_id)
        left, now = self._changes.left_by(session, path), self._digest(path)
        is_here = hit.root in ("", self._context.project.root)
        if left is None or (now is None and left.change == "removed" and not self._changes.moved_to(path)):
            return EditedFile(path, "")
        if now is None:
            moved_to = self._present_path(path)
            return EditedFile(path, "moved" if moved_to else "gone" if is_here else "differs", moved_to)
        if is_here and name_of(now) in self._changes.versions_before(session, path, hit.at):
            return EditedFile(path, "restored")
        if left.digest and now:
            return EditedFile(path, "" if name_of(now) == left.digest else "changed" if is_here else "differs")
        return EditedFile(path, "changed" if self._changes.has_changed_after(path, left.at) else "")

    def _places(self, name: str) -> Iterator[tuple[str, str]]:
        """Yields the path and key of what a name may mean. Code that is gone is known by its full name only."""
        given, _, key = name.replace("\\", "/").partition("::")
        path = self._context.project.relative(given)
        if path:
            yield path, key
            if "." in path and self._digest(path) is None and (moved_to := self._present_path(path)):
                yield moved_to, key
        if path and not key:
            named = self._context.code.files_named(path.rpartition("/")[2])
            yield from self._first([(file.path, "") for file in named if f"/{file.path}".endswith(f"/{path}")])
        try:
            symbols = candidates_for(self._context, name)
        except SidecarError:  # It is a file without symbols.
            return
        yield from self._first([(symbol.file_path, symbol.key) for symbol in symbols])

    def _first(self, namesakes: list[tuple[str, str]]) -> list[tuple[str, str]]:
        self._unfollowed.update(namesakes[MAX_NAMESAKES:])
        return namesakes[:MAX_NAMESAKES]

    def _former_paths(self, path: str) -> dict[str, list[str]]:
        """Returns the earlier paths of files by git and, for this one, by its content: a move may be uncommitted."""
        if not self._digest(path):
            return {}
        former: defaultdict[str, list[str]] = defaultdict(list)
        for old, new in self._renames.items():
            former[new].append(old)
        former[path] += self._paths_with_its_content(path)
        return former

    def _paths_with_its_content(self, path: str) -> list[str]:
        """Returns the paths, now empty, at which sessions wrote the very content that a file has."""
        return [old for old in self._changes.written_as(self._digest(path) or "") if self._digest(old) is None]

    def _present_path(self, path: str) -> str:
        for _ in range(MAX_MOVES):
            path = self._changes.moved_to(path) or self._renames.get(path, "")
            if not path or self._digest(path) is not None:
                return path
        return ""

    @cached_property
    def _renames(self) -> dict[str, str]:
        since = date.fromtimestamp(max(source.earliest_time(self._journal) - DAY, DAY))
        found = renames(self._context.project.root, self._context.code.history_head(), since)
        self.lacks_renames = found is None
        return found or {}

    def _digest(self, path: str) -> str | None:
        disk = self._context.sources.disk
        return disk.digest(path) if disk else ""
