"""Plays a repository's sessions in the order of time, and finds the hints on errors that others had overcome."""

from collections import defaultdict
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hints.rules.notes import remembered
from hints.situation import Situation, Sources
from store.code.query.reader import open_index
from store.memory.learning import learn
from store.memory.notebook import Notebook
from store.project import Project
from store.sessions.commands.overcoming import open_error
from store.sessions.events import Ran, SessionKey
from store.sessions.session import Session
from store.sessions.storage.journal import Journal
from store.settings import Settings


class ErrorMet(NamedTuple):
    """Describes the first time that a session met an error which says what went wrong."""

    command: str
    error: str
    is_repeat: bool
    """Another session had met it before, whether or not that one overcame it."""
    hint: str


def errors_met(project: Project) -> Iterator[ErrorMet]:
    with Journal(project) as journal:
        keys = [info.key for info in journal.sessions() if not info.key.agent_id]
        entries = sorted((entry for key in keys for entry in journal.entries(key)), key=lambda entry: entry.at)
    sessions: defaultdict[SessionKey, Session] = defaultdict(Session)
    met_by: defaultdict[str, set[SessionKey]] = defaultdict(set)
    with TemporaryDirectory() as empty, Journal(scratch := Project(empty, empty, empty)) as notes:
        code = open_index(scratch)
        sources = Sources(memory=Notebook(notes, code))
        for entry, event in ((each, held) for each in entries for held in each.events):
            session = sessions[entry.key]
            session.now = session.now._replace(step=session.now.step + 1)
            session.lessons.apply(event, session.now)  # The rule needs no other part, and all of them take minutes.
            if not isinstance(event, Ran):
                continue
            latest = session.lessons.latest
            session.lessons.latest = {name: lesson for name, lesson in latest.items() if lesson["kind"] == "error"}
            learn(notes, entry.key, session, session.now.step - 1, entry.at)
            if (error := open_error(event)) and entry.key not in (others := met_by[error["keys"][0]]):
                hint = next(remembered(Situation(session, [event], code, Settings(), sources)), None)
                yield ErrorMet(event.command, error["text"], bool(others), hint.text if hint else "")
                others.add(entry.key)
        code.close()
