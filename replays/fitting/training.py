"""Fits weights to examples: the ranking, then its shortlist's probabilities, then the threshold for a hint."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from hints.ranking.evidence import Signals, family_of
from hints.ranking.model import BIAS, SHARE, SHORTLIST, Forecast, Head, Stage, Weights, forecast, with_shares
from hints.ranking.thresholds import worth_saying
from replays.fitting.examples import Example, Point
from replays.fitting.regression import Array, Rows, fit_choice, fit_odds
from store.errors import SidecarError

PENALTY = 1.5
ODDS_PENALTY = 4.0
FREE = 0.01
"""This is the penalty for the bias and the share, which calibration must be free to set."""
BALANCE = 0.3
"""An example counts by its repository's number of them to the minus this, so that no one project sets the weights."""
FOLLOWED_GOAL = 0.63
"""This share of suggested files is to be opened: the product's aim of 0.55, and a margin for unseen projects."""
EITHER_WAY = frozenset(["file", "churn", "phase"])
"""These families may count against a file. The others are evidence, and more of it never lowers a rank."""
OPENED_BY = frozenset(["model", "phase", "file.test"])
"""The odds of an opening rest only on these. They mean the same in a project of any size or age."""
NOT_CHANGED_BY = frozenset(["churn", "file.size"])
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
    """Returns what `model.shortlist` gives for the point's candidates, scored as one matrix."""
    scores = point.values @ np.array([rank.get(signal, 0.0) for signal in point.signals])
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
    """Returns the files that a session's hints would name, and whether each was opened afterwards."""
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
    listed = [(case, *pair) for case in cases if case.point.speaks for pair in shortlist_at(case.point, rank).items()]
    importance = np.array([case.importance for case, _, _ in listed])
    signals = sorted({name for _, _, found in listed for name in found})

    def odds(names: Sequence[str], outcomes: Sequence[bool]) -> Head:
        rows = np.array([[found.get(name, 0.0) for name in names] for _, _, found in listed], dtype=np.float32)
        penalty = np.array([FREE if name in (BIAS, SHARE) else ODDS_PENALTY for name in names])
        return _head(names, fit_odds(rows, np.array(outcomes, dtype=float), importance, penalty))

    opened = odds([s for s in signals if _is_in(s, OPENED_BY)], [path in case.point.later for case, path, _ in listed])
    changed = odds(
        [s for s in signals if not _is_in(s, NOT_CHANGED_BY)], [path in case.example.gold for case, path, _ in listed]
    )
    overlooked = [path not in case.point.later for case, path, _ in listed if path in case.example.gold]
    return Stage(rank, opened, changed, round(sum(overlooked) / (len(overlooked) or 1), DIGITS), 0.0)


def _fit_rank(cases: Sequence[Case]) -> Head:
    """Fits the ranking's weights. Evidence that comes out negative is left out, and the rest fitted again."""
    taught = list(_taught(cases))
    if not taught:
        raise SidecarError(
            "These sessions have too little to fit on: give some with `gold_files`, and some that open several files."
        )
    names = sorted({signal for point, _ in taught for signal in point.signals})
    rows = np.concatenate([_rows(point, names) for point, _ in taught])
    sizes = np.array([len(point.paths) for point, _ in taught])
    target = np.concatenate([target for _, target in taught])
    while True:
        fitted = fit_choice(rows, sizes, target, np.full(len(names), PENALTY))
        kept = [weight >= 0 or _is_in(name, EITHER_WAY) for name, weight in zip(names, fitted, strict=True)]
        if all(kept):
            return _head(names, fitted)
        names, rows = list(compress(names, kept)), rows[:, kept]


def _taught(cases: Sequence[Case]) -> Iterator[tuple[Point, Array]]:
    for _, point, importance in cases:
        wanted = np.array([path in point.wanted for path in point.paths], dtype=float)
        if wanted.any():
            yield point, importance * wanted / wanted.sum()


def _rows(point: Point, names: Sequence[str]) -> Rows:
    rows = np.zeros((len(point.paths), len(names)), dtype=np.float32)
    rows[:, [names.index(signal) for signal in point.signals]] = point.values
    return rows


def _is_in(signal: str, group: frozenset[str]) -> bool:
    return signal in group or family_of(signal) in group


def _head(names: Sequence[str], fitted: Array) -> Head:
    return {name: weight for name, weight in zip(names, fitted.round(DIGITS).tolist(), strict=True) if weight}


def _threshold(examples: Sequence[Example], weights: Weights) -> float:
    """Returns the lowest threshold that keeps hints followed often enough. Each further hint may rescue a file."""
    sessions = [forecasts_of(example, weights) for example in examples]
    chosen = THRESHOLDS[0]
    for threshold in THRESHOLDS:
        followed = [hit for forecasts in sessions for hit in suggested(forecasts, threshold).values()]
        if sum(followed) >= FOLLOWED_GOAL * len(followed):
            chosen = threshold
    return chosen
