"""Writes the two lines that tell a new session of an earlier one's unfinished work."""

from hints.quoting import listing, plain, quoted
from hints.situation import Disk
from hints.summary.checking import check_edits
from hints.summary.failures import failure_name
from hints.wording import counted
from store.sessions.session import Session

UNITS = (("day", 24 * 3600), ("hour", 3600), ("minute", 60))


def point_to(session: Session, name: str, idle_seconds: float, disk: Disk) -> str:
    """Writes the notice, which is empty when nothing fails, no todo is open and every edit is committed or undone."""
    failures = list(session.commands.failures.values())
    todos = session.todos.open()
    standing = check_edits(session.edits, disk).standing
    edited = [edit.path for edit in standing if edit.edit["step"] > session.commands.committed_at and not edit.drifted]
    left = [
        f"edits to {listing(edited, 2)}" if edited else "",
        f"{failure_name(failures[-1], 80)} failing" if failures else "",
        counted(len(todos), "open todo") if todos else "",
    ]
    if not any(left):
        return ""
    idle = next((counted(int(idle_seconds // size), unit) for unit, size in UNITS if idle_seconds >= size), "moments")
    typed = [request["text"] for request in session.requests.kept if request["text"]]
    about = f" on {quoted(typed[-1], 120)}" if typed else ""
    return (
        f"Another session here, last active {idle} ago{about}, left {'; '.join(filter(None, left))}.\n"
        f'If you are asked to continue that work, load it with get_session_summary(earlier="{plain(name)}").'
    )
