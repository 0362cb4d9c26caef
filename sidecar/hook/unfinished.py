"""Offers a new session the work that a recent one left open in the same work tree."""

from hints.summary.pointer import point_to
from sidecar.delivery.sources import WorkTree
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.storage.entries import storable
from store.sessions.storage.journal import Journal
from store.sessions.storage.session_ids import short_id

RECENT_SECONDS = 4 * 24 * 3600
"""Friday's work is still recent on Tuesday morning."""
CANDIDATES = 5


def pointer(journal: Journal, key: SessionKey, project: Project, now: float) -> str:
    """Two lines, or nothing when the latest session that did anything left nothing open."""
    others = [info for info in journal.sessions() if not info.key.agent_id and info.key.session_id != key.session_id]
    recent = [info for info in others if info.root == storable(project.root) and now - info.updated < RECENT_SECONDS]
    for info in recent[:CANDIDATES]:
        session, name = journal.session(info.key), info.key.session_id
        if session.edits.files or session.commands.failures or session.todos.items:
            short = short_id(name, (other.key.session_id for other in others))
            return point_to(session, short, now - info.updated, WorkTree(project))
    return ""
