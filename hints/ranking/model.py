"""Computes the ranker's linear scores over named signals. It does not know where signals or weights come from."""

from collections.abc import Callable, Mapping
from math import exp, log

from hints.ranking.evidence import Signals, best_first
from store.records import NamedTuple

Head = Mapping[str, float]
"""Gives a weight for each signal."""

BIAS = "model.bias"
SHARE = "model.share"
SHORTLIST = 10
"""This many candidates get a probability. The rest are too unlikely to be mentioned."""
SURE = 0.99
RESCUE = 6.0
"""Naming a file that would have been missed is worth this many searches saved."""


class Stage(NamedTuple):
    """Holds the weights for one question: where to start, or where to go next."""

    rank: Head
    """Orders the candidates."""
    opened: Head
    """Gives the log odds that the agent opens a candidate at some later time."""
    changed: Head
    """Gives the log odds that the finished work changes it."""
    overlooked: float
    """This is the share of the changed candidates that the agent never opens."""
    threshold: float
    """This is the least `Forecast.worth` of a hint."""


class Weights(NamedTuple):
    start: Stage
    next: Stage


class Forecast(NamedTuple):
    path: str
    opened: float
    missed: float
    """This is the probability that the work must change the file, and the agent would not open it."""

    @property
    def worth(self) -> float:
        return self.opened + RESCUE * self.missed


def shortlist(rank: Head, candidates: Mapping[str, Signals], limit: int = SHORTLIST) -> dict[str, Signals]:
    """Returns the best candidates, in order."""
    scores = {path: score(rank, signals) for path, signals in candidates.items()}
    return with_shares(scores, candidates.__getitem__, limit)


def with_shares(scores: Mapping[str, float], signals_of: Callable[[str], Signals], limit: int) -> dict[str, Signals]:
    """Returns the best candidates by score, each with one more signal: its log odds against all the others."""
    top = max(scores.values(), default=0.0)
    total = sum(exp(value - top) for value in scores.values())
    listed = {}
    for path in best_first(scores)[:limit]:
        share = min(SURE, max(1e-6, exp(scores[path] - top) / total))
        listed[path] = {**signals_of(path), BIAS: 1.0, SHARE: log(share / (1 - share))}
    return listed


def forecast(stage: Stage, listed: Mapping[str, Signals]) -> list[Forecast]:
    """Returns the probabilities of a shortlist."""
    return [
        Forecast(
            path, _logistic(score(stage.opened, signals)), stage.overlooked * _logistic(score(stage.changed, signals))
        )
        for path, signals in listed.items()
    ]


def score(head: Head, signals: Signals) -> float:
    return sum([head.get(signal, 0.0) * value for signal, value in signals.items()])


def _logistic(odds: float) -> float:
    return 1 / (1 + exp(-max(odds, -30.0)))
