"""Gathers evidence from what came before a request: the agent's last words, earlier sessions and recent commits."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

from hints.ranking.evidence import Clue, Evidence, best_first
from hints.ranking.exclusions import Exclusions
from hints.ranking.mentions import definitions, dotted_names, looks_like_code
from store.code.model.view import CodeView
from store.memory.model import Note
from store.sessions.parts.trail import WHOLE_TASK_WORDS
from store.sessions.session import Session

MAX_NAMES = 12
MAX_SUBJECT = 3000
KEPT = 8
COMMITS = 30
COMMIT_FADE = 0.8
TASK_FADE = 0.8
LEAST_LIKENESS = 0.1
LIKE = 0.4
"""From this likeness on, an earlier request is given as a reason."""


def subject_of(session: Session) -> str:
    """Returns what a short prompt is about: the agent's last answer, the plan just made and what has just failed."""
    turn = session.trail.task_turn - 1
    if session.trail.words >= WHOLE_TASK_WORDS or turn < 1:
        return ""
    answers = [answer["text"] for answer in session.statements.answers[-1:] if answer["turn"] == turn]
    plan = session.plans.outline if session.plans.turn == turn else []
    errors = [failure["error"] for failure in session.commands.failures.values() if failure["turn"] == turn]
    return "\n".join([*answers, *plan, *errors])[-MAX_SUBJECT:]


def note_subject_names(evidence: Evidence, subject: str, request: Exclusions, code: CodeView) -> None:
    """Notes the definitions of what the subject writes as code. The end of an answer says what comes next."""
    spans = " ".join(reversed(re.findall(r"`([^`\n]+)`", subject))) if "`" in subject else ""
    names = dict.fromkeys(parts[-1] for parts in dotted_names(spans) if looks_like_code(parts[-1]))
    for position, name in enumerate(list(names)[:MAX_NAMES]):
        for symbol, sureness in definitions(name, code):
            if not request.covers(symbol):
                evidence.note("subject.defines", symbol.file_path, sureness / sqrt(position + 1))
                evidence.explain("subject", symbol.file_path, Clue("just discussed", symbol.local_name, symbol.line))


def note_earlier_tasks(evidence: Evidence, session: Session, request: str, tasks: Sequence[Note]) -> None:
    """Notes the files in which earlier requests ended: the latest ones, and those like this one."""
    tasks = [task for task in tasks if any(path not in session.files.opened for path in task.files)]
    if not tasks:
        return
    from store.memory.similarity import similar_tasks

    lately: defaultdict[str, float] = defaultdict(float)
    often: defaultdict[str, float] = defaultdict(float)
    for age, task in enumerate(tasks):
        for path in task.files:
            lately[path] += TASK_FADE**age / 2
            often[path] += 1 / (len(tasks) + 2)
    for task, likeness in similar_tasks(request, tasks, LEAST_LIKENESS)[: KEPT // 2]:
        for path in task.files:
            evidence.note("earlier.alike", path, likeness)
            if likeness >= LIKE:
                evidence.explain("earlier", path, Clue("edited for a similar request in an earlier session"))
    _note_leading(evidence, "earlier.lately", lately)
    _note_leading(evidence, "earlier.often", often)


def note_latest_commits(evidence: Evidence, code: CodeView) -> None:
    """Notes the files of the latest commits. Work tends to go on where it stopped."""
    lately: defaultdict[str, float] = defaultdict(float)
    often: defaultdict[str, float] = defaultdict(float)
    for path, age, size in code.associations.changed_lately(COMMITS):
        lately[path] += COMMIT_FADE**age / sqrt(size)
        often[path] += 1 / COMMITS
    _note_leading(evidence, "recent.lately", lately)
    _note_leading(evidence, "recent.often", often)


def _note_leading(evidence: Evidence, signal: str, scores: dict[str, float]) -> None:
    """Notes a signal for the files that lead by it, and for those that are candidates already."""
    for position, path in enumerate(best_first(scores)):
        if position < KEPT or path in evidence.signals:
            evidence.note(signal, path, sqrt(scores[path]))
