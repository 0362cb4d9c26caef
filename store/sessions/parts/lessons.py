"""Keeps what this session shows that a later one could use: commands that work, remedies, and where requests led."""

from typing import TYPE_CHECKING

from store.records import TypedDict
from store.sessions.events import Edited, Event, Prompted, Ran
from store.sessions.parts.part import Position, SessionPart, with_last

if TYPE_CHECKING:
    from store.sessions.commands.overcoming import OpenError

MAX_OVERCOME = 30
MAX_COMMAND = 200
"""The longest command that is learned. A longer one is a script for the occasion."""
MAX_REQUEST = 1200
MAX_FILES = 8
FEWEST_WORDS = 4
"""The fewest words of a new request. A shorter prompt, such as "yes, go on", continues the one before it."""
REMEDY_WINDOW = 4
"""How many commands after a failure may still be its remedy."""
NOT_FOUND = 127


class FailedAttempt(TypedDict):
    command: str
    error: str
    exit_code: int | None
    since: list[str]
    """The commands that have succeeded since."""


class Lesson(TypedDict):
    kind: str
    subject: str
    detail: list[str]
    step: int


class Lessons(SessionPart):
    def __init__(self) -> None:
        self.request = ""
        self.files: list[str] = []
        """The files edited since that request."""
        self.stumble: FailedAttempt | None = None
        self.errors: list[OpenError] = []
        """The errors that may yet be seen to be overcome, the latest last."""
        self.overcome: list[str] = []
        """The keys of those that were. The agent needs no note on how it did that."""
        self.latest: dict[str, Lesson] = {}
        """The latest lesson of each kind. Whoever journals an event passes on the lessons of its step."""

    def apply(self, event: Event, now: Position) -> None:
        if (self.errors and isinstance(event, Ran | Edited | Prompted)) or _has_failed(event):
            self._follow_errors(event, now)
        if isinstance(event, Prompted) and len(event.text.split(maxsplit=FEWEST_WORDS)) >= FEWEST_WORDS:
            self.request, self.files = event.text[:MAX_REQUEST], []
        elif isinstance(event, Edited):
            self._edited(event, now)
        elif isinstance(event, Ran) and event.failed is not None:
            self._ran(event, now)

    def _follow_errors(self, event: Event, now: Position) -> None:
        from store.sessions.commands.overcoming import follow

        for number, (key, error, how) in enumerate(follow(self.errors, event)):
            self.latest[f"error {number}"] = Lesson(kind="error", subject=key, detail=[error, how], step=now.step)
            self.overcome = with_last(self.overcome, [key], MAX_OVERCOME)

    def _edited(self, event: Edited, now: Position) -> None:
        if self.stumble and self.stumble["exit_code"] != NOT_FOUND:
            self.stumble = None  # From here on, the edit may be what fixes it.
        files = [path for path in self.files if path != event.path]
        files = files if event.change == "removed" else with_last(files, [event.path], MAX_FILES)
        if self.request and {*files} != {*self.files}:
            self.latest["task"] = Lesson(kind="task", subject=self.request, detail=files, step=now.step)
        self.files = files

    def _ran(self, event: Ran, now: Position) -> None:
        if event.runs == () and not event.failed and not self.stumble:
            return
        # Most commands teach nothing, and a hook pays for each import.
        from store.sessions.commands import remedies

        if event.runs != () and (passed := remedies.passed_tests(event)) and len(passed) <= MAX_COMMAND:
            self.latest["test"] = Lesson(kind="test", subject=passed, detail=[], step=now.step)
        command = remedies.bare(event.command)
        if not command or len(command) > MAX_COMMAND:
            return
        stumble = self.stumble
        if event.failed:
            # Of several tries at one thing, the first is the one that a later session will make.
            if not (stumble and remedies.is_misuse(stumble["error"], stumble["exit_code"])):
                self.stumble = FailedAttempt(command=command, error=event.error, exit_code=event.exit_code, since=[])
            return
        if stumble:
            misuse = remedies.is_misuse(stumble["error"], stumble["exit_code"])
            if remedy := remedies.remedy(stumble["command"], misuse, stumble["since"], command):
                self.latest["fix"] = Lesson(kind="fix", subject=stumble["command"], detail=remedy, step=now.step)
            stumble["since"].append(command)
            if remedy or command == stumble["command"] or len(stumble["since"]) >= REMEDY_WINDOW:
                self.stumble = None


def _has_failed(event: Event) -> bool:
    return isinstance(event, Ran) and bool(event.failed or any(run.failed for run in event.runs or ()))
