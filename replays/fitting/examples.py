"""Collects what fitting learns from: the candidates and signals wherever in a session the ranker is asked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hints.ranking.evidence import Signals
from hints.ranking.ranker import gather
from hints.ranking.thresholds import has_news
from replays.hints.indexes import Checkout
from replays.hints.memory import ScratchMemory
from replays.hints.playback import play
from replays.hints.recording import TASK_STEP, Recording
from store.sessions.session import Session
from store.settings import Settings


class Point(NamedTuple):
    at_start: bool
    speaks: bool
    """Says whether a hint may be given here."""
    paths: list[str]
    signals: list[str]
    values: NDArray[np.float32]
    """Holds a row for each path and a column for each signal."""
    wanted: list[str]
    """The ranking should lead with these: at the start the reference patch's files, later the next ones opened."""
    later: set[str]
    """Holds all that the agent opened afterwards."""


class Example(NamedTuple):
    id: str
    repo: str
    task: str
    gold: set[str]
    opened: set[str]
    points: list[Point]


def collect(checkouts: Iterator[tuple[Recording, Checkout]]) -> list[Example]:
    """Returns the examples of a batch's recordings. It is a `BatchWorker`."""
    with ScratchMemory() as memory:
        return [example_of(recording, code, memory) for recording, code in checkouts]


def example_of(recording: Recording, code: Checkout, memory: ScratchMemory) -> Example:
    asked: list[tuple[Point, bool, int]] = []
    openings: list[list[str]] = []
    session = Session()
    for step, opens, _ in play(recording, session, code, memory, Settings(hints="off")):
        openings += [opens] if opens else []
        at_start = step.number == TASK_STEP
        speaks = at_start or has_news(session, step.events)
        if (speaks or opens) and (candidates := gather(session, code).signals):
            point = Point(at_start, speaks, list(candidates), *_table(list(candidates.values())), [], set())
            asked.append((point, bool(opens), len(openings)))
    points = []
    for point, scored, past in asked:
        ahead = openings[past:]
        wanted = list(recording.gold) if point.at_start else ahead[0] if ahead and scored else []
        points.append(point._replace(wanted=wanted, later={path for opens in ahead for path in opens}))
    opened = {path for opens in openings for path in opens}
    return Example(recording.id, recording.repo, recording.task or recording.id, set(recording.gold), opened, points)


def _table(rows: Sequence[Signals]) -> tuple[list[str], NDArray[np.float32]]:
    names = sorted({name for row in rows for name in row})
    return names, np.array([[row.get(name, 0.0) for name in names] for row in rows], dtype=np.float32)
