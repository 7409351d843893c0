"""A penalty of your own."""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

sizes = [10, 30, 100]
width = 0.1  # How much of the norm's tip is rounded off. Try 1.


def penalty(v):
    """The value and a subgradient at v = z ⊙ x, in place of the norm."""
    # Try `return v @ v, 2 * v`. Then forget the 2, and see what the check says.
    # Does SGD still underfit if the penalty is the largest entry of |v|?
    length = np.sqrt(v @ v + width**2)
    return length - width, v / length


# The package runs the limit of a huge dimension, which not every penalty has.
if flaw := bu.check_reduction(penalty=penalty):
    print("The check failed:", flaw.message)
else:
    print("The check found no flaw.")
    errors = {"training error": [], "test error": []}
    for n in sizes:
        problem = bu.Underfitting(n, penalty=penalty)
        run = bu.sgd(problem, step=1 / np.sqrt(2 * n), average="last")
        print(f"n = {n:3}: {run}")
        errors["training error"].append(run.empirical_risk)
        errors["test error"].append(run.population_risk)
    draw.curves(sizes, errors, xlabel="sample size n", ylabel="mean loss", log="x")
