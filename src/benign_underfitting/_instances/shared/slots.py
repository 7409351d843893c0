"""What the instances built from flags and a pick have in common, as d → ∞."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._core import validation
from ..._core.batches import Batches
from ..._core.guards import GuardedMethod
from ..._core.instance import Reducible
from ..._core.norms import OnBall, cleaned, direction, expected_masked_norm, side
from ..._core.problem import Reduction
from ..._core.validation import Indices, Seed, Vector
from .columns import Columns, toss_coins
from .pick import contenders, pick
from .point import Point, own_point
from .probes import Probed
from .rehearsal import carries_over, flags_later, require_blindness, spare


class SlotProblem(Reducible):
    """f = penalty(x; z) + flags + pick + slope·|u − 1/2| + (λ/2)‖w‖².

    The flags decide only which columns get picked. So an instance is given by its
    ``_columns`` and its penalty, which is ‖z ⊙ x‖ unless it says otherwise.
    """

    dimension = math.inf
    _forced: int  # The entry that a fresh pick has on each example seen so far.
    _has_tiny_entries = False  # Do single examples bring x near 0, and not to it?

    def __init__(
        self, n: int, delta: float, lam: float, slope: float, seed: Seed
    ) -> None:
        self.n, self.delta = n, delta
        self.lam = validation.non_negative("lam", lam)
        self.slope = validation.non_negative("slope", slope)
        self._seed, self._key = seed, validation.private_key(seed)
        self._sample = (n, delta, self._key, self._forced)

    def _coins(self, slots: int) -> Indices:
        return toss_coins(self._key, self.delta, self.n, slots)

    def _columns(self, order: Batches) -> Columns:
        return Columns(self.n, order, self._coins(len(order)), self._forced)

    def _penalty_subgradient(self, x: Vector, z: Vector) -> Vector:
        return direction(z * x)

    def _penalties(self, w: Point) -> Vector:
        scale = np.abs(w.x).max() or 1.0
        penalties: Vector = scale * np.sqrt(w._columns.times((w.x / scale) ** 2))
        return penalties

    def _expected_penalty(self, w: Point) -> float:
        return expected_masked_norm(w.x, self.delta)

    def population_risk(self, w: Any) -> float:
        """The expected loss of an iterate or output."""
        w = own_point(w, Point, self._sample)
        return self._expected_penalty(w) + self._common_terms(w)

    def _losses(self, w: Any) -> Vector:
        w = own_point(w, Point, self._sample)
        return self._penalties(w) + self._common_terms(w)

    def _common_terms(self, w: Point) -> float:
        """The part of the loss that is the same for every example."""
        highest = max(0.0, float(np.max(w.x + w.y)))  # Fresh coordinates are at 0.
        return highest + self._extras(w)

    def _extras(self, w: Point) -> float:
        return self.slope * abs(w.u - 0.5) + self.lam / 2 * w.norm**2

    def _reduce(
        self, steps: Vector, order: Batches, method: GuardedMethod | None
    ) -> Reduction:
        if steps[steps > 0].min() < 1e-100 or steps.max() > 1e100 / max(
            1.0, self.slope
        ):
            raise ValueError(
                "step, and step * slope, must be at most 1e100, and step at least "
                "1e-100, so that their squares are ordinary floats"
            )
        if method is None and np.any(self.lam * steps[1:] >= 1):
            raise ValueError(
                f"step must be below 1/lam = {1 / self.lam:g} after the first one, or "
                "the regulariser erases the flags; literal.Underfitting takes any step"
            )
        unflagged = steps == 0
        if method is not None:
            require_blindness(method.rule, len(order))
            if carries_over(method.rule, len(order)):
                method.rule = spare(method.rule)
            idle = unflagged[: np.flatnonzero(steps)[-1]]  # The last ones do nothing.
            if idle.any() and flags_later(method.rule):
                unflagged[:] = False
        order = replace(order, unflagged=unflagged)
        reduction = SlotReduction(self, steps, order, self._columns(order))
        if method is None:
            return reduction
        return Probed(reduction, steps, unflagged, self.lam)


@dataclass(frozen=True)
class SlotReduction(OnBall):
    """The problem along one order: w = (x, y, u), with x and y on the T slots."""

    problem: SlotProblem
    steps: Vector
    order: Batches
    columns: Columns

    @property
    def dimension(self) -> int:
        return 2 * len(self.order) + 1

    def subgradient(self, w: Vector, t: int, past: Vector | None = None) -> Vector:
        slots = len(self.order)
        x, y, u = w[:slots], w[slots:-1], w[-1]
        batch = self.order[t]
        g = self.problem.lam * w
        as_it_is = self.order.one_at_a_time and self.problem._has_tiny_entries
        for z in map(self.columns.row, batch):  # The penalty.
            if z[:t].any():  # Later slots are still 0, where a penalty has no slope.
                at = x if as_it_is else cleaned(x, y)
                g[:slots] += self.problem._penalty_subgradient(at, z) / len(batch)
        # The pick. The flags are too small to store, and only break its ties.
        past = self.steps[:t] if past is None else past
        high = contenders(x, y)
        picked = pick(self.columns, past, high, x[high], y[high])
        g[picked] += 1
        g[slots + picked] += 1
        g[-1] += self.problem.slope * side(u)
        return g

    def point(self, w: Vector) -> Point:
        return Point(w, self.columns, self.problem._sample)
