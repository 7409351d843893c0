import numpy as np
import pytest

import benign_underfitting as bu
from tests.support.problems import Mean, Z


def test_full_batches_are_gradient_descent():
    run = bu.sgd(Mean(n=6), 0.25, order=[range(6)] * 10, average="last")
    np.testing.assert_allclose(run.output, (1 - 0.75**10) * Z.mean(axis=0))


def test_a_batch_counts_an_example_as_often_as_it_is_listed():
    *_, w = bu.iterates(Mean(n=6), 1, order=[[4, 1, 4]])
    np.testing.assert_allclose(w, Z[[4, 1, 4]].mean(axis=0))


@pytest.mark.parametrize(
    "problem", [Mean(n=6), bu.Underfitting(6, delta=0.3), bu.Mirror(6)]
)
def test_batches_may_be_written_in_any_natural_way(problem):
    def risk(order):
        return bu.sgd(problem, [0.3, 0.2, 0.1], order=order).empirical_risk

    pairs = np.arange(6).reshape(3, 2)
    ways = [pairs, pairs.tolist(), list(pairs), (range(2), (2, 3), np.array([4, 5]))]
    assert len(set(map(risk, ways))) == 1
    assert risk([[0], 2, [4]]) == risk([0, 2, 4]) == pytest.approx(risk([[0, 0], 2, 4]))
    assert risk([0, 2, 4]) != risk(pairs)


def test_a_batch_is_seen_only_after_its_step():
    run = bu.sgd(bu.Underfitting(4, delta=1e-9), 0.1, order=[[0, 1], [2, 3], 0])
    assert run.output.columns.tolist() == [[0, 1, 1], [0, 1, 1], [0, 0, 1], [0, 0, 1]]


def test_too_many_indices_are_refused_before_they_are_stored():
    with pytest.raises(ValueError, match=r"batches in order.*10,000,000"):
        bu.sgd(bu.Underfitting(10**6), 0.1, order=[range(10**6)] * 10**5)


def test_the_counting_instance_refuses_batches():
    with pytest.raises(ValueError, match="order must use one example a step"):
        bu.sgd(bu.MultiEpoch(4, 4, 0.1), 0.1, order=[[0, 1], [2, 3]])
