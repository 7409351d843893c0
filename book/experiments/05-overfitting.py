"""Chapter 5: overfitting without convexity."""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n = 200  # Try 50 or 400. Does more data close either gap?
scale = 0.7  # η√n. Halve it: one gap halves, and the other falls to a quarter.
average = "last"  # Try "uniform". Do the signs change?

step = scale / np.sqrt(n)
problems = {"non-convex": bu.NonConvex(n), "convex": bu.Underfitting(n)}
gaps = {}
for name, problem in problems.items():
    run = bu.history(problem, step, average=average)
    gaps[f"{name} losses"] = run.population_risk - run.empirical_risk
    test, training = run.population_risk[-1], run.empirical_risk[-1]
    print(f"{name:>10}: test error {test:.3f}, training error {training:+.3f}")

print("Both test errors are all but optimal. A positive gap is overfitting.")
draw.curves(run.steps, gaps, xlabel="steps", ylabel="gap: test minus training error")
