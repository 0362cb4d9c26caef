"""Sums up what a session was told and what that cost, from its journal entries. Subagents count with their parent."""

from collections.abc import Sequence
from typing import NamedTuple

from sidecar.report.uptake import Uptake
from store.sessions.events import Disowned, Edited, Hinted, Prompted, Queried, Read, Recovered
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo


class GivenHint(NamedTuple):
    at: float
    agent: str
    rule: str
    text: str
    tokens: int
    followed: dict[str, bool]
    """Says for each suggested file whether the agent that was told opened it afterwards."""
    used: dict[str, bool]
    """Says for each of them that no prompt had named, and that was not open, whether it was opened in that turn."""


class SessionUsage(NamedTuple):
    session_id: str
    client: str
    started: float
    updated: float
    request: str
    files_read: int
    files_edited: int
    suggested: int
    followed: int
    volunteered: int
    used: int
    tokens: dict[str, int]
    hints: list[GivenHint]

    def as_json(self, *, with_hints: bool) -> dict[str, object]:
        return self._asdict() | {"hints": [hint._asdict() for hint in self.hints] if with_hints else len(self.hints)}


def usage_of(info: SessionInfo, known: Sequence[SessionInfo], journal: Journal) -> SessionUsage:
    keys = sorted(other.key for other in known if other.key.session_id == info.key.session_id)
    histories = [sorted(journal.entries(key), key=lambda entry: entry.at) for key in keys]
    events = [event for entries in histories for entry in entries for event in entry.events]
    hints = sorted((hint for entries in histories for hint in _given_hints(entries)), key=lambda hint: hint.at)
    disowned = {event for event in events if isinstance(event, Disowned)}
    edits = [event for event in events if isinstance(event, Edited) and (event.path, event.digest) not in disowned]
    costs = (("hints", Hinted), ("recovery", Recovered), ("tool answers", Queried))
    return SessionUsage(
        session_id=info.key.session_id,
        client=info.client,
        started=info.started,
        updated=info.updated,
        request=next((event.text for event in events if isinstance(event, Prompted)), ""),
        files_read=len({event.path for event in events if isinstance(event, Read)}),
        files_edited=len({edit.path for edit in edits}),
        suggested=sum(len(hint.followed) for hint in hints),
        followed=sum(sum(hint.followed.values()) for hint in hints),
        volunteered=sum(len(hint.used) for hint in hints),
        used=sum(sum(hint.used.values()) for hint in hints),
        tokens={name: sum(event.tokens for event in events if isinstance(event, kind)) for name, kind in costs},
        hints=hints,
    )


def _given_hints(entries: Sequence[Entry]) -> list[GivenHint]:
    hints = []
    opened_later: set[str] = set()
    used = Uptake(event for entry in entries for event in entry.events).used
    for entry in reversed(entries):
        for event in reversed(entry.events):
            if isinstance(event, Read | Edited):
                opened_later.add(event.path)
            elif isinstance(event, Hinted):
                followed = {path: path in opened_later for path in event.files}
                agent = entry.key.agent_id
                hints.append(GivenHint(entry.at, agent, event.rule, event.text, event.tokens, followed, used.pop()))
    return hints[::-1]
