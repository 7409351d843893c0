"""Shared fixtures. Each does its own imports, so the mathematics needs no browser."""

import matplotlib
import pytest

matplotlib.use("agg")  # No test opens a window.
pytest.register_assert_rewrite("tests.support")

# A file's tests run in one process, and share its fixtures, such as a notebook's run.
# These also share JupyterLab, and each widget's scenes.
TOGETHER = ("tests/book/test_notebooks.py", "tests/scenes/", "tests/widgets/")


def pytest_itemcollected(item):
    group = "widgets" if item.nodeid.startswith(TOGETHER) else item.path.stem
    item.add_marker(pytest.mark.xdist_group(group))
    if "browser" in getattr(item, "fixturenames", ()):
        item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    """This machine's Chromium, headless, making no requests of its own."""
    from tests.support.browsers import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def site():
    """The built site over http, with its Python."""
    from tests.support.browsers import missing
    from tests.support.site_pages import built, served

    if not built("index.html").with_name("runtime").exists():
        missing("npm (when the book is built)")
    with served() as address:
        yield address


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    """JupyterLab, on a folder with the notebooks of `make lab`."""
    from export import export
    from tests.support.lab import jupyterlab
    from tests.support.site_pages import BOOK

    export(BOOK, folder := tmp_path_factory.mktemp("notebooks"))
    with jupyterlab(browser, folder) as lab:
        yield lab
