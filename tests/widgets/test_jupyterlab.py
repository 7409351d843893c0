"""Widgets in a real JupyterLab, on loopback."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from lab import PATIENCE, jupyterlab
from widgets.driving import changes_picture, exercise_widget, picture
from widgets.gallery import WIDGETS

WAIT = 1000 * PATIENCE
GALLERY = "from widgets.gallery import gallery\ngallery()"
SLOW = """import time
from benign_underfitting.experiments import repeat
estimate = repeat(lambda seed: time.sleep(1) or seed, seeds=4)"""


def write(folder, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "widgets.ipynb")
    return "widgets.ipynb"


def command(page, name, **arguments):
    run = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(run, [name, arguments])


def session(page, action):
    context = "jupyterapp.shell.currentWidget.sessionContext"
    page.evaluate(f"async () => {{ await {context}.{action}() }}")


def reopen(page, name):
    command(page, "docmanager:save")
    command(page, "application:close")
    expect(page.locator(".jp-Notebook")).to_have_count(0)
    command(page, "docmanager:open", path=name)
    page.get_by_text("| Idle").wait_for()


def expect_live(page):
    root = page.locator(".bu-live")
    with_slider = root.get_by_role("slider", name="rate")
    expect(with_slider).to_be_enabled(timeout=WAIT)
    key = "Home" if with_slider.input_value() == "2" else "End"
    with changes_picture(page, root, "the slider", WAIT):
        with_slider.press(key)
    expect(page.locator(".jp-OutputArea").get_by_text("run this cell")).to_have_count(0)


def expect_still(page):
    output = page.locator(".jp-Cell-outputArea").first
    expect(output).to_contain_text("run this cell", timeout=WAIT)
    assert output.get_by_role("img", name="spiral").evaluate("i => i.naturalWidth")
    expect(output.get_by_role("slider")).to_have_count(0)


def test_every_control_recomputes_the_one_figure(browser, tmp_path):
    cells = [f"from widgets.gallery import WIDGETS\nWIDGETS[{n!r}]()" for n in WIDGETS]
    with jupyterlab(browser, tmp_path, write(tmp_path, *cells)) as page:
        command(page, "notebook:run-all-cells")
        for i, make in enumerate(WIDGETS.values()):
            output = page.locator(".jp-Cell-outputArea").nth(i)
            root = output.locator(".bu-live")
            root.wait_for()
            assert exercise_widget(page, root, WAIT) >= len(make()._controls)
            expect(output.locator(".bu-widget, img")).to_have_count(1)


def test_a_notebook_that_is_saved_and_reopened_shows_a_picture(browser, tmp_path):
    name = write(tmp_path, GALLERY, SLOW)
    with jupyterlab(browser, tmp_path, name) as page:
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        bar = page.locator(".jp-Cell-outputArea").nth(1)
        bar.get_by_text("/4").wait_for()
        page.get_by_text("| Idle").wait_for()
        expect_live(page)
        left = picture(page.locator(".bu-live"))

        reopen(page, name)  # The kernel lives on.
        page.locator(".bu-live").wait_for()
        assert picture(page.locator(".bu-live")) == left
        expect_live(page)
        # Only an output that names a widget can reopen as "model not found".
        saved = (tmp_path / name).read_text("utf-8")
        assert "jupyter.widget" not in saved
        assert "stderr" not in saved
        assert bar.inner_text().strip() == ""

        session(page, "shutdown")
        reopen(page, name)
        expect_still(page)

        # Changed outside JupyterLab, the file loses its signature and is not trusted.
        (tmp_path / "sent.ipynb").write_text(
            saved.replace("seeds=4", "seeds=2"), "utf-8"
        )
        command(page, "docmanager:save")
        command(page, "application:close")
        command(page, "docmanager:open", path="sent.ipynb")
        expect_still(page)
        first = "jupyterapp.shell.currentWidget.model.cells.get(0)"
        assert not page.evaluate(f"{first}.trusted")
        page.get_by_text("| Idle").wait_for()
        command(page, "notebook:run-all-cells")
        expect_live(page)


def test_the_controls_do_not_leave_the_picture_behind(browser, tmp_path):
    wait = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.1)"
    with jupyterlab(browser, tmp_path, write(tmp_path, GALLERY, wait)) as page:
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        root = page.locator(".bu-live")
        slider, notice = (
            root.get_by_role("slider", name="rate"),
            root.get_by_role("status"),
        )

        slider.press("End")  # While the kernel is busy.
        expect(notice).to_contain_text("has not answered", timeout=WAIT)
        expect(slider).to_have_value("0")
        with changes_picture(page, root, "a late answer", WAIT):
            (tmp_path / "go").touch()
        expect(slider).to_have_value("2")
        expect(notice).to_be_empty()

        session(page, "restartKernel")
        expect(notice).to_contain_text("run this cell again", timeout=WAIT)
        expect(slider).to_be_disabled()
        with changes_picture(page, root, "the player, which needs no kernel"):
            root.get_by_role("button", name="Step back").click()

        command(page, "notebook:run-all-cells")
        expect_live(page)
        session(page, "shutdown")
        slider.press("Home")
        expect(notice).to_contain_text("run this cell again", timeout=WAIT)
        expect(slider).to_have_value("2")


@pytest.mark.parametrize(
    "missing", ["anywidget", "@jupyter-widgets/jupyterlab-manager"]
)
def test_without_an_extension_the_still_says_what_to_do(browser, tmp_path, missing):
    config = tmp_path / "JUPYTER_CONFIG_DIR" / "labconfig" / "page_config.json"
    config.parent.mkdir(parents=True)
    config.write_text(json.dumps({"disabledExtensions": {missing: True}}))
    with jupyterlab(browser, tmp_path, write(tmp_path, GALLERY)) as page:
        command(page, "notebook:run-all-cells")
        expect_still(page)
        expect(page.locator(".jp-Cell-outputArea")).to_contain_text("Reload the page")


def test_another_front_end_gets_an_ordinary_widget(browser, tmp_path):
    # As from Colab or VS Code, the request lacks what marks it as JupyterLab's.
    other = f"get_ipython().kernel.get_parent()['metadata'].clear()\n{GALLERY}"
    with jupyterlab(browser, tmp_path, write(tmp_path, other)) as page:
        command(page, "notebook:run-all-cells")
        expect_live(page)
        command(page, "docmanager:save")
        assert "jupyter.widget-view" in (tmp_path / "widgets.ipynb").read_text("utf-8")


def test_draw_shows_each_picture_once_wherever_the_call_stands(browser, tmp_path):
    cell = """from benign_underfitting import draw
draw.curves([10, 100], {"falling": [0.3, 0.1]}, log="xy")
draw.matrix([[0, 1], [1, 1]])"""
    with jupyterlab(browser, tmp_path, write(tmp_path, cell)) as page:
        command(page, "notebook:run-all-cells")
        output = page.locator(".jp-Cell-outputArea")
        expect(output.locator(".bu-plot")).to_have_count(2, timeout=WAIT)
        expect(output).to_contain_text("falling")
        expect(output.locator(".bu-widget, img")).to_have_count(2)
