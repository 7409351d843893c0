"""An update rule in the limit d → ∞, where the flags are infinitesimal.

Each step gets a *probe*: one more coordinate, whose gradient is tiny at that step and
0 at the others. It passes through the rule and the projection with the rest. If the
rule is linear in tiny gradients, a column's flag is the sum of the probes of the steps
at which it had a one. The limit needs every past probe positive and still tiny.
"""

from typing import Any, Protocol

import numpy as np

from ..._core.norms import project_to_ball
from ..._core.problem import Reduction
from ..._core.validation import Vector
from .rehearsal import MOVES, PROBE, UNRECORDED, OutsideLimit

LARGEST = 1e-30  # Far below a rounding error of the iterate.
UNDERFLOWING = 1e-290  # A smaller probe has lost its digits, and may lose its sign.


class Flagged(Reduction, Protocol):
    def subgradient(self, w: Vector, t: int, past: Vector | None = None) -> Vector:
        """``past`` weighs the flags of the steps before the fresh slot."""


class Probed:
    """A reduction with T probes and a witness after its own coordinates.

    The witness has a mixture of the probes' gradients, so it tests the linearity.
    """

    def __init__(
        self, reduction: Flagged, steps: Vector, unflagged: Any, lam: float
    ) -> None:
        self.reduction, self.own, self.lam = reduction, reduction.dimension, lam
        self.steps, self.unflagged = steps, unflagged
        self.mixture = np.cos(np.arange(len(steps)))
        self.dimension = self.own + len(steps) + 1
        self.t = 0
        # The probes of the steps up to the last that moved w. After steps of size 0 the
        # rule has already met the present pick, so that must keep its slot.
        self.past = np.zeros(0)

    def subgradient(self, w: Vector, t: int) -> Vector:
        self.t = t
        if t and self.steps[t - 1]:
            self.past = w[self.own : self.own + t]
        tiny = self.lam * w[self.own :]
        tiny[t] -= PROBE
        tiny[-1] -= PROBE * self.mixture[t]
        return np.append(self.reduction.subgradient(w[: self.own], t, self.past), tiny)

    def project(self, w: Vector) -> Vector:
        t, probes, witness = self.t, w[self.own : -1], w[-1]
        if not self.steps[t]:
            return w
        old, new = slice(len(self.past)), slice(len(self.past), t + 1)
        if probes[t + 1 :].any():
            raise OutsideLimit(MOVES)
        if np.abs(probes).max() > LARGEST:
            raise OutsideLimit(
                "magnifies the infinitesimal flags into real steps, as sign descent or "
                "a stabiliser of 0 does"
            )
        if np.any((probes[new] <= 0) & ~self.unflagged[new]):
            raise OutsideLimit(
                f"{UNRECORDED} of step {t + 1} (as with a delay, a "
                "threshold, single precision, or a schedule inside the rule that "
                "reaches 0; give that as step)"
            )
        if probes[self.unflagged].any():
            raise OutsideLimit("records the flags of a step of size 0 only later")
        if np.any((probes[old] <= 0) & (self.past > UNDERFLOWING)):
            cause = f"lam = {self.lam:g}" if self.lam else "weight decay"
            raise OutsideLimit(
                f"erases or reverses the flag of an example that it has seen, at step "
                f"{t + 1} ({cause} pulls the flags towards 0, and with momentum, or if "
                "it is large, it pulls them past)"
            )
        if abs(witness - self.mixture @ probes) > 1e-6 * probes.sum():
            raise OutsideLimit("is not linear in infinitesimal gradients")
        return project_to_ball(w)

    def point(self, w: Vector) -> Any:
        return self.reduction.point(w[: self.own].copy())
