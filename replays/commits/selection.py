"""Chooses the commits to replay, and the files to leave out of them."""

import os
import random
from collections.abc import Iterator
from typing import NamedTuple

from hints.companions.paths import is_lock_file, role_of
from store.code.model.languages import language_of
from store.code.model.limits import skipped_by_name
from store.errors import SidecarError
from store.git import git_output

MOST_FILES = 10
SEARCHED_PER_COMMIT = 20
"""How much of the log is read for each commit that is wanted."""
MODES = ("100", "000")
"""How the modes of an ordinary and of an absent file begin. Links and submodules have others."""


class FileChange(NamedTuple):
    path: str
    old: str
    """Its blob, which is empty where the file does not exist."""
    new: str


class Commit(NamedTuple):
    hash: str
    parent: str
    files: list[FileChange]

    def removable(self, seed: int) -> list[str]:
        """The files that may be left out, in an order that depends only on the seed and the commit."""
        paths = [
            path
            for path, old, new in self.files
            if old and new and old != new and len(self.files) > 1
            if role_of(path) != "log" and not is_lock_file(path) and skipped_by_name(path) != "binary"
        ]
        random.Random(f"{seed}:{self.hash}").shuffle(paths)
        return paths


def latest_commits(git_dir: str, count: int) -> list[Commit]:
    """The last `count` commits of 2 to 10 files that touch code, and the commits of one file of code among them.

    They come oldest first and branch by branch, so that an index moves little from one to the next.
    """
    found, wanted = [], count
    for commit in _log(git_dir, count * SEARCHED_PER_COMMIT):
        if wanted and any(language_of(file.path) for file in commit.files):
            if len(commit.files) == 1:
                found.append(commit)
            elif len(commit.files) <= MOST_FILES and commit.removable(0):
                found.append(commit)
                wanted -= 1
    if wanted == count:
        raise SidecarError(
            f"{git_dir} has no recent commit that changes 2 to {MOST_FILES} files with code among them."
            " If the clone is shallow, run `git fetch --unshallow`."
        )
    return found[::-1]


def _log(git_dir: str, limit: int) -> Iterator[Commit]:
    options = ("--no-merges", "--topo-order", "--raw", "-z", "--no-abbrev", "--no-renames", "--format=%x01%H %P")
    output = git_output(git_dir, "log", f"--max-count={limit}", *options) or b""
    for record in os.fsdecode(output).split("\x01")[1:]:
        heading, *fields = record.split("\0")
        entries = [(entry.strip("\n:").split(), path) for entry, path in zip(fields[::2], fields[1::2], strict=False)]
        is_plain = all(entry[0].startswith(MODES) and entry[1].startswith(MODES) for entry, _ in entries)
        if is_plain and len(hashes := heading.split()) == 2:
            files = [FileChange(path, _blob(entry[2]), _blob(entry[3])) for entry, path in entries]
            yield Commit(hashes[0], hashes[1], files)


def _blob(name: str) -> str:
    return name if name.strip("0") else ""
