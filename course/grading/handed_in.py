"""Find a student's notebook by what it holds, whatever it is called."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .parts import Part, label, words

# What Jupyter, macOS and Windows leave in a folder.
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|.*\.Identifier")


class Unusable(Exception):
    """The message says why, and reads on from the name of the file."""


@dataclass
class HandedIn:
    path: Path | None = None
    notebook: NotebookNode | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def is_unusable(self) -> bool:
        return self.path is None and bool(self.notes)


def contents(folder: Path) -> list[Path]:
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in entries if not LITTER.fullmatch(path.name))


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for entry in contents(path) for file in files_in(entry)]


def read(path: Path) -> NotebookNode:
    try:
        # Only the text is kept, so a fault elsewhere, as in an output, does no harm.
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        for cell in notebook.cells:
            cell.source = "".join(cell.source)
            if cell.cell_type not in ("code", "markdown", "raw"):
                raise ValueError(f"cell {label(cell)} is of type {cell.cell_type!r}")
            label(cell)  # Its metadata must be readable too.
    except Exception as error:  # nbformat has no one error for a malformed file.
        cause = str(error.__cause__ or error).partition("\n")[0][:80]
        raise Unusable(f"cannot be read as a notebook ({cause})") from error
    return notebook


def check_set(notebook: NotebookNode, name: str, sets: dict[str, list[Part]]) -> None:
    """Raise Unusable unless the notebook answers this gradebook's set of that name."""
    labels = {label(cell) for cell in notebook.cells}
    text = "\n".join(cell.source for cell in notebook.cells)
    answers = {key: [part for part in sets[key] if not part.is_ours] for key in sets}
    found = {
        key: sum(part.name in labels or part.is_defined_in(text) for part in parts)
        for key, parts in answers.items()
    }
    likeliest = max(found, key=found.__getitem__)
    if found[likeliest] > found[name]:
        raise Unusable(f"is {likeliest}, not {name}")
    if not found[name]:
        raise Unusable(f"has none of the questions of {name}")
    known = {part.name for parts in sets.values() for part in parts}
    strange = sorted(x for x in labels - known if x.startswith(("answer-", "written-")))
    if strange and found[name] < len(answers[name]):
        raise Unusable(
            f"is another version of {name}: this gradebook has no {strange[0]}"
        )


def find(student: Path, name: str, sets: dict[str, list[Part]]) -> HandedIn:
    """Choose from all of a student's folder, except the folders of the other sets."""
    rivals = {key.lower() for key in sets if key != name}
    places = [x for x in contents(student) if x.name.lower() not in rivals]
    candidates, faults, others = {}, [], []

    def shown(*paths: Path) -> str:
        return " and ".join(f'"{path.relative_to(student)}"' for path in paths)

    for path in (file for place in places for file in files_in(place)):
        try:
            notebook = read(path)
            check_set(notebook, name, sets)
            candidates[path] = notebook
        except Unusable as why:
            if "ipynb" in path.name.lower():
                faults.append(f"{shown(path)} {why}")
            else:
                others.append(path)

    if not places:
        for path in files_in(student) if student.is_dir() else ():
            with suppress(Unusable):
                check_set(read(path), name, sets)
                faults.append(f"{shown(path)} is {name}, in the folder of another set")
    if not candidates:
        faults += [f"{shown(path)} is not a notebook of {name}" for path in others]
        return HandedIn(notes=faults or ["the folder is empty"] * bool(places))
    work = {path: _work(notebook, sets[name]) for path, notebook in candidates.items()}
    if len(set(work.values()) - {()}) > 1:
        why = f"{shown(*candidates)} differ: move away all but the one that counts"
        return HandedIn(notes=[why, *faults])
    chosen = max(work, key=lambda path: (bool(work[path]), path.stem == name))
    for path in work:
        if path != chosen:
            kind = "the same" if work[path] else "blank"
            faults.append(f"graded {shown(chosen)}; {shown(path)} is {kind}")
    return HandedIn(chosen, candidates[chosen], faults)


def _work(notebook: NotebookNode, parts: list[Part]) -> tuple[str, ...]:
    """What the student added to the notebook that was handed out."""
    ours = {words(part.source.split("### BEGIN HIDDEN")[0]) for part in parts} | {""}
    return tuple(
        cell.source + str(cell.get("attachments") or "")
        for cell in notebook.cells
        if words(cell.source) not in ours
    )
