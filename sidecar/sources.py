"""Gives `hints`, which does no I/O, what it needs from outside the session and the graph."""

import os
import stat

from hints.situation import Sources
from store.code.index.limits import MAX_FILE_BYTES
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
        absolute = self._project.absolute(path)
        try:
            status = os.stat(absolute)
            is_plain = stat.S_ISREG(status.st_mode) and status.st_size <= MAX_FILE_BYTES
            if not is_plain or self._project.relative(path) is None:
                return ""
            with open(absolute, "rb") as file:
                return content_digest(file.read())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError):
            return ""
