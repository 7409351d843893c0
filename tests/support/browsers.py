"""Starting Chromium, Firefox and WebKit, or skipping a test that needs one."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from selenium import webdriver

from chrome import WANTED, find_chrome

PATIENCE = 60_000  # Milliseconds, for a busy machine.
FEATURES_OFF = [
    # These build an address bar for each window, which costs more than most tests.
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    # This list replaces Playwright's, so it repeats those that bear on the tests.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    f"--disable-features={','.join(FEATURES_OFF)}",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def missing(program):
    message = f"browser tests need {program}"
    if os.environ.get("REQUIRE_BROWSER"):
        pytest.fail(f"{message}, and REQUIRE_BROWSER is set", pytrace=False)
    pytest.skip(message)


def program(name):
    return shutil.which(name) or missing(f"{name} on PATH")


@contextmanager
def chromium():
    path = find_chrome() or missing(WANTED)
    expect.set_options(timeout=PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=QUIET) as browser,
    ):
        yield browser


@contextmanager
def watched_tab(browser, inside, **options):
    """A new reader's tab. No script may fail, and no request leave that address.

    A test that provokes errors clears ``tab.errors``.
    """
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE)
        errors, urls = [], []
        context.on("request", lambda request: urls.append(request.url))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", lambda m: m.type == "error" and errors.append(m.text))
        tab = context.new_page()
        tab.errors, tab.requests = errors, urls
        yield tab
        outside = [x for x in urls if not x.startswith((inside, "blob:", "data:"))]
        assert errors + outside == []


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.add_argument("--headless")
    options.set_preference("services.settings.server", "data:,")  # No updates.
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    driver = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(driver, env=env)
            with webdriver.WebKitGTK(service=service) as window:
                yield window
        finally:
            screen.terminate()
