from benign_underfitting import plots
from benign_underfitting._scenes.scene import Dot
from benign_underfitting.widgets._optimisers import STEPS, measure
from tests.support.scene_reading import check, grid, says

OUTPUTS = {"uniform average": "uniform", "last iterate": "last"}


def test_each_scene_shows_its_measurement():
    for controls, scene, panels in grid("optimisers"):
        name, step = controls["rule"], controls["step size η"]
        m = measure(name, float(step), OUTPUTS[controls["output"]])
        sweeps, along = panels
        for label, sweep in [("plain SGD", m.sgd_sweep), (name, m.sweep)]:
            sweeps.shows(label, x=sweep.population, y=sweep.empirical)
        place = STEPS.index(float(step))
        train, test = m.sweep.empirical[place], m.sweep.population[place]
        (dot,) = sweeps.all(Dot)
        check(dot, x=test, y=train, color=sweeps[name].color)
        assert max(m.sweep.population) <= sweeps.x.end
        for label, y, style in [
            ("train", m.run.empirical_risk, plots.EMPIRICAL),
            ("test", m.run.population_risk, plots.POPULATION),
        ]:
            along.shows(label, x=m.run.steps, y=y, **style)
        for text in (scene.caption, scene.description):
            says(text, name, step, "training", train, "test", test)
