import numpy as np

from benign_underfitting.widgets import _trail
from tests.support.chapter import Chapter, right, wrong
from tests.support.decks import DECKS

SHRINK = "((1 - p) ** 2 + p**2) ** n"


class TestPage(Chapter):
    page = "16-no-kinks"
    fixed = ["fig-path-of-sets"]
    answers = {
        "ex-dying-head": [
            right({SHRINK: "(1 - 2 * p * (1 - p)) ** n"}),
            right({SHRINK: "abs(complex(1 - p, p)) ** (2 * n)"}),
            wrong("Off by one", {") ** n": ") ** (n - 1)"}),
            wrong("shorter than the head", {SHRINK: f"k * {SHRINK}"}),
            wrong("stays behind", {SHRINK: "p ** (2 * n)"}),
            wrong("What share", {"eta * beta / k": "eta * beta / 2"}),
        ],
    }
    edits = {
        "other steps in the plane": (
            ["fig-reflection"],
            {"one_step": {"steps": [0.5, 4], "start": [2, -1]}},
        ),
        "smaller samples": (
            ["fig-two-bounds", "fig-fixed-smoothness", "fig-trail-replacement"],
            {
                "against_step": {"n": 50, "products": [0.5, 2, 40]},
                "more_data": {"smoothness": 20, "sizes": [4, 30, 100]},
                "two_orders": {"n": 5, "threshold": 3, "seeds": 3},
            },
        ),
    }

    def numbers(self, nb):
        return {
            "$n = 2000$": nb.by_step.n,
            "gap to 0.22": self.printed("skipped:"),
            "it to 0.09": self.printed("replacement:"),
            "$n = 12$": nb.orders.n,
            "20 seeds": nb.default("two_orders", "seeds"),
        }

    def slides(self, nb):
        return DECKS["lecture-6"].split("Chapter 16 starts")[1], {
            "$n = 2000$": nb.by_step.n,
            "step = 40": _trail.N,
        }

    def test_a_step_of_2_over_beta_reflects(self, nb):
        np.testing.assert_allclose(nb.landed.ends[1], [0, 1], atol=1e-15)

    def test_the_gap_lies_between_the_bounds_as_drawn(self, nb):
        lines = {x.get_label(): x for x in nb.figures["fig-two-bounds"].axes[0].lines}
        products, excess = np.array(nb.by_step.products), nb.by_step.excess
        upper = np.interp(products, *lines["upper bound"].get_data())
        lower = np.interp(products, *lines["lower bound"].get_data(), left=-np.inf)
        for values in excess.values():
            assert (lower <= values).all()
            assert (np.abs(values) <= upper).all()
        assert np.allclose((excess["last"] / upper)[products >= 3], 0.5, atol=0.05)

    def test_the_gap_collapses_at_the_threshold_of_a_fixed_loss(self, nb):
        found = nb.by_size
        is_long = found.beta / np.sqrt(found.sizes) >= 4
        fixed, growing = np.array(found.fixed), np.array(found.growing)
        assert (np.diff(growing) > 0).all()
        assert np.allclose(fixed / growing, is_long, atol=0.05)

    def test_replacement_prevents_most_of_the_gap_at_several_sizes(self, nb):
        for found in (nb.two_orders(n=6), nb.two_orders(n=9), nb.orders):
            drawn, skipped = found.redrawn["replacement"], found.redrawn["skipped"]
            assert drawn.high[-1] < found.once[-1] / 2
            assert (drawn - skipped).high[-1] < 0
