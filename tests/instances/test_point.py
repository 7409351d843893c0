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
    with pytest.raises(ValueError, match="read-only"):
        POINT.x[0] = 1


@pytest.mark.parametrize("risk", [bu.empirical_risk, bu.population_risk])
def test_a_point_belongs_to_its_sample(risk):
    regularised = risk(bu.Underfitting(5, lam=2.0), POINT)
    assert regularised == pytest.approx(risk(PROBLEM, POINT) + POINT.norm**2)
    with pytest.raises(ValueError, match="another problem"):
        risk(bu.Underfitting(5, seed=1), POINT)
    with pytest.raises(TypeError, match="w must be an iterate"):
        risk(PROBLEM, np.zeros(11))


def test_no_instance_takes_the_point_of_another():
    tuned = bu.Carousel(4, 4, 0.1), bu.MultiEpoch(4, 4, 0.1)
    for one, other in itertools.permutations([PROBLEM, bu.Trail(3, 8), *tuned], 2):
        with pytest.raises((TypeError, ValueError), match=r"run on \w+ problem"):
            bu.empirical_risk(other, bu.sgd(one, 0.1).output)
