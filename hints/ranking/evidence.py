"""Collects what is known in favour of each candidate file: numbers for the model, and clues that a person can check.

A signal is named `family.detail`. The family is the unit of ablation, and of explanation.
"""

from collections import defaultdict
from collections.abc import Mapping

from store.records import NamedTuple

Signals = dict[str, float]

REPORT, UNDER_WAY = "request.report", "phase.under_way"
"""These say that the request is laid out as an issue or is unknown, and that the agent has searched or read since."""


class Clue(NamedTuple):
    reason: str
    symbol: str = ""
    line: int = 0


class Evidence:
    def __init__(self) -> None:
        self.signals: defaultdict[str, Signals] = defaultdict(dict)
        self.clues: defaultdict[str, dict[str, Clue]] = defaultdict(dict)
        """The clues are kept by path, then by family."""
        self.context: Signals = {}
        """These signals describe the request and the work so far, and hold for every candidate."""

    def note(self, signal: str, path: str, value: float = 1.0) -> bool:
        """Keeps the greatest value that a file is given for a signal. Returns whether that is this one."""
        signals = self.signals[path]
        greatest = value > signals.get(signal, 0.0)
        if greatest:
            signals[signal] = value
        return greatest

    def has_reached(self, signal: str, path: str, value: float) -> bool:
        """Tells whether noting `value`, or any less, would change nothing."""
        return self.signals[path].get(signal, 0.0) >= value

    def note_relative(self, signal: str, scores: Mapping[str, float], limit: int) -> list[str]:
        """Notes the best `limit` scores as shares of the highest, and returns their paths."""
        paths = best_first(scores)[:limit]
        for path in paths:
            self.note(signal, path, scores[path] / (scores[paths[0]] or 1.0))
        return paths

    def explain(self, family: str, path: str, clue: Clue) -> None:
        """Records a clue for a file, unless it already has one of this family."""
        self.clues[path].setdefault(family, clue)


def best_first(scores: Mapping[str, float]) -> list[str]:
    """Sorts paths by score, the highest first.

    Ties go by name, so that a ranking does not depend on how its index was built.
    """
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)


def family_of(signal: str) -> str:
    return signal.partition(".")[0]
