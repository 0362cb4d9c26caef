"""Reads what a session's agent and its subagents did, as one list in the order of time."""

from collections.abc import Sequence
from typing import NamedTuple

from store.sessions import timeline
from store.sessions.events import Edited, Event, Reported
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo


class DatedEvent(NamedTuple):
    at: float
    agent: str
    """The subagent's id, which is empty for the main agent."""
    event: Event
    origin: str
    """The client's id for the call or the report."""
    is_rewound: bool


def history_of(session_id: str, known: Sequence[SessionInfo], journal: Journal) -> list[DatedEvent]:
    """Lists each event once, though a parent holds copies of some. An edit that was another session's is left out."""
    keys = sorted(info.key for info in known if info.key.session_id == session_id)
    subagents = {key.agent_id for key in keys} - {""}
    history = []
    for key in keys:
        entries = journal.entries(key)
        standing = {id(each) for _, kept in timeline.standing((e.at, e.events) for e in entries) for each in kept}
        history += [
            DatedEvent(entry.at, key.agent_id, event, entry.origin, id(event) not in standing)
            for entry in entries
            for event in entry.events
            if not (isinstance(event, Edited) and (event.agent in subagents or id(event) not in standing))
            and not (isinstance(event, Reported) and not event.job)
        ]
    return sorted(history, key=lambda dated: dated.at)
