"""Finds the repository and work tree that a directory belongs to, and where their state lives.

Hooks call this on every event, so it reads git's pointer files itself and starts no process.
"""

import os
import sys
from functools import lru_cache

from store.hashing import sha1_hex
from store.records import NamedTuple

KEY_LENGTH = 16
CACHE = "cache"
PRIVATE = 0o700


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
        return _keyed(self.home, "projects", "{}", self.repository)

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
        for folder in (os.path.dirname(self.state_dir), self.state_dir, self.cache_dir):
            os.makedirs(folder, PRIVATE, exist_ok=True)

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, *path.split("/"))

    def relative(self, path: str, cwd: str | None = None) -> str | None:
        """Returns `path` as we store it, from the root and with `/`, or None if it or a link leads outside."""
        if "\0" in path:
            return None
        real = os.path.realpath(os.path.join(cwd or self.root, path))
        if real == self.root:
            return ""
        prefix = os.path.join(self.root, "")
        return real[len(prefix) :].replace(os.sep, "/") if real.startswith(prefix) else None


def find_project(directory: str, home: str | None = None) -> Project:
    """Returns the git work tree that holds `directory`, or else that directory as a project of its own."""
    start = folder = os.path.realpath(directory)
    home = home or sidecar_home()
    while (git_dir := git_dir_of(folder)) is None:
        parent = os.path.dirname(folder)
        if parent == folder:
            return Project(start, start, home)
        folder = parent
    common = os.path.realpath(os.path.join(git_dir, _first_line(os.path.join(git_dir, "commondir"))))
    return Project(folder, os.path.dirname(common) if os.path.basename(common) == ".git" else common, home)


def work_tree_at(project: Project, folder: str) -> Project:
    """Returns this repository's work tree that holds `folder`, or `project` if the folder is gone or is another's."""
    if folder == project.root or not os.path.isdir(folder):
        return project
    other = find_project(folder, project.home)
    return other if other.repository == project.repository else project


def other_work_trees(project: Project) -> list[Project]:
    linked = os.path.join(git_dir_of(project.repository) or project.repository, "worktrees")
    folders = [os.path.join(linked, name) for name in sorted(os.listdir(linked))] if os.path.isdir(linked) else []
    pointers = [os.path.join(folder, _first_line(os.path.join(folder, "gitdir"))) for folder in folders]
    roots = [project.repository, *(os.path.realpath(os.path.dirname(pointer)) for pointer in pointers)]
    return [project._replace(root=root) for root in roots if root != project.root and git_dir_of(root)]


def git_dir_of(folder: str) -> str | None:
    """Returns the git directory of the work tree whose top is `folder`, or None if it is not such a top."""
    git_dir = os.path.join(folder, ".git")
    pointer = _first_line(git_dir)
    if pointer.startswith("gitdir:"):
        git_dir = os.path.join(folder, pointer.removeprefix("gitdir:").strip())
    return git_dir if os.path.exists(os.path.join(git_dir, "HEAD")) else None


def current_branch(folder: str) -> str | None:
    """Returns the branch that a work tree is on: empty if it is on none, and None if that cannot be read."""
    head = _first_line(os.path.join(git_dir, "HEAD")) if (git_dir := git_dir_of(folder)) else ""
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


def path_key(path: str) -> str:
    """Returns the short hash by which a path's state is filed."""
    return sha1_hex(os.fsencode(os.path.normcase(path)))[:KEY_LENGTH]


@lru_cache
def _keyed(base: str, folder: str, pattern: str, path: str) -> str:
    """Builds the path of a file or folder that is named by a key.

    It is cached, since a server asks for these paths a dozen times in each call.
    """
    return os.path.join(base, folder, pattern.format(path_key(path)))


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline().strip())
    except OSError:
        return ""
