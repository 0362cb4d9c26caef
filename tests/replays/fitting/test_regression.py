import numpy as np
import pytest

from replays.fitting.regression import fit_choice, fit_odds

TRUE = np.array([2.0, -1.0, 0.0])
SLIGHT = np.full(3, 0.01)


def test_choices_give_back_the_weights_that_made_them():
    random = np.random.default_rng(1)
    rows = random.normal(size=(3000, 5, 3)).astype(np.float32)
    chosen = np.eye(5)[(rows @ TRUE + random.gumbel(size=(3000, 5))).argmax(axis=1)]
    assert fit_choice(rows.reshape(-1, 3), np.full(3000, 5), chosen.ravel(), SLIGHT) == pytest.approx(TRUE, abs=0.15)


def test_outcomes_give_back_the_odds_that_made_them():
    random = np.random.default_rng(2)
    rows = random.normal(size=(8000, 3)).astype(np.float32)
    outcomes = (rows @ TRUE + random.logistic(size=8000) > 0).astype(float)
    assert fit_odds(rows, outcomes, np.ones(8000), SLIGHT) == pytest.approx(TRUE, abs=0.15)


def test_the_penalty_keeps_a_perfect_predictor_finite():
    (weight,) = fit_odds(np.array([[1.0], [-1.0]], dtype=np.float32), np.array([1.0, 0.0]), np.ones(2), np.ones(1))
    assert 0 < weight < 1
