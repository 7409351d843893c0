"""The decoding oracle equals the enumerating twin, or else refuses."""

import pickle

import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting._instances.checksum.terms import ChecksumTerms
from benign_underfitting._instances.shared.code import extension_matrix

SIZES = pytest.mark.parametrize(
    ("n", "p"), [(4, 67), (5, 101), (4, 5), (6, 7), (7, 7), (8, 11)]
)
REFUSAL = "cannot decode this point.*literal.Checksum"


class WithPrime(bu.Checksum):
    """The decoding oracle with a small prime, where repeats are common."""

    def __init__(self, n, prime, seed):
        ChecksumTerms.__init__(self, n, prime, None, seed)
        self._extension = extension_matrix(n, n // 2, prime)


def both(n, p, seed=0):
    return WithPrime(n, p, seed), bu.literal.Checksum(n, prime=p, seed=seed)


def answers(problem, w):
    slopes = [problem.subgradient(w, i) for i in range(problem.n)]
    return np.hstack([bu.losses(problem, w), problem.population_risk(w), *slopes])


def is_decoded(problem, twin, w):
    """Whether the oracle answers at w. If it does, it must agree with the twin."""
    try:
        found = answers(problem, w)
    except ValueError as error:
        if "cannot decode" not in str(error):
            raise
        return False
    np.testing.assert_allclose(found, answers(twin, w), rtol=0, atol=1e-10)
    return True


@SIZES
def test_runs_equal_the_twins_with_repeats_and_over_three_epochs(n, p):
    step, pushed_back_early = max(4 / n**2, 0.4 / np.sqrt(n)), 0
    for seed in range(6):
        problem, twin = both(n, p, seed)
        for order in (
            np.tile(np.arange(n), 3),
            bu.multi_shuffle(n, 3, seed=seed),
            bu.with_replacement(n, 3 * n, seed=seed),
        ):
            ours, theirs = (
                np.array(list(bu.iterates(tier, step, order=order)))
                for tier in (problem, twin)
            )
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-14)
            assert ours[-1, -n] < -step  # A penalty's step has moved r_1.
            pushed_back_early += ours[n, -n] < -step
            assert is_decoded(problem, twin, ours[-1])
    assert pushed_back_early


@SIZES
@pytest.mark.parametrize("average", ["last", "uniform", "linear", 1, 3])
def test_outputs_have_the_twins_risks(n, p, average):
    for seed in range(3):
        problem, twin = both(n, p, seed)
        output = bu.sgd(problem, 0.5 / np.sqrt(n), average=average).output
        assert is_decoded(problem, twin, output)


@pytest.mark.parametrize("n", [4, 5])
def test_the_public_tiers_share_their_prime_and_sample(n):
    problem, twin = bu.Checksum(n, seed=3), bu.literal.Checksum(n, seed=3)
    assert (problem.prime, problem.dimension) == (twin.prime, twin.dimension)
    for w in bu.iterates(twin, 0.3):
        assert is_decoded(problem, twin, w)


def cone_point(twin, rng):
    """Any word, any number of blocks, and sizes that are often on the cone's faces."""
    n, word = twin.n, rng.choice(twin.words)
    rho = np.sort(rng.uniform(0.7, 1, n))[::-1] * (np.arange(n) < rng.integers(2 * n))
    alpha = rho * np.minimum(1, rng.uniform(0.7, 3, n))
    w = np.append(-alpha[:, None] * twin._c[word], -rho) / np.sqrt(2 * n)
    return w, word


@SIZES
def test_in_the_cone_no_other_polynomial_has_a_positive_score(n, p):
    twin, rng = bu.literal.Checksum(n, prime=p), np.random.default_rng(0)
    penalised = 0
    for _ in range(40):
        w, word = cone_point(twin, rng)
        scores, is_true = twin._scores(w)[1], (twin.words == word).all(axis=1)
        assert np.all(scores[~is_true] <= -np.arange(1, n + 1) / n**4 + 1e-15)
        penalised += scores[is_true].max() > 0
    assert penalised >= 5


def disturbed(w, twin, rng):
    """w, and copies that leave the cone in each way, by much or by little."""
    n, size = twin.n, 10 ** rng.uniform(-16, 0)
    yield w
    yield w * size
    yield w * (1 + 100 * size)
    yield w + size * rng.normal(size=len(w)) * (w != 0)
    for t in rng.integers(n, size=2):
        x, r = twin._split(w)
        other = -np.linalg.norm(x[t]) * rng.choice(twin._c)
        for block, entry in [
            (x[t] + size * rng.normal(size=x.shape[1]), r[t]),
            (x[t] * size, r[t]),
            (x[t] * (1 + size), r[t]),
            (x[t] * size, r[t] * size),
            (x[t] * 1.5, r[t] * 1.5),
            (x[t], r[t] + size),
            (x[t], r[t] - size),
            (0 * x[t], r[t]),
            (-x[t], r[t]),
            (other, r[t]),
        ]:
            moved = w.copy()
            twin._split(moved)[0][t], moved[t - n] = block, entry
            yield moved


@pytest.mark.parametrize(("n", "p"), [(4, 5), (5, 7), (6, 7)])
def test_near_the_cone_the_oracle_is_right_or_refuses(n, p):
    (problem, twin), rng = both(n, p), np.random.default_rng(1)
    decoded = [
        is_decoded(problem, twin, moved)
        for _ in range(60)
        for moved in disturbed(cone_point(twin, rng)[0], twin, rng)
    ]
    assert 0.2 < np.mean(decoded) < 0.8


@pytest.mark.parametrize(("n", "p"), [(4, 5), (6, 7), (7, 7)])
def test_on_other_runs_the_oracle_is_right_or_refuses(n, p):
    rng, decoded = np.random.default_rng(2), []
    for seed in range(4):
        problem, twin = both(n, p, seed)
        order = bu.multi_shuffle(n, 2, seed=seed)
        runs = [
            *({"step": step, "order": order} for step in (1e-4, 0.01, 0.1, 0.4, 2)),
            {"step": rng.uniform(0.05, 0.3, 2 * n), "order": order},
            {"step": 0.3 / np.arange(1, 2 * n + 1), "order": order},
            {"step": 0.2, "order": order.reshape(n, 2)},
            {"step": 0.2, "order": [*range(n // 2), *order.reshape(n, 2)]},
            {"step": 0.2, "start": cone_point(twin, rng)[0]},
            {"step": 0.2, "start": twin.project(rng.normal(size=twin.dimension))},
        ]
        for run in runs:
            path = np.array(list(bu.iterates(twin, **run)))
            averages = rng.dirichlet(np.full(len(path), 0.2), size=4) @ path
            decoded += [is_decoded(problem, twin, w) for w in [*path, *averages]]
    assert 0.2 < np.mean(decoded) < 0.8


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"step": 1e-6}, "block 1 is so faint"),
        ({"step": 0.3}, "after a projection"),
        ({"step": 0.1, "order": [[0, 1], [2, 3]]}, "block 1 .* mini-batch"),
        ({"step": 0.1, "start": np.full(1220, 0.01)}, "block 1 has a positive r"),
    ],
)
def test_a_refusal_says_why(options, reason):
    with pytest.raises(ValueError, match=REFUSAL) as refusal:
        bu.sgd(bu.Checksum(20), **options)
    refusal.match(reason)


@pytest.mark.parametrize("n", [4, 5, 9, 40, 75])
def test_the_step_that_a_refusal_recommends_survives_any_repeats(n):
    for symbols in (1, 2, n):
        problem = bu.Checksum(n, sample=np.arange(n) % symbols)
        order = bu.with_replacement(n, 2 * n, seed=symbols)
        for average in ("last", "uniform", "linear"):
            run = bu.sgd(problem, 0.5 / np.sqrt(n), order=order, average=average)
            assert 0 <= run.empirical_risk < 0.5 / 4


def test_repeats_can_cause_an_early_projection_at_the_largest_step():
    order = bu.with_replacement(200, 220, seed=0)
    with pytest.raises(ValueError, match=r"after a projection.*1/\(2√n\)"):
        bu.sgd(bu.Checksum(200), 1 / np.sqrt(400), order=order)


def test_every_call_refuses_a_wrong_checksum():
    problem = bu.Checksum(20)
    w = bu.sgd(problem, 0.1, average="last").output
    x, _ = problem._split(w)
    x[14] = x[15]
    for call in (
        lambda: problem.loss(w, 0),
        lambda: problem.subgradient(w, 0),
        lambda: bu.losses(problem, w),
        lambda: bu.population_risk(problem, w),
    ):
        with pytest.raises(ValueError, match="block 15 does not hold the checksum"):
            call()
    with pytest.raises(ValueError, match="not in the unit ball"):
        problem.loss(w * np.nan, 0)


def test_check_problem_points_to_the_twin_which_passes():
    with pytest.raises(TypeError, match=r"only points like.*literal"):
        bu.check_problem(bu.Checksum(4), trials=1)
    for twin in (bu.literal.Checksum(4), bu.literal.Checksum(6, prime=7)):
        assert bu.check_problem(twin, lipschitz=3, trials=300) is None


def test_the_oracle_has_no_memory_and_sees_one_example():
    problem, rng = bu.Checksum(20), np.random.default_rng(0)
    untouched = pickle.dumps(problem)
    path = list(bu.iterates(problem, 0.1, order=bu.multi_shuffle(20, 2, seed=0)))
    bu.history(problem, 0.1)
    assert pickle.dumps(problem) == untouched
    for t in rng.permutation(len(path)):
        for i in (0, 7, 19):
            sample = rng.integers(problem.prime, size=20)
            sample[3] = problem.sample[i]  # The same example, among strangers.
            stranger = bu.Checksum(20, sample=sample)
            assert stranger.loss(path[t], 3) == problem.loss(path[t], i)
            np.testing.assert_array_equal(
                stranger.subgradient(path[t], 3), problem.subgradient(path[t], i)
            )


def test_the_shortcuts_agree_with_the_loss():
    problem = bu.Checksum(6, sample=[5, 9, 5, 1, 2, 3])  # The list has a repeat.
    w = bu.sgd(problem, 0.25, average="last").output
    assert bu.losses(problem, w).tolist() == [problem.loss(w, i) for i in range(6)]
    each = [bu.Checksum(6, sample=[z] * 6).loss(w, 0) for z in range(problem.prime)]
    assert problem.population_risk(w) == pytest.approx(np.mean(each), rel=1e-12)

    twin = bu.literal.Checksum(5, prime=5, sample=range(5))  # The whole population.
    for w in np.random.default_rng(0).normal(size=(20, twin.dimension)) / 10:
        assert twin.population_risk(w) == pytest.approx(bu.empirical_risk(twin, w))


def test_the_reference_values_in_dimension_123_000():
    problem, step = bu.Checksum(1000), 1 / np.sqrt(2000)
    assert (problem.prime, problem.dimension) == (4_000_037, 123_000)
    curve, run = bu.history(problem, step), bu.sgd(problem, step)
    last = curve.empirical_risk[-1], curve.population_risk[-1]
    shown = "{:.4f} {:.1e}".format
    assert shown(*last) == "0.0884 2.2e-05"
    assert shown(run.empirical_risk, run.population_risk) == "0.0221 5.5e-06"


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: bu.Checksum(3), ValueError, "n must be from 4 to 4,000"),
        (lambda: bu.Checksum(4001), ValueError, "n must be from 4 to 4,000"),
        (lambda: bu.Checksum(4.0), TypeError, "n must be an integer"),
        (lambda: bu.Checksum(4, seed=-1), ValueError, "seed must be"),
        (lambda: bu.Checksum(4, sample=[1, 2]), ValueError, "sample .* has 2"),
        (lambda: bu.Checksum(4, sample=[0, 1, 2, 67]), ValueError, "holds 67"),
        (lambda: bu.Checksum(4, sample=[0.5] * 4), TypeError, "sample must be"),
        (lambda: bu.Checksum(4).loss(np.zeros(3), 0), ValueError, "w must have shape"),
        (lambda: bu.Checksum(4).loss(np.zeros(140), 4), ValueError, "i must be"),
        (lambda: bu.literal.Checksum(6), ValueError, "past the limit"),
        (lambda: bu.literal.Checksum(4000), ValueError, "past the limit"),
        (lambda: bu.literal.Checksum(8, prime=9), ValueError, "prime must be a prime"),
        (lambda: bu.literal.Checksum(8, prime=7), ValueError, "at least n = 8"),
    ],
)
def test_a_bad_argument_is_refused(make, error, message):
    with pytest.raises(error, match=message):
        make()
