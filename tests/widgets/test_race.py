import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting._scenes.parts import VIOLET
from benign_underfitting._scenes.scene import GOLD, INK
from benign_underfitting.widgets._race import measure
from tests.support.scene_reading import check_risks, close, grid, says

INSTANCES = {"Theorem 1's": bu.Underfitting, "the mirror": bu.Mirror}
ETA = 1 / 8


@pytest.mark.parametrize(("instance", "seed"), [(bu.Underfitting, 2), (bu.Mirror, 1)])
def test_the_lanes_are_two_orders_on_one_problem(instance, seed):
    m, problem = measure(instance, seed), instance(32, seed=0)
    draws = bu.with_replacement(32, 32, seed=seed)
    close(m.draws, draws)
    assert m.first_seen == {
        t: np.argmax(draws == draws[t]) for t in range(32) if draws[t] in draws[:t]
    }
    for lane, order in [(m.one_pass, range(32)), (m.replacement, draws)]:
        check_risks(lane.risks, problem, ETA, order)
        x = np.array([w.x for w in bu.iterates(problem, ETA, order=order)]) / ETA
        close([lane.below, lane.above], [x * (x < 0), x * (x > 0)])
        # No step of these runs is projected, so an old entry moves only if pushed.
        moved = ~np.isclose(x[1:], x[:-1], rtol=1e-9, atol=0)
        close(lane.pushed_from, [np.zeros(32), *(moved * x[:-1])])


def test_on_the_mirror_positive_entries_are_pushed_back_too():
    assert (measure(bu.Mirror, 0).one_pass.pushed_from > 0).any()


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_on_theorem_1s_instance_exactly_the_repeats_push_back(seed):
    m = measure(bu.Underfitting, seed)
    assert not m.one_pass.pushed_from.any()
    pushed = m.replacement.pushed_from[1:].any(axis=1)
    # A repeat of the very last example meets no coordinate picked since.
    assert pushed.tolist() == [
        m.draws[t] in m.draws[: max(t - 1, 0)] for t in range(32)
    ]


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("race"):
        m = measure(INSTANCES[controls["instance"]], int(controls["seed of the draws"]))
        lanes = {"One pass": m.one_pass, "With replacement": m.replacement}
        assert [bars.title for bars in panels[::2]] == list(lanes)
        for bars, risks in (panels[:2], panels[2:]):
            lane = lanes[bars.title]
            risks.shows_risks(lane.risks)
            for name, y, color in [
                ("just pushed back", lane.pushed_from, GOLD),
                ("x", lane.below, INK),
                ("x, past 0", lane.above, VIOLET),
            ]:
                if y.any() or name in bars.legend:
                    bars.shows(name, 2, x=range(1, 33), y=y, color=color)
        for t, text in enumerate(scene.caption.values[1:]):
            if t in m.first_seen:
                says(text, m.draws[t] + 1, "again", m.first_seen[t] + 1)
            else:
                says(text, "new")
        without, replaced = (lane.risks.empirical[-1] for lane in lanes.values())
        ends = "empirical", without, "replacement", len(m.first_seen), "empirical"
        says(scene.description, 32, *ends, replaced)
