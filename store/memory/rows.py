"""Reads and writes the notes table, as operations for the journal's drivers."""

import json
from collections.abc import Sequence
from typing import Any

from store.memory.model import LEARNED_KINDS, RULE_SUBJECT, Anchor, Note
from store.redaction import redact
from store.sessions.storage.entries import storable
from store.sessions.storage.operations import Operation

_COLUMNS = ", ".join(Note._fields[:-1])
_FILES = Note._fields.index("files")
_WRITTEN = f"kind NOT IN {LEARNED_KINDS}"
_LATEST_FIRST = "ORDER BY origin = 'imported', confirmed DESC, id DESC"
_LEARNED_HERE = "origin = 'journal'"
# `places` holds a note's location in each work tree, by its root's key. A new tree starts from the latest of any.
_SELECT = (
    f"SELECT {_COLUMNS}, coalesce(json_extract(places, :tree), json_extract(places, '$.latest'), anchor) FROM notes"
)


def everything(tree: str) -> Operation[list[Note]]:
    return (yield from _select(tree, "true", {}))


def written(tree: str, limit: int) -> Operation[list[Note]]:
    """Returns the latest written notes that nothing has replaced, and the user's rules however old they are."""
    standing = f"{_WRITTEN} AND NOT replaced_by"
    latest = f"SELECT id FROM notes WHERE {standing} {_LATEST_FIRST} LIMIT :most"
    condition = f"{standing} AND (origin = 'user' AND instr(subject, :start) = 1 OR id IN ({latest}))"
    return (yield from _select(tree, condition, {"most": limit, "start": RULE_SUBJECT}))


def learned(tree: str, kind: str, limit: int) -> Operation[list[Note]]:
    return (yield from _select(tree, "kind = :kind AND NOT replaced_by", {"kind": kind, "limit": limit}))


def of_rules(tree: str) -> Operation[list[Note]]:
    """Returns the notes that were made from standing rules, the retired ones too."""
    return (yield from _select(tree, "instr(subject, :start) = 1 AND " + _WRITTEN, {"start": RULE_SUBJECT}))


def one(tree: str, note_id: int) -> Operation[list[Note]]:
    return (yield from _select(tree, "id = :id", {"id": note_id}))


def insert(note: Note) -> Operation[int]:
    """Adds a note, and returns the id that it was given."""
    names = Note._fields[1:-1]
    values = ", ".join(f":{name}" for name in names)
    rows = yield f"INSERT INTO notes ({', '.join(names)}) VALUES ({values}) RETURNING id", _row(note)
    return int(rows[0][0])


def rewrite(note: Note) -> Operation[None]:
    """Stores a note's new wording and anchor, and drops the locations that were found from the old anchor."""
    names = ("kind", "text", "origin", "confirmed", "confirmations", "anchor")
    assignments = ", ".join(f"{name} = :{name}" for name in names)
    yield f"UPDATE notes SET {assignments}, places = '{{}}' WHERE id = :id", _row(note)


def learn(note: Note, kept: int) -> Operation[None]:
    """Adds a learned note or, if its subject is known, confirms that one once a session. The latest `kept` stay."""
    confirm = """UPDATE notes SET confirmations = confirmations + (session_id != :session_id), text = :text,
        files = :files, session_id = :session_id, confirmed = :confirmed, origin = :origin
        WHERE kind = :kind AND subject = :subject RETURNING id"""
    if not (yield confirm, _row(note)):
        yield from insert(note)
        oldest = f"""SELECT id FROM notes WHERE kind = :kind AND {_LEARNED_HERE} AND NOT helpful
            ORDER BY confirmed DESC LIMIT -1 OFFSET :kept"""
        yield f"DELETE FROM notes WHERE id IN ({oldest})", {"kind": note.kind, "kept": kept}


def set_location(tree: str, note_id: int, location: Anchor) -> Operation[None]:
    statement = (
        "UPDATE notes SET places = json_set(places, :tree, json(:location), '$.latest', json(:location)) WHERE id = :id"
    )
    yield statement, {"tree": _tree_route(tree), "location": json.dumps(location), "id": note_id}


def replace(old_id: int, new_id: int) -> Operation[None]:
    yield "UPDATE notes SET replaced_by = :new WHERE id = :old", {"old": old_id, "new": new_id}


def rate(note_id: int, helpful: bool) -> Operation[None]:
    statement = "UPDATE notes SET helpful = helpful + :up, unhelpful = unhelpful + 1 - :up WHERE id = :id"
    yield statement, {"up": helpful, "id": note_id}


def origins_by_id(session_id: str) -> Operation[dict[int, str]]:
    return dict((yield "SELECT id, origin FROM notes WHERE session_id = :session_id", {"session_id": session_id}))


def delete(note_id: int) -> Operation[None]:
    yield "DELETE FROM notes WHERE id = :id", {"id": note_id}


def delete_learned(session_id: str) -> Operation[None]:
    yield f"DELETE FROM notes WHERE session_id = :session_id AND {_LEARNED_HERE}", {"session_id": session_id}


def _select(tree: str, condition: str, values: dict[str, object]) -> Operation[list[Note]]:
    """Returns notes, the latest first. Imported ones come last, so that they never push ours past a limit."""
    query = f"{_SELECT} WHERE {condition} {_LATEST_FIRST} LIMIT :limit"
    return [_note(row) for row in (yield query, {"tree": _tree_route(tree), "limit": -1, **values})]


def _tree_route(tree: str) -> str:
    return f'$."{tree}"'


def _row(note: Note) -> dict[str, Any]:
    """Turns a note into a row. This is the only way into the table, so secrets are taken out here."""
    return note._asdict() | {
        "text": storable(redact(note.text)),
        "subject": storable(redact(note.subject)),
        "session_id": storable(note.session_id),
        "files": json.dumps(note.files),
        "anchor": note.anchor and json.dumps(note.anchor),
    }


def _note(row: Sequence[Any]) -> Note:
    *fields, anchor_text, location_text = row
    fields[_FILES] = json.loads(fields[_FILES])
    anchor = Anchor(*json.loads(anchor_text)) if anchor_text else None
    location = anchor if location_text == anchor_text else Anchor(*json.loads(location_text))
    return Note._make((*fields, anchor, location))
