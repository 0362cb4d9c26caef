"""Keeps the agent's own todo list."""

from store.records import TypedDict
from store.sessions.events import Event, Planned, TodoStatus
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

    def open(self) -> list[SavedTodo]:
        return [item for item in self.items.values() if item["status"] in OPEN]

    def apply(self, event: Event, now: Position) -> None:
        if not isinstance(event, Planned):
            return
        known = self.items
        self.items = {} if event.whole else known
        for todo in event.todos:
            if text := todo.text[:MAX_TEXT] or (known[todo.id]["text"] if todo.id in known else ""):
                self.items[todo.id] = SavedTodo(text=text, status=todo.status)
        closed_first = sorted(self.items, key=lambda key: self.items[key]["status"] in OPEN)
        for key in closed_first[:-MAX_TODOS]:
            del self.items[key]
