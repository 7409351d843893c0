"""The page's Python has 32 bits and another NumPy. It must agree with the desktop's."""

import json

import pytest

from exercises import whole_check
from page_python import EXERCISES, EXPERIMENTS, answers, in_the_page

RUNS = {
    "Underfitting(10**5), 0.002": "",
    "Underfitting(300, delta=0.01, slope=0.25), 0.2": "",
    "Underfitting(300), 0.05": "order=bu.with_replacement(300, 900, seed=0)",
    "Underfitting(10**5), 0.05": "average=1000",
    "Underfitting(10**5), 0.003": "average='linear'",
    "Underfitting(100), 0.01": "method=bu.methods.Adam()",
    "NonConvex(200), 0.05": "",
    "Mirror(40), 0.1": "average='last'",
    "MultiEpoch(50, 3, 0.05), 0.05": "order=bu.multi_shuffle(50, 3, seed=0)",
    "Carousel(50, 4, 0.05), 0.05": "order=bu.single_shuffle(50, 4, seed=0)",
    "Checksum(500), 0.03": "",
    "literal.Underfitting(5, 1000, delta=0.1), 0.3": "",
}


@pytest.fixture(scope="module")
def tab(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site}workbench.html")
        yield page


def printed_in_both(tab, code, capsys):
    said = in_the_page(tab, code)
    assert not said["error"] + said["crash"]
    exec(code, {})
    return said, capsys.readouterr().out


@pytest.mark.parametrize("run", RUNS)
def test_an_instance_has_the_desktops_risks(tab, run, capsys):
    code = f"""import benign_underfitting as bu
run = bu.sgd(bu.{run}, {RUNS[run]})
print([float(run.empirical_risk), float(run.population_risk or 0)])"""
    said, desktop = printed_in_both(tab, code, capsys)
    assert json.loads(said["text"]) == pytest.approx(json.loads(desktop), rel=1e-12)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_prints_what_it_does_on_the_desktop_and_draws(
    tab, name, capsys, monkeypatch
):
    monkeypatch.setattr("builtins.display", id, raising=False)
    said, desktop = printed_in_both(tab, EXPERIMENTS[name], capsys)
    assert said["text"] == desktop
    assert said["picture"]


@pytest.mark.parametrize("label", EXERCISES)
def test_every_answer_gets_its_verdict(tab, label):
    check = whole_check(EXERCISES[label][1].check)
    for answer, words in answers(label):
        said = in_the_page(tab, answer, check)
        assert words in said["verdict"], (answer, said)
