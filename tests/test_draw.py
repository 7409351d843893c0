"""Quick pictures: what they hold, what they refuse, and where they are shown."""

import builtins

import matplotlib.pyplot as plt
import numpy as np
import pytest

from benign_underfitting import draw, plots
from benign_underfitting._scenes.packing import plain
from benign_underfitting.experiments import repeat
from tests.support.scene_reading import check, panels


@pytest.fixture
def shown(monkeypatch):
    widgets = []
    monkeypatch.setattr(builtins, "display", widgets.append, raising=False)
    return widgets


def panel_of(widget):
    (panel,) = panels(widget._opening())
    return panel


def test_curves_keep_their_values_and_take_the_books_styles_once(shown):
    lines = {"Training error": [3, 1], "test": [2, 0], "test again": [1, 1]}
    draw.curves([1, 10], lines, log="x")
    panel = panel_of(*shown)
    panel.shows("Training error", x=[1, 10], y=[3, 1], **plots.EMPIRICAL)
    panel.shows("test", y=[2, 0], **plots.POPULATION)
    assert len({mark.color for mark in panel.marks}) == 3
    assert (panel.x.log, panel.y.log, panel.y.start, panel.y.end) == (True, False, 0, 3)


def test_only_a_whole_word_asks_for_a_style(shown):
    names = ["constraint", "fastest", "boundary", "trainLoss", "test_error"]
    draw.curves([1], dict.fromkeys(names, (1,)))
    *others, train, test = (mark.color for mark in panel_of(*shown).marks)
    assert (train, test) == (plots.EMPIRICAL["color"], plots.POPULATION["color"])
    assert not {train, test, plots.THEORY["color"]} & set(others)


def test_a_sweep_is_drawn_along_its_settings(shown):
    draw.curves([1, 2], repeat(lambda seed: {2: {"a": 20}, 1: {"a": 10}}, 2))
    check(panel_of(*shown)["a"], y=[10, 20])


def test_an_estimate_has_its_interval_even_where_that_leaves_a_log_axis(shown):
    estimate = repeat(lambda seed: {"error": [10 + seed, 0.1 + seed**4]}, seeds=3)
    draw.curves([1, 2], estimate, log="y")
    band, line = panel_of(*shown).marks
    check(line, y=estimate.mean["error"])
    check(band, high=estimate.high["error"])
    assert band.low[0] == estimate.low["error"][0]
    assert estimate.low["error"][1] < 0 < band.low[1] < panel_of(*shown).y.start


@pytest.mark.parametrize("log", ["", "y"])
@pytest.mark.parametrize(
    "y", [[5, 5], [1e-15, 3e-15], [0.3, 0.31], [1e9, 1e9 + 7], [2]]
)
def test_any_range_has_an_axis_with_distinct_ticks_and_all_its_digits(shown, y, log):
    draw.curves(range(len(y)), {"y": y}, log=log)
    axis = panel_of(*shown).y
    assert axis.start <= min(y) <= max(y) <= axis.end
    assert len(set(axis.ticks.values())) == len(axis.ticks) >= 2
    sent = plain(shown[0]._opening(), 1, shown[0]._opening().digits)
    assert sent["columns"][0][0]["marks"][0]["y"] == y


def test_a_matrix_is_scaled_by_its_largest_entry_and_parted_by_sign(shown):
    draw.matrix([[0, 2], [-4, 1]])
    panel = panel_of(*shown)
    panel.shows("positive", opacity=[[0, 0.5], [0, 0.25]])
    panel.shows("negative", opacity=[[0, 0], [1, 0]])
    assert panel["negative"].scale == ("0", "-4")
    draw.matrix(np.zeros((1, 3), bool))
    assert len(panel_of(shown[1]).marks) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: draw.curves([1, 2], [1, 2]), "name each curve"),
        (lambda: draw.curves([1, 2], {"a": [1]}), "1 values, and x 2"),
        (lambda: draw.curves([1, 2], {"a": [1, np.nan]}), "NaN"),
        (lambda: draw.curves([1, 2], {"a": None}), "real numbers, got None"),
        (lambda: draw.curves([0, 2], {"a": [1, 2]}, log="x"), "x holds 0, but"),
        (lambda: draw.curves([1, 2], {"a": [1, 2]}, log=True), "log must be"),
        (lambda: draw.curves(range(10**9), {"a": []}), "a picture holds 40,000"),
        (lambda: draw.matrix(np.zeros((201, 200))), "40,200 values"),
        (lambda: draw.matrix([[1], [1, 2]]), "rows differ"),
        (lambda: draw.matrix([1, 2]), "a matrix"),
        (lambda: draw.matrix([[1j]]), "real numbers"),
    ],
)
def test_a_mistake_is_named(shown, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
    assert not shown


def test_a_script_shows_a_window_and_reads_no_name_as_tex(monkeypatch):
    seen = []
    monkeypatch.delattr(builtins, "display", raising=False)
    monkeypatch.setattr(plt, "show", lambda: seen.append(plt.gcf()))
    draw.curves([1, 2], {"$\\nonsense$": [3, 4]}, xlabel="$^$")
    (figure,) = seen
    figure.canvas.draw()
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[1, 3], [2, 4]]
    assert not plt.fignum_exists(figure.number)
