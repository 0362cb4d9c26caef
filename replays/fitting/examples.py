"""Collects what fitting learns from: the candidates and signals wherever in a session the ranker is asked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hints.ranking.evidence import UNDER_WAY, Signals
from hints.ranking.ranker import gather
from hints.ranking.thresholds import is_named
from hints.rules.suggestions import has_news, has_open_search, has_request
from replays.hints.indexes import Checkout
from replays.hints.memory import ScratchMemory
from replays.hints.playback import Played, play
from replays.hints.recording import Recording
from sidecar.report.uptake import Uptake
from store.sessions.events import Edited, Prompted
from store.sessions.session import Session
from store.settings import Settings


class Point(NamedTuple):
    speaks: bool
    """Says whether a hint may be given here."""
    window: int
    context: Signals
    paths: list[str]
    signals: list[str]
    values: NDArray[np.float32]
    """Holds a row for each path and a column for each signal."""
    named: list[str]
    """These are the candidates that a prompt has named."""
    wanted: list[str]
    """The ranking should lead with these: the next files opened, or at a prompt those that the work changes."""
    in_turn: list[str]
    """These are the files that the agent opened afterwards, before the next prompt."""

    @property
    def at_start(self) -> bool:
        return not self.context[UNDER_WAY]


class Example(NamedTuple):
    id: str
    repo: str
    task: str
    gold: list[str]
    edited: list[str]
    """These are the existing files that the agent edited, and that no prompt had named."""
    points: list[Point]


def collect(checkouts: Iterator[tuple[Recording, Checkout]]) -> list[Example]:
    """Returns the examples of a batch's recordings. It is a `BatchWorker`."""
    with ScratchMemory() as memory:
        return [example_of(recording, checkout, memory) for recording, checkout in checkouts]


def example_of(recording: Recording, checkout: Checkout, memory: ScratchMemory) -> Example:
    asked: dict[int, Point] = {}
    steps: list[Played] = []
    session = Session()
    for played in play(recording, session, checkout, memory, Settings(hints="off")):
        speaks = any(occasion(session, played.step.events) for occasion in (has_request, has_news, has_open_search))
        if (speaks or played.opens) and (evidence := gather(session, checkout)).signals:
            paths, table = list(evidence.signals), _table(list(evidence.signals.values()))
            named = [path for path in paths if is_named(session.trail, path)]
            asked[len(steps)] = Point(speaks, session.now.window, evidence.context, paths, *table, named, [], [])
        steps.append(played)
    events = [event for played in steps for event in played.step.events]
    edited = {event.path for event in events if isinstance(event, Edited)}
    edited &= {path for played in steps for path in played.opens}
    points = [_answered(point, steps[at], steps[at + 1 :], recording.gold, edited) for at, point in asked.items()]
    unnamed = sorted(edited & Uptake(events).foreseen.keys())
    return Example(recording.id, recording.repo, recording.task or recording.id, list(recording.gold), unnamed, points)


def _answered(point: Point, now: Played, ahead: Sequence[Played], gold: Sequence[str], edited: set[str]) -> Point:
    """Fills in what the agent went on to do."""
    prompts = (at for at, played in enumerate(ahead) if any(isinstance(e, Prompted) for e in played.step.events))
    in_turn = [path for played in ahead[: next(prompts, None)] for path in played.opens]
    if point.at_start:
        wanted = list(gold) or [path for path in in_turn if path in edited] or in_turn[:1]
    else:
        wanted = next((played.opens for played in ahead if played.opens), []) if now.opens else []
    return point._replace(wanted=wanted, in_turn=in_turn)


def _table(rows: Sequence[Signals]) -> tuple[list[str], NDArray[np.float32]]:
    columns = {name: column for column, name in enumerate(sorted({name for row in rows for name in row}))}
    values = np.zeros((len(rows), len(columns)), np.float32)
    places = [number for number, row in enumerate(rows) for _ in row], [columns[name] for row in rows for name in row]
    values[places] = [value for row in rows for value in row.values()]
    return list(columns), values
