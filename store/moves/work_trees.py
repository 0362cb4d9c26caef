"""Follows linked work trees: one that was moved by itself, and one whose repository was moved away from under it."""

import os
from collections.abc import Iterator

from store.moves import bindings
from store.moves.checkout import Checkout, folders_beside
from store.project import first_line, git_dir_of

MOST_TREES = 100


def with_tree(binding: bindings.Binding, root: str) -> bindings.Binding:
    """Adds a work tree to a binding, and notes its move if we knew it at a root that it has left."""
    name = _lasting_name(root) if root != binding.path and root not in binding.trees else None
    if name is None:
        return binding
    left = [old for old, known in binding.trees.items() if known == name and _lasting_name(old) != name]
    kept = [(old, known) for old, known in binding.trees.items() if old not in left][-MOST_TREES:]
    return binding._replace(trees=dict(kept) | {root: name}, moves=binding.moves + [[old, root] for old in left])


def moved_repository(home: str, root: str, pointer: str) -> str | None:
    """Finds the repository of a linked work tree whose pointer leads nowhere, as until `git worktree repair` is run."""
    linked, name = os.path.split(os.path.normpath(os.path.join(root, pointer)))
    if os.path.basename(linked) != "worktrees":
        return None
    old = os.path.dirname(linked).removesuffix(f"{os.sep}.git")
    for candidate in _candidates(home, root, old):
        git_dir = Checkout(candidate).git_dir
        if git_dir and (back := os.path.dirname(first_line(os.path.join(git_dir, "worktrees", name, "gitdir")))):
            went_along = _at_same_offset(old, back, root) == candidate
            if went_along or os.path.realpath(os.path.join(git_dir, "worktrees", name, back)) == root:
                return candidate
    return None


def _at_same_offset(path: str, start: str, new_start: str) -> str | None:
    """Says where a path would be if it had moved along with `start`. On Windows, none leads to another drive."""
    try:
        return os.path.normpath(os.path.join(new_start, os.path.relpath(path, start)))
    except ValueError:
        return None


def _candidates(home: str, root: str, old: str) -> Iterator[str]:
    if known := bindings.moved_from(bindings.load(home), old):
        yield known.path
    above = root
    while above != (above := os.path.dirname(above)):
        yield above
    yield from (entry.path for entry in folders_beside(old, root))


def _lasting_name(root: str) -> str | None:
    """Names a work tree by git's name for it and the time of its making, since git uses a removed tree's name again."""
    git_dir = git_dir_of(root)
    if git_dir is None:
        return None
    try:
        return f"{os.path.basename(git_dir)} {int(os.path.getmtime(os.path.join(git_dir, 'commondir')))}"
    except OSError:  # The main work tree of a submodule, or of a git directory that lies apart.
        return ""
