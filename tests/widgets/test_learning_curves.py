"""The tour's three widgets with a thousand examples, and what it says of them."""

import re

import nbformat
import numpy as np
import pytest

import benign_underfitting as bu
from benign_underfitting import widgets
from benign_underfitting._scenes.readouts import number
from benign_underfitting.widgets._learning_curves import learning_risks as guessed
from benign_underfitting.widgets._old_and_new import RARE, SHOWN
from benign_underfitting.widgets._old_and_new import measure as old_and_new
from benign_underfitting.widgets._second_look import measure as second_look
from markup import ROOT, read_book
from tests.support.scene_reading import ON_OFF, close, grid

STEP, AT = 1 / np.sqrt(2000), np.arange(0, 1001, 25)
PROBLEM = bu.Underfitting(1000, slope=0.25)


def check_curves(panel, risks, names=("training error", "test error")):
    panel.shows(names[0], x=AT, y=risks.empirical)
    panel.shows(names[1], x=AT, y=risks.population)


def test_the_training_error_dips_and_ends_above_its_start():
    risks, run = guessed(), bu.sgd(PROBLEM, STEP, average="last")
    close(risks.empirical[-1], run.empirical_risk)
    close(risks.population[-1], run.population_risk)
    assert 5 * risks.empirical.min() < risks.empirical[0] < risks.empirical[-1] / 3
    assert risks.population[-1] < risks.population[0] / 50


def test_only_a_guess_reveals_the_training_error():
    (_, question, (asked,)), *answers = grid("guess")
    assert asked.legend == ["test error"]
    assert number(guessed().empirical[-1]) not in question.description
    for controls, scene, panels in answers:
        check_curves(*panels, guessed())
        assert ("right" in scene.caption) == ("ends higher" in controls.values())


@pytest.mark.parametrize(("learning", "delta"), [(False, RARE), (True, 0.5)])
def test_old_and_new_examples_score_the_same_point(learning, delta):
    m = old_and_new(learning, delta)
    problem = bu.Underfitting(1500, delta=delta, slope=0.25 * learning)
    run = bu.sgd(problem, STEP, order=range(750), average="last")
    losses = np.array([problem.loss(run.output, i) for i in range(1500)])
    close(m.losses[30], losses[SHOWN])
    close(m.risks.empirical[30], losses[:1000].mean())
    close(m.risks.population[30], run.population_risk)


def test_something_to_learn_keeps_the_effect_and_fair_coins_remove_it():
    for learning in (False, True):
        rare, fair = (old_and_new(learning, delta) for delta in (RARE, 0.5))
        assert rare.risks.empirical[-1] > 0.4
        assert rare.losses[-1, SHOWN >= 1000].max() < 0.01
        assert fair.risks.empirical[-1] < 0.05


def test_the_front_page_and_the_workbench_print_the_errors_that_it_opens_on(capsys):
    opening = widgets.old_and_new()._opening()
    shown = opening.caption.values[opening.start]
    cell = nbformat.read(ROOT / "book/index.ipynb", as_version=4).cells[3]
    exec(read_book().experiments["00-first"], {})
    for printed in (cell.outputs[0].data["text/plain"], capsys.readouterr().out):
        for risk in re.findall(r"_risk=([^,]+)", printed) or [printed]:
            assert number(float(risk)) in shown


def test_each_scene_of_old_and_new_shows_its_measurement():
    for controls, scene, panels in grid("old_and_new"):
        delta = {"1s are rare": RARE, "fair": 0.5}[controls["coins"]]
        m = old_and_new(ON_OFF[controls["something to learn"]], delta)
        examples, curves = panels
        for name, among in [("training", SHOWN < 1000), ("new", SHOWN >= 1000)]:
            examples.shows(name, 3, x=SHOWN[among] + 1, y=m.losses[:, among])
        examples.shows("seen so far", x=AT)
        check_curves(curves, m.risks, ("training", "test"))
        assert scene.stride * (scene.frames - 1) == 1000


def test_with_replacement_the_repeats_see_the_loss_and_remove_it():
    order, m = bu.with_replacement(1000, 1000, seed=0), second_look(True)
    assert m.repeated.tolist() == [i in order[:t] for t, i in enumerate(order)]
    run = bu.sgd(PROBLEM, STEP, order=order[:500], average="last")
    close(m.seen[500], PROBLEM.loss(run.output, order[500]))
    close(m.risks.empirical[20], run.empirical_risk)
    late = np.arange(1000) > 150  # The one weight has been learnt by then.
    assert m.seen[late & ~m.repeated].max() < 0.01 < m.seen[late & m.repeated].mean()
    assert m.risks.empirical[-1] < 0.03
    close(second_look(False).risks.empirical, guessed().empirical)


def test_each_scene_of_second_look_shows_its_measurement():
    for controls, scene, panels in grid("second_look"):
        m = second_look(ON_OFF[controls["draw with replacement"]])
        seen, curves = panels
        for name, at in [("new example", ~m.repeated), ("seen before", m.repeated)]:
            assert (name in seen.legend) == at.any()
            if at.any():
                seen.shows(name, 4, x=np.flatnonzero(at) + 0.5, y=m.seen[at])
        check_curves(curves, m.risks)
        assert number(m.risks.empirical[-1]) in scene.caption


def test_a_second_epoch_repairs_the_training_error_as_the_tour_says():
    run = bu.sgd(PROBLEM, STEP, order=bu.multi_shuffle(1000, 2, seed=0), average="last")
    assert run.empirical_risk < 0.03
