"""What the lower bounds for several epochs share: each is built against one step."""

import math
from typing import Any

import numpy as np

from ..._core import validation
from ..._core.batches import Batches
from ..._core.instance import Instance
from ..._core.norms import side
from ..._core.risks import empirical_risk
from ..._core.validation import Indices, Vector


class TunedSum(Instance):
    """A sum of n losses that is hard for K epochs of plain SGD at the step η."""

    _takes_a_method, _risk_calls_loss = False, True

    def __init__(self, n: int, epochs: int, step: float) -> None:
        self.n = validation.count("n", n)
        self.epochs = validation.count("epochs", epochs)
        self._steps = validation.count("n * epochs", self.n * self.epochs)
        self._require_sizes()
        self.step = validation.real("step", step)
        largest = 1 / math.sqrt(2 * self._steps)
        if not 1e-100 <= self.step <= largest * (1 + 1e-12):
            raise ValueError(
                "step must be positive (at least 1e-100) and at most "
                f"1/sqrt(2 * n * epochs) = {largest:.6g}, got {step}"
            )
        self._slope = min(1.0, 1 / (4 * self.step * self._steps))

    def population_risk(self: Any, w: Any) -> float:
        """A finite sum is its own population, so this is the empirical risk."""
        return empirical_risk(self, w)

    def _slow(self, u: float) -> float:
        return self._slope * abs(u - 0.5)

    def _slow_gradient(self, u: float) -> float:
        return self._slope * side(u)

    def _require_sizes(self) -> None:
        """Refuse an n or a K that is too small for the construction."""
        raise NotImplementedError

    def _own_order(self, steps: Vector, order: Batches) -> Indices:
        """The examples of a reduced run, if it is one that the sum was built for."""
        name = type(self).__name__
        if not order.one_at_a_time:
            raise ValueError(
                "order must use one example a step, because this instance counts whole "
                f"visits; literal.{name} takes mini-batches"
            )
        if not np.allclose(steps, self.step, rtol=1e-12, atol=0):
            raise ValueError(
                f"step must be {self.step!r}, the one that this instance was built "
                f"against; make a new {name} for another step"
            )
        if len(order) > self._steps:
            raise ValueError(
                f"order must have at most n * epochs = {self._steps} steps, got "
                f"{len(order)}; make a {name} with more epochs"
            )
        return order.examples
