"""Finds the state that a checkout is entitled to. It reads the disk and changes nothing."""

import os
import time
from contextlib import suppress

from store.moves.bindings import Binding, unseen
from store.moves.checkout import Checkout, lies_beside
from store.moves.traces import Traces
from store.project import PROJECTS, path_key

SEARCH_SECONDS = 1.0
"""The time for looking through the state that earlier releases stored. A hook may be waiting."""


class Matcher:
    """Tries each kind of claim in turn, the surest first."""

    def __init__(self, home: str, here: Checkout, known: list[Binding]) -> None:
        self._home, self._here, self._known = home, here, known
        self._at_path = [each for each in known if each.place == path_key(here.path)]
        self.own = next((each for each in self._at_path if not each.is_displaced), None)
        """The binding of this path, which may be that of something that is no longer there."""

    def source(self) -> Binding | None:
        """Returns the binding that this checkout takes over, or None if it has no state yet."""
        if self.own and self._here.is_same(self.own.signs):
            return self._before_cloning(self.own) or self.own
        return self._renamed() or self._copied() or self._predecessor() or self._unbound_here() or self._unbound_moved()

    def holder(self, source: Binding) -> Binding | None:
        """Returns the binding of another checkout that now uses the source's state."""
        others = (each for each in self._known if each is not source and each is not self.own)
        return next((each for each in others if each.key == source.key and not each.is_displaced), None)

    def free_key(self) -> str:
        """Returns the key for new state: that of the path, unless another repository's state has it."""
        key = path_key(self._here.path)
        # A folder under a later key and without a binding is this path's own, from a process that lacked the lock.
        taken = {each.key for each in self._known} | {key}.intersection(self._folders())
        while key in taken:
            key = path_key(key)
        return key

    def _renamed(self) -> Binding | None:
        for each in self._known:
            if each.is_displaced and self.holder(each) and not self._here.has_untouched_entry(each.signs):
                continue  # This may be a copy of its successor, which was given its inode.
            # Where case does not matter, the old spelling of a name still leads to the folder.
            is_here = each.path.casefold() in ("", self._here.path.casefold())
            if self._here.is_same(each.signs) and (is_here or not Checkout(each.path).is_same(each.signs)):
                return each
        return None

    def _copied(self) -> Binding | None:
        """Finds a repository of which only this copy is left, as after a move to another file system."""
        if self.own and self._here.is_copy(self.own.signs) and self.own.signs.births:
            return self.own
        for each in self._known:
            if each in self._at_path or not each.path:
                continue
            if not (self._here.is_copy(each.signs) or self._has_files_of(each)):
                continue
            there, holder = Checkout(each.path), self.holder(each)
            if there.is_same(each.signs) or there.is_copy(each.signs) or (holder and holder.path != each.path):
                continue
            if self._here.inode == each.signs.inode or not lies_beside(each.signs, each.path, self._here.path):
                return each
        return None

    def _has_files_of(self, folder: Binding) -> bool:
        """Recognises a plain folder in which too much has been edited since its signs were read."""
        if folder.signs.births or not self._here.shares_names(folder.signs):
            return False
        traces = Traces(self._home, folder.key)
        return Checkout(folder.path).inode != folder.signs.inode and traces.has_moved_files(self._here)

    def _predecessor(self) -> Binding | None:
        """Finds an earlier checkout at this path of which this is a fresh clone, or a later state."""
        for each in sorted(self._at_path, key=lambda each: each.is_displaced):
            if not self.holder(each) and self._succeeds(each):
                return self._before_cloning(each) or each
        return None

    def _succeeds(self, earlier: Binding) -> bool:
        here, signs, traces = self._here, earlier.signs, Traces(self._home, earlier.key)
        is_in_place = here.inode == signs.inode
        if is_in_place and here.shares_names(signs) and traces.was_written_for(here):  # Its `.git` may be new.
            return True
        if (is_clone := here.shares_history(signs)) is not None:
            return is_clone
        if not is_in_place and lies_beside(signs, here.path):
            return False
        if not signs.entries:
            return (is_in_place and not earlier.is_displaced) or traces.has_moved_files(here)
        if not here.shares_names(signs):
            return traces.has_very_files(here)
        if is_in_place and not signs.commits:
            return not traces.is_foreign(here)
        return here.is_copy(signs) or traces.has_known_files(here)  # Anyone has a `src` and a `README.md`.

    def _before_cloning(self, interim: Binding) -> Binding | None:
        """Goes back to this path's earlier state, if we met the folder while it was empty and it is now a clone."""
        if interim.signs.commits or not self._here.git_dir:
            return None
        for each in self._at_path:
            if each.key != interim.key and not self.holder(each) and self._here.shares_history(each.signs):
                return None if Traces(self._home, interim.key).has_written_notes() else each
        return None

    def _unbound_here(self) -> Binding | None:
        """Finds the state that an earlier release filed under this path."""
        key = path_key(self._here.path)
        if key not in self._folders() or any(each.key == key for each in self._known):
            return None
        return None if Traces(self._home, key).is_replaced_by(self._here) else _inherited(self._here.path, key)

    def _unbound_moved(self) -> Binding | None:
        """Finds the state that an earlier release filed under the path from which this was moved."""
        deadline = time.monotonic() + SEARCH_SECONDS
        bound = {each.key for each in self._known}
        doubtful = {each.key for each in self._known if each.is_inherited}
        stored = [Traces(self._home, key) for key in self._folders() if key not in bound or key in doubtful]
        for traces in sorted(stored, key=lambda traces: os.path.isdir(traces.path or "")):
            if time.monotonic() > deadline:
                break
            if self._has_moved_here(traces, traces.key in bound):
                return _inherited(traces.path or self._here.path, traces.key)
        return None

    def _has_moved_here(self, traces: Traces, is_bound: bool) -> bool:
        holders = [each.path for each in self._known if each.key == traces.key]
        places = [Checkout(path) for path in (traces.path, *holders) if path]
        if traces.has_very_files(self._here):
            return not any(map(traces.has_very_files, places))
        if is_bound or not places or not traces.has_moved_files(self._here):
            return False
        return not os.path.isdir(places[0].path) or traces.is_replaced_by(places[0])

    def _folders(self) -> list[str]:
        with suppress(OSError):
            return sorted(os.listdir(os.path.join(self._home, PROJECTS)))
        return []


def _inherited(path: str, key: str) -> Binding:
    return unseen(path, key)._replace(is_inherited=True)
