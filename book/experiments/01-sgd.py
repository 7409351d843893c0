"""Chapter 1: which step size learns best?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw, experiments

n = 100  # Try 25 and 400. Which steps gain from more examples?
average = "uniform"  # Try "last", which the bound does not cover.
steps, seeds = np.geomspace(0.005, 2, 8), 12
villages, shares = np.array([0.6, -0.8]), [0.7, 0.3]


class Depot:  # On the road from -1 to 1, so G = 1 and D = 2.
    dimension = 1

    def __init__(self, seed):
        self.n, self.z = n, np.random.default_rng(seed).choice(villages, n, p=shares)

    def loss(self, w, i):
        return abs(w[0] - self.z[i])

    def subgradient(self, w, i):
        return np.sign(w - self.z[i])

    def project(self, w):
        return w / max(1, abs(w[0]))


def errors(seed):  # The best place is always one of the villages.
    outputs = [bu.sgd(Depot(seed), eta, average=average).output for eta in steps]
    best = min(abs(w - villages) @ shares for w in villages)
    return [abs(w - villages) @ shares - best for w in outputs]


error = experiments.repeat(errors, seeds)
print(f"best step: {steps[error.mean.argmin()]:.2f}; for the bound: {2 / n**0.5:.2f}")
lines = {"population error": error, "bound": 2 / (steps * n) + steps / 2}
draw.curves(steps, lines, xlabel="step size", ylabel="error", log="xy")
