"""Problem set 1 as the instructors' page has it: worked, graded, marked, returned."""

import base64
import io
import os
import re
import subprocess
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest
from playwright.sync_api import expect

from course.build_problem_sets import SOURCES, build, solved_notebook
from tests.support.classroom import Work, exported
from tests.support.classroom import mark as give
from tests.support.lab import jupyterlab

PAGE = Path(__file__).parents[2] / "book" / "instructors.md"
STUDENT = "=1+1"
HALVES = """\
def tuned_schedule(D, G, T, p):
    root = sp.sqrt(1 - p)
    return D * root * T ** (p - 1 / 2) / G, G * D * T ** (1 / 2) / root"""
PROOF = r"""As $\|w_t - u\|^2 \le D^2$ and a<b or c>d, it telescopes.

<script>window.hacked = true</script>

![my sketch](attachment:image.png)"""
COMMENT = r"Why is $1/\eta_t$ increasing?"


def follow(course, heading):
    """Run the commands under a heading of the page."""
    section = PAGE.read_text("utf-8").split(f"### {heading}\n")[1].split("\n##")[0]
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", section))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    run = subprocess.run(
        ["sh", "-ec", script],
        cwd=course,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


def work_on_ps1(course):
    """Right, skipped, wrong, broken and right, in that order."""
    solved = {cell.id: cell.source for cell in solved_notebook(SOURCES[0]).cells}
    work = Work(course, "ps1").write("answer-tuned_schedule", HALVES)
    work.write("answer-project_l1", "def project_l1(a):\n    return a")
    work.write("answer-influences", "def influences(:")
    work.write("answer-expected_gaps", solved["answer-expected_gaps"])
    work.write("written-falling_steps", PROOF)
    picture = io.BytesIO()
    plt.imsave(picture, [[0, 1] * 20] * 20)
    data = base64.b64encode(picture.getvalue()).decode()
    cell = work.cells[work.at("written-falling_steps")]
    cell.attachments = {"image.png": {"image/png": data}}
    return work.paste("answer-expected_gaps")


def stay_local(tab):
    """Refuse every request to another machine, and list them."""
    refused = []
    remote = re.compile(r"^https?://(?!127\.0\.0\.1)")
    tab.route(remote, lambda route: (refused.append(route.request.url), route.abort()))
    return refused


def shown(page):
    """What a reader of the proof sees, on the marking screen or in the feedback."""
    page.locator("mjx-container svg").first.wait_for()
    picture = page.get_by_alt_text("my sketch")
    return SimpleNamespace(
        text=page.locator("body").inner_text(),
        hacked=picture.evaluate("() => window.hacked"),
        picture_width=picture.evaluate("image => image.naturalWidth"),
        bad_formulas=page.locator("[data-mjx-error]").count(),
    )


def run_all(lab):
    outputs = lab.open("mine.ipynb").locator(".jp-OutputArea-output")
    lab.run_all()
    outputs.get_by_text("Self-check of expected_gaps").wait_for()
    return "\n".join(outputs.all_text_contents())


def mark(tab, seen):
    tab.get_by_role("menuitem", name="Nbgrader").click()
    tab.locator(".lm-Menu").get_by_text("Formgrader", exact=True).click()
    screen = tab.frame_locator("iframe")
    screen.get_by_role("link", name="Manual Grading").wait_for()
    seen.warnings = screen.locator(".alert-warning, .alert-danger").all_inner_texts()
    screen.locator("td a[href$='manage_submissions/ps1']").click()
    screen.get_by_role("row", name=STUDENT).locator(".autograde a").click()
    seen.button = screen.locator(".modal.in").inner_text()
    screen.get_by_role("button", name="OK", exact=True).click()
    screen.get_by_role("link", name="Manual Grading").click()
    screen.locator("td a[href$='gradebook/ps1']").click()
    screen.locator("td a[href$='ps1/ps1']").click()
    screen.get_by_text("Submission #2").wait_for()
    screen.get_by_role("button", name="Show All Names").click()
    screen.get_by_role("link", name=STUDENT).click()
    seen.marking = shown(screen)
    # The proof has changed since it was marked.
    with tab.expect_response(lambda reply: reply.request.method == "PUT") as reply:
        screen.get_by_role("button", name="Resolve").click()
    seen.resolved = reply.value.json()
    score = screen.locator("input#written-falling_steps")
    comment = screen.locator("#written-falling_steps-comment")
    for box, text in ((score, "3.5"), (comment, COMMENT)):
        # The page fills in the placeholder once it is listening.
        expect(comment).to_have_attribute("placeholder", re.compile("Type"))
        with tab.expect_response(lambda reply: reply.request.method == "PUT"):
            box.fill(text)
            box.press("Tab")


@pytest.fixture(scope="module")
def seen(browser, tmp_path_factory):
    course = tmp_path_factory.mktemp("marking") / "course"
    build(course, SOURCES[:1])
    work = work_on_ps1(course)
    work.write("written-falling_steps", "A first try.")
    work.hand_in(STUDENT, "ps1/ps1 (1).ipynb")
    seen = SimpleNamespace(course=course, first=follow(course, "Rehearse"), errors=[])
    give(course, STUDENT, "written-falling_steps", 1, None, "ps1")
    work.write("written-falling_steps", PROOF).hand_in(STUDENT, "ps1/ps1 (1).ipynb")
    work.hand_in("..", "mine.ipynb")
    with jupyterlab(browser, course) as lab:
        seen.refused = stay_local(lab.tab)
        seen.outputs = run_all(lab)
        lab.tab.on("pageerror", lambda error: seen.errors.append(error.message))
        mark(lab.tab, seen)
    seen.last = follow(course, "Return the marks")
    return seen


def test_run_all_reaches_every_self_check(seen):
    assert re.findall(r"Self-check of (\w+): (.*?)\.", seen.outputs) == [
        ("tuned_schedule", "passed"),
        ("adaptive_iterates", "not answered yet"),
        ("project_l1", "failed"),
        ("influences", "failed"),
        ("expected_gaps", "passed"),
    ]
    assert "project_l1: failed. Keep the signs." in seen.outputs


def test_the_marking_screen_needs_no_network_or_exchange_and_throws_no_error(seen):
    assert (seen.refused, seen.warnings, seen.errors) == ([], [], [])


def test_the_autograde_button_takes_a_renamed_notebook(seen):
    assert "Success" in seen.button
    assert "confirm your mark" in seen.button


def test_resolve_confirms_the_earlier_mark(seen):
    assert seen.resolved["manual_score"] == 1
    assert seen.resolved["needs_manual_grade"] is False


def check_the_proof(view):
    assert "a<b or c>d" in view.text
    assert "<script>window.hacked" in view.text
    assert r"\le" not in view.text
    assert (view.hacked, view.picture_width, view.bad_formulas) == (None, 40, 0)


def test_the_marker_sees_the_proof_as_it_was_written(seen):
    check_the_proof(seen.marking)


def test_a_mark_given_on_the_screen_is_exported(seen):
    assert re.search(r"=1\+1 +mark +proofs 1\(a\)\n", seen.first)
    assert "Nobody needs a human" in seen.last
    rows = exported(seen.course, "ps1")
    scores = {who: (row["score"], row["note"]) for who, row in rows.items()}
    assert scores == {f"'{STUDENT}": ("13.5", ""), "ada": ("0.0", "")}


def test_feedback_is_readable_offline_on_a_phone(seen, browser):
    with browser.new_page(viewport={"width": 375, "height": 700}) as tab:
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        stay_local(tab)
        address = (seen.course / f"feedback/{STUDENT}/ps1/ps1.html").as_uri()
        tab.goto(address)
        check_the_proof(shown(tab))
        assert len(requests) == 1
        assert tab.evaluate("document.documentElement.scrollWidth") == 375
        rows = tab.locator("#marks tbody tr")
        assert rows.first.locator("mjx-container").count() == 1
        lines = [" ".join(row.split()) for row in rows.all_inner_texts()]
    assert lines[0].startswith("1(a) 3.5 / 5 Why is")
    assert lines[1:4] == [
        "1(b) 4 / 4",
        "1(c) 0 / 7 Not answered.",
        "1(d) 0 / 5 Not answered.",
    ]
