from functools import cache

import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting import plots
from benign_underfitting._scenes.scene import GOLD, INK, Band
from benign_underfitting.experiments import repeat
from benign_underfitting.widgets._ingredients import measure
from tests.support.scene_reading import ON_OFF, check, close, grid, says

ETA = 1 / np.sqrt(10)
SWITCHES = {
    "flags": "flags",
    "pick": "pick",
    "kink in the pick": "sharp_pick",
    "kink in the penalty": "sharp_penalty",
    "rare ones": "rare",
    "high dimension": "high",
}


@cache
def without(*off):
    return measure(**{name: name not in off for name in SWITCHES.values()})


def draw(seed, d, delta):
    return 1.0 * (np.random.default_rng(seed).random((15, d)) < delta)


@pytest.mark.parametrize(
    ("off", "d", "delta"),
    [((), 10_000, 0.1), (("rare",), 10_000, 0.5), (("high",), 10, 0.1)],
)
def test_the_intact_loss_is_measured_on_the_literal_instance(off, d, delta):
    def path(sample):
        problem = bu.literal.Underfitting(5, d, sample=sample[:5])
        return list(bu.iterates(problem, ETA))

    def penalties(seed):
        sample = draw(seed, d, delta)
        sizes = np.linalg.norm(sample * path(sample)[-1][:d], axis=1)
        return [*sizes[:5], sizes[5:].mean()]

    m, expected = without(*off), repeat(penalties, 16)
    close(m.training.values, expected.values[:, :5])
    close(m.training_mean, expected.values[:, :5].mean())
    close(m.new.values, expected.values[:, 5])
    sample = draw(0, d, delta)
    columns = sample[:5, [np.argmax(w[:d] + w[d:]) for w in path(sample)[:-1]]]
    earlier = np.less.outer(range(5), range(5))
    close(
        [m.landed, m.on_past, m.on_strays],
        columns * [earlier | True, earlier, ~earlier],
    )


def test_there_is_no_triangle_without_a_sharp_pick():
    assert without().on_past.sum() == 10
    assert not without("pick").landed.any()
    close(without("sharp_pick").landed, np.full((5, 5), 0.1), decimals=1)


@pytest.mark.parametrize(
    "off",
    [["flags"], ["pick"], ["sharp_pick", "sharp_penalty"], ["rare"], ["high"]],
    ids="+".join,
)
def test_each_ingredient_carries_at_least_half_of_the_effect(off):
    intact, altered = (m.training_mean - m.new.mean for m in (without(), without(*off)))
    assert altered < intact / 2


def test_common_ones_alone_bring_the_new_example_up_and_not_the_others_down():
    for name in SWITCHES.values():
        m = without(name)
        assert (m.new.mean > 2 * without().new.mean) == (name == "rare")
        assert (m.training_mean < 0.75 * without().training_mean) == (name != "rare")


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("ingredients"):
        off = [name for label, name in SWITCHES.items() if not ON_OFF[controls[label]]]
        m, (picks, penalties) = without(*off), panels
        if "sharp_pick" in off and "pick" not in off:
            assert picks.legend == ["share on ones"]
            picks.shows("share on ones", opacity=m.landed)
            assert picks["share on ones"].scale == ("0", "1")
            assert "A smoothed pick" in scene.caption
        else:
            picks.shows("one", opacity=m.on_past, color=INK)
            picks.shows("stray one", opacity=m.on_strays, color=GOLD)
            assert ("Nothing is picked" in scene.caption) == ("pick" in off)
        overshoots = "sharp_pick" in off and not {"pick", "sharp_penalty"} & {*off}
        assert ("would fade as n grows" in scene.caption) == overshoots
        curves = [
            ("training example", m.training, plots.EMPIRICAL),
            ("a new example", m.new, plots.POPULATION),
        ]
        bands, level = penalties.all(Band), np.ones(5)
        for band, (name, found, style) in zip(bands, curves, strict=True):
            low, mean, high = (level * v for v in (found.low, found.mean, found.high))
            penalties.shows(name, x=range(1, 6), y=mean, **style)
            check(band, x=range(1, 6), low=low, high=high, color=style["color"])
        for text in (scene.caption, scene.description):
            says(text, m.training_mean, "training", float(m.new.mean), "new")
        says(scene.caption, "95%", 16)
