"""Read the book's pages as blocks of the markup in docs/writing.md, and number them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import nbformat
import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

ROOT = Path(__file__).resolve().parents[2]
SITE_ONLY = {"api", "bibliography"}  # Sphinx writes these pages.
OPTIONS = {
    "admonition": {"class", "name"},
    "exercise": {"label"},
    "solution-start": {"class"},
    "solution-end": set(),
    "literalinclude": {"pyobject", "language"},
}
CLASSES = {"objectives", "theorem", "definition", "cited", "proof", "note", "dropdown"}

# Code and mathematics are matched too, so that nothing inside them is taken for markup.
INLINE = re.compile(
    r"""
      \\.
    | (?P<directive>^[ >]*[:`]{3,}\{[^\n]*)
    | \{(?P<role>[\w:-]+)\}`(?P<argument>[^`]+)`
    | (?P<ticks>`+).+?(?P=ticks)
    | \$\$(?P<display>.+?)\$\$(?:[ ]*\((?P<equation>[\w:-]+)\))?
    | \$(?P<math>[^$]+)\$
    | \[(?P<text>(?:[^][]|\[[^][]*\])*)\]\((?P<href>[^)\s]+)\)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_PARSER = (
    MarkdownIt().use(colon_fence_plugin).use(dollarmath_plugin).use(myst_block_plugin)
)
_tokens = cache(_PARSER.parse)  # Each of several extensions reads the whole book.


class MarkupError(ValueError):
    """A page uses markup that docs/writing.md does not allow."""


@dataclass
class Block:
    kind: str  # "text", "heading", "code", or the name of a directive.
    text: str = ""
    title: str = ""
    label: str = ""
    options: dict = field(default_factory=dict)  # For code, the cell's metadata.
    children: list["Block"] = field(default_factory=list)
    number: str = ""
    in_solution: bool = False
    cell: str = ""  # In the plain notebook it starts a cell with this id, if any.

    @property
    def classes(self) -> list[str]:
        return self.options.get("class", "").split()

    @property
    def tags(self) -> list[str]:
        return self.options.get("tags", [])

    @property
    def figure(self) -> dict:
        return self.options.get("mystnb", {}).get("figure", {})


@dataclass
class Page:
    path: Path
    address: str  # Within the built site.
    chapter: int | None
    cells: list[list[Block]]
    experiments: dict[str, str] = field(default_factory=dict)  # By cell id.

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def blocks(self) -> list[Block]:
        return [block for cell in self.cells for block in _walk(cell)]


@dataclass
class Target:
    page: Page
    name: str  # "Fig. 3.1", "(3.2)", "Exercise 3.1", or a title.
    anchor: str  # In the built page; empty for its top.
    cell: str  # In its plain notebook, where Jupyter scrolls reliably only to cells.


@dataclass
class Book:
    root: Path
    pages: list[Page]
    targets: dict[str, Target]

    @property
    def experiments(self) -> dict[str, str]:
        """The scripts of the workbench's menu, in the order of their ids."""
        return dict(sorted(x for page in self.pages for x in page.experiments.items()))


def read_book(root: Path = ROOT) -> Book:
    """The pages in the order of _toc.yml, and what each label points at."""
    toc = yaml.safe_load((root / "_toc.yml").read_text("utf-8"))
    pages, chapter = [_read_page(root, toc["root"], None)], 0
    for part in toc["parts"]:
        numbered = bool(part.get("numbered"))
        for entry in part["chapters"]:
            chapter += numbered
            pages.append(_read_page(root, entry["file"], chapter if numbered else None))
    targets: dict[str, Target] = {}
    counts: Counter = Counter()
    for page in pages:
        for label, target in _number(page, counts):
            if label in targets:
                raise MarkupError(f"{page.path.name}: the label {label} is used twice")
            if label:
                targets[label] = target
    return Book(root, pages, targets)


def inline_markup(block: Block) -> Iterator[re.Match]:
    """The equations, roles and links in a block, but not in its children."""
    prose = block.text if block.kind == "text" else block.figure.get("caption", "")
    yield from INLINE.finditer(block.title)
    yield from INLINE.finditer(prose)


def _read_page(root: Path, file: str, chapter: int | None) -> Page:
    path = root / f"{file}.ipynb"
    if path.exists():
        cells = nbformat.read(path, as_version=4).cells
    else:
        path = root / f"{file}.md"
        text = path.read_text("utf-8")
        if path.stem in SITE_ONLY:
            text = re.sub(r"(?ms)^```\{.*?^```$", "", text)
        cells = [nbformat.v4.new_markdown_cell(text)]
    menu = {c.id: c.source for c in cells if "workbench" in c.metadata.get("tags", [])}
    try:
        blocks = [
            [Block("code", cell.source, options=cell.metadata)]
            if cell.cell_type == "code"
            else _parse(cell.source)
            for cell in cells
            if cell.id not in menu
        ]
    except MarkupError as error:
        raise MarkupError(f"{path.name}: {error}") from None
    return Page(path, f"{file}.html", chapter, blocks, menu)


def _parse(source: str) -> list[Block]:
    lines, blocks, label = source.split("\n"), [], ""
    tokens = _tokens(source)
    for position, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        text = "\n".join(lines[slice(*token.map)]).rstrip()
        if token.type == "myst_target":
            label = token.content
            continue
        if token.type == "heading_open":
            block = Block("heading", text, tokens[position + 1].content, label)
        elif label:
            break
        elif token.type == "colon_fence" or token.info.startswith("{"):
            block = _directive(token.info, token.content)
        elif token.type.startswith("myst_"):
            raise MarkupError(f"unknown markup {text!r}")
        else:
            block = Block("text", text)
        blocks.append(block)
        label = ""
    if label:
        raise MarkupError(f"the label {label} must stand above a heading")
    return blocks


def _directive(opening: str, body: str) -> Block:
    name, _, title = opening.strip().partition(" ")
    kind = name.strip("{}")
    if kind not in OPTIONS:
        raise MarkupError(f"unknown directive {name}")
    options = {}
    while option := re.match(r":([\w-]+):(.*)\n?", body):
        options[option[1]], body = option[2].strip(), body[option.end() :]
    if options and body.startswith(":::"):  # MyST would take it for another option.
        raise MarkupError(f"leave an empty line after the options of {opening}")
    label = options.get("name") or options.get("label", "")
    block = Block(kind, "", title.strip(), label, options, _parse(body))
    if unknown := (options.keys() - OPTIONS[kind]) | (set(block.classes) - CLASSES):
        raise MarkupError(f"unknown option or class {min(unknown)} in {name}")
    return block


def _walk(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _walk(block.children)


def _number(page: Page, counts: Counter) -> Iterator[tuple[str, Target]]:
    """Count as Sphinx does: within a chapter, and straight through the other pages."""

    def count(kind: str) -> str:
        counts[kind, page.chapter] += 1
        prefix = f"{page.chapter}." if page.chapter else ""
        return f"{prefix}{counts[kind, page.chapter]}"

    def places(block: Block) -> Iterator[tuple[str, str, str]]:
        """The label, name and anchor of the block, and of each of its equations."""
        if block.kind == "exercise":
            block.number = f"Exercise {count('exercise')}"
        elif block.figure:
            block.number = f"Fig. {count('figure')}"
            block.label = block.figure.get("name", "")
        anchor = "" if block.text.startswith("# ") and block.title else block.label
        yield block.label, block.number or block.title, anchor
        for match in inline_markup(block):
            if label := match["equation"]:
                yield label, f"({count('equation')})", f"equation-{label}"

    solved = ""  # The label of the exercise whose solution we are in.
    for outer in (block for cell in page.cells for block in cell):
        if outer.kind.startswith("solution"):
            solved = outer.title
        outer.in_solution = bool(solved)
        for block in _walk([outer]):
            for label, name, anchor in places(block):
                outer.cell = outer.cell or anchor
                yield label, Target(page, name, anchor, solved or outer.cell)
