"""What a rule must show, on a few made-up gradients, before it runs in the limit."""

import copy
from typing import TypeVar

import numpy as np

from ..._core import progress
from ..._core.guards import GuardedMethod
from ..._core.method import Method
from ..._core.norms import project_to_ball
from ..._core.validation import Vector

T = TypeVar("T")

PROBE = 1e-100  # A gradient that stands for an infinitesimal one.
REHEARSAL = 10_000  # Steps. A reader's rule may change its ways after a warm-up.
AGAIN = 20  # Steps of a second rehearsal, to compare with the first.
MOVES = "moves coordinates that have had no gradient, as noise does"
UNRECORDED = "does not record the flags"


class OutsideLimit(ValueError):
    r"""An update rule has no limit as :math:`d \to \infty`: a reduced run refuses it.

    A literal instance takes any rule, but shows the effect only while
    :math:`d\delta^{n-1}` is well above :math:`n`.

    >>> import benign_underfitting as bu
    >>> rule = bu.methods.Noise(1e-6, seed=0)
    >>> small = bu.literal.Underfitting(4, 4000, delta=0.15)
    >>> try:
    ...     run = bu.sgd(bu.Underfitting(n=4), 0.35, method=rule)
    ... except bu.OutsideLimit:
    ...     run = bu.sgd(small, 0.35, method=rule)
    >>> run.gap < -0.05
    True
    """

    def __str__(self) -> str:
        return (
            f"method has no limit as d → ∞, because it {self.args[0]}. Run it on an "
            "instance from bu.literal, which shows the effect only while d·δ^(n−1) is "
            "well above n: try literal.Underfitting(4, 4000, delta=0.15)"
        )


def spare(rule: T) -> T:
    """A copy to try. It shares what cannot be copied, such as a module or a stream."""
    shared = {}
    for value in getattr(rule, "__dict__", {}).values():
        try:
            copy.deepcopy(value)
        except Exception:
            shared[id(value)] = value
    return copy.deepcopy(rule, shared)


def carries_over(rule: Method, steps: int) -> bool:
    """Whether one run would change the next, through what the rule keeps on itself."""
    if progress.is_ours(type(rule).__module__):
        return False
    used, gradients = spare(rule), _gradients(min(steps, REHEARSAL))
    _directions(used, gradients)
    fresh = _directions(spare(rule), gradients[:, :2])
    try:
        return not np.array_equal(_directions(used, gradients[:, :2]), fresh)
    except (IndexError, ValueError):  # Its schedule is used up, or its shapes are set.
        return True


def require_blindness(rule: Method, steps: int) -> None:
    """A reduced run leaves out most coordinates, and numbers the rest its own way."""
    steps = min(steps, AGAIN if progress.is_ours(type(rule).__module__) else REHEARSAL)
    gradients = _gradients(steps)
    few = _directions(spare(rule), gradients)
    if not np.array_equal(_directions(spare(rule), gradients[:AGAIN]), few[:AGAIN]):
        raise OutsideLimit(
            "acts differently when it is started again: it draws noise, or keeps its "
            "state in a generator, a global variable or a closure"
        )
    places, padded = [5, 0, 3], np.zeros((steps, 64))
    padded[:, places], padded[:, 32:] = gradients, PROBE  # Left out: zeros and flags.
    many = _directions(spare(rule), padded)
    if np.delete(many[:, :32], places, axis=1).any():
        raise OutsideLimit(MOVES)
    if np.any(abs(few - many[:, places]) > 1e-9 * abs(few).max(axis=1, keepdims=True)):
        raise OutsideLimit("depends on the number of coordinates, or on their order")


def flags_later(rule: Method) -> bool:
    """Whether an example at a step of 0 leaves its flags later, as with momentum."""

    def second(*gradients: float) -> float:
        column = np.array(gradients, float)[:, None]
        return float(_directions(spare(rule), column, step=0)[1, 0])

    if second(PROBE, 0):
        return True
    if second(1, 1) != second(0, 1):  # That would break the ties between columns.
        raise OutsideLimit(
            "lets an example at a step of 0 change the size of later flags, and not "
            "leave its own; give that step a tiny size, such as 1e-12"
        )
    return False


def _gradients(steps: int) -> Vector:
    waves: Vector = np.sin(np.arange(1.0, 3 * steps + 1)).reshape(steps, 3)
    waves *= np.resize([1, 30, 0.03, 1], (steps, 1))
    return waves


def _directions(rule: Method, gradients: Vector, step: float = 0.1) -> Vector:
    method, w = GuardedMethod(rule), np.zeros(gradients.shape[1])
    state, directions = method.init(w), np.empty_like(gradients)
    for t, gradient in enumerate(gradients):
        directions[t], state = method.update(gradient, state, w)
        w = project_to_ball(w - step * gradient)  # The same path for every rule.
    return directions
