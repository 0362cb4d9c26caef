"""Draws what the benchmark asks and does from the project's own code, with a fixed seed."""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import cycle
from typing import NamedTuple

from store.code.model.graph import CALLABLE, Symbol
from store.code.query.names import production_functions
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.project import Project
from store.sessions.events import Compacted, Edited, Event, Prompted, Ran, Read, Searched, SessionKey, SymbolChange
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal

SEED = 0
KEY_SYMBOLS = 2_000
QUESTION_WORDS = 8
EVENTS_PER_WINDOW = 250


class Subject(NamedTuple):
    """Describes a production function whose name nothing shares."""

    name: str
    path: str
    line: int
    last_line: int
    question: str


def draw_subjects(project: Project, count: int) -> list[Subject]:
    """Draws subjects among the functions that are documented, and that something calls."""
    with closing(open_index(project, strict=True)) as reader:
        symbols = production_functions(reader)
        random.Random(SEED).shuffle(symbols)

        def suits(symbol: Symbol) -> bool:
            return bool(
                symbol.doc
                and not symbol.is_test
                and len(reader.symbols_named(symbol.name, 2)) == 1
                and reader.incoming(symbol, limit=1)
            )

        chosen = [symbol for symbol, _ in zip(filter(suits, symbols), range(count), strict=False)]
    if not chosen:
        raise SidecarError(f"{project.root} has no documented function with a caller. Name a larger project.")
    return list(map(_subject, chosen))


def without_namesakes(project: Project, subjects: Sequence[Subject]) -> list[Subject]:
    """Keeps the subjects whose names nothing shares in this project either."""
    with closing(open_index(project, strict=True)) as reader:
        return [each for each in subjects if len(reader.symbols_named(each.name, 2)) == 1]


def most_called(project: Project, count: int) -> list[Subject]:
    """Returns the most called of the key functions whose name nothing shares.

    Their answers are long, where a drawn subject's are short.
    """
    with closing(open_index(project, strict=True)) as reader:
        functions = (each for each in reader.key_symbols("", KEY_SYMBOLS) if each.kind in CALLABLE)
        unique = [each for each in functions if len(reader.symbols_named(each.name, 2)) == 1]
        unique.sort(key=lambda each: -len(reader.incoming(each, ["calls"])))
    return list(map(_subject, unique[:count]))


def _subject(symbol: Symbol) -> Subject:
    return Subject(
        symbol.name, symbol.file_path, symbol.line, symbol.end_line, " ".join(symbol.doc.split()[:QUESTION_WORDS])
    )


def record_long_session(project: Project, key: SessionKey, events: int, at: float) -> None:
    """Journals a session that roams the whole project, and folds it once, as its own hooks would have."""
    with closing(open_index(project)) as reader:
        paths = [file.path for file in reader.files() if file.language]
    random.Random(SEED).shuffle(paths)
    with Journal(project) as journal:
        for number, event in zip(range(events), _roaming(paths), strict=False):
            journal.append(Entry(key, [event], at - events + number, client="claude", root=project.root))
        journal.session(key)


def _roaming(paths: list[str]) -> Iterator[Event]:
    for number, path in enumerate(cycle(paths)):
        if number % (EVENTS_PER_WINDOW // 5) == 0:
            yield Compacted()
        if number % 5 == 0:
            yield Prompted(f"Now look into {path}, and keep its tests passing.")
        yield Searched(path.rpartition("/")[2], hits=(path,))
        yield Read(path, (1, 80))
        yield Read(path, (81, 160))
        if number % 3 == 0:
            yield Edited(path, symbols=(SymbolChange(f"step_{number}", "modified"),))
        yield Ran(f"pytest {path}", failed=number % 7 == 0, error="AssertionError" * (number % 7 == 0))
