"""The trail: its matrices, its two tiers, its runs and its refusals."""

import itertools

import numpy as np
import pytest

import benign_underfitting as bu
from tests.support.twins import on_sets, replay_path


class FullMatrices:
    """The instance as it is defined, with N possible examples and no shift."""

    def __init__(self, N, sample, beta, k):
        sets = [V for m in range(N + 1) for V in itertools.combinations(range(N), m)]
        edges = [(V, z) for V in sets for z in range(N) if z not in V]
        self.n, self.sample, self.beta = len(sample), sample, beta
        self.dimension = len(sets) + len(edges)
        self.unit = e = dict(zip(sets + edges, np.eye(self.dimension), strict=True))
        self.start = np.sqrt(k) / beta * e[()]
        self.A = []
        for z in range(N):
            moves = [
                (e[V] - e[tuple(sorted((*V, z)))] - np.sqrt(k - 2) * e[V, z]) / k**0.5
                for V in sets
                if z not in V
            ]
            self.A.append(np.array(moves + [e[V, y] for V, y in edges if z in V]))

    def f(self, w, z):
        r, beta = np.linalg.norm(self.A[z] @ w), self.beta
        return beta * r**2 / 2 if r <= 1 / beta else r - 1 / (2 * beta)

    def loss(self, w, i):
        return self.f(w, self.sample[i])

    def subgradient(self, w, i):
        A = self.A[self.sample[i]]
        r = np.linalg.norm(A @ w)
        return A.T @ (A @ w) * (self.beta if r <= 1 / self.beta else 1 / r)

    def project(self, w):
        return w / max(1, np.linalg.norm(w))

    def placed(self, literal, w):
        """A point of the literal tier, whose example i is ``sample[i]``."""

        def named(V):
            return tuple(sorted(self.sample[i] for i in V))

        x = [self.unit[named(V)] for V in literal.sets]
        y = [self.unit[named(V), self.sample[i]] for V, i in literal.edges]
        return literal.head(w) @ x + literal.trail(w) @ y


@pytest.fixture(params=[2, 2.3, 7], ids="k={}".format)
def both(request):
    k = request.param
    return FullMatrices(5, [3, 0, 4], 6, k), bu.literal.Trail(3, 6, threshold=k)


def around_the_minimiser(problem):
    """Points on both sides of the Huber function's bend."""
    rng = np.random.default_rng(0)
    for radius in (0, 0.01, 0.1, 0.3, 1):
        v = rng.normal(size=problem.dimension)
        yield problem.minimiser + radius * v / np.linalg.norm(v)


def test_the_literal_loss_is_the_huber_loss_of_the_full_matrices(both):
    full, literal = both
    for A in full.A:
        np.testing.assert_allclose(A @ A.T, np.eye(len(A)), atol=1e-14)
    for w in around_the_minimiser(literal):
        v = full.placed(literal, w)
        assert bu.losses(literal, w) == pytest.approx(bu.losses(full, v), abs=1e-14)
        new = [full.f(v, z) for z in (1, 2)]
        assert new == pytest.approx([literal.population_risk(w)] * 2, abs=1e-14)
        slopes = [literal.minimiser + literal.subgradient(w, i) for i in range(3)]
        expected = [full.subgradient(v, i) for i in range(3)]
        placed = [full.placed(literal, g) for g in slopes]
        np.testing.assert_allclose(placed, expected, atol=1e-13)


@pytest.mark.parametrize("method", [None, bu.methods.Momentum(0.9)])
def test_the_literal_run_is_that_of_the_full_matrices(both, method):
    full, literal = both
    order, steps = [1, 0, 1, [0, 2], 2, 2, 0], [0.2, 1, 0.5, 0, 3, 0.1, 0.7]
    ours = bu.iterates(literal, steps, order=order, method=method)
    theirs = list(
        bu.iterates(full, steps, order=order, method=method, start=full.start)
    )
    np.testing.assert_allclose(
        [full.placed(literal, w) for w in ours], theirs, atol=1e-13
    )
    assert np.linalg.norm(theirs, axis=1).max() == pytest.approx(1)


def test_the_curvature_at_the_minimiser_is_exactly_the_smoothness(both):
    _, problem = both
    near = problem.minimiser + 0.01 * np.eye(problem.dimension)
    hessian = np.array([problem.subgradient(w, 1) for w in near]) / 0.01
    assert set(np.linalg.eigvalsh(hessian).round(9)) == {0, problem.smoothness}


def test_the_tiers_agree_for_random_steps_orders_and_weights():
    events = set()
    for seed in range(30):
        rng = np.random.default_rng(seed)
        n, k, beta = 6, rng.choice([2, rng.uniform(2, 8)]), rng.uniform(3, 30)
        order = rng.permutation(n)[: rng.integers(1, n + 1)]
        steps = k / beta * np.exp(rng.uniform(-2, 2, len(order)))
        steps[rng.permutation(len(order))[1:2]] = 0
        reduced, literal = (t.Trail(n, beta, threshold=k) for t in (bu, bu.literal))
        events |= replay_path(literal, steps, order)

        weights = rng.dirichlet(np.ones(len(order) + 1))
        w, v = (
            bu.sgd(problem, steps, order=order, average=weights).output
            for problem in (reduced, literal)
        )
        assert on_sets(literal, w) == pytest.approx(v, abs=1e-13)
        assert bu.losses(reduced, w) == pytest.approx(bu.losses(literal, v), abs=1e-13)
        assert w.trail_norm == pytest.approx(np.linalg.norm(literal.trail(v)))
    assert events == {"quadratic", "linear", "overshoot", "projection"}


@pytest.mark.parametrize("average", ["last", "uniform"])
def test_the_tiers_have_the_same_history(average):
    steps = [0, 0.3, 1.5, 0, 0.2]
    reduced, literal = (
        bu.history(tier.Trail(5, 9), steps, average=average)
        for tier in (bu, bu.literal)
    )
    assert reduced.empirical_risk == pytest.approx(literal.empirical_risk, abs=1e-13)
    assert reduced.gap == pytest.approx(literal.gap, abs=1e-13)


@pytest.mark.parametrize(
    ("eta_beta", "k", "training", "test", "averaged"),
    [
        (2, 2, 0.007906, 0.00791, 0.000008),
        (2.1, 2.1, 0.138851, 0.00753, 0.043579),
        (4, 4, 0.467546, 0.00395, 0.159274),
        (3.9, 4, 0.003399, 0, 0.003186),
        (8, 4, 0.469443, 0.00593, 0.161116),
    ],
)
def test_reference_values(eta_beta, k, training, test, averaged):
    eta = 1000**-0.5
    problem = bu.Trail(1000, eta_beta / eta, threshold=k)
    last = bu.sgd(problem, eta, average="last")
    assert last.empirical_risk == pytest.approx(training, abs=5e-7)
    assert last.population_risk == pytest.approx(test, abs=5e-6)
    assert bu.sgd(problem, eta).empirical_risk == pytest.approx(averaged, abs=5e-7)


@pytest.mark.parametrize("k", [2, 2.5, 10])
def test_at_the_threshold_the_head_is_handed_on_and_leaves_equal_pieces(k):
    n, eta = 50, 0.1
    for t, w in enumerate(bu.iterates(bu.Trail(n, k / eta, threshold=k), eta)):
        assert w.head == pytest.approx(eta / np.sqrt(k) * np.eye(n + 1)[t])
        assert w.handed == pytest.approx(1.0 * (np.arange(n) < t))
        assert w.trail == pytest.approx(eta * np.sqrt(1 - 2 / k) * w.handed)


def test_a_head_that_has_died_away_comes_back_at_the_right_step():
    beta, k, steps = 100, 4, np.repeat([0.02, 0.12], [400, 150])  # p = 1/2, then 3
    heads = [np.sqrt(k) / beta]
    for eta in steps:
        p = eta / k * min(beta, np.sqrt(k) / heads[-1])
        heads.append(heads[-1] * np.hypot(1 - p, p))
    path = list(bu.iterates(bu.Trail(len(steps), beta, threshold=k), steps))
    assert min(heads) < 1e-60 < heads[0] < heads[-1]
    assert [w.head_norm for w in path] == pytest.approx(heads, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("order", {"order": [0, 1, 0]}),
        ("order", {"order": [[0, 1], 2]}),
        ("method", {"method": bu.methods.Adam()}),
        ("start", {"start": np.zeros(20)}),
    ],
)
def test_the_reduced_tier_refuses_what_only_the_literal_one_runs(name, options):
    with pytest.raises(ValueError, match=f"^{name} .*literal"):
        bu.sgd(bu.Trail(3, 8), 0.5, **options)
    assert bu.sgd(bu.literal.Trail(3, 8), 0.5, **options).empirical_risk > 0


@pytest.mark.parametrize("tier", [bu, bu.literal])
@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("n", 0, ValueError),
        ("n", 2.0, TypeError),
        ("smoothness", 1.99, ValueError),
        ("smoothness", np.inf, ValueError),
        ("smoothness", "8", TypeError),
        ("threshold", 1.99, ValueError),
        ("threshold", np.nan, ValueError),
    ],
)
def test_a_bad_argument_is_named(tier, name, value, error):
    with pytest.raises(error, match=f"^{name} "):
        tier.Trail(**{"n": 3, "smoothness": 8, name: value})


@pytest.mark.parametrize("step", [1e-101, 1e100])
def test_the_reduced_tier_refuses_a_step_that_floats_cannot_follow(step):
    with pytest.raises(ValueError, match=r"^step "):
        bu.sgd(bu.Trail(3, 8), step)


def test_the_literal_tier_refuses_too_many_sets():
    with pytest.raises(ValueError, match=r"^n .*14"):
        bu.literal.Trail(15, 8)


def test_a_point_is_read_only_and_belongs_to_its_problem():
    w = bu.sgd(bu.Trail(3, 8), 0.5).output
    assert bu.Trail(3, 8).loss(w, 0) > 0
    for part in (w.head, w.trail, w.kept, w.handed, w.examples):
        assert not part.flags.writeable
    for other in (bu.Trail(4, 8), bu.Trail(3, 9), bu.Trail(3, 8, threshold=3)):
        with pytest.raises(ValueError, match="another problem"):
            bu.losses(other, w)
    with pytest.raises(TypeError, match="literal"):
        bu.population_risk(bu.Trail(3, 8), np.zeros(7))
