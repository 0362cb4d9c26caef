"""Defines what a language says of the values that implement an interface without a class: literals and lambdas."""

from collections.abc import Callable, Iterable, Mapping

from tree_sitter import Node

from store.records import NamedTuple


class Slot(NamedTuple):
    """Says where the type that is asked of a value is written."""

    name: str
    """The name of that type, or of the function that takes the value."""
    line: int
    position: int | None = None
    """Which argument the value is, if it is one. The last one is -1."""


class Member(NamedTuple):
    line: int
    counts: tuple[int, ...] = ()
    """For a function, the numbers of parameters that it may be taken to demand."""


class LiteralValue(NamedTuple):
    line: int
    slot: Slot
    members: Mapping[str, Member]
    """A lambda has one, without a name."""
    is_open: bool = False
    """It may have more members, as by spreading another object."""


class LiteralRules(NamedTuple):
    find: Callable[[Node], Iterable[LiteralValue]]
    """Lists the literals in a file whose slot leaves no doubt about the type that is asked for."""
    named_type: Callable[[str], str]
    """Gives the name of the one type that a parameter's written type asks for, or nothing."""
    alias_members: Callable[[Node, str], list[str] | None] | None = None
    """Lists the members of a type alias in a file, or gives None unless it is one plain object type."""
