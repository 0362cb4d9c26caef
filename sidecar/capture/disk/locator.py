"""Resolves an agent's paths against the real work tree, and reads its files."""

import os
from collections.abc import Sequence

from sidecar.capture.activity import Locator
from store.code.model.languages import family_of, language_of, may_be_script
from store.code.model.text import content_digest
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_bytes
from store.project import Project, find_project, git_dir_of, joined
from store.sessions.events import Event, Read

MAX_GLOB_MATCHES = 20_000
OUTPUT_START = 50_000
OUTPUT_END = 200_000
"""Bytes."""


def knows_files(code: IndexReader) -> bool:
    """Tells whether git or an index knows which files there were, and what they held."""
    return bool(git_dir_of(code.project.root) or code.text_paths("", 1))


class DiskLocator(Locator):
    """A locator that follows links and knows what exists. It reads each file at most once."""

    def __init__(self, project: Project, cwd: str) -> None:
        super().__init__(project.root, cwd)
        self.project = project
        self._reached: dict[str, Project] = {}
        self._trees: dict[str, Project] = {}
        self._contents: dict[str, bytes | None] = {}

    def locate(self, path: str, folder: str = "") -> str | None:
        full = joined(self.cwd, *(_from_home(part) for part in (folder, path)))
        try:
            relative = self.project.relative(full)
            tree = self._tree_of(full if os.path.isdir(full) else os.path.dirname(full))
        except (OSError, ValueError):  # Not a name that this system could have.
            return None
        if tree.repository == self.project.repository:
            self._reached[tree.root] = tree
            if tree.root != self.root:
                return None
        return None if relative is None or ".git" in relative.split("/") else relative

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.project.absolute(path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.project.absolute(path))

    def length(self, path: str) -> int | None:
        data = self.content(path)
        return data.count(b"\n") + (not data.endswith(b"\n")) if data else None

    def content(self, path: str) -> bytes | None:
        if path not in self._contents:
            self._contents[path] = read_bytes(self.project, path)
        return self._contents[path]

    def language(self, path: str) -> str:
        """Returns a file's language. Only a file without an extension is read for it."""
        return language_of(path, self.content(path) if may_be_script(path) else None)

    def family(self, path: str) -> str:
        return family_of(self.language(path))

    def client_output(self, path: str) -> str | None:
        """Returns both ends of a long file, as runners sum up at the end and compilers name the cause first."""
        try:
            if os.path.islink(path) or not os.path.isfile(path):
                return None
            with open(path, "rb") as file:
                start = file.read(OUTPUT_START)
                position = file.seek(max(len(start), os.fstat(file.fileno()).st_size - OUTPUT_END))
                gap = b"\n[truncated]\n" if position > len(start) else b""
                return (start + gap + file.read(OUTPUT_END)).decode(errors="replace")
        except (OSError, ValueError):
            return None

    def with_digests(self, events: Sequence[Event]) -> list[Event]:
        """Adds to each read the hash of its file, by which a later change is noticed."""
        return [
            event._replace(digest=content_digest(data))
            if isinstance(event, Read) and (data := self.content(event.path)) is not None
            else event
            for event in events
        ]

    def other_work_tree(self) -> Project | None:
        """Returns another work tree of this repository, if the paths so far all led there and none here."""
        return None if self.root in self._reached else next(iter(self._reached.values()), None)

    def _matching(self, pattern: str) -> list[str]:
        from glob import iglob
        from itertools import islice

        found = islice(iglob(pattern, root_dir=self.root), MAX_GLOB_MATCHES)
        return sorted(path for name in found if (path := self.project.relative(name)))

    def _tree_of(self, folder: str) -> Project:
        if folder not in self._trees:
            self._trees[folder] = find_project(folder, self.project.home)
        return self._trees[folder]


def _from_home(path: str) -> str:
    return os.path.expanduser(path) if path.startswith("~/") else path
