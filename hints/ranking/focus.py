"""Where the agent's attention is: its latest files, and the symbols in the lines that it read or edited there."""

from typing import NamedTuple

from hints.ranking.names import stem
from store.code.model import Symbol
from store.code.view import CodeView
from store.code.words import identifier_terms, terms
from store.sessions.session import Session

MAX_FILES = 6
DETAILED_FILES = 3
"""The latest files, whose symbols are looked at too."""
MAX_RANGES = 3
FADE = 0.6
"""What a file counts for, against the one opened after it."""
EDITED_FLOOR = 0.7
"""An edited file stays at the centre of the work, however much is read after it."""
WHOLE_FILE = 1 << 30
BYSTANDER = 0.15
"""The interest of a symbol that shares no word with the task or the searches."""


class Place(NamedTuple):
    path: str
    weight: float
    edited: bool
    is_test: bool
    language: str
    ranges: list[list[int]]
    symbols: list[tuple[Symbol, float]]
    """Each with its interest, at most 1, the greatest first."""


class Interests:
    """The words of the task and of the agent's searches."""

    def __init__(self, session: Session) -> None:
        top = max(session.trail.terms.values(), default=1.0) or 1.0
        self._stems: dict[str, float] = {}
        for term, worth in session.trail.terms.items():
            self._stems.setdefault(stem(term), worth / top)
        self._wholes = {term: worth / top for term, worth in session.trail.terms.items()}
        for search in session.trail.searches:
            self._wholes.update(dict.fromkeys(terms(search["query"]), 1.0))

    def in_name(self, name: str) -> float:
        """From 0 to 1: a name that was written whole has it all, and one that shares some words has part."""
        pieces = identifier_terms(name.rpartition(".")[2])
        if not pieces:
            return 0.0
        shared = sum([self._stems.get(stem(piece), 0.0) for piece in pieces]) / len(pieces)
        return max(shared, min(1.0, 0.5 + self._wholes[pieces[-1]]) if pieces[-1] in self._wholes else 0.0)


def places(session: Session, interests: Interests, code: CodeView) -> list[Place]:
    """The latest first. Files that the index lacks, such as scratch scripts, lead nowhere and are left out."""
    latest = list(reversed(session.files.opened))[: MAX_FILES * 4]
    profiles = code.associations.profiles(latest)
    found: list[Place] = []
    for path in [path for path in latest if path in profiles][:MAX_FILES]:
        edited = session.trail.touched.get(path, False)
        ranges = session.files.opened[path]["ranges"][-MAX_RANGES:] or [[1, WHOLE_FILE]]
        weight = max(FADE ** len(found), EDITED_FLOOR * edited)
        detailed = len(found) < DETAILED_FILES or (edited and not any(place.edited for place in found))
        symbols = _symbols(path, ranges, _edited_keys(session, path), interests, code) if detailed else []
        found.append(Place(path, weight, edited, profiles[path].is_test, profiles[path].language, ranges, symbols))
    return found


def _symbols(
    path: str, ranges: list[list[int]], edited: set[str], interests: Interests, code: CodeView
) -> list[tuple[Symbol, float]]:
    """The fewer symbols were read, the more each was read on purpose."""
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
