"""Asks git what no session has recorded: which files were renamed, and the subject of a commit."""

import os
from contextlib import suppress
from datetime import date
from functools import lru_cache

from store.git import git_output
from store.project import git_dir_of

GIT_SECONDS = 2.0


def renames(root: str, head: str, since: date) -> dict[str, str] | None:
    """Returns the new path of each file that a commit or the stage has renamed, or None if git did not say in time."""
    if not head:
        return {}
    staged_at = 0
    with suppress(OSError):
        staged_at = os.stat(os.path.join(git_dir_of(root) or root, "index")).st_mtime_ns
    log = ("log", "--format=", "--no-show-signature", "--reverse", f"--since={since}")
    committed = _renames(root, log, head)
    staged = _renames(root, ("diff-index", "--cached", "HEAD"), f"{head} {staged_at}")
    return None if committed is None or staged is None else committed | staged


def subject_of(root: str, commit: str) -> str:
    """Returns the subject of the commit with this hash, or nothing."""
    output = git_output(root, "log", "-1", "--format=%s", "--no-show-signature", commit, "--", timeout=GIT_SECONDS)
    return (output or b"").decode(errors="replace").strip()


@lru_cache(maxsize=8)
def _renames(root: str, command: tuple[str, ...], version: str) -> dict[str, str] | None:
    """Runs a command that lists changed files. `version` is only the cache's key."""
    output = git_output(root, *command, "-z", "-M", "--diff-filter=R", "--name-status", "--", timeout=GIT_SECONDS)
    fields = (output or b"").decode(errors="replace").split("\0")
    return None if output is None else dict(zip(fields[1::3], fields[2::3], strict=False))
