"""A notebook's code cells, and the global names that each one binds and needs."""

import ast
import dis
from dataclasses import dataclass
from types import CodeType

RIGHTLY = "An edit may rightly change this."


@dataclass(frozen=True)
class Cell:
    source: str
    hidden: bool = False
    figure: str = ""  # The name of the figure that it draws.
    solution: str = ""  # The label of the exercise that it solves.


def code_cells(page):
    cells, solution = [], ""
    for block in page.blocks:
        if block.kind in ("solution-start", "solution-end"):
            solution = block.title
        elif block.kind == "code":
            hidden = any(
                tag.startswith(("hide-", "remove-")) and not tag.endswith("-output")
                for tag in block.options.get("tags", [])
            )
            figure = block.figure.get("name", "")
            cells.append(Cell(block.text, hidden, figure, solution))
    return cells


def names(cells):
    """For each cell, the names that it binds and those that it needs from before.

    A cell that calls a function also needs the globals which that function reads.
    To repeat an import that the chapter has made, as an exercise does, binds nothing.
    """
    read_when_used, imported = {}, set()
    for cell in cells:
        binds, reads = set(), set()
        for action, name in _accesses(compile(cell.source, "<cell>", "exec")):
            if action == "bind":
                binds.add(name)
            elif name not in binds:
                reads.add(name)
        binds -= {name for name, _ in _imports(cell) & imported}
        imported = {pair for pair in imported if pair[0] not in binds}
        if not cell.solution:
            imported |= _imports(cell)
        indirect = {other for name in reads for other in read_when_used.get(name, ())}
        yield binds, reads | (indirect - binds)
        read_when_used |= dict.fromkeys(binds, indirect | _read_by_functions(cell))


def _imports(cell):
    """Pairs of a name and what it is imported from."""
    return {
        (alias.asname or alias.name, (getattr(node, "module", None), alias.name))
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def _accesses(code):
    """The bindings and reads of global names in compiled code, in order."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("STORE_NAME", "STORE_GLOBAL"):
            yield "bind", instruction.argval
        elif instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield "read", instruction.argval
        elif isinstance(instruction.argval, CodeType):
            inner = list(_accesses(instruction.argval))
            yield from (
                ("read", name) for _, name in inner if ("bind", name) not in inner
            )


def _read_by_functions(cell):
    return {
        name
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        for action, name in _accesses(compile(ast.unparse(node), "<cell>", "exec"))
        if action == "read"
    }
