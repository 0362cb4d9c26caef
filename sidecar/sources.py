"""Gives `hints`, which does no I/O, what it needs from outside the session and the graph."""

import os

from hints.situation import Sources
from store.code.saved import read_bytes
from store.code.text import content_digest
from store.code.view import CodeView
from store.memory.notebook import Notebook
from store.project import Project
from store.sessions.journal import Journal


def sources_for(journal: Journal, code: CodeView) -> Sources:
    """For the work tree that the journal was opened with. They serve while it is open."""
    return Sources(disk=WorkTree(journal.project), memory=Notebook(journal, code))


class WorkTree:
    def __init__(self, project: Project) -> None:
        self._project = project

    def digest(self, path: str) -> str | None:
        data = read_bytes(self._project, path)
        if data is None:
            return "" if os.path.lexists(self._project.absolute(path)) else None
        return content_digest(data)
