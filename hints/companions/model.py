"""Turns signals into each file's chance of being the one that a change lacks, by small boosted trees."""

from collections.abc import Mapping, Sequence
from math import exp
from typing import Any

from store.records import NamedTuple

Tree = Any
"""A leaf's value, or `[signal, limit, tree up to the limit, tree above it]` with the signal's position in the model."""

SIEVE_WEIGHT = 0.3
OFFSET = -7.0
"""The trees correct the sieve's score, weighted and shifted so that it roughly gives the log odds."""
RELATIVE = (
    "sieve.score",
    "history.lately",
    "history.alike",
    "words.all",
    "words.rarity",
    "text.words",
    "text.coverage",
)
"""Signals whose size depends on the project. Each is also given as a share of the greatest in the shortlist."""


class Model(NamedTuple):
    signals: Sequence[str]
    trees: Sequence[Tree]
    threshold: float
    """The chance from which a file is named unasked."""


def chances(model: Model, shortlist: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """Returns each file's chance of being the missing one.

    The files compete with each other and with the change being whole, so the chances add up to less than 1.
    """
    odds = {path: exp(_score(model, signals)) for path, signals in shortlist.items()}
    total = 1 + sum(odds.values())
    return {path: value / total for path, value in odds.items()}


def add_relative(shortlist: Mapping[str, dict[str, float]]) -> None:
    for name in RELATIVE:
        greatest = max((signals.get(name, 0.0) for signals in shortlist.values()), default=0.0) or 1.0
        for signals in shortlist.values():
            signals[f"relative.{name}"] = signals.get(name, 0.0) / greatest


def _score(model: Model, signals: Mapping[str, float]) -> float:
    values = [signals.get(name, 0.0) for name in model.signals]
    score = OFFSET + SIEVE_WEIGHT * signals["sieve.score"]
    for node in model.trees:
        while type(node) is list:
            node = node[2] if values[node[0]] <= node[1] else node[3]
        score += node
    return score
