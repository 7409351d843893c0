"""The carousel, on the one matrix that a run moves."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import progress
from ..._core.batches import Batches
from ..._core.instance import Reducible
from ..._core.method import Method
from ..._core.norms import OnBall
from ..._core.validation import Indices, Vector
from ..shared.point import own_point
from .terms import CarouselTerms, first_maximum


class Carousel(CarouselTerms, Reducible):
    r"""A finite sum that SGD minimises slowly if it repeats one permutation.

    Seat :math:`s` has the unit vector :math:`d_s = (1, \cos\theta_s, \sin\theta_s)/
    \sqrt2`, with :math:`\theta_s = 2\pi s/n`, and a *mirror*, the line through
    :math:`d_{s-1} + d_s`. A point of the unit ball has an :math:`m \times 3` matrix
    :math:`X^\sigma` for each permutation, :math:`y \in \mathbb{R}^{n \times n}`,
    :math:`r \in \mathbb{R}^n` and a scalar :math:`u`.

    .. math:: \begin{aligned}
        h_s(X) = {}& H(\mathrm{dist}_s(X)) + \max_i \langle X_i, d_s \rangle_+, \\
        b_\sigma(y) = {}& -\textstyle\sum_s y_{s,\sigma(s)} - (n - 1/2)\eta, \\
        f_j(w) = {}& \max_s (r_s + y_{s,j})_+ + a|u - 1/2| \\
        &+ \max_\sigma \big(h_{\sigma^{-1}(j)}(X^\sigma) + \gamma b_\sigma(y)\big)_+.
        \end{aligned}

    Here :math:`\mathrm{dist}_s` is the distance to the matrices with every row on the
    mirror, :math:`H` is the Huber function of width :math:`\eta/2`,
    :math:`\gamma = 1/(4n^2K)` and :math:`a = \min\{1, 1/(4\eta nK)\}`. The attribute
    ``rows`` is :math:`m = \lfloor\min\{nK/4, 1/(2\sin^2(\pi/n))\}\rfloor`. Both risks
    are the mean :math:`F` of these losses, whose minimum is 0.

    The order must begin with a permutation, may go on in any way, and has at most
    :math:`nK` steps. No term of the loss is left out. Unless the permutation is
    repeated, a run is sensitive to rounding: report it as a mean over seeds. A step
    takes time :math:`O(m + n)`.

    Args:
        n: The number of losses, at least 4.
        epochs: :math:`K`, at least 4, with :math:`nK \le 10^7`.
        step: The step size :math:`\eta \le 1/\sqrt{2nK}` that the instance is built
            against. Running it with another is an error.

    >>> import benign_underfitting as bu
    >>> problem = bu.Carousel(n=100, epochs=4, step=0.03)
    >>> for shuffle in (bu.single_shuffle, bu.multi_shuffle):
    ...     run = bu.sgd(problem, step=0.03, order=shuffle(100, 4, seed=0))
    ...     print(f"{run.empirical_risk:.2f}")
    0.09
    0.01
    """

    def __init__(self, n: int, epochs: int, step: float) -> None:
        super().__init__(n, epochs, step)
        self._sample = (self.n, self.epochs, self.step)

    def __repr__(self) -> str:
        return self._described(type(self).__name__, "n", "epochs", "step")

    @property
    def dimension(self) -> int:
        r"""The number of coordinates, :math:`3m \cdot n! + n^2 + n + 1`."""
        return 3 * self.rows * math.factorial(self.n) + self.n**2 + self.n + 1

    def terms(self, w: Any) -> dict[str, float]:
        r"""The two parts of :math:`F(w)`, for an iterate or output ``w``.

        ``"carousel"`` is the mean of the maximum over permutations, and ``"slow"`` is
        :math:`a|u - 1/2|`. The maximum over seats is 0 at every such point.

        >>> import benign_underfitting as bu
        >>> problem = bu.Carousel(n=100, epochs=4, step=0.03)
        >>> run = bu.sgd(problem, step=0.03, order=bu.single_shuffle(100, 4, seed=0))
        >>> round(problem.terms(run.output)["carousel"] / 0.03, 1)
        2.9
        """
        return {"carousel": float(self._by_seat(w).mean()), "slow": self._slow(w.u)}

    def _losses(self, w: Any) -> Vector:
        losses: Vector = self._by_seat(w)[w.seats] + self._slow(w.u)
        return losses

    def _by_seat(self, w: Any) -> Vector:
        """The carousel term at each seat. Other permutations score below 0."""
        w = own_point(w, CarouselPoint, self._sample)
        size = 1 + 10**4 // self.rows  # So many seats at a time stay in the cache.
        starts = range(0, self.n, size)
        work = (self._h(w.x, slice(s, s + size)) for s in starts)
        why = f"each of the {self.n:,} losses reads {self.rows:,} rows"
        blocks = list(progress.watched(work, len(starts), why))
        values: Vector = np.maximum(0, np.concatenate(blocks) + self._match(w.y.sum()))
        return values

    def _reduce(
        self, steps: Vector, batches: Batches, method: Method | None
    ) -> "SeatReduction":
        order = self._own_order(steps, batches)
        first = order[: self.n]
        if np.bincount(first).max() > 1:
            raise ValueError(
                "order must begin with a permutation, because only that permutation's "
                "matrix is stored; literal.Carousel takes any order"
            )
        # A run that stops within the first epoch leaves the other seats free.
        permutation = np.r_[first, np.setdiff1d(np.arange(self.n), first)]
        seats = permutation.argsort().astype(np.int64)
        seats.flags.writeable = False
        return SeatReduction(self, seats, seats[order])


@dataclass(frozen=True, eq=False, repr=False)
class CarouselPoint:
    r"""A point of a :class:`~benign_underfitting.Carousel` run.

    The run began with the permutation :math:`\pi`. Every coordinate not listed is 0.
    """

    x: Vector
    r"""The matrix :math:`X^\pi`, of shape ``(rows, 3)``."""
    y: Vector
    r"""The entry :math:`y_{s,\pi(s)}` for each seat."""
    r: Vector
    """The block :math:`r`, one entry a seat."""
    u: float
    """The coordinate that has to travel to 1/2."""
    seats: Indices
    """The seat of each example: its place in the first epoch, counting from 0."""
    _sample: Hashable

    def __repr__(self) -> str:
        return f"<carousel point with {self.x.any(axis=1).sum()} rows in use>"


@dataclass(frozen=True)
class SeatReduction(OnBall):
    """The problem along one order: w = (X, y, r, u), with X and y those of π alone."""

    problem: Carousel
    seats: Indices
    visits: Indices  # The seat of each step's example.

    @property
    def dimension(self) -> int:
        return 3 * self.problem.rows + 2 * self.problem.n + 1

    def subgradient(self, w: Vector, t: int) -> Vector:
        problem, seat = self.problem, self.visits[t]
        g = np.zeros(len(w))
        (x, y, r), (g_x, g_y, g_r) = self._split(w), self._split(g)
        if problem._match(y.sum()) > 0:  # The record is complete, and its term silent.
            g_x[:] = problem._h_gradient(x, seat)
            g_y[:] = -problem._gamma
        else:  # The first epoch: the record takes the first free seat.
            free = first_maximum(r)
            g_r[free] = g_y[free] = 1
        g[-1] = problem._slow_gradient(w[-1])
        return g

    def point(self, w: Vector) -> CarouselPoint:
        w.flags.writeable = False
        x, y, r = self._split(w)
        return CarouselPoint(x, y, r, float(w[-1]), self.seats, self.problem._sample)

    def _split(self, w: Vector) -> tuple[Vector, Vector, Vector]:
        n = self.problem.n
        return w[: -2 * n - 1].reshape(-1, 3), w[-2 * n - 1 : -n - 1], w[-n - 1 : -1]
