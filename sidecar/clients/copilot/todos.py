"""Reads Copilot CLI's todo list. The agent keeps it with SQL of its own, so only the table says how it stands."""

import os
from contextlib import closing
from urllib.parse import quote

from sidecar.capture import actions
from sidecar.capture.activity import Activity
from store.sqlite import sqlite3

LOCK_SECONDS = 0.2
_TODOS = f"SELECT title, iif(status = 'done', 'completed', status) FROM todos ORDER BY rowid LIMIT {actions.MAX_TODOS}"


def current_todos(session_folder: str) -> Activity:
    """Returns the whole list, or nothing if the session's database cannot be read."""
    path = os.path.abspath(os.path.join(session_folder, "session.db")).replace(os.sep, "/")
    try:
        address = f"file:///{quote(os.fsencode(path.lstrip('/')))}?mode=ro"
        with closing(sqlite3.connect(address, timeout=LOCK_SECONDS, uri=True)) as database:
            rows = database.execute(_TODOS).fetchall()
    except (sqlite3.Error, ValueError):
        return Activity()
    return actions.planned([{"title": title, "status": status} for title, status in rows], "title")
