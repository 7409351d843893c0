"""The effect, in a few lines."""

import benign_underfitting as bu
from benign_underfitting import draw

problem = bu.Underfitting(n=1000, seed=0)
print(bu.sgd(problem, step=0.02))  # one pass, uniform average

run = bu.history(problem, step=0.02)  # the latest iterate, along the way
risks = {"training error": run.empirical_risk, "test error": run.population_risk}
draw.curves(run.steps, risks, xlabel="steps", ylabel="mean loss")
