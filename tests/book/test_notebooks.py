"""The notebooks of `make lab`, in a real JupyterLab with the dark theme."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pixels import contrast

CHAPTER = "06-strongly-convex.ipynb"


def test_run_all_gives_no_solution_away(lab):
    cells = lab.open(CHAPTER).locator(".jp-Cell")
    lab.run_all()
    prompts = cells.locator(".jp-InputPrompt", has_text="[")
    expect(prompts.last).to_have_text(re.compile(r"\d"))
    exercises = cells.filter(has=lab.tab.get_by_role("heading", name="Exercises"))
    after = exercises.locator("xpath=following-sibling::*")
    assert cells.locator(".jp-OutputArea-output").count() > 5
    starter, verdict = after.locator(".jp-OutputArea-output").all_text_contents()
    assert starter.startswith("n = 100, λ = 0.3")
    assert verdict.startswith("Not yet.")
    code = after.locator("details pre").first
    expect(code).to_be_hidden()
    after.locator("details:has(pre) summary").first.click()
    expect(code).to_be_visible()


@pytest.mark.parametrize(
    ("label", "title"),
    [("theorem-3", "Theorem 3 ("), ("theorem-1", "Theorem 1 (")],
    ids=["same notebook", "another"],
)
def test_a_link_to_a_theorem_lands_on_its_statement(lab, label, title):
    links = lab.open(CHAPTER).locator(f"a[href*='={label}']")
    links.filter(visible=True).last.click()
    statement = lab.tab.locator("blockquote strong:visible", has_text=title)
    expect(statement).to_be_in_viewport()
    assert statement.bounding_box()["y"] < 250


def test_the_coloured_terms_can_be_read_on_black_and_on_white(lab):
    page = lab.open("notation.ipynb")
    terms = page.locator("mjx-math [style*='color']")
    terms.first.wait_for(state="attached")
    inks = set(terms.evaluate_all("all => all.map(e => getComputedStyle(e).color)"))
    dark = page.evaluate("e => getComputedStyle(e).backgroundColor")
    assert len(inks) == 3
    assert contrast(dark, "rgb(255, 255, 255)") > 15, "the theme is not dark"
    for ink in inks:  # No colour has more than 4.35 against both.
        assert min(contrast(ink, dark), contrast(ink, "rgb(255, 255, 255)")) > 4.2
