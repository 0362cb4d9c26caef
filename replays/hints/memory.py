"""Keeps a repository's memory from one replayed session to the next."""

from tempfile import TemporaryDirectory
from typing import Self

from replays.hints.checkouts import Batch
from replays.hints.recording import Recording
from store.code.model.view import CodeView
from store.memory.learning import learn
from store.memory.model import Memory
from store.memory.notebook import Notebook
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.parts.lessons import Lesson
from store.sessions.session import Session
from store.sessions.storage.journal import Journal


class ScratchMemory:
    """Keeps one repository's memory, in a journal of its own."""

    def __enter__(self) -> Self:
        self._scratch = TemporaryDirectory(prefix="sidecar-memory-")
        self._journal = Journal(Project(self._scratch.name, self._scratch.name, self._scratch.name))
        self._waiting: dict[tuple[float, str, str, str], Lesson] = {}
        self._lessons = 0
        return self

    def __exit__(self, *failure: object) -> None:
        self._journal.close()
        self._scratch.cleanup()

    def memory(self, recording: Recording, code: CodeView) -> Memory:
        """Returns what was learned by the sessions that had ended when this one began.

        Files that are not in its tree are left out, as a live hint would find them gone.
        """
        for key in sorted((key for key in self._waiting if key[0] <= recording.began), key=lambda key: key[0]):
            teacher, lesson = Session(), self._waiting.pop(key)
            if lesson["kind"] == "task":
                lesson["detail"] = [path for path in lesson["detail"] if code.file(path)]
            teacher.lessons.latest = {lesson["kind"]: lesson}
            self._lessons += 1
            learn(self._journal, SessionKey(key[1]), teacher, 0, key[0] + self._lessons)
        return Notebook(self._journal, code)

    def keep(self, recording: Recording, session: Session) -> None:
        """Takes the lessons of a session's latest step."""
        for kind, lesson in session.lessons.latest.items():
            self._waiting[recording.ended, recording.id, kind, lesson["subject"]] = lesson


def one_run_per_task(batch: Batch) -> Batch:
    """Keeps one run of each task. Another run of the same task would have left its answer in memory."""
    firsts: dict[str, Recording] = {}
    for recording in batch.recordings:
        firsts.setdefault(recording.task or recording.id, recording)
    return batch._replace(recordings=list(firsts.values()))
