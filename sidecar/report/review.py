"""Describes a session for a person who comes back to it: what was asked, what changed and what is still wrong.

It decides nothing itself. The facts are those of the recovery text, of `sidecar check` and of `sidecar sessions`.
"""

import time
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hints.standing import earlier_rules
from hints.summary.compose import section_context
from hints.summary.failures import last_test_run
from hints.summary.landmarks import standing_commits
from hints.summary.work import owed_runs
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.sure.watch import reviewed
from sidecar.delivery.sources import WorkTreeFiles, sources_for
from sidecar.report.changes import ChangedFile, changed_files
from sidecar.report.failures import Failures, failures_of
from sidecar.report.findings import Check, Findings, findings_of
from sidecar.report.history import history_of
from sidecar.report.marks import FileMark, marks_of
from sidecar.report.subagents import Subagent, subagents_of
from sidecar.report.timeline import Step, timeline_of
from sidecar.report.usage import SessionUsage, usage_of
from store.code.query.reader import IndexReader
from store.memory.model import Note
from store.sessions.events import Compacted, Replied
from store.sessions.prose.titles import title_of
from store.sessions.session import Session
from store.sessions.storage import peers
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo
from store.sessions.storage.session_ids import short_id

MAX_STEPS = 2000
MAX_OTHER_STEPS = 300
"""The steps of each session but the first."""
GIT_SECONDS = 30.0
"""No agent is waiting for the report, so git gets longer than in a hook."""


class Review(NamedTuple):
    name: str
    """The start of the session's id."""
    title: str
    state: str
    usage: SessionUsage
    session: Session
    earlier_rules: list[Note]
    answer: str
    """The message with which the agent last ended a turn."""
    changes: list[ChangedFile]
    commits: list[tuple[str, str, str]]
    failures: Failures
    test_run: tuple[str, str] | None
    owed_runs: dict[str, list[str]]
    findings: Findings
    subagents: list[Subagent]
    marks: dict[str, FileMark]
    steps: list[Step]
    steps_left_out: int
    compactions: int

    @property
    def changed_count(self) -> int:
        return sum(file.state != "reverted" for file in self.changes) + self.session.edits.forgotten


def reviews_of(chosen: Sequence[SessionInfo], journal: Journal, code: IndexReader, check: Check) -> list[Review]:
    """Reviews sessions against the work tree that `code` indexes. The first is the one that the page opens with."""
    known, check = journal.sessions(), cache(check)
    return [_review(info, known, journal, code, check, is_first=info is chosen[0]) for info in chosen]


def _review(
    info: SessionInfo, known: Sequence[SessionInfo], journal: Journal, code: IndexReader, check: Check, is_first: bool
) -> Review:
    project, session_id = code.project, info.key.session_id
    session = journal.session(info.key)
    session.apply_all(reviewed(DiskLocator(project, project.root), code, session, {}))
    disk = WorkTreeFiles(project, GIT_SECONDS)
    context = section_context(session, code, sources_for(journal, code)._replace(disk=disk))
    history = history_of(session_id, known, journal)
    own = [dated.event for dated in history if not (dated.agent or dated.is_rewound)]
    changes, failures = changed_files(context, history), failures_of(session, history)
    commits = standing_commits(context, disk.branch() or "")
    steps, steps_left_out = timeline_of(history, failures.by_step, MAX_STEPS if is_first else MAX_OTHER_STEPS)
    return Review(
        name=short_id(session_id, (other.key.session_id for other in known)),
        title=title_of(journal.run(peers.course(session_id))),
        state=journal.run(peers.state(session_id, time.time())),
        usage=usage_of(info, known, journal),
        session=session,
        earlier_rules=earlier_rules(session, context.sources.memory),
        answer=next((event.text for event in reversed(own) if isinstance(event, Replied)), ""),
        changes=changes,
        commits=commits,
        failures=failures,
        test_run=last_test_run(session),
        owed_runs=owed_runs(context),
        findings=findings_of(
            project.root, context, [each[0] for each in commits if each[0]], check, is_shown_first=is_first
        ),
        subagents=subagents_of(history),
        marks=marks_of(context, history, changes),
        steps=steps,
        steps_left_out=steps_left_out,
        compactions=sum(isinstance(event, Compacted) for event in own),
    )
