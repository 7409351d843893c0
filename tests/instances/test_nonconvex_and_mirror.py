"""The two variations on Theorem 1's instance, beyond the shared suite."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import chisquare

import benign_underfitting as bu


def test_a_nonconvex_loss_is_concave_along_a_minus_one():
    problem = bu.literal.NonConvex(1, 2, sample=[[-1, 0]])
    losses = [problem.loss(np.array([x, 0.5, 0, 0]), 0) for x in (-0.4, 0, 0.4)]
    assert losses == pytest.approx([0.34, 0.5, 0.34])


@pytest.mark.parametrize(
    ("make", "forced", "chances"),
    [
        (partial(bu.NonConvex, delta=0.1), -1, [0.1, 0.8, 0.1]),
        (bu.Mirror, 0, [0.5, 0.5]),
    ],
)
def test_a_column_is_forced_on_seen_examples_and_drawn_on_the_rest(
    make, forced, chances
):
    starts = (next(bu.iterates(make(150, seed=seed), 0.1)) for seed in range(50))
    columns, unseen = np.array([w.columns for w in starts]), np.tri(150, dtype=bool)
    assert (columns[:, ~unseen] == forced).all()
    _, counts = np.unique(columns[:, unseen], return_counts=True)
    assert chisquare(counts, counts.sum() * np.array(chances)).pvalue > 0.001


@pytest.mark.parametrize("problem", [bu.NonConvex(30, delta=0.2), bu.Mirror(30)])
def test_a_longer_order_extends_the_same_sample(problem):
    short, long = (
        next(bu.iterates(problem, 0.1, order=range(steps))).columns for steps in (9, 30)
    )
    np.testing.assert_array_equal(short, long[:, :9])


def test_the_mirror_overfits_in_its_second_epoch():
    n = 200
    problem, step = bu.Mirror(n), 1 / np.sqrt(2 * n)
    once, twice = (bu.sgd(problem, step, order=[*range(n)] * k) for k in (1, 2))
    assert max(once.population_risk, twice.empirical_risk) < 0.01
    assert twice.population_risk > 0.1


def test_a_point_of_one_instance_is_refused_by_another():
    w = bu.sgd(bu.Underfitting(5, delta=0.5), 0.1).output
    with pytest.raises(ValueError, match="another problem"):
        bu.empirical_risk(bu.Mirror(5), w)
