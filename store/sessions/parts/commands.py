"""Which commands are still failing, what was tried against each failure, and when the tests last ran."""

from typing import TypedDict

from store.sessions.events import Edited, Event, Prompted, Ran
from store.sessions.parts.part import Moment, Part, put_last, with_last

MAX_FAILURES = 20
MAX_TEST_RUNS = 12
MAX_TRIED = 6
MAX_COMMAND = 400
MAX_ERROR = 600


class Failure(TypedDict):
    command: str
    error: str
    exit_code: int | None
    step: int
    turn: int
    times: int
    repeats: int
    """How often in a row it failed the same way with nothing changed in between."""
    pending: list[str]
    """What was edited since it last ran."""
    tried: list[str]
    """The edits after which it still failed the same way."""


class TestRun(TypedDict):
    command: str
    failed: bool | None
    step: int


class Commands(Part):
    def __init__(self) -> None:
        self.failures: dict[str, Failure] = {}
        """By `invocation.identity`, the latest last."""
        self.test_runs: dict[str, TestRun] = {}
        self.last = ""
        """The latest command that did more than look around."""
        self.committed_at = 0
        self.changed_at = 0
        """The last step after which a command might behave differently."""

    def apply(self, event: Event, now: Moment) -> None:
        if isinstance(event, Ran):
            self._ran(event, now)
        elif isinstance(event, Prompted):
            self.changed_at = now.step
        elif isinstance(event, Edited):
            self.changed_at = now.step
            places = [f"{event.path}::{symbol.key}" for symbol in event.symbols if symbol.key] or [event.path]
            for failure in self.failures.values():
                failure["pending"] = with_last(failure["pending"], places, MAX_TRIED)

    def _ran(self, event: Ran, now: Moment) -> None:
        from store.sessions import invocation  # Most events are not commands, and a hook pays for each import.

        key = invocation.identity(event.command)
        if not key:
            return
        self.last = event.command[:MAX_COMMAND]
        if invocation.runs_tests(event.command):
            run = TestRun(command=event.command[:MAX_COMMAND], failed=event.failed, step=now.step)
            put_last(self.test_runs, key, run, MAX_TEST_RUNS)
        if event.failed:
            put_last(self.failures, key, self._failure(self.failures.get(key), event, now), MAX_FAILURES)
            return
        self.changed_at = now.step
        if "git commit" in key:
            self.committed_at = now.step
        if event.failed is not None:
            self.failures = {old: kept for old, kept in self.failures.items() if not invocation.covers(key, old)}

    def _failure(self, earlier: Failure | None, event: Ran, now: Moment) -> Failure:
        failure = Failure(
            command=event.command[:MAX_COMMAND],
            error=event.error[:MAX_ERROR],
            exit_code=event.exit_code,
            step=now.step,
            turn=now.turn,
            times=earlier["times"] + 1 if earlier else 1,
            repeats=1,
            pending=[],
            tried=[],
        )
        if earlier and _gist(earlier) == _gist(failure):
            failure["tried"] = with_last(earlier["tried"], earlier["pending"], MAX_TRIED)
            if self.changed_at < earlier["step"]:
                failure["repeats"] += earlier["repeats"]
        return failure


def _gist(failure: Failure) -> tuple[int | None, str]:
    """Without digits, as timings, addresses and line numbers differ between runs that fail alike."""
    return failure["exit_code"], "".join(letter for letter in failure["error"] if not letter.isdigit())
