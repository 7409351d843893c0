import numpy as np
import pytest

from benign_underfitting import plots
from benign_underfitting.widgets._two_runs import measure
from tests.support.scene_reading import grid, says

ETA, T = 0.125, 64
LAYOUTS = {"designed spiral": "spiral", "designed zigzag": "zigzag", "random": "random"}


@pytest.mark.parametrize("layout", ["spiral", "zigzag"])
def test_two_runs_meet_the_bound_with_a_kink_and_stay_close_without(layout):
    m = measure(layout, width=1)
    assert np.all(
        (0.98 * m.bound <= m.sharp.distances) & (m.sharp.distances <= m.bound)
    )
    assert m.smooth.distances.max() == pytest.approx(2 * ETA)


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("two_runs"):
        width = controls["Huber width / η"]
        m = measure(LAYOUTS[controls["valleys"]], float(width))
        *planes, apart = panels
        pairs = {"With the kink": m.sharp, "With the Huber function": m.smooth}
        assert [plane.title for plane in planes] == list(pairs)
        for plane, pair in zip(planes, pairs.values(), strict=True):
            for name, (x, y) in {"S": pair.first.T, "S′": pair.second.T}.items():
                plane.shows(f"run on {name}", 4, x=x, y=y, upto=range(1, 66))
            domain = plane["domain"]
            assert np.hypot(domain.x, domain.y) == pytest.approx(1)
        apart.grows("with the kink", m.sharp.distances)
        apart.grows("Huber", m.smooth.distances)
        apart.shows("bound 2η√t", x=range(65), y=m.bound, **plots.THEORY)
        for t in range(2, T + 1):
            says(scene.caption.values[t], t, "both")
        sharp, smooth = m.sharp.distances[-1], m.smooth.distances[-1]
        says(scene.description, T, ETA, "kink", sharp, "Huber", width, smooth)
