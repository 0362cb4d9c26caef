"""Scores each repository by weights fitted without it, from the examples alone and so without another replay."""

from collections.abc import Mapping, Sequence

from hints.ranking.model import Weights
from replays.fitting.examples import Example
from replays.fitting.training import fit, forecasts_of, suggested
from replays.hints import metrics
from replays.hints.metrics import Figures, Tally, rank_of


def held_out_weights(examples: Sequence[Example]) -> dict[str, Weights]:
    """Fits weights for each repository on all the others. With one repository there are none."""
    repositories = sorted({example.repo for example in examples})
    if len(repositories) == 1:
        return {}
    return {repo: fit([example for example in examples if example.repo != repo]) for repo in repositories}


def validate(examples: Sequence[Example], weights: Mapping[str, Weights]) -> dict[str, Figures]:
    """Returns the figures of each repository under its own entry of `weights`, and of them all."""
    first_runs = {example.task: example.id for example in reversed(examples)}
    tallies = [(e, _tally(e, weights[e.repo], locates=first_runs[e.task] == e.id)) for e in examples]
    by_repository = {
        repo: metrics.figures((example.task, tally) for example, tally in tallies if example.repo == repo)
        for repo in weights
    }
    return by_repository | {"all": metrics.figures((example.task, tally) for example, tally in tallies)}


def _tally(example: Example, weights: Weights, *, locates: bool) -> Tally:
    forecasts = forecasts_of(example, weights)
    places = [
        (point.at_start, rank_of(point.wanted, (each.path for each in found)))
        for point, found in forecasts
        if point.wanted
    ]
    later = [place for at_start, place in places if not at_start]
    first = [place for at_start, place in places if at_start and locates]
    said = suggested(forecasts, weights.next.threshold)
    missed = example.gold - example.opened
    return {
        metrics.NEXT: (sum(place <= metrics.NEXT_TOP for place in later), len(later)),
        metrics.MRR: (sum(1 / place for place in later), len(later)),
        metrics.LOCATE: (sum(place <= metrics.LOCATE_TOP for place in first), len(first)),
        metrics.FOLLOWED: (sum(said.values()), len(said)),
        metrics.RESCUED: (len(missed & said.keys()), len(missed)),
        metrics.FILES: (len(said), 1),
    }
