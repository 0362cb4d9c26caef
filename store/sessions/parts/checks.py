"""Keeps what the check of the session's edits last found, and which findings the agent has been made to face."""

from typing import Any

from store.sessions.events import Checked, Continued, Event, Finding
from store.sessions.parts.part import Position, SessionPart, with_last

MAX_TOLD = 2000
"""More findings than a session's open changes can hold."""


class Checks(SessionPart):
    CONCERNS = (Checked, Continued)

    def __init__(self) -> None:
        self.step = 0
        """The step of the latest check."""
        self.turn_end_step = 0
        """The step of the latest check at the end of a turn."""
        self.likely_fields: list[list[Any]] = []
        self.told: list[str] = []
        """The identities of the findings for which a turn was continued."""
        self.is_continuing = False
        """Whether we continued the turn, and it has not ended since."""

    def likely(self) -> list[Finding]:
        """Returns the likely findings of the latest check."""
        return [Finding(*fields) for fields in self.likely_fields]

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Continued):
            self.told, self.is_continuing = with_last(self.told, list(event.identities), MAX_TOLD), True
        elif isinstance(event, Checked):
            self.step, self.likely_fields = now.step, [list(finding) for finding in event.findings]
            if event.occasion == "turn_end":
                self.turn_end_step, self.is_continuing = now.step, False
