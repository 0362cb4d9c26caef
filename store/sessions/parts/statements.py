"""Keeps what the agent said that is worth hearing again: answers, findings, decisions, and its subagents' reports."""

from store.records import TypedDict
from store.sessions.events import Event, Replied, Stated, SubagentReplied
from store.sessions.parts.part import Position, SessionPart, put_last, with_last

MAX_STATEMENTS = 8
MAX_TEXT = 700
MAX_ANSWERS = 3
MAX_REPORTS = 4
MAX_MESSAGE = 6100
BRIEF = 200
"""An answer shorter than this, such as "Pushed.", gives way to the next one, so that it pushes out no real finding."""


class Message(TypedDict):
    text: str
    subject: str
    """What a subagent was asked to do, or its kind."""
    since: int
    """The step of the answer before it."""
    step: int
    turn: int


class Statements(SessionPart):
    CONCERNS = (Stated, Replied, SubagentReplied)

    def __init__(self) -> None:
        self.decisions: list[str] = []
        self.decided_in: dict[str, int] = {}
        """The turn of each decision."""
        self.dead_ends: list[str] = []
        self.findings: list[str] = []
        """What the agent has found out since its last answer."""
        self.status = ""
        """What it last said that it was about to do, if it has not answered since."""
        self.answers: list[Message] = []
        self.reports: list[Message] = []

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Stated):
            self._stated(event.kind, event.text[:MAX_TEXT], now)
        elif isinstance(event, Replied):
            self.findings, self.status = [], ""
            self.decisions = [text for text in self.decisions if not _is_intention(text)]
            earlier = [each for each in self.answers if len(each["text"]) >= BRIEF]
            self.answers = self._with_message(earlier, event.text, "", now)[-MAX_ANSWERS:]
        elif isinstance(event, SubagentReplied):
            self.reports = self._with_message(self.reports, event.text, event.subject, now)[-MAX_REPORTS:]

    def _stated(self, kind: str, text: str, now: Position) -> None:
        if kind == "decision":
            self.decisions = with_last(self.decisions, [text], MAX_STATEMENTS)
            put_last(self.decided_in, text, now.turn, MAX_STATEMENTS)
        elif kind == "dead_end":
            self.dead_ends = with_last(self.dead_ends, [text], MAX_STATEMENTS)
        elif kind == "finding":
            self.findings, self.status = with_last(self.findings, [text], MAX_STATEMENTS), ""
        else:
            self.status = text

    def _with_message(self, messages: list[Message], text: str, subject: str, now: Position) -> list[Message]:
        since = self.answers[-1]["step"] if self.answers else 0
        added = Message(text=text[:MAX_MESSAGE], subject=subject[:MAX_TEXT], since=since, step=now.step, turn=now.turn)
        return [*(each for each in messages if each["text"] != added["text"]), added]


def _is_intention(decision: str) -> bool:
    """Tells a decision on how to go about the turn's work, which is out of date once the turn has ended."""
    words = decision.lower().replace("’", "'")
    return ("i'll " in words or "i will " in words) and " go with " not in words
