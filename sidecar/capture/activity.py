"""Describes what a tool call did, as far as its own text shows. It touches no disk, so transcripts read alike."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, Self

from store.records import NamedTuple
from store.sessions.events import Event, Run

MAX_HITS = 20
"""A search that matches more files says little about any of them."""
MAX_QUERY = 200
UNKNOWN = "\0"
"""Stands in a path for what only the shell knew, such as a variable. No real path holds it."""

Reach = Literal["named", "own", "possible", "likely"]
"""Which files may have changed: only those named; also those that the session has opened, put back by git; any,
as a program ran; any, as that program exists to rewrite files."""


class Activity(NamedTuple):
    events: Sequence[Event] = ()
    originals: Sequence[tuple[str, str]] = ()
    """Each edited path with its text before the edit, where the client sent that."""
    certain: bool = True
    """False when the edits are only what a command asked for, which the disk has to confirm."""
    reach: Reach = "named"
    mentioned: Sequence[str] = ()
    """Files and folders that a command's words point to: the first places to look for changes."""


class Ending(NamedTuple):
    """What a client says of a command's end, beside its exit code."""

    has_ended: bool = True
    job: str = ""
    """Its id, if it goes on in the background."""
    hid_failure: bool = False
    """Whether the client saw a run fail whose exit code the line did not pass on."""
    is_cut: bool = False
    """Whether the end of the output is missing."""


ENDED = Ending()


class ParsedRun(NamedTuple):
    """A run before its output is read."""

    run: Run
    at: int
    """Its pipeline's place in the line."""
    code: int | None
    """Its own exit code, where the line shows it."""


def log_name(path: str) -> str:
    """Returns the name of a log file, or the job's id for the file in which a client collects a job's output."""
    name = path.rpartition("/")[2]
    is_log = name.endswith((".log", ".out", ".output")) or ("tmp/" in path and name.endswith(".txt"))
    return name.removesuffix(".output") if is_log else ""


class Locator:
    """Turns the paths that an agent writes into ours, by their spelling alone."""

    def __init__(self, root: str, cwd: str | None = None, files: Collection[str] | None = None) -> None:
        """Takes the work tree's `files` where they are known. Without them, a file is told by having an extension."""
        self.root = root
        self.cwd = cwd or root
        self._files = files
        self._is_on_windows = root[1:2] == ":" or root.startswith("\\\\")

    def locate(self, path: str, folder: str = "") -> str | None:
        """Resolves `path` from `folder` under the working directory. The root is empty, and outside it is None."""
        full = ""
        for part in map(self._slashed, (self.cwd, folder, path)):
            full = part if part.startswith(("/", "~")) or part[1:3] == ":/" else posixpath.join(full, part)
        if UNKNOWN in full:
            return None
        full, prefix = posixpath.normpath(full), posixpath.normpath(self._slashed(self.root)).rstrip("/") + "/"
        start = f"{full}/"[: len(prefix)]
        is_inside = start == prefix or (self._is_on_windows and start.lower() == prefix.lower())
        return full[len(prefix) :] if is_inside else None

    def folder(self, folder: str) -> str:
        """Returns a folder in which a command ran as a path from the work tree, or as a full path if it is outside."""
        if folder.startswith("~/") and f"{self.root}/".endswith(f"{folder[1:].rstrip('/')}/"):
            return ""
        if (located := self.locate(".", folder)) is not None:
            return located
        is_full = folder.startswith("~") or folder[1:2] == ":"
        return posixpath.normpath(folder if is_full else posixpath.join(self._slashed(self.cwd), folder))

    def within(self, folder: str) -> Self:
        """Returns the locator for a call that names the folder in which it runs."""
        if not folder:
            return self
        moved = object.__new__(type(self))
        vars(moved).update(vars(self))
        moved.cwd = folder if folder.startswith(("/", "\\")) or folder[1:2] == ":" else f"{self.cwd}/{folder}"
        return moved

    def client_output(self, path: str) -> str | None:
        """Returns the output of a command that the client saved to a file of its own, where that can be read."""
        return None

    def expand(self, pattern: str, folder: str = "") -> list[str]:
        """Returns the paths that a shell word stands for."""
        path = self.locate(pattern, folder)
        if not path:
            return []
        if ("*" in path or "?" in path) and not self.is_file(path):
            return self._matching(path)
        return [path]

    def is_file(self, path: str) -> bool:
        if self._files is not None:
            return path in self._files
        name = path.rpartition("/")[2]
        return ("." in name.strip(".") or name.endswith("file")) and not any(sign in name for sign in '*?<>|="\n')

    def is_folder(self, path: str) -> bool:
        if self._files is None:
            return not self.is_file(path)
        return not path or any(known.startswith(path + "/") for known in self._files)

    def length(self, path: str) -> int | None:
        """Counts a file's lines, where they are known."""
        return None

    def hits(self, paths: Iterable[str], folder: str = "") -> tuple[str, ...]:
        """Returns the first few distinct files of the work tree among these."""
        found: dict[str, None] = {}
        for candidate in list(dict.fromkeys(paths))[: MAX_HITS * 10]:
            if (path := self.locate(candidate, folder)) and self.is_file(path):
                found[path] = None
                if len(found) == MAX_HITS:
                    break
        return tuple(found)

    def _matching(self, pattern: str) -> list[str]:
        from fnmatch import fnmatchcase

        depth = pattern.count("/")
        return sorted(path for path in self._files or () if path.count("/") == depth and fnmatchcase(path, pattern))

    def _slashed(self, path: str) -> str:
        if not self._is_on_windows:
            return path.replace("\\", "/")
        from store.paths import windows_path

        return windows_path(path)
