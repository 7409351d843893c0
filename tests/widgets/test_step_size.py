import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting import plots
from benign_underfitting._scenes.scene import Dot
from benign_underfitting.widgets._step_size import SCALES, measure
from tests.support.scene_reading import check, close, grid, says

SHARES = {"one iterate": 0, "last tenth": 0.1, "last half": 0.5, "whole run": 1}


@pytest.mark.parametrize(
    ("scale", "n", "share", "average"),
    [(3, 100, 0.5, 50), (20, 100, 0, 1), (0.3, 1000, 1, "uniform")],
)
def test_each_point_is_one_pass(scale, n, share, average):
    def run(scale):
        return bu.sgd(bu.Underfitting(n), scale / np.sqrt(n), average=average)

    m, chosen = measure(scale, n, share), run(scale)
    close(
        [m.training_error, m.test_error],
        [chosen.empirical_risk, chosen.population_risk],
    )
    close(m.training_errors, [run(each).empirical_risk for each in SCALES])
    close(m.phi, np.exp(-abs(np.log(SCALES))))
    steps = np.rint(m.places * n).astype(int)
    assert [steps[0], steps[-1]] == [1, n]
    close(m.kept, abs(chosen.output.x[steps - 1]) / (scale / np.sqrt(n)))


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("step_size"):
        scale, n = controls["step size η√n"], controls["sample size n"]
        m = measure(float(scale), int(n), SHARES[controls["average"]])
        errors, kept = panels
        errors.shows("rate φ", x=SCALES, y=m.phi, **plots.THEORY)
        measured = errors["measured"]
        check(measured, x=SCALES, y=m.training_errors, **plots.EMPIRICAL)
        errors.shows("chosen step", x=float(scale))
        (dot,) = errors.all(Dot)
        check(dot, x=float(scale), y=m.training_error, color=measured.color)
        kept.shows("|x| / η", 3, x=m.places, y=m.kept)
        for text in (scene.caption, scene.description):
            says(text, scale, n, "training", m.training_error, "test", m.test_error)
