"""The instance of Theorem 5, with a coordinate for every state."""

import itertools
import math

import numpy as np

from ..._core import validation
from ..._core.norms import OnBall, norm
from ..._core.validation import Indices, Vector
from .terms import MultiEpochTerms

MAX_ENTRIES = 2 * 10**7


class MultiEpoch(MultiEpochTerms, OnBall):
    r"""Theorem 5's losses, with the maximum taken over a table of all the states.

    The formula and the first four arguments are those of
    :class:`benign_underfitting.MultiEpoch`. A point is the vector
    :math:`(x, y, v, u)`, and the attribute ``states`` has a row for each state. That
    table may have at most :math:`2 \cdot 10^7` entries. Any step and order will run,
    but the construction works only with those that it was built for. A ``method``
    is refused.

    Args:
        any_order: Use every vector of counts with a sum below :math:`nK`. Otherwise use
            only the :math:`K(2^n - 1)` states that shuffled epochs can reach.

    >>> import benign_underfitting as bu
    >>> problem = bu.literal.MultiEpoch(n=4, epochs=4, step=0.125)
    >>> w = bu.sgd(problem, step=0.125, order=[2, 0, 1], average="last").output
    >>> problem.states[w[: len(problem.states)] < 0].tolist()
    [[0, 0, 0, 0], [0, 0, 1, 0], [1, 0, 1, 0]]
    """

    def __init__(
        self,
        n: int,
        epochs: int,
        step: float,
        *,
        shared: bool = False,
        any_order: bool = False,
    ) -> None:
        super().__init__(n, epochs, step, shared)
        self.any_order = validation.flag("any_order", any_order)
        if self.shared and self.any_order:
            raise ValueError(
                "shared is for a single shuffle, so any_order must be False"
            )
        self.states = _all_states(self.n, self.epochs, self.any_order)
        self.states.flags.writeable = False
        ahead = self.states > self.states.min(axis=1, keepdims=True)
        # State c owns the entry _owner[c] of x, or none if that is -1.
        if self.shared:
            large = 2 * ahead.sum(axis=1) >= self.n
            columns, owners = np.unique(ahead[large], axis=0, return_inverse=True)
            self._owner = np.full(len(ahead), -1)
            self._owner[large] = owners.ravel()
        else:
            columns, self._owner = ahead, np.arange(len(ahead))
        self._z = columns.T
        self.dimension = len(columns) + self.n + 2

    def __repr__(self) -> str:
        name = f"literal.{type(self).__name__}"
        shown = self._described(name, "n", "epochs", "step", "shared", "any_order")
        return f"{shown} with {len(self.states):,} states"

    def loss(self, w: Vector, i: int) -> float:
        """The loss of ``w`` on example ``i``."""
        (x, y, (v, u)), j = self._split(w), validation.example(i, self.n)
        penalty = self._huber(norm(self._z[j] * x))
        scalars = sum(self._scalar_terms(v, u).values())
        return float(penalty - self._eps * y[j] + self._scores(x, y).max() + scalars)

    def subgradient(self, w: Vector, i: int) -> Vector:
        """A subgradient of that loss at ``w``."""
        (x, y, (v, u)), j = self._split(w), validation.example(i, self.n)
        g_x = self._huber_gradient(self._z[j] * x)
        best = np.argmax(self._scores(x, y))
        if self._owner[best] >= 0:
            g_x[self._owner[best]] += 1
        g_y = self._state_gradient(self.states[best].astype(float), j)
        return np.concatenate([g_x, g_y, self._scalar_gradient(v, u)])

    def _scores(self, x: Vector, y: Vector) -> Vector:
        """What the maximum compares: x_c + γ(2⟨c, y⟩/(εη) − ‖c‖²), for each state c."""
        c, counts = self.states, y / (self._eps * self.step)
        closeness = 2 * c @ counts - np.square(c).sum(axis=1)
        scores: Vector = np.append(x, 0)[self._owner] + self._gamma * closeness
        return scores

    def _split(self, w: Vector) -> list[Vector]:
        return np.split(validation.vector(w, self.dimension), [-self.n - 2, -2])


def _all_states(n: int, epochs: int, any_order: bool) -> Indices:
    # Either table has about 2^n rows or more, so a large n needs no exact count.
    if n > 30 or n * _number_of_states(n, epochs, any_order) > MAX_ENTRIES:
        raise ValueError(
            f"n and epochs give a table of states past the limit of {MAX_ENTRIES:,} "
            "entries; benign_underfitting.MultiEpoch stores only the states visited"
        )
    if any_order:  # Stars and bars: the counts are the gaps between n chosen places.
        bars = np.array(list(itertools.combinations(range(n * epochs - 1 + n), n)))
        return np.diff(bars, prepend=-1) - 1
    subsets = np.array(list(itertools.product([0, 1], repeat=n))[:-1])
    return np.vstack([epoch + subsets for epoch in range(epochs)])


def _number_of_states(n: int, epochs: int, any_order: bool) -> int:
    return math.comb(n * epochs - 1 + n, n) if any_order else epochs * ((1 << n) - 1)
