"""Plays one recording through the code that runs live, and keeps what was predicted and said at each step.

The session is handed one step at a time, and neither `gold` nor a later step is ever in its reach.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hints.ranking.evidence import Signals, best_first, family_of
from hints.ranking.model import SHORTLIST, Head, Weights, score, shortlist
from hints.ranking.ranker import gather, stage_of
from hints.situation import Sources
from replays.hints.baselines import Baselines
from replays.hints.recording import TASK_STEP, Recording, Step
from sidecar.delivery import deliver
from store.code.reader import IndexReader
from store.code.view import CodeView
from store.sessions.entries import all_redacted
from store.sessions.events import Edited, Hinted, Read
from store.sessions.session import Session
from store.settings import Settings

OURS = "Session Sidecar"
WITHOUT = "without "


class Played(NamedTuple):
    step: Step
    session: Session
    """As it is after the step. The next step changes it."""
    opens: list[str]
    """The files of the base tree that the step opened for the first time."""
    hints: list[Hinted]


class Moment(NamedTuple):
    step: Step
    opens: list[str]
    hints: list[Hinted]
    rankings: dict[str, list[str]]
    """The best unopened files by ranker: ours, and at the steps that are scored, baselines and ablations."""


class Outcome(NamedTuple):
    recording: Recording
    moments: list[Moment]


class Replay(NamedTuple):
    """How to replay: a `Visit`."""

    settings: Settings
    weights: Mapping[str, Weights]
    """By repository, or under "" for all others. Without either, the shipped ones serve."""
    every_step: bool = False
    """Whether to rank after the steps that are not scored too."""

    def __call__(self, stops: Iterator[tuple[Recording, IndexReader]]) -> list[Outcome]:
        return [self.outcome(recording, code) for recording, code in stops]

    def outcome(self, recording: Recording, code: CodeView) -> Outcome:
        weights = self.weights.get(recording.repo) or self.weights.get("")
        moments: list[Moment] = []
        opened: set[str] = set()
        baselines = None
        for step, session, opens, hints in play(recording.steps, code, self.settings, Sources(weights=weights)):
            opened.update(opens)
            baselines = baselines or Baselines(session, code)
            rankings = {}
            scored = bool(opens) or step.number == TASK_STEP
            if scored or self.every_step:
                rank = stage_of(session, weights).rank
                candidates = {
                    path: found for path, found in gather(session, code).signals.items() if path not in opened
                }
                rankings[OURS] = list(shortlist(rank, candidates))
                if scored:
                    rankings |= baselines.rankings(SHORTLIST) | _ablations(rank, candidates)
            moments.append(Moment(step, opens, hints, rankings))
        return Outcome(recording, moments)


def play(steps: Sequence[Step], code: CodeView, settings: Settings, sources: Sources) -> Iterator[Played]:
    session = Session()
    opened: set[str] = set()
    for step in steps:
        events = all_redacted(step.events)
        for event in events:
            session.apply(event)
        hints = deliver(session, events, code, settings, sources).hints
        touched = dict.fromkeys(event.path for event in events if isinstance(event, Read | Edited))
        opens = [path for path in touched if path not in opened and code.file(path)]
        opened.update(opens)
        yield Played(step, session, opens, hints)


def _ablations(rank: Head, candidates: Mapping[str, Signals]) -> dict[str, list[str]]:
    """The ranking with each family's weights at zero. Its candidates stay, and the rest is not fitted again."""
    totals = {path: score(rank, signals) for path, signals in candidates.items()}
    rankings = {}
    for family in dict.fromkeys(map(family_of, rank)):
        own = {signal: weight for signal, weight in rank.items() if family_of(signal) == family}
        rest = {
            path: total if own.keys().isdisjoint(candidates[path]) else total - score(own, candidates[path])
            for path, total in totals.items()
        }
        rankings[WITHOUT + family] = best_first(rest)[:SHORTLIST]
    return rankings
