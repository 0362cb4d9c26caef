"""Which commands are still failing, what was tried against each failure, and when the tests last ran."""

from typing import TypedDict

from store.sessions.events import Edited, Event, Prompted, Ran
from store.sessions.parts.part import Position, SessionPart, put_last, with_last

MAX_FAILURES = 20
MAX_TEST_RUNS = 12
MAX_TRIED = 6
MAX_COMMAND = 400
MAX_ERROR = 600
ERRAND_TURNS = 2
"""After more prompts, a failed errand was done some other way or is no longer wanted."""
NOT_FOUND = 127


class Failure(TypedDict):
    command: str
    identity: str
    folder: str
    steps: list[list[str]]
    """Its programs that have not passed since."""
    errand: bool
    """It fetched, moved or looked up something, so its failure is not a fault in the code."""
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
    step: int


class Commands(SessionPart):
    def __init__(self) -> None:
        self.failures: dict[str, Failure] = {}
        """The latest last."""
        self.test_runs: dict[str, TestRun] = {}
        self.last = ""
        """The latest command that did more than look around."""
        self.committed_at = 0
        self.changed_at = 0
        """The last step after which a command might behave differently."""

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Ran):
            self._ran(event, now)
        elif isinstance(event, Prompted):
            self.changed_at = now.step
            self.failures = {
                key: failure
                for key, failure in self.failures.items()
                if not failure["errand"] or now.turn - failure["turn"] <= ERRAND_TURNS
            }
        elif isinstance(event, Edited):
            self.changed_at = now.step
            places = [f"{event.path}::{symbol.key}" for symbol in event.symbols if symbol.key] or [event.path]
            for failure in self.failures.values():
                failure["pending"] = with_last(failure["pending"], places, MAX_TRIED)

    def _ran(self, event: Ran, now: Position) -> None:
        # Most events are not commands, and a hook pays for each import.
        from store.sessions.commands import invocation, settling

        command = event.command[: invocation.MAX_LENGTH]
        steps, folder = invocation.steps(command), invocation.folder_of(command)
        if not steps:
            return
        identity = invocation.identity(command)
        self.last = command[:MAX_COMMAND]
        if any(map(invocation.is_test, steps)):
            put_last(self.test_runs, identity, TestRun(command=self.last, step=now.step), MAX_TEST_RUNS)
        here = {key: old for key, old in self.failures.items() if not folder or old["folder"] in ("", folder)}
        earlier = next((old for old in here.values() if old["identity"] == identity), None)
        if event.failed is not None or event.exit_code == 0:
            for key, old in here.items():
                # A failure stands in for those that it repeats, but says nothing of the rest.
                left = settling.unsettled(old["steps"], steps, passed=not event.failed)
                if not left or old is earlier:
                    del self.failures[key]
                elif not event.failed:
                    old["steps"] = left
        if event.failed:
            failure = self._failure(earlier, event, now)
            failure["identity"], failure["folder"], failure["steps"] = identity, folder, settling.suspects(steps)
            failure["errand"] = event.exit_code == NOT_FOUND or all(map(settling.is_errand, steps))
            put_last(self.failures, f"{folder}:{identity}", failure, MAX_FAILURES)
        else:
            self.changed_at = now.step
            if any(words[0] == "git" and "commit" in words for words in steps):
                self.committed_at = now.step

    def _failure(self, earlier: Failure | None, event: Ran, now: Position) -> Failure:
        failure = Failure(
            command=event.command[:MAX_COMMAND],
            error=event.error[:MAX_ERROR],
            exit_code=event.exit_code,
            step=now.step,
            turn=now.turn,
            times=earlier["times"] + 1 if earlier else 1,
            repeats=1,
            identity="",
            folder="",
            steps=[],
            errand=False,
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
