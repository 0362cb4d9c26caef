"""Defines module rules, by which a language says what its imports mean and where else a name may be declared."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Protocol, TypeVar

from store.records import NamedTuple

T = TypeVar("T")

PRELUDE = "<prelude>"
"""The path that stands for a language's prelude."""


class Location(NamedTuple):
    """Names a file or a folder, and the names to follow from it."""

    path: str
    names: tuple[str, ...] = ()


class Declared(NamedTuple):
    location: Location
    package: str
    kind: str
    traits: tuple[str, ...]
    has_bases: bool
    local_name: str
    qualified_name: str

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def place(self) -> Location:
        """Returns `location`, under the name that released module rules may use."""
        return self.location


class WorkspaceView(Protocol):
    """Says what module rules may ask about the codebase.

    Each question is noted, so a change finds the files that asked.
    """

    def once(self, rule: Callable[..., T], *arguments: Hashable) -> T:
        """Returns a rule's remembered result. What the rule looked at is noted for every asker."""

    def exists(self, path: str) -> bool: ...

    def has_folder(self, folder: str, language: str) -> bool:
        """Says whether any file below the folder is in this language."""

    def files_in(self, folder: str) -> list[str]: ...

    def ending_with(self, ending: str) -> list[str]:
        """Returns the paths whose last parts are these."""

    def declaring(self, name: str, path: str = "", language: str = "") -> list[Declared]:
        """Finds the declarations whose dotted names end with `name`, in the files that share `path`'s module rules.

        Naming a language instead spares reading the files of the others.
        """

    def declared_in(self, folder: str, name: str, path: str) -> list[Declared]:
        """Finds the declarations in the files directly in a folder, by their whole name without its package."""

    def packages(self, path: str) -> tuple[str, ...]: ...

    def conditions(self, path: str) -> tuple[str, ...]:
        """Returns what `Language.conditions` read in a file."""

    def wildcard_imports(self, path: str) -> list[str]:
        """Returns the specifiers of a file's wildcard imports."""

    def imported_as(self, path: str, name: str) -> list[str]:
        """Returns the specifiers that a file imports under this name."""

    def has_manifest(self, path: str) -> bool:
        """Says whether a manifest exists. This is not noted: when a manifest changes, every file is resolved again."""

    def manifests(self, name: str) -> list[str]: ...

    def manifests_like(self, ending: str) -> list[str]: ...

    def text(self, path: str) -> str:
        """Returns the text of a manifest, or the empty string."""


class Modules:
    """Holds a language's module rules. They see files only through the workspace, which notes what they asked for."""

    def __init__(self, workspace: WorkspaceView) -> None:
        self.workspace = workspace

    def name(self, path: str) -> str:
        """Returns what qualifies the names in a file."""
        return os.path.splitext(path)[0]

    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        """Says what an import in this file means: None if it is external, and empty if it should be here and is not."""
        return None

    def inside(self, path: str, name: str) -> Sequence[Location]:
        """Says where else a member of this file or folder may be: a submodule, or a file of the package."""
        return ()

    def around(self, path: str, name: str) -> Sequence[Location]:
        """Says where a name that this file neither defines nor imports may be."""
        return ()

    def may_be_opened(self, name: str) -> bool:
        """Says whether a wildcard import can bring this name. Answering False spares following them all."""
        return True

    def added(self, path: str, key: str, name: str) -> Sequence[Location]:
        """Says where other files may declare this member for the type with this key."""
        return ()

    def parts(self, path: str, key: str) -> Sequence[Location]:
        """Finds the other declarations of the same type that name bases."""
        return ()

    def extensions(self, path: str, name: str) -> Sequence[Location]:
        """Finds the extension methods of this name that this file can see."""
        return ()

    def may_be_foreign(self, path: str, name: str) -> bool:
        """Says whether a library has a method or an imported extension of this name, which may hide the project's."""
        return False

    def is_only_extension(self, path: str, name: str) -> bool:
        """Says whether a call of this name means an extension, whatever its receiver is."""
        return False

    def interfaces(self, path: str, name: str) -> Sequence[Location]:
        """Finds the types with a method of this name that a type in this file may implement without naming them."""
        return ()

    def bodies(self, path: str, key: str) -> Sequence[Location]:
        """Says where a function that this file only declares is defined."""
        return ()

    def built_with(self, path: str, variants: Sequence[str]) -> Sequence[str]:
        """Of several files that define what this one calls, keeps those in its build. The rest are possible."""
        return variants

    def injectors(self, path: str) -> Sequence[str]:
        """Lists the files whose providers fill in parameters by name in this one, nearest first."""
        return ()


def folders_above(path: str) -> list[str]:
    """Lists the folders from the file's own up to the root, which is ""."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]


def nearest(path: str, candidates: Iterable[Declared]) -> list[Declared]:
    """Keeps the candidates that share the most folders with this file.

    Namesakes in another program of the repository drop out.
    """
    ranked = [(shared_folders(path, each.path), each) for each in candidates]
    best = max((rank for rank, _ in ranked), default=0)
    return [each for rank, each in ranked if rank == best]


def shared_folders(one: str, other: str) -> int:
    pairs = list(zip(one.split("/")[:-1], other.split("/")[:-1], strict=False))
    return next((count for count, (mine, theirs) in enumerate(pairs) if mine != theirs), len(pairs))


def locations_of(found: Iterable[Declared]) -> list[Location]:
    return list(dict.fromkeys(each.location for each in found))
