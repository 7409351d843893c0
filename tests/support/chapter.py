"""The tests that every notebook inherits. docs/writing.md shows how to use them."""

import nbformat
import pytest

from markup import read_book
from tests.support.drawn import outside_limits, same_marks
from tests.support.notebook import Notebook, shared_variables
from tests.support.prose import prose_of
from tests.support.prose_numbers import broken_ties, number_after, settings_of

PAGES = {page.name: page for page in read_book().pages if page.path.suffix == ".ipynb"}


def right(replacements):
    """Another answer to an exercise: its solution, with {old: new} replaced."""
    return replacements, "Correct."


def wrong(says, replacements):
    """The same for a wrong answer, with words that its verdict must hold."""
    return replacements, says


def stored_texts(page):
    """What each code cell printed or gave when the notebook was last refreshed."""
    for cell in nbformat.read(PAGES[page].path, as_version=4).cells:
        if cell.cell_type == "code" and cell.id not in PAGES[page].experiments:
            yield "".join(x.get("text") or x.data["text/plain"] for x in cell.outputs)


class Chapter:
    page = ""
    fixed = ()  # The figures that have no parameter.
    cropped = {}  # For a figure, the marks that it cuts off on purpose.
    edits = {}  # For a title, the figures that change, and the edits.

    @pytest.fixture(scope="class")
    @classmethod
    def nb(cls):
        return Notebook([b for b in PAGES[cls.page].blocks if b.kind == "code"])

    def numbers(self, nb):
        """For each phrase of the prose that holds a number, what that number is."""
        return {}

    def printed(self, anchor, place=1, page=None):
        """The number in that place after the anchor, in a page's outputs."""
        return number_after("\n".join(stored_texts(page or self.page)), anchor, place)

    def edited(self, nb, **edits):
        """``nb.edited``, which must also leave no mark outside its axes."""
        after = nb.edited(**edits)
        for name, figure in after.figures.items():
            assert not outside_limits(figure) - set(self.cropped.get(name, ())), name
        return after

    def slides(self, nb):
        """The part of a deck that quotes this page's numbers, and a tie for each."""
        return "", {}

    def test_the_stored_outputs_are_what_the_cells_give(self, nb):
        stored = stored_texts(self.page)
        for cell, result, text in zip(nb.cells, nb.results, stored, strict=True):
            assert result.text == text, f"run make refresh; in\n{cell.text}"

    def test_every_number_in_the_prose_and_the_slides_is_tied(self, nb):
        prose, ties = prose_of(PAGES[self.page]), self.numbers(nb)
        faults = list(broken_ties(prose, ties, settings_of(nb)))
        text, ties = self.slides(nb)
        faults += broken_ties(" ".join(text.split()), ties, set())
        assert not faults, "\n".join(faults)

    def test_sections_share_no_variable_that_they_change(self, nb):
        assert not shared_variables(nb)

    def test_any_cell_reruns_with_the_same_result(self, nb):
        # Backwards, so that each cell meets whatever a later one changed in place.
        for k in reversed(range(len(nb.cells))):
            first, again = nb.results[k], nb.rerun(k)
            assert again.text == first.text, nb.cells[k].text
            assert not first.figure or same_marks(first.figure, again.figure)

    def test_the_figures_follow_a_readers_edits(self, nb):
        changed, before = set(), self.edited(nb).figures
        for title, (expected, edits) in self.edits.items():
            after = self.edited(nb, **edits).figures
            moved = {f for f in after if not same_marks(before[f], after[f])}
            assert moved == set(expected), title
            changed |= moved
        assert changed == before.keys() - set(self.fixed)
