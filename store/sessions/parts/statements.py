"""Keeps what the agent said that is worth hearing again: decisions, dead ends, and its last word on the work."""

from store.sessions.events import Event, Stated
from store.sessions.parts.part import Position, SessionPart, with_last

MAX_STATEMENTS = 8
MAX_TEXT = 400


class Statements(SessionPart):
    def __init__(self) -> None:
        self.decisions: list[str] = []
        self.dead_ends: list[str] = []
        self.status = ""

    def apply(self, event: Event, now: Position) -> None:
        if not isinstance(event, Stated):
            return
        text = event.text[:MAX_TEXT]
        if event.kind == "decision":
            self.decisions = with_last(self.decisions, [text], MAX_STATEMENTS)
        elif event.kind == "dead_end":
            self.dead_ends = with_last(self.dead_ends, [text], MAX_STATEMENTS)
        else:
            self.status = text
