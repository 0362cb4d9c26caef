"""Sets an earlier session against its work tree, to tell whether there is work to take over."""

import time
from collections.abc import Sequence

from hints.summary.pointer import OpenWork, open_work
from sidecar.delivery.sources import WorkTreeFiles
from sidecar.peers.commits import uncommitted
from store.project import Project, git_dir_of, work_tree_at
from store.sessions.events import SessionKey, TookOver
from store.sessions.session import Session
from store.sessions.storage.operations import SessionInfo
from store.sessions.storage.session_ids import short_id


def work_left_by(project: Project, info: SessionInfo, session: Session, now: float) -> OpenWork:
    """Returns what a session has left open. When git does not answer, no edit is called uncommitted."""
    tree = work_tree_at(project, info.root or project.root)
    changed = (uncommitted(tree.root, session.edits.files) or {}) if git_dir_of(tree.root) else None
    return open_work(session, now - info.updated, WorkTreeFiles(tree), changed)


def take_over(
    project: Project, heir: SessionKey, info: SessionInfo, session: Session, known: Sequence[SessionInfo]
) -> list[TookOver]:
    """Returns the event by which `heir` inherits a session. A finished one is only looked up, as any by a subagent."""
    earlier = info.key.session_id
    if heir.agent_id or heir.session_id == earlier or not any(work_left_by(project, info, session, time.time())):
        return []
    return [TookOver(earlier, short_id(earlier, (other.key.session_id for other in known)))]
