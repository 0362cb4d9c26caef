"""Keeps what the agent asked our tools, and what their answers showed it."""

from store.records import TypedDict
from store.sessions.events import Event, Queried, Searched
from store.sessions.parts.part import Position, SessionPart, put_last

MAX_SUBJECTS = 100
MAX_SHOWN = 500
MAX_NEW = 20


class QueryCount(TypedDict):
    times: int
    """How often it was asked in the window in which it was last asked."""
    window: int


class Queries(SessionPart):
    def __init__(self) -> None:
        self.count = 0
        self.searches = 0
        """The agent's own searches, which are not in `count`."""
        self.areas: dict[str, QueryCount] = {}
        """What `explore` was asked, the latest last; likewise `understand` and `prepare_change` below."""
        self.symbols: dict[str, QueryCount] = {}
        self.impacts: dict[str, QueryCount] = {}
        self.forgotten = 0
        """How often a subject made room for another."""
        self.shown: dict[str, int] = {}
        """The window in which an answer last showed each qualified name."""
        self.fresh: list[str] = []
        """The first names of the latest answer that no earlier answer of its window had shown."""

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Searched):
            self.searches += 1
        if not isinstance(event, Queried):
            return
        self.count += 1
        table = {"explore": self.areas, "understand": self.symbols, "prepare_change": self.impacts}.get(event.tool)
        if table is not None:
            earlier = table.get(event.subject)
            times = earlier["times"] if earlier and earlier["window"] == now.window else 0
            asked = QueryCount(times=times + 1, window=now.window)
            self.forgotten += put_last(table, event.subject, asked, MAX_SUBJECTS)
        self.fresh = [name for name in event.symbols if self.shown.get(name) != now.window][:MAX_NEW]
        for name in event.symbols:
            put_last(self.shown, name, now.window, MAX_SHOWN)
