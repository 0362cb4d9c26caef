"""Fits two penalised regressions, by Newton's method. They know nothing of files or sessions."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.float32]
Slopes = tuple[float, Array, Array]
"""Holds a loss, its gradient and its Hessian."""

MAX_STEPS = 50
TOLERANCE = 1e-2


def fit_choice(
    rows: Rows, sizes: NDArray[np.int_], target: Array, penalty: Array, offsets: Array | float = 0.0
) -> Array:
    """Returns the weights under which a softmax over each group of `sizes` rows comes closest to `target`.

    A group's targets add up to its importance. The `offsets` are added to the rows' scores.
    """
    starts = np.cumsum(sizes) - sizes
    importance = np.add.reduceat(target, starts)

    def slopes(weights: Array) -> Slopes:
        scores = (rows @ weights.astype(np.float32)).astype(np.float64) + offsets
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
        expected = np.exp(scores) * np.repeat(importance, sizes)
        weighted = rows * expected.astype(np.float32)[:, None]
        means = np.add.reduceat(weighted, starts)
        hessian = rows.T @ weighted - means.T @ (means / importance[:, None])
        return -float(target @ scores), ((expected - target).astype(np.float32) @ rows).astype(np.float64), hessian

    return _minimise(slopes, penalty)


def fit_odds(rows: Rows, outcomes: Array, importance: Array, penalty: Array) -> Array:
    """Fits a logistic regression."""

    def slopes(weights: Array) -> Slopes:
        odds = rows @ weights
        chance = np.exp(-np.logaddexp(0, -odds))
        loss = float(importance @ (np.logaddexp(0, odds) - outcomes * odds))
        hessian = rows.T @ (rows * (importance * chance * (1 - chance))[:, None])
        return loss, (importance * (chance - outcomes)) @ rows, hessian

    return _minimise(slopes, penalty)


def _minimise(slopes: Callable[[Array], Slopes], penalty: Array) -> Array:
    """Minimises a penalised loss by Newton's method. A step that makes things worse is halved."""
    weights, step, best = np.zeros(len(penalty)), np.zeros(len(penalty)), np.inf
    for _ in range(MAX_STEPS):
        trial = weights - step
        loss, gradient, hessian = slopes(trial)
        loss += float(penalty @ trial**2) / 2
        if loss > best:
            step = step / 2
        else:
            weights, best = trial, loss
            step = np.linalg.solve(hessian + np.diag(penalty), gradient + penalty * weights).astype(np.float64)
        if np.abs(step).max(initial=0) < TOLERANCE:
            break
    return weights
