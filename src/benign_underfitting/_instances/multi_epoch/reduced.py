"""The instance of Theorem 5, on the states that a run visits."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.batches import Batches
from ..._core.instance import Reducible
from ..._core.method import Method
from ..._core.norms import OnBall
from ..._core.validation import Indices, Vector
from ..shared.point import Point, own_point
from ..shared.states import States
from .terms import MultiEpochTerms


class MultiEpoch(MultiEpochTerms, Reducible):
    r"""A finite sum that SGD minimises slowly under every shuffling of its terms.

    A *state* :math:`c \in \mathbb{Z}^n` counts how often each example has been seen,
    and :math:`z_j(c) = 1` if :math:`c_j > \min c`. A point :math:`w = (x, y, v, u)` of
    the unit ball has one :math:`x_c` for each state, :math:`y \in \mathbb{R}^n` and two
    scalars.

    .. math:: \begin{aligned}
        f_j(w) = {}& H(\|z_j \odot x\|) - \varepsilon y_j
            + 2|v - \eta/2| + a|u - 1/2| \\
        &+ \max_c \Big[x_c + \gamma \Big(\frac{2 \langle c, y \rangle}{\varepsilon\eta}
            - \|c\|^2\Big)\Big].
        \end{aligned}

    :math:`H` is the Huber function of width :math:`\eta`, :math:`\varepsilon = 1/(nK)`,
    :math:`\gamma = \varepsilon^4 \eta/8` and :math:`a = \min\{1, 1/(4\eta nK)\}`. Both
    risks are the mean :math:`F` of these losses, which is 0 at
    :math:`(0, 0, \eta/2, 1/2)`.

    The iterates are exact, and opaque. The risks leave out the value of the maximum,
    which is at most :math:`\varepsilon^2\eta/8` in size along a run. A run of
    :math:`T \le nK` steps, in any order, takes time :math:`O(T^2)`.

    Args:
        n: The number of losses, at least 2.
        epochs: :math:`K`, with :math:`nK \ge 8`. Theorem 5 assumes :math:`n, K \ge 4`.
        step: The step size :math:`\eta \le 1/\sqrt{2nK}` that the instance is built
            against. Running it with another is an error.
        shared: The variant for a single shuffle, which refuses other orders. The epochs
            share one :math:`x` for each set of at least :math:`n/2` examples seen.

    >>> import benign_underfitting as bu
    >>> problem = bu.MultiEpoch(n=100, epochs=4, step=0.02)
    >>> bu.sgd(problem, step=0.02, order=bu.multi_shuffle(100, 4, seed=0)).gap
    0.0
    """

    def __init__(
        self, n: int, epochs: int, step: float, *, shared: bool = False
    ) -> None:
        super().__init__(n, epochs, step, shared)
        self._sample = (self.n, self.epochs, self.step, self.shared)

    def __repr__(self) -> str:
        return self._described(type(self).__name__, "n", "epochs", "step", "shared")

    @property
    def dimension(self) -> int:
        r"""The number of coordinates for shuffled epochs: :math:`K(2^n - 1) + n + 2`.

        With ``shared=True``, :math:`x` has one for each set of at least :math:`n/2`
        examples, other than the set of all.
        """
        n, sets = self.n, 1 << self.n
        if not self.shared:
            return self.epochs * (sets - 1) + n + 2
        return (sets + (0 if n % 2 else math.comb(n, n // 2))) // 2 - 1 + n + 2

    def terms(self, w: Any) -> dict[str, float]:
        r"""The parts of :math:`F(w)`, for an iterate or output ``w``.

        ``"penalty"`` is the mean of :math:`H(\|z_j \odot x\|)`, ``"counts"`` the mean
        of :math:`-\varepsilon y_j`, ``"jitter"`` is :math:`2|v - \eta/2|` and
        ``"slow"`` is :math:`a|u - 1/2|`.

        >>> import benign_underfitting as bu
        >>> problem = bu.MultiEpoch(n=100, epochs=4, step=0.02)
        >>> run = bu.sgd(problem, step=0.02, order=bu.multi_shuffle(100, 4, seed=0))
        >>> round(problem.terms(run.output)["jitter"], 6)
        0.02
        """
        w = own_point(w, EpochPoint, self._sample)
        return {
            "penalty": float(self._penalties(w).mean()),
            "counts": -self._eps * float(w.y.mean()),
            **self._scalar_terms(w.v, w.u),
        }

    def _penalties(self, w: Point) -> Vector:
        return self._huber(np.sqrt(w._columns.times(w.x**2)))

    def _losses(self, w: Any) -> Vector:
        w = own_point(w, EpochPoint, self._sample)
        scalars = sum(self._scalar_terms(w.v, w.u).values())
        losses: Vector = self._penalties(w) - self._eps * w.y + scalars
        return losses

    def _reduce(
        self, steps: Vector, batches: Batches, method: Method | None
    ) -> "StateReduction":
        order = self._own_order(steps, batches)
        if not self.shared:
            return StateReduction(self, order, States(self.n, order))
        first = order[: self.n]
        if np.bincount(first).max() > 1 or np.any(
            order != np.resize(first, len(order))
        ):
            raise ValueError(
                "order must repeat one permutation when shared=True; use "
                "single_shuffle, or shared=False for other orders"
            )
        return StateReduction(self, order, States(self.n, first))


class EpochPoint(Point):
    """A point of a :class:`~benign_underfitting.MultiEpoch` run. A slot is a state."""

    @property
    def y(self) -> Vector:
        """The block :math:`y`, one entry an example."""
        return self._w[self._columns.slots : -2]

    @property
    def v(self) -> float:
        """The coordinate that jumps back and forth."""
        return float(self._w[-2])


@dataclass(frozen=True)
class StateReduction(OnBall):
    """The problem along one order: w = (x, y, v, u), with x on the visited states."""

    problem: MultiEpoch
    order: Indices
    states: States

    @property
    def dimension(self) -> int:
        return self.states.slots + self.problem.n + 2

    def subgradient(self, w: Vector, t: int) -> Vector:
        problem, slots, j = self.problem, self.states.slots, self.order[t]
        g_x = problem._huber_gradient(self.states.row(j) * w[:slots])
        # The maximum selects the true state: the counts that y holds, rounded.
        counts = np.rint(w[slots:-2] / (problem._eps * problem.step))
        if not problem.shared:
            g_x[t] += 1
        elif 2 * (t % problem.n) >= problem.n:
            g_x[t % problem.n] += 1
        g_y = problem._state_gradient(counts, j)
        return np.concatenate([g_x, g_y, problem._scalar_gradient(w[-2], w[-1])])

    def point(self, w: Vector) -> EpochPoint:
        return EpochPoint(w, self.states, self.problem._sample)
