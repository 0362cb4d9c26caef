"""Keeps the agent's own todo list."""

from store.records import TypedDict
from store.sessions.events import Event, Planned, TodoStatus, TookOver
from store.sessions.parts.part import Position, SessionPart

MAX_TODOS = 60
MAX_TEXT = 200
OPEN = ("pending", "in_progress")


class SavedTodo(TypedDict):
    text: str
    status: TodoStatus


class Todos(SessionPart):
    def __init__(self) -> None:
        self.items: dict[str, SavedTodo] = {}
        """The todos by id, in the plan's order."""
        self.forgotten = 0
        """How many open todos of the agent's own list there was no room for."""
        self.inherited: dict[str, dict[str, SavedTodo]] = {}
        """The lists of the sessions that were taken over, by their names. Their ids mean nothing to this agent."""
        self.heir: str | None = None
        """The session that last took another over and has made no plan since. Our own has the empty name."""

    def open(self) -> list[SavedTodo]:
        return [item for item in self.items.values() if item["status"] in OPEN]

    def open_inherited(self) -> list[tuple[str, SavedTodo]]:
        """Lists the open todos of other sessions that the agent's own list lacks, each with its session's name."""
        own = {item["text"] for item in self.items.values()}
        latest = {item["text"]: (name, item) for name, items in self.inherited.items() for item in items.values()}
        return [(name, item) for text, (name, item) in latest.items() if item["status"] in OPEN and text not in own]

    def apply(self, event: Event, now: Position) -> None:
        self.apply_from("", event)

    def apply_from(self, name: str, event: Event) -> None:
        """Applies an event of the session with this name."""
        if isinstance(event, TookOver):
            self.heir = name
        if not isinstance(event, Planned):
            return
        items = _updated(self.inherited.get(name, {}) if name else self.items, event)
        lost = _trim(items)
        is_done = not any(item["status"] in OPEN for item in items.values())
        if name == self.heir and items and (event.whole or is_done):  # Its plan for the work replaces the older ones.
            self.inherited, self.heir = {}, None
        if name:
            self.inherited[name] = items
        else:
            self.items, self.forgotten = items, lost + self.forgotten * (not event.whole)


def _updated(known: dict[str, SavedTodo], event: Planned) -> dict[str, SavedTodo]:
    items = {} if event.whole else known
    for todo in event.todos:
        earlier = known.get(todo.id)
        text = todo.text[:MAX_TEXT] or (earlier["text"] if earlier else "")
        if text and (status := todo.status or (earlier["status"] if earlier else None)):
            items[todo.id] = SavedTodo(text=text, status=status)
    return items


def _trim(items: dict[str, SavedTodo]) -> int:
    """Drops the first closed todos, and then the last open ones, as those come up last. Counts the open ones."""
    closed = [key for key, item in items.items() if item["status"] not in OPEN]
    surplus = [*closed, *(key for key in reversed(items) if items[key]["status"] in OPEN)][:-MAX_TODOS]
    return sum(items.pop(key)["status"] in OPEN for key in surplus)
