"""Turns what a session has just shown into notes for later ones."""

from contextlib import suppress

from store.memory import rows
from store.memory.model import Note
from store.sessions.events import SessionKey
from store.sessions.parts.lessons import Lesson
from store.sessions.session import Session
from store.sessions.storage.journal import Journal, JournalError

KEPT = {"test": 20, "fix": 100, "task": 300}
"""The latest notes of each kind that stay. Few test commands differ in more than their targets."""
MAX_KEYWORDS = 60
TITLE_LENGTH = 100


def learn(journal: Journal, key: SessionKey, session: Session, since_step: int, now: float) -> None:
    """Keeps the lessons of the events after `since_step`. One that the journal cannot take now is done without."""
    for lesson in session.lessons.latest.values():
        if lesson["step"] > since_step:
            with suppress(JournalError):
                journal.run(rows.learn(as_note(lesson, key.session_id, now), KEPT[lesson["kind"]]))


def as_note(lesson: Lesson, session_id: str, now: float) -> Note:
    subject, detail = lesson["subject"], lesson["detail"]
    note = Note(0, "test", f"Tests passed with `{subject}`.", "journal", session_id, now, now, subject)
    if lesson["kind"] == "fix":
        worked = " and then ".join(f"`{command}`" for command in detail)
        return note._replace(kind="fix", text=f"`{subject}` failed; what worked was {worked}.")
    if lesson["kind"] == "task":
        from store.memory.similarity import keywords

        title = " ".join(subject.split())
        title = title if len(title) <= TITLE_LENGTH else title[: TITLE_LENGTH - 1] + "…"
        return note._replace(kind="task", text=title, subject=" ".join(keywords(subject)[:MAX_KEYWORDS]), files=detail)
    return note
