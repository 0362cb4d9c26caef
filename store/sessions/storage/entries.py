"""Turns an entry, the events of one tool call or prompt, into a row of the journal and back.

Secrets are taken out here, on the only way to the database and the spool.
"""

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from store.records import NamedTuple
from store.redaction import redact, redact_command
from store.sessions.events import Event, SessionKey

EntryRow = dict[str, Any]

FREE_TEXT = frozenset(["text", "query", "command", "error", "reason", "subject"])
"""The fields that hold what a person, a model or a program wrote. All others are paths, names and numbers."""


class Entry(NamedTuple):
    key: SessionKey
    events: Sequence[Event]
    at: float
    origin: str = ""
    """The client's id for the call or prompt. A second entry with the same one is the same entry."""
    client: str = ""
    root: str = ""
    """The work tree that the events' paths start from."""
    fingerprint: str = ""
    """A checksum of the payload. Without an origin, it tells when two installations report one thing."""
    installation: str = ""


def to_row(entry: Entry) -> EntryRow:
    return {
        **key_row(entry.key),
        "events": encode_events(map(redacted, entry.events)),
        "at": entry.at,
        "origin": storable(entry.origin),
        "client": entry.client,
        "root": storable(entry.root),
        "fingerprint": entry.fingerprint or ("" if entry.origin else os.urandom(8).hex()),
        "installation": entry.installation,
    }


def key_row(key: SessionKey) -> EntryRow:
    return {"session_id": storable(key.session_id), "agent_id": storable(key.agent_id)}


def encode_events(events: Iterable[Event]) -> str:
    return json.dumps([[type(event).__name__, *event] for event in events], separators=(",", ":"))


def decode_events(text: str) -> list[Event]:
    """Reads stored events, leaving out what this version does not know and what damage has made unreadable."""
    try:
        return [_revive(_KINDS[kind], fields) for kind, *fields in json.loads(text) if kind in _KINDS]
    except (ValueError, TypeError):
        return []


def redacted(event: Event) -> Event:
    clean: Event = _redact_record(event)
    return clean


def all_redacted(events: Iterable[Event]) -> list[Event]:
    return [redacted(event) for event in events]


def storable(text: str) -> str:
    """Replaces the lone surrogates that stand for a file name's bytes when it is not UTF-8. SQLite refuses them."""
    return text.encode("utf-8", "replace").decode()


_KINDS = {kind.__name__: kind for kind in get_args(Event)}


def _redact_record(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    if not hasattr(value, "_fields"):
        return value if set(map(type, value)) <= {str} else tuple(map(_redact_record, value))
    fields = zip(value._fields, value, strict=True)
    return type(value)(
        *[_redact_field(name, item) if name in FREE_TEXT or isinstance(item, tuple) else item for name, item in fields]
    )


def _redact_field(name: str, value: Any) -> Any:
    if name not in FREE_TEXT:
        return _redact_record(value)
    return redact_command(value) if name == "command" else redact(value)


def _revive(kind: Any, value: Any) -> Any:
    """Turns JSON's lists back into the records and tuples that the annotation `kind` describes."""
    if not isinstance(value, list):
        return value
    if hasattr(kind, "_fields"):
        return kind(*map(_revive, kind.__annotations__.values(), value))
    inner = get_args(kind)
    if type(None) in inner:
        return _revive(inner[0], value)
    if inner[-1:] == (...,):
        return tuple(_revive(inner[0], item) for item in value)
    return tuple(map(_revive, inner, value))
