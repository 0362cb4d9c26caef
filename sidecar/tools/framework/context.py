"""All that a tool may know while it answers one call."""

from collections.abc import Collection
from dataclasses import dataclass

from hints.situation import Sources
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text
from store.errors import SidecarError
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.settings import Settings

SHORTEST_REFERRED = 200
"""Characters. Shorter source costs no more than the reference to it."""


@dataclass(frozen=True)
class ToolContext:
    project: Project
    """The work tree that the call is about."""
    code: IndexReader
    session: Session
    """As it was before this call."""
    key: SessionKey
    settings: Settings
    sources: Sources
    max_tokens: int
    sent: Collection[str] = ()
    """Source that the agent has from a recent answer and is sure to still see. Refer to it rather than repeat it."""

    def path(self, given: str) -> str:
        """A path argument as the index spells it."""
        path = self.project.relative(given.replace("\\", "/"))
        if path is None:
            raise SidecarError(f"{given[:200]!r} is outside the project. Give a path below {self.project.root}.")
        return path

    def read(self, path: str) -> str | None:
        """A file's text as it is on disk. None if it is absent or too large, or if a link leads out of the project."""
        return read_text(self.project, path)
