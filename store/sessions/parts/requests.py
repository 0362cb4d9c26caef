"""What the user asked for, in their own words."""

from typing import TypedDict

from store.sessions.events import Event, Prompted
from store.sessions.parts.part import Moment, Part

MAX_REQUESTS = 12
MAX_TEXT = 2400


class Request(TypedDict):
    text: str
    turn: int


class Requests(Part):
    def __init__(self) -> None:
        self.kept: list[Request] = []
        """The first request and the latest ones, in order."""
        self.count = 0

    def apply(self, event: Event, now: Moment) -> None:
        if isinstance(event, Prompted):
            self.count += 1
            self.kept.append(Request(text=event.text[:MAX_TEXT], turn=now.turn))
            del self.kept[1 : -MAX_REQUESTS + 1]
