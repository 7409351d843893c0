"""Take each student's work through nbgrader, one student at a time."""

import filecmp
import logging
import shutil
import tempfile
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.apps import NbGrader
from nbgrader.converters import (
    Autograde,
    BaseConverter,
    GenerateFeedback,
    NbGraderException,
)
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from traitlets.config import Application

from .export import Export, everyone, graded, submitted
from .handed_in import HandedIn, contents, files_in, find
from .parts import Part, label, problem_sets
from .reasons import concerns, marks
from .repair import repair

PACK = Path(__file__).resolve().parents[1]
LOG = "grade.log"
UNMARKED, CHECK, NOT_GRADED = "mark", "check", "NOT GRADED"


@dataclass
class Outcome:
    student: str
    summary: str
    needs: list[tuple[str, str]]  # What a human must do, and why.


class Course:
    """One problem set in one course directory."""

    def __init__(self, root: Path, name: str) -> None:
        log = logging.getLogger("grade")
        log.setLevel(logging.INFO)
        log.addHandler(logging.FileHandler(root / LOG, "w", "utf-8"))
        self.name, self.app = name, NbGrader(log=log)
        # The second matters if the directory was made before it had grade.py.
        for folder in dict.fromkeys([root, PACK]):
            Application.load_config_file(self.app, "nbgrader_config.py", str(folder))
        self.app.coursedir = CourseDirectory(parent=self.app, root=str(root))
        self.directory = self.app.coursedir
        with self.gradebook() as gradebook:
            self.sets = problem_sets(gradebook)
            self.students = everyone(self.directory, gradebook)

    def gradebook(self) -> Gradebook:
        return Gradebook(self.directory.db_url, self.directory.course_id)

    def folder(self, step: str, student: str) -> Path:
        step = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(step, student, self.name))

    def autograded(self, student: str) -> NotebookNode | None:
        path = self.folder("autograded", student) / f"{self.name}.ipynb"
        return nbformat.read(path, 4) if path.exists() else None

    def grade(self, student: str, force: bool) -> Outcome:
        try:
            return self._grade(student, force)
        except Exception as error:  # One student's failure must not stop the rest.
            self.app.log.exception("Could not grade %s", student)
            cause = error
            if isinstance(error, NbGraderException):
                cause = "nbgrader failed"
            return self.not_graded(student, [f"{cause}: see {LOG}"])

    def _grade(self, student: str, force: bool) -> Outcome:
        work = find(submitted(self.directory) / student, self.name, self.sets)
        if work.is_unusable:
            return self.not_graded(student, work.notes)
        if work.notebook:
            notebook, notes = repair(work.notebook, self.sets[self.name])
            work.notes += notes
            if force or not self.is_current(student, work, notebook):
                self.autograde(student, work, notebook)
        elif not self.autograded(student):
            return Outcome(student, "–", [(CHECK, "nothing handed in")])
        self.convert(GenerateFeedback, self.folder("autograded", student))
        return self.outcome(student, work)

    def not_graded(self, student: str, reasons: list[str]) -> Outcome:
        # Feedback on an earlier file must not be sent by mistake.
        (self.folder("feedback", student) / f"{self.name}.html").unlink(missing_ok=True)
        return Outcome(student, "not graded", [(NOT_GRADED, why) for why in reasons])

    def companions(self, student: str, work: HandedIn) -> dict[Path, Path]:
        """The files that go with the notebook, by their paths from its folder."""
        home, stamp = (
            work.path.parent,
            self.folder("submitted", student) / "timestamp.txt",
        )
        found = {
            path.relative_to(home): path
            for entry in contents(home)
            if entry.name.lower() not in self.sets
            for path in files_in(entry)
            if path != work.path and path.suffix != ".ipynb" and path.is_file()
        }
        return found | ({Path(stamp.name): stamp} if stamp.exists() else {})

    def is_current(self, student: str, work: HandedIn, notebook: NotebookNode) -> bool:
        before, folder = self.autograded(student), self.folder("autograded", student)
        with self.gradebook() as gradebook:
            if not (before and graded(gradebook, self.name, student)):
                return False
        return (
            "executed_apart" in before.metadata
            and _sources(before) == _sources(notebook)
            and all(
                (folder / name).is_file() and filecmp.cmp(path, folder / name, False)
                for name, path in self.companions(student, work).items()
            )
        )

    def autograde(self, student: str, work: HandedIn, notebook: NotebookNode) -> None:
        """Give nbgrader a repaired copy, under the name that it expects."""
        before = self.autograded(student)
        same = set(_sources(before) if before else ()) & set(_sources(notebook))
        unchanged = _questions(self.sets[self.name], {name for name, _ in same})
        with self.gradebook() as gradebook:
            earlier = graded(gradebook, self.name, student)
            grades = earlier.notebooks[0].grades if earlier else []
            settled = [
                grade.id
                for grade in grades
                if grade.name in unchanged
                and grade.manual_score is not None
                and not grade.needs_manual_grade
            ]
            for grade in grades:  # If nbgrader fails, these must not pass for new.
                grade.auto_score = None
            gradebook.db.commit()
        root = self.directory.root
        with tempfile.TemporaryDirectory(prefix=".copy", dir=root) as copies:
            folder = Path(copies, student, self.name)
            for name, path in self.companions(student, work).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / name)
            folder.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, folder / f"{self.name}.ipynb")
            if (stamp := folder / "timestamp.txt").exists():
                _check_date(stamp)
            self.convert(Autograde, folder, submitted_directory=Path(copies).name)
        # nbgrader asks for every manual mark again, even if the answer is the same.
        with self.gradebook() as gradebook:
            for grade_id in settled:
                gradebook.find_grade_by_id(grade_id).needs_manual_grade = False
            gradebook.db.commit()

    def convert(self, step: type[BaseConverter], folder: Path, **paths: str) -> None:
        directory = CourseDirectory(parent=self.app, root=self.directory.root, **paths)
        converter = step(directory, parent=self.app, force=True)
        # nbgrader would search by pattern, and so miss a name such as "Ada [late]".
        converter.init_notebooks = lambda: None
        converter.assignments = {str(folder): [str(folder / f"{self.name}.ipynb")]}
        if step is Autograde:  # The copy is repaired already.
            steps = converter.sanitize_preprocessors
            converter.sanitize_preprocessors = [
                x for x in steps if "Repair" not in str(x)
            ]
        converter.start()

    def outcome(self, student: str, work: HandedIn) -> Outcome:
        notebook = self.autograded(student)
        with self.gradebook() as gradebook:
            found = gradebook.find_submission_notebook(self.name, self.name, student)
            needs = [(CHECK, why) for why in work.notes + concerns(found, notebook)]
            waiting = [
                x.part.question for x in marks(found, notebook) if x.score is None
            ]
            total = max(0, found.score - (found.late_submission_penalty or 0))
            summary = f"{total:g} of {found.max_score:g}"
        if waiting:
            summary += " so far"
            needs.append((UNMARKED, f"proofs {', '.join(waiting)}"))
        if (
            work.path
            and work.path != self.folder("submitted", student) / f"{self.name}.ipynb"
        ):
            summary += f', from "{work.path.name}"'
        return Outcome(student, summary, needs)

    def doubts(self) -> list[Outcome]:
        """Work that belongs to nobody, and students who may have two folders."""
        found, seen = [], {}
        for path in contents(submitted(self.directory)):
            if not path.is_dir():
                why = f'"{path.name}" is in no folder: move it to NAME/{self.name}'
                found.append(Outcome("?", "", [(NOT_GRADED, why)]))
        for student in self.students:
            key = "".join(unicodedata.normalize("NFKC", student).casefold().split())
            if seen.setdefault(key, student) != student:
                why = f'is this the same student as "{seen[key]}"?'
                found.append(Outcome(student, "", [(CHECK, why)]))
        return found

    def export(self) -> None:
        to = str(Path(self.directory.root, "grades.csv"))
        with self.gradebook() as gradebook:
            Export(parent=self.app, to=to).export(gradebook)


def _check_date(stamp: Path) -> None:
    try:
        parse_utc(stamp.read_text("utf-8").strip() or None)
    except ValueError as error:
        raise ValueError(f"{stamp.name} holds no date ({error})") from error


def _sources(notebook: NotebookNode) -> list[tuple[str, str]]:
    return [(label(cell), cell.source) for cell in notebook.cells]


def _questions(parts: list[Part], answers: set[str]) -> set[str]:
    return {part.name for part in parts if part.answer in answers}
