"""Chapter 6: a small gap or a small test error?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n = 400  # Try 6400. Sixteen times the data only halves the best compromise.
average = "uniform"  # Try "last". Which curve moves?
weights = np.geomspace(0.05, 1.5, 25)  # The regulariser's weights λ.

gaps, errors = [], []
for lam in weights:
    slope = lam / 4  # The worst problem for this weight. Try lam / 2.5 or lam / 20.
    problem = bu.Underfitting(n, lam=lam, slope=slope)
    run = bu.sgd(problem, 1 / (lam * np.arange(1, n + 1)), average=average)
    unregularised = bu.Underfitting(n, slope=slope)
    gaps.append(abs(run.gap))
    errors.append(bu.population_risk(unregularised, run.output))

larger = np.maximum(gaps, errors)
best = larger.argmin()
print(f"best compromise: both at most {larger[best]:.3f}, at λ = {weights[best]:.2f}")

curves = {"size of the gap": gaps, "unregularised test error": errors}
draw.curves(weights, curves, xlabel="weight λ", ylabel="error", log="xy")
