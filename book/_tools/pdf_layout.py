"""A Sphinx extension that lays the pages out for print. pdf.sty gives the look."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.latex.nodes import thebibliography
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.writers.latex import LaTeXTranslator
from sphinx_exercise.nodes import is_extension_node

LOGGER = logging.getLogger(__name__)
BOXES = {
    "theorem",
    "definition",
    "cited",
    "proof",
    "objectives",
    "exercise",
    "solution",
}
LINE = 88  # Roughly the characters in one line of a table.


def _latex(text: str) -> nodes.raw:
    return nodes.raw(text=f"\n{text}\n", format="latex")


class Arrange(SphinxPostTransform):
    """The pages before chapter 1 are unnumbered; _toc.yml's captions become parts."""

    default_priority = 900
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        pages = {
            page["docname"]: page
            for page in self.document.findall(addnodes.start_of_file)
        }
        if not pages:  # Sphinx also resolves fragments, such as a title.
            return
        for page in pages.values():
            page.parent.remove(page)
        front = self.document.next_node(nodes.section)
        book = nodes.section("", front[0].deepcopy())
        front.replace_self(book)
        book["ids"] = []  # They stay with the preface.
        front[0] = nodes.title(text="Preface")
        book += [_latex(r"\unnumbered"), front, _latex(r"\numbered")]

        contents = self.env.get_doctree(self.config.root_doc)
        opening, *parts = contents.findall(addnodes.toctree)
        book[-1:-1] = [pages[name] for name in opening["includefiles"]]
        for part in parts:
            start = r"\part" if part["numbered"] else r"\appendices"
            book += _latex(f"{start}{{{part['caption']}}}")
            book += [pages[name] for name in part["includefiles"]]

        for works in list(self.document.findall(thebibliography)):
            page = pages["book/bibliography"]
            works.parent.remove(works)
            page += works
            page.insert(0, _latex(r"\unnumbered"))
            page += _latex(r"\numbered")


class Simplify(SphinxPostTransform):
    """Paper has nothing to unfold: hidden code goes, and solutions are plain boxes."""

    default_priority = 901
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if "cell_input" in cell["classes"] and (
                "tag_hide-input" in cell.parent["classes"]
            ):
                cell.parent.remove(cell)
        for entry in self.document.findall(nodes.entry):
            if not entry.astext():  # An empty paragraph would take two lines.
                entry.clear()
        for node in list(self.document.findall(is_extension_node)):
            box = nodes.admonition("", *node.children, label=node["label"])
            node.replace_self(box)
            if "solution" in box["classes"]:
                box[0] = nodes.title(text="Solution")


class Translator(LaTeXTranslator):
    """Writes the environments that pdf.sty defines."""

    def encode(self, text: str) -> str:
        return re.sub("[\u0370-\uffff]", r"\\anyfont{\g<0>}", super().encode(text))

    def visit_admonition(self, node: nodes.Element) -> None:
        kind = next((name for name in node["classes"] if name in BOXES), "note")
        labels = self.hypertarget_to(node)
        if kind == "exercise":  # The name by which sphinx-exercise refers to it.
            labels += rf"\label{{exercise:{node['label']}}}"
        # The title, which is the first child, supplies the last argument.
        self.body.append(f"\n\\begin{{bookbox}}{{{kind}}}{{{labels}}}")
        self.no_latex_floats += 1

    def depart_admonition(self, node: nodes.Element) -> None:
        self.body.append("\\end{bookbox}\n")
        self.no_latex_floats -= 1

    def visit_container(self, node: nodes.Element) -> None:
        if _is_derivation(node):
            self.body.append("\n\\begin{bookbox}{derivation}{}{Output}\n")

    def depart_container(self, node: nodes.Element) -> None:
        if _is_derivation(node):
            self.body.append("\\end{bookbox}\n")

    def visit_literal_block(self, node: nodes.Element) -> None:
        kind = "output" if "output" in node["classes"] else "code"
        language = "text" if kind == "output" else node.get("language", "default")
        block = self.highlighter.highlight_block(node.astext(), language, location=node)
        self.body.append(f"\n\\begin{{book{kind}}}\n{block}\\end{{book{kind}}}\n")
        raise nodes.SkipNode

    visit_doctest_block = visit_literal_block

    def visit_figure(self, node: nodes.Element) -> None:
        if node.next_node(nodes.image) is None:
            LOGGER.warning(f"figure {node['ids']} has no picture", location=node)
        super().visit_figure(node)

    def visit_image(self, node: nodes.Element) -> None:
        # Every plot is in a captioned figure, so a bare image comes from a widget.
        command = "plot" if isinstance(node.parent, nodes.figure) else "still"
        file = self.builder.images.get(node["uri"], node["uri"])
        self.body.append(f"\n\\{command}{{{file}}}\n")
        raise nodes.SkipNode

    def visit_math_block(self, node: nodes.Element) -> None:
        formula = re.sub(r"\n\s*\n", r"\\\\", node.astext().strip())
        if node.get("label"):
            label = f"equation:{node['docname']}:{node['label']}"
            self.body.append(f"\\numbereddisplay{{{label}}}{{{formula}}}\n")
        else:
            self.body.append(f"\\plaindisplay{{{formula}}}\n")
        raise nodes.SkipNode

    def visit_table(self, node: nodes.Element) -> None:
        rows = list(node.findall(nodes.row))
        columns = "".join(
            rf">{{\raggedright\arraybackslash}}\Y{{{share:.3f}}}"
            for share in _column_shares(rows)
        )
        self.next_table_colspec = columns
        # A table that may break cannot be in a box, and it overfills a page that it
        # shares with a floating figure.
        chapter = node
        while chapter.parent and not isinstance(chapter, addnodes.start_of_file):
            chapter = chapter.parent
        if not self.no_latex_floats and chapter.next_node(nodes.figure) is None:
            node["classes"].append("longtable")
        super().visit_table(node)


def _is_derivation(node: nodes.Element) -> bool:
    return "cell_output" in node["classes"] and any(
        isinstance(child, nodes.paragraph) for child in node.children
    )


def _column_shares(rows: list[nodes.row]) -> list[float]:
    """Each column's part of the line: its longest word, and some of what is left."""
    least, most = [], []
    for column in zip(*rows, strict=True):
        texts = [re.sub(r"\\[a-zA-Z]+ ?", "x", cell.astext()) for cell in column]
        texts = [re.sub(r"[{}^]", "", text) for text in texts]
        words = " ".join(texts).split()
        least.append(max(map(len, words), default=0) * 1.15 + 4)
        most.append(max(map(len, texts)) * 1.15 + 4)
    wanted = [(high - low) ** 0.75 for low, high in zip(least, most, strict=True)]
    spare = max(min(LINE, sum(most)) - sum(least), 0) / (sum(wanted) or 1)
    widths = [low + spare * want for low, want in zip(least, wanted, strict=True)]
    return [0.995 * width / max(LINE, sum(widths)) for width in widths]


def use_translator(app: Sphinx) -> None:
    # Only for LaTeX: the HTML theme drops its own translator if it finds any other.
    if app.builder.name == "latex":
        app.set_translator("latex", Translator)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_post_transform(Arrange)
    app.add_post_transform(Simplify)
    app.connect("builder-inited", use_translator)
    return {"parallel_read_safe": True}
