"""grades.csv, with nbgrader's columns and a note, and safe to open in a spreadsheet."""

import csv
from pathlib import Path

from nbgrader.api import Assignment, Gradebook, Student, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin

from .handed_in import HandedIn, contents, find
from .parts import problem_sets

COLUMNS = (
    "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
    "raw_score,late_submission_penalty,score,max_score,note"
)


def submitted(course: CourseDirectory) -> Path:
    return Path(course.root, course.submitted_directory)


def everyone(course: CourseDirectory, gradebook: Gradebook) -> list[str]:
    folders = {path.name for path in contents(submitted(course)) if path.is_dir()}
    return sorted(folders | {student.id for student in gradebook.students})


def graded(gradebook: Gradebook, name: str, student: str) -> SubmittedAssignment | None:
    """nbgrader records a submission even if it then fails, and totals that as 0."""
    for submission in gradebook.student_submissions(student):
        grades = [x for notebook in submission.notebooks for x in notebook.grades]
        ran = [x.auto_score is not None for x in grades if x.cell_type == "code"]
        if submission.name == name and (any(ran) or not ran):
            return submission
    return None


def as_text(value: object) -> object:
    """An apostrophe keeps a spreadsheet from reading text as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")):
        return f"'{value}"
    return value


class Export(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        course, sets = self.parent.coursedir, problem_sets(gradebook)
        records = {student.id: student for student in gradebook.students}
        rows = []
        for assignment in gradebook.assignments:
            name = assignment.name
            for student in everyone(course, gradebook):
                if _wanted(name, self.assignment) and _wanted(student, self.student):
                    folder = submitted(course) / student
                    work = find(folder, name, sets) if name in sets else HandedIn()
                    record = records.get(student) or Student(id=student)
                    submission = graded(gradebook, name, student)
                    rows.append(_row(assignment, record, submission, work))
        with open(self.to or "grades.csv", "w", encoding="utf-8", newline="") as file:
            print(COLUMNS, file=file)
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
            writer.writerows(map(as_text, row) for row in rows)


def _wanted(name: str, chosen: list) -> bool:
    return not chosen or name in map(str, chosen)


def _row(
    assignment: Assignment,
    student: Student,
    submission: SubmittedAssignment | None,
    work: HandedIn,
) -> list:
    scores = [None] * 3  # Work that is not graded has no score, which is not 0.
    if work.is_unusable:
        note = "not graded: " + "; ".join(work.notes)
        if submission:
            note += f"; an earlier grading gave {submission.score:g}"
    elif submission:
        raw, penalty = submission.score, submission.late_submission_penalty
        scores = [raw, penalty, max(0.0, raw - penalty)]
        note = "marking is not finished" if submission.needs_manual_grade else ""
    elif work.path:
        note = f"not graded: run python grade.py {assignment.name}"
    else:
        scores, note = [0.0] * 3, "nothing handed in"
    dates = [assignment.duedate, submission and submission.timestamp]
    names = [student.id, student.last_name, student.first_name, student.email]
    return [assignment.name, *dates, *names, *scores, assignment.max_score, note]
