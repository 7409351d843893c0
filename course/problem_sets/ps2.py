# %% [markdown]
r"""
# Problem set 2: building and breaking the counterexample

For chapters 3 to 6. There are 50 marks, of which 22 are for code and SymPy.

Unless we say otherwise, the loss and the population are those of Definition 3.1, with
$n \ge 4$ and $d \ge n^{4n}$. $E$ is the good event, for the picks of the method at
hand, and $P(w)$ is the mean of the penalty over the sample. Experiments use a
*designed* sample, the bare triangle, so that $d = n$ is enough.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp

import benign_underfitting as bu


def value_at(formula, **values):
    """A formula's value as a float. The checks use it, so any equal form will do."""
    formula = sp.sympify(formula)
    symbols = {symbol.name for symbol in formula.free_symbols}
    assert symbols <= set(values), f"Use only the symbols {', '.join(values)}."
    return float(formula.subs({s: values[s.name] for s in formula.free_symbols}).doit())


def triangle(n):
    """The sample in which example s has a one in column t exactly when s < t."""
    return np.triu(np.ones((n, n), dtype=int), k=1)


def designed(n, lam=0.0):
    """Theorem 1's loss on that sample, with tiny flags. A point is (x, y)."""
    return bu.literal.Underfitting(n, n, sample=triangle(n), eps=1e-9, lam=lam)


# %% [markdown]
r"""
## 1. Many short runs

Cut the sample into $M$ *shards*, each of $m = n/M$ consecutive examples. Run one pass
of SGD on each shard, from 0 and with the step $\eta$. Let $\hat w$ be the mean of the
$M$ uniform averages.

**(a)** (6 marks) For any bounded, convex, $G$-Lipschitz losses on a domain of diameter
$D$, prove that

$$
\mathbb E F(\hat w) - F(w^\star) \le \frac{D^2M}{2\eta n} + \frac{\eta G^2}2,
\qquad
\big|\mathbb E[F(\hat w) - \hat F(\hat w)]\big| \le \frac{2\eta G^2\sqrt n}{M^{3/2}}.
$$

Make both of order $n^{-1/3}$, where chapter 6's regulariser reached $n^{-1/4}$. Then
return to Definition 3.1, with $\eta = 1/(2\sqrt m)$. Show that if every run has its own
good event, then $P(\hat w) \ge c_m/M$, where $c_m \to 1/(5\sqrt3)$ as $m$ grows.
Different runs may pick the same column.
"""

# %% [markdown] written="shards" points=6
r"""
Each shard is an independent sample of size $m$. So Proposition 1.8 bounds each run's
expected population error by $D^2/(2\eta m) + \eta G^2/2$. As $F$ is convex, the mean of
the outputs does at least as well.

Replacing one example changes one run only. By Lemma 11 that run's output moves by at
most $2\eta G\sqrt m$, and so $\hat w$ moves by at most $2\eta G\sqrt m/M$. Multiply by
$G$ for the uniform stability, and apply Proposition 2.6.

At $\eta = D/(G\sqrt m)$ the two bounds are $GD\sqrt{M/n}$ and $2GD/M$. Both have the
order $n^{-1/3}$ when $M$ has the order $n^{1/3}$.

Let $\hat x_j$ be the first block of run $j$'s output. By Lemma 3.5 none of its entries
is positive, so the runs cannot cancel: $|\hat x(i)| \ge |\hat x_j(i)|/M$ for all $i$
and $j$. An example $z$ of shard $j$ therefore has
$\|z \odot \hat x\| \ge \|z \odot \hat x_j\|/M$. By Lemma 4.1 a step adds at most
$3\eta^2$ to $\|w\|^2$, so no projection acts. Each run's mean penalty on its own shard
is then the sum in Proposition 4.5, with $m$ examples. Call it $c_m$. It tends to
$\frac2{5\sqrt3}\,\eta\sqrt m = \frac1{5\sqrt3}$.

**Marking guide**
- 1: the classical bound for each shard, and convexity.
- 2: stability, with $m$ steps in Lemma 11 and the factor $1/M$.
- 1: the step and the number of shards.
- 2: the lower bound. At most 1 if the runs' picks are assumed to be different.
"""

# %% [markdown]
r"""
**(b)** (4 marks, SymPy) The sum of the two bounds in (a) is a bound on
$\mathbb E\hat F(\hat w) - F(w^\star)$. Minimise that sum over both $\eta$ and $M$,
treating $M$ as a real number. The arguments are positive symbols.
"""


# %% answer="best_sharding"
def best_sharding(D, G, n):
    """Return (the best M, the best η, the minimum)."""
    ### BEGIN SOLUTION
    # For a fixed M the sum is A/η + Bη, which is least at η = √(A/B).
    M = sp.Symbol("M", positive=True)
    A = D**2 * M / (2 * n)
    B = G**2 * (sp.S.Half + 2 * sp.sqrt(n / M**3))
    (best,) = sp.solve(sp.diff(sp.expand(A * B), M), M)
    return best, sp.sqrt(A / B).subs(M, best), 2 * sp.sqrt(A * B).subs(M, best)
    ### END SOLUTION


# %% check="best_sharding"
# Self-check
formulas = list(best_sharding(*sp.symbols("D G n", positive=True)))
M, eta, bound = (value_at(formula, D=1, G=1, n=100) for formula in formulas)
total = M / (200 * eta) + eta / 2 + 20 * eta / M**1.5
assert np.isclose(bound, total), "Your minimum is not the sum at your own M and η."
larger = value_at(formulas[2], D=1, G=1, n=800)
assert np.isclose(larger, bound / 2), "Eight times the data should halve the minimum."

# %% test="best_sharding" points=4
answers = list(best_sharding(*sp.symbols("D G n", positive=True)))
for diameter, slope, size in ((2, 4, 50), (3, 0.7, 1000)):
    M, eta, bound = (value_at(f, D=diameter, G=slope, n=size) for f in answers)
    start = diameter**2 * M / (2 * eta * size)
    jitter, gap = eta * slope**2 / 2, 2 * eta * slope**2 * np.sqrt(size / M**3)
    # The sum is convex in ln η and ln M, and these say that both derivatives vanish.
    assert np.isclose(start, jitter + gap)
    assert np.isclose(start, 1.5 * gap)
    assert np.isclose(bound, start + jitter + gap)

# %% [markdown]
r"""
**(c)** (4 marks, code) Implement the method, for any `bu.Problem` whose `n` is a
multiple of `shards`. The argument `order` of `bu.sgd` will help.
"""


# %% answer="sharded_sgd"
def sharded_sgd(problem, step, shards):
    """Return the output ŵ, a vector."""
    ### BEGIN SOLUTION
    orders = np.arange(problem.n).reshape(shards, -1)
    outputs = [bu.sgd(problem, step, order=order).output for order in orders]
    return np.mean(outputs, axis=0)
    ### END SOLUTION


# %% check="sharded_sgd"
# Self-check
plain = bu.sgd(designed(12), 0.1).output
found = np.array(sharded_sgd(designed(12), 0.1, 1), dtype=float)
assert found.shape == plain.shape, "Return one vector, of the problem's dimension."
assert np.allclose(found, plain), "One shard is SGD, with the uniform average."
counts, errors = np.array([1, 2, 4, 8]), []
for M in counts.tolist():
    # As in a random sample, an example has no ones in the picks of other shards.
    sample = np.kron(np.eye(M, dtype=int), triangle(40))
    problem = bu.literal.Underfitting(40 * M, 40 * M, sample=sample, eps=1e-9)
    w = np.array(sharded_sgd(problem, 0.5 / np.sqrt(40), M), dtype=float)
    errors.append(bu.empirical_risk(problem, w))
plt.loglog(counts, errors, "o", label="run, with m = 40")
plt.loglog(counts, 1 / (5 * np.sqrt(3) * counts), color="grey", label="1/(5√3 M)")
plt.xlabel("number of shards M")
plt.ylabel("training error")
plt.legend()
plt.show()

# %% test="sharded_sgd" points=4
sample = np.random.default_rng(6).integers(2, size=(12, 9))
for shards, step in ((3, 0.1), (2, 0.9), (6, 0.3)):
    found = sharded_sgd(bu.literal.Underfitting(12, 9, sample=sample), step, shards)
    total = np.zeros(18)
    for rows in np.split(sample, shards):
        shard = bu.literal.Underfitting(len(rows), 9, sample=rows)
        total += bu.sgd(shard, step).output
    assert np.allclose(np.array(found, dtype=float), total / shards)

# %% [markdown]
r"""
## 2. Does a random start help?

In practice SGD seldom starts at 0. Keep $x_1 = 0$, but draw the entries of $y_1$
independently and uniformly from $[0, \sigma]$, with $\sigma = 1/(4\sqrt d)$. For large
$d$, a typical entry dwarfs a whole column's flags. Let $\eta \le 1/(2\sqrt n)$.

**(a)** (7 marks) Fix $n$ and $\eta$. Prove that for all large $d$, with probability at
least $4/5$, the picks still form the triangle, and $P(w_{n+1})$ is what it was from the
start 0. Which property of the uniform distribution did you use that a normal
distribution lacks?
"""

# %% [markdown] written="random_start" points=7
r"""
Call column $i$ *ready* if $y_1(i) > \sigma - \varepsilon\eta$ and
$z_1(i) = \dots = z_{n-1}(i) = 1$. For large $d$ we have $\varepsilon\eta \le \sigma$,
so the number of ready columns is binomial, with the mean
$d\,\delta^{n-1}\varepsilon\eta/\sigma = 4\delta^{n-1}\eta\sqrt d$. This tends to
infinity. By Chebyshev's inequality, the chance of fewer than $n$ tends to 0.

The pick $i_t$ depends only on $y_1$ and $z_1, \dots, z_{t-1}$. So, as in Lemma 3.4, a
stray has probability at most $5/32$. For large $d$, then, with probability at least
$4/5$ there are $n$ ready columns and no stray. Assume this.

Suppose that the steps before $t$ picked distinct columns, had the subgradients of Lemma
3.5, and were not projected. Put $h = \sigma + (t - 2)\varepsilon\eta$. Some ready
column is unused, and holds $t - 1$ flags, so its height exceeds $h$. An unused column
that lacks a flag has a height of at most $h$. So has a used column, which lost
$2\eta > \varepsilon\eta$. Hence $i_t$ is unused, and has a one in every earlier
example. With no stray $z_t \odot x_t = 0$, so $g_t$ is as in Lemma 3.5. The start, the
picks and the flags give the new point a length of at most

$$
\sigma\sqrt d + \eta\sqrt{2n} + \frac{\eta n}{\sqrt d}
\le \frac14 + \frac1{\sqrt2} + \frac{\sqrt n}{2\sqrt d} < 1 .
$$

So it is not projected, which closes the induction. At the end $x(i_t) = -\eta$ for
every $t$, and $P(w_{n+1}) = \frac\eta n\sum_{k<n}\sqrt k$, as before.

The uniform distribution has a highest value, and puts many columns within one flag of
it. Under a normal distribution the few highest entries lie many flags apart.

**Marking guide**
- 2: enough columns that are both all ones and within one flag of $\sigma$.
- 1: the chance of a stray, with the reason for independence.
- 2: the induction, comparing all three kinds of column.
- 1: no projection acts, and the value of $P$.
- 1: the crowding below the highest value.
"""

# %% [markdown]
r"""
**(b)** (4 marks, SymPy) In a smaller dimension the start does interfere. Just below
$\sigma$, the entries of $y_1$ lie $r = \eta/\sigma$ to a flag, on average. Step 1 uses
up the highest. Among the other columns, take the one that starts highest with
$z_1(i) = 1$, and the one that starts highest with $z_1(i) = 0$. Measure in flags how
far each starts below the first pick. Take for granted that these two distances are
independent and exponential, with the means $1/(\delta r)$ and $1/((1 - \delta)r)$. Find
the chance that $z_1(i_2) = 1$. The arguments are positive symbols, and $\delta < 1$.
"""


# %% answer="second_pick"
def second_pick(delta, r):
    """Return the chance that the second pick has a one in the first example."""
    ### BEGIN SOLUTION
    # The column with a one gains a flag, so it loses only if it began a flag lower.
    # It begins lower with probability 1 − δ, and an exponential has no memory.
    return 1 - (1 - delta) * sp.exp(-delta * r)
    ### END SOLUTION


# %% check="second_pick"
# Self-check
chance = second_pick(*sp.symbols("delta r", positive=True))
faint, strong = (value_at(chance, delta=0.2, r=r) for r in (1e-7, 500))
assert np.isclose(faint, 0.2), "As r → 0 the flags do nothing, and the chance is δ."
assert np.isclose(strong, 1), "As r → ∞ the flags decide, and the chance is 1."

# %% test="second_pick" points=4
chance = second_pick(*sp.symbols("delta r", positive=True))
quantiles = (np.arange(100_000) + 0.5) / 100_000
for delta, r in ((0.1, 3), (0.3, 0.5), (0.75, 2)):
    rival = -np.log(quantiles) / ((1 - delta) * r)
    wins = np.mean(1 - np.exp(-delta * r * (rival + 1)))
    assert np.isclose(value_at(chance, delta=delta, r=r), wins, rtol=1e-4)

# %% [markdown]
r"""
## 3. Breaking it by rounding

The flags are tiny, so try to erase them. After each step, and before projecting, round
every coordinate to a nearest multiple of $\eta$. Let $\eta \le 1/\sqrt{2n}$.

(8 marks) Prove that on *every* sample the picks are $i_t = t$. Deduce that any average
$\hat w$ of the iterates has $\mathbb E|\hat F(\hat w)| \le 2\eta n\delta$ and
$|F(\hat w)| \le 2\eta n\delta$, so that the underfitting is gone. Then show that this
is no cure: give a convex 1-Lipschitz problem on which the method learns nothing.
"""

# %% [markdown] written="rounding" points=8
r"""
We claim that $w_t$ has $y(i) = -\eta$ and $x(i) \in \{-\eta, 0\}$ for $i < t$, and is 0
elsewhere. This holds at $t = 1$. Given it at $t$, the coordinates $i < t$ have negative
heights and the rest have height 0, so the smallest maximiser is $i_t = t$.

The pick lowers $x(t)$ and $y(t)$ by $\eta$. The flags raise each $y(i)$ by at most
$\varepsilon\eta < \eta/2$, which rounding undoes. The penalty's subgradient is non-zero
only where $x(i) = -\eta$, and its entries there lie in $[-1, 0]$. So such an $x(i)$
moves into $[-\eta, 0]$ and is rounded to an end. The result has
$\|w\|^2 \le 2t\eta^2 \le 1$, so projection does nothing, and the claim holds at
$t + 1$.

Any average therefore has its entries in $[-\eta, 0]$, and is 0 beyond coordinate $n$ of
each block. As $d > n$, its pick term is 0. Let $N(z)$ count the ones among the first
$n$ entries of $z$. The penalty is at most $\eta\sqrt{N(z)}$, and the flags lie in
$[0, \varepsilon\eta N(z)]$. So $0 \le f(\hat w; z) \le (1 + \varepsilon)\eta N(z)$. The
right side does not involve $\hat w$, and has the mean $(1 + \varepsilon)\eta n\delta$
for a training example as for a new one. Both risks are thus at most $2\eta n\delta$ in
expectation, and for $F$ this holds on every sample.

For the last part take $W = [-1, 1]$ and the loss $\frac13|u - 1|$ for every example.
Each step moves by $\eta/3$ and is rounded back to 0. The population error is $1/3$ for
every $n$ and $\eta$.

**Marking guide**
- 4: the induction. At most 2 if it assumes $E$, and so ignores the penalty's step.
- 2: a bound on the loss that is free of $\hat w$. None for treating $\hat w$ as
  independent of the sample.
- 2: a valid problem, with its error.
"""

# %% [markdown]
r"""
## 4. Between non-convex and convex

Add $\mu\|x\|^2$, with $\mu > 0$, to the non-convex loss of Definition 5.3.

**(a)** (7 marks) Prove that the loss is convex for every $z$ exactly when $\mu \ge 1$.
Now let $\eta \le 1/\sqrt{2n}$ and $\eta\mu < 1/2$, and work on chapter 5's good event
in the limit $d \to \infty$. You may take for granted that the picks still form the
triangle. Find the gap of the last iterate, and bound it by $\eta/(2\mu)$. Is convexity
needed for the overfitting to vanish?
"""

# %% [markdown] written="convexified" points=7
r"""
The penalty and the new term add up to $\sum_i (z(i) + \mu)x(i)^2$. If $\mu \ge 1$ every
coefficient is non-negative, and the other terms are convex. If $\mu < 1$, take
$z(1) = -1$ and the line $x = se_1$, $y = -se_1$. The pick is 0 along it and the flags
are linear, so the loss is $(\mu - 1)s^2$ plus a linear term, which is not convex.

Put $q = 1 - 2\eta\mu \in (0, 1)$. With no stray, the penalty's gradient is 0 at every
step, and the new term multiplies $x$ by $q$. No entry exceeds $\eta$ in size, so
$\|w\|^2 \le 2n\eta^2 \le 1$ and no projection acts. Hence
$x_{n+1}(i_t) = -\eta q^{n-t}$.

Terms that do not depend on $z$ cancel in the gap, and the flags vanish in the limit. A
new example's penalty has mean 0. Column $i_t$ has $t - 1$ entries equal to $-1$, so

$$
F - \hat F = \frac{\eta^2}n\sum_{t=1}^n (t - 1)\,q^{2(n-t)}
\le \frac{\eta^2}{1 - q} = \frac\eta{2\mu}.
$$

Convexity is not needed. At $\eta = 1/\sqrt{2n}$ the bound vanishes as soon as
$\mu\sqrt n \to \infty$, long before $\mu$ reaches 1. Corollary 1 gives a sufficient
condition, not a necessary one.

**Marking guide**
- 2: both directions. The converse must deal with the pick, whose kink could have
  restored convexity.
- 2: the entries of the last iterate, with no projection.
- 2: the gap, with its sign, and the bound.
- 1: the threshold for $\mu$ is of order $1/\sqrt n$.
"""

# %% [markdown]
r"""
**(b)** (4 marks, SymPy) Look closely at the transition. Put $\mu = a/(\eta n)$, and
find the limit of that gap divided by $\eta^2 n$, as $n \to \infty$ with $a > 0$ fixed.
"""


# %% answer="transition"
def transition(a):
    """Return the limit, as an expression in the positive symbol a."""
    ### BEGIN SOLUTION
    # With u = t/n, the factor (1 − 2a/n)^(2(n − t)) tends to exp(−4a(1 − u)).
    u = sp.Symbol("u", positive=True)
    return sp.integrate(sp.expand(u * sp.exp(-4 * a * (1 - u))), (u, 0, 1))
    ### END SOLUTION


# %% check="transition"
# Self-check
curve = transition(sp.Symbol("a", positive=True))
weak, strong = value_at(curve, a=1e-4), value_at(curve, a=1e4)
assert abs(weak - 1 / 2) < 1e-3, "As a → 0 you must recover Proposition 5.8."
assert abs(strong) < 1e-3, "A strong regulariser must close the gap."

# %% test="transition" points=4
a = sp.Symbol("a", positive=True)
formula, size = transition(a), 200_000
t = np.arange(1, size + 1)
for value in (0.1, 1, 5):
    gap = np.sum((t - 1) * (1 - 2 * value / size) ** (2 * (size - t))) / size**2
    assert np.isclose(value_at(formula, a=value), gap, rtol=1e-4)

# %% [markdown]
r"""
## 5. Any schedule, with strong convexity

Chapter 6 adds $\frac\lambda2\|w\|^2$ to Theorem 1's loss and uses
$\eta_t = 1/(\lambda t)$. Might another schedule escape Theorem 3?

(6 marks, code) Predict the last iterate's $P$ on $E$, in the limit $d \to \infty$, for
any positive steps with $\lambda\eta_t < 1$ after the first. Allow for projection. Do
not run SGD: find a recursion for the sizes of the picks. The self-check then tries the
schedules $\eta_t = c/(\lambda(t + c - 1))$, of which $c = 1$ is the book's.
"""


# %% answer="predicted_penalty"
def predicted_penalty(steps, lam):
    """Return P(w_{n+1}), where n = len(steps)."""
    ### BEGIN SOLUTION
    sizes = np.zeros(len(steps))
    for t, step in enumerate(steps):
        sizes *= 1 - lam * step
        sizes[t] = step
        # Each pick appears in both blocks.
        sizes /= max(1, np.sqrt(2 * sizes @ sizes))
    later_squares = np.cumsum(sizes[:0:-1] ** 2)
    return np.sqrt(later_squares).sum() / len(steps)
    ### END SOLUTION


# %% check="predicted_penalty"
# Self-check
found = float(predicted_penalty(np.array([0.1, 0.2]), 0.0))
assert np.isclose(found, 0.1), "Example 1 has a one in pick 2, and example 2 in none."
found = float(predicted_penalty(np.array([0.1, 0.1, 0.1]), 2.0))
assert np.isclose(found, (0.1 + np.hypot(0.1, 0.08)) / 3), "Only older picks decay."
for c in (1, 2, 4):
    found = float(predicted_penalty(c / (np.arange(900) + c), 1.0))
    print(f"c = {c}: P·λ√n = {30 * found:.2f}")

# %% test="predicted_penalty" points=6
t = np.arange(1, 26)
for lam, steps in ((1.5, 2 / (1.5 * (t + 1))), (0.2, 5 / t), (0.5, np.full(25, 0.6))):
    x = bu.sgd(designed(25, lam), steps, average="last").output[:25]
    measured = np.linalg.norm(triangle(25) * x, axis=1).mean()
    assert np.isclose(float(predicted_penalty(steps, lam)), measured)
