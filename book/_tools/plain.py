"""Turn a page into a notebook of plain Markdown, for viewers that know no MyST."""

import html
import re
import textwrap
from functools import cache

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pybtex.database import parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style
from sphinx.pycode import ModuleAnalyzer

from exercises import in_place, runnable_check
from markup import INLINE, SITE_ONLY, Block, Book, MarkupError, Page, Target

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# A notebook cannot tell which theme shows it. These read as well on white as on black.
MID_TONES = {"purple": "#b052c0", "teal": "#0d8686", "olive": "#7e7e00"}
JOINER = "&#8288;"  # It has no width, and allows no line break.
_bibliography = cache(parse_file)


def plain_notebook(
    book: Book, page: Page, *, site: str = "", alone: bool = False
) -> NotebookNode:
    """The page with no outputs, and with the site's numbers written in.

    Links lead to the notebooks beside this one, unless it stands `alone`. Any other
    link leads to the published `site`, or becomes plain text if there is none.
    """
    try:
        cells = Converter(book, page, site, alone).cells()
    except MarkupError as error:
        raise MarkupError(f"{page.path.name}: {error}") from None
    for position, cell in enumerate(cells):
        # Not random, so that exports can be compared.
        cell.id = cell.metadata.pop("id", "") or f"cell-{position}"
    notebook = new_notebook(
        cells=cells,
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}},
    )
    nbformat.validate(notebook)
    return notebook


def _folded(summary: str, text: str) -> str:
    return (
        f"<details>\n<summary>{html.escape(summary)}</summary>\n\n{text}\n\n</details>"
    )


def _formula(tex: str) -> str:
    """On one line, or Jupyter would take the > of a box for part of the formula."""
    for name, colour in MID_TONES.items():
        tex = tex.replace(rf"\color{{{name}}}", rf"\color{{{colour}}}")
    return " ".join(tex.split())


def _inline_formula(match: re.Match) -> str:
    """VS Code shows a formula raw if a letter or a digit touches one of its dollars."""
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
    left, right = (JOINER if re.match(r"\w", side) else "" for side in (before, after))
    return f"{left}{_formula(match[0])}{right}"


def collapsed(title: str, source: str, **fields: str) -> NotebookNode:
    """JupyterLab and Colab show only its title. VS Code shows it all."""
    metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return new_code_cell(f"# @title {title}\n{source}", metadata=metadata, **fields)


def _code(block: Block) -> NotebookNode:
    if "check" in block.tags:
        cell = collapsed("Run this to check your answer", runnable_check(block.text))
    elif {"hide-input", "remove-input", "remove-cell"} & {*block.tags}:
        purpose = f"to draw {block.number}" if block.figure else "cell"
        cell = collapsed(f"Run this {purpose}", block.text)
    else:
        cell = new_code_cell(block.text)
    if "starter" in block.tags:  # Run All goes on to the check, even after an error.
        cell.metadata["tags"] = ["raises-exception"]
    cell.metadata["id"] = block.cell
    return cell


class Converter:
    def __init__(self, book: Book, page: Page, site: str, alone: bool) -> None:
        self.book, self.page, self.site, self.alone = book, page, site, alone
        self.works = _bibliography(book.root / "book" / "references.bib").entries
        self.cited: set[str] = set()

    def cells(self) -> list[NotebookNode]:
        cells: list[NotebookNode] = []
        solution: list[Block] = []  # The one that we are in, from its start.
        for blocks in self.page.cells:
            text = None  # The cell to which more prose may be added.
            for block in blocks:
                if block.kind.startswith("solution"):
                    if (block.kind == "solution-start") == bool(solution):
                        raise MarkupError(
                            "solution-start and solution-end must alternate"
                        )
                    cells += self.solution(solution)
                    text, solution = None, [] if solution else [block]
                elif solution:
                    solution.append(block)
                elif block.kind == "code":
                    cells += [
                        _code(block),
                        *map(new_markdown_cell, self.caption(block)),
                    ]
                elif text and not block.cell:
                    text.source += f"\n\n{self.block(block)}"
                else:
                    text = new_markdown_cell(
                        self.block(block), metadata={"id": block.cell}
                    )
                    cells.append(text)
        if solution:
            raise MarkupError("a solution-start has no solution-end")
        return cells + self.references()

    def solution(self, blocks: list[Block]) -> list[NotebookNode]:
        """One fold. Its code is text, so that Run All gives no answer away."""
        if not blocks:
            return []
        exercise, parts, cells = self.target(blocks[0].title).name, [], []
        for block in blocks[1:]:
            if block.kind == "code":
                parts += [f"```python\n{block.text}\n```", *self.caption(block)]
            else:
                parts.append(self.block(block))
        if blocks[0].title in in_place(self.page):
            parts.append("*To run this code, copy it over the starter code.*")
        elif any(block.kind == "code" for block in blocks):
            cells.append(new_code_cell(f"# Your code for {exercise}"))
            parts.append("*To run this code, copy it into the cell above.*")
        fold = _folded(f"Solution to {exercise}", "\n\n".join(parts))
        return [*cells, new_markdown_cell(fold)]

    def caption(self, block: Block) -> list[str]:
        if not block.figure:
            return []
        return [f"**{block.number}** {self.inline(block.figure['caption'])}"]

    def block(self, block: Block) -> str:
        if block.kind in ("text", "heading"):
            return self.inline(block.text)
        if block.kind == "literalinclude":
            return f"```python\n{self.included(block)}\n```"
        if block.kind.startswith("solution"):
            raise MarkupError("a solution cannot be inside a box")
        title = self.inline(block.title)
        body = "\n\n".join(map(self.block, block.children))
        if "dropdown" in block.classes:
            return _folded(title, body)
        if block.number:
            title = f"{block.number} ({title})" if title else block.number
        if "proof" in block.classes:
            return f"***{title}.***\n\n{body}"
        lines = f"**{title}**\n\n{body}".split("\n")
        return "\n".join(f"> {line}".rstrip() for line in lines)

    def included(self, block: Block) -> str:
        path = self.page.path.parent / block.title
        source = path.read_text("utf-8")
        if name := block.options.get("pyobject"):
            found = ModuleAnalyzer.for_string(source, path.stem).find_tags()
            if name not in found:
                raise MarkupError(f"{block.title} does not define {name}")
            _, first, last = found[name]
            source = "\n".join(source.split("\n")[first - 1 : last])
        return textwrap.dedent(source).rstrip()

    def inline(self, text: str) -> str:
        return INLINE.sub(self.replacement, text)

    def replacement(self, match: re.Match) -> str:
        if match["directive"]:
            raise MarkupError(f"{match[0].strip()} cannot be inside a list or a quote")
        if match["role"]:
            return self.role(match["role"], match["argument"])
        if match["display"]:
            label = match["equation"]
            tag = rf" \tag{{{self.target(label).name.strip('()')}}}" if label else ""
            return f"$${_formula(match['display'])}{tag}$$"
        if match["math"]:
            return _inline_formula(match)
        if href := match["href"]:
            text = self.inline(match["text"])
            if href.startswith("#"):
                return self.link(text, href[1:])
            if "://" not in href:
                raise MarkupError(f"link to a label, not to the file {href}")
            return f"[{text}]({href})"
        return match[0]

    def role(self, role: str, argument: str) -> str:
        if role in ("eq", "numref"):
            return self.link("", argument)
        if role not in ("cite:t", "cite:p"):
            raise MarkupError(f"unknown role {{{role}}}")
        works = [self.cite(key.strip()) for key in argument.split(",")]
        if role == "cite:t":
            return ", ".join(f"{authors} ({year})" for authors, year in works)
        return f"({'; '.join(f'{authors}, {year}' for authors, year in works)})"

    def target(self, label: str) -> Target:
        if label not in self.book.targets:
            raise MarkupError(f"unknown label {label}")
        return self.book.targets[label]

    def link(self, text: str, label: str) -> str:
        target = self.target(label)
        text = text or target.name
        if not self.alone and target.page.name not in SITE_ONLY:
            address = f"{target.page.name}.ipynb"
            anchor = target.cell and f"cell-id={target.cell}"
        elif self.site:
            address = f"{self.site.rstrip('/')}/{target.page.address}"
            anchor = target.anchor
        else:
            return text
        return f"[{text}]({address}#{anchor})" if anchor else f"[{text}]({address})"

    def cite(self, key: str) -> tuple[str, str]:
        if key not in self.works:
            raise MarkupError(f"unknown citation {key}")
        self.cited.add(key)
        names = [
            str(Text.from_latex(" ".join(person.prelast_names + person.last_names)))
            for person in self.works[key].persons["author"]
        ]
        authors = " and ".join(names) if len(names) <= 2 else f"{names[0]} et al."
        return authors, self.works[key].fields["year"]

    def references(self) -> list[NotebookNode]:
        entries = Style().format_entries(
            [self.works[key] for key in sorted(self.cited)]
        )
        lines = [
            " ".join(["-", *e.text.render_as("markdown").split()]) for e in entries
        ]
        text = "\n".join(["## References\n", *lines])
        return [new_markdown_cell(text)] if lines else []
