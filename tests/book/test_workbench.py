"""The workbench and an exercise in place, with real clicks and keys, over http."""

import os
import re
import shutil
import subprocess
import sys
from datetime import datetime

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from markup import ROOT
from runtime import assemble, fetch
from site_wheel import build_wheel
from tests.support.browsers import watched_tab
from tests.support.page_python import EXERCISES, EXPERIMENTS
from tests.support.site_pages import DESK, PHONE, SITE, TYPESET, reading, served_folder

FIRST = EXPERIMENTS["00-first"]
# Samples of the stored formats, version 1. Never change them: add others.
KEY = "benign-underfitting:code:workbench/00-first"
RECORD = '{"version":1,"code":"print(\\"η\\")"}'
EARLIER = "benign-underfitting:earlier:1798761600000:workbench/00-first"
LINK = "#code=eyJ2ZXJzaW9uIjoxLCJjb2RlIjoicHJpbnQoXCLOt1wiKSJ9"


def workbench(browser, site):
    with watched_tab(browser, site.removesuffix("book/"), viewport=DESK) as tab:
        tab.goto(f"{site}workbench.html")
        yield tab


tab = pytest.fixture(workbench, name="tab")
# Python takes seconds to start, so the tests that only need it running share a tab.
running = pytest.fixture(workbench, name="running", scope="module")


def press(tab, name):
    tab.locator(".py-box").first.get_by_role("button", name=name, exact=True).click()


def write(tab, code):
    tab.locator(".cm-content").first.press("ControlOrMeta+A")
    tab.keyboard.insert_text(code)


def code_of(tab):
    tab.locator(".cm-line").first.wait_for()
    return "\n".join(tab.locator(".cm-line").all_text_contents())


def finished(tab):
    stop = tab.get_by_role("button", name="Stop").first
    expect(stop).to_have_attribute("aria-disabled", "true")
    return tab.locator(".py-output").first


def run(tab, code, button="Run"):
    write(tab, code)
    press(tab, button)
    return finished(tab)


def test_the_first_run_loads_python_with_progress_and_sympy_only_if_asked(running):
    assert code_of(running) == FIRST
    (loaded,) = [url for url in running.requests if "/runtime/" in url]
    assert "/editor.js" in loaded
    press(running, "Run")
    expect(running.get_by_role("progressbar")).to_be_visible()
    expect(finished(running)).to_contain_text("empirical_risk=0.471")
    expect(running.locator(".py-output .bu-stroke")).to_have_count(4)  # Two in the key.
    assert [url for url in running.requests if "numpy" in url]
    assert not [url for url in running.requests if "sympy" in url]
    expect(run(running, "import sympy\nsympy.sqrt(8)")).to_have_text("2*sqrt(2)")


def test_mistakes_are_explained_and_output_is_text_and_is_cut(running):
    inner = "import benign_underfitting as bu\n\nbu.sgd(bu.Underfitting(5), -1)"
    for code, words in [
        (inner, "line 3, in <module> bu.sgd(bu.Underfitting(5), -1)"),
        ("x = 1\ny = (", "line 2"),
        ("print(bu)", "NameError"),  # Each run has new variables.
        ("import matplotlib.pyplot", "not available in the page"),
        ("import nunpy", "Did you mean numpy?"),
        ("import numpy\nnumpy.zeros(10**9)", "more memory than the page has"),
        ("import numpy\nnumpy.zeros(10**10)", "more memory than the page has"),
        ("def f(): f()\nf()", "calls itself too deeply"),
        ("input()", "does not work in the page"),
        ("print('<img src=x><b>$x$')", "<img src=x><b>$x$"),
        ("raise ValueError('<b>')", "ValueError: <b>"),
        ("print('\\ud800')", "\\ud800"),
        ("print('a' * 10**7)\n1 / 0", "cut at 20,000 characters"),
    ]:
        expect(run(running, code)).to_contain_text(words)
        expect(running.locator(".py-output :is(img, b)")).to_have_count(0)
    expect(running.locator(".py-error")).to_contain_text("ZeroDivisionError")
    assert len(running.locator(".py-text").text_content()) == 20_000
    assert "_sgd.py" not in run(running, inner).inner_text()
    expect(run(running, "print('10%', end='\\r')\nprint('20%')")).to_have_text("20%")


def test_stop_ends_a_run_and_the_next_works(running):
    for endless in [
        "while True: print(1)",
        "x = []\nwhile True: x.append(str(x[-1:])[:999])",
    ]:
        write(running, endless)
        press(running, "Run")
        expect(running.get_by_role("status")).to_have_text("Running…")
        running.wait_for_timeout(1000)
        press(running, "Stop")
        expect(running.get_by_role("status")).to_have_text("Stopped.")
        expect(run(running, "bytearray(2**31 - 100) * 3")).to_contain_text("Error")
        expect(run(running, "6 * 7")).to_have_text("42")


def test_a_failed_download_is_reported_and_the_next_run_works(tab):
    def mistyped(route):
        route.fulfill(response=route.fetch(), content_type="text/plain")

    for pattern, fault, words in [
        ("**/worker.js*", mistyped, "wrong type"),
        ("**/pyodide.mjs", mistyped, "pyodide.mjs"),
        ("**/*.wasm", lambda route: route.abort(), "the .wasm file"),
        ("**/*.wasm", lambda route: route.fulfill(status=404), "the .wasm file"),
        ("**/python_stdlib.zip", lambda route: route.abort(), "could not be loaded"),
        ("**/numpy*.whl", lambda route: route.abort(), "could not be loaded"),
    ]:
        with tab.context.route(pattern, fault):
            expect(run(tab, "6 * 7")).to_contain_text(words)
    tab.context.route("**/*.wasm", mistyped)
    with tab.context.route("**/pictures.js*", lambda route: route.abort()):
        expect(run(tab, FIRST)).to_contain_text("A picture could not be drawn")
        expect(tab.get_by_role("status")).to_contain_text("error")
    expect(run(tab, FIRST).locator(".bu-plot")).to_be_visible()
    tab.errors.clear()  # The browser's and Pyodide's own, about those downloads.


def test_a_returning_reader_runs_the_rebuilt_package(browser, tmp_path):
    html = shutil.copytree(SITE, tmp_path / "html")
    shutil.copytree(ROOT / "src", tmp_path / "src")
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, tmp_path)
    fetched = fetch(SITE.parent / "runtime-cache")
    with served_folder(html) as address, browser.new_context() as reader:
        for day in (1, 2):
            with (tmp_path / "src/benign_underfitting/__init__.py").open("a") as file:
                file.write(f"day = {day}\n")
            wheel = build_wheel(tmp_path, html, datetime(2030, 1, day))
            shutil.rmtree(html / "runtime")
            assemble(fetched, wheel.path, html / "runtime")
            with reader.new_page() as tab:
                tab.goto(f"{address}/book/workbench.html")
                shown = run(tab, "import benign_underfitting as bu; bu.day")
                expect(shown).to_have_text(str(day))


def test_edits_outlast_the_menu_back_and_reload_and_reset_can_be_undone(tab):
    write(tab, 'print("η")')
    assert tab.evaluate("key => localStorage[key]", KEY) == RECORD
    tab.get_by_label("Start from").select_option("01-sgd")
    expect(tab.locator(".cm-content")).to_contain_text("Chapter 1")
    tab.reload()
    assert code_of(tab) == EXPERIMENTS["01-sgd"]
    tab.go_back()
    expect(tab.locator(".cm-content")).to_have_text('print("η")')
    for button, code in [
        ("Reset", FIRST),
        ("Undo reset", 'print("η")'),
        ("Reset", FIRST),
    ]:
        press(tab, button)
        assert code_of(tab) == code
    tab.reload()
    assert code_of(tab) == FIRST


def go_back_to(tab, words):
    versions = tab.get_by_label("earlier versions")
    label = versions.locator("option", has_text=words).text_content()
    versions.select_option(label=label)
    return code_of(tab)


def test_records_of_version_1_open(tab):
    earlier = {KEY: RECORD, EARLIER: '{"version":1,"code":"older = 1"}'}
    tab.evaluate("records => Object.assign(localStorage, records)", earlier)
    tab.reload()
    assert code_of(tab) == 'print("η")'
    assert go_back_to(tab, "older") == "older = 1"


def test_reset_and_typing_lose_nothing(tab):
    write(tab, "first = 1")
    press(tab, "Reset")
    write(tab, "second = 2")
    tab.reload()
    assert go_back_to(tab, "first") == "first = 1"
    assert go_back_to(tab, "second") == "second = 2"


def test_tabs_follow_each_other_and_a_conflict_keeps_both(tab):
    other = tab.context.new_page()
    other.goto(tab.url)
    write(other, "theirs = 1")
    expect(tab.locator(".cm-content")).to_have_text("theirs = 1")
    press(tab, "Reset")
    expect(other.locator(".cm-content")).not_to_contain_text("theirs")
    assert go_back_to(other, "theirs") == "theirs = 1"
    write(tab, "ours = 1")
    expect(other.locator(".cm-content")).to_have_text("ours = 1")
    write(other, "theirs = 1")
    other.close()
    expect(tab.locator(".cm-content")).to_have_text("theirs = 1")
    # A tab hears nothing of this, as of another's edit while it was asleep.
    tab.evaluate("([key, record]) => localStorage[key] = record", [KEY, RECORD])
    write(tab, "mine = 2")
    assert go_back_to(tab, "η") == 'print("η")'
    assert go_back_to(tab, "mine") == "mine = 2"
    assert go_back_to(tab, "ours") == "ours = 1"


def test_without_storage_edits_last_as_long_as_the_page_and_it_says_so(tab):
    tab.evaluate("() => { Storage.prototype.setItem = () => { throw Error(); }; }")
    write(tab, "mine = 1")
    for name in ("01-sgd", "00-first"):
        tab.get_by_label("Start from").select_option(name)
    expect(tab.locator(".cm-content")).to_have_text("mine = 1")
    expect(tab.locator(".py-box")).to_contain_text("will not keep your edits")


def test_full_storage_loses_neither_saved_code_nor_another_tabs(tab):
    write(tab, "first = 1")
    fill = """() => { const { setItem } = Storage.prototype;
        Storage.prototype.setItem = () => { throw Error(); };
        window.free = () => Storage.prototype.setItem = setItem; }"""
    tab.evaluate(fill)
    press(tab, "Reset")
    assert "first = 1" in tab.evaluate("key => localStorage[key]", KEY)
    tab.evaluate(
        "([key, record]) => { free(); localStorage[key] = record; }", [KEY, RECORD]
    )
    write(tab, "second = 2")
    tab.reload()
    for words in ("η", "first", "second"):
        assert words in go_back_to(tab, words)


def test_edits_to_a_link_outlast_a_heading_a_reload_and_the_menu(tab, site):
    tab.goto(f"{site}workbench.html{LINK}")
    write(tab, "mine = 1")
    expect(tab.get_by_role("alert")).not_to_contain_text("came with")
    tab.locator("a.nav-link[href='#keeping-your-work']").last.click()
    expect(tab).not_to_have_url(re.compile("code="))
    tab.reload()
    tab.locator("a.current[href='#']").first.click()  # The sidebar's link to this page.
    assert code_of(tab) == "mine = 1"
    tab.goto(f"{site}workbench.html")
    assert code_of(tab) == FIRST
    tab.get_by_label("Start from").select_option(label='Link: print("η")')
    expect(tab.locator(".cm-content")).to_have_text("mine = 1")


def test_linked_code_is_shown_is_not_run_and_overwrites_nothing(tab, site):
    write(tab, 'print("η")')
    press(tab, "Share")
    link = tab.get_by_label("a link to your code").input_value()
    assert link == f"{site}workbench.html{LINK}"
    write(tab, "mine = 1")
    expect(tab.get_by_role("status")).to_have_text("")
    expect(tab.get_by_label("a link to your code")).to_be_hidden()
    tab.goto("about:blank")
    tab.goto(link)
    assert code_of(tab) == 'print("η")'
    expect(tab.get_by_role("alert")).to_contain_text("before you run it")
    write(tab, "theirs = 2")
    assert not [url for url in tab.requests if "worker" in url and "/runtime/" in url]
    for ending, words in [
        (LINK[:-5], "cut short"),
        ("#code=eyJ2ZXJzaW9uIjoyfQ", "later"),
    ]:
        tab.goto(f"{site}workbench.html{ending}")
        expect(tab.get_by_role("alert")).to_contain_text(words)
        assert code_of(tab) == "mine = 1"


def test_the_download_runs_unchanged_on_the_desktop(tab, tmp_path):
    with tab.expect_download() as download:
        press(tab, "Download")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert path.read_text("utf-8") == FIRST
    env = os.environ | {"MPLBACKEND": "agg"}
    assert b"0.471" in subprocess.check_output([sys.executable, path], env=env)


def test_on_a_phone_by_keyboard_in_both_themes(running):
    running.set_viewport_size(PHONE)
    write(running, FIRST)
    running.keyboard.press("ControlOrMeta+Home")
    running.locator(".cm-content").press("ArrowLeft")  # The theme would turn the page.
    running.keyboard.press("Tab")
    assert code_of(running) == f"    {FIRST}"
    run_button = running.get_by_role("button", name="Run")
    # Out, then in and out again with no edit, and in once more.
    for keys in ("Shift+Tab Escape Tab", "Shift+Tab Tab"):
        for key in keys.split():
            running.keyboard.press(key)
        expect(run_button).to_be_focused()
    assert code_of(running) == FIRST
    running.keyboard.press("Shift+Tab")
    running.keyboard.press("ControlOrMeta+Enter")
    expect(finished(running).locator(".bu-plot")).to_be_visible()
    assert running.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert running.locator(".py-text").evaluate("e => e.scrollWidth <= e.clientWidth")
    running.add_style_tag(content="* { transition: none !important; }")
    for theme in ("light", "dark"):
        running.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
        found = Axe().run(running, ".py-box", {"preload": False}).response["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []


def test_an_exercise_is_checked_in_place_and_remembered(tab, site):
    page, exercise = next(v for v in EXERCISES.values() if v[0].chapter == 6)
    tab.requests.clear()
    tab.goto(f"{site}{page.name}.html")
    field = tab.locator(".py-box textarea").first
    expect(field).to_have_value(exercise.starter)
    assert not [url for url in tab.requests if "/runtime/" in url]
    field.click()
    assert code_of(tab) == exercise.starter
    press(tab, "Check")
    finished(tab)
    status = tab.locator(".py-box").get_by_role("status")
    expect(status).to_contain_text("Not yet.")
    for code, words in [("pass", "starter's names"), (exercise.solution, "Correct.")]:
        write(tab, code)
        tab.keyboard.press("ControlOrMeta+Home")
        tab.locator(".py-box").evaluate("""box => scrollBy({
            top: box.getBoundingClientRect().top - 700, behavior: 'instant'})""")
        tab.keyboard.press("ControlOrMeta+Enter")
        expect(status).to_contain_text(words)
        expect(status).to_be_in_viewport(ratio=1)
    press(tab, "Reset")
    expect(tab.locator(".py-box")).not_to_contain_text("Correct.")
    press(tab, "Undo reset")
    tab.reload()
    expect(field).to_have_value(exercise.solution)


def test_the_first_tap_on_check_shows_its_verdict_on_a_phone(browser, site):
    with browser.new_page(viewport=PHONE, has_touch=True, is_mobile=True) as tab:
        tab.goto(f"{site}01-sgd.html")
        tab.evaluate(TYPESET)
        check = tab.get_by_role("button", name="Check", exact=True)
        check.evaluate("e => e.scrollIntoView({block: 'end', behavior: 'instant'})")
        check.tap()
        expect(tab.locator(".py-wrong")).to_be_in_viewport(ratio=1)


def test_from_disk_the_code_is_there_and_the_page_says_how_to_run_it(browser, site):
    with reading(browser, "workbench") as tab:
        assert code_of(tab) == FIRST
        expect(tab.locator(".py-box")).to_contain_text("make serve")
        expect(tab.get_by_role("button", name="Run")).to_have_count(0)
