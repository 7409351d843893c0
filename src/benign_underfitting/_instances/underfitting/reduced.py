"""The instance of Theorems 1 and 3, in the limit d → ∞."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..._core import progress, validation
from ..._core.norms import norm
from ..._core.validation import Seed, Vector
from ..shared.penalty import Penalty, PenaltyFunction
from ..shared.point import Point, own_point
from ..shared.slots import SlotProblem, SlotReduction
from . import terms
from .fast import fast_sums


class Underfitting(SlotProblem):
    r"""The problem on which one-pass SGD learns the population but not its sample.

    A point is :math:`w = (x, y)` in the unit ball of :math:`\mathbb{R}^{2d}`. An
    example :math:`z \in \{0,1\}^d` has independent entries, each 1 with probability
    :math:`\delta`. With :math:`\varepsilon = 1/d`,

    .. math:: f(w; z) = \|z \odot x\| - \varepsilon \langle z, y \rangle
              + \max_i (x_i + y_i).

    Theorem 1 takes :math:`d = n^{4n}`. This class runs the limit :math:`d \to \infty`,
    which drops flags smaller than a rounding error in one pass with
    :math:`n \ge 9` and :math:`\eta \le 1`. Its iterates and outputs are opaque points.

    Args:
        n: The number of examples, at most :math:`10^7`.
        delta: The probability of a one; :math:`1/(4n^2)` if omitted.
        lam: Adds :math:`\frac\lambda2 \|w\|^2` to the loss (Theorem 3). Every step
            after the first must then be below :math:`1/\lambda`.
        slope: Adds a coordinate :math:`u` with the loss
            :math:`\text{slope} \cdot |u - \frac12|`, giving SGD something to learn.
        penalty: Your own function in place of the norm. ``penalty(v)`` returns its
            value and a subgradient at :math:`v = z \odot x`. It must be convex,
            symmetric and unchanged by added zeros, with the value 0 at 0 and a
            subgradient that is 0 at every zero entry; :func:`check_reduction` tests
            this. A run then takes time :math:`O(T^2)`.
        seed: Fixes the sample.

    With the norm, the population risk is computed to nine digits. With your own penalty
    it is a sum over the number of ones that a new example has on :math:`x`. The term
    for one is exact, and at the default :math:`\delta` the rest are a share of order
    :math:`1/n`. They are *sampled* once :math:`x` has more than 12 entries, and a
    :class:`Run` then prints ``≈``.

    >>> import benign_underfitting as bu
    >>> bu.sgd(bu.Underfitting(n=10_000), step=0.005, average="last")
    Run(empirical_risk=0.333, population_risk=1.25e-07, gap=-0.333)
    >>> def square(v): return v @ v, 2 * v
    >>> bu.sgd(bu.Underfitting(n=400, penalty=square), step=0.025, average="last")
    Run(empirical_risk=0.125, population_risk≈3.91e-07, gap≈-0.125)
    """

    _forced = 1  # The flags are highest where every example so far has a one.

    def __init__(
        self,
        n: int,
        *,
        delta: float | None = None,
        lam: float = 0.0,
        slope: float = 0.0,
        penalty: PenaltyFunction | None = None,
        seed: Seed = 0,
    ) -> None:
        n = validation.count("n", n)
        super().__init__(n, validation.density(delta, n), lam, slope, seed)
        self._penalty = penalty
        self._own = None if penalty is None else Penalty(penalty)

    def __repr__(self) -> str:
        return self._described(
            type(self).__name__, "n", "delta", "lam", "slope", "_penalty", "_seed"
        )

    def loss(self, w: Any, i: int) -> float:
        """The loss of an iterate or output ``w`` on example ``i``, counting from 0."""
        w = own_point(w, Point, self._sample)
        row = w._columns.row(validation.example(i, self.n))
        # In the limit ε = 0, and one more 0 stands for every coordinate never picked.
        x, y, z = (np.append(block, 0) for block in (w.x, w.y, row))
        size = self._own.value if self._own else norm
        return terms.loss(x, y, z, 0.0, size) + self._extras(w)

    def _penalty_subgradient(self, x: Vector, z: Vector) -> Vector:
        if self._own is None:
            return super()._penalty_subgradient(x, z)
        return self._own.subgradient(z * x)

    def _penalties(self, w: Point) -> Vector:
        if self._own is None:
            return super()._penalties(w)
        values = (self._own.value(w._columns.row(i) * w.x) for i in range(self.n))
        why = f"penalty is called for each of the {self.n:,} examples"
        return np.fromiter(progress.watched(values, self.n, why), float)

    def _expected_penalty(self, w: Point) -> float:
        if self._own is None:
            return super()._expected_penalty(w)
        return self._own.expected(w.x, self.delta)

    def _fast_sums(
        self, reduction: SlotReduction, weights: Vector, stops: Mapping[int, float]
    ) -> Iterator[Vector] | None:
        inherited = type(self)._penalty_subgradient is Underfitting._penalty_subgradient
        if self._own or not inherited or not reduction.order.one_at_a_time:
            return None  # The kernel knows only the norm, one example at a time.
        columns, steps = reduction.columns, reduction.steps
        return fast_sums(columns, steps, weights, stops, self.lam, self.slope)
