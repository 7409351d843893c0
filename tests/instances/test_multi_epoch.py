"""Theorem 5's instance, beyond the suite that all the instances share."""

import itertools

import numpy as np
import pytest

import benign_underfitting as bu
from tests.support.twins import replay_states


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("share", [1e-90, 0.03, 1])
@pytest.mark.parametrize(("n", "epochs"), [(2, 4), (3, 3), (6, 4), (8, 1)])
def test_the_twins_agree_at_the_ends_of_their_range(n, epochs, share, shared):
    step = share / np.sqrt(2 * n * epochs)
    problem = bu.literal.MultiEpoch(n, epochs, step, shared=shared)
    order = (bu.single_shuffle if shared else bu.multi_shuffle)(n, epochs, seed=0)
    replay_states(problem, problem.step, order)
    replay_states(problem, problem.step, order[: n - 1])


def test_the_twins_agree_with_replacement():
    problem = bu.literal.MultiEpoch(4, 4, 1 / np.sqrt(32), any_order=True)
    assert len(problem.states) == 3876
    orders = [bu.with_replacement(4, 16, seed=seed) for seed in range(4)]
    for order in [*orders, [2] * 16, np.repeat(range(4), 4)]:
        replay_states(problem, problem.step, order)


def test_the_columns_are_the_examples_ahead_in_every_order():
    problem = bu.MultiEpoch(3, 3, 0.1)
    for order in itertools.product(range(3), repeat=6):
        counts = np.cumsum([np.zeros(3), *np.eye(3)[list(order[:-1])]], axis=0).T
        columns = next(bu.iterates(problem, 0.1, order=order)).columns
        assert (columns == (counts > counts.min(axis=0))).all()


@pytest.mark.parametrize("draw", [bu.multi_shuffle, bu.single_shuffle])
def test_y_counts_the_visits_and_no_step_leaves_the_ball(draw):
    n, epochs = 30, 6
    step, order = 1 / np.sqrt(2 * n * epochs), draw(n, epochs, seed=0)
    for t, w in enumerate(
        bu.iterates(bu.MultiEpoch(n, epochs, step), step, order=order)
    ):
        visits = np.bincount(order[:t], minlength=n)
        assert np.abs(w.y * n * epochs / step - visits).max() < 1 / 4
        assert w.v == 2 * step * (t % 2)
        assert w.x.max() < 1e-15
        assert w.norm < 1


@pytest.mark.parametrize("n", [20, 21])
def test_half_an_epoch_wipes_the_shared_coordinates(n):
    problem = bu.MultiEpoch(n, 3, 0.05, shared=True)
    path = list(bu.iterates(problem, 0.05, order=bu.single_shuffle(n, 3, seed=0)))
    for start in (n, 2 * n):
        assert np.linalg.norm(path[start].x) == pytest.approx(0.05 * np.sqrt(n // 2))
        assert np.abs(path[start + (n + 1) // 2].x).max() < 1e-17


def test_the_terms_add_up_and_a_point_belongs_to_its_instance():
    problem = bu.MultiEpoch(10, 4, 0.1)
    run = bu.sgd(problem, 0.1, order=bu.multi_shuffle(10, 4, seed=0))
    assert sum(problem.terms(run.output).values()) == pytest.approx(run.empirical_risk)
    assert run.gap == 0
    for other in (bu.MultiEpoch(10, 4, 0.05), bu.MultiEpoch(10, 4, 0.1, shared=True)):
        with pytest.raises(ValueError, match="another problem"):
            other.terms(run.output)


def test_the_literal_twin_cannot_be_shared_in_any_order():
    with pytest.raises(ValueError, match="any_order must be False"):
        bu.literal.MultiEpoch(4, 2, 0.1, shared=True, any_order=True)
