"""Renders a replay's figures as tables for a terminal, as JSON, and as one prediction a line."""

import json
from collections.abc import Iterator, Mapping, Sequence

from hints.wording import counted
from replays.hints.metrics import (
    FILES,
    FOLLOWED,
    FORESEEN,
    HINTS,
    METRICS,
    RANKING,
    RESCUED,
    TOKENS,
    USED,
    Figure,
    Figures,
    Scores,
)
from replays.hints.playback import OURS, Outcome
from sidecar.commands.columns import aligned

PER_SESSION = {HINTS: 2, FILES: 2, TOKENS: 0}
"""Gives the decimals of the per-session metrics.

These are shown without intervals, to keep a table within a terminal's width.
"""
TABLE_PARTS = (RANKING, (USED, FORESEEN, *PER_SESSION), (FOLLOWED, RESCUED))


def sections(scores: Scores) -> dict[str, dict[str, Figures]]:
    ranking = {metric: found for metric, found in scores.overall.items() if metric in RANKING}
    titled = {
        "Repository": scores.repositories | {"all": scores.overall},
        "Agent": scores.agents if len(scores.agents) > 1 else {},
        "Hint": scores.rules,
        "Ranker": scores.baselines | {OURS: ranking},
        "Without the signal": scores.ablations,
    }
    return {title: rows for title, rows in titled.items() if any(rows.values())}


def report(scores: Scores) -> str:
    heading = (
        f"{counted(scores.sessions, 'session')} on {counted(scores.tasks, 'task')}."
        " Brackets hold 95% bootstrap intervals, and the number of cases follows;"
        " hints, files and tokens are per session."
    )
    return "\n\n".join([heading, *(table(title, rows) for title, rows in sections(scores).items())])


def table(title: str, rows: Mapping[str, Figures]) -> str:
    """Lays out figures with a row for each name, in as many parts as a terminal's width needs."""
    parts = []
    for metrics in TABLE_PARTS:
        if columns := [metric for metric in columns_of(rows) if metric in metrics]:
            cells = [[name, *(cell(metric, row.get(metric)) for metric in columns)] for name, row in rows.items()]
            parts.append("\n".join(aligned([[title, *columns], *cells])))
    return "\n\n".join(parts)


def columns_of(rows: Mapping[str, Figures]) -> list[str]:
    return [metric for metric in METRICS if any(metric in found for found in rows.values())]


def cell(metric: str, figure: Figure | None) -> str:
    if figure is None:
        return "-"
    if metric in PER_SESSION:
        return f"{figure.value:.{PER_SESSION[metric]}f}"
    return f"{figure.value:.3f} [{figure.low:.2f}, {figure.high:.2f}] of {figure.cases}"


def prediction_lines(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for recording, played_steps in outcomes:
        for step, _, hints, rankings in played_steps:
            delivered = [path for hint in hints for path in hint.files]
            yield json.dumps({"id": recording.id, "step": step.number, "files": rankings[OURS], "delivered": delivered})
