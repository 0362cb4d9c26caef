"""Keeps what tells where an agent is heading: its task, and its latest searches, answers and commands."""

from store.records import TypedDict
from store.sessions.events import Edited, Event, Prompted, Queried, Ran, Read, Searched, Surveyed
from store.sessions.parts.part import Position, SessionPart, put_last, with_last

MAX_SEARCHES = 12
MAX_HITS = 20
MAX_QUERY = 200
MAX_COMMANDS = 6
MAX_COMMAND = 600
MAX_TOUCHED = 60
MAX_STUDIED = 6
MAX_TASK = 6000
REPLY_WORDS = 3
"""The most words of a mere reply, such as "yes, go on", which adds nothing to a task."""
WHOLE_TASK_WORDS = 25
"""The fewest words of a prompt that replaces the task. A shorter one ("yes, and the tests too") continues it."""


class SavedSearch(TypedDict):
    query: str
    scope: str
    hits: list[str]
    arrivals: int
    """How many files had been opened by then."""


class SavedLead(TypedDict):
    signals: dict[str, float]
    symbol: str
    line: int
    reason: str


class Trail(SessionPart):
    def __init__(self) -> None:
        self.task = ""
        """The prompts that the work in hand follows from, the latest first."""
        self.task_turn = 0
        """The last turn that added to `task`."""
        self.surveyed = True
        """Whether `terms` and `leads` are those of `task`."""
        self.terms: dict[str, float] = {}
        self.leads: dict[str, SavedLead] = {}
        self.searches: list[SavedSearch] = []
        self.commands: list[str] = []
        """The latest commands, each with its error if it had one."""
        self.touched: dict[str, bool] = {}
        """Whether each file opened since the task began was edited, in the order of their first opening."""
        self.studied: dict[str, list[str]] = {}
        """The symbols that our tools were asked about since the task began, by file, the latest last."""
        self.has_asked = False
        """Whether our tools have named any file since the task began."""
        self.created: list[str] = []
        """Files that the agent made or removed. Most are scratch work, and opening one is no news."""
        self.arrivals = 0
        self.news_step = 0
        """The last step that opened a file, or edited one, for the first time in this task."""

    @property
    def is_under_way(self) -> bool:
        return bool(self.touched) or self.has_asked

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Edited) and event.change != "modified":
            self.created = with_last(self.created, [event.path], MAX_TOUCHED)
        elif isinstance(event, Read | Edited) and event.path not in self.created:
            self._touch(event.path, isinstance(event, Edited), now)
        elif isinstance(event, Searched):
            self._search(event.query, event.scope, event.hits)
        elif isinstance(event, Queried):
            self._ask(event)
        elif isinstance(event, Ran):
            command = f"{event.command[:MAX_COMMAND]}\n{event.error[:MAX_COMMAND]}"
            self.commands = with_last(self.commands, [command], MAX_COMMANDS)
        elif isinstance(event, Prompted):
            self._prompt(event.text[:MAX_TASK], now)
        elif isinstance(event, Surveyed):
            self.surveyed, self.terms = True, dict(event.terms)
            if self.news_step == now.step - 1:  # A survey that waited for the index leaves the news fresh.
                self.news_step = now.step
            self.leads = {
                path: SavedLead(signals=dict(signals), symbol=symbol, line=line, reason=reason)
                for path, signals, symbol, line, reason in event.leads
            }

    def _touch(self, path: str, edits: bool, now: Position) -> None:
        if path not in self.touched:
            self.arrivals += 1
            put_last(self.touched, path, edits, MAX_TOUCHED)
            self.news_step = now.step
        elif edits and not self.touched[path]:
            self.touched[path] = True
            self.news_step = now.step

    def _ask(self, event: Queried) -> None:
        self._search(event.subject, "", event.files)
        self.has_asked = self.has_asked or bool(event.files or event.target)
        if event.target:
            path, key = event.target
            put_last(self.studied, path, with_last(self.studied.get(path, []), [key], MAX_STUDIED), MAX_STUDIED)

    def _search(self, query: str, scope: str, hits: tuple[str, ...]) -> None:
        search = SavedSearch(query=query[:MAX_QUERY], scope=scope, hits=list(hits[:MAX_HITS]), arrivals=self.arrivals)
        self.searches = [*self.searches, search][-MAX_SEARCHES:]

    def _prompt(self, text: str, now: Position) -> None:
        words = [word.strip(".,!?") for word in text.split()]
        if (
            self.task
            and len(words) <= REPLY_WORDS
            and all(word.isalpha() and word[1:] == word[1:].lower() for word in words)
        ):
            return
        self.surveyed, self.task_turn = False, now.turn
        if len(words) >= WHOLE_TASK_WORDS:
            self.task, self.touched, self.studied, self.has_asked = text, {}, {}, False
        else:
            self.task = f"{text}\n{self.task}"[:MAX_TASK].strip()
