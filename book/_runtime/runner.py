"""Runs a reader's code inside the page's worker, and sends back what it shows."""

import ast
import builtins
import io
import linecache
import os
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NoReturn

YOURS = "your code"
MOST_CHARACTERS, MOST_PICTURES, LONGEST_ERROR = 20_000, 12, 3_000
Send = Callable[[str, str], None]


def prepare() -> None:
    os.environ["TQDM_MININTERVAL"] = "1"  # Each redrawing counts as output.
    warnings.filterwarnings("ignore", "tqdm:disabling monitor support")
    builtins.input = _no_input
    import benign_underfitting  # noqa: F401  (While the progress bar is still up.)


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() does not work in the page: set the value in the code")


class Output(io.TextIOBase):
    """Passes text and pictures on, until there are too many."""

    def __init__(self, send: Send) -> None:
        self.send, self.characters, self.pictures = send, 0, 0

    def write(self, text: str) -> int:
        room = MOST_CHARACTERS - self.characters
        self.characters += len(text)
        if text and room > 0:
            self.send("text", _sendable(text[:room]))
        if 0 <= room < len(text):
            self.send("note", f"The output is cut at {MOST_CHARACTERS:,} characters.")
        return len(text)

    def display(self, value: Any) -> None:
        module = type(value).__module__
        if not module.startswith("benign_underfitting.widgets."):
            self.write(f"{value!r}\n")
        elif type(value).__name__ != "Widget":
            self.send("note", "This figure works only in the tour and in Jupyter.")
        else:
            self.pictures += 1
            if self.pictures <= MOST_PICTURES:
                self.send("picture", value._json())
            elif self.pictures == MOST_PICTURES + 1:
                self.send("note", f"Only the first {MOST_PICTURES} pictures are shown.")


def run(code: str, check: str, send: Send) -> None:
    """Each run has new variables. A check then sees those that the code has set."""
    output, names = Output(send), {"__name__": "__main__"}
    builtins.display = output.display
    linecache.cache[YOURS] = len(code), None, code.splitlines(keepends=True), YOURS
    try:
        with (
            redirect_stdout(output),
            redirect_stderr(output),
            warnings.catch_warnings(),
        ):
            _execute(code, names, output)
            if check:
                exec(compile(check, "the check", "exec"), names)
                verdict = names["_verdict"](names["check"])
                send("verdict", _sendable(verdict[:LONGEST_ERROR]))
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code:
            send("error", _sendable(_explained(error)))
    finally:
        names.clear()  # Large arrays go now.


def _execute(code: str, names: dict[str, Any], output: Output) -> None:
    """As in a notebook, the value of a last expression is shown."""
    tree = ast.parse(code, YOURS)
    ends_in_value = tree.body and isinstance(tree.body[-1], ast.Expr)
    last = tree.body.pop().value if ends_in_value else None
    exec(compile(tree, YOURS, "exec"), names)
    if last:
        value = eval(compile(ast.Expression(last), YOURS, "eval"), names)
        if value is not None:
            output.display(value)


def _explained(error: BaseException) -> str:
    """A traceback through the reader's own lines, and no others."""
    report = traceback.TracebackException.from_exception(error)
    ours = [frame for frame in report.stack if frame.filename == YOURS]
    lines = traceback.StackSummary.from_list(ours[-20:]).format()
    message = "".join(report.format_exception_only())[:LONGEST_ERROR]
    if isinstance(error, ModuleNotFoundError):
        message = (
            f"ModuleNotFoundError: {error.name} is not available in the page, which "
            "has NumPy, SymPy, mpmath and the book's package. For pictures use "
            "benign_underfitting.draw. For anything else, download the code and run "
            "it on your own computer."
        )
    elif isinstance(error, MemoryError):
        message += (
            "The page has far less memory than your computer: try a smaller size."
        )
    return ("".join(lines) + message).rstrip()


def _sendable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
