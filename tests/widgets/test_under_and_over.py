import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting._scenes.readouts import number
from benign_underfitting._scenes.scene import GOLD, INK
from benign_underfitting.widgets._under_and_over import measure
from tests.support.scene_reading import check_risks, close, grid, says


@pytest.mark.parametrize("scale", [0.35, 1])
def test_the_measurement_is_one_pass_over_each_problem(scale):
    m, step = measure(scale), scale / np.sqrt(24)
    for found, instance in [(m.convex, bu.Underfitting), (m.non_convex, bu.NonConvex)]:
        check_risks(found.risks, instance(24), step, range(24))
        run = bu.sgd(instance(24), step, average="last")
        close(found.final_gap, run.gap)
        close(found.columns, run.output.columns)


def test_doubling_the_step_doubles_one_gap_and_quadruples_the_other():
    runs = [measure(scale) for scale in (0.175, 0.35, 0.7)]
    gaps = np.array([[m.convex.final_gap, m.non_convex.final_gap] for m in runs])
    close(gaps[1:] / gaps[:-1], [[2, 4], [2, 4]])


def test_each_scene_shows_its_measurement():
    triangle = np.triu(np.ones((24, 24)), 1)
    for controls, scene, panels in grid("under_and_over"):
        scale = controls["step size η√n"]
        m = measure(float(scale))
        sides = [
            ("Convex", m.convex, "+1", INK),
            ("Non-convex", m.non_convex, "−1", GOLD),
        ]
        for (data, risks), side in zip((panels[:2], panels[2:]), sides, strict=True):
            title, run, entry, color = side
            assert data.title.startswith(title)
            assert data.legend == [entry]
            data.shows(entry, opacity=triangle, upto=range(25), color=color)
            risks.shows_risks(run.risks)
        close([m.convex.columns, m.non_convex.columns], [triangle, -triangle])
        *moves, verdict = scene.caption.values[1:]
        for t, text in zip(range(1, 24), moves, strict=True):
            says(text, t, 24)
        under, over = m.convex.final_gap, f"+{number(m.non_convex.final_gap)}"
        says(verdict, under, "convex", over, "non-convex")
        says(scene.description, scale, verdict)
