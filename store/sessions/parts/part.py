"""Defines what a part of the session fold is, and the helpers that keep one bounded."""

from typing import TypeVar

from store.records import NamedTuple
from store.sessions.events import Event

T = TypeVar("T")


class Position(NamedTuple):
    """Counts how far a session has come. Each count includes the event at hand."""

    step: int
    """Events so far."""
    turn: int
    """Prompts so far."""
    window: int
    """Times that the agent has lost context."""


class SessionPart:
    """Folds the events of one concern. Its attributes are its snapshot, so they hold JSON values: no tuple or set."""

    CONCERNS: tuple[type, ...] = (object,)
    """The events that can change it. A large part names them, and any other event leaves it unread in its snapshot."""

    def apply(self, event: Event, now: Position) -> None:
        raise NotImplementedError


def put_last(table: dict[str, T], key: str, value: T, limit: int) -> bool:
    """Makes `key` the newest entry of a table of at most `limit`. Returns whether the oldest had to go."""
    table.pop(key, None)
    table[key] = value
    overflows = len(table) > limit
    if overflows:
        del table[next(iter(table))]
    return overflows


def with_last(items: list[T], added: list[T], limit: int) -> list[T]:
    """Appends `added` and returns the newest `limit` items. An item that was already there moves to the end."""
    return [*(item for item in items if item not in added), *added][-limit:]
