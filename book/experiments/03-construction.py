"""Chapter 3: the triangle that SGD picks."""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n, seed = 30, 0
delta = 1 / (4 * n**2)  # The chance of a one. Try 1 / n, and then 0.3.
step = 1 / np.sqrt(2 * n)

run = bu.sgd(bu.Underfitting(n, delta=delta, seed=seed), step, average="last")
picked = run.output.columns  # a row for each example, a column for each step
strays = np.tril(picked)  # the ones on or below the diagonal

# How many strays does it take to halve the training error?
print("strays, drawn in gold:", np.count_nonzero(strays))
print(f"training error {run.empirical_risk:.3f}, test error {run.population_risk:.3f}")
signed = np.where(strays, -1, 1) * picked  # Negative entries are gold.
draw.matrix(signed, xlabel="step that picked the column", ylabel="example")
