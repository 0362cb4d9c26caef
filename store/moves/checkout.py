"""Reads the signs of the repository or plain folder at a path, and compares them with those that were stored."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from store.git import git_output
from store.moves.bindings import Signs
from store.project import first_line, git_dir_of, path_key, stamp_of

GIT_SECONDS = 2.0
WALK_SECONDS = 0.7
"""A hook may be waiting. In a history too long for this, the tips of the branches stand in for its first commit."""
MOST_ENTRIES = 64
MOST_TIPS = 8
MOST_NEIGHBOURS = 2000


class Checkout:
    """Looks at what is at a path now. Each sign is read at its first use, and only commits need git to run."""

    def __init__(self, path: str) -> None:
        self.path = path
        is_bare = os.path.isfile(os.path.join(path, "HEAD")) and os.path.isdir(os.path.join(path, "objects"))
        self.git_dir = git_dir_of(path) or (path if is_bare else None)

    def signs(self, commits: Collection[str] = ()) -> Signs:
        """Returns the signs to store. Git is asked for commits only if none are given."""
        return Signs(self.inode, self._entries, self._births, list(commits or self.commits), self._remotes)

    def is_same(self, signs: Signs) -> bool:
        """Tells whether this is the very folder. The inode is not enough: a deleted folder's is soon used again."""
        return self.inode == signs.inode and (self.has_untouched_entry(signs) or self.is_clone_with(signs))

    def has_untouched_entry(self, signs: Signs) -> bool:
        """Tells whether something at the top still has both its times, which no copy of it has."""
        return any(self._entries.get(name) == times for name, times in signs.entries.items())

    def is_clone_with(self, signs: Signs) -> bool:
        """Tells whether one `git init` or `git clone` made both this and the checkout that had these signs."""
        return not set(self._births).isdisjoint(signs.births)

    def is_copy(self, signs: Signs) -> bool:
        """Tells whether this is a copy of that folder, as a move to another file system makes."""
        if signs.births:
            return self.is_clone_with(signs) and self.shares_history(signs) is not False
        kept = sum(self._entries.get(name, [])[:1] == times[:1] for name, times in signs.entries.items())
        return 2 * kept > len(signs.entries)

    def shares_history(self, signs: Signs) -> bool | None:
        """Tells whether this is a clone of that repository, or returns None if git cannot say."""
        if not set(self._remotes).isdisjoint(signs.remotes):
            return True
        if not (self.git_dir and signs.commits):
            return None
        found = self.objects_among(signs.commits)
        return None if found is None else bool(found)

    def shares_names(self, signs: Signs) -> bool:
        """Tells whether at least half of the names that were at the top are here."""
        return bool(signs.entries) and 2 * len(signs.entries.keys() & self._entries.keys()) >= len(signs.entries)

    def objects_among(self, names: Collection[str]) -> set[str] | None:
        """Returns the objects that git has, or None if it cannot say or finds none in a history that was cut short."""
        feed = "".join(f"{name}\n" for name in names).encode()
        lines = self._git("cat-file", "--batch-check=%(objectname)", feed=feed)
        found = {line for line in lines or () if line.isalnum()}
        is_shallow = self.git_dir and os.path.exists(os.path.join(self.git_dir, "shallow"))
        return None if lines is None or (is_shallow and not found) else found

    def watched(self, has_commits: bool) -> dict[str, str | None]:
        """Chooses what hooks look at to notice that this has been replaced, or has signs that it lacked before."""
        if self.git_dir:
            names = ["config"] if has_commits else ["config", os.path.join("refs", "heads")]
            paths = [os.path.join(self.git_dir, name) for name in names]
            return {path: stamp_of(path) for path in paths}
        watched: dict[str, str | None] = {os.path.join(self.path, ".git", "HEAD"): None}
        if not self._top:
            return watched | {self.path: stamp_of(self.path)}
        oldest = min(self._top, key=lambda name: self._top[name].st_mtime_ns)
        return watched | {self.path: f"{self.inode}:", os.path.join(self.path, oldest): ""}

    def made(self) -> tuple[float, float]:
        """Returns when the oldest of its files was written, and when that came to be on this disk."""
        statuses = list(self._top.values())
        if self.git_dir and (description := _status(os.path.join(self.git_dir, "description"))):
            statuses.append(description)
        return min((s.st_mtime for s in statuses), default=0), min((s.st_ctime for s in statuses), default=0)

    @cached_property
    def inode(self) -> int:
        status = _status(self.path)
        return status.st_ino if status else -1

    @cached_property
    def commits(self) -> list[str]:
        tips = self._git("for-each-ref", f"--count={MOST_TIPS}", "--format=%(objectname)", "refs/heads") or []
        pushed = self._git("for-each-ref", f"--count={MOST_TIPS}", "--format=%(objectname)", "refs/remotes") or []
        firsts = self._git("rev-list", "--max-parents=0", "--first-parent", "HEAD", seconds=WALK_SECONDS) or []
        return sorted({*tips, *pushed, *firsts})

    @cached_property
    def _top(self) -> dict[str, os.stat_result]:
        with suppress(OSError):
            names = sorted(set(os.listdir(self.path)) - {".git"})[:MOST_ENTRIES]
            return {name: status for name in names if (status := _status(os.path.join(self.path, name)))}
        return {}

    @cached_property
    def _entries(self) -> dict[str, list[int]]:
        return {path_key(name): [status.st_mtime_ns, status.st_ctime_ns] for name, status in self._top.items()}

    @cached_property
    def _births(self) -> list[str]:
        """Returns the time of a file that git writes only once, and a hash of the first line of its log of HEAD."""
        if not self.git_dir:
            return []
        description = _status(os.path.join(self.git_dir, "description"))
        logged = first_line(os.path.join(self.git_dir, "logs", "HEAD"))
        return ([str(description.st_mtime_ns)] if description else []) + ([path_key(logged)] if logged else [])

    @cached_property
    def _remotes(self) -> list[str]:
        """Returns a hash of the address of `origin`, which is the same whichever protocol and user it names."""
        if not self.git_dir:
            return []
        with suppress(OSError), open(os.path.join(self.git_dir, "config"), "rb") as file:
            found = re.findall(r'\[remote "origin"\][^\[]*?\burl\s*=\s*(.+)', file.read().decode(errors="replace"))
            bare = (re.sub(r"^\w+://|[^/@]*@|(\.git)?/*$", "", url.strip()).replace(":", "/") for url in found)
            return [path_key(url) for url in bare]
        return []

    def _git(self, *arguments: str, feed: bytes = b"", seconds: float = GIT_SECONDS) -> list[str] | None:
        output = git_output(self.path, *arguments, feed=feed, timeout=seconds) if self.git_dir else None
        return None if output is None else output.decode(errors="replace").splitlines()


def folders_beside(*paths: str) -> Iterator[os.DirEntry[str]]:
    """Yields the folders that share a parent with any of these paths, which is where a rename leaves a repository."""
    for parent in dict.fromkeys(map(os.path.dirname, paths)):
        with suppress(OSError), os.scandir(parent) as entries:
            yield from (entry for entry in islice(entries, MOST_NEIGHBOURS) if entry.is_dir(follow_symlinks=False))


def lies_beside(signs: Signs, *paths: str) -> bool:
    """Tells whether the very folder that had these signs is next to any of these paths."""
    return any(entry.inode() == signs.inode and Checkout(entry.path).is_same(signs) for entry in folders_beside(*paths))


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:
        return None
