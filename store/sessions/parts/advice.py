"""Keeps the hints that we have given, so that none is said twice in a context window and the budget holds."""

from store.sessions.events import Event, Hinted
from store.sessions.parts.part import Position, SessionPart, put_last

MAX_SAID = 300
"""The most hints that are kept, which is more than any window's budget pays for."""


class Advice(SessionPart):
    def __init__(self) -> None:
        self.window = 0
        self.said: dict[str, int] = {}
        """The step of each hint of this window, by rule and key."""
        self.suggested: dict[str, int] = {}
        """The step at which each file was suggested in this window."""
        self.last_step: dict[str, int] = {}
        """When each rule last spoke in this window."""
        self.tokens = 0
        """The tokens spent on hints in this window."""

    def has_said(self, rule: str, key: str) -> bool:
        return f"{rule}:{key}" in self.said

    def keys_of(self, rule: str) -> list[str]:
        return [said.partition(":")[2] for said in self.said if said.startswith(f"{rule}:")]

    def apply(self, event: Event, now: Position) -> None:
        if now.window != self.window:
            self.window, self.said, self.suggested, self.last_step, self.tokens = now.window, {}, {}, {}, 0
        if isinstance(event, Hinted):
            put_last(self.said, f"{event.rule}:{event.key}", now.step, MAX_SAID)
            for path in event.files:
                put_last(self.suggested, path, now.step, MAX_SAID)
            self.last_step[event.rule] = now.step
            self.tokens += event.tokens
