"""Defines all that a tool may know while it answers one call."""

from collections.abc import Collection
from dataclasses import dataclass

from hints.situation import Sources
from sidecar.tools.framework.arguments import DEFAULT_TOKENS
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text
from store.errors import SidecarError
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.sessions.storage.journal import Journal
from store.settings import Settings

SHORTEST_REFERRED = 200
"""Source with fewer characters than this is sent again, as it costs no more than a reference to it."""


@dataclass(frozen=True)
class ToolContext:
    project: Project
    """This is the work tree that the call is about."""
    code: IndexReader
    session: Session
    """This is the session as it was before this call."""
    key: SessionKey
    settings: Settings
    sources: Sources
    max_tokens: int
    sent: Collection[str] = ()
    """This is source that the agent has from a recent answer and is sure to still see.

    Refer to it rather than repeat it.
    """
    is_recorded: bool = True
    """This is false for a person at the command line, whose call changes no session."""
    journal: Journal | None = None
    """Without it, nothing is said of other sessions."""

    @property
    def is_roomy(self) -> bool:
        """Tells whether `max_tokens` was raised. A cut answer advises that, so no fixed cap on a list may hold then."""
        return self.max_tokens > DEFAULT_TOKENS

    def path(self, given: str) -> str:
        """Returns a path argument as the index spells it."""
        path = self.project.relative(given.replace("\\", "/"))
        if path is None:
            raise SidecarError(f"{given[:200]!r} is outside the project. Give a path below {self.project.root}.")
        return path

    def read(self, path: str) -> str | None:
        """Returns a file's text as it is on disk.

        The result is None if the file is absent or too large, or if a link leads out of the project.
        """
        return read_text(self.project, path)
