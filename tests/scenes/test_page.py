"""What the engine does for any widget, on a page opened from a file."""

import io

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from benign_underfitting._scenes.controls import switch
from benign_underfitting._scenes.scene import Axis, Cells, Dot, Panel, Scene, at_frame
from benign_underfitting._scenes.widget import Widget
from tests.support.driving import exercise_widget, picture
from tests.support.gallery import gallery, markup, markup_of, scene
from tests.support.pixels import contrast


def test_a_dead_control_is_caught(show):
    dead = Widget("", lambda on: scene(1.0, 1, True), on=switch("idle", False))
    with pytest.raises(AssertionError, match="idle did not change the picture"):
        exercise_widget(*show(markup(dead)), timeout=200)


def test_the_controls_select_the_scene_of_their_values(show):
    _, root = show(markup_of("gallery"))
    root.get_by_role("slider", name="rate").fill("2")
    root.get_by_role("combobox").select_option("right")
    root.get_by_role("switch").uncheck()
    _, wanted = show(markup(Widget("", lambda: scene(2.0, -1, False))))
    assert picture(root) == picture(wanted)


def test_a_point_is_drawn_at_its_value_on_log_axes(show):
    _, root = show(markup_of("gallery"))
    root.get_by_role("slider", name="rate").fill("1")
    root.get_by_role("slider", name="step").fill("9")  # The point (10, 1/10).
    plot = root.locator(".bu-plot").nth(2)

    def centre(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    x, y = centre(plot.locator(".bu-mark").last)
    assert x == pytest.approx(centre(plot.get_by_text("10", exact=True))[0], abs=1)
    assert y == pytest.approx(centre(plot.get_by_text("10⁻¹"))[1], abs=2)


@pytest.mark.parametrize(("upto", "cells"), [(0, 0), (2, 3), (None, 5)])
def test_a_table_shows_only_the_columns_reached(show, upto, cells):
    side = Axis("", 0, 3)
    table = Cells(range(4), range(3), [[1, 1, 1], [0, 1, 1]], upto=upto)
    widget = Widget("", lambda: Scene("", [[Panel("", side, side, [table])]]))
    _, root = show(markup(widget))
    expect(root.locator(".bu-plot .bu-mark rect")).to_have_count(cells)


@pytest.mark.parametrize("name", ["guess", "contest"])
def test_a_page_that_the_browser_saved_has_one_copy_of_its_widget(show, name):
    page, root = show(markup_of(name))
    _, saved = show(page.content())
    assert saved.inner_text() == root.inner_text()


def test_the_first_widget_fits_a_first_screen(show):
    _, root = show(markup_of("old_and_new"))
    assert root.bounding_box()["height"] < 430


@pytest.mark.parametrize(
    "dark", ['data-theme="dark"', 'data-jp-theme-light="false"', 'theme="dark"']
)
def test_a_dark_theme_lightens_text_and_marks_but_not_on_paper(show, dark):
    page, root = show(f"<html {dark}>{markup_of('gallery')}")
    red = "(e, ink) => Number(getComputedStyle(e)[ink].match(/\\d+/)[0])"
    parts = [
        (root.locator("text").first, "fill"),
        (root.locator(".bu-plot .bu-mark").nth(1), "fill"),
        (root.locator(".bu-caption"), "color"),
    ]
    assert all(part.evaluate(red, ink) > 150 for part, ink in parts)
    page.emulate_media(media="print")
    assert all(part.evaluate(red, ink) < 100 for part, ink in parts)
    expect(root).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("color", ["white", "black", "grey", "gold"])
def test_a_dot_stands_out_on_a_ground_of_its_own_colour(show, theme, color):
    side = Axis("", 0, 1)
    marks = [Cells([0, 1], [0, 1], [[1]], color=color), Dot(0.5, 0.5, color=color)]
    widget = Widget("", lambda: Scene("", [[Panel("", side, side, marks)]]))
    _, root = show(f'<html data-theme="{theme}">{markup(widget)}')
    pixels = imread(io.BytesIO(root.locator(".bu-mark").last.screenshot()))
    luminance = pixels[..., :3] ** 2.2 @ [0.213, 0.715, 0.072]
    assert (luminance.max() + 0.05) / (luminance.min() + 0.05) > 4.5  # WCAG's contrast.


@pytest.mark.parametrize(("theme", "paper"), [("light", 255), ("dark", 24)])
def test_the_rate_maps_marker_stands_out_from_the_page(show, theme, paper):
    _, root = show(f'<html data-theme="{theme}">{markup_of("rate_map")}')
    key = root.get_by_text("chosen n and K").locator("path").last
    fill = key.evaluate("key => getComputedStyle(key).fill")
    assert contrast(fill, f"rgb{(paper,) * 3}") > 7  # WCAG's enhanced contrast.


def test_gold_is_as_bright_in_the_dark_theme(show):
    side = Axis("", 0, 1)
    panel = Panel("", side, side, [Dot(0.5, 0.5, color="#d9a521")])
    widget = Widget("", lambda: Scene("", [[panel]]))
    _, root = show(f'<html data-theme="dark">{markup(widget)}')
    expect(root.locator(".bu-mark")).to_have_css("fill", "rgb(217, 165, 33)")


def test_the_first_play_shows_the_whole_run(show):
    page, root = show(markup_of("watch_run"), stop_clock=True)
    scrubber = root.locator(".bu-player input")
    root.get_by_role("slider").first.press("ArrowRight")
    expect(scrubber).not_to_have_value("0")
    root.get_by_role("button", name="Play").click()
    expect(scrubber).to_have_value("0")
    page.clock.run_for(60_000)
    expect(scrubber).to_have_value(scrubber.get_attribute("max"))


def test_the_player_steps_and_restarts_under_a_finger(show):
    _, root = show(markup_of("gallery"), width=375, has_touch=True, stop_clock=True)
    for name, frame in [
        ("Step forward", 13),
        ("Step back", 12),
        ("Play", 13),
        ("Step back", 12),  # It pauses too, or there would be no Play to tap next.
        ("Play", 13),
        ("Restart", 0),
        ("Pause", 0),
        ("Step back", 0),
    ]:
        button = root.get_by_role("button", name=name)
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44
        button.tap(force=True)
        expect(root.locator(".bu-caption")).to_have_text(f"spiral {frame + 1}")


def test_tab_stops_only_at_what_acts(show):
    page, root = show(f"<button>before</button>{markup_of('gallery')}<a href=#>end</a>")
    name = "e => e.ariaLabel ?? (e.labels?.[0].firstChild ?? e).textContent"

    def stops():
        page.get_by_text("before", exact=True).focus()
        for _ in range(20):
            page.keyboard.press("Tab")
            if (stop := page.locator(":focus").evaluate(name)) == "end":
                return
            yield stop

    player = ["Restart", "Step back", "Play", "Step forward", "step"]
    assert list(stops()) == ["rate", "turn", "", *player]
    root.get_by_role("button", name="Restart").press("Enter")
    assert list(stops())[3:] == player[2:]


def state(root):
    values = "all => all.map(c => c.type === 'checkbox' ? c.checked : c.value)"
    controls = root.locator("input, select").evaluate_all(values)
    return controls, root.inner_text(), picture(root)


# An in-page link and reveal.js each leave the history without a state.
DETOURS = {
    "none": lambda page: None,
    "a link within the page": lambda page: page.get_by_text("down").click(),
    "a new slide": lambda page: page.evaluate("history.replaceState(null, '', '#/2')"),
}


@pytest.mark.parametrize("detour", DETOURS)
def test_back_and_reload_find_each_widget_as_it_was_left(show, tmp_path, detour):
    (tmp_path / "next.html").write_text("<p>Elsewhere")
    links = '<a href="#end">down</a> <a id="end" href="next.html">onwards</a>'
    page, roots = show(links + markup_of("gallery") * 2)
    moved, untouched = roots.all()
    moved.get_by_role("slider", name="rate").press("End")
    moved.get_by_role("combobox").select_option("right")
    moved.get_by_role("switch").uncheck()
    moved.get_by_role("slider", name="step").press("ArrowLeft")
    left = state(moved), state(untouched)
    DETOURS[detour](page)
    page.get_by_text("onwards").click()
    page.get_by_text("Elsewhere").wait_for()
    for come_back in (page.go_back, page.reload):
        come_back()
        assert (state(moved), state(untouched)) == left


def test_without_storage_the_controls_and_the_picture_start_again_together(show):
    blocked = "Object.defineProperty(window, 'sessionStorage', {get() {throw Error()}})"
    page, root = show(f"<script>{blocked}</script>{markup_of('gallery')}")
    opening = state(root)
    root.get_by_role("slider", name="rate").press("End")
    assert state(root) != opening
    page.goto("about:blank")
    page.go_back()
    assert state(root) == opening


@pytest.mark.parametrize(("motion", "frame"), [("no-preference", "4"), ("reduce", "2")])
def test_it_waits_to_be_played_and_is_slower_with_reduced_motion(show, motion, frame):
    page, root = show(markup_of("gallery"), reduced_motion=motion, stop_clock=True)
    scrubber = root.get_by_role("slider", name="step")
    expect(scrubber).to_have_value("12")
    scrubber.fill("0")
    root.get_by_role("button", name="Play").click()
    page.clock.run_for(1700)
    expect(scrubber).to_have_value(frame)
    page.clock.run_for(60_000)
    expect(scrubber).to_have_value("19")
    root.get_by_role("button", name="Play").click()
    expect(scrubber).to_have_value("0")


def test_a_scene_without_frames_has_no_player(show):
    def frozen(on):
        return Scene("", at_frame(scene(1.0, 1, on).columns, 5))

    page, root = show(markup(Widget("", frozen, on=switch("outline", False))))
    assert exercise_widget(page, root) == 1


def test_two_widgets_on_a_page_are_independent(show):
    _, roots = show(markup_of("gallery") * 2)
    before = picture(roots.first)
    roots.last.get_by_role("switch").uncheck()
    assert picture(roots.first) == before != picture(roots.last)


def test_labels_stay_text(show):
    words = '"></script><b>bold</b> & <!--'
    page, root = show(markup(gallery(words)))
    expect(root.locator(".bu-title").first).to_have_text(words)
    expect(root.locator(".bu-caption")).to_contain_text(words)
    assert page.locator("b").count() == 0
