"""The built decks, opened from files and turned slide by slide in a browser."""

import re
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.support.decks import BUILT, DECKS, projected
from tests.support.driving import exercise_widget, move_once

SHORTER = {"talk": 20, "lecture-6": 45}  # In minutes.
SLIDE = "section.present:not(.stack)"

# Shows each slide in turn, and lists what is wrong with its layout.
FAULTS = """async () => {
    const faults = [];
    for (const [index, slide] of Reveal.getSlides().entries()) {
        Reveal.slide(index);
        for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
        const fault = what => faults.push(`slide ${index + 1}: ${what}`);
        const frame = document.querySelector('.slides').getBoundingClientRect();
        const parts = ':scope > :not(aside), mjx-container > svg, .bu-plot';
        for (const part of slide.querySelectorAll(parts)) {
            const box = part.getBoundingClientRect();
            const beyond = Math.max(frame.left - box.left, box.right - frame.right,
                frame.top - box.top, box.bottom - frame.bottom);
            if (beyond > 1) fault(`${part.tagName} overflows by ${beyond | 0}px`);
        }
        const headline = slide.firstElementChild;
        if (headline.scrollHeight > headline.clientHeight + 12) fault('long headline');
        for (const image of slide.querySelectorAll('img')) {
            if (!image.naturalWidth || !image.alt) fault('no image, or no description');
            if (image.clientHeight < 250) fault('the words crowd the figure');
        }
        for (const picture of slide.querySelectorAll('.bu-picture')) {
            const drawn = picture.lastChild.getBoundingClientRect().right;
            if (Math.abs(drawn - frame.right) > 8) fault('wrong widget width');
        }
        for (const control of slide.querySelectorAll('input, select, button')) {
            if (!control.checkVisibility()) continue;
            const target = control.matches('[type=radio], [type=checkbox]')
                ? control.closest('label') : control;
            const [width, height] = [target.offsetWidth, target.offsetHeight];
            const box = target.getBoundingClientRect();
            const top = document.elementFromPoint(box.x + box.width / 2, box.y + 4);
            if (height < 32 || width < (control.type === 'range' ? 150 : 32))
                fault(`a ${control.type} control is only ${width} by ${height}`);
            if (!target.contains(top)) fault(`a ${control.type} control is covered`);
        }
    }
    return faults;
}"""


@pytest.fixture(scope="module", params=DECKS)
def deck(request, browser):
    with projected(browser, request.param) as page:
        yield SimpleNamespace(name=request.param, page=page)


def test_everything_fits_on_its_slide_and_every_control_is_easy_to_hit(deck):
    assert deck.page.evaluate(FAULTS) == []


def test_the_mathematics_is_typeset(deck):
    formulas = deck.page.locator(".math").count()
    assert deck.page.locator(".math > mjx-container > svg").count() == formulas > 0
    # MathJax draws an unknown command in red, without calling it an error.
    wrong = deck.page.locator("[data-mml-node=merror], mjx-container [fill=red]")
    assert wrong.count() == 0
    stray = deck.page.locator(".slides").get_by_text(re.compile(r"[$\\]"))
    assert stray.all_text_contents() == []


def test_every_slide_has_notes_and_they_fill_the_lecture(deck):
    notes = deck.page.evaluate(
        "Reveal.getSlides().map(s => s.querySelector('.notes')?.textContent ?? '')"
    )
    total = 0
    for number, text in enumerate(notes, 1):
        timed = re.match(r"(\d+) min, until minute (\d+)\.\s*\w", text)
        assert timed, f"slide {number} has no notes"
        total += int(timed[1])
        assert int(timed[2]) == total
    assert total == SHORTER.get(deck.name, 75)


def test_tab_reaches_each_widget_and_page_down_leaves_it(deck):
    page = deck.page
    places = page.evaluate(
        "Reveal.getSlides().flatMap((s, i) => s.querySelector('.bu-widget') ? [i] : [])"
    )
    assert len(places) == DECKS[deck.name].count("{book-widget}") > 0
    # All decks share out the keys alike, so one is enough to try every key.
    use = exercise_widget if deck.name == "lecture-4" else move_once
    for place in places:
        page.evaluate("place => Reveal.slide(place, 0, Infinity)", place)
        widget = page.locator(f"{SLIDE} .bu-widget")
        page.keyboard.press("Tab")
        expect(widget.locator(":focus")).to_have_count(1)
        use(page, widget)
        assert page.evaluate("Reveal.getIndices().h") == place
        page.keyboard.press("PageDown")
        assert page.evaluate("Reveal.getIndices().h") == place + 1


def test_the_index_links_to_every_deck_and_to_each_handout_that_was_printed():
    index = BeautifulSoup((BUILT / "index.html").read_text("utf-8"), "html.parser")
    files = [f"{deck}.html" for deck in DECKS] + [f.name for f in BUILT.glob("*.pdf")]
    assert sorted(a["href"] for a in index("a")) == sorted(files)
