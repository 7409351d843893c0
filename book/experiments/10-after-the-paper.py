"""Chapter 10: is a second epoch safe?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n = 100  # Try 200. Does more data help, once it has all been seen?
epochs = 3  # Try 1.
sampling = "epochs"  # Try "with replacement", or "in a row": the same number of steps.

order = {
    "epochs": bu.multi_shuffle(n, epochs, seed=0),
    "with replacement": bu.with_replacement(n, steps=epochs * n, seed=0),
    "in a row": np.repeat(range(n), epochs),  # All uses of an example come together.
}[sampling]
run = bu.history(bu.Mirror(n, seed=0), step=0.5 / np.sqrt(n), order=order)

seen, first_uses = np.unique(order, return_index=True)
print(f"{len(seen)} examples seen; the last new one came at step {max(first_uses) + 1}")
training, test = run.empirical_risk, run.population_risk
print(f"last iterate: training error {training[-1]:.3f}, test error {test[-1]:.3f}")

risks = {"training error": training, "test error": test}
draw.curves(run.steps, risks, xlabel="steps", ylabel="risk of the iterate")
