"""The carousel: its run, its reference values, its two tiers and its refusals."""

import itertools

import numpy as np
import pytest

import benign_underfitting as bu
from tests.support.twins import replay_seats


def largest_step(n, K):
    return 1 / np.sqrt(2 * n * K)


def direction(s, n):
    angle = 2 * np.pi * s / n
    return np.array([1, np.cos(angle), np.sin(angle)]) / np.sqrt(2)


def carousel_term(n, K, order):
    eta = largest_step(n, K)
    problem = bu.Carousel(n, K, eta)
    return problem.terms(bu.sgd(problem, eta, order=order).output)["carousel"] / eta


@pytest.mark.parametrize(("n", "K"), [(4, 4), (6, 9), (13, 4), (40, 5), (20, 30)])
def test_one_shuffle_hands_the_used_rows_from_seat_to_seat(n, K):
    eta, order = largest_step(n, K), bu.single_shuffle(n, K, seed=1)
    problem = bu.Carousel(n, K, eta)
    for t, w in enumerate(bu.iterates(problem, eta, order=order)):
        expected = np.zeros((problem.rows, 3))
        expected[: max(0, t - n)] = -eta * direction(t, n)
        np.testing.assert_allclose(w.x, expected, rtol=0, atol=1e-12)
        assert np.array_equal(w.r, -eta * (np.arange(n) < t))
        assert np.sum(w.x**2) + w.y @ w.y + w.r @ w.r + w.u**2 <= 7 / 16
        if n <= t < n * K:
            assert eta / 4 <= -w.y.sum() - (n - 0.5) * eta <= eta / 2 + 1e-12
            met = problem.loss(w, order[t]) - problem.terms(w)["slow"]
            assert met <= eta / 4 + eta / (8 * n**2 * K) + 1e-12


@pytest.mark.parametrize(
    ("n", "K", "rows", "once"),
    [
        (100, 4, 100, 2.905),
        (100, 16, 400, 7.903),
        (100, 64, 506, 10.377),
        (1000, 16, 4000, 25.548),
    ],
)
def test_the_reference_values(n, K, rows, once):
    assert bu.Carousel(n, K, largest_step(n, K)).rows == rows
    found = carousel_term(n, K, bu.single_shuffle(n, K, seed=0))
    assert found == pytest.approx(once, abs=1e-3)
    assert 0 < carousel_term(n, K, bu.multi_shuffle(n, K, seed=0)) < 0.015


def test_the_number_of_rows():
    assert [bu.Carousel(n, 9, 1e-3).rows for n in range(4, 9)] == [1, 1, 2, 2, 3]
    for n, K in itertools.product(range(4, 120), [4, 5, 7, 30, 1000]):
        m = bu.Carousel(n, K, 1e-4).rows
        assert min(n * K / 5, n**2 / 40) <= m <= n * K / 4
        assert 2 * m * np.sin(np.pi / n) ** 2 <= 1 + 1e-12
        assert n < 36 or m >= 36


@pytest.mark.parametrize("n", [4, 5, 6, 7])
@pytest.mark.parametrize("scale", [1, 0.01])
def test_the_tiers_agree_on_any_order_that_begins_with_a_permutation(n, scale):
    K, eta = 4, scale * largest_step(n, 4)
    problem = bu.literal.Carousel(n, K, eta)
    assert problem.dimension == bu.Carousel(n, K, eta).dimension
    once = bu.single_shuffle(n, K, seed=n)
    draws = np.r_[once[:n], bu.with_replacement(n, 3 * n, seed=n)]
    for order in (once, bu.multi_shuffle(n, K, seed=n), draws):
        replay_seats(problem, eta, order)


@pytest.mark.parametrize("average", ["uniform", "linear", "last", 2])
@pytest.mark.parametrize("length", [3, 6, 7, 24])
def test_the_tiers_agree_on_each_loss_of_an_average(average, length):
    order = bu.multi_shuffle(6, 4, seed=3)[:length]
    reduced, literal = (
        bu.losses(p, bu.sgd(p, 0.1, order=order, average=average).output)
        for p in (bu.Carousel(6, 4, 0.1), bu.literal.Carousel(6, 4, 0.1))
    )
    np.testing.assert_allclose(reduced, literal, rtol=0, atol=1e-14)


def test_the_literal_loss_is_its_formula():
    n, K, eta = 6, 4, 0.1
    problem, rng = bu.literal.Carousel(n, K, eta), np.random.default_rng(0)

    def h(x, s):
        line = (direction(s - 1, n) + direction(s, n))[:, None]
        distance = np.sqrt(np.linalg.lstsq(line, x.T)[1].sum())
        huber = distance**2 / eta if distance < eta / 2 else distance - eta / 4
        return huber + max(0, *(x @ direction(s, n)))

    for j, size in enumerate([1e-5, 1e-3, 0.03]):
        w = size * rng.normal(size=problem.dimension)
        x, y, r = w[:-43].reshape(720, 2, 3), w[-43:-7].reshape(n, n), w[-7:-1]
        scores = [
            h(matrix, sigma.index(j) + 1)
            - (y[range(n), sigma].sum() + (n - 0.5) * eta) / (4 * n**2 * K)
            for matrix, sigma in zip(x, itertools.permutations(range(n)), strict=True)
        ]
        slow = abs(w[-1] - 0.5) / (4 * eta * n * K)
        expected = max(0, *(r + y[:, j])) + max(0, *scores) + slow
        assert problem.loss(w, j) == pytest.approx(expected, abs=1e-13)
    assert bu.empirical_risk(problem, np.eye(1, len(w), len(w) - 1)[0] / 2) == 0


def test_a_tie_between_opposite_seats_goes_to_the_first_row():
    n, eta = 10, 0.1
    for s in range(n):
        order = [*range(n), s, (s + n // 2) % n]
        w = bu.sgd(bu.Carousel(n, 4, eta), eta, order=order, average="last").output
        assert not w.x[1:].any()


def test_a_repeat_in_the_first_epoch_leaves_every_matrix_at_zero():
    problem = bu.literal.Carousel(5, 4, 0.1)
    order = [0, 1, 2, 3, 0, *bu.single_shuffle(5, 3, seed=0)]
    for w in bu.iterates(problem, 0.1, order=order):
        assert not w[: 120 * 3].any()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"order": [0, 1, 1, 2, 3]}, "begin with a permutation.*literal.Carousel"),
        ({"order": [[0, 1], [2, 3]]}, "one example a step"),
        ({"order": [0, 1, 2, 3] * 5}, r"at most n \* epochs = 16"),
        ({"step": 0.05}, "step must be 0.1"),
        ({"step": [0.1, 0.1, 0.1, 0.05]}, "step must be 0.1"),
        ({"start": np.zeros(3)}, "start must be omitted"),
    ],
)
def test_a_run_that_it_cannot_follow_is_refused(options, reason):
    with pytest.raises(ValueError, match=reason):
        bu.sgd(bu.Carousel(4, 4, 0.1), **{"step": 0.1} | options)


@pytest.mark.parametrize("tier", [bu, bu.literal])
@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        ((3, 4, 0.1), ValueError, "at least 4"),
        ((4, 3, 0.1), ValueError, "at least 4"),
        ((4.0, 4, 0.1), TypeError, "n must be an integer"),
        ((4, 4, 0.18), ValueError, r"step must be .* 0\.176777"),
        ((4, 4, 0), ValueError, "step must be positive"),
        ((4, 4, np.nan), ValueError, "step must be finite"),
        ((8, 10**7, 1e-9), ValueError, "epochs .*10,000,000"),
        ((np.int32(10**5), np.int32(10**5), 1e-9), ValueError, "past the limit"),
    ],
)
def test_bad_sizes_are_refused(tier, arguments, error, reason):
    with pytest.raises(error, match=reason):
        tier.Carousel(*arguments)


def test_the_twin_names_its_limit():
    with pytest.raises(ValueError, match=r"limit of 8.*benign_underfitting\.Carousel"):
        bu.literal.Carousel(9, 4, 0.1)


def test_a_foreign_point_is_refused():
    problem = bu.Carousel(4, 4, 0.1)
    with pytest.raises(TypeError, match="iterate or output"):
        problem.terms(np.zeros(problem.dimension))
    with pytest.raises(ValueError, match="another problem"):
        problem.loss(bu.sgd(bu.Carousel(4, 5, 0.1), 0.1).output, 0)
