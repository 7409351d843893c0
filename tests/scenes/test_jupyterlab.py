"""Widgets in a real JupyterLab, on loopback."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.driving import changes_picture, exercise_widget, move_once

GALLERY = "from tests.support.gallery import gallery\ngallery()"
DRAW = """draw.curves([10, 100], {"falling": [0.3, 0.1]}, log="xy")
draw.matrix([[0, 1], [1, 1]])"""
SLOW = """import time
from benign_underfitting.experiments import repeat
estimate = repeat(lambda seed: time.sleep(1) or seed, seeds=4)"""


@pytest.fixture
def file(lab, request):
    return lab.folder / f"{request.node.name}.ipynb"


@pytest.fixture
def run(lab, file):
    """Opens a new notebook with these cells, and starts to run them."""

    def run(*sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), file)
        lab.open(file.name)
        lab.run_all()
        return lab.tab

    yield run
    lab.kernel("shutdown")


def expect_working(page, selector=".bu-live"):
    root = page.locator(selector)
    slider = root.get_by_role("slider", name="rate")
    key = "Home" if slider.input_value() == "2" else "End"
    with changes_picture(page, root, "the slider"):
        slider.press(key)


def test_each_kind_of_figure_is_shown_once_and_then_needs_no_kernel(lab, run):
    page = run(
        "from benign_underfitting import draw, widgets\nwidgets.contest()",
        "widgets.guess()",  # It has buttons, the one control that the gallery lacks.
        GALLERY,
        DRAW,
        "import time\ntime.sleep(600)",
    )
    *outputs, pictures, _ = page.locator(".jp-Cell-outputArea").all()
    expect(pictures.locator(".bu-plot")).to_have_count(2)
    expect(pictures).to_contain_text("falling")
    expect(pictures.locator(".bu-widget, img")).to_have_count(2)
    for output in outputs:
        move_once(page, output.locator(".bu-live"))
        expect(output.locator(".bu-widget, img")).to_have_count(1)
    # Later widgets have not replaced its style.
    expect(page.locator(".bu-board")).to_have_css("display", "grid")
    lab.kernel("restartKernel")
    # JupyterLab has its own use for most keys, so try every kind of control.
    assert exercise_widget(page, outputs[-1].locator(".bu-live")) == 4


def test_a_saved_notebook_reopens_with_its_widget_working(lab, run, file):
    page = run(GALLERY, SLOW)
    bar = page.locator(".jp-Cell-outputArea").nth(1)
    bar.get_by_text("/4").wait_for()
    page.get_by_text("| Idle").wait_for()
    lab.open(file.name)  # The kernel lives on.
    expect_working(page)
    assert bar.inner_text().strip() == ""

    page.locator(".jp-InputPrompt").first.click()
    lab.command("notebook:run-cell")
    expect_working(page)
    for _ in range(2):  # The second time, no kernel has ever heard of the widget.
        lab.kernel("shutdown")
        lab.open(file.name)
        expect_working(page)
    saved = file.read_text("utf-8")
    assert saved.count('"figure":') == 1, "the first run's widget is not kept"
    assert "stderr" not in saved

    # Changed outside JupyterLab, the file loses its signature and is not trusted.
    file.with_stem("sent").write_text(saved.replace("seeds=4", "seeds=2"), "utf-8")
    lab.open("sent.ipynb")
    output = page.locator(".jp-Cell-outputArea").first
    assert output.get_by_role("img", name="spiral").evaluate("i => i.naturalWidth")
    assert "mountPage" not in output.inner_text()


def test_a_focused_widget_leaves_jupyterlab_its_chords_only(run, file):
    page = run(GALLERY, "'last'")
    slider = page.get_by_role("slider", name="rate")
    prompts = page.locator(".jp-InputPrompt")
    expect(prompts).to_have_text(["[1]:", "[2]:"])
    slider.press("x")  # Elsewhere in a notebook, this cuts the cell.
    with page.expect_response(
        lambda r: r.request.method == "PUT" and file.name in r.url
    ):
        slider.press("Control+s")
    assert "interactive figure" in file.read_text("utf-8")
    slider.press("Shift+Enter")
    expect(prompts).to_have_text(["[3]:", "[2]:"])


def test_a_front_end_without_ipywidgets_gets_a_working_figure(lab, run):
    with lab.tab.route("**/jupyterlab-manager/**", lambda route: route.abort()):
        lab.reload()
        expect_working(run(GALLERY), ".bu-widget:not(.bu-live)")
    lab.reload()
