"""Defines everything that is asked of the journal, with its SQL, once for both drivers.

An operation is a generator: it yields a statement, and is sent its rows (for a write, one empty row for each that it
changed) or has its error thrown in. `journal` runs operations over `sqlite3`, and `async_journal` over `aiosqlite`.
"""

import json
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from store.project import Project
from store.records import NamedTuple
from store.sessions import timeline
from store.sessions.events import Event, Hinted, Prompted, Ran, SessionKey, Surveyed, TookOver
from store.sessions.schema import HAS_EDITS
from store.sessions.session import Session
from store.sessions.storage import spool
from store.sessions.storage.database import UNAVAILABLE
from store.sessions.storage.entries import Entry, EntryRow, decode_events, encode_events, key_row, storable, to_row

T = TypeVar("T")
SqlStatement = tuple[str, EntryRow]
Operation = Generator[SqlStatement, Sequence[Any], T]

# Folding this many entries costs about as much as writing the state out once.
CHECKPOINT_EVERY = 24
# Two installations are sent one payload at the same moment; this allows for a machine under load.
ECHO_SECONDS = 10
RECENT_ENTRIES = 500
IDLE_SECONDS = 30 * 60
"""A session that has been silent for longer is no longer taken to be at work. A killed client reports no end."""
ENDED = "ended"
"""The mark that holds the time at which a client last closed a session. Any later entry brings the session back."""
SWEPT = "swept "
"""Starts the name of a mark that tells a session of a git command which took in or removed another's changes."""


class SessionInfo(NamedTuple):
    key: SessionKey
    client: str
    root: str
    """The work tree that it was last in."""
    started: float
    updated: float


class Folded(NamedTuple):
    session: Session
    entry: int
    """The id of the last entry that it includes."""


class Company(NamedTuple):
    """Says whether a session has to reckon with others."""

    peers: list[str]
    """The ids of the other sessions that are live and have edited something."""
    sweeps: list[str]
    """The names of the session's own marks that start with `SWEPT`."""


class AnnouncedCall(NamedTuple):
    """Describes a call of one of our tools that a hook saw begin, so that the server can find its session."""

    key: SessionKey
    call_id: str
    fingerprint: str
    client: str
    root: str
    at: float


def append(project: Project, entry: Entry) -> Operation[bool]:
    """Records an entry, and returns whether it was new. One that the database cannot take goes to the spool."""
    row = to_row(entry)
    try:
        yield from drain_spool(project)
        return bool((yield _APPEND, row))
    except UNAVAILABLE:
        spool.put(project, row)
        return True


def append_all(entries: Sequence[Entry]) -> Operation[int]:
    """Records entries in one transaction, and returns how many were new. Nothing is spooled."""
    rows, added = [to_row(entry) for entry in entries], 0
    yield "BEGIN IMMEDIATE", {}
    for row in rows:
        added += len((yield _APPEND, row))
    yield "COMMIT", {}
    return added


def drain_spool(project: Project) -> Operation[None]:
    """Moves the spooled entries into the database, the oldest first."""
    for path, row in spool.waiting(project):
        yield _APPEND, row
        spool.remove(path)


def load(project: Project, key: SessionKey, *, checkpoints_later: bool = False) -> Operation[Folded]:
    """Folds a session from its checkpoint and the entries since, spooled ones included, and checkpoints it if due."""
    owner = key_row(key)
    spooled = [row for _, row in spool.waiting(project) if owner.items() <= row.items()]
    session, last = yield from _restore(owner)
    rows = yield _SINCE, {**owner, "last": last}
    events = [event for _, _, text in rows for event in decode_events(text)]
    if reordered := timeline.reorders(events):
        rows = yield _SINCE, {**owner, "last": 0}
        own = [(at, decode_events(text)) for _, at, text in rows]
        session = timeline.fold(own, (yield from _inherited(key, own)))
    else:
        session.apply_all(events)
    last = rows[-1][0] if rows else last
    is_due = reordered or len(rows) >= CHECKPOINT_EVERY or (not checkpoints_later and is_slow_to_fold(events))
    if is_due and not spooled:
        with suppress(*UNAVAILABLE):
            yield _CHECKPOINT, {**owner, "entry": last, "state": session.snapshot()}
    for row in {(row["origin"], row["fingerprint"]): row for row in spooled}.values():
        if not (yield f"SELECT 1 FROM entries WHERE {_SAME_ENTRY} AND id <= :last", {**row, "last": last}):
            session.apply_all(decode_events(row["events"]))
    return Folded(session, last)


def checkpoint(project: Project, key: SessionKey, folded: Folded, applied: Sequence[Event]) -> Operation[None]:
    """Saves a session to which `applied` has been applied since it was loaded.

    If the journal has gained anything else in the meantime, the session is loaded from the journal instead.
    """
    owner = key_row(key)
    rows = yield _SINCE, {**owner, "last": folded.entry}
    journalled = ",".join(text[1:-1] for _, _, text in rows)
    if f"[{journalled}]" != encode_events(applied) or spool.waiting(project):
        yield from load(project, key)
        return
    last = rows[-1][0] if rows else folded.entry
    with suppress(*UNAVAILABLE):
        yield _CHECKPOINT, {**owner, "entry": last, "state": folded.session.snapshot()}


def is_slow_to_fold(events: Iterable[Event]) -> bool:
    """Tells whether any of these events is costly to apply.

    Such events are checkpointed at once, or every hook until the next checkpoint would pay for them again.
    """
    return any(isinstance(event, Prompted | Surveyed | Ran) for event in events)


def append_new_hints(project: Project, entry: Entry, seen: int) -> Operation[Sequence[Event]]:
    """Appends and returns our own events, less the hints that a parallel hook has given since entry `seen`."""
    with suppress(*UNAVAILABLE):
        yield "BEGIN IMMEDIATE", {}
    others = [event for later in (yield from entries(entry.key, seen)) for event in later.events]
    said = [event for event in others if isinstance(event, Hinted)]
    events = [event for event in entry.events if not any(_repeats(event, hint) for hint in said)]
    row = to_row(entry._replace(events=events))
    try:
        if events:
            yield _APPEND, row
        yield "COMMIT", {}
    except UNAVAILABLE:
        spool.put(project, row)
    return events


def entries(key: SessionKey, after: int = 0, limit: int = -1) -> Operation[list[Entry]]:
    query = f"{_ENTRIES} WHERE {_OWNER} AND id > :after ORDER BY id LIMIT :limit"
    return [_entry(row) for row in (yield query, {**key_row(key), "after": after, "limit": limit})]


def numbered_entries(key: SessionKey, after: int) -> Operation[list[tuple[int, Entry]]]:
    query = f"{_ENTRIES.replace('SELECT', 'SELECT id,')} WHERE {_OWNER} AND id > :after ORDER BY id"
    return [(row[0], _entry(row[1:])) for row in (yield query, {**key_row(key), "after": after})]


def entries_since(at: float) -> Operation[list[Entry]]:
    """Returns the entries of all sessions from this time on, looking only among the last few hundred."""
    query = f"{_ENTRIES} WHERE id > (SELECT max(id) FROM entries) - {RECENT_ENTRIES} AND at >= :at"
    return [_entry(row) for row in (yield query, {"at": at})]


def sessions(key: SessionKey | None = None) -> Operation[list[SessionInfo]]:
    """Returns all sessions, the most recently active first, or only the one with this key."""
    query = f"SELECT * FROM sessions WHERE {_OWNER if key else 'true'} ORDER BY updated DESC"
    rows = yield query, key_row(key) if key else {}
    return [SessionInfo(SessionKey(*row[:2]), *row[2:]) for row in rows]


def latest_session(root: str) -> Operation[SessionInfo | None]:
    """Returns the main agent's session that was last active in this work tree, preferring one that did something."""
    known = yield from sessions()
    here = [info for info in known if not info.key.agent_id and info.root in ("", storable(root))]
    query = (
        "SELECT 1 FROM entries, json_each(iif(json_valid(events), events, '[]')) WHERE session_id = :session_id"
        " AND json_extract(value, '$[0]') IN ('Prompted', 'Read', 'Edited', 'Searched', 'Ran', 'Planned', 'Queried')"
        " LIMIT 1"
    )
    for info in here:
        if (yield query, key_row(info.key)):
            return info
    return next(iter(here), None)


def mark(key: SessionKey, name: str) -> Operation[Any]:
    rows = yield f"SELECT value FROM marks WHERE {_OWNER} AND name = :name", {**key_row(key), "name": name}
    return json.loads(rows[0][0]) if rows else None


def set_mark(key: SessionKey, name: str, value: object) -> Operation[None]:
    """Keeps a JSON value beside a session. A mark is not history, so one that cannot be written is done without."""
    row = {**key_row(key), "name": name, "value": json.dumps(value)}
    with suppress(*UNAVAILABLE):
        yield "REPLACE INTO marks VALUES (:session_id, :agent_id, :name, :value)", row


def end(session_id: str, at: float) -> Operation[None]:
    """Notes that a client has closed a session, if that session is known."""
    if (yield "SELECT 1 FROM sessions WHERE session_id = :session_id", key_row(SessionKey(session_id))):
        yield from set_mark(SessionKey(session_id), ENDED, at)


def company(key: SessionKey, now: float) -> Operation[Company]:
    """Finds a session's company with one indexed query, which every hook pays for."""
    rows: Sequence[Any] = ()
    with suppress(*UNAVAILABLE):
        rows = yield _COMPANY, {**key_row(key), "since": now - IDLE_SECONDS}
    return Company([name for is_peer, name in rows if is_peer], [name for is_peer, name in rows if not is_peer])


def announce(call: AnnouncedCall) -> Operation[None]:
    row = {**call._asdict(), **key_row(call.key), "call_id": storable(call.call_id), "root": storable(call.root)}
    yield "REPLACE INTO calls VALUES (:session_id, :agent_id, :call_id, :fingerprint, :client, :root, :at)", row


def claim(call_id: str, fingerprint: str, likely: SessionKey) -> Operation[AnnouncedCall | None]:
    """Takes the announced call with this id or, given none, with this fingerprint, preferring one of `likely`."""
    rows = yield _CLAIM, {**key_row(likely), "call_id": storable(call_id), "fingerprint": fingerprint}
    for rowid, session_id, agent_id, *rest in rows:
        with suppress(*UNAVAILABLE):  # It is this call's all the same, and will expire.
            if not (yield "DELETE FROM calls WHERE rowid = :rowid", {"rowid": rowid}):
                continue
        return AnnouncedCall(SessionKey(session_id, agent_id), *rest)
    return None


_OWNER = "session_id = :session_id AND agent_id = :agent_id"
_ENTRIES = "SELECT session_id, agent_id, events, at, origin, client, root, fingerprint, installation FROM entries"
# An entry from a transcript has an origin but no fingerprint. One with no origin is a repeat only if it is the very
# same (from the spool) or an echo from another installation.
_SAME_ENTRY = f"""{_OWNER} AND origin = :origin
    AND fingerprint BETWEEN iif(:origin = '', :fingerprint, '') AND iif(:fingerprint = '', '~', :fingerprint)
    AND iif(:origin = '', at = :at OR (installation != :installation AND abs(at - :at) < {ECHO_SECONDS}),
        :fingerprint = '' OR fingerprint IN ('', :fingerprint))"""
_APPEND = f"""INSERT INTO entries (session_id, agent_id, events, at, origin, client, root, fingerprint, installation)
    SELECT :session_id, :agent_id, :events, :at, :origin, :client, :root, :fingerprint, :installation
    WHERE NOT EXISTS (SELECT 1 FROM entries WHERE {_SAME_ENTRY})"""
_SINCE = f"SELECT id, at, events FROM entries WHERE {_OWNER} AND id > :last ORDER BY id"
_CHECKPOINT = "REPLACE INTO checkpoints VALUES (:session_id, :agent_id, :entry, :state)"
_CLAIM = f"""SELECT rowid, * FROM calls WHERE iif(:call_id = '', fingerprint = :fingerprint, call_id = :call_id)
    ORDER BY {_OWNER} DESC, at DESC"""
_COMPANY = f"""SELECT DISTINCT true, session_id FROM sessions AS other INDEXED BY sessions_by_time
    WHERE updated > :since AND session_id != :session_id
        AND NOT EXISTS (SELECT 1 FROM marks WHERE session_id = other.session_id AND agent_id = ''
            AND name = '{ENDED}' AND CAST(value AS REAL) >= other.updated)
        AND EXISTS (SELECT 1 FROM entries WHERE session_id = other.session_id AND {HAS_EDITS})
    UNION ALL SELECT false, name FROM marks WHERE {_OWNER} AND name GLOB '{SWEPT}*'"""


def _inherited(
    key: SessionKey, own: Sequence[timeline.Timed]
) -> Operation[list[tuple[TookOver, list[timeline.Timed]]]]:
    """Reads the sessions that one took over, and those that they took over, each up to the latest time it was taken."""
    found: dict[str, tuple[TookOver, list[timeline.Timed]]] = {}
    read_until = {key.session_id: float("inf")}
    waiting = [own]
    while waiting:
        for at, events in reversed(timeline.standing(waiting.pop())):
            for taken in (event for event in events if isinstance(event, TookOver)):
                if at > read_until.get(taken.session_id, 0):
                    rows = yield _SINCE, {**key_row(SessionKey(taken.session_id)), "last": 0}
                    theirs: list[timeline.Timed] = [(when, decode_events(text)) for _, when, text in rows if when <= at]
                    found[taken.session_id], read_until[taken.session_id] = (taken, theirs), at
                    waiting.append(theirs)
    return list(found.values())


def _restore(owner: EntryRow) -> Operation[Folded]:
    for entry, state in (yield f"SELECT entry, state FROM checkpoints WHERE {_OWNER}", owner):
        if session := Session.restore(state):
            return Folded(session, entry)
    return Folded(Session(), 0)


def _entry(row: Sequence[Any]) -> Entry:
    return Entry(SessionKey(row[0], row[1]), decode_events(row[2]), *row[3:])


def _repeats(event: Event, said: Hinted) -> bool:
    if not isinstance(event, Hinted) or event.rule != said.rule:
        return False
    return event.key == said.key or not set(event.files).isdisjoint(said.files)
