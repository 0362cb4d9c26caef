"""Replays a repository's tasks in date order with memory kept, and measures what memory would add to the ranking."""

from collections.abc import Mapping
from tempfile import TemporaryDirectory
from typing import Self

from hints.ranking.evidence import Signals, best_first
from hints.ranking.model import SHORTLIST, Head, score
from replays.hints.checkouts import Batch
from replays.hints.recording import Recording
from store.code.model.view import CodeView
from store.memory.learning import learn
from store.memory.model import Memory
from store.memory.notebook import Notebook
from store.memory.similarity import similar_tasks
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.sessions.storage.journal import Journal

ALONE = "Files that similar tasks ended in"
BLENDED = "Session Sidecar plus those files"
WEIGHT = 2.3
"""This is the weight of a task's likeness, when it is fitted beside the shipped signals on the development sessions."""
LEAST_LIKENESS = 0.05


class ScratchMemory:
    """Keeps one repository's memory, in a journal of its own."""

    def __enter__(self) -> Self:
        self._scratch = TemporaryDirectory(prefix="sidecar-memory-")
        self._journal = Journal(Project(self._scratch.name, self._scratch.name, self._scratch.name))
        self._sessions = 0
        return self

    def __exit__(self, *failure: object) -> None:
        self._journal.close()
        self._scratch.cleanup()

    def memory(self, code: CodeView) -> Memory:
        return Notebook(self._journal, code)

    def keep(self, recording: Recording, session: Session, code: CodeView) -> None:
        """Takes the lessons of an ended session, without the scratch files that a live hint would find gone."""
        if task := session.lessons.latest.get("task"):
            task["detail"] = [path for path in task["detail"] if code.file(path)]
        self._sessions += 1
        learn(self._journal, SessionKey(recording.id), session, 0, float(self._sessions))


def one_run_per_task(batch: Batch) -> Batch:
    """Keeps one run of each task. Another run of the same task would have left its answer in memory."""
    firsts: dict[str, Recording] = {}
    for recording in batch.recordings:
        firsts.setdefault(recording.task or recording.id, recording)
    return batch._replace(recordings=list(firsts.values()))


def memory_rankings(
    session: Session, memory: Memory, rank: Head, candidates: Mapping[str, Signals]
) -> dict[str, list[str]]:
    likeness: dict[str, float] = {}
    for task, closeness in similar_tasks(session.trail.task, memory.learned("task"), LEAST_LIKENESS):
        likeness = {path: closeness for path in task.files if path not in session.files.opened} | likeness
    blended = {path: score(rank, signals) + WEIGHT * likeness.get(path, 0.0) for path, signals in candidates.items()}
    return {ALONE: best_first(likeness)[:SHORTLIST], BLENDED: best_first(blended)[:SHORTLIST]}
