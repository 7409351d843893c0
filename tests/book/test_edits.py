"""The notebooks hold up when a reader edits them, as docs/writing.md requires."""

import ast
import re
import tomllib
from functools import lru_cache
from pathlib import Path

import pytest

from drawn import outside_limits, same_marks
from markup import read_book
from notebook_cells import RIGHTLY, Cell, code_cells, names
from notebook_edits import edited, run

PAGES = {page.name: page for page in read_book().pages if page.path.suffix == ".ipynb"}
PLANS = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in sorted(Path(__file__).with_name("edits").glob("*.toml"))
}
every_notebook = pytest.mark.parametrize("name", PAGES)


@lru_cache(maxsize=1)
def quick_run(name):
    return run(edited(code_cells(PAGES[name]), PLANS[name].get("quick", [])))


@pytest.mark.parametrize("name", [name for name in PAGES if PAGES[name].chapter])
def test_every_figure_of_a_chapter_is_changed_by_some_edit(name):
    assert name in PLANS, f"write tests/book/edits/{name}.toml"
    edits = PLANS[name]["edit"].values()
    changed = {figure for edit in edits for figure in edit.get("changes", [])}
    figures = {cell.figure for cell in code_cells(PAGES[name]) if cell.figure}
    assert changed == figures - set(PLANS[name].get("fixed", []))


@pytest.mark.parametrize(
    ("name", "title"),
    [(name, title) for name in PLANS for title in PLANS[name]["edit"]],
)
def test_an_edit_runs_and_the_figures_follow_it(name, title):
    plan, before = PLANS[name], quick_run(name)
    edit = plan["edit"][title]
    assert plan.keys() <= {"quick", "fixed", "cropped", "edit"}
    assert edit.keys() <= {"replace", "changes", "keeps", "holds"}
    after = run(edited(before.cells, edit["replace"]), before)
    for figure in edit.get("changes", []):
        assert not same_marks(before.figures[figure], after.figures[figure]), figure
    for figure in edit.get("keeps", []):
        assert same_marks(before.figures[figure], after.figures[figure]), figure
    for figure, drawing in after.figures.items():
        cropped = set(plan.get("cropped", {}).get(figure, []))
        assert not outside_limits(drawing) - cropped, figure
    for claim in edit.get("holds", []):
        assert eval(claim, after.namespace | {"figures": after.figures}), claim


def faulty_checks(source):
    """The asserts that have no message, or that pin a number against the rules."""
    tree = ast.parse(source)
    for check in ast.walk(tree):
        if not isinstance(check, ast.Assert):
            continue
        if check.msg is None:
            yield f"no message: {ast.unparse(check)}"
        elif re.search("Expected|rightly", message := ast.unparse(check.msg)):
            later = {type(s) for s in tree.body if s.end_lineno > check.end_lineno}
            if not re.search(rf"Expected .+ for .+\. {RIGHTLY}", message):
                yield f"not 'Expected … for …. {RIGHTLY}': {message}"
            elif check not in tree.body or later - {ast.Assert}:
                yield f"not last in its cell: {message}"


@every_notebook
def test_every_check_explains_itself(name):
    cells = code_cells(PAGES[name])
    assert not [fault for cell in cells for fault in faulty_checks(cell.source)]


def borrowed_from_solutions(cells):
    """The names that a cell needs, and that another exercise's solution bound last."""
    owner, borrowed = {}, set()
    for cell, (binds, needs) in zip(cells, names(cells), strict=True):
        borrowed |= {
            f"{name} of {owner[name]}"
            for name in needs
            if owner.get(name, "") not in ("", cell.solution)
        }
        owner |= dict.fromkeys(binds, cell.solution)
    return borrowed


@every_notebook
def test_no_cell_depends_on_whether_a_solution_was_run(name):
    assert not borrowed_from_solutions(code_cells(PAGES[name]))


@pytest.mark.parametrize(
    "source",
    [
        "assert x",
        "def f():\n    assert x",
        "assert x, 'Expected 1 for n = 2.'",
        f"assert x, 'Expected 1 for n = 2. {RIGHTLY}'\nprint(x)",
        f"for x in y:\n    assert x, 'Expected 1 for n = 2. {RIGHTLY}'",
    ],
)
def test_a_faulty_check_is_noticed(source):
    assert list(faulty_checks(source))


@pytest.mark.parametrize(
    "cells",
    [
        [Cell("n = 1", solution="a"), Cell("print(n)")],
        [Cell("n = 1", solution="a"), Cell("n = n + 1", solution="b")],
        [Cell("n = 0\ndef f(): return n"), Cell("n = 1", solution="a"), Cell("f()")],
        [Cell("import os as n", solution="a"), Cell("print(n)")],
        [Cell("import re as n"), Cell("import os as n", solution="a"), Cell("n")],
    ],
)
def test_a_name_borrowed_from_a_solution_is_noticed(cells):
    assert borrowed_from_solutions(cells) == {"n of a"}


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("assert n == 1", AssertionError),
        ("assert n == 1, 'The bound holds for every n.'", AssertionError),
        ("[0, 1][n]", IndexError),
        ("import warnings\nif n > 1: warnings.warn('overflow')", UserWarning),
    ],
)
def test_a_cell_that_an_edit_breaks_is_noticed(source, error):
    before = run([Cell("n = 1"), Cell(source)])
    with pytest.raises(error):
        run(edited(before.cells, [("n = 1", "n = 2")]), before)


def test_a_hidden_cell_cannot_be_edited():
    with pytest.raises(LookupError):
        edited([Cell("n = 1", hidden=True)], [("n = 1", "n = 2")])


@pytest.mark.parametrize(
    "mark",
    ["plot([0, n])", "bar(0, n)", "scatter(0, n)", "axhline(n)", "text(0, n, 'n')"],
)
def test_a_mark_that_leaves_its_axes_is_noticed(mark):
    source = f"import matplotlib.pyplot as plt\nplt.{mark}\nplt.ylim(0, 2)\nplt.show()"
    before = run([Cell("n = 1"), Cell(source, figure="fig")])
    after = run(edited(before.cells, [("n = 1", "n = 3")]), before)
    assert not outside_limits(before.figures["fig"])
    assert outside_limits(after.figures["fig"])
