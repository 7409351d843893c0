"""Say why marks were lost: to the student, and to whoever must check."""

import builtins
import re
from dataclasses import dataclass

from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbgrader.api import SubmittedNotebook

from .execute import FATAL
from .parts import Part, label, parts_of

# These may be the fault of the machine that grades.
ABSENCES = ("ModuleNotFoundError", "ImportError", "FileNotFoundError")


@dataclass(frozen=True)
class Mark:
    part: Part
    score: float | None  # None until it is marked.
    reason: str  # Ours, in plain text.
    comment: str  # The marker's, in Markdown.
    is_stale: bool  # Marked by hand, and graded again since.


def marks(submission: SubmittedNotebook, notebook: NotebookNode) -> list[Mark]:
    parts = parts_of(submission.notebook)
    cells = {label(cell): cell for cell in notebook.cells}
    grades = {grade.name: grade for grade in submission.grades}
    comments = {note.name: note.manual_comment or "" for note in submission.comments}
    found = []
    for part in (part for part in parts if part.name in grades):
        grade, comment = grades[part.name], comments.get(part.answer, "").strip()
        score, reason, by_hand = grade.score, "", grade.manual_score is not None
        if not by_hand and grade.auto_score is None:
            score, reason = None, "Not marked yet."
        elif score < part.points:
            if part.role == "test" and grade.auto_score == 0:
                question = [x for x in parts if x.answer == part.answer]
                reason = _why_it_failed(part, question, cells)
            elif grade.auto_score == 0 and not by_hand:
                reason = "Not answered."
            elif not comment:
                reason = "Marked by hand. Ask your marker for the reason."
        is_stale = by_hand and grade.needs_manual_grade
        found.append(Mark(part, score, reason, comment, is_stale))
    return found


def _error(cell: NotebookNode | None) -> NotebookNode | None:
    outputs = cell.get("outputs", ()) if cell else ()
    return next((x for x in reversed(outputs) if x.output_type == "error"), None)


def _kind(error: NotebookNode) -> str:
    """Only Python's own names, since the student's code chooses any other."""
    return error.ename if hasattr(builtins, error.ename) else "an error"


def _why_it_failed(test: Part, question: list[Part], cells: dict) -> str:
    """Quotes the student's code and the self-check, but nothing from the hidden test.

    Even the message of its error may hold the hidden inputs.
    """
    answer, error = question[0], _error(cells.get(test.name))
    if answer.name not in cells or cells[answer.name].source == answer.source:
        return "Not answered."
    if error is None:
        return "The hidden test gave no marks."
    name, source = answer.function or "Your code", cells[answer.name].source
    if error.ename in FATAL:
        return f"{name} {FATAL[error.ename]}."
    if error.ename == "NameError" and f"'{name}'" in error.evalue:
        if early := _error(cells[answer.name]):
            return f"Your cell stopped with {_kind(early)} before it defined {name}."
        return f"Your notebook does not define {name}. Keep the name that we gave it."
    if error.ename == "NotImplementedError" and "raise NotImplementedError" in source:
        return f"{name} still reaches the line raise NotImplementedError()."
    traceback = strip_ansi("\n".join(error.traceback))
    if frames := re.findall(rf"line (\d+), in {name}\b", traceback):
        lines = source.lstrip("\n").split("\n")[int(frames[-1]) - 1 :]
        where = f", at your line: {lines[0].strip()}" if lines else "."
        return f"{name} stopped with {_kind(error)}{where}"
    for check in (part for part in question if part.role == "check"):
        if slip := _error(cells.get(check.name)):
            hint = slip.evalue[:300] if slip.ename == "AssertionError" else ""
            return f"{name} fails the hidden test, and the self-check too. {hint}"
    if error.ename != "AssertionError":
        return f"What {name} returned is not in the form that the question asks for."
    return (
        f"{name} passes the self-check, but is wrong on other inputs. "
        "Check each condition in the question, and the extreme cases."
    )


def concerns(submission: SubmittedNotebook, notebook: NotebookNode) -> list[str]:
    """What a marker should look at, apart from proofs that are yet to be marked."""
    parts = {part.name: part for part in parts_of(submission.notebook)}
    found, where = [], "the preamble"
    for cell in notebook.cells:
        part, error = parts.get(label(cell)), _error(cell)
        where = (part and part.question) or where
        if error and error.ename in FATAL:
            found.append(f"{where}: the code {FATAL[error.ename]}")
        elif error and (error.ename in ABSENCES or (part and part.role == "given")):
            found.append(f"{where}: {error.ename}: {error.evalue[:80]}")
    for mark in marks(submission, notebook):
        if mark.is_stale:
            found.append(f"{mark.part.question}: graded again, so confirm your mark")
        elif mark.reason.startswith("Marked by hand"):
            found.append(f"{mark.part.question}: lost marks, but has no comment")
    return list(dict.fromkeys(found))
