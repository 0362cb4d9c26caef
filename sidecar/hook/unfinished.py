"""Offers a new session the work that a recent one left open in the same work tree."""

from hints.summary.pointer import point_to
from sidecar import LABEL
from sidecar.delivery.sources import WorkTreeFiles
from sidecar.hook.context import HookContext
from store.sessions.storage.entries import storable
from store.sessions.storage.session_ids import short_id

RECENT_SECONDS = 4 * 24 * 3600
"""How long work is offered. Friday's is still recent on Tuesday morning."""
CANDIDATES = 5


def unfinished_work(hook: HookContext) -> str:
    """Returns two lines, or nothing when the latest session that did anything left nothing open."""
    if hook.settings.hints == "off":
        return ""
    journal, now, root = hook.journal, hook.envelope.at, storable(hook.project.root)
    others = [i for i in journal.sessions() if not i.key.agent_id and i.key.session_id != hook.key.session_id]
    recent = [info for info in others if info.root == root and now - info.updated < RECENT_SECONDS]
    for info in recent[:CANDIDATES]:
        session = journal.session(info.key)
        if session.edits.files or session.commands.failures or session.todos.items:
            short = short_id(info.key.session_id, (other.key.session_id for other in others))
            text = point_to(session, short, now - info.updated, WorkTreeFiles(hook.project))
            return text and f"{LABEL} {text}"
    return ""
