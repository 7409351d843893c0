"""What the two tiers of the checksum loss share: its constants, sample and slopes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..._core import validation
from ..._core.instance import Instance
from ..._core.norms import OnBall
from ..._core.validation import Indices, Seed, Vector
from ..shared.code import first_prime_from, good_frequencies, symbol_vectors

MAX_N = 4000  # A sum of n/2 products modulo p must fit in 64 bits.


def checked_size(n: int) -> int:
    if not 4 <= (n := validation.count("n", n, most=math.inf)) <= MAX_N:
        raise ValueError(f"n must be from 4 to {MAX_N:,}, got {n}")
    return n


def default_prime(n: int) -> int:
    return first_prime_from(4 * n**2)


class ChecksumTerms(Instance, OnBall):
    _takes_a_method = False

    def __init__(
        self, n: int, prime: int, sample: ArrayLike | None, seed: Seed
    ) -> None:
        self.n, self.prime = n, prime
        self.sample = _sample(n, prime, sample, seed)
        self._seed = seed if sample is None else None
        self._k, self._beta, self._gamma = n // 2, float(n) ** -4, float(n) ** -5
        self._theta = np.where(np.arange(n) < self._k, 1.0, 0.5)
        self._priority = self._beta * np.arange(n, 0, -1)  # β(n + 1 − t)
        self._frequencies = good_frequencies(prime)
        self.dimension = n * (2 * len(self._frequencies) + 1)

    def _example(self, i: int) -> int:
        return int(self.sample[validation.example(i, self.n)])

    def _split(self, w: Vector) -> tuple[Vector, Vector]:
        """Views of x, with a row for each block, and of r."""
        w = validation.vector(w, self.dimension)
        return w[: -self.n].reshape(self.n, -1), w[-self.n :]

    def _vectors(self, symbols: Indices) -> Vector:
        return symbol_vectors(symbols, self._frequencies, self.prime)

    def _add_write_slope(
        self, g: Vector, t: int, symbol: Vector, listed: Vector
    ) -> None:
        """Block t, counted from 0, gets ``symbol``; a checksum also reads the list."""
        g_x, g_r = self._split(g)
        g_x[t] += symbol
        g_r[t] += 1
        if t >= self._k:
            g_x[: self._k] -= self._gamma * listed

    def _add_penalty_slope(self, g: Vector, prefix: Vector) -> None:
        """``prefix`` has the rows c(q(1)), ..., c(q(L))."""
        (g_x, g_r), length = self._split(g), len(prefix)
        g_x[:length] -= prefix / math.sqrt(self.n)
        g_r[:length] += self._theta[:length] / math.sqrt(self.n)


def _sample(n: int, p: int, given: ArrayLike | None, seed: Seed) -> Indices:
    rng = np.random.default_rng(validation.private_key(seed))
    if given is None:
        sample = rng.integers(p, size=n, dtype=np.int64)
    else:
        wanted = f"{n} integers from 0 to {p - 1}"
        sample = validation.flat_array("sample", given, "iu", wanted)
        if len(sample) != n:
            raise ValueError(f"sample must be {wanted}, but it has {len(sample)}")
        if (bad := sample[(sample < 0) | (sample >= p)]).size:
            raise ValueError(f"sample must be {wanted}, but it holds {bad[0]}")
        sample = sample.astype(np.int64)
    sample.flags.writeable = False
    return sample
