import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting._scenes.scene import Dot
from benign_underfitting.widgets._coins import CHANCES, measure
from tests.support.scene_reading import close, grid


@pytest.mark.parametrize("delta", [0.1, 0.5])
def test_the_best_column_is_the_first_best_of_the_packages_sample(delta):
    sample = bu.literal.Underfitting(16, 10**6, delta=delta, seed=0).sample
    for d in (10, 1000, 10**6):
        m = measure(d, delta)
        k = max(k for k in range(7) if sample[:k, :d].all(axis=0).any())
        assert (m.streaks[-1], m.best) == (k, sample[:k, :d].all(axis=0).argmax())
        assert m.first <= m.best < m.first + m.window.shape[1] <= d
        close(m.window, sample[:, m.first : m.first + min(d, 20)])
        assert m.new_ones == sample[6:, m.best].sum()


def test_the_slider_reaches_a_full_column_and_fair_coins_reach_it_sooner():
    rare, fair = measure(10**6, 0.1), measure(10**6, 0.5)
    assert rare.streaks.index(6) == 5 > fair.streaks.index(6) + 2
    assert rare.new_ones <= 1 < 4 <= fair.new_ones
    close(rare.expected, [1, 2, 3, 4, 5, 6])


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("coins"):
        d = int(controls["columns"].replace(",", ""))
        m = measure(d, CHANCES[controls["chance of a 1"]])
        bits, record = panels
        close(np.delete(bits["1"].opacity, 6, axis=0), m.window)
        bits.shows("best", x=np.array([0, 1]) + m.best - m.first)
        record.shows("found", x=m.widths, y=m.streaks)
        record.shows("expected, roughly", y=m.expected)
        record.shows(Dot, x=d, y=m.streaks[-1])
        assert f"{d:,} columns is number {m.best + 1:,}." in scene.caption
        assert f"{m.streaks[-1]} training" in scene.caption
        assert f"{m.new_ones or 'none'} of the 10" in scene.caption
