"""A reader's own penalty, in both tiers."""

import itertools

import numpy as np
import pytest

import benign_underfitting as bu
from tests.support.twins import in_good_event, pick_scenarios, replay_picks


def p_norm(p):
    def penalty(v):
        size = np.linalg.norm(v, p)
        return size, np.sign(v) * (abs(v) / (size or 1)) ** (p - 1)

    return penalty


def huber(v):
    size = np.linalg.norm(v)
    return (5 * size**2 if size < 0.1 else size - 0.05), v / max(size, 0.1)


def largest(v):
    g = np.zeros(len(v))
    g[np.argmax(abs(v))] = np.sign(v[np.argmax(abs(v))])
    return abs(v).max(), g


def in_place(v):
    value = v @ v
    v *= 2
    return [value, v.tolist()]


each_penalty = pytest.mark.parametrize("penalty", [p_norm(4), huber, largest, in_place])


@each_penalty
def test_one_definition_serves_both_tiers(penalty):
    assert bu.check_reduction(penalty=penalty, method=bu.methods.Adam()) is None
    for seed, scenario in enumerate(pick_scenarios()):
        twin = bu.literal.Underfitting(
            4, 1500, delta=0.4, eps=1e-12, penalty=penalty, seed=seed
        )
        replay_picks(twin, scenario.step, scenario.order)


@each_penalty
def test_the_literal_instance_is_its_formula(penalty):
    every = np.array(list(itertools.product([0, 1], repeat=7)))
    problem = bu.literal.Underfitting(128, 7, delta=0.3, penalty=penalty, sample=every)
    x, y = w = np.random.default_rng(0).normal(size=(2, 7)) / 5
    expected = [penalty(z * x)[0] - z @ y / 7 + max(x + y) for z in every]
    np.testing.assert_allclose(bu.losses(problem, w.ravel()), expected, atol=1e-14)
    chances = np.where(every, 0.3, 0.7).prod(axis=1)
    assert bu.population_risk(problem, w.ravel()) == pytest.approx(
        chances @ expected, rel=1e-12
    )
    assert bu.check_problem(problem, trials=200) is None


def test_the_four_norm_has_its_closed_form():
    n, step = 1000, 0.02
    run = bu.sgd(bu.Underfitting(n, penalty=p_norm(4)), step, average="last")
    assert in_good_event(run.output)
    assert run.empirical_risk == pytest.approx(step * np.mean(np.arange(n) ** 0.25))
    assert run.population_risk == pytest.approx(step / (4 * n), rel=1e-3)


@pytest.mark.parametrize(
    ("delta", "error"), [(None, 1e-5), (0.002, 0.01), (0.05, 0.01), (0.9, 0.01)]
)
@pytest.mark.parametrize(
    "x", [np.linspace(1, 2, 400), 0.9 ** np.arange(400), np.r_[1, [1e-4] * 399]]
)
def test_the_sampled_population_risk_is_near_the_quadrature(delta, error, x):
    w = np.append(x, -x)
    own, exact = (
        bu.population_risk(
            bu.literal.Underfitting(400, 400, delta=delta, eps=0, penalty=p), w
        )
        for p in (p_norm(2), None)
    )
    assert own == pytest.approx(exact, rel=error)


def test_a_run_says_when_its_population_risk_is_an_estimate():
    def shown(n, penalty):
        return repr(bu.sgd(bu.Underfitting(n, penalty=penalty), 0.05, average="last"))

    assert "population_risk=" in shown(12, huber)
    assert "population_risk≈" in shown(13, huber)
    assert "population_risk=" in shown(13, None)


@pytest.mark.parametrize(
    ("penalty", "kind"),
    [
        (lambda v: (1 + v @ v, 2 * v), "zero"),
        (lambda v: (abs(v).sum(), np.where(v < 0, -1, 1)), "zero"),
        (lambda v: (abs(v).sum(), np.where(v < 0, -1, 1) * v.any()), "zero"),
        (lambda v: (np.mean(v**2), 2 * v / len(v)), "padding"),
        (lambda v: (v[-1] ** 2, 2 * v * (np.arange(len(v)) == len(v) - 1)), "padding"),
        (lambda v: (np.arange(1, 1 + (v != 0).sum()) @ v[v != 0] ** 2, v), "symmetry"),
        (lambda v: (np.linalg.norm(v), v / np.linalg.norm(v)), "finite"),
    ],
)
def test_a_penalty_that_would_give_wrong_numbers_is_refused(penalty, kind):
    assert bu.check_reduction(penalty=penalty).kind == kind
    for make in (bu.Underfitting, lambda n, **k: bu.literal.Underfitting(n, 9, **k)):
        with pytest.raises(ValueError, match=r"^penalty cannot be used: "):
            make(3, penalty=penalty)


def test_check_reduction_finds_a_concave_penalty_and_a_wrong_slope():
    assert bu.check_reduction(penalty=lambda v: (-v @ v, -2 * v)).kind == "convexity"
    assert bu.check_reduction(penalty=lambda v: (v @ v, 1.9 * v)).kind == "subgradient"
