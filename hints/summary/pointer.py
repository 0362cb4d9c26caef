"""Judges what a session left open, and writes the two lines that tell a new session of it."""

from collections.abc import Mapping
from typing import NamedTuple

from hints.quoting import listing, plain
from hints.situation import Disk
from hints.summary.checking import CheckedEdit, check_edits
from hints.summary.failures import failure_name
from hints.wording import ago, counted
from store.sessions.commands.outcomes import Failure
from store.sessions.parts.edits import DIGEST_PREFIX
from store.sessions.session import Session

RECENT_SECONDS = 4 * 24 * 3600
"""How long a failure or a todo counts as open. Friday's is still recent on Tuesday morning."""
SHOWN_TITLE = 120


class OpenWork(NamedTuple):
    """Holds what a session has left to do. With none of it, the session is finished."""

    edited: list[str]
    """The files that are as the session left them, and not committed."""
    reworked: list[str]
    """Its files that someone has changed since, of which git still has a version from before its edits."""
    failures: list[Failure]
    todos: int
    is_cut_off: bool
    """Whether it stopped on its last request with no answer, edit or commit."""


def open_work(session: Session, idle_seconds: float, disk: Disk, uncommitted: Mapping[str, str] | None) -> OpenWork:
    """Judges a session by the files that git calls `uncommitted`, each with its last committed hash.

    Without git, only the session's own commits count.
    """
    standing = [edit for edit in check_edits(session.edits, disk).standing if not edit.tree]
    committed_at = max([session.commands.committed_at, *(commit["step"] for commit in session.repository.commits)])
    if uncommitted is None:
        loose = [edit for edit in standing if edit.edit["step"] > committed_at and not edit.drifted]
    else:
        loose = [edit for edit in standing if edit.path in uncommitted and _is_loose(edit, uncommitted[edit.path])]
    edited, reworked = ([edit.path for edit in loose if edit.drifted == drifted] for drifted in (False, True))
    if not loose and idle_seconds > RECENT_SECONDS:
        return OpenWork([], [], [], 0, False)
    failures = list(session.commands.failures.values())
    todos = [*session.todos.open(), *(todo for _, todo in session.todos.open_inherited())]
    if standing and not loose:
        # Whoever committed the work took it for done, with what failed before and the step that was under way.
        last_commit = committed_at if committed_at > session.edits.last_step else session.now.step
        failures = [failure for failure in failures if failure["step"] > last_commit]
        todos = todos if any(todo["status"] == "pending" for todo in todos) else []
    is_cut_off = bool(session.requests.kept) and not (session.has_answered or session.edits.files or committed_at)
    return OpenWork(edited, reworked, failures, len(todos), is_cut_off)


def point_to(work: OpenWork, name: str, title: str, idle_seconds: float, *, is_active: bool) -> str:
    """Writes the notice on a session that left edits, a failure or a todo."""
    left = [
        f"edits to {listing(work.edited, 2)}" if work.edited else "",
        f"{failure_name(work.failures[-1], 80)} failing" if work.failures else "",
        counted(work.todos, "open todo") if work.todos else "",
    ]
    about = f' on "{plain(title, SHOWN_TITLE)}"' if title else ""
    return (
        f"Another session here, last active {ago(idle_seconds)}{about}, left {'; '.join(filter(None, left))}."
        f"{' It may still be at work.' * is_active}\n"
        f'If you are asked to continue that work, load it with get_session_summary(earlier="{plain(name)}").'
    )


def _is_loose(checked: CheckedEdit, committed: str) -> bool:
    """Tells whether a file differs from the last commit by the session's edits, and not only by someone else's."""
    edit = checked.edit
    return not checked.drifted or committed == edit["original"] or committed[:DIGEST_PREFIX] in edit["versions"]
