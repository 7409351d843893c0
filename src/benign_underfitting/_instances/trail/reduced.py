"""The trail, on the 2T + 1 directions that T different examples can touch."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.batches import Batches
from ..._core.instance import Reducible
from ..._core.method import Method
from ..._core.norms import norm, project_to_ball
from ..._core.validation import Indices, Vector
from ..shared.point import own_point
from .terms import TrailTerms


class Trail(TrailTerms, Reducible):
    r"""A smooth convex problem on which SGD underfits once :math:`\eta\beta \ge k > 2`.

    A point of the unit ball has a *head*, with a coordinate :math:`x_V` for each set
    :math:`V` of examples, and a *trail*, with a coordinate :math:`y_{V,z}` for each
    :math:`z \notin V`. The entries of :math:`A_z w` are

    .. math:: \begin{aligned}
        &(x_V - x_{V+z} - \sqrt{k-2}\, y_{V,z}) / \sqrt k
            && \text{for each } V \not\ni z, \\
        &y_{V,z'} && \text{for each } V \ni z \text{ and } z' \notin V.
        \end{aligned}

    The loss is :math:`f(w; z) = H(\|A_z w\|)`, where :math:`H(r)` is
    :math:`\beta r^2/2` up to :math:`r = 1/\beta`, and :math:`r - 1/(2\beta)` beyond. It
    is convex, :math:`\beta`-smooth and 1-Lipschitz, and both minimal risks are 0. A run
    starts at :math:`x_\emptyset = \sqrt k/\beta`, with every other coordinate 0.

    Examples are uniform on :math:`N` values, in the limit :math:`N \to \infty`. So they
    all differ, and the risks need no seed. Any steps will run, in any order without
    repeats. For repeats, mini-batches, a ``method`` or a ``start``, use
    :class:`literal.Trail <benign_underfitting.literal.Trail>`. Iterates and outputs are
    of the type :class:`TrailPoint`, and :math:`T` steps take time :math:`O(T^2)`. A
    head that shrinks below :math:`10^{-300}` is lost to underflow, so do not trust a
    schedule that revives it after thousands of short steps.

    Args:
        n: The number of examples.
        smoothness: :math:`\beta`, at least :math:`\sqrt k`.
        threshold: :math:`k`, at least 2. The head dies away if :math:`\eta\beta < k`.

    >>> import benign_underfitting as bu
    >>> problem = bu.Trail(n=1024, smoothness=128)
    >>> for step in (3.9 / 128, 4 / 128):
    ...     run = bu.sgd(problem, step, average="last")
    ...     print(f"{run.empirical_risk:.3f} {run.population_risk:.3f}")
    0.003 0.000
    0.468 0.004
    """

    def __repr__(self) -> str:
        return self._described(type(self).__name__, "n", "smoothness", "threshold")

    def population_risk(self, w: Any) -> float:
        """The loss on a new example, which sees the head and none of the trail."""
        w = own_point(w, TrailPoint, self._sample)
        return float(self._huber(w.head_norm / self._root))

    def _losses(self, w: Any) -> Vector:
        each = np.full(self.n, self.population_risk(w))  # An unused example is new.
        c, s, a, b = w.head, w.trail, w.kept, w.handed
        along = [c[0]]  # ⟨x, φ_t⟩, for each step t
        for kept, handed, piece in zip(a[:-1], b[:-1], c[1:-1], strict=True):
            along.append(kept * along[-1] + handed * piece)
        own = c[1:] + self._spill * s
        earlier = np.cumsum(c[:-1] ** 2) - 2 * own * np.array(along) + own**2
        moved = np.maximum(0, earlier) + (a - b) ** 2 * _later_squares(c[1:])
        seen = b**2 * _later_squares(s)
        each[w.examples] = self._huber(np.sqrt(moved / self.threshold + seen))
        return each

    @property
    def _sample(self) -> Hashable:
        return self.n, self.smoothness, self.threshold

    def _reduce(
        self, steps: Vector, batches: Batches, method: Method | None
    ) -> "PathReduction":
        if method is not None:
            raise ValueError(
                "method must be omitted, because only the directions that plain SGD "
                "moves in are stored; literal.Trail takes any rule"
            )
        if not batches.one_at_a_time:
            raise ValueError(
                "order must use one example a step, because only one path through the "
                "sets is stored; literal.Trail takes mini-batches"
            )
        if (visits := np.bincount(batches.examples)).max() > 1:
            raise ValueError(
                f"order must not repeat an example, as it does {visits.argmax()}, "
                "because a repeat leaves the stored path; literal.Trail takes any order"
            )
        if steps[steps > 0].min() < 1e-100 or steps.max() > 1e100 / self.smoothness:
            raise ValueError(
                "step * smoothness must be at most 1e100, and step at least 1e-100, so "
                "that their squares are ordinary floats"
            )
        return PathReduction(self, steps, batches.examples)


def _later_squares(v: Vector) -> Vector:
    """For each entry, the sum of the squares of those after it."""
    return np.append(np.cumsum(v[:0:-1] ** 2)[::-1], 0.0)


@dataclass(frozen=True, eq=False, repr=False)
class TrailPoint:
    r"""A point of a :class:`~benign_underfitting.Trail` run of :math:`T` steps.

    Before step :math:`t` the head points along a unit vector :math:`\varphi_t`. Adding
    :math:`z_t` to each of its sets gives :math:`\psi_t`, and the step turns the head to
    :math:`\varphi_{t+1} = a_t \varphi_t + b_t \psi_t`. With :math:`\psi_0` the
    coordinate of the empty set, the :math:`\psi_t` are orthonormal. At
    :math:`\eta\beta = k`, :math:`\psi_t` is just the set :math:`\{z_1, \dots, z_t\}`.

    >>> import benign_underfitting as bu
    >>> for w in bu.iterates(bu.Trail(n=3, smoothness=8), step=0.5):
    ...     print(w.head, w.trail.round(2))
    [0.25 0.   0.   0.  ] [0. 0. 0.]
    [0.   0.25 0.   0.  ] [0.35 0.   0.  ]
    [0.   0.   0.25 0.  ] [0.35 0.35 0.  ]
    [0.   0.   0.   0.25] [0.35 0.35 0.35]
    """

    head: Vector
    r"""The block :math:`x` along :math:`\psi_0, \dots, \psi_T`."""
    trail: Vector
    r"""The piece of :math:`y` that each step left, along :math:`\varphi_t`."""
    kept: Vector
    """:math:`a_t` for each step, and 1 for a step not yet taken."""
    handed: Vector
    """:math:`b_t`, or 0. Step :math:`t`'s example sees each later piece times this."""
    examples: Indices
    """The example of each step."""
    _sample: Hashable

    @property
    def head_norm(self) -> float:
        r"""The length :math:`\|x\|` of the head."""
        return norm(self.head)

    @property
    def trail_norm(self) -> float:
        r"""The length :math:`\|y\|` of the trail."""
        return norm(self.trail)

    @property
    def norm(self) -> float:
        """The distance from the minimiser, which is the centre of the ball."""
        return math.hypot(self.head_norm, self.trail_norm)

    def __repr__(self) -> str:
        return f"<trail point: head {self.head_norm:.3g}, trail {self.trail_norm:.3g}>"


class PathReduction:
    """The problem along one run: w = (head, trail), measured from the start.

    The directions depend on the steps so far, so each gradient also turns them.
    """

    def __init__(self, problem: Trail, steps: Vector, examples: Indices) -> None:
        self.problem, self.steps, self.examples = problem, steps, examples
        self.length, self.dimension = len(steps), 2 * len(steps) + 1
        self.minimiser = np.zeros(self.dimension)
        self.minimiser[0] = -problem._first_head
        self.kept, self.handed = np.ones(self.length), np.zeros(self.length)
        self.direction = np.append(1.0, np.zeros(self.length))  # φ, along the ψ
        self.newest = 0  # The last ψ that the head has reached.

    def subgradient(self, w: Vector, t: int) -> Vector:
        problem, j = self.problem, self.newest
        # Not ‖x‖: the shift rounds x_∅ to 1e-16, and a dying head gets far smaller.
        size = float((w[j] - self.minimiser[j]) / self.direction[j])
        rate = problem._pull(size / problem._root) / problem.threshold
        g = np.zeros(self.dimension)
        g[: t + 1] = rate * size * self.direction[: t + 1]
        g[t + 1] = -rate * size
        g[self.length + 1 + t] = -rate * size * problem._spill
        self._turn(t, self.steps[t] * rate)
        return g

    def _turn(self, t: int, p: float) -> None:
        """Step t keeps 1 − p of the head, and hands on p."""
        if p:
            stretch = math.hypot(1 - p, p)
            self.kept[t], self.handed[t] = (1 - p) / stretch, p / stretch
            self.direction[: t + 1] *= self.kept[t]
            self.direction[t + 1], self.newest = self.handed[t], t + 1

    def project(self, w: Vector) -> Vector:
        return self.minimiser + project_to_ball(w - self.minimiser)

    def point(self, w: Vector) -> TrailPoint:
        head, trail = np.split(w - self.minimiser, [self.length + 1])
        parts = head, trail, self.kept.copy(), self.handed.copy(), self.examples
        for part in parts:
            part.flags.writeable = False
        return TrailPoint(*parts, self.problem._sample)
