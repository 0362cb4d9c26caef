"""Says which paths changed on disk since the last look. The system queues them; asking costs microseconds."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from watchfiles._rust_notify import RustNotify, WatchfilesRustInternalError

from store.code.model.limits import FOREIGN_FOLDERS
from store.project import Project, composed

RECURSIVE = sys.platform != "linux"
"""Linux watches folder by folder, so there we name ours, and spare it dependencies and build output."""
MAX_NEW_FOLDERS = 500
ROUNDS = 3
"""The library hands over its changes on the first round that brings no further ones."""


class Watcher:
    def __init__(self, project: Project) -> None:
        self._prefix = os.path.join(project.root, "")
        self._project = project
        self._notify: RustNotify | None = None
        self._folders: set[str] = set()

    @property
    def working(self) -> bool:
        """Says whether changes are being seen.

        They are not before `watch`, nor where the system refuses or lacks support.
        """
        return self._notify is not None

    def watch(self, files: Iterable[str]) -> set[str]:
        """Extends the watch to the folders of these files and their subfolders. Returns the changes so far."""
        folders = {""}
        for folder in {path.rpartition("/")[0] for path in files}:
            while folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        if self.working and folders <= self._folders:
            return set()
        return self._restart(folders | {inner for folder in folders for inner in self._subfolders(folder)})

    def changes(self) -> set[str]:
        changed = self._drain(self._notify)
        folders = [path for path in changed if self._is_folder(path)]
        if folders and not RECURSIVE:
            changed |= self._restart(set(islice(self._with_subfolders(folders), MAX_NEW_FOLDERS)))
        return changed

    def close(self) -> None:
        if self._notify:
            self._notify.close()
            self._notify = None

    def _restart(self, folders: set[str]) -> set[str]:
        """Replaces the watch. The new watch starts before the old one ends, so nothing falls between them."""
        old, self._notify = self._notify, None
        self._folders = {folder for folder in self._folders | folders if self._is_folder(folder)}
        watched = [self._prefix + folder for folder in ([""] if RECURSIVE else self._folders)]
        with suppress(OSError, UnicodeError, WatchfilesRustInternalError):
            self._notify = RustNotify(watched, False, False, 0, RECURSIVE, True)
        missed = self._drain(old)
        if old:
            old.close()
        return missed

    def _drain(self, notify: RustNotify | None) -> set[str]:
        try:
            changes = notify.watch(0, 0, 0, _StopAsking()) if notify else ()
        except _NothingYetError:
            return set()
        except (OSError, WatchfilesRustInternalError):
            self.close()
            return {""}
        reported = () if isinstance(changes, str) else changes  # A word for why it stopped, such as a signal.
        paths = {composed(path.removeprefix(self._prefix).replace(os.sep, "/")) for _, path in reported}
        return {path for path in paths if not os.path.isabs(path) and FOREIGN_FOLDERS.isdisjoint(path.split("/"))}

    def _is_folder(self, path: str) -> bool:
        return os.path.isdir(self._prefix + path) and not os.path.islink(self._prefix + path)

    def _with_subfolders(self, folders: list[str]) -> Iterable[str]:
        for folder in folders:
            yield folder
            folders += self._subfolders(folder)

    def _subfolders(self, folder: str) -> list[str]:
        try:
            with os.scandir(self._prefix + folder) as entries:
                names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
        except OSError:
            return []
        return [f"{folder}/{name}".lstrip("/") for name in names if name not in FOREIGN_FOLDERS and name.isprintable()]


class _NothingYetError(Exception):
    pass


class _StopAsking:
    """Ends the library's wait by an exception: its timeout and its stop signal both discard what is queued."""

    def __init__(self) -> None:
        self._rounds = 0

    def is_set(self) -> bool:
        self._rounds += 1
        if self._rounds > ROUNDS:
            raise _NothingYetError
        return False
