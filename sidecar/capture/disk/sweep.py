"""Finds the files that changed while a command ran, when its words do not name them.

A change is the command's if its time falls within the run, so what the user saved before or after is left out.
"""

import os
import posixpath
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from store.code.model.limits import FOREIGN_FOLDERS, MAX_FILES
from store.code.model.text import change_time
from store.code.query.reader import IndexReader
from store.project import Project, composed, git_dir_of
from store.records import NamedTuple

QUICK_FILES = 5000
"""How many files a hook looks at after a program that only might write: all of Django, in about 15 ms."""
MAX_NEW_FILES = 200
"""More than this is a build or a download, whose files are only counted."""
TICK_SECONDS = 0.016 if sys.platform == "win32" else 0.01
"""A file's time comes from a clock that lags by up to one tick of the scheduler, so an interval is that much wider."""
_REFLOG_TAIL = 2000


class Interval(NamedTuple):
    start: float
    end: float

    def holds(self, at: float) -> bool:
        return self.start <= at <= self.end


def after_branch_moves(project: Project, interval: Interval) -> Interval:
    """Cuts an interval to start after git's last switch, merge or reset: git moves its head after it writes files."""
    git_dir = git_dir_of(project.root)
    moves = []
    for name in ("HEAD", os.path.join("logs", "HEAD")) if git_dir else ():
        with suppress(OSError), open(os.path.join(git_dir or "", name), "rb") as file:
            status = os.fstat(file.fileno())
            file.seek(max(0, status.st_size - _REFLOG_TAIL))
            if interval.holds(status.st_mtime) and _is_move(file.read().rstrip().rpartition(b"\n")[2]):
                moves.append(status.st_mtime + 1e-6)
    return interval._replace(start=max(moves, default=interval.start))


def _is_move(entry: bytes) -> bool:
    """Tells whether the last line of git's log led to other versions. A commit does not, nor does a reset in place."""
    words = entry.split()
    is_in_place = b"\treset" in entry and words[:1] == words[1:2]
    return b"\tcommit" not in entry and not is_in_place


def project_files(code: IndexReader, near: Sequence[str] = (), limit: int = MAX_FILES) -> list[str]:
    """Lists at most `limit` files: those in the folders of the paths `near`, then in ever wider ones."""
    paths = code.text_paths("", limit + 1)
    if not paths:
        from store.code.index.listing import Lister

        return list(islice(Lister(code.project).paths(), limit))
    if len(paths) <= limit:
        return paths
    chosen: dict[str, None] = {}
    folders = list(near)
    while folders and len(chosen) < limit:
        for folder in folders:
            chosen.update(dict.fromkeys(code.text_paths(folder, max(0, limit - len(chosen)))))
        folders = list(dict.fromkeys(filter(None, map(posixpath.dirname, folders))))
    return list({**chosen, **dict.fromkeys(paths)})[:limit]


def changed_files(project: Project, known: Collection[str], intervals: Sequence[Interval]) -> list[str]:
    """Returns those of `known` that were written or removed within an interval."""
    earliest = min(interval.start for interval in intervals)
    prefix = os.path.join(project.root, "")
    changed = []
    for path in known:
        try:
            status = os.lstat(prefix + path)
            written = status.st_mtime if stat.S_ISREG(status.st_mode) else 0
        except OSError:
            written = removal_time(project, path)
        if written >= earliest and any(interval.holds(written) for interval in intervals):
            changed.append(path)
    return changed


def new_files(
    project: Project, known: Collection[str], interval: Interval, is_wanted: Callable[[str], object] = bool
) -> list[str]:
    """Finds the files that appeared beside known ones, or in new folders there, and that no ignore file leaves out."""
    folders = _with_parents({path.rpartition("/")[0] for path in known})
    stirred = (folder for folder in folders if _modified(f"{project.root}/{folder}") >= interval.start)
    appeared = (path for folder in stirred for path in _appeared(project, folder, folders, interval))
    candidates = list(islice((path for path in appeared if path not in known and is_wanted(path)), 10 * MAX_NEW_FILES))
    if not candidates:
        return []
    from store.code.index.listing import Lister
    from store.code.model.limits import skipped_by_name

    tops = list(dict.fromkeys(_top_outside(path, folders) for path in candidates))
    kept = set(Lister(project, tops).paths())
    return [path for path in candidates if path in kept and not skipped_by_name(path)]


def removal_time(project: Project, path: str) -> float:
    """Tells when the nearest folder that is still there last gained or lost an entry."""
    while path:
        path = posixpath.dirname(path)
        if modified := _modified(project.absolute(path)):
            return modified
    return 0


def _modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def _appeared(project: Project, folder: str, known_folders: Collection[str], interval: Interval) -> Iterator[str]:
    with suppress(OSError):
        for entry in list(os.scandir(project.absolute(folder))):
            path = posixpath.join(folder, composed(entry.name))
            if path in known_folders or entry.name in FOREIGN_FOLDERS:
                continue
            # By the change time, as a move keeps the modification time. What is in a moved folder keeps both.
            if folder not in known_folders or interval.holds(change_time(entry.stat(follow_symlinks=False))):
                is_folder = entry.is_dir(follow_symlinks=False)
                yield from _appeared(project, path, known_folders, interval) if is_folder else [path]


def _with_parents(folders: Iterable[str]) -> set[str]:
    found = {""}
    for folder in folders:
        while folder not in found:
            found.add(folder)
            folder = folder.rpartition("/")[0]
    return found


def _top_outside(path: str, folders: Collection[str]) -> str:
    while (parent := posixpath.dirname(path)) not in folders:
        path = parent
    return path
