"""A Sphinx extension that gives each page's buttons its notebook in plain Markdown.

The theme's own buttons lead to the MyST source. See docs/publishing.md.
"""

import base64
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util import logging

from benign_underfitting import __version__
from markup import SITE_ONLY, Book, MarkupError, read_book
from plain import plain_notebook

FOLDER = "notebooks"  # Within the site.
BRANCH = "published-notebooks"  # The workflow copies that folder to this branch.
PACKAGE = "benign-underfitting"
PDF = f"{PACKAGE}.pdf"
INSTALL = """\
# This notebook needs the book's package, in version {version} or later.
from importlib.metadata import distributions

from packaging.version import Version


def has_package():
    found = next(iter(distributions(name="{package}")), None)
    return found is not None and Version(found.version) >= Version("{version}")


if not has_package():
{remedy}"""
FROM_REPOSITORY = """\
    %pip install --quiet "{requirement}"
    if not has_package():
        raise ImportError("The book's package was not installed: see pip's message.")
    print(
        "Installed. Restart the kernel, and run this notebook again. In JupyterLab, "
        "also reload the browser's page, or the widgets will be still pictures."
    )"""
BY_HAND = """\
    raise ImportError(
        "This notebook needs {package} {version} or later. Get an up-to-date "
        "copy of the book's source, and run `%pip install path/to/that/folder` in a "
        "new cell. Then restart the kernel, and reload the browser's page."
    )"""


@dataclass(frozen=True)
class Addresses:
    """Where the book is published. Any of the three may be unknown."""

    repository: str = ""
    revision: str = ""
    site: str = ""

    @classmethod
    def from_environment(cls) -> "Addresses":
        url = r"(https?|file)://[\w.~:/%+-]+"
        values = []
        for name, pattern, kind in [
            ("BOOK_REPOSITORY", url, "a plain https://, http:// or file:// address"),
            ("BOOK_REVISION", r"[\w./+-]+", "a commit, a tag or a branch"),
            ("BOOK_SITE", url, "a plain https://, http:// or file:// address"),
        ]:
            value = os.environ.get(name, "")
            if value and not re.fullmatch(pattern, value):
                raise ExtensionError(f"{name} must be {kind}, not {value!r}")
            values.append(value.rstrip("/"))
        return cls(*values)

    @property
    def requirement(self) -> str:
        return f"git+{self.repository}@{self.revision}".removesuffix("@")

    def launchers(self, notebook: str) -> dict[str, str]:
        """Colab opens a repository's notebooks only if they are on GitHub."""
        on_github = re.fullmatch(r"https://github\.com/([^/]+/[^/]+)", self.repository)
        if not on_github:
            return {}
        name = on_github[1].removesuffix(".git")
        return {
            "Binder": f"https://mybinder.org/v2/gh/{name}/{BRANCH}"
            f"?urlpath=lab/tree/{notebook}",
            "Colab": f"https://colab.research.google.com/github/{name}"
            f"/blob/{BRANCH}/{notebook}",
        }


def install_cell(addresses: Addresses) -> NotebookNode:
    names = {"package": PACKAGE, "version": __version__}
    remedy = FROM_REPOSITORY if addresses.repository else BY_HAND
    remedy = remedy.format(requirement=addresses.requirement, **names)
    return new_code_cell(INSTALL.format(remedy=remedy, **names), id="install")


def write_downloads(book: Book, folder: Path, addresses: Addresses) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for page in book.pages:
        if page.name in SITE_ONLY:
            continue
        notebook = plain_notebook(book, page, site=addresses.site, alone=True)
        if any(block.kind == "code" for block in page.blocks):
            notebook.cells.insert(0, install_cell(addresses))
        nbformat.write(notebook, folder / f"{page.name}.ipynb")
    if addresses.repository:  # Binder builds its environment from these two.
        (folder / "requirements.txt").write_text(f"{addresses.requirement}\n")
        (folder / "runtime.txt").write_text("python-3.12\n")


def replace_buttons(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    context["header_buttons"] = buttons = []
    # On a phone, a chapter's header has no room for another button.
    if os.environ.get("BOOK_PDF") and page == app.config.root_doc:
        buttons.append(
            {
                "type": "link",
                "url": context["pathto"](PDF, 1),
                "tooltip": "The whole book as a PDF",
                "icon": "fas fa-file-pdf",
                "label": "pdf-button",
                "classes": "pst-navbar-icon",
            }
        )
    addresses, notebook = Addresses.from_environment(), f"{Path(page).name}.ipynb"
    path = app.outdir / FOLDER / notebook
    if not path.exists():
        return
    if addresses.site:
        download = context["pathto"](f"{FOLDER}/{notebook}", 1)
    else:  # The page may be opened from disk, where a browser shows a linked file raw.
        content = base64.b64encode(path.read_bytes()).decode()
        download = f"data:application/x-ipynb+json;base64,{content}"
    launchers = addresses.launchers(notebook)
    if launchers and context["page_source_suffix"] == ".ipynb":
        buttons.append(
            {
                "type": "group",
                "tooltip": "Run this page online",
                "icon": "fas fa-rocket",
                "label": "launch-buttons",
                "buttons": [
                    {
                        "type": "link",
                        "url": url,
                        "text": service,
                        "tooltip": f"Run on {service}",
                        "icon": "fas fa-play",
                    }
                    for service, url in launchers.items()
                ],
            }
        )
    buttons.append(
        {
            "type": "link",
            "url": download,
            "tooltip": "Download this page as a notebook",
            "icon": "fas fa-download",
            "label": "download-notebook-button",
            "classes": "pst-navbar-icon",
        }
    )


def convert(app: Sphinx, env: object) -> None:
    if app.builder.format == "html":
        try:
            book = read_book(Path(app.srcdir))
            write_downloads(book, app.outdir / FOLDER, Addresses.from_environment())
        except MarkupError as error:
            logging.getLogger(__name__).warning(f"{error} (see docs/writing.md)")


def add_pdf(app: Sphinx) -> None:
    """Only on request: a PDF that happens to be there may be of an older book."""
    if app.builder.format == "html" and (path := os.environ.get("BOOK_PDF")):
        if not Path(path).is_file():
            raise ExtensionError(f"BOOK_PDF={path} is not a file: run make pdf first")
        shutil.copyfile(path, app.outdir / PDF)


def setup(app: Sphinx) -> dict[str, Any]:
    Addresses.from_environment()  # Refuse a bad address before any notebook runs.
    app.connect("builder-inited", add_pdf)
    app.connect("html-page-context", replace_buttons, priority=900)
    app.connect("env-updated", convert)
    return {"parallel_read_safe": True}
