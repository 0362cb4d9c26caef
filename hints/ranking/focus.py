"""Finds where the agent's attention is: its latest files, and the symbols in the lines that it read or edited there."""

from collections.abc import Collection
from math import log1p

from hints.ranking.names import stem
from store.code.model.graph import Symbol
from store.code.model.view import CodeView
from store.code.model.words import identifier_terms, terms
from store.records import NamedTuple
from store.sessions.session import Session

MAX_FILES = 6
DETAILED_FILES = 3
"""The symbols of this many of the latest files are looked at too."""
MAX_RANGES = 3
CHIEF_SYMBOLS = 5
FADE = 0.6
"""A file counts for this much, against the one opened after it."""
MAIN_FLOOR = 0.6
"""The main file and the edited ones stay at the centre of the work, however much is read after it."""
WHOLE_FILE = 1 << 30
BYSTANDER = 0.15
"""This is the interest of a symbol that shares no word with the task or the searches."""


class FocusFile(NamedTuple):
    path: str
    weight: float
    edited: bool
    is_test: bool
    is_main: bool
    """Marks the production file that the work is most about."""
    ranges: list[list[int]]
    symbols: list[tuple[Symbol, float]]
    """Pairs each symbol with its interest, which is at most 1, the greatest first."""
    edited_keys: Collection[str] = ()
    opened: bool = True
    """This is false when the agent knows these symbols only from our tools."""

    @property
    def chief_symbols(self) -> list[tuple[Symbol, float]]:
        return [pair for pair in self.symbols if pair[0].key][:CHIEF_SYMBOLS]

    @property
    def verb(self) -> str:
        return "edited" if self.edited else "read" if self.opened else "looked up"

    def dealings_with(self, symbol: Symbol) -> str:
        """Says what the agent did with a symbol. An edit of a file leaves most of its symbols as they were."""
        if not self.edited or any(f"{key}.".startswith(f"{symbol.key}.") for key in self.edited_keys):
            return f"which you {self.verb}"
        return "which you read" if self.edited_keys else "in a file that you edited"


class Interests:
    """Rates names by the words of the task and of the agent's searches."""

    def __init__(self, session: Session) -> None:
        top = max(session.trail.terms.values(), default=1.0) or 1.0
        self._known: dict[str, float] = {}
        self._stems: dict[str, float] = {}
        for term, worth in session.trail.terms.items():
            self._stems.setdefault(stem(term), worth / top)
        self._wholes = {term: worth / top for term, worth in session.trail.terms.items()}
        for search in session.trail.searches:
            self._wholes.update(dict.fromkeys(terms(search["query"]), 1.0))

    def in_name(self, name: str) -> float:
        if name not in self._known:
            self._known[name] = self._rate(name)
        return self._known[name]

    def _rate(self, name: str) -> float:
        """Rates a name from 0 to 1.

        A name that was written whole has it all, and one that shares some words has part.
        """
        word = name.rpartition(".")[2]
        pieces = identifier_terms(word) if self._may_share(word) else ()
        if not pieces:
            return 0.0
        shared = sum([self._stems.get(stem(piece), 0.0) for piece in pieces]) / len(pieces)
        return max(shared, min(1.0, 0.5 + self._wholes[pieces[-1]]) if pieces[-1] in self._wholes else 0.0)

    def _may_share(self, word: str) -> bool:
        """Tells whether a name may share a word with the interests.

        This rules out most names at a fraction of the cost of splitting them. Only ASCII is lowered letter by letter.
        """
        whole = word.replace("_", "").lower()
        return whole in self._wholes or not word.isascii() or any(map(whole.__contains__, self._stems))


def focus_files(session: Session, interests: Interests, code: CodeView) -> list[FocusFile]:
    """Returns the files in focus, the latest first.

    Files that the index lacks, such as scratch scripts, lead nowhere and are left out.
    """
    latest = list(reversed(session.files.opened))[: MAX_FILES * 4]
    profiles = code.associations.profiles(latest)
    known = [path for path in latest if path in profiles]
    main = max((p for p in known if not profiles[p].is_test), key=lambda path: _centrality(session, path), default="")
    found: list[FocusFile] = []
    for path in [path for age, path in enumerate(known) if age < MAX_FILES - 1 or path == main]:
        edited = session.trail.touched.get(path, False)
        ranges = session.files.opened[path]["ranges"][-MAX_RANGES:] or [[1, WHOLE_FILE]]
        weight = max(FADE ** len(found), MAIN_FLOOR * (edited or path == main))
        detailed = len(found) < DETAILED_FILES or path == main
        keys = _edited_keys(session, path)
        symbols = _symbols(path, ranges, keys, interests, code) if detailed else []
        found.append(FocusFile(path, weight, edited, profiles[path].is_test, path == main, ranges, symbols, keys))
    return found + _studied(session, code, len(found))


def _studied(session: Session, code: CodeView, age: int) -> list[FocusFile]:
    """Returns the files that the agent asked our tools about in place of opening them."""
    studied = session.trail.studied
    paths = [path for path in reversed(studied) if path not in session.files.opened]
    found: list[FocusFile] = []
    for path in paths[: min(DETAILED_FILES, max(0, MAX_FILES - age))]:
        symbols = [symbol for key in reversed(studied[path]) if (symbol := code.symbol(path, key))]
        if symbols:
            ranges = [[symbol.line, symbol.end_line] for symbol in symbols[:MAX_RANGES]]
            weight, rated = FADE ** (age + len(found)), [(symbol, 1.0) for symbol in symbols]
            found.append(FocusFile(path, weight, False, symbols[0].is_test, False, ranges, rated, opened=False))
    return found


def _centrality(session: Session, path: str) -> float:
    """Rates how central a file is to the work.

    An edit says most, then how well the file matches the task, and how often the agent came back to it.
    """
    lead = session.trail.leads.get(path)
    match = sum(lead["signals"].get(signal, 0.0) for signal in ("text.score", "name.defined")) if lead else 0.0
    return 3 * session.trail.touched.get(path, False) + match + log1p(session.files.opened[path]["reads"])


def _symbols(
    path: str, ranges: list[list[int]], edited: set[str], interests: Interests, code: CodeView
) -> list[tuple[Symbol, float]]:
    """Returns the symbols read or edited in a file, each with its interest.

    The fewer symbols were read, the more each was read on purpose.
    """
    read = {symbol.key: symbol for start, end in ranges for symbol in code.symbols_in(path, start, end)}
    read |= {key: symbol for key in edited - read.keys() if (symbol := code.symbol(path, key))}
    floor = max(BYSTANDER, min(1.0, 3 / (len(read) or 1)) * 0.7)
    rated = [
        (symbol, 1.0 if key in edited else max(floor, interests.in_name(symbol.name)) if key else BYSTANDER)
        for key, symbol in read.items()
    ]
    return sorted(rated, key=lambda pair: (-pair[1], -pair[0].rank, pair[0].line))


def _edited_keys(session: Session, path: str) -> set[str]:
    edited = session.edits.files.get(path)
    return set(list(edited["symbols"])[-MAX_FILES:]) if edited else set()
