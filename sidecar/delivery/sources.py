"""Gives `hints`, which does no I/O, what it needs from outside the session and the graph."""

import os
from collections.abc import Sequence
from functools import lru_cache, partial

from hints.situation import Sources
from sidecar.state.failures import log_failure
from store.code.model.text import content_digest, file_stamp
from store.code.model.view import CodeView
from store.code.query.worktree import read_bytes
from store.memory.notebook import Notebook
from store.project import Project, current_branch, other_work_trees
from store.sessions.storage.journal import Journal

REMEMBERED_DIGESTS = 512
HISTORY_LENGTH = 200
GIT_SECONDS = 0.5


def sources_for(journal: Journal, code: CodeView) -> Sources:
    """Builds the sources for the work tree that the journal was opened with. They serve while it is open."""
    project = journal.project
    return Sources(
        disk=WorkTreeFiles(project), memory=Notebook(journal, code), log_failure=partial(log_failure, project.home)
    )


class WorkTreeFiles:
    def __init__(self, project: Project, git_seconds: float = GIT_SECONDS) -> None:
        self._project, self._git_seconds = project, git_seconds

    def digest(self, path: str) -> str | None:
        try:
            return _digest(self._project, path, file_stamp(os.stat(self._project.absolute(path))))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError):
            return ""

    def tree_holding(self, path: str, digest: str) -> str:
        others = other_work_trees(self._project)
        return next((other.root for other in others if WorkTreeFiles(other).digest(path) == digest), "")

    def exists(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self._project.root, os.path.expanduser(path)))

    def branch(self) -> str | None:
        return current_branch(self._project.root)

    def history(self, branch: str = "") -> list[tuple[str, str]] | None:
        tip = f"refs/heads/{branch}" if branch else "HEAD"
        lines = self._git("log", "-z", "--no-show-signature", f"-{HISTORY_LENGTH}", "--format=%H %s", tip, "--")
        return None if lines is None else [(line.partition(" ")[0], line.partition(" ")[2]) for line in lines]

    def committed(self, paths: Sequence[str]) -> dict[str, str] | None:
        lines = self._git("ls-tree", "-z", "HEAD", "--", *paths)
        return None if lines is None else {line.partition("\t")[2]: line.split()[2] for line in lines}

    def _git(self, *arguments: str) -> list[str] | None:
        from store.git import git_output

        output = git_output(self._project.root, *arguments, timeout=self._git_seconds)
        return None if output is None else [line for line in output.decode("utf-8", "replace").split("\0") if line]


@lru_cache(maxsize=REMEMBERED_DIGESTS)
def _digest(project: Project, path: str, stamp: str) -> str:
    """Hashes a file. The stamp is only the cache's key: a server checks the same files at every call."""
    data = read_bytes(project, path)
    return "" if data is None else content_digest(data)
