"""Defines what one session asks the journal about others: their edits, their prompts and whether they are live."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from store.records import NamedTuple
from store.sessions.events import Committed, Edited, Event, Prompted, SessionKey, TookOver
from store.sessions.schema import HAS_EDITS
from store.sessions.storage import operations
from store.sessions.storage.database import UNAVAILABLE
from store.sessions.storage.entries import decode_events, key_row, storable
from store.sessions.storage.operations import Operation

State = Literal["active", "idle", "ended"]

RECENT_EDITS = 500
"""How many of a session's latest editing calls are looked at. Work seldom stays uncommitted for longer."""


class DatedEdit(NamedTuple):
    edit: Edited
    key: SessionKey
    root: str
    at: float


def edits(session_ids: Iterable[str]) -> Operation[list[DatedEdit]]:
    """Lists the edits of these sessions and their subagents that the disk bore out, the earliest first."""
    found = []
    for session_id in session_ids:
        for agent_id, root, at, text in reversed((yield _EDITS, {"session_id": storable(session_id)})):
            found += [
                DatedEdit(event, SessionKey(session_id, agent_id), root, at)
                for event in decode_events(text)
                if isinstance(event, Edited) and not event.agent and (event.digest or event.change == "removed")
            ]
    return sorted(found, key=lambda dated: dated.at)


def course(session_id: str, until: float = float("inf")) -> Operation[list[Event]]:
    """Lists a session's prompts, edits and commits up to a time, after those of the sessions that it took over."""
    lineage = yield from _lineage(_COURSE, session_id, until)
    events = (event for _, theirs in reversed(lineage.values()) for event in theirs)
    return [event for event in events if isinstance(event, Prompted | Edited | Committed)]


def inheritance(session_id: str) -> Operation[dict[str, float]]:
    """Names a session and those that it took over, each with the time up to which its work is this session's."""
    lineage = yield from _lineage(_TAKEOVERS, session_id, float("inf"))
    return {name: until for name, (until, _) in lineage.items()}


def state(session_id: str, now: float) -> Operation[State]:
    key = SessionKey(session_id)
    ((updated,),) = yield "SELECT max(updated) FROM sessions WHERE session_id = :session_id", key_row(key)
    if ((yield from operations.mark(key, operations.ENDED)) or 0) >= (updated or 0):
        return "ended"
    return "active" if updated > now - operations.IDLE_SECONDS else "idle"


def previous_time(key: SessionKey, before: float) -> Operation[float]:
    """Returns when an agent last did something before a time, or 0."""
    query = (
        "SELECT at FROM entries WHERE session_id = :session_id AND agent_id = :agent_id AND at < :before"
        " ORDER BY id DESC LIMIT 1"
    )
    rows = yield query, {**key_row(key), "before": before}
    return float(rows[0][0]) if rows else 0.0


def drop_mark(key: SessionKey, name: str) -> Operation[None]:
    query = "DELETE FROM marks WHERE session_id = :session_id AND agent_id = :agent_id AND name = :name"
    with suppress(*UNAVAILABLE):
        yield query, {**key_row(key), "name": name}


def _lineage(query: str, session_id: str, until: float) -> Operation[dict[str, tuple[float, list[Event]]]]:
    """Reads a session's events up to a time, and then those of each that it took over, up to when it did."""
    found: dict[str, tuple[float, list[Event]]] = {}
    waiting = {session_id: until}
    while waiting:
        name, end = waiting.popitem()
        rows = yield query, {"session_id": storable(name), "until": end}
        timed = [(at, event) for at, text in rows for event in decode_events(text)]
        found[name] = end, [event for _, event in timed]
        taken = {event.session_id: at for at, event in timed if isinstance(event, TookOver)}
        waiting |= {other: max(at, waiting.get(other, 0)) for other, at in taken.items() if other not in found}
    return found


_EDITS = f"""SELECT agent_id, iif(root = '', (SELECT root FROM sessions
        WHERE session_id = entries.session_id AND agent_id = entries.agent_id), root), at, events
    FROM entries WHERE session_id = :session_id AND {HAS_EDITS} ORDER BY id DESC LIMIT {RECENT_EDITS}"""
_UNTIL = "SELECT at, events FROM entries WHERE session_id = :session_id AND agent_id = '' AND at <= :until"
_TAKEOVERS = f"""{_UNTIL} AND instr(events, '["TookOver",') ORDER BY at"""
_COURSE = f"""{_UNTIL}
    AND ({HAS_EDITS} OR instr(events, '["Prompted",') OR instr(events, '["Committed",')
        OR instr(events, '["TookOver",')) ORDER BY at"""
