"""The carousel, with a matrix for every permutation."""

import itertools

import numpy as np

from ..._core import validation
from ..._core.norms import OnBall
from ..._core.validation import Vector
from .terms import CarouselTerms, first_maximum

MAX_N = 8


class Carousel(CarouselTerms, OnBall):
    r"""The carousel's losses, with the maximum taken over all :math:`n!` permutations.

    The formula and the arguments are those of :class:`benign_underfitting.Carousel`,
    but :math:`n \le 8`. A point is the vector :math:`(X, y, r, u)`, where :math:`X` has
    the shape ``(n!, rows, 3)`` and :math:`y` the shape ``(n, n)``. The attribute
    ``permutations`` has a row for each matrix. Any step and order will run, but the
    construction works only with those that it was built for. A ``method`` is refused.

    >>> import benign_underfitting as bu
    >>> problem = bu.literal.Carousel(n=4, epochs=4, step=0.125)
    >>> w = bu.sgd(problem, step=0.125, order=[2, 0, 3, 1] * 4).output
    >>> moved = w[: 24 * problem.rows * 3].reshape(24, -1).any(axis=1)
    >>> problem.permutations[moved].tolist()
    [[2, 0, 3, 1]]
    """

    def __init__(self, n: int, epochs: int, step: float) -> None:
        if validation.count("n", n) > MAX_N:
            raise ValueError(
                f"n is past the limit of {MAX_N}, because there are n! matrices; "
                "benign_underfitting.Carousel stores only the one that moves"
            )
        super().__init__(n, epochs, step)
        every = list(itertools.permutations(range(self.n)))
        self.permutations = np.array(every, dtype=np.int64)
        self.permutations.flags.writeable = False
        self._seats = self.permutations.argsort(axis=1)  # σ⁻¹, for each σ
        self.dimension = len(every) * self.rows * 3 + self.n**2 + self.n + 1

    def __repr__(self) -> str:
        return self._described(f"literal.{type(self).__name__}", "n", "epochs", "step")

    def loss(self, w: Vector, i: int) -> float:
        """The loss of ``w`` on example ``i``."""
        (x, y, r, u), j = self._split(w), validation.example(i, self.n)
        record = max(0, (r + y[:, j]).max())
        carousel = max(0, self._scores(x, y, j).max())
        return float(record + carousel + self._slow(u[0]))

    def subgradient(self, w: Vector, i: int) -> Vector:
        """A subgradient of that loss at ``w``."""
        (x, y, r, u), j = self._split(w), validation.example(i, self.n)
        g = np.zeros(self.dimension)
        g_x, g_y, g_r, g_u = self._split(g)
        if (s := first_maximum(r + y[:, j])) is not None:
            g_r[s] = g_y[s, j] = 1
        if (best := first_maximum(self._scores(x, y, j))) is not None:
            g_x[best] = self._h_gradient(x[best], self._seats[best, j])
            g_y[range(self.n), self.permutations[best]] -= self._gamma
        g_u[0] = self._slow_gradient(u[0])
        return g

    def _scores(self, x: Vector, y: Vector, j: int) -> Vector:
        """What the carousel's maximum compares, for each permutation."""
        recorded = y[range(self.n), self.permutations].sum(axis=1)
        scores: Vector = self._h(x, self._seats[:, j]) + self._match(recorded)
        return scores

    def _split(self, w: Vector) -> tuple[Vector, Vector, Vector, Vector]:
        n, w = self.n, validation.vector(w, self.dimension)
        x, y, r, u = np.split(w, [-n * n - n - 1, -n - 1, -1])
        return x.reshape(-1, self.rows, 3), y.reshape(n, n), r, u
