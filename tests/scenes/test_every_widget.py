"""Each widget's output, and its one full exercise. Other hosts give it one move."""

import base64
import io
import itertools

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import imread
from playwright.sync_api import expect

from benign_underfitting._scenes.still import figure, style
from tests.support.driving import CROWDED_LABELS, OUT_OF_SIGHT, PHONE, exercise_widget
from tests.support.gallery import WIDGETS, markup_of, output_of, widget_of

pytestmark = pytest.mark.parametrize("name", WIDGETS)


def test_the_output_is_an_ipywidget_a_page_a_picture_and_one_stable_line(name):
    bundle = output_of(name)
    view = "application/vnd.jupyter.widget-view+json"
    assert set(bundle) == {view, "text/plain", "text/html", "image/png"}
    assert bundle["text/plain"] == repr(WIDGETS[name]())
    assert "\n" not in bundle["text/plain"]
    assert imread(io.BytesIO(base64.b64decode(bundle["image/png"]))).std() > 0.05
    assert len(bundle["text/html"].encode()) < 400_000


def test_no_text_of_a_still_collides_or_is_cut_off(name):
    with style():
        fig = figure(widget_of(name)._opening())
        FigureCanvasAgg(fig).draw()
        texts = list(fig.texts)
        for ax in fig.axes:
            texts += [ax._left_title, ax.xaxis.label, ax.yaxis.label]
            texts += [*ax.get_xticklabels(), *ax.get_yticklabels()]
            texts += ax.get_legend().get_texts() if ax.get_legend() else []
        boxes = [(t.get_text(), t.get_window_extent()) for t in texts if t.get_text()]
    pairs = itertools.combinations(boxes, 2)
    assert [(a, b) for (a, one), (b, other) in pairs if one.overlaps(other)] == []
    assert [a for a, box in boxes if fig.bbox.count_contains(box.corners()) < 4] == []


def test_every_control_changes_the_picture_which_has_a_description(show, name):
    widget, (page, root) = widget_of(name), show(markup_of(name))
    role, kind = ("group", "bu-board") if name == "contest" else ("img", "bu-picture")
    image = root.get_by_role(role, name=widget._opening().description, exact=True)
    expect(image).to_be_visible()
    expect(image).to_contain_class(kind)
    moved = exercise_widget(page, root)
    assert moved == len(widget._controls) + (widget._opening().frames > 1)


def test_without_scripts_the_still_has_that_description(show, name):
    _, root = show(markup_of(name), java_script_enabled=False)
    description = widget_of(name)._opening().description
    expect(root.get_by_role("img", name=description, exact=True)).to_be_visible()


@pytest.mark.parametrize("width", [720, 359])  # The column of a desk and of a phone.
def test_no_label_collides_or_is_cut_off_at_any_setting(show, name, width):
    _, root = show(markup_of(name), width=width)
    assert root.evaluate(CROWDED_LABELS) == []


def test_on_a_phone_it_fits_keeps_its_text_and_has_its_controls_in_sight(show, name):
    gap = '<div style="height: 100vh"></div>'
    page, root = show(gap + markup_of(name) + gap, has_touch=True)
    label = root.locator(".bu-plot text, .bu-head").first
    wide = label.bounding_box()["height"]
    page.set_viewport_size(PHONE)
    page.wait_for_function(
        "[...document.querySelectorAll('.bu-widget *')]"
        ".every(e => e.closest('.bu-mark') || e.getBoundingClientRect().right <= 375)"
    )
    assert label.bounding_box()["height"] == pytest.approx(wide, abs=1)
    assert root.evaluate(OUT_OF_SIGHT) == []
