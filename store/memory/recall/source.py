"""Reads from the journal what the index of past sessions is built from, and what it points to."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from store.memory.recall.cache import Index, StaleIndexError, as_array
from store.sessions.events import Event, Prompted
from store.sessions.prose.pieces import is_client_command, is_errand
from store.sessions.storage.entries import decode_events
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import Operation
from store.sessions.storage.session_ids import SHORT_ID, short_id

_SELECT = "SELECT id, session_id, client, root, at, events FROM entries"
_MAIN = "agent_id = ''"
"""A subagent's edits and its report are in its parent's session too."""
SEARCHED = (
    "Ran", "Edited", "Prompted", "Replied", "Stated", "Answered", "SubagentReplied", "UsedPlan", "Planned", "Reported",
    "Referenced", "Committed", "Branched", "Compacted", "Rewound", "Disowned",
)  # fmt: skip
"""The kinds of events that turns are made of."""


class Numbered(NamedTuple):
    """An entry of the journal, with its number."""

    number: int
    session_id: str
    client: str
    root: str
    at: float
    events: Sequence[Event]


def unread(index: Index, journal: Journal, part: str) -> range:
    """Returns the numbers of the entries that a part of the index has yet to read."""
    read, at = index.execute("SELECT entry, at FROM progress WHERE part = ?", (part,)).fetchone() or (0, 0.0)
    query = "SELECT (SELECT at FROM entries WHERE id = :read), (SELECT coalesce(max(id), 0) FROM entries)"
    ((known_at, last),) = journal.run(_rows(query, read=read))
    if read and (last < read or known_at not in (at, None)):
        raise StaleIndexError("The journal is not the one that the index of past sessions was built from.")
    return range(read + 1, last + 1)


def mark_read(index: Index, journal: Journal, part: str, number: int) -> None:
    ((at,),) = journal.run(_rows("SELECT coalesce(max(at), 0) FROM entries WHERE id = :number", number=number))
    index.execute("REPLACE INTO progress VALUES (?, ?, ?)", (part, number, at))


def touched_sessions(journal: Journal, numbers: range) -> Sequence[tuple[str, int, float]]:
    """Returns each session with something to search among these entries, one of them, and the time that it changes."""
    query = f"""SELECT session_id, max(id), min(iif({_holding("Rewound", "Disowned")}, 0, at))
        FROM entries NOT INDEXED
        WHERE id >= :start AND id < :stop AND {_MAIN} AND {_holding(*SEARCHED)} GROUP BY session_id"""
    return journal.run(_rows(query, start=numbers.start, stop=numbers.stop))


def entries_from(journal: Journal, sibling: int, since: float) -> list[Numbered]:
    """Returns what can be searched of the session that has the entry `sibling`, from a time on and in order."""
    session = "session_id = (SELECT session_id FROM entries WHERE id = :sibling)"
    query = f"{_SELECT} WHERE {session} AND {_MAIN} AND at >= :since AND {_holding(*SEARCHED)} ORDER BY at, id"
    return _entries(journal, query, sibling=sibling, since=since)


def edit_entries(journal: Journal, numbers: range) -> list[Numbered]:
    has_edits = _holding("Edited", "Disowned")
    query = f"{_SELECT} NOT INDEXED WHERE id >= :start AND id < :stop AND {_MAIN} AND {has_edits} ORDER BY id"
    return _entries(journal, query, start=numbers.start, stop=numbers.stop)


def entries_at(journal: Journal, numbers: Iterable[int]) -> dict[int, Numbered]:
    """Returns those of the entries that have not been erased."""
    query = f"{_SELECT} WHERE id IN (SELECT value FROM json_each(:numbers))"
    return {entry.number: entry for entry in _entries(journal, query, numbers=as_array(numbers))}


def prompt_before(journal: Journal, entry: Numbered) -> str:
    """Returns the last prompt before an entry that did more than let the agent go on."""
    query = f"""{_SELECT} WHERE session_id = :session_id AND {_MAIN} AND id < :number AND at <= :at
        AND events LIKE '[["Prompted"%' ORDER BY id DESC LIMIT 1"""
    while earlier := _entries(journal, query, session_id=entry.session_id, number=entry.number, at=entry.at):
        (entry,) = earlier
        for event in entry.events:
            if isinstance(event, Prompted) and not is_errand(event.text) and not is_client_command(event.text):
                return event.text
    return ""


def short_id_of(journal: Journal, session_id: str) -> str:
    query = "SELECT session_id FROM sessions WHERE session_id BETWEEN :start AND :start || char(1114111)"
    return short_id(session_id, (other for (other,) in journal.run(_rows(query, start=session_id[:SHORT_ID]))))


def earliest_time(journal: Journal) -> float:
    return float(journal.run(_rows("SELECT coalesce(min(started), 0) FROM sessions"))[0][0])


def _holding(*kinds: str) -> str:
    """Returns the condition that an entry has an event of one of these kinds, which saves decoding the others."""
    return "({})".format(" OR ".join(f"""instr(events, '["{kind}"')""" for kind in kinds))


def _entries(journal: Journal, query: str, **values: object) -> list[Numbered]:
    return [Numbered._make((*row[:-1], decode_events(row[-1]))) for row in journal.run(_rows(query, **values))]


def _rows(query: str, **values: object) -> Operation[Sequence[Any]]:
    return (yield query, values)
