"""Computes the figures of a replay, with their uncertainty. Each is a ratio of two sums over sessions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from replays.hints.playback import OURS, WITHOUT, Outcome
from replays.hints.recording import TASK_STEP
from sidecar.report.uptake import Uptake
from store.sessions.events import Edited

NEXT_TOP = 3
LOCATE_TOP = 5
NEXT, MRR, LOCATE = f"next@{NEXT_TOP}", "MRR", f"locate@{LOCATE_TOP}"
FOLLOWED, RESCUED, HINTS, FILES, TOKENS = "followed", "rescued", "hints", "files", "tokens"
"""The last three are per session."""
USED, FORESEEN = "used in the turn", "foreseen"
RANKING = (NEXT, MRR, LOCATE)
METRICS = (*RANKING, USED, FORESEEN, FOLLOWED, RESCUED, HINTS, FILES, TOKENS)
RESAMPLES = 1000
INTERVAL = (2.5, 97.5)

Tally = dict[str, tuple[float, float]]
"""Holds what a session adds to the numerator and the denominator of each metric."""


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    """`low` and `high` bound a 95% bootstrap interval.

    Tasks are drawn whole, since two runs of one task are not independent.
    """
    cases: int


Figures = dict[str, Figure]
"""Holds a figure for each metric. A metric with no cases is absent."""


class Scores(NamedTuple):
    sessions: int
    tasks: int
    overall: Figures
    repositories: dict[str, Figures]
    agents: dict[str, Figures]
    rules: dict[str, Figures]
    baselines: dict[str, Figures]
    ablations: dict[str, Figures]
    """Holds, for each signal family, the figures of the ranking without it."""


def score_outcomes(outcomes: Sequence[Outcome]) -> Scores:
    rivals = dict.fromkeys(name for outcome in outcomes for played in outcome.played_steps for name in played.rankings)
    ranked = {name: _ranking_figures(outcomes, name) for name in rivals if name != OURS}
    rules = sorted({hint.rule for outcome in outcomes for played in outcome.played_steps for hint in played.hints})
    repositories = sorted({outcome.recording.repo for outcome in outcomes})
    agents = sorted({outcome.recording.agent for outcome in outcomes} - {""})
    return Scores(
        sessions=len(outcomes),
        tasks=len({_task(outcome) for outcome in outcomes}),
        overall=our_figures(outcomes),
        repositories={name: our_figures([o for o in outcomes if o.recording.repo == name]) for name in repositories},
        agents={name: our_figures([o for o in outcomes if o.recording.agent == name]) for name in agents},
        rules={rule: _hint_figures(outcomes, rule) for rule in rules},
        baselines={name: found for name, found in ranked.items() if not name.startswith(WITHOUT)},
        ablations={name.removeprefix(WITHOUT): found for name, found in ranked.items() if name.startswith(WITHOUT)},
    )


def our_figures(outcomes: Sequence[Outcome]) -> Figures:
    found = _ranking_figures(outcomes, OURS) | _hint_figures(outcomes)
    return {metric: found[metric] for metric in METRICS if metric in found}


def followed_files(outcome: Outcome, rule: str = "") -> dict[str, bool]:
    """Returns each file that a hint suggested, and whether the agent opened it afterwards."""
    followed: dict[str, bool] = {}
    for played in outcome.played_steps:
        followed |= {path: True for path in played.opens if path in followed}
        for hint in played.hints:
            if rule in ("", hint.rule):
                followed = dict.fromkeys(hint.files, False) | followed
    return followed


def rank_of(wanted: Collection[str], ranking: Iterable[str]) -> float:
    """Returns the rank of the first wanted file, from 1, or infinity if none is ranked."""
    return next((place for place, path in enumerate(ranking, 1) if path in wanted), float("inf"))


def figures(tallies: Iterable[tuple[str, Tally]]) -> Figures:
    """Computes the figures from each session's task and tally."""
    sums: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(lambda: [0.0, 0.0]))
    for task, tally in tallies:
        for metric, (above, below) in tally.items():
            if below:
                sums[metric][task][0] += above
                sums[metric][task][1] += below
    return {metric: _figure(by_task) for metric, by_task in sums.items()}


def _ranking_figures(outcomes: Sequence[Outcome], ranker: str) -> Figures:
    tallies = []
    located: set[str] = set()
    for outcome in outcomes:
        # A ranker that has nothing to go on at a step, such as co-change at the prompt, is not scored there.
        openings = [played for played in outcome.played_steps if played.opens]
        places = [
            rank_of(later.opens, now.rankings[ranker]) for now, later in pairwise(openings) if ranker in now.rankings
        ]
        tally: Tally = {
            NEXT: (sum(place <= NEXT_TOP for place in places), len(places)),
            MRR: (sum(1 / place for place in places), len(places)),
        }
        first = outcome.played_steps[0]
        gold, task = outcome.recording.gold, _task(outcome)
        if gold and task not in located and first.step.number == TASK_STEP and ranker in first.rankings:
            located.add(task)
            tally[LOCATE] = (rank_of(gold, first.rankings[ranker]) <= LOCATE_TOP, 1)
        tallies.append((task, tally))
    return figures(tallies)


def _hint_figures(outcomes: Sequence[Outcome], rule: str = "") -> Figures:
    tallies = []
    for outcome in outcomes:
        hints = [hint for played in outcome.played_steps for hint in played.hints if rule in ("", hint.rule)]
        followed = followed_files(outcome, rule)
        missed = set(outcome.recording.gold).difference(*(played.opens for played in outcome.played_steps))
        tally = _uptake(outcome, rule) | {
            FOLLOWED: (sum(followed.values()), len(followed)),
            RESCUED: (len(missed & followed.keys()), len(missed)),
            HINTS: (len(hints), 1),
            FILES: (len(followed), 1),
            TOKENS: (sum(hint.tokens for hint in hints), 1),
        }
        tallies.append((_task(outcome), tally))
    return figures(tallies)


def _uptake(outcome: Outcome, rule: str) -> Tally:
    events = [
        event
        for played in outcome.played_steps
        for event in (*played.step.events, *(hint for hint in played.hints if rule in ("", hint.rule)))
    ]
    uptake = Uptake(events)
    used = [is_used for files in uptake.used for is_used in files.values()]
    edited = {event.path for event in events if isinstance(event, Edited)}
    existing = {path for played in outcome.played_steps for path in played.opens}
    foreseen = [is_foreseen for path, is_foreseen in uptake.foreseen.items() if path in edited & existing]
    return {USED: (sum(used), len(used)), FORESEEN: (sum(foreseen), len(foreseen))}


def _task(outcome: Outcome) -> str:
    return outcome.recording.task or outcome.recording.id


def _figure(by_task: Mapping[str, list[float]]) -> Figure:
    sums = np.array([by_task[task] for task in sorted(by_task)])
    drawn = sums[np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))].sum(axis=1)
    low, high = np.percentile(drawn[:, 0] / drawn[:, 1], INTERVAL)
    above, below = sums.sum(axis=0)
    return Figure(round(float(above / below), 4), round(float(low), 4), round(float(high), 4), int(below))
