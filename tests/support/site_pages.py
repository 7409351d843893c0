"""The site that `make book` wrote, and checks of a page that any browser can run."""

import threading
from contextlib import contextmanager
from functools import cache

import pytest
from bs4 import BeautifulSoup

import serve
from markup import ROOT, read_book
from tests.support.browsers import watched_tab

BOOK = read_book()
SITE = ROOT / "_build" / "html"
PHONE = {"width": 375, "height": 667}
DESK = {"width": 1300, "height": 800}

TYPESET = """async () => {
    await window.MathJax?.startup.promise;
    await document.fonts.ready;
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
UNFOLD = (
    "() => document.querySelectorAll('article details').forEach(d => d.open = true)"
)

# For a page as wide as a phone.
FAULTS_OF_LAYOUT = r"""() => {
    const faults = [], box = one => one.getBoundingClientRect();
    const find = (fault, selector, has) => document.querySelectorAll(selector).forEach(
        one => has(one) && faults.push(`${fault}: ${one.outerHTML.slice(0, 200)}`));
    // MathJax draws an unknown command in red, without calling it an error.
    const broken = "mjx-merror, mjx-mtext[style*='color: red']";
    find('not typeset', `${broken}, .math:not(:has(mjx-container))`, () => true);
    find('wider than a phone', 'html', page => page.scrollWidth > 375);
    const parts = 'p, pre, table, img, svg, dt, mjx-math, .eqno, .admonition';
    find('cut off', `article :is(${parts}, .bu-widget)`, one => {
        for (let around = one.parentElement; around; around = around.parentElement) {
            if (/auto|scroll/.test(getComputedStyle(around).overflowX)) return false;
            if (around.matches('.admonition, article'))
                return box(one).right > Math.min(box(around).right, innerWidth) + 1;
        }
    });
    find('under its equation', '.eqno', one =>
        box(one.parentElement.querySelector('mjx-container')).right > box(one).left);
    find('its punctuation is on the next line', 'article span.math', math => {
        const text = math.nextSibling, mark = document.createRange();
        if (!/^[.,;:)]/.test(text?.nodeValue ?? '')) return false;
        mark.setStart(text, 0);
        mark.setEnd(text, 1);
        return box(mark).left < box(math).right - 2;
    });
    find('one line that does not wrap', '.cell_output pre', pre =>
        pre.scrollWidth > pre.clientWidth + 1 && !/\n/.test(pre.textContent.trim()));
    const stops = '[tabindex], pre, p, mjx-container, .pst-scrollable-table-container';
    find('Tab must stop just where it scrolls', `article :is(${stops})`, one => {
        if (one.closest('.bu-widget, a, button, summary, [role=textbox]')) return false;
        const scrolls = getComputedStyle(one).overflowX === 'auto'
            && one.scrollWidth > one.clientWidth;
        return scrolls !== (one.getAttribute('tabindex') === '0');
    });
    return faults;
}"""


class _Published(serve.Pages):
    caching = "max-age=600"  # As on GitHub Pages.


@contextmanager
def served_folder(folder):
    """The address of a folder on loopback, under a sub-path."""
    with serve.server(folder.parent, 0, _Published) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}"
        finally:
            server.shutdown()


@contextmanager
def served():
    """The address of the site's pages."""
    with served_folder(SITE) as address:
        yield f"{address}/book/"


def built(address):
    if not (SITE / address).exists():
        pytest.fail(f"{address} is not built: run make book", pytrace=False)
    return SITE / address


@cache
def parsed(address):
    return BeautifulSoup(built(address).read_text("utf-8"), "html.parser")


@contextmanager
def reading(browser, name, viewport=DESK, **options):
    """A tab with a page opened from disk."""
    page, _, anchor = name.partition("#")
    options |= {"viewport": viewport, "offline": True}
    with watched_tab(browser, f"{SITE.as_uri()}/", **options) as tab:
        tab.goto(f"{built(f'book/{page}.html').as_uri()}#{anchor}".rstrip("#"))
        tab.evaluate(TYPESET)
        yield tab
