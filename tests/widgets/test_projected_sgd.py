import numpy as np
import pytest

from benign_underfitting import plots
from benign_underfitting._scenes.parts import VIOLET
from benign_underfitting._scenes.scene import contours
from benign_underfitting.widgets._projected_sgd import SIDE, VILLAGES, measure
from tests.support.scene_reading import grid, says


@pytest.mark.parametrize("seed", [0, 1])
def test_the_smallest_and_largest_steps_do_what_the_chapter_says(seed):
    slow, fast = (
        np.linalg.norm(measure(eta, seed).path - VILLAGES[0], axis=1)
        for eta in (0.01, 1)
    )
    assert slow.min() > 0.5
    assert fast[:4].min() < 0.25
    assert fast[-20:].max() > 1


def test_a_step_is_called_projected_only_if_it_was_cut_short():
    m = measure(1, seed=0)
    lengths = np.linalg.norm(np.diff(m.path, axis=0), axis=1)
    assert m.projected == (lengths < 1 - 1e-9).tolist()
    assert any(m.projected)
    assert not m.projected[0]  # It reaches the edge, and does not cross it.


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("projected_sgd"):
        eta = controls["step size η"]
        m = measure(eta=float(eta), seed=int(controls["seed of the sample"]))
        plane, errors = panels
        for name, points, values, color in [
            ("iterate", m.path, m.path_errors, VIOLET),
            ("average", m.averages, m.average_errors, plots.POPULATION["color"]),
        ]:
            x, y = points.T
            plane.shows(name, x=x, y=y, upto=range(1, 102), color=color)
            errors.grows(name, values, color=color)
        x, y = np.vstack([[np.nan] * 2, m.requests]).T
        plane.shows("request", x=x, y=y)
        plane.shows("village", x=VILLAGES[:, 0], y=VILLAGES[:, 1])
        plane.shows("busiest village", x=0.75, y=0.5)
        levels = contours(SIDE, SIDE, m.landscape, [0.05, 0.15, 0.3, 0.5, 0.7, 0.9])
        plane.shows("equal error", x=levels.x, y=levels.y)
        for t, text in enumerate(scene.caption.values[1:]):
            assert text.startswith(f"Request {t + 1} ")
            assert ("busiest" in text) == m.from_busiest[t]
            assert ("projection" in text) == m.projected[t]
        ends = "iterate", m.path_errors[-1], "average", m.average_errors[-1]
        says(scene.description, 100, eta, *ends)
