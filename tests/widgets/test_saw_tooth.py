import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting import plots
from benign_underfitting._scenes.parts import GREY
from benign_underfitting._scenes.readouts import number
from benign_underfitting._scenes.scene import Guide
from benign_underfitting.widgets._saw_tooth import measure
from tests.support.scene_reading import close, grid

RUNS = {
    "multi-shuffle": "multi",
    "single-shuffle": "single",
    "single-shuffle, shared variant": "shared",
}


@pytest.mark.parametrize(
    ("run", "n", "shuffle"),
    [
        ("multi", 16, bu.multi_shuffle),
        ("single", 8, bu.single_shuffle),
        ("shared", 16, bu.single_shuffle),
    ],
)
def test_the_measurement_is_the_penalty_term_of_one_problem(run, n, shuffle):
    m, eta, order = measure(run, n), 1 / np.sqrt(8 * n), shuffle(n, 4, seed=0)
    problem = bu.MultiEpoch(n, epochs=4, step=eta, shared=run == "shared")

    def check_tooth(tooth, order):
        path = list(bu.iterates(problem, eta, order=order))
        means = [problem.terms(w)["penalty"] / eta for w in path]
        close(tooth.by_step, means)
        close(tooth.overall, np.mean(means))
        return path

    for w, row in zip(check_tooth(m.shuffled, order), m.by_loss, strict=True):
        terms = problem.terms(w)
        others = terms["jitter"] + terms["slow"] - w.y / (4 * n)
        close(row * eta, [problem.loss(w, j) - others[j] for j in order[:n]])
    close(order[m.used - 1], order)
    assert m.used.max() == n
    if run == "shared":
        assert m.replacement is None  # The problem refuses that order.
    else:
        check_tooth(m.replacement, bu.with_replacement(n, 4 * n, seed=0))


def test_the_shared_variant_is_wiped_in_four_steps_and_stays_so_until_half_way():
    epochs = measure("shared", 32).shuffled.by_step[32:-1].reshape(3, 32)
    assert epochs[:, :4].all()
    assert not epochs[:, 4:17].any()


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("saw_tooth"):
        n = int(controls["losses n"])
        m, (teeth, bars) = measure(RUNS[controls["order"]], n), panels
        teeth.grows("shuffled", m.shuffled.by_step, **plots.EMPIRICAL)
        ending = f"It averages {number(m.shuffled.overall)}η"
        if m.replacement is None:
            assert "with replacement" not in teeth.legend
        else:
            teeth.grows("with replacement", m.replacement.by_step, color=GREY)
            ending += f", against {number(m.replacement.overall)}η with replacement"
        assert [guide.x for guide in teeth.all(Guide)] == [n, 2 * n, 3 * n]
        bars.shows("penalty", 2, x=range(1, n + 1), y=m.by_loss)
        bars.shows("just used", x=[np.nan, *m.used])
        for t, text in enumerate(scene.caption.values[1:]):
            assert text.startswith(f"Epoch {t // n + 1}, step {t % n + 1} of {n}.")
        assert scene.description.startswith(f"Over 4 shuffled epochs of {n} losses")
        assert scene.description.endswith(f"{ending}.")
        # As described. An epoch may open on the one loss that has no penalty.
        ends = np.arange(n, 4 * n, n)
        tooth = m.shuffled.by_step
        assert (tooth[ends] > np.maximum(tooth[ends - 1], tooth[ends + 2])).all()
