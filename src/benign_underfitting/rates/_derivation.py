"""A claim and its wrong twin, both decided, and how the result is displayed."""

from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from ._latex import equation
from ._methods import Claim, Step
from ._signs import Verdict


@dataclass(frozen=True)
class Entry:
    """A claim, and the changes that make its twin: both are of one kind.

    `mistake` says what the changes are. Every twin is decided, but one is displayed
    only if it has a `lesson`: what a reader learns from a misprint of the paper, or
    from a slip that a student would really make. Both are then full sentences.
    """

    about: str
    claim: Claim
    mistake: str
    changes: dict[str, Any]
    by_hand: str = ""
    lesson: str = ""

    @property
    def twin(self) -> Claim:
        return replace(self.claim, **self.changes)


class Derivation:
    """What SymPy made of one claim, and of a wrong twin put to the same method.

    As the last line of a notebook cell it displays the derivation of the claim. The
    twin is always decided, but is displayed only where its mistake is instructive.

    Attributes:
        name: The name given to `check`.
        expression: The SymPy expression that the claim is about, displayed as B.
        claim: The claim, as an unevaluated SymPy relation. For a minimiser, it
            equates the value at that point with the claimed minimum.
        steps: The expressions that SymPy computed on the way.
        verdict: ``"proved"``, ``"refuted"`` or ``"undecided"``.
        twin: The wrong twin, in the form of `claim`.
        twin_verdict: The verdict on the twin.
    """

    def __init__(self, name: str, entry: Entry) -> None:
        self._entry = entry
        self._decision = entry.claim.decide()
        self._twin_decision = entry.twin.decide()
        self.name = name
        self.expression: sp.Expr = entry.claim.expression
        self.claim: sp.Rel = entry.claim.relation()
        self.steps: tuple[sp.Expr, ...] = tuple(s.value for s in self._decision.steps)
        self.verdict: Verdict = self._decision.verdict
        self.twin: sp.Rel = entry.twin.relation()
        self.twin_verdict: Verdict = self._twin_decision.verdict

    def __repr__(self) -> str:
        return f"{self.name}: {self.verdict}; wrong twin: {self.twin_verdict}"

    def _repr_markdown_(self) -> str:
        # Markdown, because its prose wraps and it reaches both HTML and LaTeX.
        entry = self._entry
        blocks = [f"**Claim.** {entry.about}", _display("B", self.expression)]
        blocks.append(entry.claim.statement())
        steps = "".join(map(_show, self._decision.steps))
        verdict = f"**{self.verdict.capitalize()}:** {self._decision.reason}."
        blocks.append(f"**SymPy.** {steps}{verdict}")
        if entry.by_hand:
            blocks.append(f"**Not decided by SymPy:** {entry.by_hand}")
        if entry.lesson:
            blocks += self._twin_blocks()
        return "\n\n".join(blocks)

    def _twin_blocks(self) -> list[str]:
        entry, twin = self._entry, self._entry.twin
        blocks = [f"**Wrong twin.** {entry.mistake}"]
        if twin.expression != self.expression:
            blocks.append(_display("B", twin.expression))
        verdict = f"**{self.twin_verdict.capitalize()}:** {self._twin_decision.reason}."
        return [*blocks, f"{twin.statement()} {verdict}", entry.lesson]


def _show(step: Step) -> str:
    if step.value.is_Add:
        return f"{step.words}\n\n{_display(step.left, step.value)}\n\n"
    return f"{step.words} ${equation(step.left, step.value)}$. "


def _display(left: str, right: sp.Expr) -> str:
    return f"$$\n{equation(left, right)}\n$$"
