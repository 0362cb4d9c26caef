"""Finds the repositories inside a work tree that git ignores, since what an agent cannot find may lie in one."""

import os
import time
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from store.code.model.limits import FOREIGN_FOLDERS
from store.code.query.reader import IndexReader
from store.git import git_output
from store.project import git_dir_of

GIT_SECONDS = 1.0
MAX_ENTRIES = 200
"""An ignored folder may hold several clones. This many of its entries are looked at."""
SHOWN = 3
MANY_FILES = 10_000
KEPT_SECONDS = 60
"""Git walks the whole tree to find what it ignores, so with many files its answer is kept for up to this long."""


def unindexed_clones(reader: IndexReader) -> str:
    """Says in a sentence which clones are left out and how to take one in. It is empty if there is none."""
    root, is_large = reader.project.root, reader.associations.file_count() >= MANY_FILES
    ignored = _kept_clones(root, time.monotonic() // KEPT_SECONDS) if is_large else _ignored_clones(root)
    clones = [folder for folder in sorted(ignored) if not reader.text_paths(folder, 1)]
    if not clones:
        return ""
    named = ", ".join(f"{folder}/" for folder in clones[:SHOWN]) + " and others" * (len(clones) > SHOWN)
    return f"Git ignores what is cloned at {named}; to index it, put `!/{ignored[clones[0]]}/` in .sidecarignore."


@lru_cache(maxsize=1)
def _kept_clones(root: str, _period: float) -> dict[str, str]:
    return _ignored_clones(root)


def _ignored_clones(root: str) -> dict[str, str]:
    """Returns for each clone the ignored folder that it is, or is in."""
    options = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    output = git_output(root, *options, timeout=GIT_SECONDS) if git_dir_of(root) else None
    ignored = [entry[:-1] for entry in os.fsdecode(output or b"").split("\0") if entry.endswith("/")]
    found: dict[str, str] = {}
    for folder in (each for each in ignored if FOREIGN_FOLDERS.isdisjoint(each.split("/"))):
        candidates = [folder]
        if not _is_clone(root, folder):
            with suppress(OSError), os.scandir(os.path.join(root, folder)) as entries:
                candidates = [f"{folder}/{entry.name}" for entry in islice(entries, MAX_ENTRIES)]
        found |= {each: folder for each in candidates if each.isprintable() and _is_clone(root, each)}
    return found


def _is_clone(root: str, folder: str) -> bool:
    """Tells a clone from another work tree, whose `.git` is a file."""
    return os.path.isdir(os.path.join(root, folder, ".git"))
