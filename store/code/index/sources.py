"""Defines where files come from: a work tree when live, a commit in a replay."""

import os
import stat
import time
from collections.abc import Collection
from typing import NamedTuple, Protocol

from store.code.index.listing import Lister
from store.code.model import limits
from store.code.model.text import change_time, file_stamp
from store.errors import SidecarError
from store.git import BlobReader, git_output
from store.project import Project, speller

SETTLED_SECONDS = 0.05
COARSE_SETTLED_SECONDS = 2.0
"""A second write within one tick of the file system's clock leaves the same stamp; some tick in whole seconds."""


class ListedFile(NamedTuple):
    stamp: str
    """Equal stamps mean equal contents, unless they are empty."""
    digest: str = ""
    """Where the source knows it without reading."""


class Listing(NamedTuple):
    entries: dict[str, ListedFile]
    partial: str = ""
    """Why the listing stopped early. Every answer admits it."""
    warning: str = ""
    """What else it lacks."""


class UnreadableError(Exception):
    """Says that a file cannot be read. The message is the reason for skipping it."""


class Source(Protocol):
    def list(self, within: Collection[str] | None = None) -> Listing:
        """Lists all files, or at least those at or below these paths."""

    def entry(self, path: str) -> ListedFile | None:
        """Looks again at a path that an earlier listing had. It gives None if that is no file now."""

    def read(self, path: str) -> bytes: ...

    @property
    def revision(self) -> tuple[str, str]:
        """Says where git finds this source's history, and the commit that it ends at."""

    def close(self) -> None: ...


class WorkTree:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._prefix = os.path.join(project.root, "")
        self.revision = project.root, "HEAD"

    def list(self, within: Collection[str] | None = None) -> Listing:
        lister = Lister(self._project, within)
        entries = {path: entry for path in lister.paths() if (entry := self._entry(path))}
        undecodable = [path for path in entries if not _is_utf8(path)]
        for path in undecodable:
            del entries[path]
        advice = "Start in a project's folder, or list folders to leave out in .sidecarignore."
        return Listing(
            entries,
            lister.stopped and f"The index is partial: it {lister.stopped}. {advice}",
            f"Left out {len(undecodable)} file(s) whose names are not UTF-8: {undecodable[0]!a}."
            if undecodable
            else "",
        )

    def entry(self, path: str) -> ListedFile | None:
        """Gives None also for a file that is now spelled in another case, though its old name may still open it."""
        return self._entry(path) if speller(self._project.root)(path) == path else None

    def _entry(self, path: str) -> ListedFile | None:
        try:
            status = os.lstat(self._prefix + path)
        except (OSError, ValueError):
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        changed = change_time(status)
        tick = SETTLED_SECONDS if changed % 1 else COARSE_SETTLED_SECONDS
        return ListedFile(file_stamp(status) if abs(time.time() - changed) > tick else "")

    def read(self, path: str) -> bytes:
        try:
            with open(self._prefix + path, "rb") as file:
                _check_size(os.fstat(file.fileno()).st_size)
                return file.read()
        except OSError as error:
            raise UnreadableError("unreadable") from error

    def close(self) -> None:
        pass


class CommitTree:
    """Reads the files of a commit of a repository that may be bare or lack some blobs. Nothing is written to it."""

    def __init__(self, git_dir: str, commit: str) -> None:
        self._blobs = BlobReader(git_dir)
        self._git_dir = git_dir
        self.move_to(commit)

    def move_to(self, commit: str) -> None:
        """Chooses the commit to which the next refresh takes the index, parsing only what differs."""
        output = None if commit.startswith("-") else git_output(self._git_dir, "ls-tree", "-rz", "--full-tree", commit)
        if output is None:
            raise SidecarError(f"{self._git_dir} has no commit {commit}. Name a clone that holds it, with its history.")
        self.revision = self._git_dir, commit
        self._entries = {}
        for line in os.fsdecode(output).split("\0")[:-1]:
            details, _, path = line.partition("\t")
            if details.startswith("100") and _is_utf8(path) and limits.FOREIGN_FOLDERS.isdisjoint(path.split("/")):
                digest = details.rpartition(" ")[2]
                self._entries[path] = ListedFile(digest, digest)

    def list(self, within: Collection[str] | None = None) -> Listing:
        return Listing(self._entries)

    def entry(self, path: str) -> ListedFile | None:
        return self._entries.get(path)

    def read(self, path: str) -> bytes:
        data = self._blobs.read(self._entries[path].digest)
        if data is None:
            raise UnreadableError("unreadable")
        _check_size(len(data))
        return data

    def close(self) -> None:
        self._blobs.close()


def _check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise UnreadableError("too large")


def _is_utf8(path: str) -> bool:
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)
