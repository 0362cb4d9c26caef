"""Folds one agent's events into a `Session`, which is made of independent parts.

Every part is bounded, so a late event costs what an early one did. Nothing here knows of storage, clients or time.
"""

import json
from collections.abc import Iterable
from typing import Any, Generic, Self, TypeVar
from zlib import crc32

from store.sessions.events import Checked, Compacted, Event, Prompted, Rewound, TookOver, Unread
from store.sessions.parts.advice import Advice
from store.sessions.parts.checks import Checks
from store.sessions.parts.commands import Commands
from store.sessions.parts.contracts import Contracts
from store.sessions.parts.edits import Edits
from store.sessions.parts.files import Files
from store.sessions.parts.lessons import Lessons
from store.sessions.parts.part import Position, SessionPart
from store.sessions.parts.plans import Plans
from store.sessions.parts.queries import Queries
from store.sessions.parts.repository import Repository
from store.sessions.parts.requests import Requests
from store.sessions.parts.rules import Rules
from store.sessions.parts.statements import Statements
from store.sessions.parts.todos import Todos
from store.sessions.parts.trail import Trail

VERSION = 12
"""The snapshot's format. Raise it when a part changes what it keeps, and the journal is then folded again."""


INHERITED = ("requests", "rules", "statements", "repository", "plans", "edits", "contracts", "commands")
"""With the todos, the parts that pass to a session which takes this one over. The rest hold what one agent saw."""
MAX_SPANS = 400

P = TypeVar("P", bound=SessionPart)


class Lineage(SessionPart):
    """Keeps the sessions that this one took over, and which of its steps and turns were theirs."""

    CONCERNS = (TookOver,)

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        """By session id, with the sessions that those had taken over."""
        self.spans: list[list[Any]] = []
        """A session's name, then the step and the turn before and after a stretch of its events."""

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, TookOver):
            self.names.setdefault(event.session_id, event.name)

    def extend(self, name: str, before: Position, after: Position) -> None:
        if self.spans and self.spans[-1][0] == name and self.spans[-1][3] == before.step:
            self.spans[-1][3:] = after.step, after.turn
        else:
            self.spans = [*self.spans, [name, before.step, before.turn, after.step, after.turn]][-MAX_SPANS:]

    def of_step(self, step: int) -> str:
        """Names the session that a step is inherited from, or returns nothing for one of our own."""
        return next((name for name, first, _, last, _ in self.spans if first < step <= last), "")

    def of_turn(self, turn: int) -> str:
        return next((name for name, _, first, _, last in self.spans if first < turn <= last), "")

    @property
    def last_step(self) -> int:
        return self.spans[-1][3] if self.spans else 0


class _LazyPart(Generic[P]):
    """Gives a session one part, which it parses from the snapshot only when that part is first used."""

    def __init__(self, kind: type[P]) -> None:
        self.kind = kind

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, session: "Session", owner: type) -> P:
        part = self.kind()
        if saved := session._unchanged.get(self._name):
            vars(part).update(json.loads(saved))
        vars(session)[self._name] = part
        return part


class Session:
    """Holds what is known of one agent's session after the events that have been applied to it."""

    requests = _LazyPart(Requests)
    rules = _LazyPart(Rules)
    statements = _LazyPart(Statements)
    repository = _LazyPart(Repository)
    plans = _LazyPart(Plans)
    files = _LazyPart(Files)
    edits = _LazyPart(Edits)
    contracts = _LazyPart(Contracts)
    checks = _LazyPart(Checks)
    commands = _LazyPart(Commands)
    todos = _LazyPart(Todos)
    queries = _LazyPart(Queries)
    advice = _LazyPart(Advice)
    trail = _LazyPart(Trail)
    lessons = _LazyPart(Lessons)
    lineage = _LazyPart(Lineage)

    def __init__(self) -> None:
        self.now = Position(step=0, turn=0, window=0)
        self._unchanged: dict[str, str] = {}
        """The JSON of each part that no event has reached since it was restored. Most of a long session's is."""

    @property
    def has_answered(self) -> bool:
        """Tells whether the agent has ended its turn on the latest prompt."""
        return any(answer["turn"] == self.now.turn for answer in self.statements.answers)

    def apply(self, event: Event) -> None:
        step, turn, window = self.now
        loses_context = isinstance(event, (Compacted, Rewound))
        self.now = Position(step + 1, turn + isinstance(event, Prompted), window + loses_context)
        for name, kind in _PARTS.items():
            if isinstance(event, kind.CONCERNS):
                getattr(self, name).apply(event, self.now)
                self._unchanged.pop(name, None)

    def apply_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self.apply(event)

    def inherit(self, source: TookOver, events: Iterable[Event]) -> None:
        """Applies the events of a session that this one takes over to the parts that are inherited."""
        before, lasting = self.now, self.rules.lasting
        for event in events:
            step, turn, window = self.now
            self.now = Position(step + 1, turn + isinstance(event, Prompted), window)
            for name in INHERITED:
                if isinstance(event, _PARTS[name].CONCERNS) and not isinstance(event, Unread):
                    getattr(self, name).apply(event, self.now)
            if isinstance(event, Checked):  # It dates the turn's commits. What that agent was told, this one was not.
                self.checks.apply(event, self.now)
            self.todos.apply_from(source.name, event)
        self.rules.lasting = lasting  # That session has made its notes already.
        self.lineage.apply(source, self.now)
        self.lineage.extend(source.name, before, self.now)
        self._unchanged = {name: text for name, text in self._unchanged.items() if name not in vars(self)}

    def snapshot(self) -> str:
        """Returns the state as one JSON object with a line for each part, so that each can be handled alone."""
        lines = [f'"{name}":{self._unchanged.get(name) or _compact(vars(getattr(self, name)))}' for name in _PARTS]
        parts = _BETWEEN_PARTS.join(lines)
        head = _compact({"version": VERSION, "now": self.now, "seal": _checksum(parts)})
        return f"{head[:-1]}{_BEFORE_PARTS}{parts}{_AFTER_PARTS}"

    @classmethod
    def restore(cls, snapshot: str | bytes) -> Self | None:
        """Rebuilds a session from its snapshot, or returns None if that is damaged or from another version."""
        session = cls()
        try:
            head, parts = _split(snapshot if isinstance(snapshot, str) else snapshot.decode())
            if head["version"] != VERSION or parts is None:
                return None
            session.now, session._unchanged = Position(*head["now"]), parts
        except (ValueError, LookupError, TypeError, AttributeError):
            return None
        return session


_PARTS: dict[str, type[SessionPart]] = {
    name: it.kind for name, it in vars(Session).items() if isinstance(it, _LazyPart)
}
_BEFORE_PARTS, _BETWEEN_PARTS, _AFTER_PARTS = ',"parts":{\n', ",\n", "}}"


def _split(snapshot: str) -> tuple[Any, dict[str, str] | None]:
    """Returns a snapshot's head, and each part's JSON if all parts have today's fields.

    A good checksum vouches for the fields. Without one, the parts have to be parsed.
    """
    opening, is_laid_out, rest = snapshot.partition(_BEFORE_PARTS)
    parts = rest.removesuffix(_AFTER_PARTS)
    if is_laid_out and (head := json.loads(opening + "}")).get("seal") == _checksum(parts):
        lines = parts.split(_BETWEEN_PARTS)
        return head, {name: line.partition(":")[2] for name, line in zip(_PARTS, lines, strict=True)}
    whole = json.loads(snapshot)
    fits = _fields() == {name: sorted(state.keys()) for name, state in whole["parts"].items()}
    return whole, {name: _compact(state) for name, state in whole["parts"].items()} if fits else None


def _checksum(parts: str) -> int:
    return crc32(parts.encode(), crc32(repr(_fields()).encode()))


def _fields() -> dict[str, list[str]]:
    return {name: sorted(vars(kind())) for name, kind in _PARTS.items()}


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), check_circular=False)
