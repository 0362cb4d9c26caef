"""Defines the steps that every client's transcript reader gives, and the base class that makes them.

A reader is fed records in order and opens no file of the project. Tool calls are read as hooks read them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, NotRequired, TypedDict

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Locator
from sidecar.capture.answers import replied
from sidecar.capture.payloads import Payload, ToolCall, text
from sidecar.capture.transcripts.statements import statements_in
from store.sessions.events import Edited, Event, Ran, Rewound

MAX_REMEMBERED = 300
"""Prompts that a rewind can go back to, and calls that a rewritten record may repeat."""
TICK = 1e-4
"""Seconds. Keeps steps in order where the client's clock does not."""


class TranscriptStep(NamedTuple):
    """One prompt, tool call, compaction, rewind or remark."""

    at: float
    origin: str
    """The client's id for it, where it has one."""
    events: Sequence[Event]
    """Empty for a call that the reader was told is known."""
    summary: str = ""
    """At a compaction, the client's own."""


class ReaderState(TypedDict):
    """What a reader needs to go on later. It is stored, so it holds ids, names and times only."""

    at: float
    cwd: str
    prompts: list[tuple[str, float]]
    """How a rewind would name each prompt that still stands, and its time."""
    calls: list[str]
    linked: bool
    """Records name their parents, so one without a parent starts the conversation anew."""
    copying: bool
    """The client is writing out again the messages that outlive a compaction."""
    latest: NotRequired[dict[str, str]]
    """The last value of each fact that records keep repeating, such as the branch."""
    delegated: NotRequired[bool]
    """The transcript itself says that it is a subagent's, whose "user" is the parent agent."""


class ReaderOptions(NamedTuple):
    locator_for: Callable[[str], Locator]
    """Gives the locator for a working directory, which may be empty."""
    known: Container[str] = ()
    """Calls whose events are not wanted."""
    delegated: bool = False
    """The transcript is a subagent's."""
    content: Callable[[str], bytes | None] = lambda path: None
    """A file as it is now, which shows its line ends."""
    is_hurried: Callable[[], bool] = lambda: False
    """Whether time is too short to find the symbols that an edit changed."""


def new_state() -> ReaderState:
    return ReaderState(at=0.0, cwd="", prompts=[], calls=[], linked=False, copying=False)


class TranscriptReader(ABC):
    """Turns one client's records into steps. The client's package has the subclass."""

    summary_lingers = False
    """Hooks see the client's latest summary in every model request, so they will report that compaction themselves."""

    def __init__(self, options: ReaderOptions, state: ReaderState) -> None:
        self.options = options
        self.state = state
        self.pending: dict[str, tuple[str, Payload]] = {}
        """The name and arguments of each call that has no result yet."""
        self.last_words: tuple[Payload, str] | None = None
        """The agent's latest message with its record, until it is known whether the turn ended with it."""

    @property
    def is_waiting(self) -> bool:
        """Tells whether a record that has been read needs a later one to become a step."""
        return bool(self.pending or self.last_words)

    @staticmethod
    @abstractmethod
    def recognizes(line: Payload) -> bool:
        """Tells whether a record is of a kind that only this client writes."""

    @staticmethod
    @abstractmethod
    def root_of(lines: Sequence[Payload], path: str) -> str:
        """Finds the folder in which the session of the transcript at `path` began, or nothing."""

    @staticmethod
    def subagent_transcripts(path: str) -> dict[str, str]:
        """Finds the transcripts of the subagents of the session at `path`, by agent id."""
        return {}

    @staticmethod
    def last_answer(path: str) -> str:
        """Reads the message that has ended the latest turn, for a client whose hook is not given it."""
        return ""

    @staticmethod
    def calls_made_with(path: str, call: str) -> set[str]:
        """Returns the ids of the tool calls in the model's reply that made this recent one, if the transcript tells."""
        return set()

    @abstractmethod
    def read(self, line: Payload) -> Iterator[TranscriptStep]:
        """Yields the steps that the next record completes."""

    @abstractmethod
    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        """Says what a tool call did, as the client's hook adapter would."""

    def step(self, record: Payload, origin: str, events: Sequence[Event], summary: str = "") -> TranscriptStep:
        self.state["at"] = max(self.state["at"] + TICK, _seconds(text(record, "timestamp")))
        return TranscriptStep(self.state["at"], origin, events, summary)

    def prompt(self, record: Payload, origin: str, words: str, anchor: str | None = None) -> Iterator[TranscriptStep]:
        """Makes a prompt's step. `anchor` is what a rewind would name it by; a prompt in mid-turn has none."""
        if not words.strip():
            return
        if anchor is not None:
            yield from self.end_turn()
        delegated = self.options.delegated or self.state.get("delegated", False)
        if not (events := actions.prompted(words, self._locator(), delegated=delegated).events):
            return
        step = self.step(record, origin, events)
        if anchor is not None:
            self.pending.clear()
            self.state["prompts"] = [*self.state["prompts"], (anchor, step.at)][-MAX_REMEMBERED:]
        yield step

    def rewind(self, anchor: str) -> Iterator[TranscriptStep]:
        """Goes back to just before the prompt with this anchor, if there is one."""
        prompts = self.state["prompts"]
        for position, (known, at) in enumerate(prompts):
            if known == anchor:
                self.last_words = None
                self.state["prompts"] = prompts[:position]
                yield self.step({}, "", [Rewound(at)])
                return

    def call(
        self, record: Payload, origin: str, call: ToolCall, written: str | None = None
    ) -> Iterator[TranscriptStep]:
        """Makes a tool call's step. `written` is the file's text after an edit, where the record shows it."""
        if origin and origin in self.options.known:
            yield self.step(record, origin, ())
            return
        activity = self.tool_activity(call, self._locator())
        events = list(activity.events)
        if any(isinstance(event, Ran) and event.failed and event.exit_code for event in events):
            events = [event for event in events if not isinstance(event, Edited)]
        if written is not None and events and isinstance(edit := events[0], Edited):
            from sidecar.capture.transcripts.edits import described

            original = dict(activity.originals).get(edit.path)
            present = self.options.content(edit.path) or b""
            events[0] = described(edit, original, written, present, with_symbols=not self.options.is_hurried())
        if events:
            yield self.step(record, origin, events)

    def remark(self, record: Payload, words: str) -> Iterator[TranscriptStep]:
        """Makes the step for a message of the agent's, and holds the message in case it is the turn's last."""
        if words.strip():
            self.last_words = record, words
        if events := statements_in(words):
            yield self.step(record, "", events)

    def end_turn(self) -> Iterator[TranscriptStep]:
        """Makes the step for the agent's answer, if its latest message was followed by no tool call."""
        held, self.last_words = self.last_words, None
        if held and (events := replied(held[1])):
            yield self.step(held[0], "", events)

    def is_news(self, fact: str, value: str) -> bool:
        """Notes the value of a fact that records keep repeating, and tells whether it has changed."""
        latest = self.state.setdefault("latest", {})
        earlier, latest[fact] = latest.get(fact, ""), value
        return earlier != value

    def is_first(self, origin: str) -> bool:
        """Notes something that several records tell of, and tells whether this is the first of them."""
        if origin in self.state["calls"]:
            return False
        self.state["calls"] = [*self.state["calls"], origin][-MAX_REMEMBERED:]
        return True

    def _locator(self) -> Locator:
        return self.options.locator_for(self.state["cwd"])


def joined_text(content: object) -> str:
    """Returns the text of a message, whose content is a string or a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (text(block, "text") for block in content))) if isinstance(content, list) else ""


def _seconds(timestamp: str) -> float:
    try:
        return datetime.fromisoformat(timestamp).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
