"""Folds a session whose journal is out of order, holds turns that were rewound, or takes over other sessions."""

from collections.abc import Iterable, Sequence

from store.sessions.events import (
    Branched,
    CaughtUp,
    Committed,
    Compacted,
    Disowned,
    Edited,
    EditedElsewhere,
    Event,
    Reshaped,
    Rewound,
    TookOver,
)
from store.sessions.session import Session

Timed = tuple[float, Sequence[Event]]

OUTLASTS_REWIND = (Edited, EditedElsewhere, Branched, Committed, Compacted, Rewound)
"""The events that a rewind keeps. It may leave files and commits as they are, and windows are never reused."""


def reorders(events: Iterable[Event]) -> bool:
    """Tells whether these events change the meaning of earlier ones, so that the fold must start again."""
    return any(isinstance(event, (Rewound, CaughtUp, TookOver, Disowned)) for event in events)


def fold(entries: Iterable[Timed], inherited: Iterable[tuple[TookOver, Iterable[Timed]]] = ()) -> Session:
    """Folds entries in the order of their times, without the rewound turns. Entries of equal time keep their order.

    The entries of the sessions that were taken over take their places among them.
    """
    merged: list[tuple[Timed, TookOver | None]] = [
        (entry, source) for source, theirs in inherited for entry in standing(theirs)
    ]
    merged += [(entry, None) for entry in standing(entries)]
    session, last = Session(), None
    for (_, events), source in sorted(merged, key=lambda pair: pair[0][0]):
        if source != last:  # A "yes" in one session does not answer a question in another.
            session.requests.offer, last = "", source
        if source:
            session.inherit(source, events)
        else:
            session.apply_all(events)
    return session


def standing(entries: Iterable[Timed]) -> list[Timed]:
    """Sorts a session's entries by time, and drops the rewound turns and the edits that were another session's."""
    kept: list[Timed] = []
    for at, events in sorted(entries, key=lambda entry: entry[0]):
        for event in events:
            if isinstance(event, Rewound):
                kept = [entry if entry[0] < event.since else _abandoned(entry) for entry in kept]
            elif isinstance(event, Disowned):
                kept = [(when, [each for each in held if not _is_about(each, event)]) for when, held in kept]
        kept.append((at, events))
    return kept


def _abandoned(entry: Timed) -> Timed:
    return entry[0], [event for event in entry[1] if isinstance(event, OUTLASTS_REWIND)]


def _is_about(event: Event, disowned: Disowned) -> bool:
    """Tells whether an event is the disowned edit, or what that edit was found to break."""
    if isinstance(event, Edited):
        return (event.path, event.digest) == disowned and event.evidence != "named"
    if not isinstance(event, Reshaped) or event.path != disowned.path:
        return False
    return disowned.digest.startswith(event.digest) if event.digest else not disowned.digest
