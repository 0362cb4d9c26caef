"""Stores the records that bind a repository's path to its state folder, with the signs by which it is known again."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from store.project import BINDINGS, PRIVATE, Project, path_key

DISPLACED_KEPT = 8
"""How many earlier clones at one path are remembered. A build machine may clone afresh every day."""


class Signs(NamedTuple):
    """Holds what tells one checkout from another. Names and addresses are hashed."""

    inode: int
    entries: dict[str, list[int]]
    """The modification and change times of the entries at the top. A rename keeps both, and a true copy the first."""
    births: list[str]
    """What git wrote when it made this clone, which a copy has too and another clone has not."""
    commits: list[str]
    remotes: list[str]


class Binding(NamedTuple):
    place: str
    """The hash of the path."""
    path: str
    """The repository's path, which is empty after its state was erased."""
    key: str
    """The name of the state folder."""
    signs: Signs
    former: list[str]
    """The paths at which the repository was before."""
    trees: dict[str, str]
    """The roots of its other work trees, each with a name that a move does not change."""
    moves: list[list[str]]
    """The pairs of an old and a new root that the journal has still to be told of."""
    watched: dict[str, str | None]
    """The paths that each hook looks at, with how each one's stamp starts. None is for one that must not exist."""
    is_inherited: bool = False
    """Whether the state is older than its first binding, so that the signs may not be those of its true owner."""
    is_displaced: bool = False
    """Whether another checkout has taken its path or its state. It may still turn up elsewhere."""


def unseen(path: str, key: str) -> Binding:
    """Returns a binding that has no signs yet."""
    return Binding(path_key(path), path, key, Signs(-1, {}, [], [], []), [], {}, [], {})


def load(home: str) -> list[Binding]:
    """Returns every binding that can be read, the latest first."""
    found = []
    with suppress(OSError), os.scandir(os.path.join(home, BINDINGS)) as files:
        for entry in files:
            with suppress(OSError, ValueError, TypeError, KeyError), open(entry, "rb") as file:
                fields = json.load(file)
                fields["signs"] = Signs(*fields["signs"])
                binding = Binding._make(fields[name] for name in Binding._fields)
                if entry.path == _file(home, binding):
                    found.append((entry.stat().st_mtime_ns, binding))
    return [binding for _, binding in sorted(found, key=lambda pair: -pair[0])]


def save(home: str, binding: Binding) -> None:
    path = _file(home, binding)
    os.makedirs(os.path.dirname(path), PRIVATE, exist_ok=True)
    draft = f"{path}.{os.getpid()}"
    with open(draft, "w", encoding="ascii") as file:
        json.dump(binding._asdict(), file)
    os.replace(draft, path)


def remove(home: str, binding: Binding) -> None:
    with suppress(FileNotFoundError):
        os.remove(_file(home, binding))


def keep_displaced(home: str, binding: Binding, known: list[Binding]) -> None:
    """Keeps a copy of a binding that is about to be overwritten or removed."""
    save(home, binding._replace(is_displaced=True))
    earlier = [each for each in known if each.is_displaced and (each.path, each.key) == (binding.path, binding.key)]
    for each in earlier[DISPLACED_KEPT:]:
        remove(home, each)


def erase(project: Project) -> None:
    """Removes the paths from a project's bindings. The signs stay while it exists, so that its settings follow it."""
    for each in load(project.home):
        if each.key != project.key:
            continue
        if each.is_displaced or not os.path.isdir(project.repository):
            remove(project.home, each)
        else:
            save(project.home, each._replace(path="", former=[], trees={}, moves=[], watched={}))


def last_at(known: list[Binding], path: str) -> Binding | None:
    """Returns the binding of the repository at a path, or else of the latest one that has moved away from it."""
    current = [each for each in known if not each.is_displaced]
    return next((each for each in current if each.place == path_key(path)), None) or moved_from(known, path)


def moved_from(known: list[Binding], path: str) -> Binding | None:
    return next((each for each in known if not each.is_displaced and path in each.former and each.path != path), None)


def unclaimed_keys(known: list[Binding], path: str) -> list[str]:
    """Returns the keys of the repositories that were once at a path and have not been seen since."""
    once = {path_key(path)} | {each.key for each in known if each.place == path_key(path)}
    return sorted(once - {each.key for each in known if not each.is_displaced})


def _file(home: str, binding: Binding) -> str:
    path = os.path.join(home, BINDINGS, binding.place)
    if not binding.is_displaced:
        return path
    return f"{path}-{path_key(repr((binding.key, binding.signs.inode, binding.signs.births)))}"
