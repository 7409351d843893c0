"""Norms: safe from underflow and rounding, projected onto, averaged over a mask."""

import math

import numpy as np

from .validation import Vector

# Below this size a coordinate counts as 0. Smaller floats lose digits, and a shrinking
# one can stick at 5e-324 for ever, so the tiers would not agree on when it vanishes.
TINY = 1e-300
# Sums this close, relative to their terms, are equal but for rounding.
ROUNDING = 1e-12
KINK = 1e-9  # Wider, because u is a sum of up to 10⁷ steps.


def norm(v: Vector) -> float:
    """‖v‖, even where the squares of its entries underflow or overflow."""
    largest = float(np.abs(v).max(initial=0.0))
    if not (0 < largest < 1e-100 or 1e100 < largest < math.inf):
        return math.sqrt(np.square(v).sum())
    return largest * norm(v / largest)


def direction(v: Vector) -> Vector:
    """The subgradient v/‖v‖ of the norm, and 0 at the origin."""
    length = norm(v)
    return v / length if length > TINY else np.zeros_like(v)


def cleaned(x: Vector, y: Vector) -> Vector:
    """x, with 0 where it is 0 but for rounding.

    The norm has a kink there, and would answer a rounding error with a full step. A
    small x may be real, after many projections, but then y has shrunk with it.
    """
    return np.where(np.abs(x) > -ROUNDING * y, x, 0.0)


def side(u: float) -> int:
    """The subgradient of |u − 1/2|, which is 0 where u is 1/2 but for rounding."""
    return int(u > 0.5 + KINK) - int(u < 0.5 - KINK)


def project_to_ball(w: Vector) -> Vector:
    """The nearest point of the unit ball."""
    return w / max(1.0, norm(w))


class OnBall:
    """A problem whose domain is the unit ball."""

    def project(self, w: Vector) -> Vector:
        """The nearest point of the unit ball."""
        return project_to_ball(np.asarray(w, dtype=float))


def expected_masked_norm(x: Vector, delta: float) -> float:
    """E‖z ⊙ x‖ for independent z_i ~ Bernoulli(δ), to a relative error of 1e-9.

    Since √s = ∫ (1 − exp(−us)) u^(−3/2) du / (2√π), the expectation is that integral
    with exp(−us) replaced by Π_i (1 − δ + δ exp(−u x_i²)). In log u the integrand is
    smooth and decays at both ends, so the trapezoid rule converges exponentially.
    """
    length = norm(x)
    if length == 0:
        return 0.0
    sizes = np.abs(x) / length
    sizes = sizes[sizes > 1e-11 / len(sizes)]  # Together the rest add under 1e-11.
    spacing = 0.4
    u = np.exp(np.arange(-48, 48 + 2 * math.log(len(sizes)), spacing))
    sizes, counts = _pooled(sizes, delta)
    log_product = np.zeros_like(u)
    for start in range(0, len(sizes), 64):  # In blocks that stay in the cache.
        block = slice(start, start + 64)
        terms = np.log1p(delta * np.expm1(np.outer(u, -(sizes[block] ** 2))))
        log_product += terms @ counts[block]
    integral = spacing * np.sum(-np.expm1(log_product) / np.sqrt(u))
    return length * float(integral) / (2 * math.sqrt(math.pi))


def _pooled(sizes: Vector, delta: float) -> tuple[Vector, Vector]:
    """Nearly equal sizes replaced by their mean, and how many each mean stands for.

    This keeps Σ|x_i|, so it changes E‖z ⊙ x‖ only when z has two or more ones among
    the m entries: by a relative error of order width² · min(1, mδ).
    """
    width = min(0.1, 3e-5 / math.sqrt(min(1.0, len(sizes) * delta)))
    pools = (-np.log(sizes) / width).astype(np.int64)
    counts = np.bincount(pools)
    used = counts > 0
    return np.bincount(pools, sizes)[used] / counts[used], counts[used].astype(float)
