"""Binds a repository to its state. One process at a time does so, and a crash leaves work that the next one redoes."""

import os
from contextlib import ExitStack, suppress

from filelock import FileLock

from store.moves import bindings
from store.moves.bindings import Binding
from store.moves.carrying import carry, duplicate, moved
from store.moves.checkout import Checkout
from store.moves.matching import Matcher
from store.moves.work_trees import with_tree
from store.project import BINDINGS, PRIVATE, Filing, Project, StoredProject, path_key, valid_filing
from store.sessions.storage.database import UNAVAILABLE
from store.sessions.storage.journal import JournalError

LOCK_SECONDS = 2.0
"""A hook that waits this long still has the time to record its event."""
MOST_FORMER = 20


def settle(project: Project, *, create: bool) -> Filing:
    """Returns where a repository's state is filed. One that has no state is bound only if some is to be created."""
    home, path = project.home, project.repository
    if not os.path.isdir(path):
        last = bindings.last_at(bindings.load(home), path)
        return Filing(last.key, last.former) if last else Filing(path_key(path))
    with ExitStack() as stack:
        is_locked = False
        with suppress(OSError):  # Without the lock, or on a read-only disk, the answer is the same but is not stored.
            os.makedirs(home, PRIVATE, exist_ok=True)
            is_locked = bool(stack.enter_context(FileLock(os.path.join(home, f"{BINDINGS}.lock"), LOCK_SECONDS)))
        return valid_filing(project) or _settled(project, create=create, may_write=is_locked)


def arrived_at(project: Project) -> float:
    """Returns the earliest time at which a repository can have taken another's path, or 0 if we know of no other."""
    path, own = project.repository, project.key
    others = [each for each in bindings.load(project.home) if each.key != own]
    has_state = own != path_key(path) and os.path.isdir(StoredProject("", path_key(path), project.home).state_dir)
    was_taken = has_state or any(each.place == path_key(path) or path in each.former for each in others)
    return Checkout(path).made()[1] if was_taken else 0.0


def _settled(project: Project, *, create: bool, may_write: bool) -> Filing:
    home, here, known = project.home, Checkout(project.repository), bindings.load(project.home)
    matcher = Matcher(home, here, known)
    source = matcher.source()
    binding = source or bindings.unseen(here.path, matcher.free_key())
    has_state = bool(source.path) if source else binding.key != path_key(here.path)
    if not (may_write and (create or has_state)):
        return Filing(binding.key, binding.former)
    with suppress(JournalError, *UNAVAILABLE):
        if source and (holder := matcher.holder(source)):
            key = matcher.free_key()
            duplicate(StoredProject("", source.key, home), StoredProject("", key, home))
            binding = _arrived(binding._replace(key=key, is_inherited=False), holder.path, here.path)
        binding = with_tree(_renewed(_arrived(binding, binding.path, here.path), here), project.root)
        _store(home, binding, source, matcher.own, here, known)
        if binding.moves:
            bindings.save(home, binding._replace(moves=carry(StoredProject("", binding.key, home), binding.moves)))
    return Filing(binding.key, binding.former)


def _arrived(binding: Binding, old: str, new: str) -> Binding:
    if old in ("", new):
        return binding
    return binding._replace(
        former=list(dict.fromkeys([*binding.former, old]))[-MOST_FORMER:],
        trees={moved(root, old, new): name for root, name in binding.trees.items()},
        moves=[*binding.moves, [old, new]],
    )


def _renewed(binding: Binding, here: Checkout) -> Binding:
    """Gives a binding the checkout's present signs. Its commits stay if it is the clone that they were read from."""
    signs = here.signs(binding.signs.commits if here.is_clone_with(binding.signs) else ())
    watched = here.watched(bool(signs.commits))
    return binding._replace(place=path_key(here.path), path=here.path, signs=signs, watched=watched, is_displaced=False)


def _store(
    home: str, binding: Binding, source: Binding | None, own: Binding | None, here: Checkout, known: list[Binding]
) -> None:
    """Saves the new binding, and keeps those that it supersedes unless they were of this very folder."""
    superseded = [each for each in known if each is source or each is own]
    for each in superseded:
        if not each.is_displaced and not (each is source and here.is_same(each.signs)):
            bindings.keep_displaced(home, each, known)
    bindings.save(home, binding)
    for each in superseded:
        if each is not own and (not each.is_displaced or here.is_same(each.signs)):
            bindings.remove(home, each)
