"""Finds OpenCode's sessions, which are all in one SQLite database for each of its release channels."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sidecar.capture.payloads import Payload
from sidecar.capture.transcripts.stored import StoredSession
from sidecar.clients.opencode.transcript import READER, SUBAGENT
from store.sessions.storage.entries import storable

_SESSIONS = """SELECT id, directory,
        max(time_updated, coalesce((SELECT max(time_updated) FROM message WHERE session_id = session.id), 0))
    FROM session WHERE parent_id IS NULL ORDER BY time_created"""
_SESSION = "SELECT directory FROM session WHERE id = ?"
_MESSAGES = """WITH RECURSIVE family(id) AS
        (VALUES (?) UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
    SELECT id, session_id FROM message WHERE session_id IN family ORDER BY time_created, id"""
_MESSAGE = "SELECT data FROM message WHERE id = ?"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
BUSY_SECONDS = 1.0


def stored_sessions(roots: Sequence[str]) -> Iterator[StoredSession]:
    """Leaves out the sessions of subagents, whose messages go with their parent's."""
    for path in _databases():
        with _opened(path) as database:
            rows = database.execute(_SESSIONS).fetchall()
        yield from (_stored(path, name, folder)._replace(modified=modified / 1000) for name, folder, modified in rows)


def stored_session(session_id: str) -> StoredSession | None:
    for path in _databases():
        with _opened(path) as database:
            if row := database.execute(_SESSION, [storable(session_id)]).fetchone():
                return _stored(path, session_id, row[0])
    return None


def _databases() -> list[Path]:
    folder = Path(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "opencode")
    chosen = os.environ.get("OPENCODE_DB")
    return list(filter(Path.is_file, [folder / chosen] if chosen else sorted(folder.glob("opencode*.db"))))


def _stored(path: Path, session_id: str, folder: str) -> StoredSession:
    return StoredSession(session_id, folder, str(path), READER, partial(_records, path, session_id, folder))


def _records(path: Path, session_id: str, folder: str) -> Iterator[Payload | None]:
    """Reads one message at a time, since a session may hold hundreds of megabytes of diffs."""
    yield {"info": {"id": session_id, "directory": folder}}
    with _opened(path) as database:
        for message_id, owner in database.execute(_MESSAGES, [session_id]):
            info = _parsed(database.execute(_MESSAGE, [message_id]).fetchone()[0])
            parts = [_parsed(data) for (data,) in database.execute(_PARTS, [message_id])]
            yield from (None for part in parts if part is None)
            agent = "" if owner == session_id else owner
            yield info and {"info": {**info, "id": message_id}, "parts": list(filter(None, parts)), SUBAGENT: agent}


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens the database for reading only. Whatever is wrong with it is an `OSError`."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", BUSY_SECONDS, uri=True)) as database:
            database.text_factory = partial(str, encoding="utf-8", errors="replace")
            database.execute("BEGIN")  # The client may be writing, and all of our queries must see one state.
            yield database
    except sqlite3.Error as error:
        raise OSError(f"{path}: {error}") from error


def _parsed(data: str) -> Payload | None:
    try:
        fields = json.loads(data)
    except (ValueError, TypeError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
