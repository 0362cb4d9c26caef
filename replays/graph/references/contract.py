"""Defines what a reference is given and what it answers."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class CallSite(NamedTuple):
    path: str
    first_line: int
    line: int
    """This is the line of the called name. Tools differ in which line of a long chain they give."""
    name: str
    """This is the name as it is written."""
    resolved: bool
    targets: list[tuple[str, str]]
    """Lists the defining files and names inside the project. A resolved call without any is external."""
    also_right: Sequence[tuple[str, str]] = ()
    """Lists what a tool may name in place of a target or beside it, such as a header's declaration or an override."""

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "CallSite":
        """Makes a site of its fields as JSON gives them."""
        site = cls(*row)
        return site._replace(
            targets=[(path, name) for path, name in site.targets],
            also_right=tuple((path, name) for path, name in site.also_right),
        )


class Request(NamedTuple):
    root: Path
    """This is a scratch copy of the project, which a reference may write to."""
    paths: Sequence[str]
    """Lists the files in the reference's languages."""
    scratch: Path
    """This is an empty folder outside the project."""
    typescript: Path | None = None
    tests: str = ""
    """This is the command that runs the project's tests, for a reference that traces them."""


class Reference(NamedTuple):
    name: str
    languages: tuple[str, ...]
    ask: Callable[[Request], Iterable[CallSite]]
    sources: tuple[Path, ...]
    """Lists our files that decide the answers. A change to one outdates the cache."""
