"""Decides which candidates a hint may name, and which it does. Fitting follows the same rules."""

from collections.abc import Container, Mapping

from hints.ranking.evidence import REPORT, UNDER_WAY, Evidence, Signals, best_first
from hints.ranking.mentions import may_mean
from hints.ranking.model import SHORTLIST, Stage, scores, shares, worth
from hints.ranking.names import base_name
from store.sessions.parts.trail import Trail

MAX_FILES = 2
"""One hint names at most this many files."""
WORTHY = 0.46
"""This is the least `worth` of a hint: about the lowest at which four in ten are used in conversations."""
WORTHY_IN_REPORT = 0.6
"""This holds once work on a report is under way. Its text has led to most of its files by then."""
QUIET = 0.8
MOSTLY_TYPED = 0.8
GROUNDS = {
    "name.defined": 0.01,
    "path.module": 1.0,
    "text.telling": 1.0,
    "text.whole_name": 1.0,
    "subject.defines": 0.01,
    "spoken.answer": 1.0,
    "spoken.plan": 0.4,
    "spoken.failure": 0.4,
    "earlier.alike": 0.4,
}
"""At a prompt, a file needs one of these signals this strongly. Scores are relative, so "ok" has a best match too."""
WORK_GROUNDS = GROUNDS | {
    "lines.uses": 0.01,
    "lines.users": 0.01,
    "guess.used": 0.01,
    "mentions.focus": 0.01,
    "search.defines": 0.01,
    "cochange.all": 0.15,
    "graph.walk": 0.3,
    "pair.name": 0.3,
    "pair.kin": 0.3,
    "spoken.report": 0.4,
}
"""Later it needs one of these. A search's hit is not among them, because the agent has seen that for itself."""


def worths(evidence: Evidence, trail: Trail, stage: Stage) -> dict[str, float]:
    """Rates the best of the candidates that a hint may name."""
    context, rated = evidence.context, {}
    for place, (path, share) in enumerate(shares(scores(stage.rank, evidence.signals))):
        signals = evidence.signals[path]
        if has_grounds(signals, context) and not is_named(trail, path):
            least = WORTHY if _is_asked_for(signals, context) else 0.0
            rated[path] = max(least, worth(stage.use, context | signals, share, place))
            if len(rated) == SHORTLIST:
                break
    return rated


def is_named(trail: Trail, path: str) -> bool:
    """Tells whether a prompt has named the file, which the agent then needs no hint to find."""
    name = base_name(path)
    return any(may_mean(written, path) for written in trail.named if written.endswith(name))


def has_grounds(signals: Signals, context: Signals) -> bool:
    """Tells whether the request or the work gives a reason to name this file, beyond its being a likely one."""
    grounds = WORK_GROUNDS if context[UNDER_WAY] else GROUNDS
    return any(signals.get(name, 0.0) >= least for name, least in grounds.items())


def least_worth(context: Signals) -> float:
    """Returns the worth from which a hint names a file."""
    has_report = context.get(REPORT) and context.get("request.words")
    return WORTHY_IN_REPORT if has_report and context[UNDER_WAY] else WORTHY


def worth_saying(rated: Mapping[str, float], threshold: float, said: Container[str]) -> list[str]:
    worthy = {path: value for path, value in rated.items() if value >= threshold and path not in said}
    return best_first(worthy)[:MAX_FILES]


def _is_asked_for(signals: Signals, context: Signals) -> bool:
    """Tells whether the user has just typed a name that this file defines. Saying where it is cannot mislead.

    Once work has begun, the name must be written as code and have no other definition.
    """
    if context[UNDER_WAY] or context.get(REPORT) or context.get("request.typed", 0.0) < MOSTLY_TYPED:
        return False
    sureness = signals.get("name.typed", 0.0)
    return sureness >= 1 / MAX_FILES if context["phase.first_turn"] else sureness == 1 == signals.get("name.exact")
