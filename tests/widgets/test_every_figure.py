"""What holds of every widget, at every setting and in every frame."""

import re

import numpy as np
import pytest

from benign_underfitting import widgets
from benign_underfitting._scenes.scene import FAINT, Band, Bars, Dot, Line
from tests.support.scene_reading import every, grid, panels

pytestmark = pytest.mark.parametrize("name", widgets.__all__)


def scenes(name):
    return [scene for _, scene, _ in grid(name)]


def test_axes_are_labelled_and_no_control_rescales_the_heights(name):
    shown = scenes(name)[name == "guess" :]  # Its question hides the answer's scale.
    for same_place in zip(*map(panels, shown), strict=True):
        assert all(panel.x.label and panel.y.label for panel in same_place)
        assert len({(panel.y.start, panel.y.end) for panel in same_place}) == 1


def test_no_data_are_out_of_sight(name):
    for scene in scenes(name):
        for panel in panels(scene):
            low, high = sorted([panel.y.start, panel.y.end])
            for mark in panel.marks:
                if isinstance(mark, Line | Bars | Dot):
                    y = np.array(every(mark.y), dtype=float)
                elif isinstance(mark, Band):
                    y = np.array([mark.low, mark.high])
                else:
                    continue
                assert low - 1e-9 <= np.nanmin(y), scene.description
                assert np.nanmax(y) <= high + 1e-9, scene.description


def test_every_mark_has_a_key_in_a_legend(name):
    """Its own, one of its colour in its panel, or one just like it in another."""
    for scene in scenes(name):
        marks = [mark for panel in panels(scene) for mark in panel.marks]
        keys = {(type(mark), mark.color) for mark in marks if mark.label}
        for panel in panels(scene):
            if len([mark for mark in panel.marks if isinstance(mark, Bars)]) == 1:
                keys.add((Bars, Bars.color))  # The axis names a lone set of bars.
            colors = {FAINT, *(mark.color for mark in panel.marks if mark.label)}
            for mark in panel.marks:
                assert mark.color in colors or (type(mark), mark.color) in keys


def test_no_number_is_rounded_to_zero_or_has_a_hyphen_for_its_sign(name):
    for scene in scenes(name):
        texts = [scene.description, scene.caption]
        for panel in panels(scene):
            texts += [panel.title, *(mark.label for mark in panel.marks)]
        words = " ".join(np.hstack([every(text) for text in texts]))
        assert not re.findall(r"\b0\.0+(?!\d)|[−+]0(?!\.\d)|-\d", words)
