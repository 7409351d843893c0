"""The Makefile's first step, the pins that it installs, and the server."""

import mimetypes
import re
import shutil
import subprocess
import sys
from urllib.request import urlopen

import pytest

from markup import ROOT
from tests.support.site_pages import served_folder


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("minor", [10, 15, None])
def test_a_wrong_python_is_refused_before_anything_is_made(tmp_path, minor):
    python = tmp_path / "python"
    if minor:  # This Python, claiming to be another.
        python.write_text(
            f"#!/bin/sh\nexec '{sys.executable}' -c "
            f'"import sys; sys.version_info = (3, {minor}, 0); $2"\n'
        )
        python.chmod(0o755)
    result = subprocess.run(
        ["make", "-f", ROOT / "Makefile", ".venv/bin/uv", f"PYTHON={python}"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode
    assert "needs Python 3.11 to 3.14" in result.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.parametrize("name", ["requirements.txt", "tests/requirements.txt"])
def test_the_pins_are_exact_and_name_no_host(name):
    for line in (ROOT / name).read_text().splitlines():
        assert re.fullmatch(r"[\w.-]+==\S+( ;.*)?|-r \.\./requirements.txt", line)


@pytest.mark.parametrize(
    ("suffix", "kind"),
    [(".js", "javascript"), (".mjs", "javascript"), (".wasm", "wasm")],
)
def test_the_server_ignores_the_systems_file_types(tmp_path, monkeypatch, suffix, kind):
    mimetypes.init()  # Reads the system's table.
    monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")  # As Windows may.
    (tmp_path / f"file{suffix}").touch()
    with served_folder(tmp_path) as site, urlopen(f"{site}/file{suffix}") as reply:
        assert reply.headers.get_content_subtype() == kind
