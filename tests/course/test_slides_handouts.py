"""The handouts: a PDF for each deck, with a page for each slide."""

import re
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from course.slides import handouts
from tests.support.decks import BUILT, DECKS

# What is wrong with the pages, as the printer lays them out.
FAULTS = """() => [...document.querySelectorAll('.pdf-page')].flatMap((page, index) => {
    const faults = [];
    const paper = page.getBoundingClientRect();
    const seen = part =>
        part.checkVisibility({opacityProperty: true, visibilityProperty: true});
    const parts = 'section > :not(aside), .fragment, mjx-container > svg, .bu-plot';
    for (const part of page.querySelectorAll(parts)) {
        const box = part.getBoundingClientRect();
        if (!seen(part)) faults.push(`${part.className} is hidden`);
        if (box.right > paper.right || box.bottom > paper.bottom)
            faults.push('cut off');
        if (part.matches('img') && box.height < 200) faults.push('a tiny figure');
    }
    for (const picture of page.querySelectorAll('.bu-picture')) {
        const drawn = picture.lastChild.getBoundingClientRect().right;
        if (Math.abs(drawn - picture.getBoundingClientRect().right) > 8)
            faults.push('wrong widget width');
    }
    if ([...page.querySelectorAll('.notes, .bu-play, [type=range]')].some(seen))
        faults.push('notes, or a control');
    return faults.map(fault => `page ${index + 1}: ${fault}`);
})"""


def slides_in(deck):
    return len(re.findall(r"(?m)^##? ", DECKS[deck]))


def pages_in(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def run(folder):
    command = [sys.executable, handouts.__file__, folder]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("deck", DECKS)
def test_the_print_view_has_each_slide_whole_on_one_page_at_its_still(browser, deck):
    with handouts.print_view(browser, BUILT / f"{deck}.html") as page:
        page.emulate_media(media="print")
        assert page.evaluate(FAULTS) == []
        assert page.locator(".pdf-page").count() == slides_in(deck)
        if deck == "lecture-5":  # It sets a switch, a menu and a step.
            expect(page.get_by_label("reshuffle every epoch")).to_be_checked()
            checksum = page.locator(".bu-widget", has=page.get_by_label("second half"))
            expect(checksum.locator("option:checked")).to_have_text("list again")
            expect(checksum.locator(".bu-player")).to_contain_text("step 7 of")


def test_every_deck_gets_a_handout():
    assert {deck.stem for deck in handouts.decks(BUILT)} == set(DECKS)


@pytest.fixture
def folder(tmp_path):
    """The shortest deck, in a folder whose name needs quoting in an address."""
    ignored = shutil.ignore_patterns("lecture-*", "*.pdf")
    return shutil.copytree(BUILT, tmp_path / "term #1", ignore=ignored)


def linked_handouts(folder):
    index = BeautifulSoup((folder / "index.html").read_text("utf-8"), "html.parser")
    return [link["href"] for link in index.select("a[href$='.pdf']")]


@pytest.mark.usefixtures("browser")
def test_the_command_writes_the_pdf_beside_its_deck_and_links_it_once(folder):
    done = run(folder)
    assert done.returncode == 0, done.stderr
    assert [file.name for file in folder.glob("*.pdf")] == ["talk.pdf"]
    pdf = (folder / "talk.pdf").read_bytes()
    assert pages_in(pdf) == slides_in("talk")
    assert b"/Outlines" in pdf
    assert linked_handouts(folder) == ["talk.pdf"]
    handouts.link_handouts(folder)
    assert linked_handouts(folder) == ["talk.pdf"]


def test_without_a_browser_it_says_so_and_links_nothing(folder, monkeypatch, capsys):
    monkeypatch.setattr(handouts, "find_chrome", lambda: None)
    monkeypatch.setattr(sys, "argv", ["handouts.py", str(folder)])
    handouts.main()
    (line,) = capsys.readouterr().out.splitlines()
    assert "Chrome" in line
    assert list(folder.glob("*.pdf")) == linked_handouts(folder) == []


def test_a_folder_without_slides_is_an_error(tmp_path):
    done = run(tmp_path)
    assert done.returncode != 0
    assert "run make slides" in done.stderr
