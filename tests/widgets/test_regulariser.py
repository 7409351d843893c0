import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting import plots
from benign_underfitting._scenes.scene import Dot
from benign_underfitting.widgets._regulariser import WEIGHTS, measure
from tests.support.scene_reading import check, close, grid, says


@pytest.mark.parametrize(("lam", "n"), [(0.1, 250), (1, 1000)])
def test_the_measurement_is_a_regularised_run_scored_without_the_regulariser(lam, n):
    m = measure(lam, n)
    problem = bu.Underfitting(n, lam=lam, slope=lam / 4)
    run = bu.sgd(problem, [1 / (lam * t) for t in range(1, n + 1)])
    regulariser = lam / 2 * run.output.norm**2
    close(m.here.gap_size, -run.gap)
    close(m.here.population_risk, run.population_risk - regulariser)
    examples = np.rint(m.here.places * n).astype(int)
    assert [examples[0], examples[-1]] == [0, n - 1]
    close(m.here.losses, [problem.loss(run.output, i) - regulariser for i in examples])


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("regulariser"):
        lam, n = controls["weight λ"], controls["sample size n"]
        m, (costs, losses) = measure(lam=float(lam), n=int(n)), panels
        gaps = [run.gap_size for run in m.by_weight]
        tests = [run.population_risk for run in m.by_weight]
        costs.shows("size of the gap", x=WEIGHTS, y=gaps, **plots.GAP)
        costs.shows("test error", x=WEIGHTS, y=tests, **plots.POPULATION)
        costs.shows("chosen λ", x=float(lam))
        gap, test = m.here.gap_size, m.here.population_risk
        on_gap, on_test = costs.all(Dot)
        check(on_gap, x=float(lam), y=gap, color=plots.GAP["color"])
        check(on_test, x=float(lam), y=test, color=plots.POPULATION["color"])
        training = losses["training example"]
        check(training, x=m.here.places, y=m.here.losses, **plots.EMPIRICAL)
        losses.shows("a new example", y=[test, test], **plots.POPULATION)
        for text in (scene.caption, scene.description):
            says(text, lam, n, "gap", gap, "test", test)
        says(scene.description, "gap shrinks", "grows", "rises")
        assert (gaps, tests) == (sorted(gaps, reverse=True), sorted(tests))
