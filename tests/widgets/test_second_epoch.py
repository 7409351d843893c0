import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting.widgets._second_epoch import measure
from tests.support.scene_reading import (
    check,
    check_risks,
    close,
    grid,
    picked_slots,
    says,
)

ORDERS = {
    "epochs": bu.multi_shuffle(24, 5, seed=0),
    "with replacement": bu.with_replacement(24, 120, seed=0),
    "full batch": np.array([range(24)] * 120),
}


@pytest.mark.parametrize("scale", [0.25, 0.5])
@pytest.mark.parametrize("name", ORDERS)
def test_the_measurement_is_a_run_on_the_mirror(name, scale):
    m, order, step = measure(name, scale), ORDERS[name], scale / np.sqrt(24)
    check_risks(m.risks, bu.Mirror(24), step, order)
    first_use = np.array([np.argwhere(order == i)[0, 0] for i in range(24)])
    assert m.unseen == [(first_use >= t).sum() for t in range(121)]
    assert m.all_seen_at == first_use.max() + 1
    path = list(bu.iterates(bu.Mirror(24), step, order=order))
    rows = path[-1].columns[np.argsort(first_use, kind="stable")]
    for t, slot in enumerate(picked_slots(path)):
        again = slot < t
        assert m.picked_again[t] == again
        close(m.old_ones[:, t], rows[:, slot] * again)
        close(m.new_ones[:, t], rows[:, slot] * (not again))
        assert not m.new_ones[: 24 - m.unseen[t], t].any()  # As each caption says.


def test_the_gap_opens_in_the_second_epoch():
    risks, step = measure("epochs", 0.5).risks, 0.5 / np.sqrt(24)
    assert (risks.population - risks.empirical)[:25].max() < step
    # 24 picks that nothing pushes back.
    assert risks.population[48] >= step * np.sqrt(24) / 2
    assert risks.empirical[48] < step


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("second_epoch"):
        m = measure(controls["order"], float(controls["step size η√n"]))
        data, risks = panels
        risks.shows_risks(m.risks)
        risks.shows("every example seen", x=m.all_seen_at)
        frames, seen = np.arange(121), 24.5 - np.array(m.unseen)
        data.shows("one", x=frames, opacity=m.new_ones, upto=frames)
        if m.old_ones.any() or "one, in a column picked again" in data.legend:
            old = data["one, in a column picked again"]
            check(old, x=frames, opacity=m.old_ones, upto=frames)
        band = [(edge, 24.5) if edge < 24.5 else (np.nan,) * 2 for edge in seen]
        data.shows("still unseen", y=band)
        x = [end for t in range(120) for end in (t, t + 1)]
        data.shows("seen so far", x=x, y=seen[:-1].repeat(2), upto=2 * frames)
        for t, text in enumerate(scene.caption.values):
            assert text.startswith(f"{m.unseen[t] or 'Every'} example")
            assert ("again" in text) == (t > 0 and m.picked_again[t - 1])
        ends = "empirical", m.risks.empirical[-1], "population", m.risks.population[-1]
        says(scene.description, 120, 24, m.all_seen_at, *ends)
