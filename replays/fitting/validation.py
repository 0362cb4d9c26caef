"""Scores each repository by weights fitted without it, from the examples alone and so without another replay."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from hints.ranking.model import SHORTLIST, Weights
from hints.ranking.thresholds import WORTHY, least_worth, worth_saying
from replays.fitting.examples import Example
from replays.fitting.table import Array, Table
from replays.fitting.training import vector
from replays.hints import metrics
from replays.hints.metrics import Figures, Tally


def validate(table: Table, folds: Mapping[str, Weights]) -> dict[str, Figures]:
    """Returns the figures of each repository under its own entry of `folds`, and those of each kind of session."""
    groups: defaultdict[str, list[tuple[str, Tally]]] = defaultdict(list)
    tallies = list(_tallies(table, folds))
    for example, tally in sorted(tallies, key=lambda pair: pair[0].repo):
        groups[example.repo].append((example.task, tally))
    for example, tally in tallies:
        groups["all with a reference patch" if example.gold else "all conversations"].append((example.task, tally))
    return {name: metrics.figures(group) for name, group in groups.items()}


def _tallies(table: Table, folds: Mapping[str, Weights]) -> Iterator[tuple[Example, Tally]]:
    places, rated = _forecasts(table, folds)
    named = _named(table, rated)
    first_runs = {example.task: example.id for example in reversed(table.examples)}
    end = 0
    for example in table.examples:
        start, end = end, end + len(example.points)
        ranked = [pair for pair in zip(example.points, places[start:end], strict=True) if pair[0].wanted]
        later = [place for point, place in ranked if not point.at_start]
        first = [place for point, place in ranked[:1] if point.at_start and first_runs[example.task] == example.id]
        said = named[example.id]
        tally: Tally = {
            metrics.NEXT: (sum(place <= metrics.NEXT_TOP for place in later), len(later)),
            metrics.MRR: (sum(1 / place for place in later if place <= SHORTLIST), len(later)),
            metrics.LOCATE: (sum(place <= metrics.LOCATE_TOP for place in first), len(first) * bool(example.gold)),
            metrics.USED: (sum(is_used for _, is_used in said), len(said)),
            metrics.FORESEEN: (len({path for path, _ in said} & {*example.edited}), len(example.edited)),
            metrics.FILES: (len(said), 1),
        }
        yield example, tally


def _forecasts(table: Table, folds: Mapping[str, Weights]) -> tuple[Array, Array]:
    """Returns each point's rank of a wanted file, and the worth of each row that is rated for a hint."""
    places, rated = np.zeros(len(table.sizes)), np.zeros(len(table.paths))
    by_repo = {repo: folds.get(repo, folds[""]) for repo in table.repo.tolist()}
    for weights in {id(each): each for each in by_repo.values()}.values():
        own = np.isin(table.repo, [repo for repo, each in by_repo.items() if each is weights])
        for stage, served in zip(weights, table.stages(), strict=True):
            scores = table.scores(stage.rank)
            places = np.where(own & served, table.places(scores), places)
            listed = table.shortlist(scores, own & served)
            rated[listed.rows] = np.exp(-np.logaddexp(0, -(listed.values @ vector(stage.use, table.all_signals))))
    return places, rated


def _named(table: Table, rated: Array) -> defaultdict[str, list[tuple[str, bool]]]:
    """Returns by session the files that hints would name, and whether each was used."""
    worthy: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for row in np.flatnonzero(rated >= WORTHY).tolist():
        worthy[int(table.point_of[row])][table.paths[row]] = rated[row]
    said: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
    named: defaultdict[str, list[tuple[str, bool]]] = defaultdict(list)
    for number, files in worthy.items():
        example, point = table.pairs[number]
        for path in worth_saying(files, least_worth(point.context), said[example.id, point.window]):
            said[example.id, point.window].add(path)
            named[example.id].append((path, path in point.in_turn))
    return named
