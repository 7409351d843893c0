"""The scripts that the site's pages run, and other answers to its exercises."""

import tomllib
from collections import defaultdict
from pathlib import Path

from exercises import in_place
from markup import ROOT, read_book

CHAPTERS = [page for page in read_book().pages if page.chapter]
EXERCISES = {
    label: (page, exercise)
    for page in CHAPTERS
    for label, exercise in in_place(page).items()
}
EXPERIMENTS = {
    path.stem: path.read_text("utf-8")
    for path in sorted(ROOT.glob("book/experiments/*.py"))
}


def answers(label):
    """Pairs of an answer and words that its verdict must hold."""
    page, exercise = EXERCISES[label]
    path = Path(__file__).parent / "book" / "answers" / f"{page.name}.toml"
    listed = tomllib.loads(path.read_text("utf-8"))[label]
    assert len(listed["right"]) >= 2
    assert len(listed["wrong"]) >= 3
    yield exercise.solution, "Correct."
    yield exercise.starter, "Not yet. "
    for answer in listed["right"] + listed["wrong"]:
        code = exercise.solution
        for old, new in answer["replace"]:
            assert code.count(old) == 1, old
            code = code.replace(old, new)
        yield code, answer["says"] if answer in listed["wrong"] else "Correct."


# Runs code in the page's worker, past the editor. Gives every message, with its time.
RUN = """([code, check]) => new Promise(done => {
    const [messages, start] = [[], performance.now()];
    python.run(code, check, message => {
        messages.push({...message, seconds: (performance.now() - start) / 1000});
        if (['done', 'crash'].includes(message.kind)) done(messages);
    });
})"""


def in_the_page(tab, code, check=""):
    """What each kind of message said, joined."""
    said = defaultdict(str)
    for message in tab.evaluate(RUN, [code, check]):
        said[message["kind"]] += message.get("text") or ""
    return said
