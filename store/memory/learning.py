"""Turns what a session has just shown into notes for later ones."""

from collections.abc import Iterable
from contextlib import suppress

from store.memory import rows
from store.memory.model import Note
from store.sessions.events import SessionKey
from store.sessions.parts.lessons import Lesson
from store.sessions.session import Session
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.timeline import Timed

KEPT = {"test": 20, "fix": 100, "task": 300, "error": 200}
"""The latest notes of each kind that stay. Few test commands differ in more than their targets."""
MAX_KEYWORDS = 60
TITLE_LENGTH = 100
SHOWN_ID = 13


def learn(journal: Journal, key: SessionKey, session: Session, since_step: int, now: float) -> None:
    """Keeps the lessons of the events after `since_step`. One that the journal cannot take now is done without."""
    for lesson in session.lessons.latest.values():
        if lesson["step"] > since_step:
            with suppress(JournalError):
                journal.run(rows.learn(as_note(lesson, key.session_id, now), KEPT[lesson["kind"]]))


def learn_from_errors(journal: Journal, session_id: str, entries: Iterable[Timed], since: float) -> None:
    """Keeps how a session that no hook saw overcame its errors, from a time on."""
    from store.sessions.commands.overcoming import OpenError, follow

    errors: list[OpenError] = []
    for at, events in entries:
        for key, error, how in (remedy for event in events for remedy in follow(errors, event)):
            if at >= since:
                note = as_note(Lesson(kind="error", subject=key, detail=[error, how], step=0), session_id, at)
                journal.run(rows.learn(note, KEPT["error"]))


def as_note(lesson: Lesson, session_id: str, now: float) -> Note:
    subject, detail = lesson["subject"], lesson["detail"]
    note = Note(0, "test", f"Tests passed with `{subject}`.", "journal", session_id, now, now, subject)
    if lesson["kind"] == "fix":
        worked = " and then ".join(f"`{command}`" for command in detail)
        return note._replace(kind="fix", text=f"`{subject}` failed; what worked was {worked}.")
    if lesson["kind"] == "error":
        error, how = detail
        shown = error if len(error) <= TITLE_LENGTH else error[: TITLE_LENGTH - 1] + "…"
        text = f"In session {session_id[:SHOWN_ID]} a command with this error passed {how}. The error was: {shown}"
        return note._replace(kind="error", text=text)
    if lesson["kind"] == "task":
        from store.memory.similarity import keywords

        title = " ".join(subject.split())
        title = title if len(title) <= TITLE_LENGTH else title[: TITLE_LENGTH - 1] + "…"
        return note._replace(kind="task", text=title, subject=" ".join(keywords(subject)[:MAX_KEYWORDS]), files=detail)
    return note
