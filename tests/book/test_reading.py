"""What a reader does on the site: click words, go Back, copy, print."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.site_pages import DESK, PHONE, TYPESET, parsed, reading

OPEN = "folds => folds.map(fold => fold.open)"
CHAPTER = "06-strongly-convex"
STILL = {"reduced_motion": "reduce"}


def top(element):
    return element.bounding_box()["y"]


@pytest.mark.parametrize(
    ("page", "kind", "words"),
    [(CHAPTER, ".solution", "Solution to Exercise"), ("claims", ".fold", "test_")],
)
def test_a_click_on_a_title_opens_its_own_fold_and_no_other(revisit, page, kind, words):
    tab = revisit(page, **STILL)
    titles, folds = tab.locator(f"{kind} > summary"), tab.locator(kind)
    assert titles.count() >= 4
    for i, title in enumerate(titles.all()):
        expect(title).to_contain_text(words)
        title.click(position={"x": 130, "y": 12})
        assert folds.evaluate_all(OPEN) == [j == i for j in range(titles.count())]
        expect(folds.nth(i).locator("p, pre").first).to_be_visible()
        tab.keyboard.press("Enter")
        assert not any(folds.evaluate_all(OPEN))


def test_back_and_forward_follow_a_link_within_the_page(revisit):
    tab = revisit(CHAPTER, **STILL)
    link = tab.locator("article p a[href='#theorem-3']:visible").last
    link.scroll_into_view_if_needed()
    place = top(link)
    link.click()
    expect(link).not_to_be_in_viewport()
    tab.go_back()
    expect(link).to_be_in_viewport()
    assert top(link) == pytest.approx(place, abs=5)
    tab.go_forward()
    expect(tab.locator("#theorem-3")).to_be_in_viewport()


def test_a_link_opens_its_fold_again_after_the_reader_has_shut_it(revisit):
    tab = revisit(CHAPTER, **STILL)
    proof = tab.locator("#proof-theorem-3")
    link = tab.locator("article p a[href='#theorem-3']:visible").first
    link.evaluate("""e =>
        e.after(Object.assign(e.cloneNode(true), {hash: 'proof-theorem-3'}))""")
    link = tab.locator("article p a[href$='#proof-theorem-3']").first
    for follow in (link.click, link.click, lambda: tab.goto(tab.url)):
        follow()
        expect(proof.locator("p").first).to_be_in_viewport()
        proof.locator("summary").click()


def test_a_tap_enlarges_a_figure_and_another_restores_it(revisit):
    tab = revisit(CHAPTER, PHONE)
    link, widths = tab.locator("figure > a:visible").first, []
    for _ in range(2):
        widths.append(link.locator("img").bounding_box()["width"])
        link.click()
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert link.locator("img").bounding_box()["width"] == widths[0] < widths[1] / 1.5


@pytest.mark.parametrize("viewport", [DESK, PHONE], ids=["desk", "phone"])
def test_back_and_reload_return_to_the_same_place_with_the_same_folds(
    revisit, viewport
):
    tab = revisit(CHAPTER, viewport)
    tab.locator(".solution > summary").first.click()
    tab.get_by_text("Show the code").first.click()
    link = tab.locator(".solution a[href^='01-sgd']").first
    link.scroll_into_view_if_needed()
    before, place = tab.locator("article details").evaluate_all(OPEN), top(link)
    assert sum(before) == 2
    link.click()
    tab.wait_for_url("**/01-sgd.html*")
    for come_back in (tab.go_back, tab.reload):
        come_back()
        tab.evaluate(TYPESET)
        assert tab.locator("article details").evaluate_all(OPEN) == before
        assert top(link) == pytest.approx(place, abs=5)


def test_a_link_lands_on_its_statement_or_inside_a_fold(browser):
    with reading(browser, f"{CHAPTER}#theorem-3") as tab:
        assert 0 < top(tab.locator("#theorem-3")) < 150
    hidden = parsed(f"book/{CHAPTER}.html").select(".solution p[id]")[-1]["id"]
    with reading(browser, f"{CHAPTER}#{hidden}") as tab:
        expect(tab.locator(f"#{hidden}")).to_be_in_viewport()


def test_the_drawers_close_after_a_choice(browser):
    with reading(browser, "notation", PHONE) as tab:
        tab.locator(".secondary-toggle").click()
        tab.locator("dialog[open]").get_by_role("link", name="Stability").click()
        expect(tab.locator("dialog[open]")).to_have_count(0)
        expect(tab.get_by_role("heading", name="Stability")).to_be_in_viewport()
        for name in ("Notation", "Bibliography"):  # This page, then another.
            tab.locator(".primary-toggle:visible").click()
            tab.locator("dialog[open]").get_by_role("link", name=name).click()
            expect(tab.locator("dialog[open]")).to_have_count(0)
        tab.wait_for_url("**/bibliography.html")


# The page as it is while the printer reads it. Our own listener was added earlier.
SPY = """() => addEventListener('beforeprint', () => window.printed = {
    ink: getComputedStyle(document.querySelector('article p')).color,
    filter: getComputedStyle(document.querySelector('figure img')).filter,
    shut: document.querySelectorAll('.fold:not([open])').length,
})"""


def test_printing_from_the_dark_theme_gives_dark_ink_and_open_solutions(browser):
    with reading(browser, CHAPTER, color_scheme="dark") as tab:
        tab.locator(".theme-switch-button").click(click_count=2)  # Dark, by choice.
        assert tab.evaluate("document.documentElement.dataset.mode") == "dark"
        tab.evaluate(SPY)
        tab.pdf(page_ranges="1")
        printed = tab.evaluate("printed")
        assert max(map(int, printed.pop("ink").strip("rgb()").split(","))) < 80
        assert printed == {"filter": "none", "shut": 0}
        expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
        expect(tab.locator(".fold[open]")).to_have_count(0)


def test_every_example_of_the_api_runs_as_copied(browser, tmp_path):
    with reading(browser, "api") as tab:
        examples = tab.evaluate("""() => {
            const copied = [], buttons = 'article div.highlight:has(.gp) .copybtn';
            addEventListener('copy', event => copied.push(event.target.value));
            document.querySelectorAll(buttons).forEach(button => button.click());
            return copied;
        }""")
    assert len(set(examples)) == len(examples) > 30
    script = f"for example in {examples!r}: exec(example, {{}})"
    result = subprocess.run(
        [sys.executable, "-"], input=script.encode(), cwd=tmp_path, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()


def test_no_line_of_code_is_cut_off_on_a_laptop(browser):
    is_cut = "all => all.some(pre => pre.scrollWidth > pre.clientWidth + 1)"
    with reading(browser, CHAPTER) as tab:
        for width in (1024, 1200, 1265, 1300):  # 1265 is 1280 with a scroll bar.
            tab.set_viewport_size({"width": width, "height": 800})
            assert not tab.locator(".cell_input pre").evaluate_all(is_cut), width
