"""The slides that `make slides` wrote."""

from contextlib import contextmanager

import pytest

from markup import ROOT
from tests.support.browsers import watched_tab

SOURCES = ROOT / "course" / "slides"
BUILT = ROOT / "_build" / "course" / "slides"
DECKS = {
    file.stem: file.read_text("utf-8")
    for file in sorted(SOURCES.glob("*.md"))
    if file.stem != "index"
}


@contextmanager
def projected(browser, deck):
    if not (file := BUILT / f"{deck}.html").exists():
        pytest.fail(f"{file.name} is not built: run make slides", pytrace=False)
    screen = {"width": 1280, "height": 720}
    with watched_tab(browser, BUILT.as_uri(), viewport=screen, offline=True) as page:
        page.goto(file.as_uri())
        page.wait_for_function("Reveal.isReady()")
        page.evaluate("MathJax.startup.promise")
        yield page
