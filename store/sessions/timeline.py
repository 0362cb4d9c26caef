"""Folds a session whose journal is not in the order in which things happened, or holds turns that were rewound."""

from collections.abc import Iterable, Sequence

from store.sessions.events import Branched, CaughtUp, Committed, Compacted, Edited, EditedElsewhere, Event, Rewound
from store.sessions.session import Session

Timed = tuple[float, Sequence[Event]]

OUTLASTS_REWIND = (Edited, EditedElsewhere, Branched, Committed, Compacted, Rewound)
"""The events that a rewind keeps. It may leave files and commits as they are, and windows are never reused."""


def reorders(events: Iterable[Event]) -> bool:
    """Tells whether these events change the meaning of earlier ones, so that the fold must start again."""
    return any(isinstance(event, (Rewound, CaughtUp)) for event in events)


def fold(entries: Iterable[Timed]) -> Session:
    """Folds entries in the order of their times, without the rewound turns. Entries of equal time keep their order."""
    kept: list[Timed] = []
    for at, events in sorted(entries, key=lambda entry: entry[0]):
        for since in (event.since for event in events if isinstance(event, Rewound)):
            kept = [entry if entry[0] < since else _abandoned(entry) for entry in kept]
        kept.append((at, events))
    session = Session()
    for _, events in kept:
        session.apply_all(events)
    return session


def _abandoned(entry: Timed) -> Timed:
    return entry[0], [event for event in entry[1] if isinstance(event, OUTLASTS_REWIND)]
