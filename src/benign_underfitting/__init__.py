"""Runnable counterexamples from *Benign Underfitting of Stochastic Gradient Descent*.

The paper is by Koren, Livni, Mansour and Sherman (NeurIPS 2022).

>>> import benign_underfitting as bu
>>> run = bu.sgd(bu.Underfitting(n=1000, seed=0), step=0.02)
>>> print(f"{run.empirical_risk:.3f} {run.population_risk:.1e}")
0.146 2.5e-06
"""

from . import literal, methods
from ._check_problem import Counterexample, check_problem
from ._check_reduction import check_reduction
from ._history import History, history
from ._orders import multi_shuffle, one_pass, single_shuffle, with_replacement
from ._problem import Problem
from ._reduced._carousel import Carousel
from ._reduced._checksum import Checksum
from ._reduced._mirror import Mirror
from ._reduced._multi_epoch import MultiEpoch
from ._reduced._nonconvex import NonConvex
from ._reduced._underfitting import Underfitting
from ._risks import empirical_risk, losses, population_risk
from ._sgd import Run, iterates, sgd

__version__ = "0.3.0"

__all__ = [
    "Carousel",
    "Checksum",
    "Counterexample",
    "History",
    "Mirror",
    "MultiEpoch",
    "NonConvex",
    "Problem",
    "Run",
    "Underfitting",
    "check_problem",
    "check_reduction",
    "empirical_risk",
    "history",
    "iterates",
    "literal",
    "losses",
    "methods",
    "multi_shuffle",
    "one_pass",
    "population_risk",
    "sgd",
    "single_shuffle",
    "with_replacement",
]
