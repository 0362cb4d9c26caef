"""Fills a journal with past sessions that speak of the project's own code, with a fixed seed."""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing

from replays.bench.workload import SEED
from store.code.model.graph import Symbol
from store.code.query.names import production_functions
from store.code.query.reader import open_index
from store.memory.recall.search import prepare
from store.project import Project
from store.sessions.events import Edited, Event, Prompted, Ran, Replied, SessionKey, SymbolChange
from store.sessions.storage import operations
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal

TURNS = 7
"""Recorded conversations have about this many turns, each with some 130 different words."""
ANSWER_LINES = 12
NEIGHBOURS = 200
"""A session draws on this many functions that stand together."""
SECONDS_APART = 3600


def record_past_sessions(project: Project, count: int, now: float) -> None:
    with closing(open_index(project)) as reader:
        functions = production_functions(reader)
    chance = random.Random(SEED)
    with Journal(project) as journal:
        for number in range(count):
            start, began = chance.randrange(len(functions)), now - (count - number) * SECONDS_APART
            events = _turns([*functions, *functions][start : start + NEIGHBOURS], chance)
            owner = Entry(SessionKey(f"{chance.getrandbits(128):032x}"), (), 0, client="claude", root=project.root)
            entries = [owner._replace(events=[event], at=began + step) for step, event in enumerate(events)]
            journal.run(operations.append_all(entries))
        prepare(journal)


def _turns(functions: Sequence[Symbol], chance: random.Random) -> Iterator[Event]:
    for subject in chance.choices(functions, k=TURNS):
        yield Prompted(f"Look into {subject.name} in {subject.file_path}. {subject.doc}")
        yield Edited(subject.file_path, symbols=(SymbolChange(subject.key, "modified"),), digest=f"{chance.random()}")
        yield Ran(f"pytest -k {subject.name}", failed=False, runs=())
        lines = (f"- `{each.signature}`: {each.doc}" for each in chance.choices(functions, k=ANSWER_LINES))
        yield Replied("\n".join([f"I changed `{subject.name}`, because these depend on it:", *lines]))
