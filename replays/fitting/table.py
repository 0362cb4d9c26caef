"""Lays the examples out as arrays, with a row for each candidate of each point."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hints.ranking.evidence import REPORT
from hints.ranking.model import BIAS, PLACE, SHARE, SHORTLIST, SURE, UNLIKELY, Head
from hints.ranking.thresholds import GROUNDS, WORK_GROUNDS
from replays.fitting.examples import Example, Point

Array = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]

BALANCE = 0.5
"""A point counts by its repository's number of them to the minus this, so that no one project sets the weights."""


class Shortlist(NamedTuple):
    """Holds the rows that are rated for a hint at each point."""

    rows: Indexes
    values: NDArray[np.float32]
    """Has a column for each of `Table.all_signals`."""


class Table:
    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.pairs = [(example, point) for example in examples for point in example.points]
        points = [point for _, point in self.pairs]
        self.signals = sorted({name for point in points for name in point.signals})
        context = sorted({name for point in points for name in point.context})
        self.all_signals = [*self.signals, *context, SHARE, PLACE, BIAS]
        self.paths = [path for point in points for path in point.paths]
        self.sizes = np.array([len(point.paths) for point in points], dtype=np.intp)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.point_of = np.repeat(np.arange(len(points)), self.sizes)
        self.values = np.zeros((len(self.paths), len(self.signals)), np.float32)
        columns = {name: column for column, name in enumerate(self.signals)}
        for start, point in zip(self.starts, points, strict=True):
            self.values[start : start + len(point.paths), [columns[name] for name in point.signals]] = point.values
        self._context = np.array([[point.context.get(name, 0.0) for name in context] for point in points], np.float32)

        self.repo = np.array([example.repo for example, _ in self.pairs])
        self.at_start = np.array([point.at_start for point in points], dtype=bool)
        self.is_report = np.array([point.context.get(REPORT, 0.0) for point in points], dtype=bool)
        self.has_gold = np.array([bool(example.gold) for example, _ in self.pairs], dtype=bool)
        counts = Counter(example.repo for example, _ in self.pairs)
        self.importance = np.array([counts[example.repo] ** -BALANCE for example, _ in self.pairs])
        self.importance *= len(points) / (self.importance.sum() or 1)

        self.wanted = self._flags(lambda _, point: point.wanted)
        self.used = self._flags(lambda _, point: point.in_turn)
        self.changed = self._flags(lambda example, _: example.gold or example.edited)
        grounded = np.zeros(len(self.paths), dtype=bool)
        for grounds, served in ((GROUNDS, self.at_start), (WORK_GROUNDS, ~self.at_start)):
            for name in grounds.keys() & columns.keys():
                grounded |= served[self.point_of] & (self.values[:, columns[name]] >= np.float32(grounds[name]))
        speaks = np.array([point.speaks for point in points], dtype=bool)[self.point_of]
        self.sayable = speaks & grounded & ~self._flags(lambda _, point: point.named)

    def stages(self) -> list[Flags]:
        """Returns the points that each stage of `Weights` serves, in the order of its fields."""
        return [kind & stage for kind in (~self.is_report, self.is_report) for stage in (self.at_start, ~self.at_start)]

    def scores(self, rank: Head) -> Array:
        return (self.values @ np.array([rank.get(name, 0.0) for name in self.signals], np.float32)).astype(np.float64)

    def places(self, scores: Array) -> Array:
        """Returns for each point the rank of its first wanted file, from 1, or infinity."""
        order = np.lexsort((-scores, self.point_of))
        places = np.where(self.wanted[order], np.arange(len(order)) - self.starts[self.point_of] + 1, np.inf)
        return np.minimum.reduceat(places, self.starts)

    def shortlist(self, scores: Array, points: Flags) -> Shortlist:
        """Returns the rows of these points that `thresholds.worths` rates, with the signals that it gives them."""
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.point_of])
        order = np.lexsort((-scores, self.point_of))
        sayable = (self.sayable & points[self.point_of])[order]
        before = np.cumsum(sayable) - sayable
        listed = np.flatnonzero(sayable & (before - before[self.starts][self.point_of] < SHORTLIST))
        rows, places = order[listed], listed - self.starts[self.point_of[listed]]
        share = np.clip(odds[rows] / np.add.reduceat(odds, self.starts)[self.point_of[rows]], UNLIKELY, SURE)
        own = np.stack([np.log(share / (1 - share)), np.log1p(places), np.ones(len(rows))], axis=1).astype(np.float32)
        return Shortlist(rows, np.hstack([self.values[rows], self._context[self.point_of[rows]], own]))

    def _flags(self, paths_of: Callable[[Example, Point], Container[str]]) -> Flags:
        marked = ((paths_of(example, point), point.paths) for example, point in self.pairs)
        return np.array([path in chosen for chosen, paths in marked for path in paths], dtype=bool)
