"""Chapter 4: does a larger sample help?"""

import benign_underfitting as bu
from benign_underfitting import draw
from benign_underfitting.experiments import repeat

sizes, seeds = [10, 30, 100, 300, 1000], 5
average = "uniform"  # Try "last", or "linear".
# The step is 1 / n**power. Try 0.75: the training error now falls, but at what cost?
power = 0.5
slope = 0.25  # Gives SGD something to learn. With 0, it starts at an optimum.


def errors(seed):
    problems = [bu.Underfitting(n, slope=slope, seed=seed) for n in sizes]
    runs = [bu.sgd(p, step=1 / p.n**power, average=average) for p in problems]
    return {
        "training error": [run.empirical_risk for run in runs],
        "test error": [run.population_risk for run in runs],
    }


found = repeat(errors, seeds)
for name in found:
    print(f"{name:>14}:", *(f"{mean:8.2g}" for mean in found[name].mean))
draw.curves(sizes, found, xlabel="sample size n", ylabel="mean loss", log="xy")
