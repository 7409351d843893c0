"""Chapter 14: what does one example change?"""

import numpy as np

import benign_underfitting as bu
from benign_underfitting import draw

n = 100  # Try 20, then 200. Do the runs end any closer with more data?
changed = 10  # from 1 to n. SGD copies only the first half: try 50, then 51.

step = 1 / np.sqrt(2 * n)
sample = np.arange(n)  # designed to have no repeat
other = sample.copy()
other[changed - 1] = n  # a symbol that is not in the sample

problems = [bu.Checksum(n, sample=each) for each in (sample, other)]
w, v = (np.array(list(bu.iterates(problem, step))) for problem in problems)
distance = np.linalg.norm(w - v, axis=1)

print(f"{n} examples in {problems[0].dimension:,} dimensions")
print(f"training error {bu.empirical_risk(problems[0], w[-1]):.3f}")
print(f"test error     {bu.population_risk(problems[0], w[-1]):.5f}")
print(f"the two runs end {distance[-1]:.2f} apart")
lines = {"distance between the two runs": distance}
draw.curves(np.arange(n + 1), lines, xlabel="steps taken", ylabel="distance")
