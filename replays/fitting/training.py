"""From examples to weights: the ranking, then the probabilities of its shortlist, then the threshold for speaking."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hints.ranking.evidence import Signals
from hints.ranking.model import BIAS, IS_TEST, SHARE, SHORTLIST, Forecast, Head, Stage, Weights, forecast, with_shares
from hints.ranking.speaking import worth_saying
from replays.fitting.examples import Example, Point
from replays.fitting.regression import Array, Rows, fit_choice, fit_odds
from store.errors import SidecarError

PENALTY = 3.0
TEST_PENALTY = 6.0
"""On what a test adds to a weight: it must earn its difference from other files."""
ODDS_PENALTY = 4.0
FREE = 0.01
"""For the bias and the share, which calibration must be free to set."""
BALANCE = 0.3
"""An example counts by its repository's number of them to the minus this, so that no one project sets the weights."""
FOLLOWED_GOAL = 0.58
"""The share of suggested files to be opened: the product's aim of 0.55, and a margin for unseen projects."""
THRESHOLDS = [step / 100 for step in range(150, 19, -1)]
DIGITS = 2


class Case(NamedTuple):
    example: Example
    point: Point
    importance: float


def fit(examples: Sequence[Example]) -> Weights:
    weights = Weights(_fit_stage(_cases(examples, at_start=True)), _fit_stage(_cases(examples, at_start=False)))
    threshold = _threshold(examples, weights)
    return Weights(*(stage._replace(threshold=threshold) for stage in weights))


def shortlist_at(point: Point, rank: Head) -> dict[str, Signals]:
    """What `model.shortlist` gives for the point's candidates, scored as one matrix."""
    base, extra = np.array([rank.get(signal, (0.0, 0.0)) for signal in point.signals]).T
    scores = point.values @ base + (point.values @ extra) * _is_test(point)
    rows = dict(zip(point.paths, point.values, strict=True))

    def signals_of(path: str) -> Signals:
        return {signal: value for signal, value in zip(point.signals, rows[path].tolist(), strict=True) if value}

    return with_shares(dict(zip(point.paths, scores.tolist(), strict=True)), signals_of, SHORTLIST)


def forecasts_of(example: Example, weights: Weights) -> list[tuple[Point, list[Forecast]]]:
    stages = [weights.start if point.at_start else weights.next for point in example.points]
    return [
        (point, forecast(stage, shortlist_at(point, stage.rank)))
        for point, stage in zip(example.points, stages, strict=True)
    ]


def suggested(forecasts: Sequence[tuple[Point, list[Forecast]]], threshold: float) -> dict[str, bool]:
    """The files that a session's hints would name, and whether each was opened afterwards."""
    said: dict[str, bool] = {}
    for point, found in forecasts:
        if point.speaks:
            said |= {each.path: each.path in point.later for each in worth_saying(found, threshold, said)}
    return said


def _cases(examples: Sequence[Example], *, at_start: bool) -> list[Case]:
    pairs = [(example, point) for example in examples for point in example.points if point.at_start == at_start]
    sizes = Counter(example.repo for example, _ in pairs)
    scale = len(pairs) / (sum(size ** (1 - BALANCE) for size in sizes.values()) or 1)
    return [Case(example, point, scale * sizes[example.repo] ** -BALANCE) for example, point in pairs]


def _fit_stage(cases: Sequence[Case]) -> Stage:
    rank = _fit_rank(cases)
    listed = [
        (case, path, signals)
        for case in cases
        if case.point.speaks
        for path, signals in shortlist_at(case.point, rank).items()
    ]
    names = sorted({name for _, _, signals in listed for name in signals})
    rows = np.array([[signals.get(name, 0.0) for name in names] for _, _, signals in listed], dtype=np.float32)
    importance = np.array([case.importance for case, _, _ in listed])
    penalty = np.array([FREE if name in (BIAS, SHARE) else ODDS_PENALTY for name in names])

    def odds(outcomes: Sequence[bool]) -> Head:
        fitted = fit_odds(rows, np.array(outcomes, dtype=float), importance, penalty)
        return _head(names, fitted, np.zeros(len(names)))

    opened = odds([path in case.point.later for case, path, _ in listed])
    changed = odds([path in case.example.gold for case, path, _ in listed])
    return Stage(rank, opened, changed, 0.0)


def _fit_rank(cases: Sequence[Case]) -> Head:
    taught = list(_taught(cases))
    if not taught:
        raise SidecarError(
            "These sessions have too little to fit on: give some with `gold_files`, and some that open several files."
        )
    names = sorted({signal for point, _ in taught for signal in point.signals})
    rows = np.concatenate([_rows(point, names) for point, _ in taught])
    sizes = np.array([len(point.paths) for point, _ in taught])
    penalty = np.repeat([PENALTY, TEST_PENALTY], len(names))
    fitted = fit_choice(rows, sizes, np.concatenate([target for _, target in taught]), penalty)
    return _head(names, fitted[: len(names)], fitted[len(names) :])


def _taught(cases: Sequence[Case]) -> Iterator[tuple[Point, Array]]:
    for _, point, importance in cases:
        wanted = np.array([path in point.wanted for path in point.paths], dtype=float)
        if wanted.any():
            yield point, importance * wanted / wanted.sum()


def _rows(point: Point, names: Sequence[str]) -> Rows:
    """A column for each signal, then one for each signal of a test."""
    rows = np.zeros((len(point.paths), 2 * len(names)), dtype=np.float32)
    rows[:, [names.index(signal) for signal in point.signals]] = point.values
    rows[:, len(names) :] = rows[:, : len(names)] * _is_test(point)[:, None]
    return rows


def _is_test(point: Point) -> Rows:
    if IS_TEST not in point.signals:
        return np.zeros(len(point.paths), dtype=np.float32)
    return point.values[:, point.signals.index(IS_TEST)]


def _head(names: Sequence[str], base: Array, extra: Array) -> Head:
    pairs = zip(base.round(DIGITS).tolist(), extra.round(DIGITS).tolist(), strict=True)
    return {name: (one + 0.0, other + 0.0) for name, (one, other) in zip(names, pairs, strict=True) if one or other}


def _threshold(examples: Sequence[Example], weights: Weights) -> float:
    """The lowest that keeps hints followed often enough, since each further hint may rescue a file."""
    sessions = [forecasts_of(example, weights) for example in examples]
    chosen = THRESHOLDS[0]
    for threshold in THRESHOLDS:
        followed = [hit for forecasts in sessions for hit in suggested(forecasts, threshold).values()]
        if sum(followed) >= FOLLOWED_GOAL * len(followed):
            chosen = threshold
    return chosen
