"""Defines what the index knows of the files around a change, as `store.code.query.companions` answers it."""

from store.records import NamedTuple


class PastCommit(NamedTuple):
    age: int
    """How many commits came after it."""
    paths: list[str]
    added: list[str]


class FileActivity(NamedTuple):
    lines: int
    commits: int
    heat: float
    """Its commits, each counting less the older it is."""
    is_read: bool
    """False for a file whose contents the index leaves alone, such as a generated or a secret one."""


class SymbolSpan(NamedTuple):
    """A symbol and its lines."""

    id: int
    name: str
    start: int
    end: int


class IncomingUse(NamedTuple):
    """Another file's tie to an edited symbol."""

    path: str
    name: str
    """The symbol that is used, or overridden."""
    inherits: bool
    resolved: bool
