"""A reader's own problem gives the right number, or an error that names the cause."""

import numpy as np
import pytest

import benign_underfitting as bu
from tests.support.problems import Mean, Z


def in_place(w, i=0):
    w -= Z[i]
    return w


def reusing(method, buffer):
    return lambda *arguments: np.copyto(buffer, method(*arguments)) or buffer


@pytest.mark.parametrize(
    "order", [None, [[0, 1], 2, (1, 2, 0)]], ids=["plain", "batches"]
)
@pytest.mark.parametrize(
    "methods",
    [
        {"subgradient": in_place},
        {"loss": lambda w, i: in_place(w, i) @ w / 2},
        {"population_risk": lambda w: [w @ w, in_place(w)][0]},
        {"subgradient": lambda w, i: list(w - Z[i])},
        {"project": tuple},
        {"loss": lambda w, i: [Mean().loss(w, i)]},
        {"subgradient": reusing(Mean().subgradient, np.empty(2))},
        {"project": reusing(Mean().project, np.empty(2))},
    ],
    ids=lambda methods: next(iter(methods)),
)
def test_another_way_to_write_a_problem_gives_the_same_numbers(methods, order):
    def numbers(problem):
        run = bu.sgd(problem, 0.5, order=order, method=bu.methods.Momentum(0.5))
        path = list(bu.iterates(problem, 0.5, order=order))
        curve = bu.history(problem, 0.5, order=order)
        each = bu.losses(problem, path[-1])
        return np.hstack([run.output, run.gap, *path, curve.gap, each]).tolist()

    assert numbers(Mean(**methods)) == numbers(Mean())


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.float16, bool])
def test_small_types_do_not_overflow_in_a_batch(kind):
    size = {bool: 1, np.float16: 60_000}.get(kind, 100)
    problem = Mean(subgradient=lambda w, i: np.full(2, size, kind))
    run = bu.sgd(problem, 1, order=[[0, 1, 2]], average="last")
    assert run.output.tolist() == [-size, -size]


@pytest.mark.parametrize(
    ("method", "result", "cause"),
    [
        ("subgradient", 1.0, r"shape \(2,\), not \(\)"),
        ("subgradient", [1.0], r"not \(1,\)"),
        ("subgradient", [[1.0, 2.0]], r"not \(1, 2\)"),
        ("subgradient", [1.0, [2.0]], "real numbers"),
        ("subgradient", [1j, 0], "real numbers"),
        ("subgradient", ["1", "2"], "real numbers"),
        ("subgradient", None, "None"),
        ("subgradient", [np.inf, 0], "infinity at step 1"),
        ("project", 0.0, "shape"),
        ("project", [np.nan, 0], "NaN"),
        ("loss", np.nan, "NaN.*example 0"),
        ("loss", np.inf, "infinity"),
        ("loss", [1.0, 2.0], "a number"),
        ("loss", None, "None"),
        ("population_risk", np.nan, "NaN"),
    ],
)
def test_a_wrong_result_is_named(method, result, cause):
    problem = Mean(**{"project": lambda w: w.clip(-9, 9), method: lambda *_: result})
    for run in (bu.sgd, bu.history):
        with pytest.raises(
            (TypeError, ValueError), match=f"^problem.{method}.*{cause}"
        ):
            run(problem, 0.5)


def test_a_scalar_is_a_vector_in_one_dimension():
    problem = Mean(
        dimension=1, subgradient=lambda w, i: -1, project=lambda w: min(w[0], 2)
    )
    assert [w.tolist() for w in bu.iterates(problem, 1)] == [[0], [1], [2], [2]]


def test_a_run_starts_in_the_domain():
    box = Mean(project=lambda w: w.clip(1, 2))
    assert next(bu.iterates(box, 0.5)).tolist() == [1, 1]
    assert bu.sgd(box, 0.5).output.min() >= 1
    assert next(bu.iterates(box, 0.5, start=(2, 1.5))).tolist() == [2, 1.5]
    for outside in ([0, 0], [1, 2.001]):
        with pytest.raises(ValueError, match=r"^start must lie in the domain"):
            bu.sgd(box, 0.5, start=outside)


@pytest.mark.parametrize("norm", [np.linalg.norm, lambda w: float(np.linalg.norm(w))])
@pytest.mark.parametrize("start", [None, [0, 0]])
def test_a_projection_that_divides_by_the_norm_still_starts_at_0(norm, start):
    ball = Mean(project=lambda w: w * (min(norm(w), 1) / norm(w)))
    assert next(bu.iterates(ball, 0.5, start=start)).tolist() == [0, 0]


class Doubled:
    def loss(self, w, i):
        return 2 * super().loss(w, i)


@pytest.mark.parametrize(
    ("base", "sizes"),
    [
        (bu.literal.Underfitting, (3, 9)),
        (bu.literal.NonConvex, (3, 9)),
        (bu.literal.Mirror, (3, 9)),
        (bu.literal.Checksum, (4,)),
        (bu.Checksum, (4,)),
    ],
)
def test_a_subclass_with_its_own_loss_never_gets_its_parents_risk(base, sizes):
    mine, plain = type("Mine", (Doubled, base), {})(*sizes), bu.sgd(base(*sizes), 0.3)
    run = bu.sgd(mine, 0.3)
    assert run.empirical_risk == pytest.approx(2 * plain.empirical_risk)
    assert run.population_risk is bu.history(mine, 0.3).population_risk is None
    for risk in (mine.population_risk, lambda w: bu.population_risk(mine, w)):
        with pytest.raises(TypeError, match="Mine overrides loss"):
            risk(run.output)


@pytest.mark.parametrize("base", [bu.literal.MultiEpoch, bu.literal.Carousel])
def test_a_finite_sum_follows_its_subclasss_loss(base):
    mine = type("Mine", (Doubled, base), {})(4, 4, 0.1)
    twice = 2 * bu.sgd(base(4, 4, 0.1), 0.1).population_risk
    assert bu.sgd(mine, 0.1).population_risk == pytest.approx(twice)


def test_a_literal_subclass_may_bring_its_own_population_risk_or_none():
    class Shifted(bu.literal.Underfitting):
        population_risk = None

        def loss(self, w, i):
            return super().loss(w, i) + 1

    class Complete(Shifted):
        def population_risk(self, w):
            return bu.literal.Underfitting.population_risk(self, w) + 1

    plain = bu.sgd(bu.literal.Underfitting(3, 9), 0.1)
    assert bu.sgd(Shifted(3, 9), 0.1).empirical_risk == pytest.approx(
        plain.empirical_risk + 1
    )
    assert bu.sgd(Complete(3, 9), 0.1).gap == pytest.approx(plain.gap)
    assert (
        bu.sgd(type("Next", (Complete,), {"loss": Shifted.loss})(3, 9), 1).gap is None
    )


@pytest.mark.parametrize("name", ["loss", "subgradient", "project"])
def test_a_reduced_instance_refuses_a_method_that_it_would_ignore(name):
    with pytest.raises(TypeError, match=f"would ignore your {name}"):
        bu.sgd(type("Mine", (bu.Underfitting,), {name: print})(5), 0.1)


def test_a_subclass_with_another_penalty_does_not_get_the_kernel():
    class Squared(bu.Underfitting):
        def _penalty_subgradient(self, x, z):
            return 2 * z * x

    problem = Squared(20, delta=0.3)
    last = list(bu.iterates(problem, 0.1))[-1]
    assert bu.sgd(problem, 0.1, average="last").output.x == pytest.approx(last.x)


@pytest.mark.parametrize(
    ("base", "sizes"), [(bu.Underfitting, (3,)), (bu.literal.Underfitting, (3, 9))]
)
def test_a_subclass_may_have_a_member_called_penalty(base, sizes):
    mine = type("Mine", (base,), {"penalty": lambda self: 7})(*sizes)
    assert mine.penalty() == 7
    assert bu.sgd(mine, 0.1).gap == bu.sgd(base(*sizes), 0.1).gap


def test_a_bare_0_is_the_zero_vector():
    hinge = Mean(subgradient=lambda w, i: -Z[i] if w @ Z[i] < 1 else 0)
    assert bu.sgd(hinge, 1, average="last").output.tolist() == [1, 2]


def test_a_masked_value_is_not_taken_for_a_number():
    with pytest.raises(ValueError, match=r"problem\.loss returned a masked value"):
        bu.sgd(Mean(loss=lambda w, i: np.ma.log(w[0] - 5)), 0.1)


def test_a_projection_that_fails_at_0_and_excludes_it_needs_a_start():
    simplex = Mean(project=lambda w: np.maximum(w, 0) / np.maximum(w, 0).sum())
    with pytest.raises(ValueError, match=r"give another point as start"):
        bu.sgd(simplex, 0.1)
    assert bu.sgd(simplex, 0.1, start=[0.5, 0.5]).output.sum() == pytest.approx(1)


def test_a_large_coordinate_of_the_start_does_not_excuse_another():
    with pytest.raises(ValueError, match=r"^start must lie in the domain"):
        bu.sgd(Mean(project=lambda w: w.clip(0, [1e9, 1])), 0.1, start=[1e8, 5])


def test_a_failed_projection_names_its_step():
    broken = Mean(project=lambda w: w if w[0] < 1 else w + np.inf)
    with pytest.raises(ValueError, match=r"problem\.project .* at step 2;"):
        bu.sgd(broken, 0.5)
