"""Asks git which files are not committed, and what a commit changed. An absent file's hash is empty."""

import os
from collections.abc import Collection

from store.project import git_dir_of

GIT_SECONDS = 1.5
MAX_NAMED = 100
"""Git is asked about the whole work tree instead of more paths, which might not fit a command line."""


def uncommitted(root: str, paths: Collection[str]) -> dict[str, str] | None:
    """Returns those of the paths that differ from the last commit, each with its hash there. None means no answer."""
    if not paths:
        return {}
    named = paths if len(paths) <= MAX_NAMED else ()
    rows = _rows(root, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--", *named)
    if rows is None:
        return None
    changed = {fields[8]: _hash(fields[6]) for fields in (row.split(" ", 8) for row in rows if row.startswith("1 "))}
    changed |= {fields[10]: _hash(fields[8]) for fields in (row.split(" ", 10) for row in rows if row.startswith("u "))}
    untracked = {row[2:]: "" for row in rows if row.startswith("? ")}
    return {path: digest for path, digest in (untracked | changed).items() if path in paths}


def changed_by(root: str, commit: str, base: str = "") -> dict[str, tuple[str, str]]:
    """Returns the hashes before and after of the files that a commit changed against `base`, or else its parent."""
    revisions = [base, commit] if base else ["--root", "--no-commit-id", commit]
    rows = _rows(root, "diff-tree", "-r", "-z", "--no-renames", *revisions, "--") or []
    pairs = zip((row.split() for row in rows[::2]), rows[1::2], strict=False)
    return {path: (_hash(fields[2]), _hash(fields[3])) for fields, path in pairs}


def stashed(root: str) -> set[str]:
    """Returns the paths in the latest stash. Its third parent holds the untracked files."""
    return {*changed_by(root, "refs/stash", "refs/stash^"), *changed_by(root, "refs/stash^3")}


def latest_commits(root: str, count: int) -> list[tuple[str, int, str]]:
    """Returns the hash, the time and the subject of the latest commits."""
    rows = _rows(root, "log", "-z", "--no-show-signature", f"-{count}", "--format=%H %ct %s", "HEAD", "--") or []
    return [(name, int(at), subject) for name, at, subject in (row.split(" ", 2) for row in rows)]


def head_moved_at(root: str) -> float:
    """Returns when git last logged a move of HEAD in a work tree, or 0 if it keeps no such log."""
    try:
        return os.path.getmtime(os.path.join(git_dir_of(root) or root, "logs", "HEAD"))
    except OSError:
        return 0.0


def _rows(root: str, *arguments: str) -> list[str] | None:
    from store.git import git_output  # Most hooks have nothing to ask, and a hook pays for each import.

    output = git_output(root, *arguments, timeout=GIT_SECONDS)
    return None if output is None else [os.fsdecode(row) for row in output.split(b"\0") if row]


def _hash(name: str) -> str:
    return name if name.strip("0") else ""
