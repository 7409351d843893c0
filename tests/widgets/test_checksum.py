import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting._scenes.scene import Texts
from benign_underfitting.widgets._checksum import ListTwice, measure
from tests.support.scene_reading import check, close, grid, says

SAMPLE = np.array([3, 8, 1, 6, 0, 4, 9, 10])


def instance(sample, twice=False):
    return (ListTwice if twice else bu.literal.Checksum)(8, prime=11, sample=sample)


def blocks(w):
    return w[:-8].reshape(8, -1)


@pytest.fixture(scope="module", params=[False, True])
def twice(request):
    return request.param


@pytest.fixture(scope="module")
def path(twice):
    return list(bu.iterates(instance(SAMPLE, twice), 0.25))


@pytest.fixture(scope="module")
def symbols():
    """c(b) for each b, read from a first step on the example b."""
    runs = (
        bu.sgd(instance([b] * 8), 0.25, order=[0], average="last") for b in range(11)
    )
    return np.array([-4 * blocks(run.output)[0] for run in runs])


@pytest.mark.parametrize("changed", [1, 2, 4])
def test_the_words_and_scores_are_those_of_the_run(path, symbols, changed, twice):
    m, words = measure(changed, twice), instance(SAMPLE, twice).words
    close(m.word, (blocks(path[-1]) @ symbols.T).argmin(axis=1))
    close((m.rival - m.word)[:4] % 11, [0] * (4 - changed) + [1] * changed)
    assert (words == m.rival).all(axis=1).any()
    others = words[(words != m.word).any(axis=1)]
    assert m.others == len(others) == 11**4 - 1
    theta = np.repeat([1, 0.5], 4)
    for t, w in enumerate(path):
        terms = (theta * w[-8:] - symbols @ blocks(w).T) / np.sqrt(8) - 8**-4
        close(m.score[t], terms[m.word[:t], np.arange(t)].sum())
        close(m.rival_score[t], terms[m.rival[:t], np.arange(t)].sum())
        best = terms[others[:, :t], np.arange(t)].sum(axis=1).max()
        close(m.best_other_score[t], best)
        assert m.agreements[t] == np.sum(m.word[:t] == m.rival[:t])
    assert m.score[5:8].min() > 0
    assert (m.word[:4] == m.word[4:]).all() == twice
    assert (m.best_other_score[1:].max() > 0) == twice


def test_the_penalties_are_the_losses_less_a_tiny_write_term(path, twice):
    m = measure(1, twice)
    low, high = instance(range(8), twice), instance(range(3, 11), twice)
    for penalties, w in zip(m.penalties, path, strict=True):
        losses = np.append(bu.losses(low, w), bu.losses(high, w)[5:])
        write = losses - penalties
        assert -1e-15 < write.min() <= write.max() <= 9 * 8**-4
    listed = sorted(SAMPLE[:4])
    after_7, after_8 = (np.flatnonzero(row).tolist() for row in m.penalties[7:])
    assert (after_7, after_8) == ((list(range(11)), []) if twice else (listed, listed))


def test_only_the_list_written_twice_lets_the_opening_rival_score():
    assert measure(1, False).rival_score.max() <= 0 < measure(1, True).rival_score[7]


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("checksum"):
        changed, second_half = controls.values()
        m = measure(int(changed), second_half == "list again")
        words, penalties, scores = panels
        written, rival = words.all(Texts)
        check(written, x=range(1, 9), y=[1] * 8, texts=m.word, upto=range(9))
        check(rival, x=range(1, 9), y=[2] * 8, texts=m.rival)
        assert words.y.ticks == {1: "written", 2: "rival"}
        matches = [m.word == m.rival] * 2
        words.shows("a match", opacity=matches, upto=range(9))
        words.shows("end of list", x=4.5)
        others = [0, 2, 4, 5, 7, 9, 10]
        for name, z in {"in the list": SAMPLE[:4], "not in it": others}.items():
            penalties.shows(name, x=z, y=m.penalties[:, z])
        scores.grows("true word", m.score)
        scores.grows("rival", m.rival_score)
        scores.grows("best other word", m.best_other_score)
        for t in range(1, 9):
            what = "own example" if t <= 4 else "next symbol"
            symbols = m.word[t - 1], "rival", m.rival[t - 1]
            says(scene.caption.values[t], t, what, *symbols, m.agreements[t], t)
        ends = "true", m.score[8], "rival", m.rival_score[8], "14,640"
        says(scene.description, m.agreements[8], 8, *ends, m.best_other_score[8])
