"""Which work tree a hook is about, and what an agent's paths mean in it."""

import os
from collections.abc import Sequence
from contextlib import suppress

from sidecar.capture.activity import Place
from store.code.model.text import content_digest
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_bytes
from store.project import PRIVATE, Project, find_project, git_dir_of, path_key, sidecar_home
from store.sessions.events import Event, Read

MAX_GLOB_MATCHES = 1000


def has_witness(code: IndexReader) -> bool:
    """Whether git or an index can tell which files there were, and what they held."""
    return bool(git_dir_of(code.project.root) or code.text_paths("", 1))


def session_project(session_id: str, cwd: str) -> Project:
    """The work tree of `cwd`, if that is of the repository that the session began in; else the one it was last in."""
    home = sidecar_home()
    here = find_project(cwd, home)
    pin = pin_path(home, session_id)
    try:
        with open(pin, "rb") as file:
            root, repository = os.fsdecode(file.read()).split("\0")
    except (OSError, ValueError):
        _pin(pin, here)
        return here
    if repository != here.repository:
        return Project(root if os.path.isdir(root) else repository, repository, home)
    if root != here.root:
        _pin(pin, here)
    return here


def pin_path(home: str, session_id: str) -> str:
    """The one record of a session that is outside its project's journal, as it is what finds that journal."""
    return os.path.join(home, "sessions", path_key(session_id.encode("utf-8", "replace").decode()))


class DiskPlace(Place):
    """A place that follows links and knows what exists. It reads each file at most once."""

    def __init__(self, project: Project, cwd: str) -> None:
        super().__init__(project.root, cwd)
        self.project = project
        self._reached: dict[str, Project] = {}
        self._trees: dict[str, Project] = {}
        self._contents: dict[str, bytes | None] = {}

    def locate(self, path: str, folder: str = "") -> str | None:
        full = os.path.join(self.cwd, *(_from_home(part) for part in (folder, path)))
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

    def with_digests(self, events: Sequence[Event]) -> list[Event]:
        """Each read with the hash of its file, by which a later change is noticed."""
        return [
            event._replace(digest=content_digest(data))
            if isinstance(event, Read) and (data := self.content(event.path)) is not None
            else event
            for event in events
        ]

    def other_work_tree(self) -> Project | None:
        """Another work tree of this repository, if the paths so far all led there and none here."""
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


def _pin(pin: str, project: Project) -> None:
    with suppress(OSError):  # Without it the session goes by its working directory.
        os.makedirs(project.home, PRIVATE, exist_ok=True)
        os.makedirs(os.path.dirname(pin), PRIVATE, exist_ok=True)
        draft = f"{pin}.{os.getpid()}"
        with open(draft, "wb") as file:
            file.write(os.fsencode(f"{project.root}\0{project.repository}"))
        os.replace(draft, pin)
