"""Narrows all the files that anything points to down to the few that are worth reading and scoring."""

from collections.abc import Mapping

from hints.companions.clues import Clues, Signals
from hints.companions.code_signals import note_graph, note_words
from hints.companions.history_signals import note_history
from hints.companions.name_signals import Shape
from hints.companions.paths import is_lock_file
from hints.ranking.evidence import best_first
from store.code.model.companions import FileActivity

POOL = 110
SHORTLIST = 32
SIEVE = {
    "history.lately": 2.5, "history.alike": 2.0, "history.closest": 1.5, "history.focused": 1.5, "history.folder": 2.0,
    "history.adding": 2.5, "history.subject": 2.0, "recent.heat": 0.3, "recent.last": 1.5,
    "words.all": 1.8, "words.gone": 1.0, "words.path": 1.0, "words.relevance": 2.2, "words.in_path": 1.5,
    "words.line": 1.5, "defines.lacking": 4.0, "defines.fresh": 1.0, "defines.altered": 0.8, "defines.kept": 0.3,
    "graph.user": 1.5, "graph.inherits": 1.0, "graph.imported": 0.8, "graph.importer": 1.0,
    "names.listed": 0.4, "names.namesake": 2.0, "names.alike": 0.8, "names.counterpart": 1.3, "names.nearness": 1.2,
    "names.crossed": 0.5, "names.in_words": 1.0, "role.lacking_habit": 1.5, "role.source": 0.5,
}  # fmt: skip
"""Round weights for the square roots of signals. They only have to keep the right file among the shortlisted ones."""


def pool(clues: Clues) -> dict[str, dict[str, float]]:
    """Picks the likeliest files by the signals that need no look at a file. Some may no longer exist."""
    signals = Signals()
    for note in (note_history, note_words, note_graph):
        note(clues, signals)
    scores = {path: _sift(own) for path, own in signals.items() if path not in clues.changed and not is_lock_file(path)}
    return {path: signals[path] for path in best_first(scores)[:POOL]}


def shortlist(
    clues: Clues, pooled: Mapping[str, dict[str, float]], profiles: Mapping[str, FileActivity]
) -> dict[str, dict[str, float]]:
    """Picks the best of the pooled files that exist, each with all its signals but those of its text."""
    shape = Shape(clues)
    signals = {path: pooled[path] | shape.signals_of(path, profile) for path, profile in profiles.items()}
    for path, own in signals.items():
        own["history.reverse"] = own.pop("history.shared", 0.0) / (profiles[path].commits + 2)
    scores = {path: _sift(own) for path, own in signals.items()}
    return {
        path: signals[path] | shape.signals | {"sieve.score": scores[path]} for path in best_first(scores)[:SHORTLIST]
    }


def _sift(signals: Mapping[str, float]) -> float:
    return round(sum([SIEVE[name] * value**0.5 for name, value in signals.items() if name in SIEVE]), 6)
