"""Turn course/problem_sets/*.py into an nbgrader course directory.

Usage: python course/build_problem_sets.py DIRECTORY
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

HERE = Path(__file__).resolve().parent
SOURCES = sorted((HERE / "problem_sets").glob("ps*.py"))
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

# For each role: does the student write the cell, and does it carry marks?
ROLES = {
    "written": {"solution": True, "grade": True},
    "answer": {"solution": True, "grade": False},
    "check": {"solution": False, "grade": False},
    "test": {"solution": False, "grade": True},
}

RULES = """\
**How to work.** Replace each `YOUR CODE HERE`, with the `raise` below it, and each
`YOUR ANSWER HERE`. You may quote any result of the book. A *self-check* catches common
slips and carries no marks: hidden tests, on other inputs, give each function all of its
marks or none, whatever your other answers. Add cells if you like, but keep the names of
our functions. Before handing in, restart the kernel and run all cells: each self-check
reports on its own question, and no cell may take over 30 seconds. Hand in one `.ipynb`
file.

**To install,** run `pip install jupyterlab` and `pip install` the `.whl` file that came
with this notebook, under Python 3.11 or later."""

SELF_CHECK = """\
# This lets each self-check report without stopping the cells below it.
from contextlib import contextmanager


@contextmanager
def self_check(name):
    try:
        yield
    except (NotImplementedError, AssertionError) as error:
        skipped = isinstance(error, NotImplementedError)
        verdict = "not answered yet." if skipped else f"failed. {error}"
        error._render_traceback_ = lambda: [f"Self-check of {name}: {verdict}"]
        get_ipython().showtraceback()
    except Exception:
        print(f"Self-check of {name}: failed.")
        get_ipython().showtraceback()
    else:
        print(f"Self-check of {name}: passed.")"""

# The function keeps a test's variables apart from the student's. Warnings are silenced
# in case the student has turned them into errors.
HIDDEN_TEST = """\
# Hidden tests for `{name}` run here. Leave this cell in place.
### BEGIN HIDDEN TESTS
def _hidden_test():
{body}


import warnings

with warnings.catch_warnings(action="ignore"):
    _hidden_test()
### END HIDDEN TESTS"""


def solved_notebook(source: Path) -> NotebookNode:
    """The source as a notebook, with its cells' roles spelt as nbgrader wants them."""
    cells = jupytext.read(source, fmt="py:percent").cells
    cells.insert(1, nbformat.v4.new_markdown_cell(RULES))
    for number, cell in enumerate(cells):
        role = next((role for role in ROLES if role in cell.metadata), None)
        name = cell.metadata[role] if role else number
        cell.id = f"{role or 'given'}-{name}"
        cell.metadata = {"nbgrader": _grading(cell, role or "check")}
        if role == "test":
            body = textwrap.indent(cell.source, "    ")
            cell.source = HIDDEN_TEST.format(name=name, body=body)
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _grading(cell: NotebookNode, role: str) -> dict[str, Any]:
    flags = ROLES[role]
    points = {"points": cell.metadata["points"]} if flags["grade"] else {}
    fixed = {"schema_version": 3, "task": False, "locked": not flags["solution"]}
    return {"grade_id": cell.id, **flags, **points, **fixed}


def _let_run_all_finish(notebook: NotebookNode) -> None:
    """Keep a skipped or broken answer from stopping the questions after it."""
    for cell in notebook.cells:
        role, _, name = cell.id.partition("-")
        if role == "check":
            body = textwrap.indent(cell.source.removeprefix("# Self-check\n"), "    ")
            cell.source = f'with self_check("{name}"):\n{body}'
        elif role == "answer":
            cell.metadata.tags = ["raises-exception"]
    helper = nbformat.v4.new_code_cell(SELF_CHECK, id="given-selfcheck")
    helper.metadata.nbgrader = _grading(helper, "check")
    helper.metadata.jupyter = {"source_hidden": True}
    notebook.cells.insert(2, helper)


def nbgrader(course: Path, *arguments: str) -> None:
    # nbgrader looks for alembic on PATH, even if this environment is not activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command = [sys.executable, "-m", "nbgrader", *arguments]
    subprocess.run(command, cwd=course, env=os.environ | {"PATH": path}, check=True)


def build(course: Path, sources: Sequence[Path] = SOURCES) -> None:
    """Write the solved notebooks, and have nbgrader make the students' from them."""
    if (course / "submitted").exists():
        sys.exit(
            f"{course} holds students' work, and building would erase their marks. "
            "Move the whole directory elsewhere, and grade there."
        )
    for generated in ("source", "release", "grading"):
        shutil.rmtree(course / generated, ignore_errors=True)
    (course / "gradebook.db").unlink(missing_ok=True)
    for source in sources:
        folder = course / "source" / source.stem
        folder.mkdir(parents=True)
        notebook = solved_notebook(source)
        _let_run_all_finish(notebook)
        nbformat.write(notebook, folder / f"{source.stem}.ipynb")
    for script in ("grade.py", "nbgrader_config.py"):
        shutil.copy(HERE / script, course)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(HERE / "grading", course / "grading", ignore=caches)
    nbgrader(course, "generate_assignment", "*", "--log-level=WARN")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]))
