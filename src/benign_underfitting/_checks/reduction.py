"""A test that a reader's penalty or rule gives the same run in both tiers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core import guards, validation
from .._core.method import Method
from .._core.norms import OnBall
from .._core.sgd import iterates, sgd
from .._core.validation import Indices, Seed, Vector
from .._instances.shared.penalty import PenaltyFunction, evaluate, flaws
from .._instances.shared.rehearsal import PROBE, UNRECORDED, OutsideLimit, spare
from .._instances.underfitting import literal
from .._instances.underfitting.reduced import Underfitting
from .problem import Counterexample, check_problem

N, D, STEPS = 4, 1500, 10
OPTIONS: dict[str, Any] = {"delta": 0.4, "slope": 0.25}  # Strays are common.


def check_reduction(
    *,
    penalty: PenaltyFunction | None = None,
    method: Method | None = None,
    seed: Seed = 0,
) -> Counterexample | None:
    r"""Look for a reason not to trust your variant in the limit :math:`d \to \infty`.

    It tests the conditions on a ``penalty`` that :class:`Underfitting` lists. Then it
    runs a small literal instance, with repeats and steps of many sizes, and the reduced
    one on the columns that the first picked. Every iterate must agree to
    :math:`10^{-7}`. Last, a rule must keep to the limit for 1000 steps whose size rises
    from 0.01 to 1. As with :func:`check_problem`, ``None`` is evidence, not proof:
    another run, or one with ``lam``, may still raise :class:`OutsideLimit`.

    Args:
        penalty: As for :class:`Underfitting`; the norm if omitted.
        method: As for :func:`sgd`; plain SGD if omitted.
        seed: Fixes the points, samples and steps that are tried.

    >>> import numpy as np
    >>> import benign_underfitting as bu
    >>> def l1(v): return np.abs(v).sum(), np.sign(v)
    >>> bu.check_reduction(penalty=l1, method=bu.methods.Adam()) is None
    True
    >>> bu.check_reduction(penalty=lambda v: (v @ v, v)).kind
    'subgradient'
    >>> bu.check_reduction(method=bu.methods.Adam(eps=0)).kind
    'limit'
    """
    rng, nowhere = validation.generator(seed), np.zeros(0)
    with np.errstate(all="ignore"):  # A 0/0 is reported, not warned of.
        try:
            return next(_counterexamples(penalty, method, rng), None)
        except (OutsideLimit, guards.NotFinite) as error:
            kind = "limit" if isinstance(error, OutsideLimit) else "finite"
            return Counterexample(kind, 0, nowhere, nowhere, str(error))


def _counterexamples(
    penalty: PenaltyFunction | None, method: Method | None, rng: np.random.Generator
) -> Iterator[Counterexample]:
    if penalty is not None:
        for draws in (np.random.default_rng(0), rng):  # The constructor's, then more.
            for flaw in flaws(penalty, draws):
                yield Counterexample(flaw.kind, 0, flaw.w, flaw.v, flaw.message)
        if found := check_problem(_PenaltyAlone(penalty), seed=rng):
            yield found
    for longest in (0.01, 0.03, 0.1, 0.3, 1.0) * 2:
        # Unequal steps, since the literal flags are too small to break a tie.
        steps, order = rng.uniform(0.1, 1, STEPS) * longest, rng.integers(N, size=STEPS)
        small = literal.Underfitting(
            N, D, eps=PROBE, penalty=penalty, seed=rng, **OPTIONS
        )
        theirs = list(iterates(small, steps, order=order, method=spare(method)))
        picks = [int(np.argmax(w[:D] + w[D:-1])) for w in theirs[:-1]]
        reduced = _Fed(small.sample[:, picks], penalty)
        for t, w in enumerate(
            list(iterates(reduced, steps, order=order, method=spare(method)))
        ):
            x, y = (np.bincount(picks, block, D) for block in (w.x, w.y))
            ours = np.concatenate([x, y, [w.u]])
            if (apart := np.abs(ours - theirs[t]).max()) > 1e-7:
                message = f"the tiers' iterates differ by {apart:.2g} after step {t}"
                yield Counterexample(
                    "tiers", int(order[t - 1]), theirs[t], ours, message
                )
    if method is not None:
        # Momentum with weight decay reverses a flag slowly, and at few step sizes.
        rising = np.geomspace(0.01, 1, 1000)
        try:
            sgd(Underfitting(len(rising)), rising, method=spare(method))
        except (IndexError, OutsideLimit) as error:
            # A schedule inside the rule may have been made for a shorter run.
            if isinstance(error, OutsideLimit) and UNRECORDED not in str(error):
                raise


class _PenaltyAlone(OnBall):
    n, dimension = 1, 5

    def __init__(self, penalty: PenaltyFunction) -> None:
        self.penalty = penalty

    def loss(self, w: Vector, i: int) -> float:
        return evaluate(self.penalty, w)[0]

    def subgradient(self, w: Vector, i: int) -> Vector:
        return evaluate(self.penalty, w)[1]


class _Fed(Underfitting):
    """The reduced instance whose coins are a given matrix, a column for each step."""

    def __init__(self, columns: Any, penalty: PenaltyFunction | None) -> None:
        super().__init__(N, penalty=penalty, **OPTIONS)
        self._given = np.flatnonzero(columns.T)

    def _coins(self, slots: int) -> Indices:
        return self._given
