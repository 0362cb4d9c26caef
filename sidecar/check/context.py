"""Holds what every finder may use while one change is checked, and works out each shared thing once."""

import time
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from hints.wording import counted
from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import DATA_FILES, Revision, Version, Versions, data_revision
from sidecar.check.change import ChangeSet
from store.code.model.languages import language_of
from store.code.model.text import content_digest
from store.code.query.reader import IndexReader
from store.sessions.session import Session

if TYPE_CHECKING:
    from sidecar.check.codebase import SavedCodebase


class CheckContext:
    """One check of one change. The index may be behind the disk, or absent, when a hook asks."""

    def __init__(
        self, locator: DiskLocator, code: IndexReader, change: ChangeSet, seconds: float, session: Session | None = None
    ) -> None:
        self.locator, self.code, self.change = locator, code, change
        self.session = session
        """The session whose work this is, if one is known."""
        self.is_indexed = False
        """Whether the index is known to be up to date. A caller that has just updated it says so here."""
        self.wants_candidates = True
        """Whether the ranked files will be shown. A hook shows only findings."""
        self.deadline = time.monotonic() + seconds
        self._skipped: Counter[tuple[str, str]] = Counter()
        self.skip(len(change.unread), "changed file", "that could not be read")

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def skip(self, count: int, noun: str, cause: str) -> None:
        """Counts what was not checked, as in `skip(3, "file", "that may spell an old name, for lack of time")`."""
        self._skipped[noun, cause] += count

    @property
    def unchecked(self) -> list[str]:
        return [f"{counted(count, noun)} {cause}" for (noun, cause), count in self._skipped.items() if count]

    @cached_property
    def revisions(self) -> dict[str, Revision]:
        """The definitions before and after, for each changed file that has a parser."""
        versions, found = Versions(self.code), {}
        for file in (file for file in self.change.files if language_of(file.path, file.new)):
            old, new = (None if data is None else Version(content_digest(data), data) for data in (file.old, file.new))
            if self.is_late:
                self.skip(1, "changed file", "for lack of time")
            elif revision := versions.compared(file.path, old, new, may_be_known=True):
                found[file.path] = revision
            else:
                self.skip(1, "changed file", "that is generated or too large to parse")
        return found

    @property
    def data_revisions(self) -> dict[str, Revision]:
        """The earlier version of each changed JSON or TOML file."""
        return {
            file.path: data_revision(None if file.old is None else Version(content_digest(file.old), file.old))
            for file in self.change.files
            if file.path.endswith(DATA_FILES)
        }

    @cached_property
    def codebase(self) -> "SavedCodebase":
        """The project as it is saved now, for the resolver."""
        from sidecar.check.codebase import SavedCodebase

        return SavedCodebase(self.locator, self.code, self.change.paths, is_indexed=self.is_indexed)
