"""Fits weights to examples: for each stage a ranking, and then the odds that a hint is used."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hints.ranking.evidence import family_of
from hints.ranking.model import BIAS, PLACE, SHARE, Head, Stage, Weights
from replays.fitting import prior
from replays.fitting.regression import fit_choice, fit_odds
from replays.fitting.table import Array, Flags, Shortlist, Table
from store.errors import SidecarError


class Recipe(NamedTuple):
    """Says how one stage is fitted."""

    prior: Head
    rank_penalty: float
    use_penalty: float
    used_by: tuple[str, ...] = ("",)
    """The odds of use rest on the signals whose names begin so."""


FEW_SIGNALS = ("model.", "phase.", "file.test")
"""These mean the same in any project. Reports are too few to weigh more."""
RECIPES = (
    Recipe(prior.START, 4.0, 1000.0),
    Recipe(prior.NEXT, 4.0, 1000.0),
    Recipe(prior.START, 3000.0, 30.0, FEW_SIGNALS),
    Recipe(prior.NEXT, 3000.0, 30.0, FEW_SIGNALS),
)
"""There is one for each field of `Weights`."""
FOLDS = 6
"""Repositories are left out in this many groups."""
RIVALS = 25
"""A ranking learns from about this many of a point's other candidates, drawn at random."""
EDITED_WORTH = 2.0
"""Naming a file that the work must change is worth this many that the agent only reads."""
EITHER_WAY = frozenset(["file", "churn", "phase"])
"""These families may count against a file. The others are evidence, and more of it never lowers a rank."""
FREE = 0.1
"""This is the penalty for the bias, the share and the place, which calibration must be free to set."""
LEAST_SPREAD = 0.15
"""This is added to a signal's standard deviation when its penalty is scaled, so that a rare one is held back too."""
DIGITS = 2


def fit_all(table: Table) -> dict[str, Weights]:
    """Fits weights for each repository without it, and under the empty name on all of them."""
    benchmarks = set(table.repo[table.has_gold].tolist())
    repositories = sorted(set(table.repo.tolist()), key=lambda repo: (repo in benchmarks, repo))
    groups = [repositories[start::FOLDS] for start in range(min(FOLDS, len(repositories)))] if repositories[1:] else []
    folds: dict[str, Weights] = {}
    for group in ([""], *groups):
        folds |= dict.fromkeys(group, _fit(table, ~np.isin(table.repo, group)))
    return folds


def vector(head: Head, names: Sequence[str]) -> Array:
    return np.array([head.get(name, 0.0) for name in names])


def _fit(table: Table, points: Flags) -> Weights:
    if not table.wanted[points[table.point_of]].any():
        raise SidecarError("These sessions have too little to fit on: give some that open several files.")
    stages = []
    for served, recipe in zip(table.stages(), RECIPES, strict=True):
        rank = _fit_rank(table, points & served, recipe.prior, recipe.rank_penalty)
        stages.append(Stage(rank, _fit_use(table, table.shortlist(table.scores(rank), points & served), recipe)))
    return Weights(*stages)


def _fit_rank(table: Table, points: Flags, start: Head, penalty: float) -> Head:
    """Fits a ranking's weights, pulled towards `start`. Evidence that comes out negative is left out."""
    wanted = np.add.reduceat(table.wanted, table.starts)
    chance = np.minimum(1, RIVALS / table.sizes)[table.point_of]
    drawn = table.wanted | (np.random.default_rng(0).random(len(chance)) < chance)
    rows = np.flatnonzero(drawn & (points & (wanted > 0))[table.point_of])
    if not len(rows):
        return start
    of, values = table.point_of[rows], table.values[rows]
    sizes, target = np.unique(of, return_counts=True)[1], table.wanted[rows] * table.importance[of] / wanted[of]
    stands_for = np.where(table.wanted[rows], 0, -np.log(chance[rows]))
    kept = np.count_nonzero(values, axis=0) > 0
    unseen = {name: weight for name, weight in start.items() if name not in _names(table, kept)}
    while True:
        names, columns = _names(table, kept), values[:, kept]
        pulled = vector(start, names)
        weights = pulled + fit_choice(
            columns, sizes, target, np.full(len(names), penalty), columns @ pulled + stands_for
        )
        allowed = [weight >= 0 or family_of(name) in EITHER_WAY for name, weight in zip(names, weights, strict=True)]
        if all(allowed):
            return dict(sorted({**unseen, **_head(names, weights)}.items()))
        kept[kept] = allowed


def _fit_use(table: Table, listed: Shortlist, recipe: Recipe) -> Head:
    """Fits the odds that a hint repays its tokens. A file of the reference patch does, even if it was never opened."""
    if not len(listed.rows):
        return {SHARE: 1.0}
    of, changed = table.point_of[listed.rows], table.changed[listed.rows]
    repays = table.used[listed.rows] | (changed & table.has_gold[of])
    importance = table.importance[of] * np.where(repays & changed, EDITED_WORTH, 1.0)
    names = [name for name in table.all_signals if name.startswith(recipe.used_by)]
    values = listed.values[:, np.isin(table.all_signals, names)]
    penalties = recipe.use_penalty * (values.std(axis=0) + LEAST_SPREAD) ** 2
    penalties[np.isin(names, (BIAS, SHARE, PLACE))] = FREE
    return _head(names, fit_odds(values, repays.astype(float), importance, penalties))


def _names(table: Table, kept: Flags) -> list[str]:
    return [name for name, is_kept in zip(table.signals, kept, strict=True) if is_kept]


def _head(names: Sequence[str], fitted: Array) -> Head:
    return {name: weight for name, weight in sorted(zip(names, fitted.round(DIGITS).tolist(), strict=True)) if weight}
