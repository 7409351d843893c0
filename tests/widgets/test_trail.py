import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting.widgets._trail import SMOOTHNESS, N, measure
from tests.support.scene_reading import check_risks, close, grid, says


@pytest.mark.parametrize(("product", "k"), [(3.5, 4), (4, 4), (5, 3), (3, 2)])
def test_the_bars_are_the_literal_iterates_coordinates(product, k):
    m, eta, t = measure(product, k), product / SMOOTHNESS, 6
    check_risks(m.risks, bu.Trail(N, SMOOTHNESS, threshold=k), eta, range(N))
    literal = bu.literal.Trail(t, SMOOTHNESS, threshold=k)
    w = bu.sgd(literal, eta, average="last").output
    x, y = literal.head(w) / eta, literal.trail(w) / eta
    latest = [max(V, default=-1) + 1 for V in literal.sets]
    close(m.head[t], np.sqrt(np.bincount(latest, x**2, N + 1)))
    close(m.pieces[t], np.sqrt(np.bincount([z for _, z in literal.edges], y**2, N)))
    close([m.head_length[t], m.trail_length[t]], [np.linalg.norm(v) for v in (x, y)])


def test_each_scene_shows_its_measurement_and_tells_what_happened():
    for controls, scene, panels in grid("trail"):
        product, k = controls["step size ηβ"], controls["threshold k"]
        m = measure(float(product), int(k))
        head, pieces, risks = panels
        head.shows("head", 3, x=range(N + 1), y=m.head)
        pieces.shows("trail", 3, x=range(1, N + 1), y=m.pieces)
        risks.shows_risks(m.risks)
        ends = m.risks.empirical[-1], m.risks.population[-1]
        says(scene.description, product, k, *ends)
        for t, caption in enumerate(scene.caption.values):
            says(caption, m.head_length[t], m.trail_length[t])
        dies = m.head_length[-1] < m.head_length[0] / 2
        assert ("dies away" in scene.description) == dies
        assert ("nothing behind" in scene.description) == (not m.pieces.any())
        grows = np.ptp(m.pieces[-1]) < 1e-9 < m.pieces[-1, 0]
        assert ("equal piece" in scene.description) == grows
