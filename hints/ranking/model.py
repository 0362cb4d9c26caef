"""Computes the ranker's linear scores over named signals. It does not know where signals or weights come from."""

from collections.abc import Iterator, Mapping
from math import exp, log, log1p

from hints.ranking.evidence import REPORT, UNDER_WAY, Signals, best_first
from store.records import NamedTuple

Head = Mapping[str, float]
"""Gives a weight for each signal."""

BIAS, SHARE, PLACE = "model.bias", "model.share", "model.place"
UNLIKELY, SURE = 1e-6, 0.99
SHORTLIST = 10
"""This many candidates are rated for a hint. The rest are too unlikely to be mentioned."""


class Stage(NamedTuple):
    """Holds the weights for one question: where to start, or where to go next."""

    rank: Head
    """Orders the candidates."""
    use: Head
    """Gives the log odds that a candidate is opened in this turn, where one that is then edited counts for more."""


class Weights(NamedTuple):
    start: Stage
    next: Stage
    report_start: Stage
    """With `report_next`, this serves a first request that is laid out as an issue, whose fix is in source code."""
    report_next: Stage

    def stage_for(self, context: Signals) -> Stage:
        if context[REPORT]:
            return self.report_next if context[UNDER_WAY] else self.report_start
        return self.next if context[UNDER_WAY] else self.start


def scores(head: Head, candidates: Mapping[str, Signals]) -> dict[str, float]:
    return {path: _score(head, signals) for path, signals in candidates.items()}


def shares(scored: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    """Yields each candidate with its log odds against all the others, the best first."""
    top = max(scored.values(), default=0.0)
    total = sum([exp(value - top) for value in scored.values()])
    for path in best_first(scored):
        share = min(SURE, max(UNLIKELY, exp(scored[path] - top) / total))
        yield path, log(share / (1 - share))


def worth(use: Head, signals: Signals, share: float, place: int) -> float:
    """Rates from 0 to 1 how well a hint that names a file would repay its tokens. The best file has place 0."""
    own = {BIAS: 1.0, SHARE: share, PLACE: log1p(place)}
    return 1 / (1 + exp(-max(_score(use, signals | own), -30.0)))


def _score(head: Head, signals: Signals) -> float:
    return sum([head.get(signal, 0.0) * value for signal, value in signals.items()])
