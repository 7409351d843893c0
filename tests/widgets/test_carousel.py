import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting import plots
from benign_underfitting._scenes.readouts import number
from benign_underfitting.widgets._carousel import measure
from tests.support.scene_reading import ON_OFF, close, grid, says


@pytest.mark.parametrize(
    ("reshuffle", "n", "shuffle"),
    [(False, 12, bu.single_shuffle), (True, 24, bu.multi_shuffle)],
)
def test_the_measurement_is_a_run_on_the_carousel(reshuffle, n, shuffle):
    m, eta, order = measure(reshuffle, n), 1 / np.sqrt(8 * n), shuffle(n, 4, seed=0)
    problem = bu.Carousel(n, epochs=4, step=eta)
    close(order[m.turn - 1], order[n:])
    assert m.turn.max() == n
    angles = 2 * np.pi * np.arange(1, n + 1) / n
    close(m.circle, np.c_[np.cos(angles), np.sin(angles)])
    for t in range(3 * n):
        w = bu.sgd(problem, eta, order=order[: n + t], average="last").output
        mean = bu.sgd(problem, eta, order=order[: n + t + 1], average=t + 1).output
        losses = (bu.losses(problem, w) - problem.terms(w)["slow"]) / eta
        close(m.by_seat[t], losses[order[:n]])
        close(m.met[t], losses[order[n + t]])
        close(m.of_average[t], problem.terms(mean)["carousel"] / eta)
        close(-eta / np.sqrt(2) * m.row[t], w.x[0])
        close(-eta / np.sqrt(2) * m.mean_row[t], mean.x[0])


@pytest.mark.parametrize("n", [12, 24, 36])
def test_the_effect_is_as_the_chapter_describes_it(n):
    once, again = measure(False, n), measure(True, n)
    close(once.row[1:, 1:], once.circle[once.turn[:-1] - 1])
    assert np.linalg.norm(once.mean_row[-1] - [1, 0, 0]) < 0.05
    assert again.mean_row[-1, 0] < once.mean_row[-1, 0] / 2
    assert once.met.max() < 1 / 4 < once.of_average[-1]
    assert again.of_average[-1] < once.of_average[-1] / 5


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("carousel"):
        n, reshuffle = int(controls["examples n"]), controls["reshuffle every epoch"]
        m, (above, side, bars, curves) = measure(ON_OFF[reshuffle], n), panels
        upto, turn = np.arange(1, 3 * n + 1), m.circle[m.turn - 1]
        above.shows("seat", x=m.circle[:, 0], y=m.circle[:, 1])
        above.shows("its turn", x=turn[:, 0], y=turn[:, 1])
        for name, path in {"iterate": m.row, "average": m.mean_row}.items():
            above.shows(name, x=path[:, 1], y=path[:, 2], upto=upto)
            side.shows(name, x=path[:, 1], y=path[:, 0], upto=upto)
        bars.shows("loss", 2, x=range(1, n + 1), y=m.by_seat)
        bars.shows("its turn", x=m.turn)
        curves.grows("of the average", m.of_average, **plots.EMPIRICAL)
        curves.grows("met by SGD", m.met)
        epochs = np.repeat([2, 3, 4], n)
        for text, k, seat in zip(scene.caption.values, epochs, m.turn, strict=True):
            says(text, k, seat)
        assert ("reshuffled" in scene.description) == ON_OFF[reshuffle]
        assert scene.description.endswith(f" {number(m.of_average[-1])}η.")
