"""Takes an erased session's words out of what other sessions were told of it."""

import json
import re
from collections.abc import Collection, Sequence

from store.sessions.events import Briefed, Event, Hinted
from store.sessions.storage.entries import decode_events, encode_events
from store.sessions.storage.operations import Operation
from store.sessions.storage.session_ids import SHORT_ID


def heirs(session_id: str) -> Operation[list[str]]:
    """Lists the sessions that took this one over, at any remove."""
    query = "SELECT session_id, events FROM entries WHERE instr(events, '[\"TookOver\",')"
    rows = yield query, {}
    found = [session_id]
    for earlier in found:
        taking = f'["TookOver",{json.dumps(earlier)},'
        found += {heir for heir, events in rows if taking in events and heir not in found}
    return found[1:]


def unquote_session(session_id: str, rules: Collection[str]) -> Operation[None]:
    """Erases the lines of hints that name a session, and its `rules` where its heirs and their subagents got them.

    Every line that gives another session's words says "session" and the start of its id.
    """
    inheriting = yield from heirs(session_id)
    row = {"named": json.dumps(f"session {session_id[:SHORT_ID]}")[1:-1], "heirs": json.dumps(inheriting)}
    is_heir = "session_id IN (SELECT value FROM json_each(:heirs))"
    query = f"SELECT id, {is_heir}, events FROM entries WHERE instr(events, :named) OR {is_heir}"
    for number, inherits, text in (yield query, row):
        events = decode_events(text)
        cleaned = [_without(event, session_id, list(rules) if inherits else []) for event in events]
        if cleaned != events:
            yield "UPDATE entries SET events = :events WHERE id = :id", {"events": encode_events(cleaned), "id": number}
    # A recovery text that is kept for sending again is composed anew when its mark is gone.
    yield f"DELETE FROM marks WHERE {is_heir} AND instr(value, 'Where this session stands')", row


def _without(event: Event, session_id: str, rules: Sequence[str]) -> Event:
    if isinstance(event, Briefed):
        return Briefed(tuple(rule for rule in event.rules if rule.text not in rules))
    if not isinstance(event, Hinted):
        return event
    lines = [line for line in event.text.split("\n") if not _quotes(line, session_id, rules)]
    return event._replace(text="\n".join(lines))


def _quotes(line: str, session_id: str, rules: Sequence[str]) -> bool:
    names = re.findall(rf"session ({re.escape(session_id[:SHORT_ID])}[\w-]*)", line)
    return any(map(session_id.startswith, names)) or any(f"«{rule}»" in line for rule in rules)
