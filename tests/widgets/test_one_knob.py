import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

from benign_underfitting import plots
from benign_underfitting._scenes.scene import Dot
from benign_underfitting.widgets._one_knob import (
    KNOBS,
    LABELS,
    MEAN,
    STEP,
    TIMES,
    WATCHED,
    N,
    measure,
)
from tests.support.scene_reading import check, close, grid, says


@pytest.mark.parametrize("knob", [0, 1, 3.25])
def test_a_pass_is_scikit_learns(knob):
    X = np.column_stack([np.ones(N), np.sqrt(knob / STEP) * np.eye(N)])

    def after(steps):
        model = SGDRegressor(
            penalty=None,
            fit_intercept=False,
            shuffle=False,
            learning_rate="constant",
            eta0=STEP,
        )
        return model.partial_fit(X[:steps], LABELS[:steps])

    m, last = measure(knob), after(N)
    close(m.chosen.training_error, np.mean((LABELS - last.predict(X)) ** 2) / 2)
    close(m.chosen.test_error, np.mean((np.unique(LABELS) - last.coef_[0]) ** 2) / 2)
    close(m.training_errors[KNOBS.index(knob)], m.chosen.training_error)
    for steps in (10, WATCHED, WATCHED + 1, N):
        residual = (LABELS - after(steps).predict(X))[WATCHED]
        close(m.chosen.residuals[TIMES.index(steps)], residual)
    close(m.chosen.after, (1 - STEP - knob) * m.chosen.before)


def test_the_knob_moves_the_training_error_alone():
    m = measure(1)
    close(m.test_errors, [m.chosen.test_error] * len(KNOBS))
    assert m.chosen.test_error == pytest.approx(1 / 2, abs=STEP)
    knobs = np.array(KNOBS)
    close(m.limits, (knobs - 1) ** 2 / 2)
    # What chapter 15 proves of the mean holds for this run.
    off = np.sqrt(2 * np.array(m.training_errors)) - abs(knobs - 1)
    assert (abs(off) <= (1 + knobs) * np.sqrt((1 + MEAN**2) * STEP)).all()


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("one_knob"):
        knob = controls["knob κ"]
        m = measure(float(knob))
        run, (errors, residual) = m.chosen, panels
        for name, heights, style in [
            ("training", m.training_errors, plots.EMPIRICAL),
            ("test", m.test_errors, plots.POPULATION),
            ("(κ − 1)²/2", m.limits, plots.THEORY),
        ]:
            errors.shows(name, x=KNOBS, y=heights, color=style["color"])
        test, training = errors.all(Dot)
        check(test, x=m.knob, y=run.test_error)
        check(training, x=m.knob, y=run.training_error)
        residual.shows("residual", x=TIMES, y=run.residuals)
        residual.shows(Dot, x=WATCHED + 1, y=run.after)
        band = residual["better than before"]
        check(band, low=[-run.before] * 2, high=[run.before] * 2)
        for text in (scene.caption, scene.description):
            says(text, knob, run.training_error, run.test_error, run.before, run.after)
