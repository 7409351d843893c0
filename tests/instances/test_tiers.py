"""What must hold of every instance. The table is in tests/support/twins.py."""

import itertools

import numpy as np
import pytest
from scipy.stats import ks_2samp

import benign_underfitting as bu
from tests.support.twins import INSTANCES

ROUNDING = 1e-12
EXTRAS = {"lam": 0.2, "slope": 0.3}
TWINS = [row for row in INSTANCES if row.reduced]


def each(instances):
    return pytest.mark.parametrize("instance", instances, ids=lambda row: row.name)


def random_points(problem, instance):
    """Points of the domain, half of them on a coarse grid, where the kinks are."""
    rng = np.random.default_rng(0)
    shape = (15, problem.dimension)
    smooth = rng.normal(size=shape) * rng.uniform(0, 0.6, size=(15, 1))
    return [problem.project(w) for w in [*smooth, *rng.integers(-1, 2, shape) / 4]]


def trajectory_points(problem, instance):
    return [
        w
        for run in instance.scenarios
        for w in bu.iterates(problem, run.step, order=run.order)
    ]


@pytest.fixture(params=[random_points, trajectory_points])
def landscapes(request, instance):
    """For several samples and each example: the points, the losses and the oracle."""
    found = []
    for seed in range(3 if instance.random else 1):
        problem = instance.small(seed=seed)
        points = np.array(request.param(problem, instance))
        for i in range(problem.n):
            losses = np.array([problem.loss(w, i) for w in points])
            slopes = np.array([problem.subgradient(w, i) for w in points])
            found.append((problem, i, points, losses, slopes))
    return found


@each([row for row in INSTANCES if row.convex])
def test_the_loss_is_convex(instance, landscapes):
    rng = np.random.default_rng(1)
    for problem, i, points, losses, _ in landscapes:
        for a, b in rng.integers(len(points), size=(60, 2)):
            t = rng.random()
            between = problem.loss(t * points[a] + (1 - t) * points[b], i)
            assert between <= t * losses[a] + (1 - t) * losses[b] + ROUNDING


@each([row for row in INSTANCES if row.convex])
def test_the_oracle_satisfies_the_subgradient_inequality(instance, landscapes):
    for problem, i, points, losses, slopes in landscapes:
        moves = points[None] - points[:, None]
        tangents = losses[:, None] + np.einsum("ad,abd->ab", slopes, moves)
        assert np.all(losses[None] >= tangents - ROUNDING)
        # Far points forgive a slightly wrong slope; near ones do not.
        for w, loss, g, move in zip(points, losses, slopes, moves[:, 3], strict=True):
            for h in (1e-5, -1e-5):
                assert problem.loss(w + h * move, i) >= loss + h * g @ move - ROUNDING


@each(INSTANCES)
def test_the_loss_is_lipschitz(instance, landscapes):
    for problem, _, points, losses, slopes in landscapes:
        bound = instance.lipschitz(problem)
        assert bound < 4
        distances = np.linalg.norm(points[None] - points[:, None], axis=2)
        assert np.all(losses[None] - losses[:, None] <= bound * distances + ROUNDING)
        assert np.linalg.norm(slopes, axis=1).max() <= bound


@each([row for row in INSTANCES if row.smoothness])
def test_the_gradient_is_lipschitz(instance, landscapes):
    for _, _, points, _, slopes in landscapes:
        distances = np.linalg.norm(points[None] - points[:, None], axis=2)
        turns = np.linalg.norm(slopes[None] - slopes[:, None], axis=2)
        assert np.all(turns <= instance.smoothness * distances + ROUNDING)


@each(INSTANCES)
def test_the_oracle_is_the_gradient_where_the_loss_is_smooth(instance):
    problem, rng = instance.small(seed=0), np.random.default_rng(2)
    for i in range(problem.n):
        w = problem.project(rng.normal(size=problem.dimension)) / 2
        nudges = 1e-7 * np.eye(problem.dimension)
        rises = [problem.loss(w + h, i) - problem.loss(w - h, i) for h in nudges]
        np.testing.assert_allclose(
            problem.subgradient(w, i), np.array(rises) / 2e-7, atol=1e-6
        )


@pytest.mark.parametrize(
    ("instance", "scenario"),
    [
        pytest.param(row, run, id=f"{row.name}: {run.name}")
        for row in TWINS
        for run in row.scenarios
    ],
)
def test_reduced_equals_literal_on_the_same_columns(instance, scenario):
    events = set()
    for seed in range(12 if instance.random else 1):
        problem = (instance.large or instance.small)(seed=seed)
        events |= instance.replay(problem, scenario.step, scenario.order)
    assert events >= set(scenario.events.split())


@each([row for row in TWINS if row.random])
def test_reduced_equals_literal_in_distribution(instance):
    scenario = instance.scenarios[-1]

    def risks(make, seeds):
        runs = (
            bu.sgd(make(seed=seed), scenario.step, order=scenario.order, average="last")
            for seed in seeds
        )
        # The risks have atoms, which rounding errors must not split.
        return np.round([(run.empirical_risk, run.population_risk) for run in runs], 6)

    literal = risks(instance.large, range(600))
    reduced = risks(instance.reduced, range(600, 1200))
    assert len(np.unique(literal[:, 0])) > 10
    assert ks_2samp(literal, reduced, method="asymp").pvalue.min() > 0.001


@pytest.mark.parametrize(
    ("make", "options", "chances"),
    [
        (bu.literal.NonConvex, {"delta": 0.2}, {-1: 0.2, 0: 0.6, 1: 0.2}),
        (bu.literal.Mirror, {"slope": 0.3}, {0: 0.5, 1: 0.5}),
        *(
            (bu.literal.Underfitting, {"delta": p, **EXTRAS}, {0: 1 - p, 1: p})
            for p in (1e-3, 0.3, 0.95)
        ),
    ],
)
def test_population_risk_is_the_mean_over_every_example(make, options, chances):
    examples = list(itertools.product(chances, repeat=6))
    problem = make(len(examples), 6, sample=examples, **options)
    w = problem.project(np.random.default_rng(0).normal(size=problem.dimension))
    exact = sum(
        np.prod([chances[entry] for entry in z]) * problem.loss(w, i)
        for i, z in enumerate(examples)
    )
    assert bu.population_risk(problem, w) == pytest.approx(exact, rel=1e-9)


@each(INSTANCES)
def test_a_problem_is_immutable(instance):
    scenario = instance.scenarios[-1]
    for make in filter(None, [instance.small, instance.reduced]):
        problem = make(seed=0)
        first = bu.sgd(problem, scenario.step, order=scenario.order)
        for name in {"dimension", *vars(problem)} & {*dir(problem)}:
            with pytest.raises(AttributeError, match=name):
                setattr(problem, name, 1)
            with pytest.raises(AttributeError, match=name):
                delattr(problem, name)
        again = bu.sgd(problem, scenario.step, order=scenario.order)
        assert (again.empirical_risk, again.gap) == (first.empirical_risk, first.gap)


@each([row for row in INSTANCES if row.random])
def test_a_repr_names_the_seed(instance):
    for make in filter(None, [instance.small, instance.reduced]):
        assert repr(make(seed=12345)).endswith("seed=12345)")


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("n", [4, 5, 6])
def test_the_reduced_multi_epoch_has_the_dimension_of_its_twin(n, shared):
    reduced, literal = (
        tier.MultiEpoch(n, 3, 0.1, shared=shared) for tier in (bu, bu.literal)
    )
    assert reduced.dimension == literal.dimension


def test_a_repr_keeps_the_digits_of_lam_and_slope():
    assert "lam=0.12345, slope=1234.5" in repr(
        bu.Underfitting(9, lam=0.12345, slope=1234.5)
    )
