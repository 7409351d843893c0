"""Moving a widget's controls in a browser, and seeing its picture change."""

from contextlib import contextmanager

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from tests.support.browsers import PATIENCE

# The plots alone: a changing title, legend or caption does not count.
DRAWN = "root => [...root.querySelectorAll('.bu-plot')].map(p => p.innerHTML).join()"

# Scrolls to each panel and to the caption. Lists what a finger could not then touch.
OUT_OF_SIGHT = """async root => {
    const touchable = (element, y) => {
        const box = element.getBoundingClientRect();
        const at = [box.left + box.width / 2, box.top + 2 + y * (box.height - 4)];
        return element.contains(document.elementFromPoint(...at));
    };
    const controls = [...root.querySelectorAll('input, select, button')]
        .filter(control => control.checkVisibility());
    const parts = '.bu-picture > div > div, .bu-board, .bu-caption:not(:empty)';
    const faults = [];
    for (const part of [...root.querySelectorAll(parts)].reverse()) {
        part.scrollIntoView({block: 'end', behavior: 'instant'});
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        for (const one of [part, ...controls])
            if (!touchable(one, 0) || !touchable(one, 1))
                faults.push(`${one.ariaLabel ?? one.tagName} at ${part.innerText}`);
    }
    return faults;
}"""
# Visits every setting, at its first, opening and last frames. Lists the text that lies
# on other text or reaches outside its plot or column.
CROWDED_LABELS = """root => {
    const faults = new Set();
    const set = (input, value) => {
        if (input.role === 'radiogroup')
            return input.querySelectorAll('input')[value].click();
        const property = {checkbox: 'checked', range: 'value'}[input.type];
        input[property ?? 'selectedIndex'] = value;
        input.dispatchEvent(new Event(input.type === 'range' ? 'input' : 'change'));
    };
    const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left,
        a.bottom - b.top, b.bottom - a.top);
    const look = () => {
        const texts = 'text, .bu-title, .bu-legend span:not([data-bit])';
        const labels = [...root.querySelectorAll(texts)]
            .filter(label => label.textContent)
            .map(label => [label.textContent, label.getBoundingClientRect(), label]);
        for (const [i, [words, box, label]] of labels.entries()) {
            const frame = label.closest('.bu-plot, .bu-picture > div, .bu-key');
            const edge = frame.getBoundingClientRect();
            const beyond = Math.max(edge.left - box.left, box.right - edge.right,
                edge.top - box.top, box.bottom - edge.bottom);
            // A box is rounded outwards, by up to a pixel.
            if (beyond > 1) faults.add(`${words} is cut off`);
            for (const [other, its] of labels.slice(0, i))
                if (overlap(box, its) > 1) faults.add(`${words} is on ${other}`);
        }
    };
    const scrubber = root.querySelector('.bu-player:not([hidden]) input');
    const opening = scrubber?.value / scrubber?.max;
    const visit = ([input, ...others]) => {
        if (input) {
            const count = input.querySelectorAll('option, input').length
                || Number(input.max || 1) + 1;
            for (let i = 0; i < count; i++) set(input, i), visit(others);
        } else if (!scrubber) look();
        else for (const share of [1, opening, 0])
            set(scrubber, Math.round(share * scrubber.max)), look();
    };
    const controls = '.bu-controls > label > :is(input, select), .bu-radios';
    visit([...root.querySelectorAll(controls)]);
    return [...faults];
}"""
PHONE = {"width": 375, "height": 667}


def picture(root):
    return root.evaluate(DRAWN)


@contextmanager
def changes_picture(page, root, action, timeout=PATIENCE):
    before = picture(root)
    yield
    try:
        page.wait_for_function(
            f"([root, before]) => ({DRAWN})(root) !== before",
            arg=[root.element_handle(), before],
            timeout=timeout,
        )
    except BrowserTimeout:
        raise AssertionError(f"{action} did not change the picture") from None


def exercise_widget(page, root_locator, timeout=PATIENCE):
    """Move every control inside one ``.bu-widget``; each must change its picture.

    Returns the number of controls moved, counting the player as one.
    """
    root = root_locator
    expect(root.locator(".bu-plot").first).to_be_visible()
    labels = root.locator(".bu-controls > *").all()
    for label in labels:
        opening = picture(root)
        control = label.locator("input:not([type=radio]), input:checked, select")
        there, back = there_and_back(control)
        with changes_picture(page, root, " ".join(label.inner_text().split()), timeout):
            control.press(there)
        with changes_picture(page, root, "moving back", timeout):
            control.press(back)
        assert picture(root) == opening, "moving back did not restore the picture"
    has_player = root.locator(".bu-player").is_visible()
    if has_player:
        _exercise_player(page, root, timeout)
    assert labels or has_player, "the widget has nothing to move"
    return len(labels) + has_player


def move_once(page, root, timeout=PATIENCE):
    """Enough to show that a widget lives in its host: one key, on its first control."""
    controls = root.locator("input:not([type=radio]), input:checked, select")
    control = controls.filter(visible=True).first
    with changes_picture(page, root, "the first control", timeout):
        control.press(there_and_back(control)[0])


def there_and_back(control):
    """The key that moves a control one place, and the key that moves it back."""
    if control.get_attribute("type") == "checkbox":
        return "Space", "Space"
    if control.get_attribute("type") == "radio":  # They form a ring.
        return "ArrowRight", "ArrowLeft"
    if control.evaluate("c => c.tagName") == "SELECT":
        keys = "ArrowDown", "ArrowUp"
    else:
        keys = "ArrowRight", "ArrowLeft"
    place = control.evaluate("c => c.selectedIndex ?? c.value")
    return keys if float(place) == 0 else keys[::-1]


def _exercise_player(page, root, timeout):
    scrubber = root.locator(".bu-player input")
    play, pause = (root.get_by_role("button", name=name) for name in ("Play", "Pause"))

    scrubber.press("End")
    with changes_picture(page, root, "the Home key", timeout):
        scrubber.press("Home")
    with changes_picture(page, root, "the right arrow", timeout):
        page.keyboard.press("ArrowRight")  # To whatever has the focus by now.
    expect(scrubber).to_have_value("1")
    with changes_picture(page, root, "a click on the scrubber", timeout):
        box = scrubber.bounding_box()
        scrubber.click(position={"x": 0.9 * box["width"], "y": box["height"] / 2})

    for name in ("Step back", "Step forward", "Restart"):
        with changes_picture(page, root, name, timeout):
            root.get_by_role("button", name=name).press("Enter")
    expect(scrubber).to_have_value("0")

    play.click()
    with changes_picture(page, root, "playing", timeout):
        pass
    pause.press("Space")
    expect(play).to_be_visible()
    paused = picture(root)
    page.wait_for_timeout(700)  # Longer than a frame.
    assert picture(root) == paused, "the picture moved while paused"
