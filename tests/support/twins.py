"""The table of instances that tests/instances/test_tiers.py verifies.

Give a new instance a row in ``INSTANCES``, and a ``replay`` if it has two tiers. That
runs both, asserts that every iterate and its risks agree, and says what happened.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.testing import assert_allclose

import benign_underfitting as bu
from benign_underfitting._instances.shared.columns import Columns


@dataclass(frozen=True)
class Scenario:
    """A run, and the events that it exists to exercise."""

    name: str
    step: object
    order: object
    events: str = ""


@dataclass(frozen=True)
class Instance:
    name: str
    small: Callable  # seed -> a literal problem of a few coordinates
    lipschitz: Callable  # that problem -> its Lipschitz constant on the unit ball
    scenarios: tuple[Scenario, ...]  # The last is also compared in distribution.
    # An instance with no reduced tier leaves out the next three.
    reduced: Callable | None = None  # seed -> the same distribution in the limit
    replay: Callable | None = None  # (literal problem, step, order) -> the events
    large: Callable | None = None  # seed -> one that follows the limit, if small cannot
    convex: bool = True
    random: bool = True  # Otherwise the problem is fixed, and ignores the seed.
    smoothness: float | None = None  # The gradient's Lipschitz constant, if it has one.


class PlainUnderfitting(bu.Underfitting):
    """The reduced tier in the plain loop."""

    def _fast_sums(self, reduction, weights, stops):
        return None


def with_columns(columns, base=bu.Underfitting, **options):
    """A reduced instance whose coins are the given matrix, a column for each step."""

    class Fed(base):
        def _coins(self, slots):
            return np.flatnonzero(np.transpose(columns))

    return Fed(len(columns), **options)


def in_good_event(w):
    return not np.tril(w.columns).any()


def both_runs(problem, twin, step, order):
    literal, reduced = (bu.iterates(p, step, order=order) for p in (problem, twin))
    return np.array(list(literal)), list(reduced)


def assert_same_risks(problem, path, twin, points, atol, left_out=0):
    for risk in (bu.empirical_risk, bu.population_risk):
        expected = np.array([risk(problem, w) for w in path]) - left_out
        assert_allclose([risk(twin, w) for w in points], expected, rtol=0, atol=atol)


def those_true(happened):
    return {event for event, occurred in happened.items() if occurred}


def events_of(path, order):
    """What happened in a reduced run, read from its iterates w_1, ..., w_{T+1}."""
    columns = path[-1].columns
    fresh = np.array([path[t + 1].y[t] != 0 for t in range(len(order))])
    visits = [(t, j) for t, batch in enumerate(order) for j in np.atleast_1d(batch)]
    first_visit = np.array([all(k != j for s, k in visits if s < t) for t, j in visits])
    pushed_back = np.array([(columns[j] * path[t].x).any() for t, j in visits])
    happened = {
        "projection": any(abs(w.norm - 1) < 1e-12 for w in path),
        "stray": (pushed_back & first_visit).any(),
        "repeat": (pushed_back & ~first_visit).any(),
        "re-pick": not fresh.all(),
    }
    return those_true(happened)


def literal_picks(problem, path):
    d = problem.d
    return [int(np.argmax(w[:d] + w[d : 2 * d])) for w in path[:-1]]


def fed(problem, columns):
    """The reduced tier of a literal instance with flags, on these columns."""
    if isinstance(problem, bu.literal.Mirror):
        return with_columns(columns, bu.Mirror, slope=problem.slope)
    if isinstance(problem, bu.literal.Underfitting):
        options = {name: getattr(problem, name) for name in ("delta", "lam", "slope")}
        return with_columns(columns, penalty=problem._penalty, **options)
    coins = np.flatnonzero(columns.T)

    class Fed(bu.NonConvex):
        def _columns(self, order):
            return Columns(self.n, order, coins, self._forced, columns.T.flat[coins])

    return Fed(problem.n, delta=problem.delta)


def replay_picks(problem, step, order, method=None):
    """Run the literal tier, then the reduced one on the columns that it picked."""
    path = np.array(list(bu.iterates(problem, step, order=order, method=method)))
    picks = literal_picks(problem, path)
    coordinates, slots = np.unique(picks, return_index=True)
    columns = np.zeros((problem.n, len(picks)), int)
    columns[:, slots] = problem.sample[:, coordinates]
    twin = fed(problem, columns)
    points = list(bu.iterates(twin, step, order=order, method=method))
    for row, w in zip(path, points, strict=True):
        x, y = (np.bincount(picks, block, problem.d) for block in (w.x, w.y))
        placed = np.r_[x, y, w.u][: problem.dimension]
        # The limit leaves out the flags.
        assert_allclose(placed, row, rtol=0, atol=1e-12 + 50 * problem.eps)
    assert_same_risks(problem, path, twin, points, atol=1e-9)
    return events_of(points, order)


def replay_states(problem, step, order):
    """MultiEpoch. Each slot is placed on the state that it stands for."""
    twin = bu.MultiEpoch(problem.n, problem.epochs, step, shared=problem.shared)
    path, points = both_runs(problem, twin, step, order)
    counts = [np.bincount(order[:t], minlength=problem.n) for t in range(len(order))]
    states = [(problem.states == c).all(axis=1).argmax() for c in counts]
    owners = problem._owner[states][: len(points[0].x)]
    for row, w in zip(path, points, strict=True):
        placed = np.r_[np.zeros(len(row) - problem.n - 2), w.y, w.v, w.u]
        np.add.at(placed, owners, w.x)
        assert_allclose(placed, row, rtol=1e-12, atol=1e-12 * step)
    # The reduced risks leave out the maximum, and promise that it is small.
    maxima = np.array([problem._scores(*problem._split(w)[:2]).max() for w in path])
    assert np.abs(maxima).max() <= step / (problem.n * problem.epochs) ** 2 / 8
    assert_same_risks(problem, path, twin, points, atol=1e-12, left_out=maxima)
    met = zip(order, points, strict=False)
    charged = [np.linalg.norm(w.columns[j] * w.x) / step for j, w in met]
    happened = {
        "quadratic": any(1e-9 < r < 1 - 1e-9 for r in charged),
        "linear": max(charged) > 1 + 1e-9,
        "lapping": any(np.ptp(c) > 1 for c in counts),
    }
    return those_true(happened)


def replay_seats(problem, step, order):
    """Carousel. The matrix is placed on the first permutation."""
    twin, n = bu.Carousel(problem.n, problem.epochs, step), problem.n
    path, points = both_runs(problem, twin, step, order)
    first = (problem.permutations == order[:n]).all(axis=1).argmax()
    for row, w in zip(path, points, strict=True):
        x, y, r, u = problem._split(placed := np.zeros_like(row))
        x[first], y[range(n), order[:n]], r[:], u[:] = w.x, w.y, w.r, w.u
        assert_allclose(placed, row, rtol=0, atol=1e-13)
    assert_same_risks(problem, path, twin, points, atol=1e-13)
    met = [(w.x, w.seats[j]) for j, w in zip(order, points, strict=False)]
    far = [np.linalg.norm(twin._off_mirror(x, s)) / step for x, s in met]
    happened = {
        "quadratic": any(1e-9 < r < 0.5 + 1e-9 for r in far),
        "linear": max(far) > 0.5 + 1e-9,
        "re-pick": any((x @ twin._directions[s]).max() > 1e-9 for x, s in met),
    }
    return those_true(happened)


def on_sets(problem, w):
    """A point of the reduced Trail, in the coordinates of the literal ``problem``."""
    x, y, unit_head = {(): w.head[0]}, {}, {(): 1.0}
    for t, z in enumerate(w.examples.tolist()):
        with_z = {tuple(sorted((*V, z))): share for V, share in unit_head.items()}
        x |= {V: w.head[t + 1] * share for V, share in with_z.items()}
        y |= {(V, z): w.trail[t] * share for V, share in unit_head.items()}
        unit_head = {V: w.kept[t] * share for V, share in unit_head.items()}
        unit_head |= {V: w.handed[t] * share for V, share in with_z.items()}
    head = [x.get(V, 0) for V in problem.sets]
    return problem.minimiser + np.r_[head, [y.get(edge, 0) for edge in problem.edges]]


def replay_path(problem, step, order):
    """Trail. Each direction is spread over its sets."""
    twin = bu.Trail(problem.n, problem.smoothness, threshold=problem.threshold)
    path, points = both_runs(problem, twin, step, order)
    assert_allclose([on_sets(problem, w) for w in points], path, rtol=0, atol=1e-13)
    assert_same_risks(problem, path, twin, points, atol=1e-13)
    heads = np.array([w.head_norm for w in points[:-1]]) / points[0].head_norm
    happened = {
        "quadratic": heads.min() < 1 - 1e-9,
        "linear": heads.max() > 1 + 1e-9,
        "overshoot": points[-1].kept.min() < -1e-9,
        "projection": any(abs(w.norm - 1) < 1e-12 for w in points),
    }
    return those_true(happened)


def pick_scenarios():
    everything = "projection stray repeat re-pick"
    schedule = np.random.default_rng(0).uniform(0.02, 1.2, size=12)
    batches = [1, [0, 2], (3, 3, 1), [2], range(4), 0]
    return (
        Scenario("small steps", 0.1, range(4), "stray"),
        Scenario("large steps", 1.3, range(4), "projection stray"),
        Scenario("replacement", 0.9, bu.with_replacement(4, 12, seed=0), "repeat"),
        Scenario("schedule", schedule, bu.multi_shuffle(4, 3, seed=0), everything),
        Scenario("full batch", 0.3, [range(4)] * 6),
        Scenario("batches", schedule[:6], batches, "stray repeat"),
        Scenario("mixed", [0.1, 0.2, 1.1, 0.5, 0.9], [2, 0, 1, 2, 3], everything),
    )


def underfitting(name, lam=0.0, slope=0.0):
    options = {"delta": 0.4, "lam": lam, "slope": slope}
    return Instance(
        name,
        small=partial(bu.literal.Underfitting, 4, 5, **options),
        lipschitz=lambda p: np.hypot(1 + p.eps * p.d**0.5 + 2**0.5, slope) + lam,
        large=partial(bu.literal.Underfitting, 4, 1500, eps=1e-12, **options),
        reduced=partial(bu.Underfitting, 4, **options),
        replay=replay_picks,
        scenarios=pick_scenarios(),
    )


def mirror(name, slope):
    return Instance(
        name,
        small=partial(bu.literal.Mirror, 4, 5, slope=slope),
        lipschitz=lambda p: np.hypot(1 + p.eps * p.d**0.5 + 2**0.5, slope),
        large=partial(bu.literal.Mirror, 4, 600, eps=1e-12, slope=slope),
        reduced=partial(bu.Mirror, 4, slope=slope),
        replay=replay_picks,
        scenarios=pick_scenarios(),
    )


def nonconvex(name):
    # At η = 1 a stray +1 reflects x, so that its coordinate ties with the fresh ones.
    ties = Scenario("ties", [0.1, 1.0, 0.2, 1.0, 0.3], [0, 1, 2, 3, 0], "stray")
    return Instance(
        name,
        small=partial(bu.literal.NonConvex, 4, 5, delta=0.35),
        lipschitz=lambda p: 2 + p.eps * p.d**0.5 + 2**0.5,
        convex=False,
        large=partial(bu.literal.NonConvex, 4, 2500, delta=0.35, eps=1e-12),
        reduced=partial(bu.NonConvex, 4, delta=0.35),
        replay=replay_picks,
        scenarios=(ties, *pick_scenarios()),
    )


def multi_epoch(name, n, epochs, draw, events, shared=False, any_order=False):
    step = 1 / np.sqrt(2 * n * epochs)  # The largest that is allowed.
    literal = partial(
        bu.literal.MultiEpoch, n, epochs, step, shared=shared, any_order=any_order
    )
    length = n * epochs if any_order else epochs
    return Instance(
        name,
        small=lambda seed: literal(),
        lipschitz=lambda p: np.linalg.norm([2, 2 / (n * epochs), 2, 1]),  # x, y, v, u
        reduced=lambda seed: bu.MultiEpoch(n, epochs, step, shared=shared),
        replay=replay_states,
        scenarios=tuple(
            Scenario(f"order {seed}", step, draw(n, length, seed=seed), events)
            for seed in range(3)
        ),
        random=False,
    )


def carousel(name, n, epochs):
    step = 1 / np.sqrt(2 * n * epochs)
    once = bu.single_shuffle(n, epochs, seed=0)
    draws = np.r_[once[:n], bu.with_replacement(n, n * (epochs - 1), seed=0)]
    return Instance(
        name,
        small=lambda seed: bu.literal.Carousel(n, epochs, step),
        lipschitz=lambda p: 3,
        reduced=lambda seed: bu.Carousel(n, epochs, step),
        replay=replay_seats,
        scenarios=(
            Scenario("one shuffle", step, once, "quadratic"),
            Scenario("reshuffled", step, bu.multi_shuffle(n, epochs, seed=0), "linear"),
            Scenario("a permutation, then draws", step, draws, "linear re-pick"),
        ),
        random=False,
    )


def trail(name, smoothness, threshold):
    edge = threshold / smoothness
    everything = "quadratic linear overshoot projection"
    return Instance(
        name,
        small=lambda seed: bu.literal.Trail(4, smoothness, threshold=threshold),
        lipschitz=lambda p: 1 + 1e-12,  # It is attained, so rounding can pass it.
        reduced=lambda seed: bu.Trail(4, smoothness, threshold=threshold),
        replay=replay_path,
        scenarios=(
            Scenario("below the threshold", 0.6 * edge, range(4), "quadratic"),
            Scenario("at the threshold", edge, [2, 0, 3]),
            Scenario("above it", 2 * edge, range(4), "linear overshoot"),
            Scenario("schedule", [edge / 2, 0, 3, edge], [3, 1, 0, 2], everything),
        ),
        random=False,
        smoothness=smoothness,
    )


INSTANCES = (
    underfitting("Underfitting"),
    underfitting("Underfitting, regularised with a slope", lam=0.3, slope=0.25),
    Instance(
        "Underfitting, with flags too large for a limit",
        small=partial(bu.literal.Underfitting, 4, 5, delta=0.4, eps=0.5),
        lipschitz=lambda p: 1 + p.eps * p.d**0.5 + 2**0.5,
        scenarios=pick_scenarios(),
    ),
    nonconvex("NonConvex"),
    mirror("Mirror", slope=0.25),
    multi_epoch("MultiEpoch", 5, 4, bu.multi_shuffle, "linear quadratic"),
    multi_epoch(
        "MultiEpoch, shared", 5, 4, bu.single_shuffle, "linear quadratic", shared=True
    ),
    multi_epoch(
        "MultiEpoch, any order", 3, 3, bu.with_replacement, "lapping", any_order=True
    ),
    carousel("Carousel", 4, 6),
    trail("Trail", smoothness=9, threshold=3.5),
    Instance(
        "Checksum",  # test_checksum.py ties it to the decoding oracle.
        small=partial(bu.literal.Checksum, 4, prime=5),
        lipschitz=lambda p: 3,
        scenarios=pick_scenarios(),
    ),
)
