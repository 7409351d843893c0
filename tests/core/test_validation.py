"""What the public interface refuses, and what it accepts."""

import tracemalloc
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import benign_underfitting as bu

NAN, INF = float("nan"), float("inf")
REDUCED, LITERAL = bu.Underfitting(3, delta=0.4), bu.literal.Underfitting(3, 4)
POINT = bu.sgd(REDUCED, 0.1).output

COUNTS = [0, -1, 2.5, True, np.True_, "3", None, NAN, [3]]
SIZES = [-0.1, NAN, INF, "1", True, 1j, 10**400]
SEEDS = [-1, 0.5, "a"]
DELTAS = [0, 1, 1.5, *SIZES]
STEPS = [0, [0] * 3, None, [], [0.1] * 2, [0.1] * 4, [[0.1] * 3], *SIZES]
STEPS += [[0.1, 0.1, bad] for bad in (-1, NAN, INF, True, "a", None, [0.1])]
ORDERS = [
    [],
    range(0),
    np.array([], int),
    2,
    "012",
    {0, 1},
    [[[0, 1]]],
    [[0], []],
    [[0, 9]],
    [0, [True]],
    [[0.5]],
    ["ab"],
    [[0, [1]]],
    np.zeros((2, 0), int),
    np.zeros((0, 2), int),
]
ORDERS += [[0, bad] for bad in (-1, 3, 0.5, True, np.True_, NAN, None, 10**30)]
ORDERS += [np.array([True, False])]
AVERAGES = ["mean", "", 0, -1, 4, 1.5, True, None, [], [1 / 3] * 3, [1] * 4]
AVERAGES += [[1, 0, bad, 0] for bad in (NAN, INF, "a", [0])] + [[2, -1, 0, 0]]
TIMES = [[], 2, [4], [-1], [0.5], [NAN], [True], "1", [[1]]]
DECAYS = [1, *SIZES]
PENALTIES = ["l1", 3, np.linalg.norm, lambda v: (v, v), lambda v: (0, 1)]
INDICES = [-1, 3, 0.5, True, None]
POINTS = [np.zeros(7), np.full(8, NAN), "w", POINT]
SAMPLES = [np.zeros((4, 3)), np.full((3, 4), 2), np.full((3, 4), NAN), [[0], [0, 1]]]
OPTIONS = {"n": COUNTS, "delta": DELTAS, "lam": SIZES, "slope": SIZES, "seed": SEEDS}
SIGNED = {"n": COUNTS, "delta": [0.5, *DELTAS], "seed": SEEDS}
MIRROR = {"n": COUNTS, "slope": SIZES, "seed": SEEDS}
FLAGS = [1, "no", None]
EPOCHS = {
    "n": [1, 3, *COUNTS],
    "epochs": COUNTS,
    "step": [0, 1e-101, 0.2501, None, [0.25], *SIZES],
    "shared": FLAGS,
}
SHUFFLES = {"n": COUNTS, "epochs": COUNTS, "seed": SEEDS}

# A valid call, and for each argument the values that must spoil it.
REFUSED = [
    (partial(bu.Underfitting, n=3), {**OPTIONS, "penalty": PENALTIES}),
    (partial(bu.check_reduction), {"penalty": PENALTIES, "method": [3], "seed": SEEDS}),
    (partial(bu.methods.Momentum, beta=0), {"beta": DECAYS, "nesterov": FLAGS}),
    (partial(bu.methods.Clip, norm=1), {"norm": [0, *SIZES]}),
    (partial(bu.methods.AdaGrad), {"eps": SIZES}),
    (
        partial(bu.methods.Adam),
        {"eps": SIZES, "betas": [0.9, [0.9], *([0.9, bad] for bad in DECAYS)]},
    ),
    (partial(bu.methods.Noise, sigma=1, seed=0), {"sigma": SIZES, "seed": SEEDS}),
    (
        partial(bu.history, problem=REDUCED, step=0.1),
        {"at": TIMES, "average": ["linear", 2, np.ones(4) / 4], "start": [[0]]},
    ),
    (partial(bu.sgd, problem=LITERAL, step=0.1), {"start": [*POINTS, np.ones(8)]}),
    (partial(bu.losses, problem=LITERAL, w=np.zeros(8)), {"w": POINTS}),
    (
        partial(bu.literal.Underfitting, n=3, d=4),
        {**OPTIONS, "d": COUNTS, "eps": SIZES, "sample": SAMPLES},
    ),
    (partial(bu.NonConvex, n=3), SIGNED),
    (
        partial(bu.literal.NonConvex, n=3, d=4),
        {**SIGNED, "d": COUNTS, "eps": SIZES, "sample": SAMPLES},
    ),
    (partial(bu.Mirror, n=3), MIRROR),
    (
        partial(bu.literal.Mirror, n=3, d=4),
        {**MIRROR, "d": COUNTS, "eps": SIZES, "sample": [*SAMPLES, -np.ones((3, 4))]},
    ),
    (partial(bu.MultiEpoch, n=4, epochs=2, step=0.25), EPOCHS),
    (
        partial(bu.literal.MultiEpoch, n=4, epochs=2, step=0.25),
        {**EPOCHS, "any_order": FLAGS},
    ),
    (
        partial(bu.sgd, problem=bu.MultiEpoch(4, 2, 0.25), step=0.25),
        {"step": [0.2, [0.25, 0.25, 0.25, 0.2]], "order": [[0] * 9, [4]]},
    ),
    (
        partial(bu.sgd, problem=bu.MultiEpoch(4, 2, 0.25, shared=True), step=0.25),
        {"order": [[0, 0], [0, 1, 2, 0], [0, 1, 2, 3, 1], [0, 1, 2, 3, 0, 1, 3, 2]]},
    ),
    (partial(bu.one_pass, n=3), {"n": COUNTS}),
    (
        partial(bu.with_replacement, n=3, steps=2, seed=0),
        {"n": COUNTS, "steps": COUNTS, "seed": SEEDS},
    ),
    (partial(bu.single_shuffle, n=3, epochs=2, seed=0), SHUFFLES),
    (partial(bu.multi_shuffle, n=3, epochs=2, seed=0), SHUFFLES),
    (
        partial(bu.sgd, problem=REDUCED, step=0.1),
        {"step": [*STEPS, 1e-101, 1e101], "order": ORDERS, "average": AVERAGES},
    ),
    (
        partial(bu.iterates, problem=LITERAL, step=0.1),
        {"step": STEPS, "order": ORDERS, "problem": [None, 3, bu.Underfitting]},
    ),
    (partial(REDUCED.loss, w=POINT, i=0), {"i": INDICES}),
    (partial(LITERAL.loss, w=np.zeros(8), i=0), {"i": INDICES}),
    (partial(LITERAL.subgradient, w=np.zeros(8), i=0), {"i": INDICES}),
    (partial(bu.empirical_risk, problem=LITERAL, w=np.zeros(8)), {"w": POINTS}),
    (partial(bu.population_risk, problem=LITERAL, w=np.zeros(8)), {"w": POINTS}),
]


@pytest.mark.parametrize(
    ("call", "name", "values"),
    [
        pytest.param(call, name, values, id=f"{call.func.__name__}-{name}")
        for call, arguments in REFUSED
        for name, values in arguments.items()
    ],
)
def test_bad_input_is_refused_by_name(call, name, values):
    call()
    for value in values:
        with pytest.raises((TypeError, ValueError), match=rf"^{name}\b"):
            call(**{name: value})


@pytest.mark.parametrize("problem", [REDUCED, LITERAL], ids=["reduced", "literal"])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("step", [np.float32(1), np.int8(1), np.array(1.0), Fraction(1), 1]),
        ("step", [[1] * 3, (1.0,) * 3, np.ones(3, np.float32), np.ones(6)[::2]]),
        ("order", [range(3), [0, 1, 2], (0, 1, 2), [*np.arange(3)]]),
        ("order", [np.arange(3, dtype=np.uint8), np.array([2, 1, 0])[::-1]]),
        ("average", [3, np.int32(3), np.array(3), np.str_("uniform")]),
    ],
)
def test_equivalent_input_gives_the_same_run(problem, name, values):
    expected = bu.sgd(problem, 1.0).gap
    for value in values:
        assert bu.sgd(problem, **{"step": 1.0, name: value}).gap == expected


def test_numpy_scalars_make_the_same_problem():
    # n² overflows an int8.
    given = bu.Underfitting(np.int8(100), lam=np.float32(0.5), seed=np.int64(3))
    expected = bu.Underfitting(100, lam=0.5, seed=3)
    assert bu.sgd(given, 0.1).gap == bu.sgd(expected, 0.1).gap
    assert len(bu.multi_shuffle(np.int8(100), np.int8(100), seed=0)) == 10_000


@pytest.mark.parametrize("seed", [None, [1, 2], 2**200, np.random.SeedSequence(1)])
def test_a_seed_is_whatever_numpy_takes(seed):
    problem = bu.Underfitting(9, delta=0.4, seed=seed)
    assert bu.sgd(problem, 0.1).gap == bu.sgd(problem, 0.1).gap


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bu.literal.Underfitting(4, 10**12), r"20,000,000.*Underfitting\(n\)"),
        (lambda: bu.literal.Underfitting(50, 50**200), r"20,000,000.*Underfitting\("),
        (lambda: bu.literal.Underfitting(10**4, 10**6), "500,000,000"),
        (lambda: bu.literal.NonConvex(4, 10**12), r"20,000,000.*NonConvex\(n\)"),
        (lambda: bu.literal.Mirror(4, 10**12), r"20,000,000.*Mirror\(n\)"),
        (lambda: bu.literal.MultiEpoch(20, 4, 0.01), "20,000,000.*visited"),
        (lambda: bu.literal.MultiEpoch(10**6, 4, 1e-4), "20,000,000.*visited"),
        (lambda: bu.literal.MultiEpoch(8, 4, 0.1, any_order=True), "20,000,000"),
        (lambda: bu.MultiEpoch(10**6, 10**6, 1e-9), "epochs .*10,000,000"),
        (lambda: bu.sgd(bu.Mirror(10**4), 0.1), r"^n \* steps .*40,000,000"),
        (lambda: bu.sgd(bu.NonConvex(10**4, delta=0.25), 0.1), "40,000,000.*delta"),
        (lambda: bu.Underfitting(10**12), "^n .*10,000,000.*smaller"),
        (lambda: bu.with_replacement(3, 10**12, seed=0), "^steps .*10,000,000"),
        (lambda: bu.multi_shuffle(10**6, 10**6, seed=0), "epochs .*10,000,000"),
        (lambda: bu.sgd(REDUCED, 0.1, order=range(10**12)), "order .*10,000,000"),
        (lambda: bu.sgd(bu.Underfitting(10**5, delta=0.5), 0.1), "40,000,000.*delta"),
        (lambda: bu.sgd(bu.Underfitting(20_000), 0.1).output.columns, "smaller"),
    ],
)
def test_an_impossible_size_is_refused_before_it_is_allocated(call, message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            call()
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()
