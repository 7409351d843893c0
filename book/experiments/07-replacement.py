"""Chapter 7: does replacement repair it?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n = 400  # Try 100 or 1600. Which training error falls with more data?
seed = 0  # Another seed moves the repeats, and so the dips that they cause.
instance = bu.Underfitting  # Try bu.Mirror, and compare the printed test errors.

step = 0.5 / np.sqrt(n)
orders = {
    "one pass": bu.one_pass(n),
    "with replacement": bu.with_replacement(n, steps=n, seed=seed),
}
errors = {}
for name, order in orders.items():
    run = bu.history(instance(n, seed=seed), step, order=order)
    errors[name] = run.empirical_risk
    training, test = run.empirical_risk[-1], run.population_risk[-1]
    print(f"{name:>16}: training error {training:.3f}, test error {test:.3f}")

print(f"{n - len(set(orders['with replacement']))} of the {n} draws were repeats.")
draw.curves(run.steps, errors, xlabel="steps", ylabel="training error of the iterate")
