"""Keeps what tells where an agent is heading: its task, its latest searches and commands, and the files spoken of."""

from typing import Literal

from store.records import TypedDict
from store.sessions.events import (
    Edited,
    Event,
    Planned,
    Prompted,
    Queried,
    Ran,
    Read,
    Replied,
    Searched,
    SubagentReplied,
    Surveyed,
    UsedPlan,
)
from store.sessions.parts.part import Position, SessionPart, put_last, with_last

MAX_SEARCHES = 12
MAX_HITS = 20
MAX_QUERY = 200
MAX_COMMANDS = 6
MAX_COMMAND = 600
MAX_TOUCHED = 60
MAX_STUDIED = 6
MAX_TASK = 6000
MAX_TYPED = 1500
MAX_MENTIONS = 6
MAX_MENTIONED = 40
MAX_NAMED = 150
MENTION_TURNS = 2
"""Files that were spoken of more than this many prompts ago are forgotten."""
WHOLE_TASK_WORDS = 25
"""The fewest words of a prompt that replaces the task. A shorter one ("yes, and the tests too") continues it."""

Speaker = Literal["prompt", "answer", "report", "plan", "failure"]


class SavedSearch(TypedDict):
    query: str
    scope: str
    hits: list[str]
    arrivals: int
    """How many files had been opened by then."""
    turn: int


class SavedLead(TypedDict):
    signals: dict[str, float]
    symbol: str
    line: int
    reason: str


class Mention(TypedDict):
    speaker: Speaker
    paths: list[str]
    """The words of one message that look like files, in order."""
    turn: int


class Trail(SessionPart):
    def __init__(self) -> None:
        self.task = ""
        """The prompts that the work in hand follows from, the latest first."""
        self.task_turn = 0
        """The last turn that added to `task`, or let the agent go on with what it had offered."""
        self.typed = ""
        """What the user typed in that turn, until it has been surveyed."""
        self.words = 0
        """How many words that prompt had, with what was pasted."""
        self.surveyed = True
        """Whether `terms`, `leads`, `traits` and `ruled_out` are those of `task`."""
        self.terms: dict[str, float] = {}
        self.leads: dict[str, SavedLead] = {}
        self.traits: dict[str, float] = {}
        self.ruled_out: list[str] = []
        self.named: list[str] = []
        """The words of all prompts that look like files."""
        self.mentions: list[Mention] = []
        self.searches: list[SavedSearch] = []
        self.commands: list[str] = []
        """The latest commands of this turn, each with its error if it had one."""
        self.touched: dict[str, bool] = {}
        """Whether each file opened since the task began was edited, in the order of their first opening."""
        self.in_turn: dict[str, bool] = {}
        """The same for the files opened since the last prompt."""
        self.calls = 0
        """How many searches and commands there have been since a file was last news."""
        self.calls_before = 0
        """How many there were between that file and the one before it."""
        self.studied: dict[str, list[str]] = {}
        """The symbols that our tools were asked about since the task began, by file, the latest last."""
        self.has_asked = False
        """Whether our tools have named any file since the last prompt."""
        self.created: list[str] = []
        """Files that the agent made or removed. Most are scratch work, and opening one is no news."""
        self.arrivals = 0
        self.news_step = 0
        """The last step that opened a file, or edited one, for the first time in this task."""

    @property
    def is_under_way(self) -> bool:
        """Tells whether the agent has turned to any file since the last prompt."""
        return bool(self.in_turn) or self.has_asked

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Edited) and event.change != "modified":
            self.created = with_last(self.created, [event.path], MAX_TOUCHED)
        elif isinstance(event, Read | Edited) and event.path not in self.created:
            self._touch(event.path, isinstance(event, Edited), now)
        elif isinstance(event, Searched):
            self._search(event.query, event.scope, event.hits, now)
        elif isinstance(event, Queried):
            self._ask(event, now)
        elif isinstance(event, Ran):
            self._ran(event, now)
        elif isinstance(event, Prompted):
            self._prompt(event.text, now)
        elif isinstance(event, Surveyed):
            self._surveyed(event, now)
        elif isinstance(event, Replied | SubagentReplied):
            self._mention("answer" if isinstance(event, Replied) else "report", _path_words(event.text), now)
        elif isinstance(event, UsedPlan):
            self._mention("plan", _path_words(event.text), now)
        elif isinstance(event, Planned):
            self._planned(event, now)

    def _touch(self, path: str, edits: bool, now: Position) -> None:
        if path not in self.in_turn or edits:
            put_last(self.in_turn, path, edits, MAX_TOUCHED)
        if path not in self.touched:
            self.arrivals += 1
            put_last(self.touched, path, edits, MAX_TOUCHED)
        elif edits and not self.touched[path]:
            self.touched[path] = True
        else:
            return
        self.news_step, self.calls_before, self.calls = now.step, self.calls, 0

    def _ask(self, event: Queried, now: Position) -> None:
        self._search(event.subject, "", event.files, now)
        self.has_asked = self.has_asked or bool(event.files or event.target)
        if event.target:
            path, key = event.target
            put_last(self.studied, path, with_last(self.studied.get(path, []), [key], MAX_STUDIED), MAX_STUDIED)

    def _search(self, query: str, scope: str, hits: tuple[str, ...], now: Position) -> None:
        found = list(hits[:MAX_HITS])
        search = SavedSearch(query=query[:MAX_QUERY], scope=scope, hits=found, arrivals=self.arrivals, turn=now.turn)
        self.searches = [*self.searches, search][-MAX_SEARCHES:]
        self.calls += 1

    def _ran(self, event: Ran, now: Position) -> None:
        command = f"{event.command[:MAX_COMMAND]}\n{event.error[:MAX_COMMAND]}"
        self.commands = with_last(self.commands, [command], MAX_COMMANDS)
        self.calls += 1
        self._mention("failure", [each.path for run in event.runs or () for each in run.problems if each.path], now)

    def _planned(self, event: Planned, now: Position) -> None:
        """Takes in the files of the open todos. Those that come one at a time make up one plan."""
        paths = _path_words(" ".join(todo.text for todo in event.todos if todo.status != "completed"))
        if paths and self.mentions and (self.mentions[-1]["speaker"], self.mentions[-1]["turn"]) == ("plan", now.turn):
            paths = self.mentions.pop()["paths"] + paths
        self._mention("plan", paths, now)

    def _mention(self, speaker: Speaker, paths: list[str], now: Position) -> None:
        if paths:
            mention = Mention(speaker=speaker, paths=list(dict.fromkeys(paths))[:MAX_MENTIONED], turn=now.turn)
            self.mentions = with_last(self.mentions, [mention], MAX_MENTIONS)

    def _prompt(self, text: str, now: Position) -> None:
        # Most events are not prompts, and a hook pays for imports.
        from store.sessions.prose.directives import Sentence
        from store.sessions.prose.pieces import is_client_command, is_errand, is_nudge
        from store.sessions.prose.reading import read_prompt

        self.in_turn, self.has_asked, self.calls, self.calls_before = {}, False, 0, 0
        self.mentions = [each for each in self.mentions if now.turn - each["turn"] <= MENTION_TURNS]
        self.searches, self.commands = [each for each in self.searches if now.turn - each["turn"] <= 1], []
        if is_client_command(text) or (is_errand(text) and not is_nudge(text)):
            return
        paths = list(dict.fromkeys(_path_words(text)))
        self.named = with_last(self.named, paths, MAX_NAMED)
        self._mention("prompt", paths, now)
        self.typed = "\n".join(part.text for part in read_prompt(text) if isinstance(part, Sentence))[:MAX_TYPED]
        self.surveyed, self.task_turn, self.words = False, now.turn, _count_words(text)
        if self.words >= WHOLE_TASK_WORDS:
            self.task, self.touched, self.studied = text[:MAX_TASK], {}, {}
        elif not is_nudge(text):
            self.task = f"{text}\n{self.task}"[:MAX_TASK].strip()

    def _surveyed(self, event: Surveyed, now: Position) -> None:
        self.surveyed, self.typed = True, ""
        self.terms, self.traits, self.ruled_out = dict(event.terms), dict(event.traits), list(event.ruled_out)
        if self.news_step == now.step - 1:  # A survey that waited for the index leaves the news fresh.
            self.news_step = now.step
        self.leads = {
            path: SavedLead(signals=dict(signals), symbol=symbol, line=line, reason=reason)
            for path, signals, symbol, line, reason in event.leads
        }


def _path_words(text: str) -> list[str]:
    """Returns the words that end in a file's name with an extension, without what surrounds them."""
    from store.code.model.words import spaced

    found = []
    for word in spaced(text).translate(_SEPARATORS).split() if "." in text else ():
        path = word.rpartition("./")[2].strip("[]").rstrip(".")
        _, dot, extension = path.rpartition("/")[2].rpartition(".")
        if dot and extension.isalnum() and extension.islower() and not extension[0].isdigit():
            found.append(path[-MAX_QUERY:])
    return found


def _count_words(text: str) -> int:
    """Counts a text's words. Where a script has no spaces, two characters stand for one."""
    from store.code.model.words import has_unspaced, spaced

    return sum(len(run) // 2 if has_unspaced(run) else 1 for run in spaced(text[:MAX_TASK]).split())


_SEPARATORS = {**dict.fromkeys(map(ord, "`'\"()<>{},;:!?*|#@=—“”‘’，。：；（）、「」"), " "), ord("\\"): "/"}
