"""An update rule of your own"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw, methods

decay = 0.1  # It pulls w towards 0. Try 0 and 1. Can both errors be small?
n, step = 300, 0.03


class MyRule(methods.Method):  # Any object with these two methods will do.
    def init(self, w):  # Return the first state.
        return np.zeros_like(w)

    def update(self, gradient, state, w):  # Return the direction and the next state.
        mean = 0.5 * state + 0.5 * gradient  # a running mean of the gradients
        return mean + decay * w, mean  # Try np.sign(mean), and read the refusal.


# The counterexample, with one easy coordinate to learn: staying at 0 has error 1/8.
problem = bu.Underfitting(n, slope=0.25, seed=0)
if flaw := bu.check_reduction(method=MyRule()):
    print(flaw.message)
else:
    plain, yours = (bu.history(problem, step, method=m) for m in (None, MyRule()))
    for name, run in [("SGD", plain), ("your rule", yours)]:
        train, test = run.empirical_risk[-1], run.population_risk[-1]
        print(f"{name:>9}: training error {train:.3f}, test error {test:.3f}")
    lines = {
        "your training error": yours.empirical_risk,
        "your test error": yours.population_risk,
        "SGD's training error": plain.empirical_risk,
    }
    draw.curves(yours.steps, lines, xlabel="steps", ylabel="mean loss")
