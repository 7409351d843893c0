"""A private JupyterLab on loopback, and a tab in which to use it."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.support.browsers import PATIENCE

SETTINGS = {
    "@jupyterlab/apputils-extension/themes": {"theme": "JupyterLab Dark"},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
}
PRIVATE = [
    "IPYTHONDIR",
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
]


class Lab:
    def __init__(self, tab, folder):
        self.tab, self.folder = tab, folder

    def command(self, name, **arguments):
        run = "async ([name, x]) => { await jupyterapp.commands.execute(name, x) }"
        self.tab.evaluate(run, [name, arguments])

    def close_all(self):
        self.command("docmanager:save-all")
        self.command("application:close-all")
        expect(self.tab.locator(".jp-Notebook")).to_have_count(0)

    def reload(self):
        self.close_all()
        self.tab.goto(urljoin(self.tab.url, "/lab?reset"))
        self.tab.locator(".jp-Launcher").wait_for()

    def open(self, name):
        self.close_all()
        self.command("docmanager:open", path=name)
        self.tab.get_by_text("| Idle").wait_for()
        return self.tab.locator(".jp-Notebook")

    def run_all(self):
        self.tab.get_by_role("menuitem", name="Run", exact=True).click()
        self.tab.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

    def kernel(self, action):
        context = "jupyterapp.shell.currentWidget.sessionContext?"
        self.tab.evaluate(f"async () => {{ await {context}.{action}() }}")


@contextmanager
def jupyterlab(browser, folder):
    for name, values in SETTINGS.items():
        file = folder / "JUPYTERLAB_SETTINGS_DIR" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    token = secrets.token_hex()
    env = os.environ | {name: str(folder / name) for name in PRIVATE}
    env |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command, cwd=folder, env=env) as server:
        try:
            port = _wait_for_port(server, folder / "JUPYTER_RUNTIME_DIR")
            with browser.new_page(viewport={"width": 1200, "height": 900}) as tab:
                tab.set_default_timeout(PATIENCE)
                tab.goto(f"http://127.0.0.1:{port}/lab?token={token}")
                tab.locator(".jp-Launcher").wait_for()
                yield Lab(tab, folder)
        finally:
            server.terminate()


def _wait_for_port(server, runtime):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        # The page that opens a browser is written after the server's own record.
        if any(runtime.glob("jpserver-*-open.html")):
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text())["port"]
        time.sleep(0.2)
    pytest.fail("JupyterLab did not start")
