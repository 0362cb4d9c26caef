"""Finds OpenCode's sessions, which are all in one SQLite database for each of its release channels."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sidecar.capture.payloads import Payload
from sidecar.capture.transcripts.stored import StoredSession
from sidecar.clients.opencode.transcript import READER, SUBAGENT

_SESSIONS = """SELECT id, directory,
        max(time_updated, coalesce((SELECT max(time_updated) FROM message WHERE session_id = session.id), 0))
    FROM session WHERE parent_id IS NULL ORDER BY time_created"""
_FAMILY = """WITH RECURSIVE family(id) AS
    (VALUES (?) UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)"""
_MESSAGES = f"{_FAMILY} SELECT id, session_id, data FROM message WHERE session_id IN family ORDER BY time_created, id"
_PARTS = f"{_FAMILY} SELECT message_id, data FROM part WHERE session_id IN family ORDER BY id"


def stored_sessions(roots: Sequence[str]) -> Iterator[StoredSession]:
    """Leaves out the sessions of subagents, whose messages go with their parent's."""
    folder = Path(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "opencode")
    chosen = os.environ.get("OPENCODE_DB")
    for path in filter(Path.is_file, [folder / chosen] if chosen else sorted(folder.glob("opencode*.db"))):
        with _opened(path) as database:
            rows = database.execute(_SESSIONS).fetchall()
        for session_id, directory, modified in rows:
            records = partial(_records, path, session_id, directory)
            yield StoredSession(session_id, directory, str(path), READER, records, modified / 1000)


def _records(path: Path, session_id: str, directory: str) -> Iterator[Payload | None]:
    parts: defaultdict[str, list[Payload | None]] = defaultdict(list)
    with _opened(path) as database:
        messages = database.execute(_MESSAGES, [session_id]).fetchall()
        for message_id, data in database.execute(_PARTS, [session_id]):
            parts[message_id].append(_parsed(data))
    yield {"info": {"id": session_id, "directory": directory}}
    for message_id, owner, data in messages:
        info, own = _parsed(data), parts[message_id]
        yield from (None for part in own if part is None)
        agent = "" if owner == session_id else owner
        yield info and {"info": {**info, "id": message_id}, "parts": list(filter(None, own)), SUBAGENT: agent}


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens the database for reading only. Whatever is wrong with it is an `OSError`."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = partial(str, encoding="utf-8", errors="replace")
            yield database
    except sqlite3.Error as error:
        raise OSError(f"{path}: {error}") from error


def _parsed(data: str) -> Payload | None:
    try:
        fields = json.loads(data)
    except (ValueError, TypeError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
