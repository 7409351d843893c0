import numpy as np
import pytest
import sympy as sp

import benign_underfitting as bu
from benign_underfitting.widgets import _one_knob
from tests.support.chapter import Chapter, right, wrong
from tests.support.decks import DECKS
from tests.support.scene_reading import close

ANSWER = "eta / (1 + eta * (a @ a))"
DIGITS = [f"fig-digits-{x}" for x in ("underfit", "scores", "places", "elsewhere")]
FEW = {"n": 100, "seeds": 2}


def underfitting(errors):
    """For each split, whether its training error is the larger."""
    return errors["training error"].values > errors["test error"].values


def ratio(errors):
    return errors["training error"].mean / errors["test error"].mean


class TestPage(Chapter):
    page = "15-least-squares"
    answers = {
        "ex-safe-step": [
            right({ANSWER: "min(eta, 1 / (a @ a))"}),
            right({ANSWER: "min(eta, 1 / sum(a**2)) / 2"}),
            wrong("overshoots", {ANSWER: "min(eta, 2 / (a @ a))"}),
            wrong("overshoots", {ANSWER: "min(eta, (a @ a) ** -0.5)"}),
            wrong("exceeds η", {ANSWER: "1 / (a @ a)"}),
            wrong("timid", {ANSWER: "0"}),
            wrong("timid", {ANSWER: "min(eta, 1 / (a @ a)) / 3"}),
        ]
    }

    @pytest.fixture(autouse=True)
    def edits_on_a_shorter_table(self, nb):
        self.edits = {
            "other knobs": (
                ["fig-knob-limits"],
                {"against_knob": {"knobs": [0, 1, 2.5], "n": 400, "seeds": 3}},
            ),
            "fewer digits": (
                DIGITS,
                {
                    "pixels": nb.pixels[:200],
                    "digits": nb.digits[:200],
                    "against_step": FEW | {"steps": [1, 2], "seeds": [5, 6, 7]},
                    "tuned": FEW | {"seeds": 3},
                    "against_place": {"parts": 3},
                    "variations": FEW,
                    "check_digits": FEW,
                },
            ),
        }

    # An interval from a few splits can reach below 0, where no error lies.
    cropped = {"fig-digits-places": ["FillBetweenPolyCollection"]}

    def numbers(self, nb):
        usual = [fit for fit in nb.chosen if fit.step != 3]
        return {
            "$n = 10{,}000$": nb.default("against_knob", "n"),
            "10 seeds": nb.default("against_knob", "seeds"),
            "1,797 images": len(nb.pixels),
            "1,000 random images": nb.default("tuned", "n"),
            "$n = 1000$": nb.default("against_step", "n"),
            "28 pairs": len(nb.WIDTHS) * len(nb.STEPS),
            "3.5 times": ratio(nb.errors_of(nb.chosen)),
            "3.0 times": ratio(nb.errors_of(usual)),
            "38%": self.printed("share of the loss:"),
            r"$\eta = 1.5$ already": lambda step: underfitting(nb.by_step[step]).all(),
            "only 0.1% of its training digits, and 1.6%": [
                self.printed("at the chosen steps:", place) for place in (1, 2)
            ],
            "10% against 1.8%": [self.printed("at the step 4:", k) for k in (1, 2)],
            "reaches 0.033": self.printed("ridge regression:"),
        }

    def slides(self, nb):
        book, underfits = self.numbers(nb), underfitting(nb.errors_of(nb.chosen))
        return DECKS["lecture-6"].split("Chapter 16 starts")[0], {
            "1,000 handwritten": nb.default("against_step", "n"),
            "10 splits of 10": [underfits.sum(), len(underfits)],
            "3.5 times": book["3.5 times"],
            "38%": book["38%"],
            "0.1% of its training digits and 1.6%": [
                self.printed("at the chosen steps:", place) for place in (1, 2)
            ],
        }

    def test_scikit_learn_reaches_the_limits_that_sympy_derives(self, nb):
        kappa, n = sp.Symbol("kappa"), nb.default("against_knob", "n")
        zeta = np.sqrt((1 + nb.default("with_ids", "mean") ** 2) / np.sqrt(n))
        for name, stated in [
            ("last iterate", (kappa - 1) ** 2 / 2),
            ("uniform average", (1 - kappa + kappa**2 / 3) / 2),
        ]:
            assert sp.expand(nb.limits[name] - stated) == 0
            found = nb.by_knob.errors[name]
            for knob in nb.by_knob.knobs:
                close(found[knob]["test error"].values, found[0]["test error"].values)
                limit = float(stated.subs(kappa, knob))
                off = (
                    np.sqrt(2 * found[knob]["training error"].mean) - (2 * limit) ** 0.5
                )
                assert abs(off) <= (1 + knob) * zeta
            assert found[0]["test error"].mean <= (1 + zeta**2) / 2

    def test_the_widget_runs_the_chapters_model(self, nb):
        found, run = nb.with_ids(3, 0, _one_knob.N), _one_knob.measure(3).chosen
        close(list(found.values()), [run.training_error, run.test_error])

    def test_the_digits_are_an_honest_problem_with_unit_features(self, nb):
        close(np.linalg.norm(nb.features, axis=1), np.ones(len(nb.pixels)))
        problem = nb.LeastSquares(nb.features[:8, :8], nb.labels[:8])
        assert bu.check_problem(problem, trials=100) is None
        parts = nb.split(len(nb.pixels), 1000, seed=0)
        assert sorted(np.concatenate(parts)) == list(range(len(nb.pixels)))

    def test_the_search_scores_the_pass_that_the_package_runs(self, nb):
        for fits in [nb.chosen, *nb.others.values()]:
            for seed, fit in enumerate(fits):
                _, rows, _ = nb.split(len(fit.y), len(fit.training), seed)
                close(nb.losses(fit.y, fit.scores)[rows].mean(), fit.validation, 8)

    def test_validation_chooses_a_step_that_underfits_in_every_split(self, nb):
        assert underfitting(nb.errors_of(nb.chosen)).tolist() == [True] * 10
        assert sorted(fit.step for fit in nb.chosen) == [2] * 9 + [3]
        assert {fit.width for fit in nb.chosen} == {0.25}
        assert nb.chosen[-1].step == 2
        on_test = nb.by_step["test error"].mean
        assert min(on_test, key=on_test.get) == 2
        assert not underfitting(nb.by_step[1]).any()

    def test_the_average_keeps_its_step_on_a_longer_grid(self, nb):
        for seed, fit in enumerate(nb.others["uniform average"]):
            rows = nb.split(len(fit.y), len(fit.training), seed)[:2]
            longer = nb.validate(
                nb.laplace, nb.apart, fit.y, *rows, "uniform", nb.WIDTHS, [5, 6]
            )
            assert fit.step == 4
            assert fit.validation < min(longer.values())

    def test_where_it_fails(self, nb):
        share = {name: underfitting(x).mean() for name, x in nb.compared.items()}
        for name in ("uniform average", "Matérn kernel", "standardised pixels"):
            assert share[name] == 1
        for name in ("Gaussian kernel", "breast cancer", "diabetes"):
            assert share[name] == 0
            assert max(fit.step for fit in nb.others[name]) < 2
        assert share["standardised, average"] < 1 / 2
        assert ratio(nb.compared["scores clipped"]) < 1
        assert 0.9 < ratio(nb.compared["clipped, validated again"]) < 1.1
        rivals = nb.others["Gaussian kernel"], nb.others["Matérn kernel"], nb.chosen
        for gaussian, matern, laplace in zip(*rivals, strict=False):
            assert gaussian.validation < min(matern.validation, laplace.validation)

    def test_diagnose_finds_the_overshoot_early_in_the_pass(self, nb):
        assert nb.report["gap"].high < 0
        assert (np.diff(nb.report["by_place"].mean) < 0).all()

    def test_the_digits_cell_stands_alone(self, nb):
        (result,) = (result for result in nb.results if "by_step" in result.bound)
        assert not result.read - {"__name__"}

    def test_the_solutions_predict_what_runs_give(self, nb):
        knob, n, d = 3, 2500, 100_000
        step, y = n**-0.5, np.random.default_rng(0).choice([-1.0, 1.0], (n, 1))
        a = np.column_stack([np.ones(n), np.sqrt(knob / step) * np.eye(n)])
        problem = nb.LeastSquares(a, y)
        half = bu.sgd(problem, step, average=n // 2).empirical_risk
        assert half == pytest.approx(nb.second_half.subs("kappa", knob), rel=0.1)
        w = bu.sgd(problem, step, average="last").output
        rise = np.sum((a @ w) ** 2 - w[0] ** 2) / (2 * d)
        assert rise == pytest.approx(knob**2 * n / (2 * d), rel=0.1)
        twice = nb.with_ids(knob, 0, n, passes=2)["training error"]
        assert twice == pytest.approx((knob - 1) ** 4 / 2, rel=0.1)
        assert nb.two_errors(knob)[0] == pytest.approx(0.5 / (1 + knob) ** 2, rel=0.25)
