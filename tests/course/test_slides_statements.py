"""Slides take their statements from the book, and type none of them again."""

import re
import shutil
import subprocess
import sys
from functools import cache
from itertools import pairwise
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from course.slides.statements import statements
from markup import INLINE, ROOT
from tests.support.decks import DECKS, SOURCES

NAME = r"(?:Theorem|Lemma|Proposition|Corollary|Definition) \d+(?:\.\d+)?"

CHAPTER = r"""
# A chapter

$$
p = q
$$ (eq-alone)

:::{admonition} Theorem 7 (a toy)
:class: theorem
:name: toy
Take [the toy](#toy), and run {eq}`eq-alone`. Then

$$
\begin{aligned}
&a \\
&\quad \le 321
\end{aligned}
$$ (eq-inside)

for every $n$.

Suppose also that $n$ is even.

**(ii)** Then $b = 0$.
:::
"""
SLIDES = {
    "whole": "{book-statement} toy\n:class: fragment",
    "part": "{book-statement} toy\n:omit: Suppose | (ii)",
    "compact": "{book-statement} toy\n:compact:",
    "lines": "{book-statement} toy\n:keep-lines:",
    "alone": "{book-equation} eq-alone",
    "inside": "{book-equation} eq-inside",
}
REFUSED = {
    "{book-statement} yot": "the book has no statement labelled yot",
    "{book-equation} eq-yot": "the book has no equation labelled eq-yot",
    "{book-figure} fig-yot": "has no figure named fig-yot",
    "{book-widget} yot": "the widget must be one of",
    "{book-widget} coins\n:still: columns = 7": "coins: 'columns' must be one of",
    "{book-statement} toy\n:omit: Take": "'Take .* begins a part with hypotheses",
    "{book-statement} toy\n:omit: Suppose": "'Suppose .* begins a part with hypotheses",
    "{book-statement} toy\n:omit: for every": r"one of the parts \['Suppose also",
}


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """Slides built by the real tools, from a book of one theorem."""
    root = tmp_path_factory.mktemp("toy")
    slides = root / "course" / "slides"
    shutil.copytree(SOURCES, slides, ignore=shutil.ignore_patterns("*.md"))
    shutil.copytree(ROOT / "book" / "_tools", root / "book" / "_tools")
    shutil.copy(ROOT / "book" / "references.bib", root / "book")
    (root / "book" / "index.md").write_text("# A book", "utf-8")
    (root / "book" / "chapter.md").write_text(CHAPTER, "utf-8")
    toc = "{root: book/index, parts: [{numbered: 1, chapters: [{file: book/chapter}]}]}"
    (root / "_toc.yml").write_text(toc, "utf-8")
    texts = [*SLIDES.values(), *REFUSED]
    source = "# Toy\n" + "".join(f"\n## Slide\n\n:::{text}\n:::\n" for text in texts)
    (slides / "index.md").write_text(source, "utf-8")
    command = [sys.executable, "-m", "sphinx", "-qW", "--keep-going", "-b", "revealjs"]
    run = subprocess.run([*command, slides, root], capture_output=True, text=True)
    assert (root / "index.html").exists(), run.stderr
    page = BeautifulSoup((root / "index.html").read_text("utf-8"), "html.parser")
    boxes = dict(zip(SLIDES, page.select(".statement, .book-equation"), strict=True))
    words = {name: " ".join(box.get_text().split()) for name, box in boxes.items()}
    return SimpleNamespace(run=run, boxes=boxes, words=words)


def test_a_statement_has_the_books_title_words_and_constants(toy):
    assert toy.words["whole"] == (
        "Theorem 7 (a toy) Take the toy, and run equation (1.1). Then"
        r" \[\begin{aligned} &a \le 321 \end{aligned}\] for every \(n\)."
        r" Suppose also that \(n\) is even. (ii) Then \(b = 0\)."
    )
    assert {"theorem", "fragment"} <= {*toy.boxes["whole"]["class"]}
    assert not toy.boxes["whole"].a


def test_an_excerpt_says_so_and_keeps_the_rest_of_its_sentence(toy):
    assert toy.words["part"].startswith("Theorem 7 (a toy), in part Take")
    assert toy.words["part"].endswith(r"for every \(n\).")


def test_a_display_can_run_into_the_text_or_keep_its_lines(toy):
    assert r"Then \(\displaystyle \begin{aligned} &a \le 321" in toy.words["compact"]
    assert r"&a \\ &\quad \le 321" in toy.words["lines"]


def test_an_equation_has_its_number_and_names_its_statement(toy):
    assert toy.words["alone"] == r"\[p = q\] (1.1)"
    assert toy.words["inside"].endswith(r"321 \end{aligned}\] (1.2) in Theorem 7")


def test_a_wrong_name_or_a_lost_hypothesis_fails_the_build(toy):
    assert toy.run.returncode != 0
    errors = [line for line in toy.run.stderr.splitlines() if "ERROR" in line]
    for error, expected in zip(errors, REFUSED.values(), strict=True):
        assert re.search(expected, error)


def inequalities(text):
    """Each inequality between neighbours in the formulas, less its layout."""
    layout = r"\\(?:[dt]?frac|[bB]igg?|left|right|mathbb|begin\S*|end\S*|[,;!])"
    for match in INLINE.finditer(text):
        tex = re.sub(
            r"\\\\\s*&\s*(\\q?quad)?", "", match["display"] or match["math"] or ""
        )
        for row in re.split(r"\\\\|\\q?quad", tex):
            row = re.sub(rf"{layout}|[][{{}}()/&.,;]", " ", row)
            sides = ["".join(side.split()) for side in re.split(r"\\[lg]eq?\b", row)]
            yield from ("≤".join(pair) for pair in pairwise(sides))


@cache
def marks_of_statements():
    """What belongs to a statement: a long inequality, or a constant of three digits."""
    marks = {}
    for statement in statements().values():
        text = "\n\n".join(block.text for block in statement.children)
        found = [one for one in inequalities(text) if len(one) > 20]
        found += re.findall(r"\d{3,}", text)
        marks |= dict.fromkeys(found, statement.title)
    return marks


def retyped(source):
    """The places where a deck has typed what it should take from the book."""
    faults = re.findall(
        rf"(?m)^(?:.*\{{admonition\}} {NAME}|\**{NAME}\**[:.] .*\$)", source
    )
    typed = {*inequalities(source), *re.findall(r"(?<![\w.#])\d+", source)}
    marks = marks_of_statements()
    return faults + [f"{mark}, of {marks[mark]}" for mark in typed & marks.keys()]


@pytest.mark.parametrize("deck", DECKS)
def test_no_statement_is_typed_again(deck):
    assert retyped(DECKS[deck]) == []


@pytest.mark.parametrize(
    "slide",
    [
        ":::{admonition} Theorem 4 (SGD learns)\nIt does.\n:::",
        "Lemma 13: its gap is at most $1/n$.",
        r"So $\mathbb E F(\hat w) - F(w^\star) \leq GD/\sqrt{n}$.",
        r"The error is at least $\varphi/136$.",
    ],
    ids=["box", "paragraph", "inequality", "constant"],
)
def test_a_retyped_statement_is_caught(slide):
    assert len(retyped(slide)) == 1


@pytest.mark.parametrize("deck", DECKS)
def test_every_statement_that_a_deck_names_is_in_the_book(deck):
    titles = " ".join(statement.title for statement in statements().values())
    named = re.findall(NAME, " ".join(DECKS[deck].split()))
    assert {*named} - {*re.findall(NAME, titles)} == set()
