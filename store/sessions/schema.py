"""The journal database's tables, as the steps that build them. Its version is the number of steps taken.

A released step is never edited: a change is one more step.
"""

import sqlite3
from collections.abc import Sequence

from store.errors import SidecarError

_SESSIONS = (
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, agent_id TEXT NOT NULL, events TEXT NOT NULL,
        at REAL NOT NULL, origin TEXT NOT NULL, client TEXT NOT NULL, root TEXT NOT NULL, fingerprint TEXT NOT NULL,
        installation TEXT NOT NULL)""",
    "CREATE INDEX entries_in_order ON entries (session_id, agent_id, id)",
    "CREATE INDEX entries_by_origin ON entries (session_id, agent_id, origin, fingerprint)",
    """CREATE TABLE sessions (
        session_id TEXT NOT NULL, agent_id TEXT NOT NULL, client TEXT NOT NULL, root TEXT NOT NULL,
        started REAL NOT NULL, updated REAL NOT NULL, UNIQUE (session_id, agent_id))""",
    """CREATE TRIGGER entry_updates_session AFTER INSERT ON entries BEGIN
        INSERT INTO sessions VALUES (new.session_id, new.agent_id, new.client, new.root, new.at, new.at)
        ON CONFLICT (session_id, agent_id) DO UPDATE SET
            client = iif(excluded.client = '', client, excluded.client),
            root = iif(excluded.root = '' OR excluded.updated < updated, root, excluded.root),
            started = min(started, excluded.started), updated = max(updated, excluded.updated);
    END""",
    """CREATE TABLE checkpoints (
        session_id TEXT NOT NULL, agent_id TEXT NOT NULL, entry INTEGER NOT NULL, state TEXT NOT NULL,
        UNIQUE (session_id, agent_id))""",
    """CREATE TABLE marks (
        session_id TEXT NOT NULL, agent_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
        UNIQUE (session_id, agent_id, name))""",
    """CREATE TABLE calls (
        session_id TEXT NOT NULL, agent_id TEXT NOT NULL, call_id TEXT NOT NULL, fingerprint TEXT NOT NULL,
        client TEXT NOT NULL, root TEXT NOT NULL, at REAL NOT NULL,
        UNIQUE (session_id, agent_id, call_id, fingerprint))""",
    """CREATE TRIGGER call_drops_stale_calls AFTER INSERT ON calls BEGIN
        DELETE FROM calls WHERE at < new.at - 3600;
    END""",
)

_NOTES = (
    """CREATE TABLE notes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL, origin TEXT, session_id TEXT,
        created REAL, confirmed REAL, subject TEXT, files TEXT, confirmations INT, helpful INT, unhelpful INT,
        replaced_by INT, anchor TEXT, places TEXT DEFAULT '{}')""",
)

MIGRATIONS: tuple[Sequence[str], ...] = (_SESSIONS, _NOTES)

SESSION_TABLES = ("entries", "sessions", "checkpoints", "marks", "calls")
"""Each has `session_id` and `agent_id`; together they are all that is known of a session."""


def migrate(connection: sqlite3.Connection, path: str, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
    """Takes the missing steps in one transaction. A database that a newer version wrote is not touched."""
    if _version(connection, path, migrations) == len(migrations):
        return
    connection.execute("PRAGMA journal_mode = WAL")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for step in migrations[_version(connection, path, migrations) :]:
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")


class NewerJournalError(SidecarError):
    """The journal was written by a later release."""


def _version(connection: sqlite3.Connection, path: str, migrations: Sequence[Sequence[str]]) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise NewerJournalError(
            f"The journal {path} was written by a newer Session Sidecar (schema {version}; this one knows "
            f"{len(migrations)}) and is left untouched. Upgrade session-sidecar; new events wait in its spool."
        )
    return version
