"""Grade a problem set, write the feedback and grades.csv, and say who needs a human.

Run it again after marking the proofs, or when more work arrives: it runs only the
notebooks that are new or changed. It never alters `submitted`.
"""

import argparse
import sys
import textwrap
from pathlib import Path

from grading.course import CHECK, NOT_GRADED, PACK, UNMARKED, Course, Outcome
from grading.export import submitted
from grading.handed_in import contents


def table(outcomes: list[Outcome]) -> str:
    """The worst comes last, where a long table leaves it on the screen."""
    rows = [(x.student, need, why) for x in outcomes for need, why in x.needs]
    if not rows:
        return "Nobody needs a human."
    rows.sort(key=lambda row: [UNMARKED, CHECK, NOT_GRADED].index(row[1]))
    rows.insert(0, ("student", "what", "why"))
    width = max(len(student) for student, _, _ in rows)
    lines = [f"{who:{width}}  {need:10}  {why}" for who, need, why in rows]
    return "Who needs a human:\n" + textwrap.indent("\n".join(lines), "  ")


def show(text: str) -> None:
    """Names and errors come from students, and must not steer the terminal."""
    print("".join(x if x.isprintable() or x == "\n" else "?" for x in text), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="a problem set, such as ps1")
    parser.add_argument("--student", help="only the student with this folder")
    parser.add_argument("--force", action="store_true", help="run unchanged work too")
    arguments = parser.parse_args()

    root = next((x for x in (Path.cwd(), PACK) if (x / "gradebook.db").exists()), None)
    if root is None:
        parser.error("there is no gradebook.db here: change to the course's directory")
    course = Course(root, arguments.set)
    if course.name not in course.sets:
        parser.error(f"no set {course.name}: choose from {', '.join(course.sets)}")
    if not contents(submitted(course.directory)) and not course.students:
        parser.error(f"nothing to grade: save work in submitted/NAME/{course.name}")
    if arguments.student not in (None, *course.students):
        parser.error(f"there is no folder submitted/{arguments.student}")

    outcomes = []
    for student in [arguments.student] if arguments.student else course.students:
        outcome = course.grade(student, arguments.force)
        show(f"{student}: {outcome.summary}")
        outcomes.append(outcome)
    course.export()
    outcomes += course.doubts()
    show("\nThe marks are in grades.csv, and the pages in feedback.\n")
    show(table(outcomes))
    sys.exit(any(need == NOT_GRADED for x in outcomes for need, _ in x.needs))


if __name__ == "__main__":
    main()
