"""Rates how risky a change is, as a sum of points that each come with a reason.

The weights are a judgement, not a fit: they order changes sensibly, and the reasons are what a reader should act on.
A change whose trail the graph loses is never rated low.
"""

from collections.abc import Sequence
from math import log
from typing import Literal, NamedTuple

from hints.impact.affected import AffectedTest
from hints.impact.spread import Spread
from hints.wording import counted
from store.code.model.graph import Symbol

Level = Literal["low", "medium", "high"]

MEDIUM, HIGH, MOST = 25, 55, 100

DIRECT_POINTS, MANY_DIRECT = 45, 30
"""Points grow with the logarithm of a count, and are all given at the second figure."""
FURTHER_POINTS, MANY_FURTHER = 20, 100
OVERRIDE_POINTS, MANY_OVERRIDES = 15, 10
UNRESOLVED_POINTS, MANY_UNRESOLVED = 8, 20
BREAKING_POINTS, MANY_BREAKING = 30, 5
ANY_BREAKING_POINTS = MEDIUM
"""A change that is known to break something is never low."""
UNTESTED_POINTS = 15
KEY_POINTS = 10
HUB_POINTS = 10
ENTRY_POINTS = 5


class Risk(NamedTuple):
    score: int
    level: Level
    reasons: list[str]
    """The weightiest reason comes first."""


class RiskInputs(NamedTuple):
    spread: Spread
    tests: Sequence[AffectedTest]
    key_symbols: Sequence[Symbol]
    breaking: int
    unresolved: int
    """Counts the calls that bear a changed symbol's name and lead nowhere."""
    lost_trail: str = ""
    """Says why the change may reach more than the graph shows."""
    unread: int = 0
    """Counts the changed production symbols whose users were not read, for lack of room."""
    inferred: int = 0
    """Counts those of the breaking uses that rest on an inferred type."""


def assess(inputs: RiskInputs) -> Risk:
    factors = sorted(_reach(inputs.spread) + _hazards(inputs), key=lambda factor: -factor[0])
    score = min(MOST, round(sum(points for points, _ in factors)))
    reasons = [reason for points, reason in factors if points]
    unfollowed = inputs.unread + inputs.spread.unfollowed * all(each.depth == 1 for each in inputs.spread.production)
    if unfollowed:
        score = max(score, MEDIUM)
        reasons.insert(0, f"the users of {counted(unfollowed, 'symbol')} were not followed (give one as `symbol`)")
    if score < MEDIUM and inputs.lost_trail:
        score, reasons = MEDIUM, [f"its reach is not fully known, as {inputs.lost_trail}", *reasons]
    elif score < MEDIUM and any(not hub.is_test for hub in inputs.spread.hubs):
        score = MEDIUM
    level: Level = "high" if score >= HIGH else "medium" if score >= MEDIUM else "low"
    return Risk(score, level, reasons or ["no production code uses it"])


def _reach(spread: Spread) -> list[tuple[float, str]]:
    reached = spread.production
    direct = [each for each in reached if each.depth == 1]
    files = len({each.symbol.file_path for each in direct})
    further = len(reached) - len(direct)
    overrides = sum(each.edge.kind in ("overrides", "inherits") for each in direct)
    entries = sum(each.symbol.kind in ("route", "endpoint") for each in reached)
    hubs = [hub.local_name for hub in sorted(spread.hubs, key=lambda hub: -hub.rank) if not hub.is_test]
    return [
        (
            _scaled(len(direct), MANY_DIRECT, DIRECT_POINTS),
            f"{counted(len(direct), 'direct user')} in {counted(files, 'file')}",
        ),
        (
            _scaled(further, MANY_FURTHER, FURTHER_POINTS),
            f"{'over ' * bool(spread.unfollowed)}{further} more through them",
        ),
        (
            _scaled(overrides, MANY_OVERRIDES, OVERRIDE_POINTS),
            f"{overrides} override or extend it",
        ),
        (HUB_POINTS * bool(hubs), f"reaches widely used {', '.join(hubs[:3])} (not followed)"),
        (ENTRY_POINTS * bool(entries), f"reaches {counted(entries, 'entry point')}"),
    ]


def breaks_phrase(uses: int, inferred: int) -> str:
    if inferred == uses:
        return f"likely breaks {counted(uses, 'use')}"
    return f"breaks {counted(uses - inferred, 'use')}" + f" and likely {inferred} more" * bool(inferred)


def _hazards(inputs: RiskInputs) -> list[tuple[float, str]]:
    breaking, unresolved = inputs.breaking, inputs.unresolved
    return [
        (
            breaking and ANY_BREAKING_POINTS + _scaled(breaking, MANY_BREAKING, BREAKING_POINTS),
            breaks_phrase(breaking, inputs.inferred),
        ),
        (UNTESTED_POINTS * (not inputs.tests), "no test is known to reach it"),
        (KEY_POINTS * bool(inputs.key_symbols), "a key symbol"),
        (
            _scaled(unresolved, MANY_UNRESOLVED, UNRESOLVED_POINTS),
            f"{counted(unresolved, 'unresolved call')} of the same name",
        ),
    ]


def _scaled(count: int, many: int, points: int) -> float:
    return points * min(1.0, log(1 + count) / log(1 + many))
