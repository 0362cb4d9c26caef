"""Lets a session tell a first index where it is at work, and orders the indexer's files by their nearness to that."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from store.project import Project

MAX_PATHS = 40
LOOK_EVERY = 50
"""The indexer looks for a new focus after this many files."""


def set_focus(project: Project, paths: Iterable[str]) -> None:
    """Names the files that a session is at work on, the foremost first. Whoever holds the indexing lock reads them."""
    if text := "\0".join(islice(dict.fromkeys(paths), MAX_PATHS)):
        with suppress(OSError), open(_focus_file(project), "wb") as file:
            file.write(text.encode(errors="replace"))


def drop_focus(project: Project) -> None:
    with suppress(OSError):
        os.remove(_focus_file(project))


def by_focus(project: Project, paths: Iterable[str]) -> Iterator[str]:
    """Yields paths in their order, except that those nearest to the focus come first from the moment it is set."""
    left, focus = list(paths), ""
    while left:
        with suppress(OSError), open(_focus_file(project), "rb") as file:
            if focus != (focus := file.read().decode(errors="replace")):
                left = _nearest_first(left, focus.split("\0"))
        yield from left[:LOOK_EVERY]
        del left[:LOOK_EVERY]


def _nearest_first(paths: Iterable[str], origins: Sequence[str]) -> list[str]:
    """Sorts the origins first, and then the paths that share the deepest folder with one of them."""
    places = {origin: place for place, origin in enumerate(origins)}
    beginnings = {origin.rsplit("/", cuts)[0] for origin in origins for cuts in range(origin.count("/") + 1)}

    def distance(path: str) -> tuple[int, int]:
        shared = path
        while shared and shared not in beginnings:
            shared = shared.rpartition("/")[0]
        return places.get(path, len(places)), -shared.count("/") - bool(shared)

    return sorted(paths, key=distance)


def _focus_file(project: Project) -> str:
    return project.index_path + ".focus"
