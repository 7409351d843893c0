"""The site that `make book` wrote, in a browser. Each page is loaded once."""

import importlib
import pkgutil
import re
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname, urlopen
from zipfile import ZipFile

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import benign_underfitting as bu
from exercises import runnable_check
from markup import ROOT, SITE_ONLY
from tests.support.driving import OUT_OF_SIGHT, move_once
from tests.support.site_pages import (
    BOOK,
    FAULTS_OF_LAYOUT,
    PHONE,
    SITE,
    TYPESET,
    UNFOLD,
    built,
    parsed,
    reading,
)

# Formulas are tens of thousands of MathJax's elements, which axe is slow to walk. This
# leaves an empty box of the same size in each, and returns a function that undoes it.
BLANK_FORMULAS = """() => {
    const formulas = [...document.querySelectorAll('article mjx-container')].map(
        box => [box, [...box.children], box.firstElementChild.getBoundingClientRect()]);
    for (const [box, , {width, height}] of formulas) box.innerHTML =
        `<i style="display: inline-block; width: ${width}px; height: ${height}px"></i>`;
    return () => formulas.forEach(([box, parts]) => box.replaceChildren(...parts));
}"""
# Colours are slow to judge. This marks one text for each look that is not yet judged.
MARK_NEW_LOOKS = """judged => {
    const ground = one => {
        if (!one) return '';
        const {backgroundColor, opacity, filter} = getComputedStyle(one);
        const own = `${backgroundColor} ${opacity} ${filter} `;
        return ground(one.parentElement) + own.replace('rgba(0, 0, 0, 0) 1 none ', '');
    };
    const looks = new Set(judged), isText = x => x.nodeType === 3 && x.data.trim();
    for (const one of document.querySelectorAll('article *')) {
        delete one.dataset.sample;
        if (![...one.childNodes].some(isText)) continue;
        if (!one.checkVisibility({visibilityProperty: true})) continue;
        const {color, font, textDecoration} = getComputedStyle(one);
        const look = [one.tagName, color, font, textDecoration, ground(one)].join();
        if (!looks.has(look)) looks.add(look), one.dataset.sample = '';
    }
    return [...looks];
}"""
JUDGED = []
SERIOUS = "serious", "critical"
COLOURS = ["color-contrast", "link-in-text-block"]
IN_SIGHT = """() => [...document.querySelectorAll('article :is(p, a)')].filter(one => {
    const {top, bottom} = one.getBoundingClientRect();
    return 0 <= top && top < bottom && bottom <= innerHeight;
})"""

every_page = pytest.mark.parametrize("page", BOOK.pages, ids=lambda page: page.name)


@pytest.fixture(scope="module", params=BOOK.pages, ids=lambda page: page.name)
def visit(request, browser):
    """A page at the width of a phone, typeset, with everything unfolded."""
    with reading(browser, request.param.name, PHONE, has_touch=True) as tab:
        first_screen = tab.evaluate_handle(IN_SIGHT)
        tab.evaluate(UNFOLD)
        tab.evaluate(TYPESET)
        yield SimpleNamespace(source=request.param, tab=tab, first_screen=first_screen)


def test_the_answer_or_the_way_to_the_tour_is_on_the_first_screen(visit):
    page = visit.source
    if page.chapter or page.name == "index":
        wanted = "h1 + p" if page.chapter else "a[href='tour.html#tour']"
        is_among = "(all, one) => all.includes(document.querySelector(one))"
        assert visit.first_screen.evaluate(is_among, f"article {wanted}")


def test_it_is_well_laid_out_on_a_phone(visit):
    assert visit.tab.evaluate(FAULTS_OF_LAYOUT) == []


def test_no_markup_or_progress_bar_is_on_show(visit):
    text = visit.tab.locator("article").inner_text()
    assert not re.findall(r":::|\$\$|\{(?:eq|numref|cite:\w)\}", text)
    assert not re.findall(r"\d+%\||it/s|s/it\b", text)
    assert visit.tab.locator(".stderr, .traceback").count() == 0


def test_every_widget_is_there_and_moves_with_its_controls_in_sight(visit):
    code = [block.text for block in visit.source.blocks if block.kind == "code"]
    names = "|".join(importlib.import_module("benign_underfitting.widgets").__all__)
    calls = sum(bool(re.search(rf"\bwidgets\.({names})\(", cell)) for cell in code)
    widgets = visit.tab.locator(".bu-widget").all()
    assert len(widgets) == calls
    for widget in widgets:
        assert widget.evaluate(OUT_OF_SIGHT) == []
        move_once(visit.tab, widget)


def test_a_link_to_a_proof_shows_it_open(visit):
    for label, target in BOOK.targets.items():
        if label.startswith("proof-") and target.page is visit.source:
            proof = visit.tab.locator(f"#{label}")
            proof.evaluate("proof => { proof.open = false; location.hash = proof.id }")
            expect(proof.locator("p:not(.admonition-title)").first).to_be_in_viewport()


def test_axe_finds_nothing_serious_in_either_theme(visit):
    tab, faults = visit.tab, []
    restore_formulas = tab.evaluate_handle(BLANK_FORMULAS)
    tab.add_style_tag(content="* { transition: none !important; }")
    tab.evaluate(Axe().axe_script)

    def judge(where, **options):
        # Preloading fetches the stylesheets, which a page from a file may not do.
        options |= {"preload": False, "resultTypes": ["violations"]}
        run = "async given => (await axe.run(...given)).violations"
        for rule in tab.evaluate(run, [where, options]):
            serious = (x for x in rule["nodes"] if x["impact"] in SERIOUS)
            faults.extend((x["html"][:150], x["failureSummary"]) for x in serious)

    judge("article", rules={name: {"enabled": False} for name in COLOURS})
    for theme in ("light", "dark"):
        tab.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
        if (looks := tab.evaluate(MARK_NEW_LOOKS, JUDGED)) != JUDGED:
            judge("[data-sample]", runOnly=COLOURS)
            JUDGED[:] = looks
    restore_formulas.evaluate("undo => undo()")
    assert faults == []


@cache
def anchors(address):
    return {"", *(element["id"] for element in parsed(address).select("[id]"))}


@every_page
def test_no_link_or_anchor_is_broken(page):
    broken, here = [], built(page.address).as_uri()
    for element in parsed(page.address).select("[href], [src]"):
        link = element.get("href", element.get("src"))
        url = urlsplit(urljoin(here, link))
        if url.scheme != "file":
            continue
        path, anchor = Path(url2pathname(url.path)), unquote(url.fragment)
        exists = path.is_relative_to(SITE) and path.is_file()
        if not exists or (path.suffix == ".html" and anchor not in anchors(path)):
            broken.append(link)
    assert broken == []


@every_page
def test_every_fold_is_native_and_has_no_link_in_its_title(page):
    folded = sum("dropdown" in block.classes for block in page.blocks)
    assert len(parsed(page.address).select("details.fold > summary")) == folded
    assert not parsed(page.address).select("article summary a")


@every_page
def test_a_page_is_under_a_megabyte(page):
    assert built(page.address).stat().st_size < 10**6


@every_page
def test_every_picture_has_alt_text_and_a_caption(page):
    for picture in parsed(page.address).select("article img"):
        alt = picture.get("alt", "")
        assert " " in alt, f"not a description: {alt!r}"  # Sphinx falls back on a path.
        if not picture.find_parent(class_="bu-widget"):
            figure = picture.find_parent("figure")
            assert figure, alt
            assert figure.select_one(".caption-text").text.strip(), alt


@every_page
def test_the_only_download_is_the_notebook_without_myst(page):
    links = parsed(page.address).select("a[class*='btn-download']")
    assert len(links) == (page.name not in SITE_ONLY)
    for link in links:
        url = urljoin(built(page.address).as_uri(), link["href"])
        assert url.startswith(("file:", "data:"))
        with urlopen(url) as file:
            cells = nbformat.reads(file.read().decode(), as_version=4).cells
        code = [
            runnable_check(block.text) if "check" in block.tags else block.text
            for block in page.blocks
            if block.kind == "code"
        ]
        assert all(any(text in cell.source for cell in cells) for text in code)
        assert (cells[0].id == "install") == bool(code)
        text = "\n".join(c.source for c in cells if c.cell_type == "markdown")
        assert not re.findall(r":::|\{[\w:]+\}`|\)=\n|\]\(#|\.ipynb[#)]", text)


def test_the_download_button_saves_a_file(browser):
    with reading(browser, "notation") as tab, tab.expect_download() as download:
        tab.locator(".btn-download-notebook-button").click()
    assert download.value.suggested_filename == "notation.ipynb"


@every_page
def test_exported_notebooks_have_the_numbers_and_anchors_of_the_site(page):
    html = parsed(page.address)
    for target in BOOK.targets.values():
        if target.page is page and target.anchor:
            element = html.find(id=target.anchor)
            assert element, target.anchor
            if re.match(r"Fig\. |Exercise |\(", target.name):
                number = element.select_one(".eqno, .caption-number")
                assert number.text.strip(" #") == target.name


def public_names():
    submodules = [m.name for m in pkgutil.iter_modules(bu.__path__) if m.name[0] != "_"]
    for module in [
        bu,
        *(importlib.import_module(f".{m}", bu.__name__) for m in submodules),
    ]:
        for name in module.__all__:
            if not isinstance(getattr(module, name), ModuleType):
                yield f"{module.__name__}.{name}"


def test_every_public_name_is_in_the_api_reference():
    documented = {entry["id"] for entry in parsed("book/api.html").select("dt.py[id]")}
    of_point = {f"{bu.__name__}.Point.{x}" for x in vars(bu.Point) if x[0] != "_"}
    assert {*public_names(), *of_point} - documented == set()


def test_the_bibliography_links_every_work_that_has_an_address():
    links = parsed("book/bibliography.html").select("div.citation a.external")
    linked = " ".join(unquote(link["href"]) for link in links)
    source = (ROOT / "book/references.bib").read_text("utf-8")
    addresses = re.findall(r"(?:url|doi|eprint) = \{(.+)\}", source)
    assert addresses
    assert [address for address in addresses if address not in linked] == []


@pytest.mark.usefixtures("site")
def test_the_runtime_passes_on_the_licences_of_its_parts():
    notices = built("runtime/LICENCES.txt").read_text("utf-8")
    editor = SITE.parent / "runtime-cache/node_modules/@codemirror/view/LICENSE"
    files = [*ROOT.glob("book/_runtime/licences/*"), editor]
    texts = [file.read_text("utf-8") for file in files]
    for wheel in SITE.glob("runtime/*/*.whl"):
        with ZipFile(wheel) as archive:
            name = next(
                filter(re.compile(r"/LICEN.E[.\w]*$").search, archive.namelist())
            )
            texts.append(archive.read(name).decode().replace("\r\n", "\n"))
    assert [text[:80] for text in texts if text not in notices] == []
