"""Fits the trees of `hints.companions.model` with LightGBM, and chooses the chance from which a file is named."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from hints.companions.model import OFFSET, SIEVE_WEIGHT, Model, Tree
from replays.commits.examples import Example

Array = NDArray[np.float64]

TREES = 140
PARAMETERS = {
    "learning_rate": 0.1, "num_leaves": 12, "min_sum_hessian_in_leaf": 2, "lambda_l2": 10, "feature_fraction": 0.3,
    "max_bin": 31, "feature_pre_filter": False, "num_threads": 1, "force_col_wise": True, "deterministic": True,
    "verbose": -1,
}  # fmt: skip
WHOLE_WEIGHT = 0.5
FALSE_ALARMS = 0.06
"""The share of whole commits on which a file may be named. The other kinds of finding need the rest of a tenth."""
DIGITS = 4


class Fold(NamedTuple):
    """A model, and the chances that it gives to the files of examples that it was not fitted on."""

    model: Model
    examples: list[Example]
    chances: list[Array]


def fit_all(examples: Sequence[Example]) -> dict[str, Fold]:
    """Fits a model without each repository, and under the empty name one on all of them.

    A model's threshold comes from the held-out chances of the repositories that it was fitted on.
    """
    examples = [example for example in examples if example.paths]
    signals = sorted({name for example in examples for name in example.signals})
    rows = _table(examples, signals)
    sizes = np.array([len(example.paths) for example in examples])
    repos = sorted({example.repo for example in examples})
    folds = {}
    for repo in [*repos, ""] if len(repos) > 1 else [""]:
        fitted = np.array([example.repo != repo for example in examples])
        booster = _train([each for each in examples if each.repo != repo], rows[np.repeat(fitted, sizes)], signals)
        scored = ~fitted if repo else fitted
        own = rows[np.repeat(scored, sizes)]
        chances = _softmax(booster.predict(own) + _base(own, signals), sizes[scored])
        trees = [_tree(each["tree_structure"]) for each in booster.dump_model()["tree_info"]]
        chosen = [example for example in examples if not repo or example.repo == repo]
        folds[repo] = Fold(Model(signals, trees, 1.0), chosen, np.split(chances, np.cumsum(sizes[scored])[:-1]))
    for repo, fold in folds.items():
        others = [folds[other] for other in folds if other not in (repo, "")] or [fold]
        folds[repo] = fold._replace(model=fold.model._replace(threshold=_threshold(others)))
    return folds


def model_json(model: Model) -> str:
    """One tree to a line."""
    trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in model.trees)
    return f'{{"threshold": {model.threshold},\n"signals": {json.dumps(model.signals)},\n"trees": [\n{trees}\n]}}\n'


def _train(examples: Sequence[Example], rows: NDArray[np.float32], signals: list[str]) -> lightgbm.Booster:
    """The loss is that of a softmax over an example's files and one more choice, that none of them is lacking."""
    sizes = np.array([len(example.paths) for example in examples])
    target = np.array([path == example.left_out for example in examples for path in example.paths], float)
    weights = np.repeat([each.weight * (1 if each.left_out else WHOLE_WEIGHT) for each in examples], sizes)
    base = _base(rows, signals)

    def slopes(scores: Array, _: object) -> tuple[Array, Array]:
        chances = _softmax(scores + base, sizes)
        return weights * (chances - target), weights * chances * (1 - chances) + 1e-6

    return lightgbm.train({**PARAMETERS, "objective": slopes}, lightgbm.Dataset(rows, target), TREES)


def _softmax(scores: Array, sizes: NDArray[np.int_]) -> Array:
    odds = np.exp(scores)
    totals: Array = np.repeat(1 + np.add.reduceat(odds, np.cumsum(sizes) - sizes), sizes)
    return odds / totals


def _base(rows: NDArray[np.float32], signals: list[str]) -> Array:
    return OFFSET + SIEVE_WEIGHT * rows[:, signals.index("sieve.score")].astype(np.float64)


def _table(examples: Sequence[Example], signals: list[str]) -> NDArray[np.float32]:
    columns = {name: column for column, name in enumerate(signals)}
    rows, end = np.zeros((sum(len(example.paths) for example in examples), len(signals)), np.float32), 0
    for example in examples:
        start, end = end, end + len(example.paths)
        rows[start:end, [columns[name] for name in example.signals]] = example.values
    return rows


def _threshold(folds: Sequence[Fold]) -> float:
    best = [
        chances.max()
        for fold in folds
        for example, chances in zip(fold.examples, fold.chances, strict=True)
        if not example.left_out and example.files > 1
    ]
    return round(float(np.quantile(best, 1 - FALSE_ALARMS)), DIGITS) if best else 1.0


def _tree(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), DIGITS)
    limit = float(f"{node['threshold']:.6g}")
    return [node["split_feature"], limit, _tree(node["left_child"]), _tree(node["right_child"])]
