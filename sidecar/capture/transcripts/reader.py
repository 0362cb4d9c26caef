"""What the readers of every client's transcript share: the steps that they give, and how they make one.

A reader is fed records in order and touches no disk. Tool calls go through the adapters that hooks use.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, TypedDict

from sidecar.capture import actions
from sidecar.capture.activity import Place
from sidecar.capture.transcripts.statements import statements_in
from sidecar.clients.moments import Payload, ToolCall, text
from sidecar.clients.table import adapter
from store.sessions.events import Edited, Event, Prompted, Ran, Rewound

MAX_REMEMBERED = 300
"""Prompts that a rewind can go back to, and calls that a rewritten record may repeat."""
TICK = 1e-4
"""Seconds. Keeps steps in order where the client's clock does not."""


class Step(NamedTuple):
    """One prompt, tool call, compaction, rewind or remark."""

    at: float
    origin: str
    """The client's id for it, where it has one."""
    events: Sequence[Event]
    """Empty for a call that the reader was told is known."""
    summary: str = ""
    """At a compaction, the client's own."""


class Progress(TypedDict):
    """What a reader needs to go on later. It is stored, so it holds ids and times only."""

    at: float
    cwd: str
    prompts: list[tuple[str, float]]
    """How a rewind would name each prompt that still stands, and its time."""
    calls: list[str]
    linked: bool
    """Records name their parents, so one without a parent starts the conversation anew."""
    copying: bool
    """The client is writing out again the messages that outlive a compaction."""


class Setting(NamedTuple):
    place_of: Callable[[str], Place]
    """From a working directory, which may be empty."""
    known: Container[str] = ()
    """Calls whose events are not wanted."""
    delegated: bool = False
    """The transcript is a subagent's."""
    content: Callable[[str], bytes | None] = lambda path: None
    """A file as it is now, which shows its line ends."""
    is_hurried: Callable[[], bool] = lambda: False
    """Whether time is too short to find the symbols that an edit changed."""


def new_progress() -> Progress:
    return Progress(at=0.0, cwd="", prompts=[], calls=[], linked=False, copying=False)


class Reader:
    client = ""
    summary_lingers = False
    """Hooks see the client's latest summary in every model request, so they will report that compaction themselves."""

    def __init__(self, setting: Setting, progress: Progress) -> None:
        self.setting = setting
        self.progress = progress
        self.pending: dict[str, tuple[str, Payload]] = {}
        """The name and arguments of each call that has no result yet."""

    def read(self, line: Payload) -> Iterator[Step]:
        raise NotImplementedError

    def step(self, record: Payload, origin: str, events: Sequence[Event], summary: str = "") -> Step:
        self.progress["at"] = max(self.progress["at"] + TICK, _seconds(text(record, "timestamp")))
        return Step(self.progress["at"], origin, events, summary)

    def prompt(self, record: Payload, origin: str, words: str, anchor: str | None = None) -> Iterator[Step]:
        """`anchor` is what a rewind would name it by. A prompt without one came in the middle of a turn."""
        if not words.strip():
            return
        events = actions.prompted(words, self._place()).events
        marked = [
            event._replace(delegated=self.setting.delegated) if isinstance(event, Prompted) else event
            for event in events
        ]
        step = self.step(record, origin, marked)
        if anchor is not None:
            self.pending.clear()
            self.progress["prompts"] = [*self.progress["prompts"], (anchor, step.at)][-MAX_REMEMBERED:]
        yield step

    def rewind(self, anchor: str) -> Iterator[Step]:
        """Back to just before the prompt with this anchor, if there is one."""
        prompts = self.progress["prompts"]
        for position, (known, at) in enumerate(prompts):
            if known == anchor:
                self.progress["prompts"] = prompts[:position]
                yield self.step({}, "", [Rewound(at)])
                return

    def call(self, record: Payload, origin: str, call: ToolCall, written: str | None = None) -> Iterator[Step]:
        """`written` is the file's text after an edit, where the record shows it."""
        if origin and origin in self.setting.known:
            yield self.step(record, origin, ())
            return
        activity = adapter(self.client).tool_activity(call, self._place())
        events = list(activity.events)
        if any(isinstance(event, Ran) and event.failed and event.exit_code for event in events):
            events = [event for event in events if not isinstance(event, Edited)]
        if written is not None and events and isinstance(edit := events[0], Edited):
            from sidecar.capture.transcripts.edits import described

            original = dict(activity.originals).get(edit.path)
            present = self.setting.content(edit.path) or b""
            events[0] = described(edit, original, written, present, with_symbols=not self.setting.is_hurried())
        if events:
            yield self.step(record, origin, events)

    def remark(self, record: Payload, words: str) -> Iterator[Step]:
        if events := statements_in(words):
            yield self.step(record, "", events)

    def _place(self) -> Place:
        return self.setting.place_of(self.progress["cwd"])


def joined_text(content: object) -> str:
    """A string, or the texts of a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (text(block, "text") for block in content))) if isinstance(content, list) else ""


def _seconds(timestamp: str) -> float:
    try:
        return datetime.fromisoformat(timestamp).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
