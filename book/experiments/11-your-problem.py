"""Chapter 11: does it happen on your problem?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw, experiments

d, noise, R, G = 20, 0.1, 2, 1  # Try d = 1000. Does the underfitting last as n grows?
sizes, seeds = [20, 50, 150, 400], 6


class Regression:
    def __init__(self, n, seed):
        rng, self.n, self.dimension = np.random.default_rng(seed), n, d
        self.X = rng.choice([-1, 1], (n, d)) / np.sqrt(d)  # rows of length 1
        self.y = self.X.sum(axis=1) / np.sqrt(d) + noise * rng.standard_normal(n)

    def loss(self, w, i):  # Square it. What else does the check make you change?
        return abs(self.X[i] @ w - self.y[i])

    def subgradient(self, w, i):
        return np.sign(self.X[i] @ w - self.y[i]) * self.X[i]

    def project(self, w):
        return w / max(1, np.linalg.norm(w) / R)


def errors(seed):  # The test error is estimated on new examples.
    new = Regression(300, [seed, 1])
    runs = [bu.sgd(Regression(n, seed), 2 * R / (G * np.sqrt(n))) for n in sizes]
    test = [bu.empirical_risk(new, run.output) for run in runs]
    return {"training error": [run.empirical_risk for run in runs], "test error": test}


flaw = bu.check_problem(Regression(50, seed=0), lipschitz=G, trials=200)
print(flaw or "The check found no flaw in the loss, subgradient, projection or G.")
found = experiments.repeat(errors, seeds)
gaps = found.mean["test error"] - found.mean["training error"]
print(f"gap at n = {sizes}:", gaps.round(3))
draw.curves(sizes, found, xlabel="sample size n", ylabel="mean loss", log="x")
