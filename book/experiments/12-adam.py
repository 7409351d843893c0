"""Chapter 12: is Adam a cure, or is it the toy?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw, experiments, methods

nu = 1e-8  # The stabiliser. Try 1e-11 and 1e-5: where does the cure begin?
n, d, seeds = 4, 1000, 4
weights = np.geomspace(1e-15, 1 / d, 9)  # ε, the weight of the flags
# Add "momentum": methods.Momentum(0.9). Does it notice ε?
rules = {"SGD": None, "AdaGrad": methods.AdaGrad(nu), "Adam": methods.Adam(eps=nu)}


def underfitting(seed):
    delta = (3 * n / d) ** (1 / (n - 1))  # About 3n columns start with n − 1 ones.
    found = {name: [] for name in rules}
    for eps in weights:
        toy = bu.literal.Underfitting(n, d, delta=delta, eps=eps, seed=seed)
        for name, rule in rules.items():
            run = bu.sgd(toy, 1 / np.sqrt(2 * n), method=rule, average="last")
            found[name].append(-run.gap)
    return found


found = experiments.repeat(underfitting, seeds).mean
print("training error minus test error")
for name, row in found.items():
    print(f"{name:>8}: {row[-1]:5.2f} with ε = 1/d, {row[0]:.2f} with tiny flags")
draw.curves(weights, found, xlabel="flags' weight ε", ylabel="underfitting", log="x")
