"""Lists the steps that build the journal's tables. A database's version is the number of steps that it has taken.

A released step is never edited: a change is one more step.
"""

from collections.abc import Sequence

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

HAS_EDITS = """instr(events, '["Edited",')"""
"""Picks the entries that hold an edit. A query has to spell it so to use their index."""

_PEERS = (
    "CREATE INDEX sessions_by_time ON sessions (updated)",
    f"CREATE INDEX entries_with_edits ON entries (session_id, id) WHERE {HAS_EDITS}",
)

MIGRATIONS: tuple[Sequence[str], ...] = (_SESSIONS, _NOTES, _PEERS)

SESSION_TABLES = ("entries", "sessions", "checkpoints", "marks", "calls")
"""The tables that hold all that is known of a session. Each has `session_id` and `agent_id`."""
