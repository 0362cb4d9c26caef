"""Chooses one of the spellings that Windows and macOS accept for a path. A hook on Linux does not load this."""

import os
import re
from functools import lru_cache
from unicodedata import normalize

_EXTENDED = re.compile(r"^//[?.]/(?:(UNC/)|(?=[a-z]:))", re.IGNORECASE)
_DRIVE = re.compile(r"^(?:/?([a-z]):(?=/)|(?:/cygdrive)?/([a-z])(?:/|$))/?", re.IGNORECASE)


def windows_path(path: str) -> str:
    r"""Returns a Windows path with slashes, and `C:/src` for `c:\src`, `\\?\C:\src` and Git Bash's `/c/src`."""
    plain = _EXTENDED.sub(lambda found: "//" if found[1] else "", path.replace("\\", "/"))
    return _DRIVE.sub(lambda found: f"{(found[1] or found[2]).upper()}:/", plain)


def folded(name: str) -> str:
    """Returns what all names have in common that differ only in case or in how their accents are encoded."""
    return normalize("NFC", name).lower()


class DiskSpelling:
    """Spells the paths below a folder as the disk does. It remembers the folders, so it is for one look at the disk."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._folders: dict[str, tuple[str, dict[str, str]]] = {}

    def of(self, path: str) -> str:
        """Respells a path that has `/` between its names. What does not exist stays as it is."""
        given, _, name = path.rpartition("/")
        if given not in self._folders:
            folder = f"{self.of(given)}/" if given else ""
            self._folders[given] = folder, _names_in(os.path.join(self._top, folder))
        folder, names = self._folders[given]
        found = names.get(name) or names.get(folded(name), name)
        # Either system can also have a disk that tells `App.py` from `app.py`.
        is_same = found == name or os.path.lexists(os.path.join(self._top, folder, name))
        return folder + (found if is_same else name)


def _names_in(folder: str) -> dict[str, str]:
    try:
        return _listed(folder, os.stat(folder).st_mtime_ns)
    except (OSError, ValueError):
        return {}


@lru_cache
def _listed(folder: str, _modified: int) -> dict[str, str]:
    """Gives each name in a folder under itself and under its folded form."""
    names = os.listdir(folder)
    return {folded(name): name for name in names} | {name: name for name in names}
