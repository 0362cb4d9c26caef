"""Keeps which tests, builds and linters still fail, what was tried against each, and when the tests last ran."""

from store.sessions.commands.outcomes import MAX_COMMAND, Failure, Job, TestRun, problems_of, scopes_in
from store.sessions.events import Edited, Event, Prompted, Ran, Reported
from store.sessions.parts.part import Position, SessionPart, put_last, with_last

MAX_FAILURES = 20
MAX_ERRORS = 6
MAX_TEST_RUNS = 12
MAX_JOBS = 6
MAX_CI_RUNS = 30
MAX_TRIED = 6
MAX_ERROR = 600
PROSE = (".md", ".rst", ".adoc")
"""An edit to such a file is not counted as an edit of the code."""
ERROR_TURNS = 1
"""After more prompts, a failed errand or script was done some other way or is no longer wanted."""


class Commands(SessionPart):
    CONCERNS = (Ran, Reported, Prompted, Edited)

    def __init__(self) -> None:
        self.failures: dict[str, Failure] = {}
        """The runs of tests, builds, linters, type checkers and CI that still fail, the latest last."""
        self.forgotten = 0
        """How many of the oldest failures made room for others."""
        self.errors: dict[str, Failure] = {}
        """Other commands that failed lately and have not worked since, by their identity."""
        self.test_runs: dict[str, TestRun] = {}
        """By command, the latest last. A command that could not start its tests is not among them."""
        self.test_runs_lost_at = 0
        """The step of the latest run of tests that made room for others."""
        self.jobs: dict[str, Job] = {}
        self.past_ci: list[str] = []
        """The ids of the CI runs whose failures were dealt with. Looking at one again brings no news."""
        self.last = ""
        """The latest command that did more than look around. Of a line with a run, it is only that run."""
        self.committed_at = 0
        self.edited_at = 0
        self.formatted_at = 0
        self.is_stashed = False
        """Whether the agent has just put its changes away, so that a run now shows how things were without them."""
        self.changed_at = 0
        """The last step after which a command might behave differently."""

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Ran):
            self._ran(event, now)
        elif isinstance(event, Reported) and (not event.job or event.job in self.jobs):
            from store.sessions.parts.runs import record_report

            record_report(self, event, now)
        elif isinstance(event, Prompted):
            self.changed_at, self.is_stashed = now.step, False
            self.errors = {key: error for key, error in self.errors.items() if now.turn - error["turn"] <= ERROR_TURNS}
        elif isinstance(event, Edited):
            self._edited(event, now)

    def failed_since(self, step: int) -> Failure | None:
        """Returns a failure or an error from after a step, if there is one."""
        return next((each for each in [*self.failures.values(), *self.errors.values()] if each["step"] > step), None)

    def note_failure(self, failure: Failure, earlier: Failure | None) -> Failure:
        """Carries the counts of an earlier failure of the same command over to a new one."""
        if earlier:
            failure["times"] += earlier["times"]
            if (earlier["exit_code"], earlier["signature"]) == (failure["exit_code"], failure["signature"]):
                failure["tried"] = with_last(earlier["tried"], earlier["pending"], MAX_TRIED)
                failure["repeats"] += earlier["repeats"] if self.changed_at < earlier["step"] else 0
        return failure

    def _edited(self, event: Edited, now: Position) -> None:
        self.changed_at, self.is_stashed = now.step, False
        if event.path.endswith(PROSE):
            return
        self.edited_at = now.step
        places = [f"{event.path}::{symbol.key}" for symbol in event.symbols if symbol.key] or [event.path]
        for failure in [*self.failures.values(), *self.errors.values()]:
            failure["pending"] = with_last(failure["pending"], places, MAX_TRIED)
            failure["rerun_unseen"] = False
        if event.change == "removed":
            self.failures = {key: each for key, each in self.failures.items() if _outlives(each, event.path)}

    def _ran(self, event: Ran, now: Position) -> None:
        # Most events are not commands, most commands are not runs, and a hook pays for each import.
        from store.sessions.commands import invocation

        steps = invocation.steps(event.command)
        if not steps and not event.runs:
            return
        if event.exit_code not in invocation.CANNOT_EXECUTE:
            self.last = event.command[:MAX_COMMAND]
        identity, has_failing_run = invocation.identity(event.command), False
        uses_git = any(words[0] in ("git", "gh") for words in steps)
        if event.runs != () or any(uses_git or not failure["command"] for failure in self.failures.values()):
            from store.sessions.parts.runs import record_command

            has_failing_run = record_command(self, event, steps, now)
        for words in steps if uses_git else ():
            if words[:2] == ["git", "stash"] and words[2:3] not in (["list"], ["show"]):
                self.is_stashed = words[2:3] not in (["pop"], ["apply"], ["drop"]) and not event.failed
        earlier = self.errors.pop(identity, None) if event.failed is not None else None
        if event.failed and not has_failing_run:
            from store.sessions.parts.runs import record_error

            put_last(self.errors, identity, record_error(self, event, earlier, now), MAX_ERRORS)
        elif not event.failed:
            self.changed_at = now.step
            if any(words[0] == "git" and "commit" in words for words in steps):
                self.committed_at = now.step


def _outlives(failure: Failure, removed: str) -> bool:
    """Drops the problems of a deleted file, such as a throwaway test. Returns whether anything still fails."""
    problems = problems_of(failure)
    if not problems:
        return any(scope.targets != (removed,) for scope in scopes_in(failure))
    failure["problems"] = [list(each) for each in problems if not _is_same_file(each.path, removed)]
    return bool(failure["problems"])


def _is_same_file(printed: str, path: str) -> bool:
    return f"/{path}".endswith(f"/{printed}") or printed.endswith(f"/{path}")
