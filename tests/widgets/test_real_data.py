import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import hinge_loss, log_loss

import benign_underfitting as bu
from benign_underfitting.widgets._real_data import (
    RADIUS,
    N,
    Tumours,
    measure,
    population,
)
from tests.support.scene_reading import grid, says


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_the_real_problem_meets_the_assumptions(loss):
    assert population().shape == (569, 30)
    assert bu.check_problem(Tumours(loss, 0), lipschitz=1, trials=200) is None


@pytest.mark.parametrize(
    ("loss", "name"), [("hinge", "hinge"), ("logistic", "log_loss")]
)
def test_the_real_run_is_that_of_scikit_learn(loss, name):
    sample = Tumours(loss, 1).a
    signs = np.resize([1, -1], N)  # It wants both classes; the margins are the same.
    model = SGDClassifier(
        name,
        penalty=None,
        fit_intercept=False,
        shuffle=False,
        learning_rate="constant",
        eta0=3 / np.sqrt(N),
    ).partial_fit(sample * signs[:, None], signs, classes=[-1, 1])
    assert np.linalg.norm(model.coef_) < RADIUS  # It does not project.

    def risk(rows):
        labels = np.resize([1, -1], len(rows))
        features = rows * labels[:, None]
        if loss == "hinge":
            return hinge_loss(labels, model.decision_function(features))
        return log_loss(labels, model.predict_proba(features))

    risks = measure(loss, 0.3, 1).real.risks
    assert risks.empirical[-1] == pytest.approx(risk(sample))
    assert risks.population[-1] == pytest.approx(risk(population()))


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("real_data"):
        loss, multiple = controls["loss"], float(controls["step ÷ classical step"])
        m = measure(loss, multiple, int(controls["seed"]))
        runs = {
            f"Real data, {loss} loss": m.real,
            "The counterexample": m.counterexample,
        }
        assert [bars.title for bars in panels[::2]] == list(runs)
        for (bars, risks), run in zip(
            (panels[:2], panels[2:]), runs.values(), strict=True
        ):
            bars.shows("loss", 3, x=range(1, N + 1), y=run.losses)
            bars.shows("now", x=np.arange(N + 1) + 0.5)
            risks.shows_risks(run.risks)
        for t, text in enumerate(scene.caption.values):
            says(text, t, N)
        real, built = (
            [run.risks.empirical[-1], "training", run.risks.population[-1], "test"]
            for run in runs.values()
        )
        says(scene.description, "real", *real, "counterexample", *built)
