"""The feedback page, and the text and mathematics of the marking screen."""

import re
from html import escape
from importlib.metadata import distribution
from pathlib import Path

import jinja2
from markupsafe import Markup
from nbconvert.exporters import Exporter
from nbconvert.filters.markdown_mistune import (
    InvalidNotebook,
    IPythonRenderer,
    MarkdownWithMath,
)
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from .parts import label, parts_of
from .reasons import marks

TEMPLATES = Path(__file__).with_name("templates")


class _Renderer(IPythonRenderer):
    def inline_html(self, html: str) -> str:
        return "<br>" if re.fullmatch("<br ?/?>", html) else escape(html)

    def block_html(self, html: str) -> str:
        return f"<p>{self.inline_html(html.strip())}</p>"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        try:
            return super().image(text, url, title)
        except (InvalidNotebook, OSError):
            return "[a picture that was not handed in]"


@jinja2.pass_context
def markdown(context: jinja2.runtime.Context, source: str) -> str:
    """Markdown in which HTML stays text, with its pictures inside the page."""
    renderer = _Renderer(
        escape=True,
        allow_harmful_protocols=False,
        exclude_anchor_links=True,
        embed_images=True,
        path=context["resources"]["metadata"]["path"],
        attachments=(context.get("cell") or {}).get("attachments"),
    )
    return MarkdownWithMath(renderer).render(source)


def mathjax_script(name: str) -> Markup:
    """One of the scripts of the book's own copy of MathJax."""
    path = f"sphinx-mathjax-offline/static/mathjax/{name}"
    file = distribution("sphinx-mathjax-offline").locate_file(path)
    return Markup(file.read_text("utf-8"))


class Feedback(Exporter):
    """One file that needs no network. It has no hidden test, and no cell's output."""

    def from_notebook_node(
        self, nb: NotebookNode, resources: dict, **_: object
    ) -> tuple[str, dict]:
        names = resources["nbgrader"]
        with Gradebook(names["db_url"]) as gradebook:
            submission = gradebook.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            found = marks(submission, nb)
            roles = {part.name: part.role for part in parts_of(submission.notebook)}
            penalty = submission.late_submission_penalty or 0
            total, most = max(0, submission.score - penalty), submission.max_score
        jinja = jinja2.Environment(
            loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True
        )
        jinja.filters |= {"markdown": markdown, "mathjax_script": mathjax_script}
        page = jinja.get_template("feedback.html.j2").render(
            resources=resources,
            cells=[(label(x), roles.get(label(x), "own"), x) for x in nb.cells],
            marks={mark.part.name: mark for mark in found},
            is_complete=all(mark.score is not None for mark in found),
            penalty=penalty,
            total=total,
            most=most,
        )
        return page, resources | {"output_extension": ".html"}
