"""The site in a browser that blocks site data or a script, or translates."""

from playwright.sync_api import expect

from tests.support.site_pages import PHONE, built, reading

BLOCK_STORAGE = """for (const name of ['localStorage', 'sessionStorage'])
    Object.defineProperty(window, name, {
        get() { throw new DOMException('Access is denied.', 'SecurityError'); },
    });"""
# As translators do: each text goes into <font>, and each link is a new element.
TRANSLATE = """() => {
    const root = document.querySelector('article');
    for (const a of root.querySelectorAll('a')) a.replaceWith(a.cloneNode(true));
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
        const kept = '.notranslate, [translate=no], script, style, svg, select';
        if (!text.data.trim() || text.parentElement.closest(kept)) continue;
        const font = document.createElement('font');
        text.replaceWith(Object.assign(font, {textContent: text.data.toUpperCase()}));
    }
}"""


def test_the_header_works_where_site_data_is_blocked(browser):
    with reading(browser, "bibliography", PHONE) as tab:
        tab.add_init_script(BLOCK_STORAGE)
        tab.goto(built("book/tour.html").as_uri())
        for mode in ("dark", "light", "auto"):
            tab.locator(".theme-switch-button").click()
            expect(tab.locator("html")).to_have_attribute("data-mode", mode)
        for button in (".primary-toggle", ".search-button__button"):
            tab.locator(f"{button}:visible").first.click()
            expect(tab.locator("dialog[open]")).to_be_visible()
            tab.keyboard.press("Escape")
        tab.get_by_role("radio", name="ends higher").check()
        expect(tab.locator(".bu-caption").first).to_contain_text("climbs")


def test_a_translated_chapter_keeps_its_previews_figures_proofs_and_widget(browser):
    with reading(browser, "06-strongly-convex", PHONE) as tab:
        tab.evaluate(TRANSLATE)
        tab.locator("p a[href='#theorem-3']:visible").first.hover()
        expect(tab.get_by_role("tooltip")).to_contain_text("Theorem 3")
        tab.keyboard.press("Escape")

        figure = tab.locator("figure img").first
        figure.click()
        assert figure.bounding_box()["width"] > PHONE["width"]

        tab.get_by_role("button", name="Open all proofs").click()
        expect(tab.locator("details.proof:not([open])")).to_have_count(0)

        caption = tab.locator(".bu-caption")
        before = caption.inner_text().upper()
        tab.locator(".bu-widget input").first.press("End")
        assert caption.inner_text().upper() != before


def test_search_works_where_a_blocker_keeps_mathjax_out(browser):
    with reading(browser, "bibliography") as tab:
        tab.route("**/mathjax/**", lambda route: route.abort())
        tab.goto(f"{built('search.html').as_uri()}?q=regret")
        expect(tab.get_by_role("status")).to_contain_text("passages")
        tab.errors[:] = [error for error in tab.errors if "ERR_FAILED" not in error]
