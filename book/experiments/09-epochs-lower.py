"""Chapter 9: can averaging hide the teeth?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n, K = 100, 6  # Try n = 25, or K = 12. Which penalty do more epochs shrink?
average = "uniform"  # Try "last", to see the teeth that are being averaged.

eta = 1 / np.sqrt(2 * n * K)
cases = {
    "new columns each epoch": (False, bu.multi_shuffle(n, K, seed=0)),
    "shared columns": (True, bu.single_shuffle(n, K, seed=0)),
    "with replacement": (False, bu.with_replacement(n, n * K, seed=0)),
}
errors = {}
for name, (shared, order) in cases.items():
    problem = bu.MultiEpoch(n, K, eta, shared=shared)
    run = bu.history(problem, eta, order=order, average=average)
    errors[name] = run.empirical_risk
    output = bu.sgd(problem, eta, order=order, average=average).output
    print(f"{name:22}  final penalty {problem.terms(output)['penalty'] / eta:.2f} η")

draw.curves(run.steps / n, errors, xlabel="epochs", ylabel=f"F ({average})")
