"""Holds what one search for broken code may use, and loads the costly parts only when they are asked for."""

import time
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Revision
from store.code.query.reader import IndexReader
from store.sessions.session import Session

if TYPE_CHECKING:
    from sidecar.check.codebase import SavedCodebase
    from store.code.resolution.inspection import Inspector, SymbolRef

MAX_SECONDS = 2.5
"""Half of the hook's deadline. Files that there was no time for are counted, and said to be unchecked."""


class Scene:
    """The project after `revisions`, which are one tool call's edits or a whole diff."""

    def __init__(
        self, locator: DiskLocator, code: IndexReader, session: Session, revisions: Mapping[str, Revision]
    ) -> None:
        self.locator, self.code, self.session, self.revisions = locator, code, session, revisions
        self.open = session.contracts.open()
        """The changes that had misfits before these revisions."""
        self.deadline = time.monotonic() + MAX_SECONDS
        self.judged: set[str] = set()
        """The files in which users have been looked for."""
        self.conversions: dict[str, set[tuple[SymbolRef, SymbolRef]]] = {}
        """For each file that was read for them, the types that it uses as other types."""

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    @cached_property
    def codebase(self) -> "SavedCodebase":
        from sidecar.check.codebase import SavedCodebase

        return SavedCodebase(self.locator, self.code, [*self.revisions, *reversed(self.session.edits.files)])

    @cached_property
    def resolver(self) -> "Inspector":
        return self.codebase.inspector()

    @cached_property
    def inferring_resolver(self) -> "Inspector":
        """A resolver that also infers the types of untyped values, which makes a finding only likely."""
        resolver = self.codebase.inspector(infers=True)
        resolver.infer_despite_misfits()
        return resolver

    @cached_property
    def insistent_resolver(self) -> "Inspector":
        """A resolver that does not explain an unfitting call by a library's base class."""
        resolver = self.codebase.inspector()
        resolver.distrust_foreign_bases()
        return resolver
