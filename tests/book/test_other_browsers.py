"""Some pages in Firefox and WebKit, opened from disk, and the workbench over http."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import site_pages as pages
from tests.support.browsers import firefox, webkit
from tests.support.driving import DRAWN
from tests.support.gallery import markup_of

NAMES = ["index", "tour", "04-benign-underfitting", "06-strongly-convex"]
# WebKit's driver cannot type in a frame. The tests of Back press real keys.
SLIDE = "(one, to) => { one.value = to; one.dispatchEvent(new Event('input')) }"
TOP = "selector => document.querySelector(selector).getBoundingClientRect().top"


@pytest.fixture(scope="module", params=[firefox, webkit])
def other_browser(request):
    """Firefox and WebKit, through Selenium: Playwright needs builds of its own."""
    with request.param() as window:
        window.set_script_timeout(120)
        yield window


def run(window, function, *arguments):
    return window.execute_script(f"return ({function})(...arguments)", *arguments)


def find(window, selector):
    element = window.find_element("css selector", selector)
    run(
        window, "e => e.scrollIntoView({block: 'center', behavior: 'instant'})", element
    )
    return element


def arrive(window, page):
    WebDriverWait(window, 120).until(
        lambda _: (
            page in window.current_url
            and run(window, "() => document.readyState") == "complete"
        )
    )
    run(window, pages.TYPESET)


def visit(window, name):
    window.set_window_size(**pages.DESK)
    window.get(pages.built(f"book/{name}.html").as_uri())
    arrive(window, name)


@pytest.mark.parametrize("name", NAMES)
def test_a_page_fits_a_phone_and_every_slider_moves_its_picture(
    other_browser, name, tmp_path
):
    # These browsers have no window as narrow as a phone, but a frame can be.
    window, frame = other_browser, tmp_path / "phone.html"
    url = pages.built(f"book/{name}.html").as_uri()
    frame.write_text(
        '<iframe src="{}" width={width} height={height}>'.format(url, **pages.PHONE)
    )
    window.set_window_size(**pages.DESK)
    window.get(frame.as_uri())
    window.switch_to.frame(0)
    run(window, pages.UNFOLD)
    run(window, pages.TYPESET)
    assert run(window, pages.FAULTS_OF_LAYOUT) == []

    widgets = window.find_elements("css selector", ".bu-widget")
    assert widgets
    for widget in widgets:
        for slider in widget.find_elements("css selector", "input[type=range]"):
            if slider.is_displayed():
                run(window, SLIDE, slider, slider.get_attribute("max"))
                before = run(window, DRAWN, widget)
                run(window, SLIDE, slider, 0)
                assert run(window, DRAWN, widget) != before


def test_back_keeps_the_widget_the_folds_and_the_place(other_browser):
    window, name = other_browser, "06-strongly-convex"
    state = f"""() => [({DRAWN})(document.querySelector('.bu-widget')),
        document.querySelector('.bu-slider input').value,
        document.querySelector('.solution').open]"""
    link = ".solution a[href^='01-sgd']"
    top = f"() => ({TOP})({link!r})"
    visit(window, name)
    opening = run(window, state)
    find(window, ".bu-slider input").send_keys(Keys.END)
    find(window, ".solution > summary").click()
    left = run(window, state)
    assert all(now != then for now, then in zip(left, opening, strict=True))
    target = find(window, link)
    # WebKit's driver may scroll before it clicks, so the page notes where the link was.
    note = f"""() => {{
        document.documentElement.style.scrollBehavior = 'auto';
        onclick = () => history.replaceState({{...history.state, at: ({top})()}}, '');
    }}"""
    run(window, note)
    target.click()
    arrive(window, "01-sgd")
    assert 0 < run(window, TOP, ":target") < 150
    for come_back in (window.back, window.refresh):
        come_back()
        arrive(window, name)
        assert run(window, state) == left
        place = run(window, "() => history.state.at")
        assert run(window, top) == pytest.approx(place, abs=5)


def test_back_keeps_every_kind_of_control(other_browser, tmp_path):
    window, page = other_browser, tmp_path / "gallery.html"
    widget = markup_of("gallery")
    page.write_text(f"<meta charset=utf-8>{widget}<a href='?away'>Away</a>", "utf-8")
    state = """() => [...document.querySelectorAll('input, select')]
        .map(control => [control.value, control.checked])"""
    window.get(page.as_uri())
    opening = run(window, state)
    find(window, "[type=checkbox]").click()
    for control in window.find_elements("css selector", "select, [type=range]"):
        control.send_keys(Keys.END)
    left = run(window, state)
    assert all(now != then for now, then in zip(left, opening, strict=True))
    find(window, "a").click()
    arrive(window, "?away")
    window.back()
    arrive(window, page.name)
    assert run(window, state) == left


def test_search_finds_a_statement_by_its_number(other_browser):
    visit(other_browser, "index")
    find(other_browser, ".search-button-field").click()
    other_browser.switch_to.active_element.send_keys("Lemma 4.2", Keys.ENTER)
    arrive(other_browser, "search.html")
    assert find(other_browser, "#search-results a").text.startswith("Lemma 4.2 (")


def test_the_first_run_of_the_workbench_prints_and_draws(other_browser, site):
    window = other_browser
    window.get(f"{site}workbench.html")
    WebDriverWait(window, 120).until(lambda _: find(window, ".cm-content"))
    find(window, ".py-main").click()
    WebDriverWait(window, 180).until(lambda _: find(window, ".py-output .bu-plot"))
    assert "empirical_risk=0.471" in find(window, ".py-text").text
    find(window, ".py-main").click()  # Python's memory is put back for a second run.
    WebDriverWait(window, 60).until(
        lambda _: find(window, ".py-status").text[:4] == "Done"
    )
    assert "empirical_risk=0.471" in find(window, ".py-text").text
