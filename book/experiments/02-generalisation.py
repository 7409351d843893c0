"""Chapter 2: when does the best fit overfit?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw, experiments

n = 6  # Try 4 and 8. Each extra example doubles the dimension that ERM can bear.
step = 1 / np.sqrt(n)  # Try 0.05 and 2. Can you make SGD overfit as ERM does?
dims, seeds = 2 ** np.arange(1, 11), 30


class Coins:
    def __init__(self, d, seed):
        coins = np.random.default_rng(seed).integers(2, size=(n + 50, d), dtype=bool)
        self.z, self.fresh = coins[:n], coins[n:]
        self.n, self.dimension, self.eps = n, d, 1 / (2 * n * np.sqrt(d))

    def loss(self, x, i):
        return np.linalg.norm(self.z[i] * x) - self.eps * x.sum()

    def subgradient(self, x, i):
        return self.z[i] * x / (np.linalg.norm(self.z[i] * x) or 1) - self.eps

    def project(self, x):
        return x / max(1, np.linalg.norm(x))

    def gap(self, x):  # The mean penalty on fresh examples, minus that on the sample.
        return np.sqrt(self.fresh @ x**2).mean() - np.sqrt(self.z @ x**2).mean()


def gaps(seed):
    problems = [Coins(d, seed) for d in dims]
    erm = [p.gap(p.project(1.0 * ~p.z.any(axis=0))) for p in problems]  # Unseen only.
    return {"ERM": erm, "SGD": [p.gap(bu.sgd(p, step).output) for p in problems]}


gap = experiments.repeat(gaps, seeds)
print(f"gap at d = {dims[-1]}\nERM: {gap['ERM'][-1]}\nSGD: {gap['SGD'][-1]}")
draw.curves(dims, gap, xlabel="dimension d", ylabel="gap", log="x")
