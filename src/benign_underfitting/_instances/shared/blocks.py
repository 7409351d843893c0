"""What the literal instances with two blocks and a pick have in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import validation
from ..._core.instance import Instance
from ..._core.norms import OnBall, side
from ..._core.validation import Seed, Vector
from .sample import checked_shape, data_matrix


class TwoBlocks(Instance, OnBall):
    """w = (x, y, u), and the terms that are the same for every example:

    max_i (x_i + y_i) + slope·|u − 1/2| + (λ/2)‖w‖².
    """

    delta: float
    sample: NDArray[np.int8]

    def __init__(
        self, n: int, d: int, eps: float | None, lam: float, slope: float
    ) -> None:
        self.n, self.d = checked_shape(n, d, type(self).__name__)
        self.eps = 1 / self.d if eps is None else validation.non_negative("eps", eps)
        self.lam = validation.non_negative("lam", lam)
        self.slope = validation.non_negative("slope", slope)
        self.dimension = 2 * self.d + (self.slope > 0)

    def __repr__(self) -> str:
        shown = "n", "d", "delta", "eps", "lam", "slope", "_penalty", "_seed", "_sample"
        return self._described(f"literal.{type(self).__name__}", *shown)

    def _draw(
        self, values: list[int], chances: list[float], sample: Any, seed: Seed
    ) -> None:
        self.sample = data_matrix((self.n, self.d), values, chances, sample, seed)
        self._seed = seed if sample is None else None
        self._sample = None if sample is None else "given"

    def _example(self, i: int) -> Vector:
        z: Vector = self.sample[validation.example(i, self.n)].astype(float)
        return z

    def _split(self, w: Vector) -> list[Vector]:
        return np.split(validation.vector(w, self.dimension), [self.d, 2 * self.d])

    def _extras(self, w: Vector) -> float:
        """slope·|u − 1/2| + (λ/2)‖w‖²."""
        regulariser = self.lam / 2 * np.square(w).sum() if self.lam else 0.0
        return float(self.slope * np.abs(self._split(w)[2] - 0.5).sum() + regulariser)

    def _plus_extras(self, w: Vector, g_x: Vector, g_y: Vector) -> Vector:
        g_u = [self.slope * side(u) for u in self._split(w)[2]]
        g = np.concatenate([g_x, g_y, g_u])
        return g + self.lam * np.asarray(w) if self.lam else g

    def _common_terms(self, w: Vector) -> float:
        x, y, _ = self._split(w)
        return float(np.max(x + y)) + self._extras(w)

    def _plus_common_subgradient(self, w: Vector, g_x: Vector, g_y: Vector) -> Vector:
        x, y, _ = self._split(w)
        picked = np.argmax(x + y)
        g_x[picked] += 1
        g_y[picked] += 1
        return self._plus_extras(w, g_x, g_y)
