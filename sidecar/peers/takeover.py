"""Sets an earlier session against its work tree, to tell whether there is work to take over."""

import time

from hints.summary.pointer import OpenWork, open_work
from sidecar.delivery.sources import WorkTreeFiles
from sidecar.peers.commits import uncommitted
from store.project import Project, git_dir_of, work_tree_at
from store.sessions.events import Edited, SessionKey, TookOver
from store.sessions.session import Session
from store.sessions.storage import peers
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo
from store.sessions.storage.session_ids import short_id


def work_left_by(project: Project, info: SessionInfo, session: Session, now: float) -> OpenWork:
    """Returns what a session has left open. When git does not answer, no edit is called uncommitted."""
    tree = work_tree_at(project, info.root or project.root)
    changed = (uncommitted(tree.root, session.edits.files) or {}) if git_dir_of(tree.root) else None
    return open_work(session, now - info.updated, WorkTreeFiles(tree), changed)


def take_over(journal: Journal, heir: SessionKey, info: SessionInfo, session: Session) -> list[TookOver]:
    """Returns the event by which `heir` inherits a session. A finished one is only looked up, as any by a subagent."""
    earlier, now = info.key.session_id, time.time()
    if heir.agent_id or heir.session_id == earlier or _are_side_by_side(journal, heir.session_id, earlier, now):
        return []
    if not any(work_left_by(journal.project, info, session, now)):
        return []
    return [TookOver(earlier, short_id(earlier, (other.key.session_id for other in journal.sessions())))]


def _are_side_by_side(journal: Journal, reader: str, other: str, now: float) -> bool:
    """Tells whether an agent that has edited since its last prompt looks at a live session, as after a hint on it."""
    is_busy = any(isinstance(event, Edited) for event in journal.run(peers.course(reader))[-1:])
    return is_busy and journal.run(peers.state(other, now)) == "active"
