"""Chapter 13: how often must you reshuffle?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n, K = 60, 12  # examples and epochs, each at least 4. Try n = 10, or K = 30.
keep = 4  # epochs between shuffles. Try 2, then 11: how fast does the error fall?
seed = 0

step = 0.5 / np.sqrt(n * K)
problem = bu.Carousel(n, K, step)  # losses that learn the first epoch's order
shuffles = bu.multi_shuffle(n, K, seed=seed).reshape(K, n)
epochs = np.arange(K + 1)

errors = {}
for name, period in [("one shuffle", K), (f"every {keep}", keep), ("every epoch", 1)]:
    order = shuffles[np.arange(K) // period].ravel()
    run = bu.history(problem, step, order=order, at=n * epochs, average="uniform")
    errors[name] = run.empirical_risk
    print(f"{name:12} error {run.empirical_risk[-1]:.3f}")

draw.curves(epochs, errors, xlabel="epochs completed", ylabel="error of the average")
