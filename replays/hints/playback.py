"""Plays one recording through the code that runs live, and keeps what was predicted and said at each step.

The session is handed one step at a time, and neither `gold` nor a later step is ever in its reach.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from hints.ranking.evidence import Signals, best_first, family_of
from hints.ranking.model import SHORTLIST, Head, Weights, scores
from hints.ranking.ranker import gather
from hints.ranking.weights import SHIPPED
from hints.situation import Sources
from replays.hints.baselines import Baselines
from replays.hints.indexes import Checkout
from replays.hints.memory import ScratchMemory
from replays.hints.recording import TASK_STEP, Recording, Step
from sidecar.delivery.deliver import deliver
from store.sessions.events import Edited, Hinted, Read
from store.sessions.session import Session
from store.sessions.storage.entries import all_redacted
from store.settings import Settings

OURS = "Session Sidecar"
WITHOUT = "without "
BASELINES, ABLATIONS = "baselines", "ablations"


class Played(NamedTuple):
    step: Step
    opens: list[str]
    """These are the files, not of its own making, that the step opened for the first time."""
    hints: list[Hinted]


class PlayedStep(NamedTuple):
    step: Step
    opens: list[str]
    hints: list[Hinted]
    rankings: dict[str, list[str]]
    """Holds the best unopened files by ranker: ours, and at the steps that are scored, baselines and ablations."""


class Outcome(NamedTuple):
    recording: Recording
    played_steps: list[PlayedStep]


class Replay(NamedTuple):
    """Says how to replay."""

    settings: Settings
    weights: Mapping[str, Weights]
    """Holds weights by repository, or under "" for all others. Without either, the shipped ones serve."""
    every_step: bool = False
    """Says whether to rank after the steps that are not scored too."""
    warm: bool = False
    """Says whether each session finds the memory that the earlier ones left, as conversations always do."""
    compared: Collection[str] = (BASELINES, ABLATIONS)

    def outcomes(self, checkouts: Iterator[tuple[Recording, Checkout]]) -> list[Outcome]:
        """Replays a batch's recordings, and returns the outcome of each. It is a `BatchWorker`."""
        with ScratchMemory() as memory:
            return [
                self.outcome(recording._replace(remembers=recording.remembers or self.warm), checkout, memory)
                for recording, checkout in checkouts
            ]

    def outcome(self, recording: Recording, checkout: Checkout, memory: ScratchMemory) -> Outcome:
        weights = self.weights.get(recording.repo) or self.weights.get("") or SHIPPED
        session = Session()
        baselines = Baselines(session, checkout)
        played_steps: list[PlayedStep] = []
        opened: set[str] = set()
        for step, opens, hints in play(recording, session, checkout, memory, self.settings, weights):
            opened.update(opens)
            rankings = {}
            scored = bool(opens) or step.number == TASK_STEP
            if scored or self.every_step:
                evidence = gather(session, checkout)
                rank = weights.stage_for(evidence.context).rank
                candidates = {path: signals for path, signals in evidence.signals.items() if path not in opened}
                rankings[OURS] = best_first(scores(rank, candidates))[:SHORTLIST]
                if scored and BASELINES in self.compared:
                    rankings |= baselines.rankings(SHORTLIST)
                if scored and ABLATIONS in self.compared:
                    rankings |= _ablations(rank, candidates)
            played_steps.append(PlayedStep(step._replace(saved={}), opens, hints, rankings))
        return Outcome(recording._replace(steps=()), played_steps)


def play(
    recording: Recording,
    session: Session,
    checkout: Checkout,
    memory: ScratchMemory,
    settings: Settings,
    weights: Weights | None = None,
) -> Iterator[Played]:
    """Plays the steps, and yields after each one, when `session` has applied it."""
    sources = Sources(weights=weights, memory=memory.memory(recording, checkout) if recording.remembers else None)
    met: set[str] = set()
    for step in recording.steps:
        checkout.save(step.saved)
        events = all_redacted(step.events)
        session.apply_all(events)
        hints = deliver(session, events, checkout, settings, sources).hints
        touched = dict.fromkeys(event.path for event in events if isinstance(event, Read | Edited))
        opens = [path for path in touched if path not in met and checkout.file(path)]
        met.update(touched)
        if recording.remembers:
            memory.keep(recording, session)
        yield Played(step, opens, hints)


def _ablations(rank: Head, candidates: Mapping[str, Signals]) -> dict[str, list[str]]:
    """Returns the ranking with each family's weights at zero. Its candidates stay, and the rest is not fitted again."""
    totals, rankings = scores(rank, candidates), {}
    for family in dict.fromkeys(map(family_of, rank)):
        own = {signal: weight for signal, weight in rank.items() if family_of(signal) == family}
        parts = scores(own, {path: found for path, found in candidates.items() if not own.keys().isdisjoint(found)})
        rest = {path: total - parts.get(path, 0.0) for path, total in totals.items()}
        rankings[WITHOUT + family] = best_first(rest)[:SHORTLIST]
    return rankings
