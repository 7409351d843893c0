"""Update rules: against PyTorch, against the literal twins, and outside the limit."""

import dataclasses
import itertools
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting.methods import AdaGrad, Adam, Clip, Method, Momentum, Noise
from tests.support.twins import fed, in_good_event, literal_picks, replay_picks

TORCH = json.loads((Path(__file__).parent / "pytorch/reference.json").read_text())


class Stateless:
    def __init__(self, direction):
        self.direction = direction

    def init(self, w):
        return None

    def update(self, gradient, state, w):
        return self.direction(gradient, w), None


class RMSProp:
    """A reader's rule, which works in place on all that it is given."""

    def init(self, w):
        w *= 0
        return w

    def update(self, gradient, squares, w):
        squares += 0.01 * (gradient**2 - squares)
        gradient /= np.sqrt(squares) + 1e-8
        w[:] = 7
        return gradient, squares


class Delayed:
    def init(self, w):
        return 0 * w

    def update(self, gradient, previous, w):
        return previous, gradient


DECAY = Stateless(lambda g, w: g + 0.3 * w)
RULES = [Momentum(0.9), Momentum(0.5, nesterov=True), Clip(0.5), AdaGrad(), Adam()]
each_rule = pytest.mark.parametrize(
    "rule", [*RULES, RMSProp(), DECAY], ids=lambda rule: type(rule).__name__
)


class Logistic:
    features, n, dimension = np.array(TORCH["features"]), 7, 3

    def loss(self, w, i):
        return np.logaddexp(0, self.features[i] @ w)

    def subgradient(self, w, i):
        return self.features[i] / (1 + np.exp(-self.features[i] @ w))

    def project(self, w):
        return w / max(1, 2 * np.linalg.norm(w))


@pytest.mark.parametrize(
    ("name", "rule"),
    {
        "momentum": Momentum(0.9),
        "nesterov": Momentum(0.8, nesterov=True),
        "adagrad": AdaGrad(),
        "adagrad, large eps": AdaGrad(eps=0.1),
        "adam": Adam(),
        "adam, other constants": Adam((0.5, 0.9), eps=0.1),
    }.items(),
)
def test_a_rule_is_pytorchs(name, rule):
    theirs = TORCH["paths"][name]
    options = {"order": np.arange(28) % 7, "method": rule, "start": theirs[0]}
    for _ in range(2):  # One object serves many runs.
        ours = list(bu.iterates(Logistic(), TORCH["steps"], **options))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)


def test_clipping_is_exact_and_leaves_a_short_gradient_alone():
    for gradient, expected in [([3, 4], [0.3, 0.4]), ([0.1, 0], [0.1, 0]), ([0], [0])]:
        direction, _ = Clip(0.5).update(np.array(gradient), None, None)
        np.testing.assert_allclose(direction, expected, rtol=1e-15)


def test_noise_has_its_size_and_is_fixed_by_its_seed():
    problem = bu.literal.Underfitting(2, 10_000)

    def end(rule):
        return bu.sgd(problem, 1e-3, method=rule, order=[0], average="last").output

    rule = Noise(2, seed=np.random.default_rng(0))
    assert np.std(end(rule) - end(None)) == pytest.approx(2e-3, rel=0.02)
    assert (end(rule) == end(rule)).all()
    assert (end(rule) != end(Noise(2, seed=1))).all()


@pytest.mark.parametrize("rule", [*RULES, Noise(1, seed=0)], ids=repr)
def test_a_rule_is_an_immutable_method(rule):
    assert isinstance(rule, Method)
    with pytest.raises(AttributeError):
        setattr(rule, dataclasses.fields(rule)[0].name, 0.1)


@each_rule
@pytest.mark.parametrize(
    ("twin", "options"),
    [
        (bu.literal.Underfitting, {"delta": 0.4, "slope": 0.25}),
        (bu.literal.NonConvex, {"delta": 0.35}),
        (bu.literal.Mirror, {"slope": 0.25}),
    ],
    ids=["Underfitting", "NonConvex", "Mirror"],
)
def test_the_reduced_run_of_a_rule_is_the_literal_one(rule, twin, options):
    events = set()
    for seed, idle in enumerate([[]] * 6 + [[0, 8], [0, 1, 4, 5], [1, 2, 6], [2]]):
        steps = np.exp(np.random.default_rng(seed).uniform(-3, 1, size=9))
        steps[idle] = 0
        if idle and isinstance(rule, AdaGrad | RMSProp):  # Their sums break the ties.
            with pytest.raises(bu.OutsideLimit, match="step of 0"):
                bu.sgd(bu.Underfitting(9), steps, method=rule)
            steps[:-1] += 1e-3
        order = (
            [[2, 0], 1, 2, 3, (0, 1, 3), 0, 2, 1, 3] if seed % 2 else np.arange(9) % 4
        )
        problem = twin(4, 2500, eps=1e-30, seed=seed, **options)
        events |= replay_picks(problem, steps, order, rule)
    assert events >= {"projection", "stray", "repeat"}


def test_the_rule_weighs_the_flags_that_break_a_tie():
    class Early:
        """Linear, but the first flag keeps growing; real steps are those of SGD."""

        def init(self, w):
            return None

        def update(self, gradient, first, w):
            first = (
                np.where(abs(gradient) < 1e-6, gradient, 0) if first is None else first
            )
            return gradient + 9 * first, first

    # Two picks tie before the last step. One has a 1 on example 0, one on example 1.
    sample = np.array(
        [[*map(int, c)] for c in ["00100", "10010", "11000"] + ["11111"] * 5]
    ).T
    steps = np.array([1, 1, 12, 4, 1]) / 64
    problem = bu.literal.Underfitting(5, 8, eps=2.0**-40, sample=sample)
    for winner, rule in enumerate([Momentum(0), Early()]):
        replay_picks(problem, steps, range(5), rule)
        path = list(bu.iterates(problem, steps, method=rule))
        assert literal_picks(problem, path)[-1] == winner


@pytest.mark.parametrize(
    ("rule", "step", "last", "uniform"),
    [
        (None, 0.02, 0.421317, 0.145694),
        (AdaGrad(), 0.02, 0.421317, 0.145694),
        (Momentum(0.9), 0.002, 0.413079, 0.142442),
        (Momentum(0.9, nesterov=True), 0.002, 0.413697, 0.142766),
        (Clip(0.5), 0.02, 0.148958, 0.051511),
        (Adam(), 0.001, 0.458067, 0.134584),
    ],
    ids=repr,
)
def test_no_rule_escapes_on_the_good_event(rule, step, last, uniform):
    for average, expected in [("last", last), ("uniform", uniform)]:
        run = bu.sgd(bu.Underfitting(1000), step, method=rule, average=average)
        assert in_good_event(run.output)
        assert run.empirical_risk == pytest.approx(expected, abs=5e-7)


def test_weight_decay_is_the_regulariser():
    decayed = bu.sgd(bu.Underfitting(300, delta=0.01), 0.1, method=DECAY)
    for rule in (None, Momentum(0)):
        regularised = bu.sgd(
            bu.Underfitting(300, delta=0.01, lam=0.3), 0.1, method=rule
        )
        np.testing.assert_allclose(decayed.output.x, regularised.output.x, atol=1e-13)


def test_the_regulariser_acts_on_the_flags_too():
    with pytest.raises(bu.OutsideLimit, match=r"reverses the flag.*lam = 15"):
        bu.sgd(bu.Underfitting(20, lam=15), 0.1, method=Momentum(0))


def test_probes_that_projection_wears_away_do_not_stop_a_run():
    plain, ruled = (
        bu.sgd(bu.Underfitting(700), 2.0, method=rule) for rule in (None, Momentum(0))
    )
    assert ruled.empirical_risk == pytest.approx(plain.empirical_risk, rel=1e-9)


@pytest.mark.parametrize("instance", [bu.Underfitting, bu.NonConvex, bu.Mirror])
@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (Stateless(lambda g, w: np.sign(g)), "magnifies"),
        (AdaGrad(eps=0), "magnifies"),
        (Adam(eps=0), "magnifies"),
        (Noise(1e-200, seed=0), "as noise does"),
        (Delayed(), "does not record"),
        (Stateless(lambda g, w: g * (abs(g) > 1e-20)), "does not record"),
        (Stateless(lambda g, w: g.astype(np.float32)), "single precision"),
        (Stateless(lambda g, w: g / np.count_nonzero(g)), "number of coordinates"),
        (Stateless(lambda g, w: g + 30 * w), "erases or reverses"),
        (Stateless(lambda g, w: g + abs(g) / 2), "not linear"),
        (Stateless(lambda g, w: g / abs(g).mean()), "number of coordinates"),
        (Stateless(lambda g, w: g / np.arange(1, len(g) + 1)), "their order"),
    ],
)
def test_a_rule_with_no_limit_is_refused_with_the_reason(instance, rule, reason):
    with pytest.raises(ValueError, match=f"^method has no limit.*{reason}.*literal"):
        bu.sgd(instance(6), 0.1, method=rule)
    twin = getattr(bu.literal, instance.__name__)(3, 50)
    assert np.isfinite(bu.sgd(twin, 0.1, method=rule).empirical_risk)


def test_a_rule_that_counts_coordinates_after_a_warm_up_is_refused():
    class Late:
        def init(self, w):
            return 0

        def update(self, gradient, t, w):
            return gradient / (len(w) if t > 20 else 1), t + 1

    with pytest.raises(ValueError, match="number of coordinates") as caught:
        bu.sgd(bu.Underfitting(50), 0.01, method=Late())
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("tier", [bu, bu.literal])
def test_an_instance_built_against_sgd_refuses_every_rule(tier):
    sizes = 4, 4, 0.1
    for problem in (tier.MultiEpoch(*sizes), tier.Carousel(*sizes), tier.Checksum(4)):
        with pytest.raises(ValueError, match=r"^method .*built against plain SGD"):
            bu.sgd(problem, 0.1, method=Momentum(0))


@pytest.mark.parametrize("problem", [Logistic(), bu.Underfitting(3)], ids=type)
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Adam, r"call Adam\("),
        ("adam", "lacks init, update"),
        (Stateless(lambda g, w: 1.0), "shape"),
        (Stateless(lambda g, w: None), "returned None"),
        (Stateless(lambda g, w: g + np.nan), "NaN"),
        (type("NoState", (Delayed,), {"update": lambda *a: a[1]})(), "a pair"),
    ],
)
def test_a_broken_rule_is_named(problem, rule, message):
    with pytest.raises((TypeError, ValueError), match=f"^method.*{message}"):
        bu.sgd(problem, 0.1, method=rule)


@each_rule
def test_check_reduction_passes_a_sound_rule(rule):
    assert bu.check_reduction(method=rule) is None


def test_check_reduction_finds_what_a_run_cannot():
    by_size = Stateless(lambda g, w: g * (2 if len(g) > 1000 else 1))
    assert bu.check_reduction(method=by_size).kind == "tiers"
    assert bu.check_reduction(method=Noise(0.1, seed=0)).kind == "limit"
    assert (
        bu.check_reduction(method=Stateless(lambda g, w: g / abs(g))).kind == "finite"
    )


class Forgetful:
    """Momentum, kept on the object, with a warm-up and perhaps weight decay."""

    def __init__(self, decay=0.0, warm_up=20):
        self.m, self.t, self.decay, self.warm_up = 0, 0, decay, warm_up

    def init(self, w):
        return None

    def update(self, gradient, state, w):
        self.m, self.t = 0.9 * self.m + gradient + self.decay * w, self.t + 1
        return self.m * min(1, self.t / self.warm_up), None


def test_a_rule_that_keeps_its_state_on_itself_meets_only_the_real_run():
    rule, steps = Forgetful(), 0.01 * np.minimum(1, np.arange(1, 51) / 20)
    expected = bu.sgd(bu.Underfitting(50), steps, method=Momentum(0.9))
    assert bu.check_reduction(method=rule) is None
    for _ in range(2):
        run = bu.sgd(bu.Underfitting(50), 0.01, method=rule)
        assert run.gap == pytest.approx(expected.gap)


def test_a_counter_that_matters_only_late_does_not_reach_a_later_run():
    class Dropping(Delayed):
        t = 0

        def update(self, gradient, state, w):
            self.t += 1
            return gradient / (1 if self.t < 90 else 10), None

    rule, expected = Dropping(), bu.sgd(bu.Underfitting(50), 0.01).gap
    for _ in range(4):
        run = bu.sgd(bu.Underfitting(50), 0.01, method=rule)
        assert run.gap == pytest.approx(expected)


def test_a_rule_that_keeps_a_log_sees_the_real_steps_alone():
    class Logged(Delayed):
        def update(self, gradient, state, w):
            self.norms.append(self.library.linalg.norm(w))
            return gradient, None

    rule = Logged()
    rule.norms, rule.library = [], np  # A module cannot be copied.
    bu.sgd(bu.Underfitting(3), 0.1, method=rule)
    assert rule.norms == pytest.approx(0.1 * np.sqrt([0, 2, 4]))


def test_a_rule_with_its_state_out_of_reach_is_refused():
    clock = itertools.count(1)
    with pytest.raises(bu.OutsideLimit, match="closure"):
        bu.sgd(bu.Underfitting(9), 0.1, method=Stateless(lambda g, w: g / next(clock)))


@pytest.mark.parametrize("length", [100, 2000])
def test_check_reduction_allows_a_schedule_that_ends(length):
    class Scheduled(Delayed):
        def update(self, gradient, t, w):
            return np.maximum(0, 1 - np.arange(length) / 100)[t] * gradient, t + 1

        def init(self, w):
            return 0

    assert bu.check_reduction(method=Scheduled()) is None


def test_check_reduction_sees_momentum_and_weight_decay_reverse_a_flag():
    found = bu.check_reduction(method=Forgetful(decay=0.01, warm_up=1))
    assert found.kind == "limit"
    assert "weight decay" in found.message


@pytest.mark.parametrize("size", [1e160, 1e-170])
@pytest.mark.parametrize("rule", [Adam(eps=0), AdaGrad(eps=0)], ids=repr)
def test_an_adaptive_rule_ignores_the_scale_of_the_loss(rule, size):
    class Scaled(Logistic):
        def subgradient(self, w, i):
            return size * super().subgradient(w, i)

    outputs = [bu.sgd(p, 0.1, method=rule).output for p in (Scaled(), Logistic())]
    np.testing.assert_allclose(*outputs, rtol=1e-9)


@pytest.mark.parametrize("lam", [0, 0.5])
@pytest.mark.parametrize("seed", range(6))
def test_plain_sgd_leaves_no_flags_at_a_step_of_0(seed, lam):
    rng = np.random.default_rng(seed)
    steps, order = rng.uniform(0.1, 1, 12), rng.integers(4, size=12)
    steps[[0, *rng.integers(12, size=3)]] = 0
    small = bu.literal.Underfitting(4, 2500, delta=0.4, eps=1e-30, lam=lam, seed=seed)
    path = np.array(list(bu.iterates(small, steps, order=order)))
    twin = fed(small, small.sample[:, literal_picks(small, path)])
    looped = list(bu.iterates(twin, steps, order=order))[-1]
    fast = bu.sgd(twin, steps, order=order, average="last").output
    for w in (looped, fast):
        assert bu.losses(twin, w) == pytest.approx(bu.losses(small, path[-1]), abs=1e-9)
