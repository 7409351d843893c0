"""Chapter 8: the bias of a shuffle."""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n, K = 100, 3  # Try n = 25. How does the mean bias change, in units of η?
scale = 1.0  # At most 1. Halve it: a smaller step is how Theorem 6 lowers the bias.

eta = scale / np.sqrt(2 * n * K)
problem = bu.MultiEpoch(n, K, eta)
orders = {
    "multi-shuffle": bu.multi_shuffle(n, K, seed=0),
    "single-shuffle": bu.single_shuffle(n, K, seed=0),
    "with replacement": bu.with_replacement(n, n * K, seed=0),
}
biases = {}
for name, order in orders.items():
    biases[name] = []
    for j, w in zip(order, bu.iterates(problem, eta, order=order), strict=False):
        losses = bu.losses(problem, w)
        biases[name].append(losses.mean() - losses[j])  # F, minus the loss SGD meets
    mean = np.mean(biases[name])
    print(f"{name:16}  mean bias {mean:+.4f} = {mean / eta:+.2f} η")

print("Above 0, the iterate looks better to SGD than it is.")
draw.curves(np.arange(n * K) / n, biases, xlabel="epochs", ylabel="F − the loss met")
