"""Exact ties for the pick, on designed samples, with the literal twin as the judge."""

import numpy as np
import pytest

import benign_underfitting as bu
from tests.support.twins import literal_picks, replay_picks, with_columns

# Each case: the columns of the sample, the steps, and the coordinate picked last.
# The last columns are all ones, so that the literal run has fresh ones to choose.
TIES = {
    "the later slot has more ones": (["0010", "1010"], [1, 1, 8, 1], 1),
    "equal columns go to the earlier slot": (["1010", "1010"], [1, 1, 8, 1], 0),
    "at height 0 a fresh coordinate has more ones": (["010"], [1, 2, 1], 2),
    "at height 0 a used column of ones comes first": (["110"], [1, 2, 1], 0),
    "one long step outweighs two short ones": (
        ["00100", "10010", "11000"],
        [1, 1, 12, 4, 1],
        0,
    ),
}


@pytest.mark.parametrize(("designed", "steps", "winner"), TIES.values(), ids=TIES)
def test_the_flags_break_ties(designed, steps, winner):
    n, steps = len(steps), np.array(steps) / 64
    sample = np.array([[*map(int, column)] for column in designed + ["1" * n] * n]).T
    problem = bu.literal.Underfitting(*sample.shape, eps=2.0**-36, sample=sample)
    replay_picks(problem, steps, range(n))
    path = list(bu.iterates(problem, steps))

    x, y = np.split(path[-2], 2)
    assert np.sum(x + y > np.max(x + y) - 1e-9) > 1
    picks = literal_picks(problem, path)
    assert picks[-1] == winner

    fast = bu.sgd(with_columns(sample[:, picks]), steps, average="last").output
    embedded = np.bincount(picks, fast.y, minlength=problem.d)
    np.testing.assert_allclose(embedded, path[-1][problem.d :], atol=1e-9)
