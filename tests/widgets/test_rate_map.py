import numpy as np
import pytest

from benign_underfitting.widgets._rate_map import measure
from tests.support.scene_reading import close, grid, says

SIZES = [4, 16, 64, 256, 1024, 4096]


def table(shuffle, n, k):
    """Chapter 9's table: the lower and the upper bound, as powers of n and K."""
    powers = {
        ("multi", True): [(1, 3), (1, 2)],
        ("multi", False): [(2, 2), (1, 2)],
        ("single", True): [(1, 2), (1, 1)],
        ("single", False): [(1, 2), (0, 2)],
    }
    return [n ** (-a / 4) * k ** (-b / 4) for a, b in powers[shuffle, k <= n]]


@pytest.mark.parametrize("shuffle", ["multi", "single"])
@pytest.mark.parametrize(("n", "epochs"), [(256, 16), (16, 4096)])
def test_the_measurement_is_the_chapters_table(shuffle, n, epochs):
    m = measure(shuffle, n, epochs)
    close([m.here.lower, m.here.upper], table(shuffle, n, epochs))
    close(m.here.ratio, min(n, epochs) ** 0.25)
    close(m.here.replacement, 1 / np.sqrt(n * epochs))
    curves = np.transpose([table(shuffle, n, k) for k in SIZES])
    close([m.by_epochs.lower, m.by_epochs.upper], curves)
    close(m.by_epochs.replacement, 1 / np.sqrt(np.multiply(n, SIZES)))
    close(16**m.shades, np.minimum.outer(SIZES, SIZES) ** 0.25)


@pytest.mark.parametrize("n", SIZES)
def test_the_exact_rate_is_the_best_balance_of_damage_and_slowness(n):
    # Chapter 13's error is η·damage + 1/(ηnK), whose least value has this order.
    k = np.array(SIZES)
    damages = {
        "multi": np.maximum(1, np.sqrt(n / k)),
        "single": np.minimum(np.sqrt(n * k), n),
    }
    for shuffle, damage in damages.items():
        close(measure(shuffle, n, 4).by_epochs.exact, np.sqrt(damage / (n * k)))


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("rate_map"):
        order = controls["order"]
        n, epochs = int(controls["losses n"]), int(controls["epochs K"])
        m, (heat, curves) = measure(order.split("-")[0], n, epochs), panels
        assert [heat.x.label, heat.y.label] == ["losses n", "epochs K"]
        assert curves.x.label == "epochs K"
        edges = [2, *np.multiply(2, SIZES)]
        heat.shows("upper / lower", x=edges, y=edges, opacity=m.shades)
        assert heat["upper / lower"].scale == ("1", "16")
        heat.shows("K = n", x=[2, 8192], y=[2, 8192])
        heat.shows("chosen n and K", x=n, y=epochs)
        along = m.by_epochs
        curves.shows("lower bound", x=SIZES, y=along.lower)
        curves.shows("upper bound", x=SIZES, y=along.upper)
        curves.shows("with replacement", x=SIZES, y=along.replacement)
        curves.shows("gap", x=SIZES, low=along.lower, high=along.upper)
        curves.shows("exact rate", x=SIZES, y=along.exact)
        curves.shows("chosen K", x=epochs)
        bounds = m.here.lower, m.here.upper, f"{m.here.ratio:.1f}"
        rates = m.here.exact, "replacement", m.here.replacement
        for text in (scene.caption, scene.description):
            says(text, f"n = {n}", f"K = {epochs}", order, *bounds, *rates)
