import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting._scenes.scene import GOLD, INK, Bars, Box
from benign_underfitting.widgets._watch_run import measure
from tests.support.scene_reading import (
    check_risks,
    close,
    grid,
    picked_slots,
    says,
)

N = 24
PAPER_DELTA = 1 / (4 * N**2)
SETTINGS = [(0.7, PAPER_DELTA), (1.5, 0.1), (3, 0.3)]


@pytest.mark.parametrize(("scale", "delta"), SETTINGS)
def test_the_measurement_is_one_pass(scale, delta):
    m, eta = measure(scale, delta), scale / np.sqrt(N)
    problem = bu.Underfitting(N, delta=delta)
    check_risks(m.risks, problem, eta, range(N))
    path = list(bu.iterates(problem, eta))
    close(m.x * eta, [w.x for w in path])
    assert [(s.example, s.slot) for s in m.steps] == list(enumerate(picked_slots(path)))
    ones = path[-1].columns * (path[-1].y != 0)
    earlier = np.less.outer(range(N), range(N))
    close([m.forced, m.strays], [ones * earlier, ones * ~earlier])


def test_the_opening_run_is_the_triangle_with_its_closed_form():
    m = measure(0.7, PAPER_DELTA)
    close(m.forced, np.triu(np.ones((N, N)), 1))
    assert not m.strays.any()
    close(m.risks.empirical[-1], 0.7 / np.sqrt(N) * np.sqrt(np.arange(N)).mean())


def test_the_matrix_and_the_events_account_for_every_step():
    """Redo each step from its row and its column alone."""
    events = []
    for scale, delta in SETTINGS:
        m, eta = measure(scale, delta), scale / np.sqrt(N)
        x, y = np.zeros((2, N))
        for step, shown in zip(m.steps, m.x[1:], strict=True):
            push = (m.forced | m.strays)[step.example] * x
            if push.any():
                x = x - eta * push / np.linalg.norm(push)
            x[step.slot] -= eta
            y[step.slot] -= eta
            length = np.linalg.norm([x, y])
            x, y = x / max(1, length), y / max(1, length)
            close(shown * eta, x, decimals=9)
            assert (step.pushed_back, step.projected) == (push.any(), length > 1)
            events.append([step.pushed_back, step.projected, step.slot < step.example])
    assert np.any(events, axis=0).all()


def edges(indices):
    return [(np.nan, np.nan), *((i + 0.5, i + 1.5) for i in indices)]


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("watch_run"):
        scale, text = controls["step size η√n"], controls["chance of a one δ"]
        delta = PAPER_DELTA if text == "1/(4n²)" else float(text)
        m, (data, iterate, risks) = measure(float(scale), delta), panels
        risks.shows_risks(m.risks)
        frames, picks = range(N + 1), edges(step.slot for step in m.steps)
        data.shows("one", opacity=m.forced, upto=frames, color=INK)
        data.shows("stray one", opacity=m.strays, upto=frames, color=GOLD)
        data.shows("example", y=edges(range(N)))
        data.shows("pick", x=picks)
        iterate.shows(Box, x=picks)
        iterate.shows(Bars, 3, x=range(1, N + 1), y=m.x)
        for step, text in zip(m.steps, scene.caption.values[1:], strict=True):
            t, again = step.example, step.slot != step.example
            assert (f"coordinate {step.slot + 1} again" in text) == again
            assert (f"all {t} earlier examples" in text) == (t > 1 and not again)
            assert (f"stray one in example {t + 1} " in text) == step.pushed_back
            assert ("Projection" in text) == step.projected
        ends = "empirical", m.risks.empirical[-1], "population", m.risks.population[-1]
        says(scene.description, scale, f"{delta:.2g}", *ends)
