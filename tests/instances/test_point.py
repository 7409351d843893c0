import itertools
import operator

import numpy as np
import pytest

import benign_underfitting as bu

PROBLEM = bu.Underfitting(5)
POINT = bu.sgd(PROBLEM, 0.1).output


@pytest.mark.parametrize("combine", [operator.add, operator.sub, operator.mul])
@pytest.mark.parametrize("other", [POINT, 2.0, np.ones(11)], ids=type)
def test_points_have_no_arithmetic(combine, other):
    for pair in [(POINT, other), (other, POINT)]:
        with pytest.raises(TypeError, match=r"no arithmetic.*literal"):
            combine(*pair)


def test_a_point_cannot_be_edited():
    w = bu.sgd(bu.Trail(3, 8), 0.5).output
    for part in (POINT.x, w.head, w.trail, w.kept, w.handed, w.examples):
        assert not part.flags.writeable


@pytest.mark.parametrize("risk", [bu.empirical_risk, bu.population_risk])
def test_a_point_belongs_to_its_problem(risk):
    regularised = risk(bu.Underfitting(5, lam=2.0), POINT)
    assert regularised == pytest.approx(risk(PROBLEM, POINT) + POINT.norm**2)
    problems = [PROBLEM, bu.Underfitting(5, seed=1), bu.Underfitting(5, delta=0.5)]
    problems += [bu.Mirror(5), bu.Carousel(4, 4, 0.1), bu.Carousel(4, 5, 0.1)]
    problems += [bu.MultiEpoch(4, 4, 0.1), bu.MultiEpoch(4, 4, 0.1, shared=True)]
    problems += [bu.MultiEpoch(4, 4, 0.05), bu.Trail(3, 8), bu.Trail(4, 8)]
    problems += [bu.Trail(3, 9), bu.Trail(3, 8, threshold=3)]
    for problem, other in itertools.permutations(problems, 2):
        w = bu.sgd(problem, getattr(problem, "step", 0.1)).output
        with pytest.raises((TypeError, ValueError), match=r"run on \w+ problem"):
            risk(other, w)
        with pytest.raises(TypeError, match=r"^w must be an iterate.*literal"):
            risk(other, np.zeros(11))
