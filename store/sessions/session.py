"""What is known of one agent's session: a pure fold over its events, made of independent parts.

Every part is bounded, so a late event costs what an early one did. Nothing here knows of storage, clients or time.
"""

import json
from collections.abc import Iterable
from typing import Self

from store.sessions.events import Compacted, Event, Prompted, Rewound
from store.sessions.parts.advice import Advice
from store.sessions.parts.commands import Commands
from store.sessions.parts.contracts import Contracts
from store.sessions.parts.edits import Edits
from store.sessions.parts.files import Files
from store.sessions.parts.lessons import Lessons
from store.sessions.parts.part import Moment, Part
from store.sessions.parts.queries import Queries
from store.sessions.parts.requests import Requests
from store.sessions.parts.rules import Rules
from store.sessions.parts.statements import Statements
from store.sessions.parts.todos import Todos
from store.sessions.parts.trail import Trail

VERSION = 1
"""Raised when a part changes what it keeps. Older snapshots are then refused, and the journal is folded again."""


class Session:
    def __init__(self) -> None:
        self.now = Moment(step=0, turn=0, window=0)
        self.requests = Requests()
        self.rules = Rules()
        self.statements = Statements()
        self.files = Files()
        self.edits = Edits()
        self.contracts = Contracts()
        self.commands = Commands()
        self.todos = Todos()
        self.queries = Queries()
        self.advice = Advice()
        self.trail = Trail()
        self.lessons = Lessons()

    def apply(self, event: Event) -> None:
        step, turn, window = self.now
        loses_context = isinstance(event, (Compacted, Rewound))
        self.now = Moment(step + 1, turn + isinstance(event, Prompted), window + loses_context)
        for part in self._parts().values():
            part.apply(event, self.now)

    def apply_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self.apply(event)

    def snapshot(self) -> str:
        parts = {name: vars(part) for name, part in self._parts().items()}
        return json.dumps({"version": VERSION, "now": self.now, "parts": parts}, separators=(",", ":"))

    @classmethod
    def restore(cls, snapshot: str | bytes) -> Self | None:
        """None for a snapshot that is damaged or from another version: fold the events again."""
        session = cls()
        try:
            saved = json.loads(snapshot)
            fields = {name: vars(part).keys() for name, part in session._parts().items()}
            if saved["version"] != VERSION or fields != {name: state.keys() for name, state in saved["parts"].items()}:
                return None
            session.now = Moment(*saved["now"])
        except (ValueError, LookupError, TypeError, AttributeError):
            return None
        for name, part in session._parts().items():
            vars(part).update(saved["parts"][name])
        return session

    def _parts(self) -> dict[str, Part]:
        return {name: part for name, part in vars(self).items() if isinstance(part, Part)}
