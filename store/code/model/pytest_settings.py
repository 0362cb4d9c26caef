"""Reads which files pytest collects from a project's settings. Hooks import this, so it uses no TOML or INI parser."""

import posixpath
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from store.records import NamedTuple

SETTINGS_FILES = ("pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
"""Within one folder, pytest takes the first of these that has a section for it."""

_SECTION = r"(?ms)^\[(?:tool[.:])?pytest(?:\.ini_options)?\][^\n]*\n?(.*?)(?=^\[|\Z)"
_VALUE = r"(?m)^[ \t]*{}[ \t]*[=:][ \t]*(\[[^\]]*\]|[\"'][^\n]+|.*(?:\n[ \t]+[^\n=]*$)*)"


class PytestSettings(NamedTuple):
    folder: str
    python_files: tuple[str, ...]
    """It is empty, as `testpaths` is, when the project does not set it."""
    testpaths: tuple[str, ...]

    def names(self, path: str) -> bool:
        """Tells whether a pattern that the project sets matches this file."""
        return any(
            fnmatchcase(f"/{path}", f"*/{pattern}")
            if "/" in pattern
            else fnmatchcase(posixpath.basename(path), pattern)
            for pattern in self.python_files
        )

    def excludes(self, path: str) -> bool:
        """Tells whether what the project sets keeps a plain run from collecting this file."""
        places = [posixpath.normpath(posixpath.join(self.folder, place)) for place in self.testpaths]
        is_inside = any(place == "." or fnmatchcase(f"{path}/", f"{place}/*") for place in places)
        return (bool(places) and not is_inside) or (bool(self.python_files) and not self.names(path))


def pytest_settings(folder: str, read: Callable[[str], str | None]) -> PytestSettings:
    """Returns the settings that hold in a folder, which are the nearest ones at or above it."""
    for name in SETTINGS_FILES:
        if section := re.search(_SECTION, read(posixpath.join(folder, name)) or ""):
            text = re.sub(r"(?m)(^|\s)[#;].*", "", section[1])
            return PytestSettings(folder, _words(text, "python_files"), _words(text, "testpaths"))
    return pytest_settings(posixpath.dirname(folder), read) if folder else PytestSettings("", (), ())


def _words(section: str, key: str) -> tuple[str, ...]:
    value = re.search(_VALUE.format(key), section)
    return tuple(re.findall(r"[^\s,\"']+", value[1].strip().removeprefix("[").removesuffix("]"))) if value else ()
