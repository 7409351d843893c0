"""Reading a widget's scenes as a reader does: by its controls and its legends."""

import itertools
import re

import numpy as np

import benign_underfitting as bu
from benign_underfitting import plots
from benign_underfitting._scenes.readouts import number
from benign_underfitting._scenes.scene import PerFrame
from tests.support.gallery import widget_of

ON_OFF = {"on": True, "off": False}
LONG_NAMES = "empirical (train)", "population (test)"


class Read:
    """A panel, whose marks are found by their kind or by their name in its legend."""

    def __init__(self, panel):
        vars(self).update(vars(panel))
        self.legend = [name_of(mark) for mark in panel.marks if mark.label]

    def __getitem__(self, key):
        (mark,) = (x for x in self.marks if key in (name_of(x), type(x)))
        return mark

    def all(self, kind):
        return [mark for mark in self.marks if isinstance(mark, kind)]

    def shows(self, key, decimals=11, **fields):
        check(self[key], decimals, **fields)

    def grows(self, name, values, **style):
        """A curve is drawn up to the frame, and its legend reads its last point."""
        frames = np.arange(len(values))
        self.shows(name, x=frames, y=values, upto=frames + 1, **style)
        readouts = [text.rstrip() for text in self[name].label.values]
        assert readouts == [f"{name} {number(value)}" for value in values]

    def shows_risks(self, risks):
        names = ("train", "test") if "train" in self.legend else LONG_NAMES
        self.grows(names[0], risks.empirical, **plots.EMPIRICAL)
        self.grows(names[1], risks.population, **plots.POPULATION)


def panels(scene):
    return [Read(panel) for column in scene.columns for panel in column]


def grid(name):
    """For each setting of a widget: {control: what it reads}, the scene, its panels."""
    widget = widget_of(name)
    labels = [control.label for control in widget._controls.values()]
    settings = itertools.product(*(c.options for c in widget._controls.values()))
    return [
        (dict(zip(labels, texts, strict=True)), scene, panels(scene))
        for texts, scene in zip(settings, widget._grid(), strict=True)
    ]


def every(value):
    """A field's values in all frames, if it has frames."""
    return value.values if isinstance(value, PerFrame) else value


def name_of(mark):
    """A mark's label, less its readout."""
    if isinstance(mark.label, PerFrame):
        return mark.label.values[0].rsplit(maxsplit=1)[0]
    return mark.label


def close(found, expected, decimals=11):
    """Equal in shape, and in value once rounded to ``decimals``."""
    found, expected = (np.asarray(v, dtype=float) for v in (found, expected))
    atol = 0.51 * 10.0**-decimals
    np.testing.assert_allclose(found, expected, rtol=0, atol=atol, strict=True)


def check(mark, decimals=11, **fields):
    for field, expected in fields.items():
        found = every(getattr(mark, field))
        if isinstance(expected, str):
            assert found == expected, field
        else:
            close(found, expected, decimals)


def says(text, *parts):
    """These words and numbers stand whole in the text, in this order."""
    words = [number(p) if isinstance(p, float) else str(p) for p in parts]
    whole = (rf"(?<![\w.−-]){re.escape(word)}(?![.,]?\d)" for word in words)
    assert re.search(".*".join(whole), text), (words, text)


def check_risks(risks, problem, step, order):
    """The risks after t steps are those of a run that stops there."""
    assert len(risks.empirical) == len(risks.population) == len(order) + 1
    for t in (1, 7, len(order) // 2, len(order)):
        run = bu.sgd(problem, step, order=order[:t], average="last")
        close(risks.empirical[t], run.empirical_risk)
        close(risks.population[t], run.population_risk)


def picked_slots(path):
    """Each step's pick in a reduced run: an old slot only if it scores above 0."""
    scores = [w.x + w.y for w in path[:-1]]
    return [int(s.argmax()) if s.max() > 0 else t for t, s in enumerate(scores)]
