"""Searching the site from disk, by typing into its search box."""

import re
import tomllib
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.site_pages import BOOK, TYPESET, reading


@pytest.fixture(scope="module")
def tab(browser):
    with reading(browser, "bibliography") as tab:
        tab.locator(".search-button__button:visible").first.click()
        tab.keyboard.type("risk\n")
        tab.wait_for_url("**/search.html*")
        yield tab


def search(tab, query):
    field = tab.locator("article input[name=q]")
    field.fill(query)
    field.press("Enter")
    tab.wait_for_url(lambda url: parse_qs(urlsplit(url).query) == {"q": [query]})
    tab.evaluate(TYPESET)
    return tab.locator("#search-results li")


NAMED = {
    "lemma 1": "Lemma 1 (",
    "  THM. 2 ": "Theorem 2 (",
    "lemma4.2": "Lemma 4.2 (",
    "exercise 6.1": "Exercise 6.1 (",
    "Figure 3.2": "Fig. 3.2",
    "(4.1)": "Equation 4.1",
    "chapter 10": "10. ",
    "section 4.6": "4.6. ",
    "benign underfitting": "4. Benign underfitting",
    "the strongly convex case": "6. The strongly convex case",
    "Hoeffding": "Cited without proof: Hoeffding",
    "Many Epochs, lower bound": "9. Many epochs: lower bounds",
    "proof of lemma 13": "Proof of Lemma 13 (",
    "Lemma 4.2 proof": "Proof of Lemma 4.2 (",
    "notation": "Notation",
    "check_problem": "check_problem",
    "bu.sgd": "sgd",
    "MultiEpoch": "MultiEpoch",
}


def test_the_thing_named_comes_first(tab):
    first = "queries => queries.map(query => rank(query)[0].passage.title)"
    for query, title in zip(NAMED, tab.evaluate(first, list(NAMED)), strict=True):
        assert title.startswith(NAMED[query]), query
    shown = search(tab, "  THM. 2 ").first.get_by_role("link")
    expect(shown).to_contain_text("Theorem 2 (")


def test_a_students_query_has_its_answer_among_the_first_three(tab):
    answers = tomllib.loads(Path(__file__).with_name("search_queries.toml").read_text())
    first = """queries => queries.map(query => rank(query).slice(0, 3).map(hit =>
        hit.page.address.match(/\\/(\\d+|\\w+)/)[1]
        + (hit.passage.kind === 'page' ? '' : `#${hit.passage.anchor}`)))"""
    found = dict(zip(answers, tab.evaluate(first, list(answers)), strict=True))
    assert {q: hits for q, hits in found.items() if not {*hits} & {*answers[q]}} == {}


def test_either_spelling_finds_the_same(tab):
    british = search(tab, "generalisation").get_by_role("link").all_inner_texts()
    assert british
    assert (
        search(tab, "generalization").get_by_role("link").all_inner_texts() == british
    )


def test_every_numbered_statement_is_the_first_result_for_its_number(tab):
    expected = {
        number[0]: f"{page.address}#{box.label}"
        for page in BOOK.pages
        for box in page.blocks
        if {"theorem", "definition"} & {*box.classes}
        and (number := re.match(r"\w+ [\dA-Z][\d.]*(?= )", box.title))
    }
    assert len(expected) > 50
    first = """queries => queries.map(query => rank(query)[0])
        .map(({page, passage}) => `${page.address}#${passage.anchor}`)"""
    assert tab.evaluate(first, list(expected)) == list(expected.values())


@pytest.mark.parametrize("query", ["empirical risk", "sgd", "shuffle", "import"])
def test_excerpts_are_prose_with_typeset_formulas_and_few_api_names(tab, query):
    results = search(tab, query)
    expect(results.locator("mjx-merror, .math:not(:has(mjx-math))")).to_have_count(0)
    excerpts = results.locator("p").all_inner_texts()
    assert excerpts
    assert all(excerpts)
    assert not re.findall(
        r"\\[a-z(\[]|[⟦⟧$]|import \w+ as|Contents", " ".join(excerpts)
    )
    assert results.locator("a[href*='api.html#benign']").count() <= 3


def test_a_result_leads_to_its_words_and_back_returns_to_the_list(tab):
    results = search(tab, "step size")
    tab.get_by_role("button", name="Show all").click()
    shown = results.count()
    assert shown > 20
    results.locator("a[href*='01-sgd.html#p-']").last.click()
    tab.wait_for_url("**/01-sgd.html#p-*")
    tab.evaluate(TYPESET)
    expect(tab.locator(":target")).to_be_in_viewport()
    expect(tab.locator(":target")).to_contain_text(re.compile("step|size", re.I))
    tab.go_back()
    expect(results).to_have_count(shown)


@pytest.mark.parametrize("query", ["Theorem 99", "<b>zzz</b> \\(x\\)", "the", "(*"])
def test_a_query_that_finds_nothing_is_repeated_as_text(tab, query):
    expect(search(tab, query)).to_have_count(0)
    expect(tab.get_by_role("status")).to_contain_text(f"Nothing for “{query}”")
