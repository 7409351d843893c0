"""The opaque points of a reduced run."""

from collections.abc import Hashable
from typing import NoReturn, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..._core.norms import norm
from ..._core.validation import Vector


class Matrix(Protocol):
    """The data on the slots of one run, in whatever sparse form suits the instance."""

    slots: int

    def row(self, j: int) -> Vector: ...

    def times(self, v: Vector) -> Vector: ...

    def matrix(self) -> NDArray[np.int8]: ...


class Point:
    """An iterate or output of a reduced run, on the coordinates that the run picked.

    Slot :math:`t` (counting from 0) holds the fresh coordinate picked at that step, and
    stays 0 if the step picked an old one again. Points have no arithmetic: the same
    slot is a different coordinate in two runs, so their distance would mean nothing.

    >>> import benign_underfitting as bu
    >>> w = bu.sgd(bu.Underfitting(n=3), step=0.25, average="last").output
    >>> w.x
    array([-0.25, -0.25, -0.25])
    >>> w.columns.tolist()
    [[0, 1, 1], [0, 0, 1], [0, 0, 0]]
    """

    def __init__(self, w: Vector, columns: Matrix, sample: Hashable) -> None:
        w.flags.writeable = False
        self._w, self._columns, self._sample = w, columns, sample

    @property
    def x(self) -> Vector:
        """The block :math:`x`, one entry a slot."""
        return self._w[: self._columns.slots]

    @property
    def y(self) -> Vector:
        """The block :math:`y`, one entry a slot, without the infinitesimal flags."""
        return self._w[self._columns.slots : -1]

    @property
    def u(self) -> float:
        """The coordinate that has to travel to 1/2; it stays 0 without a slope."""
        return float(self._w[-1])

    @property
    def norm(self) -> float:
        """The Euclidean norm of the whole point."""
        return norm(self._w)

    @property
    def columns(self) -> NDArray[np.int8]:
        """The data on the slots: a row for each example, a column for each slot."""
        return self._columns.matrix()

    def __repr__(self) -> str:
        return f"<reduced point with {self._columns.slots} slots, norm {self.norm:.3g}>"

    def _no_arithmetic(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError(
            "points of a reduced run have no arithmetic, because a slot is a different "
            "coordinate in each run; read .x, .y or .norm, or measure distances on an "
            "instance from benign_underfitting.literal"
        )

    __array__ = __add__ = __radd__ = __sub__ = __rsub__ = _no_arithmetic
    __mul__ = __rmul__ = __truediv__ = __neg__ = _no_arithmetic


P = TypeVar("P")


def own_point(w: object, kind: type[P], sample: Hashable) -> P:
    """``w``, if it comes from a run on this sample."""
    if not isinstance(w, kind):
        raise TypeError(
            "w must be an iterate or output of a run on this problem, got "
            f"{type(w).__name__}; for your own points, use benign_underfitting.literal"
        )
    if vars(w)["_sample"] != sample:
        raise ValueError(
            "w comes from a run on another problem; the instance, its arguments and "
            "any seed must be the same"
        )
    return w
