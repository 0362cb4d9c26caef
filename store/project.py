"""Finds the repository and work tree that a directory belongs to, and where their state lives.

Hooks call this on every event, so it reads git's pointer files itself and starts no process. A repository that is new,
or is not as it was last seen, is left to `store.moves`.
"""

import json
import os
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache

from store.hashing import sha1_hex
from store.records import NamedTuple

KEY_LENGTH = 16
CACHE = "cache"
PROJECTS = "projects"
BINDINGS = "repositories"
PRIVATE = 0o700
SYSTEM = sys.platform
"""Decides which spellings of a path are taken for the same file."""


class Filing(NamedTuple):
    """Says under which key a repository's state is filed, and at which paths the repository was before."""

    key: str
    former: Sequence[str] = ()


_filings: dict[tuple[str, ...], Filing] = {}
"""Holds each project's filing from its first use until the project is looked up again."""


class Project(NamedTuple):
    """Names a work tree and the files that hold its state.

    The work trees of one repository share a journal, notes and parsed facts. Each has its own graph.
    """

    root: str
    repository: str
    """The canonical path of the main work tree, or of the git directory where there is none."""
    home: str

    @property
    def state_dir(self) -> str:
        return os.path.join(self.home, PROJECTS, self.key)

    @property
    def key(self) -> str:
        """Returns the name of the state folder: a hash of the repository's first path, unless that was taken."""
        return self._filing(create=False).key

    @property
    def former_paths(self) -> Sequence[str]:
        return self._filing(create=False).former

    @property
    def journal_path(self) -> str:
        return os.path.join(self.state_dir, "journal.db")

    @property
    def cache_dir(self) -> str:
        """Returns the folder for what can be rebuilt, which may be deleted at any time."""
        return os.path.join(self.state_dir, CACHE)

    @property
    def facts_path(self) -> str:
        return os.path.join(self.cache_dir, "facts.db")

    @property
    def index_path(self) -> str:
        return _keyed(self.state_dir, CACHE, "index-{}.db", self.root)

    def make_dirs(self) -> None:
        os.makedirs(self.home, PRIVATE, exist_ok=True)
        self._filing(create=True)
        for folder in (os.path.dirname(self.state_dir), self.state_dir, self.cache_dir):
            os.makedirs(folder, PRIVATE, exist_ok=True)

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, *path.split("/"))

    def relative(self, path: str, cwd: str | None = None) -> str | None:
        """Returns `path` as we store it, from the root and with `/`, or None if it or a link leads outside."""
        if "\0" in path:
            return None
        real = real_path(cwd or self.root, path)
        if real == self.root:
            return ""
        prefix = os.path.join(self.root, "")
        return composed(real[len(prefix) :].replace(os.sep, "/")) if real.startswith(prefix) else None

    def _filing(self, *, create: bool) -> Filing:
        filing = None if create else _filings.get(self)
        if filing is None:
            filing = _filings[self] = valid_filing(self) or _new_filing(self, create)
        return filing


class StoredProject(Project):
    """Stands for a project that is known only by the name of its state folder, which it holds in `repository`."""

    def _filing(self, *, create: bool) -> Filing:
        return Filing(self.repository)


def find_project(directory: str, home: str | None = None) -> Project:
    """Returns the git work tree that holds `directory`, or else that directory as a project of its own."""
    return afresh(_project_of(real_path(directory), home or sidecar_home()))


def afresh(project: Project) -> Project:
    """Returns the project, whose state will be looked up again at its next use."""
    _filings.pop(project, None)
    return project


def work_tree_at(project: Project, folder: str) -> Project:
    """Returns this repository's work tree that holds `folder`, or `project` if the folder is gone or is another's."""
    if folder == project.root or not os.path.isdir(folder):
        return project
    other = find_project(folder, project.home)
    return other if other.repository == project.repository else project


def other_work_trees(project: Project) -> list[Project]:
    linked = os.path.join(git_dir_of(project.repository) or project.repository, "worktrees")
    folders = [os.path.join(linked, name) for name in sorted(os.listdir(linked))] if os.path.isdir(linked) else []
    pointers = [os.path.join(folder, first_line(os.path.join(folder, "gitdir"))) for folder in folders]
    roots = [project.repository, *(real_path(os.path.dirname(pointer)) for pointer in pointers)]
    return [project._replace(root=root) for root in roots if root != project.root and git_dir_of(root)]


def git_dir_of(folder: str) -> str | None:
    """Returns the git directory of the work tree whose top is `folder`, or None if it is not such a top."""
    git_dir = os.path.join(folder, _pointer(folder) or ".git")
    return git_dir if os.path.exists(os.path.join(git_dir, "HEAD")) else None


def current_branch(folder: str) -> str | None:
    """Returns the branch that a work tree is on: empty if it is on none, and None if that cannot be read."""
    head = first_line(os.path.join(git_dir, "HEAD")) if (git_dir := git_dir_of(folder)) else ""
    if not head or head.endswith("/.invalid"):  # A repository that keeps its references in tables has this there.
        return None
    return head.partition("ref: refs/heads/")[2]


def sidecar_home() -> str:
    if chosen := os.environ.get("SIDECAR_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    else:
        base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(base, "session-sidecar")


def joined(*parts: str) -> str:
    """Joins paths that an agent or a client wrote, which on Windows may be in the spelling of Git Bash."""
    if SYSTEM != "win32":
        return os.path.join(*parts)
    from store.paths import windows_path

    return os.path.join(*map(windows_path, parts))


def real_path(*parts: str) -> str:
    """Joins paths, follows links, and spells the result as the disk does. Only on Windows does `realpath` do that."""
    real = os.path.realpath(joined(*parts))
    if SYSTEM != "darwin":
        return real
    from store.paths import DiskSpelling

    return "/" + DiskSpelling("/").of(real[1:])


def composed(path: str) -> str:
    """Returns a path with each accent and its letter as one character on macOS, where git lists them so."""
    if SYSTEM != "darwin" or path.isascii():
        return path
    from unicodedata import normalize

    return normalize("NFC", path)


def speller(root: str) -> Callable[[str], str]:
    """Returns a function that spells paths from a root as we store them, for one look at the disk."""
    if SYSTEM not in ("win32", "darwin"):
        return str
    from store.paths import DiskSpelling

    spelling = DiskSpelling(root)
    return lambda path: composed(spelling.of(path))


def path_key(path: str) -> str:
    """Returns the short hash by which a path's state is filed."""
    return sha1_hex(os.fsencode(os.path.normcase(path)))[:KEY_LENGTH]


def valid_filing(project: Project) -> Filing | None:
    """Returns the stored filing of a project, unless the repository has changed in a way that needs a closer look."""
    try:
        with open(_keyed(project.home, BINDINGS, "{}", project.repository), "rb") as file:
            binding = json.load(file)
        is_known = project.root in (project.repository, *binding["trees"]) or not git_dir_of(project.root)
        if is_known and binding["path"] and not binding["moves"] and _has_stamps(binding["watched"]):
            return Filing(binding["key"], binding["former"])
    except (OSError, ValueError, TypeError, KeyError):
        pass
    return None


def stamp_of(path: str) -> str | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return f"{status.st_ino}:{status.st_mtime_ns}"


def first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline().strip())
    except OSError:
        return ""


def _project_of(start: str, home: str) -> Project:
    folder = start
    while True:
        pointer = _pointer(folder)
        git_dir = os.path.join(folder, pointer or ".git")
        if os.path.exists(os.path.join(git_dir, "HEAD")):
            common = real_path(git_dir, first_line(os.path.join(git_dir, "commondir")))
            return Project(folder, os.path.dirname(common) if os.path.basename(common) == ".git" else common, home)
        if pointer:
            from store.moves.work_trees import moved_repository

            if repository := moved_repository(home, folder, pointer):
                return Project(folder, repository, home)
        if folder == (folder := os.path.dirname(folder)):
            return Project(start, start, home)


def _pointer(folder: str) -> str:
    """Returns the git directory that a `.git` file names, or nothing if there is no such file."""
    line = first_line(os.path.join(folder, ".git"))
    return line.removeprefix("gitdir:").strip() if line.startswith("gitdir:") else ""


def _has_stamps(watched: dict[str, str | None]) -> bool:
    """Tells whether each path's stamp starts as given. None stands for a path that must not exist."""
    stamps = ((stamp_of(path), start) for path, start in watched.items())
    return all(stamp == start or (stamp and start is not None and stamp.startswith(start)) for stamp, start in stamps)


def _new_filing(project: Project, create: bool) -> Filing:
    if not create and not any(os.path.isdir(os.path.join(project.home, name)) for name in (PROJECTS, BINDINGS)):
        return Filing(path_key(project.repository))
    from store.moves.settling import settle

    return settle(project, create=create)


@lru_cache
def _keyed(base: str, folder: str, pattern: str, path: str) -> str:
    """Builds the path of a file or folder that is named by a key.

    It is cached, since a server asks for these paths a dozen times in each call.
    """
    return os.path.join(base, folder, pattern.format(path_key(path)))
