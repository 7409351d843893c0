import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy.optimize import minimize

import benign_underfitting as bu
from benign_underfitting import methods, plots
from benign_underfitting.widgets import _optimisers
from tests.support.chapter import PAGES, Chapter, right, stored_texts, wrong
from tests.support.decks import DECKS
from tests.support.drawn import same_marks
from tests.support.prose import prose_of
from tests.support.scene_reading import close

TOY_TABLE = re.search(r"^\| underfitting,.*?\n\n", DECKS["lecture-5"], re.M | re.S)[0]
BY_RULE = ["fig-false-cure", "fig-rules-exact", "fig-fair-sweep"]
WITH_SLOPE = ["fig-fair-sweep", "fig-step-escapes", "fig-outsiders", "fig-adamw"]
SMALL = {
    "toy_d": 500,
    "show_toys": {"sizes": [3, 5], "seeds": 2},
    "against_weight": {"n": 5, "count": 3, "seeds": 2},
    "short_steps": {"n": 50, "step": 0.1, "seed": 3},  # This step is projected.
    "against_step": {"n": 30, "count": 6, "seed": 2},
    "against_size": {"sizes": [30, 100], "seeds": 3},
    "short_adam": {"sizes": [20, 40], "seed": 1},
    "under_noise": {"sizes": [20], "gentle": 0.2, "seeds": 2},
    "other_rules": {"sizes": [3, 5], "seeds": 3},
    "both_orders": {"sizes": [10, 30], "seeds": 3},
}


class TestPage(Chapter):
    page = "12-adam"
    answers = {
        "ex-honest-toy": [
            # The larger root of the quadratic, with no approximation.
            right(
                {
                    "return eta**2 * delta / nu**2": "a = eta * delta**0.5\n    return ((a + (a**2 - 4 * nu) ** 0.5) / (2 * nu)) ** 2"
                }
            ),
            # Double a whole number, from the peak, until the norm is below 1.
            right(
                {
                    "return eta**2 * delta / nu**2": "d = round(1 / nu)\n    while eta * (delta * d) ** 0.5 > 1 + nu * d:\n        d *= 2\n    return d"
                }
            ),
            # The last point of a grid at which the norm is above 1.
            right(
                {
                    "return eta**2 * delta / nu**2": "import numpy as np\n    d = np.geomspace(1, 1e30, 300)\n    return d[eta * np.sqrt(delta * d) / (1 + nu * d) > 1][-1]"
                }
            ),
            # The smaller root, where the false cure begins.
            wrong("still rising", {"eta**2 * delta / nu**2": "1 / (eta**2 * delta)"}),
            wrong("near its peak", {"eta**2 * delta / nu**2": "1 / nu"}),
            # Solves for the root of d.
            wrong("still rising", {"eta**2 * delta / nu**2": "eta * delta**0.5 / nu"}),
            wrong(
                "still overfill", {"eta**2 * delta / nu**2": "(eta * delta / nu) ** 2"}
            ),
            # Moves every coordinate.
            wrong(
                "Only the example's ones move",
                {"eta**2 * delta / nu**2": "eta**2 / nu**2"},
            ),
            # Fitted to the exercise's numbers.
            wrong(
                "honest_dimension(0.05, 0.5, 1e-06)", {"eta**2 * delta / nu**2": "9e13"}
            ),
            # Returns ε.
            wrong("at least 1", {"eta**2 * delta / nu**2": "nu**2 / (eta**2 * delta)"}),
        ],
    }
    edits = {"other toys, sizes and seeds": ({*BY_RULE, *WITH_SLOPE}, SMALL)}

    def numbers(self, nb):
        adam, d = nb.rules["Adam"], nb.toy_d
        beta_2, nu = adam.betas[1], adam.eps
        delta, eta = (3 * 4 / d) ** (1 / 3), 1 / np.sqrt(2 * 4)
        # Each row of the table has an error, an interval and a step, twice.
        table = [self.printed("last iterate\nSGD", place) for place in range(1, 31)]
        at_300 = nb.answer.sizes.index(300)
        one_pass = [row[at_300] for row in nb.answer.orders["one pass"].mean.values()]
        gentle = nb.default("under_noise", "gentle")
        noise = [nb.default("other_rules", name) for name in ("faint", "loud")]

        def flags_are_negligible(n):
            d = n ** (4 * n)
            return np.sqrt(d / (8 * n**3)) / (1 + nu * d) < 1e-12

        return {
            "over 200 examples": _optimisers.N,
            r"$\beta = 0.9$ and $c = 0.5$": constants(nb),
            r"$\beta_1 = 0.9$, $\beta_2 = 0.999$": adam.betas,
            "over ten seeds": nb.default("show_toys", "seeds"),
            "at $n = 10$ that norm is already below": flags_are_negligible,
            "$d = 4000$": d,
            "$n = 200$": lambda n: n == nb.short.problem.n == nb.sweep.n,
            r"$\eta = 0.002$": nb.short.step,
            "26 step sizes from $10^{-4}$ to 10": [
                len(nb.sweep.steps),
                nb.sweep.steps[-1],
            ],
            "test error is at most 0.02": nb.target,
            "training error of 0.09 or more": min(table[::3]),
            "The ± 0.000 is real": max(table[1::3]),
            "a very large step (0.4) or a short one (0.01)": [table[2], table[5]],
            r"$1/\sqrt n \approx 0.07$": nb.sweep.n**-0.5,
            "Four seeds": nb.default("against_size", "seeds"),
            r"$\sigma = 0.001$, and loud noise $\sigma = 0.1$": noise,
            "twelve seeds": nb.default("other_rules", "seeds"),
            "the gentler loss $0.1": gentle,
            "its starting value, 0.05": gentle / 2,
            "training error of 0.24 and a test error of 0.0001": one_pass,
            "Peak step $0.1": nb.default("both_orders", "scale"),
            r"$\lambda = 0.01$": nb.my_rule.decay,
            "four seeds": nb.default("both_orders", "seeds"),
            r"take $\eta = 0.3$, $\delta = 0.1$": lambda eta, delta: np.isclose(
                eta**2 * delta / nu**2, 9e13
            ),
            r"$\delta \approx 0.14$ and $\eta \approx 0.35$": [delta, eta],
            "which is 0.002 here": eta * np.sqrt(delta / d),
            "this bound is 0.156": 11 / np.sqrt(5000),
            "we measured 0.144": nb.escape[5000].empirical_risk,
            r"$1/(1 - \beta_2) = 1000$": 1 / (1 - beta_2),
        }

    def test_the_picks_are_those_of_the_proposition(self, nb):
        assert list(nb.short.exact) == ["clipping", "AdaGrad", "Adam"]
        for name, a in nb.short.exact.items():
            assert np.allclose(nb.short.runs[name].output.x, -nb.short.step * a)

    @pytest.mark.parametrize(
        "rule", [methods.AdaGrad(0.1), methods.Adam((0, 0.6), 0.1)]
    )
    def test_the_own_norm_is_the_rules_and_a_solver_finds_its_projection(
        self, nb, rule
    ):
        both, rng = nb.OwnNorm(None, rule), np.random.default_rng(0)
        state = both.init(np.zeros(5))
        for g, v in rng.normal(size=(6, 2, 5)) * [[0.01, 0.1, 1, 3, 10], [1] * 5]:
            direction, state = both.update(g, state, np.zeros(5))
            h = g / direction  # Neither rule has momentum.
            assert both.denominator() == pytest.approx(h)
            solved = minimize(
                lambda w, h, v: h @ (w - v) ** 2,
                np.zeros(5),
                args=(h, v),
                constraints={"type": "ineq", "fun": lambda w: 1 - w @ w},
                tol=1e-13,
            )
            assert both.project(v) == pytest.approx(solved.x, abs=1e-5)
        inside = np.full(5, 0.4)
        assert np.array_equal(both.project(inside), inside)

    @pytest.mark.parametrize("name", ["AdaGrad", "Adam"])
    def test_the_own_norm_undoes_the_cure_as_tiny_flags_do(self, nb, name):
        def gap(run, **options):
            return np.mean(
                [run(4, nb.rules[name], s, **options).gap for s in range(10)]
            )

        tiny_flags = gap(nb.toy_run, eps=1e-20)
        assert gap(nb.own_norm_run) == pytest.approx(tiny_flags, rel=0.05)
        assert tiny_flags < -5 * abs(gap(nb.toy_run))

    def test_with_no_stabiliser_the_projection_decides(self, nb):
        ours, own = (nb.others.rules[k] for k in ("Adam, ν = 0", "ν = 0, own norm"))
        assert (own["underfitting"].low > ours["underfitting"].high).all()
        assert (own["u"].mean > 0.3).all()
        assert (ours["u"].mean < 0.06).all()

    def test_noise_stops_the_short_step_but_not_the_usual_one(self, nb):
        errors = nb.noisy.errors
        assert errors["short step, no noise"].mean.max() < 1e-6
        assert errors["short step, noise"].low.min() > 0.04
        assert errors["usual step, noise"].high[-1] < 0.04

    def test_the_recipe_underfits_more_as_n_grows_unless_it_resamples(self, nb):
        orders = nb.answer.orders
        assert (np.diff(orders["one pass"]["training error"].mean) > 0).all()
        assert (np.diff(orders["with replacement"]["training error"].mean) < 0).all()

    @pytest.mark.parametrize("decay", [0.01, 0.5])
    def test_the_pytorch_rule_is_the_numpy_one(self, nb, decay):
        pytest.importorskip("torch")
        (block,) = re.findall(r"(?s)```python\n(.*?)```", prose_of(PAGES[self.page]))
        exec(block, names := {})
        rules = names["TorchAdamW"](decay), nb.AdamW(decay)
        assert bu.check_reduction(method=rules[0]) is None
        for order in (None, bu.with_replacement(300, steps=300, seed=0)):
            theirs, ours = (nb.recipe(300, 0.006, 0, rule, order) for rule in rules)
            assert theirs.output.x == pytest.approx(ours.output.x, abs=1e-9)
            assert theirs.output.u == pytest.approx(ours.output.u, abs=1e-9)

    def test_sam_is_sgd_with_no_stray_and_no_regulariser(self, nb):
        plain, regularised = (
            {nb.sam_against_sgd(seed, lam) for seed in range(30)} for lam in (0, 0.5)
        )
        assert {same for stray, same in plain if not stray} == {True}
        assert (True, False) in plain
        assert {same for _, same in regularised} == {False}

    @pytest.mark.parametrize("kept", [["momentum"], ["SGD", "clipping", "AdaGrad"]])
    def test_any_rule_can_be_dropped(self, nb, kept):
        rest = {name: nb.rules[name] for name in kept}
        sweeps = self.edited(nb, rules=rest, **SMALL).figures["fig-fair-sweep"]
        assert [ax.get_ylabel() for ax in sweeps.axes[::2]] == kept

    def test_an_added_rule_has_a_colour_of_its_own(self, nb):
        rules = nb.rules | {
            "Nesterov": methods.Momentum(0.5, nesterov=True),
            "Adam, large ν": methods.Adam(eps=1e-5),
        }
        figures = self.edited(nb, rules=rules, **SMALL).figures
        lines = figures["fig-rules-exact"].axes[0].lines[: len(rules)]
        assert [line.get_label() for line in lines] == list(rules)
        with plt.rc_context():
            plots.use_style()
            assert len({to_hex(line.get_color()) for line in lines}) == len(rules)
        stabilisers = figures["fig-false-cure"].axes[0].lines[-2:]
        assert {line.get_xdata()[0] for line in stabilisers} == {1e-8, 1e-5}

    def test_the_figures_follow_the_slope(self, nb):
        before = nb.edited(**SMALL).figures
        after = self.edited(nb, slope=1, **SMALL).figures
        assert [f for f in after if not same_marks(before[f], after[f])] == WITH_SLOPE
        assert after["fig-fair-sweep"].axes[0].lines[0].get_ydata()[0] > 0.45

    def test_the_noise_can_be_changed(self, nb):
        before, after = (
            nb.other_rules(sizes=[3], seeds=2, **noise).rules
            for noise in ({}, {"faint": 1e-6, "loud": 1})
        )
        moved = [k for k in after if after[k]["u"].mean != before[k]["u"].mean]
        assert moved == ["faint noise", "loud noise"]

    @pytest.mark.parametrize(
        ("name", "step", "average"),
        [
            ("SGD", 0.1, "uniform"),
            ("momentum", 0.003, "last"),
            ("clipping", 3, "uniform"),
            ("AdaGrad", 0.03, "last"),
            ("Adam", 0.01, "uniform"),
        ],
    )
    def test_the_widget_runs_the_chapters_problem(self, nb, name, step, average):
        n, rule = nb.sweep.n, nb.rules[name]

        def risks(rule, step, length=n):
            options = {"order": range(length), "average": average, "method": rule}
            run = nb.learn(n, step, 0, **options)
            return run.empirical_risk, run.population_risk

        m = _optimisers.measure(name, step, average)
        for sweep, method in [(m.sweep, rule), (m.sgd_sweep, None)]:
            found = np.column_stack([sweep.empirical, sweep.population])
            close(found, [risks(method, each) for each in _optimisers.STEPS], 9)
        assert [m.run.steps[0], m.run.steps[-1]] == [0, n]
        along = [risks(rule, step, length) for length in m.run.steps[1:]]
        found = np.column_stack([m.run.empirical_risk, m.run.population_risk])
        close(found, [(nb.slope / 2, nb.slope / 2), *along], 9)

    def test_lecture_5_has_the_table_of_toys(self):
        (printed,) = (t for t in stored_texts(self.page) if t.startswith("ε = 1/d"))
        heading, *lines = printed.splitlines()
        sizes = [f"$n = {n}$" for n in re.findall(r"\d+", heading.partition("[")[2])]
        by_rule = [[x.split()[0], *re.findall(r"-?\d\.\d+", x)] for x in lines]

        plain = TOY_TABLE.replace("*", "").replace("−", "-").strip()
        header, _, *rows = (row[2:-2].split(" | ") for row in plain.splitlines())
        first, *columns = map(list, zip(header, *rows, strict=True))
        assert first[1:] == sizes
        assert columns == by_rule

    def slides(self, nb):
        deck = DECKS["lecture-5"].replace(TOY_TABLE, "")
        return deck.split("Chapter 13 starts")[0], {
            "β = 0.9 and c = 0.5": constants(nb),
            "$d = 4000$": nb.toy_d,
            "ε = 1/4000": nb.toy_d,
            "ten seeds": nb.default("show_toys", "seeds"),
            "down to 0.02": nb.target,
            "0.09 or more": self.numbers(nb)["training error of 0.09 or more"],
        }


def constants(nb):
    return [nb.rules["momentum"].beta, nb.rules["clipping"].norm]
