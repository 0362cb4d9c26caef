"""Follows each failure of a session and its subagents to its end, by the rules that the recovery text uses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from hints.summary.failures import crashed_script, failure_remarks
from sidecar.report.history import DatedEvent
from store.sessions.commands.outcomes import Failure, problems_of
from store.sessions.events import Event, Problem, Prompted, Ran, Reported, Run
from store.sessions.parts.commands import MAX_FAILURES, Commands
from store.sessions.parts.part import Position
from store.sessions.session import Session

Fate = Literal["stands", "fixed", "gone"]
"""A failure is `gone` if it is no longer reported but no run showed it to pass, as when its test was deleted."""
Identity = tuple[str, ...]


class ShownFailure(NamedTuple):
    command: str
    """It is empty for a run that showed only within a longer command."""
    agent: str
    problems: list[tuple[Problem, Fate]]
    unnamed: int
    error: str
    """The output's own words, where no problem has any or the runner cut them all short."""
    fate: Fate
    remarks: Sequence[str] = ()


class Failures(NamedTuple):
    standing: list[ShownFailure]
    """The main agent's, the latest first, and then those that only a subagent saw."""
    fixed: list[ShownFailure]
    """Each test or error that a later run showed to be mended, once."""
    crashed: ShownFailure | None
    by_step: dict[int, list[ShownFailure]]
    """The runs that failed at each position of the history."""

    @property
    def total(self) -> int:
        """Counts the tests and errors that still fail. A run that names none counts as one."""
        return sum(len(failure.problems) + failure.unnamed or 1 for failure in self.standing)

    def has_standing(self, agent: str) -> bool:
        """Tells whether anything that this agent saw fail still does."""
        return any(each.agent == agent and each.fate == "stands" for step in self.by_step.values() for each in step)


class _Course(NamedTuple):
    """Holds what became of the failures of all agents together."""

    commands: Commands
    now: Position
    seen: list[tuple[int, str, Failure]]
    """Each failure as it first was, after its position in the history and its key."""
    ends: dict[Identity, Fate]
    """The way in which each left the list."""


def failures_of(session: Session, history: Sequence[DatedEvent]) -> Failures:
    together, now, seen, ends = _follow(history)
    own = session.commands.failures
    known = _identities(own)
    fates: dict[Identity, Fate] = ends | dict.fromkeys(known | _identities(together.failures), "stands")
    standing = [
        _shown(key, failure, "", fates)._replace(remarks=failure_remarks(failure, session.now.turn))
        for key, failure in sorted(own.items(), key=lambda item: -item[1]["step"])
    ]
    for key, failure in reversed(together.failures.items()):
        shown = _shown(key, failure, history[failure["step"] - 1].agent, fates)
        fresh = [each for each in shown.problems if _identity(each[0]) not in known]
        if shown.agent and (fresh or (not shown.problems and key not in own)):
            standing.append(shown._replace(problems=fresh, remarks=failure_remarks(failure, now.turn)))
    by_step: dict[int, list[ShownFailure]] = {}
    for position, key, failure in seen:
        by_step.setdefault(position, []).append(_shown(key, failure, history[position].agent, fates))
    crashed = crashed_script(session)
    return Failures(standing, list(_fixed(by_step)), crashed and _shown("", crashed, "", {("",): "stands"}), by_step)


def _follow(history: Sequence[DatedEvent]) -> _Course:
    """Folds all agents' commands as one agent's, since any of them may mend what another saw fail."""
    state, now = Commands(), Position(step=0, turn=0, window=0)
    seen: list[tuple[int, str, Failure]] = []
    ends: dict[Identity, Fate] = {}
    for position, (_, agent, event, _, is_rewound) in enumerate(history):
        is_prompt = isinstance(event, Prompted)
        if is_rewound or not isinstance(event, Commands.CONCERNS) or (is_prompt and agent):
            continue
        now = Position(position + 1, now.turn + is_prompt, 0)
        before, was_full = _identities(state.failures), len(state.failures) >= MAX_FAILURES
        state.apply(event, now)
        fresh = [(position, key, each.copy()) for key, each in state.failures.items() if each["step"] == now.step]
        seen += fresh
        is_mended = _shows_passes(event, [each for _, _, each in fresh]) and not (was_full and fresh)
        ends |= dict.fromkeys(before - _identities(state.failures), "fixed" if is_mended else "gone")
    return _Course(state, now, seen, ends)


def _shows_passes(event: Event, fresh: Sequence[Failure]) -> bool:
    """Tells whether what an event took off the list has passed. A run that broke off says nothing of the rest."""
    runs: Sequence[Run] = (event.runs or ()) if isinstance(event, Ran) else ()
    if isinstance(event, Reported) and event.run:
        runs = [event.run]
    if not fresh:
        has_passed = isinstance(event, Reported) or (isinstance(event, Ran) and event.runs is None and not event.failed)
        return has_passed or any(run.failed is False for run in runs)
    failed = [run for run in runs if run.failed]
    return bool(failed) and all(run.complete and all(each.subject for each in run.problems) for run in failed)


def _shown(key: str, failure: Failure, agent: str, fates: Mapping[Identity, Fate]) -> ShownFailure:
    problems = [(problem, fates.get(_identity(problem), "gone")) for problem in problems_of(failure)]
    found = {fate for _, fate in problems} or {fates.get((key,), "gone")}
    if failure["unnamed"]:
        found.add(fates.get((key,), "gone"))
    fate: Fate = "stands" if "stands" in found else "gone" if "gone" in found else "fixed"
    is_explained = any(problem.text and not problem.text.endswith("...") for problem, _ in problems)
    error = "" if is_explained else failure["error"].strip()
    return ShownFailure(failure["command"], agent, problems, failure["unnamed"], error, fate)


def _fixed(by_step: Mapping[int, list[ShownFailure]]) -> Iterator[ShownFailure]:
    said: set[Identity] = set()
    for failure in (each for failures in reversed(list(by_step.values())) for each in failures):
        problems = [each for each in failure.problems if each[1] == "fixed" and _identity(each[0]) not in said]
        if problems or (not failure.problems and failure.fate == "fixed" and (failure.command,) not in said):
            said |= {(failure.command,), *(_identity(problem) for problem, _ in problems)}
            yield failure._replace(problems=problems, unnamed=0, fate="fixed")


def _identities(failures: Mapping[str, Failure]) -> set[Identity]:
    problems = {_identity(problem) for failure in failures.values() for problem in problems_of(failure)}
    return problems | {(key,) for key in failures}


def _identity(problem: Problem) -> Identity:
    """Identifies a problem across runs, in which its line and a test's message may differ."""
    words = problem.subject or problem.text * (problem.kind != "test")
    return problem.kind, problem.path.rpartition("/")[2], words
