"""Reads from a path which part its file plays in a change."""

import re
from functools import lru_cache
from typing import Literal

from store.code.model.languages import is_test, language_of

Role = Literal["source", "test", "docs", "log", "other"]
ROLES: tuple[Role, ...] = ("source", "test", "docs", "log", "other")

LOG_NAMES = frozenset("changelog changes history news releases releasenotes whatsnew".split())
LOG_FOLDERS = frozenset(
    "changelog changelogs changelog.d changes .changeset news newsfragments releases releasenotes release-notes"
    " whatsnew".split()
)
PROSE = frozenset("md mdx rst txt adoc markdown".split())
DOCS_FOLDERS = frozenset(["doc", "docs", "documentation"])


@lru_cache(maxsize=1 << 13)
def role_of(path: str) -> Role:
    *folders, name = path.lower().split("/")
    title, _, extension = name.rpartition(".") if "." in name else (name, "", "md")
    is_code = bool(language_of(path))
    is_prose = extension in PROSE
    is_entry = not LOG_FOLDERS.isdisjoint(folders[-2:]) and (is_prose or name[0].isdigit())
    if not is_code and (is_entry or (is_prose and re.sub("[-_]", "", title) in LOG_NAMES)):
        return "log"
    if is_test(path):
        return "test"
    if not DOCS_FOLDERS.isdisjoint(folders) or (is_prose and extension != "txt" and "." in name):
        return "docs"
    return "source" if is_code else "other"


def is_lock_file(path: str) -> bool:
    """Says whether a package manager writes the file, so that nobody needs to be told to edit it."""
    return path.endswith((".lock", ".lockb", "-lock.json", "-lock.yaml", ".lock.json", "go.sum", "shrinkwrap.json"))


def without_extensions(path: str) -> str:
    """Returns `src/cart` for `src/cart.test.ts`. The dot that begins a name starts no extension."""
    dot = path.find(".", path.rfind("/") + 2)
    return path if dot < 0 else path[:dot]
