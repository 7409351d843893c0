"""Each number in the prose is tied to a cell, or to the arithmetic that gives it."""

import tomllib
from pathlib import Path

import pytest

from markup import read_book
from prose import prose_of
from prose_numbers import broken_ties, settings_of, vocabulary

BOOK = read_book()
NOTEBOOKS = [page for page in BOOK.pages if page.path.suffix == ".ipynb"]


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.name)
def test_every_number_in_the_prose_is_tied(page):
    path = Path(__file__).with_name("numbers") / f"{page.name}.toml"
    ties = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    names = vocabulary(BOOK, page)
    faults = list(broken_ties(prose_of(page), ties, settings_of(page), names))
    assert not faults, "\n".join(faults)


TEXT = "By Lemma 4.2, at $n = 400$ it is about 0.37, below 12% in ten seeds."
TIES = {"about 0.37": "ratio", "below 12%": "100 * share < said[0]"}
VALUES = {"ratio": 0.368, "share": 0.11}


def test_true_numbers_pass():
    assert not list(broken_ties(TEXT, TIES, {400, 10}, VALUES))


@pytest.mark.parametrize(
    ("old", "new"),
    [("0.37", "0.47"), ("0.37", "0.371"), ("12", "13"), ("400", "40"), ("ten", "six")],
)
def test_a_changed_number_is_noticed(old, new):
    assert list(broken_ties(TEXT.replace(old, new), TIES, {400, 10}, VALUES))


@pytest.mark.parametrize("change", [{"ratio": 0.376}, {"share": 0.13}])
def test_a_changed_result_is_noticed(change):
    assert list(broken_ties(TEXT, TIES, {400, 10}, VALUES | change))
