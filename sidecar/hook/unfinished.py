"""Offers a new session the work that a recent one left open in the same work tree."""

from hints.summary.pointer import RECENT_SECONDS, point_to
from sidecar import LABEL
from sidecar.hook.context import HookContext
from sidecar.peers.takeover import work_left_by
from store.sessions.prose.titles import title_of_work
from store.sessions.storage import peers
from store.sessions.storage.entries import storable
from store.sessions.storage.session_ids import short_id

CANDIDATES = 5


def unfinished_work(hook: HookContext) -> str:
    """Returns two lines on the latest session that left something open, or nothing.

    Of a session that others have worked after, only uncommitted edits count: they may have seen to the rest.
    """
    if hook.settings.hints == "off":
        return ""
    journal, now, root = hook.journal, hook.envelope.at, storable(hook.project.root)
    others = [i for i in journal.sessions() if not i.key.agent_id and i.key.session_id != hook.key.session_id]
    recent = [info for info in others if info.root == root and now - info.updated < RECENT_SECONDS]
    is_latest = True
    for info in recent[:CANDIDATES]:
        session = journal.session(info.key)
        if not (session.edits.files or session.commands.failures or session.todos.items or session.lineage.spans):
            continue
        work = work_left_by(hook.project, info, session, now)
        if not is_latest:
            work = work._replace(failures=[], todos=0)
        if work.edited or work.failures or work.todos:
            name = short_id(info.key.session_id, (other.key.session_id for other in others))
            title = title_of_work(journal.run(peers.course(info.key.session_id)), work.edited)
            is_active = journal.run(peers.state(info.key.session_id, now)) == "active"
            return f"{LABEL} {point_to(work, name, title, now - info.updated, is_active=is_active)}"
        is_latest = False
    return ""
