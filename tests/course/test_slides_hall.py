"""In a lecture hall: a clicker, and the speaker view beside a projector, from files."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.decks import projected
from tests.support.driving import DRAWN, picture

WIDGET = "section.present .bu-widget"
TURN_TO = """part => Reveal.slide(
    Reveal.getSlides().findIndex(slide => slide.querySelector(part)), 0, Infinity)"""


@pytest.fixture(scope="module")
def lecture(browser):
    with projected(browser, "lecture-4") as page:
        yield page


def place(page):
    return page.evaluate("Reveal.getIndices().h")


def touch(page, control):
    """Turn to a widget with a player, and use one of its controls with the mouse."""
    page.evaluate(TURN_TO, ".tall")
    used = page.locator(f"{WIDGET} {control}")
    used.click()
    if control == "select":
        page.keyboard.press("Enter")  # It closes the list.
    expect(used).to_be_focused()
    return place(page)


CONTROLS = [".bu-player input", "[aria-label='Step back']", "select"]


@pytest.mark.parametrize("control", CONTROLS)
def test_a_clicker_turns_the_slide_and_leaves_the_widget_alone(lecture, control):
    moves = {"PageDown": 1, "PageUp": -1, "ArrowRight": 1, "ArrowUp": -1}
    for key, move in moves.items():
        start = touch(lecture, control)
        used = lecture.locator(f"{WIDGET} {control}").element_handle()
        value = used.evaluate("control => control.value")
        lecture.keyboard.press(key)
        assert place(lecture) == start + move, key
        assert used.evaluate("control => control.value") == value, key


@pytest.mark.parametrize("control", CONTROLS)
def test_escape_and_the_blank_screen_work_after_a_touch(lecture, control):
    for key, state in {
        "Escape": "isOverview",
        ".": "isPaused",
        "b": "isPaused",
    }.items():
        touch(lecture, control)
        for expected in (True, False):
            lecture.keyboard.press(key)
            assert lecture.evaluate(f"Reveal.{state}()") == expected, key


def test_after_tab_the_arrows_belong_to_the_widget(lecture):
    start = touch(lecture, "[aria-label='Step back']")
    scrubber = lecture.locator(f"{WIDGET} .bu-player input")
    frame = int(scrubber.input_value())
    for key in ["Tab", "Tab", "Tab", "ArrowLeft"]:
        lecture.keyboard.press(key)
    expect(scrubber).to_have_value(str(frame - 1))
    assert place(lecture) == start


@pytest.fixture(scope="module")
def hall(browser):
    """The talk and its speaker view, opened after the grid has been moved."""
    with projected(browser, "talk") as talk:
        talk.evaluate(TURN_TO, ".bu-board")
        talk.locator(f"{WIDGET} .bu-bit").first.click()
        with talk.expect_popup() as popup:
            talk.keyboard.press("s")
        speaker = popup.value
        preview = speaker.wait_for_selector("#current-slide iframe").content_frame()
        yield SimpleNamespace(projector=talk, speaker=speaker, preview=preview)


def wait_until_alike(follower, leader):
    follower.wait_for_function(
        f"([root, drawn]) => ({DRAWN})(document.querySelector(root)) === drawn",
        arg=[WIDGET, picture(leader.locator(WIDGET))],
    )


def turn_to(hall, part):
    """Turn the projector to a widget, and wait until the speaker sees it too."""
    hall.projector.evaluate(TURN_TO, part)
    wait_for_the_speaker_view(hall)
    return hall.projector.locator(WIDGET), hall.preview.locator(WIDGET)


def wait_for_the_speaker_view(hall):
    notes = hall.projector.locator("section.present .notes").text_content()
    shown = hall.speaker.locator(".speaker-controls-notes .value")
    expect(shown).to_have_text(notes)
    previewed = hall.preview.locator("section.present .notes")
    expect(previewed).to_have_text(notes)


def test_the_speaker_view_opens_on_what_the_room_sees(hall):
    room, preview = turn_to(hall, ".bu-board")
    flipped = room.locator(".bu-bit").first.text_content()
    expect(preview.locator(".bu-bit").first).to_have_text(flipped)


def test_the_room_sees_the_speakers_guess_and_its_verdict(hall):
    room, preview = turn_to(hall, ".bu-board")
    preview.locator(".bu-tally[aria-disabled=false]").first.click()
    verdict = preview.locator(".bu-caption b").first.text_content()
    assert verdict
    expect(room.locator(".bu-caption")).to_contain_text(verdict)


PLAYER_AND_SWITCH = ".bu-dock:has(.bu-player:not([hidden])) [role=switch]"


@pytest.mark.parametrize("control", ["[role=switch]", ".bu-player input"])
def test_a_move_in_either_window_shows_in_the_other(hall, control):
    room, preview = turn_to(hall, PLAYER_AND_SWITCH)
    windows = [(preview, room, 0.2), (room, preview, 0.6)]
    for moved, following, share in windows:
        before = following.locator(".bu-caption").text_content()
        used = moved.locator(control)
        used.click(position={"x": share * used.bounding_box()["width"], "y": 5})
        caption = moved.locator(".bu-caption").text_content()
        assert caption != before
        expect(following.locator(".bu-caption")).to_have_text(caption)
        assert picture(following) == picture(moved)


def test_the_room_sees_the_speaker_play_and_the_windows_stop_together(hall):
    room, preview = turn_to(hall, PLAYER_AND_SWITCH)
    preview.get_by_role("button", name="Restart").click()
    expect(room.locator(".bu-player input")).to_have_value("0")
    preview.get_by_role("button", name="Play").click()
    expect(room.locator(".bu-player input")).not_to_have_value("0")
    preview.get_by_role("button", name="Pause").click()
    wait_until_alike(hall.projector, hall.preview)
    expect(room.get_by_role("button", name="Play")).to_be_visible()


def test_a_clicker_turns_the_projector_after_a_touch_in_the_speaker_view(hall):
    _, preview = turn_to(hall, PLAYER_AND_SWITCH)
    start = place(hall.projector)
    preview.locator(".bu-player input").click()
    hall.speaker.keyboard.press("PageDown")
    hall.projector.wait_for_function(f"Reveal.getIndices().h === {start + 1}")


RECORD_TURNS = """() => {
    const turns = [];
    Reveal.on('slidechanged', event => turns.push(event.indexh));
    return turns;
}"""


@pytest.mark.parametrize("window", ["speaker", "projector"])
def test_quick_presses_each_turn_one_slide_and_none_is_undone(hall, window):
    turn_to(hall, ".bu-board")
    start, views = place(hall.projector), (hall.projector, hall.preview)
    records = [view.evaluate_handle(RECORD_TURNS) for view in views]
    getattr(hall, window).evaluate("document.activeElement.blur()")
    keys = ["PageDown", "PageUp"] * 4 + ["PageUp"]
    for key in keys:
        getattr(hall, window).keyboard.press(key, delay=130)
    for view, record in zip(views, records, strict=True):
        view.wait_for_function(f"turns => turns.length >= {len(keys)}", arg=record)
    wait_for_the_speaker_view(hall)
    for record in records:
        assert record.json_value() == [start + 1, start] * 4 + [start - 1]


def test_the_speaker_shows_a_step_and_blanks_the_screen(hall):
    turn_to(hall, ".fragment")
    hall.speaker.evaluate("document.activeElement.blur()")
    hidden = hall.projector.locator("section.present .fragment:not(.visible)")
    for key, count in {"PageUp": 1, "PageDown": 0}.items():
        hall.speaker.keyboard.press(key)
        expect(hidden).to_have_count(count)
    for blank in ("true", "false"):
        hall.speaker.keyboard.press("b")
        hall.projector.wait_for_function(f"Reveal.isPaused() === {blank}")


def test_a_reload_hides_the_guess_in_both_windows_and_they_stay_in_step(hall):
    room, preview = turn_to(hall, "[type=radio]")
    question = picture(room)
    # reveal.js writes the slide into the address at most once a second.
    hall.projector.wait_for_url(f"**/talk.html#/{place(hall.projector)}")
    for _ in range(2):
        preview.get_by_label("ends higher").click()
        expect(room.get_by_label("ends higher")).to_be_checked()
        assert picture(room) != question
        hall.projector.reload()
        expect(preview.get_by_label("no guess")).to_be_checked()
        wait_until_alike(hall.projector, hall.preview)
        assert picture(room) == question
