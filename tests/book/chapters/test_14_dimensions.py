import numpy as np

from benign_underfitting.widgets import _checksum
from tests.support.chapter import Chapter, right, wrong
from tests.support.decks import DECKS
from tests.support.drawn import same_marks

RUNS = ["fig-checksum-curve", "fig-checksum-sizes", "fig-checksum-coupled"]
SMALL = {
    "one_pass": {"n": 75, "seed": 1},
    "against_size": {"sizes": [7, 15, 40], "seeds": [3, 4, 5]},
    "two_runs": {"n": 33, "seeds": [3, 4]},
}


class TestPage(Chapter):
    page = "14-dimensions"
    answers = {
        "ex-checksum-by-hand": [
            # a Cauchy matrix
            right(
                {
                    "word[3:]": "[sum(e * pow(t - s, -1, p) for s, e in enumerate(entries)) for t in (3, 4, 5)]"
                }
            ),
            # in floats, and not reduced
            right(
                {
                    "def checksum": "import numpy as np\ndef checksum",
                    "word[3:]": "np.polyval(np.polyfit([1, 2, 3], entries, 2), [4, 5, 6])",
                }
            ),
            # not linear, and too large for a float to hold exactly
            right({"word[3:]": "[pow(v, p - 2, p) + p**30 for v in word[3:]]"}),
            # in place
            right({"word = [a, b, c]": "word = entries"}),
            wrong("must change every symbol", {"word[3:]": "[a + b, b + c, a + c]"}),
            wrong("may cancel in at most one", {"word[3:]": "[a + b + c] * 3"}),
            # the third is a combination of the other two
            wrong(
                "must determine the list",
                {"word[3:]": "[a + b + c, a + 2 * b + 3 * c, 2 * a + 3 * b + 4 * c]"},
            ),
            # fitted to the starter's prime
            wrong("Modulo 11", {") % p)": ") % 7)"}),
            wrong("holds a fraction", {"word[3:]": "[v / 2 for v in word[3:]]"}),
            # the whole word
            wrong("shape (3,)", {"word[3:]": "word"}),
        ],
    }
    edits = {
        "odd samples from other seeds": (RUNS, SMALL),
        "other lists": (
            ["fig-two-codes"],
            {"two_words": {"first": [1, 2, 3], "second": [1, 12, 5], "p": 13}},
        ),
        "other clocks": (["fig-two-codes"], {"overlaps_of": {"p": 401, "seed": 1}}),
        "another dimension in the bound": (
            ["fig-dimension-bound"],
            {"dimensions": {"n/10": np.logspace(1, 59, 59)}},
        ),
    }

    def numbers(self, nb):
        symbols, coordinates = len(nb.overlaps) + 1, self.printed("symbols in")
        return {
            "One run with $n = 1000$": nb.default("one_pass", "n"),
            "modulo 11": nb.default("two_words", "p"),
            "$p = 40{,}009$ and 43 random speeds": [symbols, coordinates / 2],
            "$n = 8$, $p = 11$": _checksum.PRIME,
            "eight seeds": nb.default("against_size", "seeds"),
            "$n = 200$": nb.pairs.n,
            "five seeds": nb.default("two_runs", "seeds"),
            "$(m/n)^{3/2} = n^{-0.15}$": (0.9 - 1) * 3 / 2,
        }

    def test_the_first_runs_iterate_fits_in_a_megabyte(self, nb):
        assert 8 * nb.dimension <= 1e6

    def test_the_figures_follow_the_step(self, nb):
        before = nb.edited(**SMALL).figures
        after = self.edited(nb, SCALE=0.3, **SMALL).figures
        assert not any(same_marks(before[name], after[name]) for name in RUNS)
        assert after["fig-checksum-sizes"].axes[0].lines[-1].get_ydata()[0] == 0.3 / 8

    def slides(self, nb):
        return DECKS["lecture-5"].split("Chapter 13 starts")[1], {
            "$n = 1000$": nb.default("one_pass", "n"),
            "123,000 dimensions": nb.dimension,
            "p = 11": _checksum.PRIME,
            "n = 200": nb.pairs.n,
            "1.01 GD": self.printed("the bound is"),
        }
