# %% [markdown]
r"""
# Problem set 3: sampling orders and epochs

For chapters 7 to 9. There are 50 marks, of which 23 are for code and SymPy.

In question 1, $F$ is the population risk. In questions 2 and 3, as in chapter 8, it is
the mean of $n$ fixed losses, and the only randomness is in the order.
"""

# %%
import itertools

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


class Quadratics:
    """The losses ½ c_j (w − z_j)² on the real line. By default every c_j is 1."""

    dimension = 1

    def __init__(self, z, c=1):
        self.z, self.n = np.array(z, dtype=float), len(z)
        self.c = np.ones(self.n) * c

    def loss(self, w, i):
        return self.c[i] * (w[0] - self.z[i]) ** 2 / 2

    def subgradient(self, w, i):
        return self.c[i] * (w - self.z[i])

    def project(self, w):
        return w


# %% [markdown]
r"""
## 1. Is it the randomness, or the repeats?

Sampling with replacement cures benign underfitting. To see why, draw $n$ indices with
replacement, but *skip* every index that has been drawn before. SGD then takes a random
number $m$ of steps.

**(a)** (3 marks, code) Remove the repeats from an order. The self-check then runs both
orders on Theorem 1's instance. Guess the result first.
"""


# %% answer="first_visits"
def first_visits(order):
    """Return an array of the distinct indices, in the order of first appearance."""
    ### BEGIN SOLUTION
    return np.array(list(dict.fromkeys(order)))
    ### END SOLUTION


# %% check="first_visits"
# Self-check
found = list(first_visits(np.array([0, 2, 2, 0, 3])))
assert np.array_equal(found, [0, 2, 3]), f"Keep each index once; you have {found}."
risks = []
for seed in range(5):
    problem = bu.Underfitting(400, seed=seed)
    draws = bu.with_replacement(400, steps=400, seed=100 + seed)
    orders = (draws, [int(j) for j in first_visits(draws.copy())])
    runs = [bu.sgd(problem, 1200**-0.5, order=o, average="last") for o in orders]
    risks.append([run.empirical_risk for run in runs])
print("training error with and without the repeats:", np.mean(risks, axis=0).round(3))

# %% test="first_visits" points=3
for order in (np.array([4]), bu.with_replacement(30, steps=60, seed=0)):
    positions = np.sort(np.unique(order, return_index=True)[1])
    assert np.array_equal(list(first_visits(order.copy())), order[positions])

# %% [markdown]
r"""
**(b)** (7 marks) Prove that

$$
\mathbb E\Big[\frac1m\Big] = \frac1n\sum_{j=1}^n\Big(\frac jn\Big)^{n-1} \le \frac2n .
$$

Deduce that for convex $G$-Lipschitz losses and $\eta = D/(G\sqrt n)$, the uniform
average of the $m$ iterates has an expected population error of at most
$\frac32GD/\sqrt n$. Why is this so much easier than Theorem 4? *Hint:* how likely is it
that no draw exceeds the first?
"""

# %% [markdown] written="skipping_learns" points=7
r"""
Condition on the set $I$ of the indices drawn, which has $m$ members. Permuting the
members of $I$ maps the sequences of draws with this set onto each other, and all
sequences are equally likely. So the first draw is uniform on $I$, and is its largest
member with probability $1/m$. Hence $\mathbb E[1/m]$ is the chance that no draw exceeds
the first. If the first is $j$, that chance is $(j/n)^{n-1}$, which gives the identity.

The terms never decrease with $j$. So those with $j < n$ add up to at most
$\int_0^n (s/n)^{n-1}\,ds = 1$, and the last is 1.

Condition on the indices. They are independent of the sample, so the $m$ kept examples
are independent draws from the population, and the run is one pass over them.
Proposition 1.8 bounds its expected error by $D^2/(2\eta m) + \eta G^2/2$. The mean over
the indices is at most $(1 + \frac12)\,GD/\sqrt n$.

Here every step is fresh, so online-to-batch applies as it stands. In Theorem 4 a
repeated example has already influenced the iterate, and its loss is a biased estimate
of $F$.

**Marking guide**
- 3: the identity, with a reason why the first draw is uniform on $I$.
- 1: the bound $2/n$. None for $\mathbb E[1/m] \le 1/\mathbb Em$, which is Jensen's
  inequality backwards.
- 2: conditions on the indices, then uses the classical bound.
- 1: names the bias of a repeat.
"""

# %% [markdown]
r"""
**(c)** (7 marks) On Theorem 1's instance, with $n \ge 4$, $d \ge n^{4n}$ and
$\eta = 1/\sqrt{3n}$, prove that the last iterate's penalty, averaged over all $n$
examples, has an expectation of at least $1/15$. Answer the question in the title.
"""

# %% [markdown] written="skipping_underfits" points=7
r"""
Condition on the indices, and list the kept examples first, in their order, and then the
rest. This list is again an independent sample, and our run is the first $m$ steps of
one pass over it. That pass has its good event $E$, of probability at least $4/5$ by
Lemma 3.4.

On $E$ a step adds at most $3\eta^2 = 1/n$ to $\|w\|^2$ (Lemma 4.1), so no projection
acts. By Lemma 3.5 the $s$-th kept example has the penalty $\eta\sqrt{m - s}$. Penalties
are never negative, on $E$ or off it. So, given the indices, the mean penalty has an
expectation of at least

$$
\frac45\cdot\frac\eta n\sum_{k=0}^{m-1}\sqrt k
\ge \frac45\cdot\frac\eta n\cdot\frac23(m - 1)^{3/2}.
$$

The right side is convex in $m$, and $\mathbb Em - 1 \ge n(1 - 1/e) - 1 \ge 3n/8$ for
$n \ge 4$. By Jensen's inequality the expectation is at least
$\frac8{15\sqrt3}(3/8)^{3/2} = \frac1{10\sqrt2} > \frac1{15}$.

So a random order with no repeats underfits by a constant. The cure is the repeats,
which push back.

**Marking guide**
- 2: reduces to one pass, so that Lemma 3.4 applies given the indices.
- 2: the penalties on $E$, with no projection, and their sign off $E$.
- 2: averages over $m$ correctly, and reaches the constant.
- 1: the conclusion.
"""

# %% [markdown]
r"""
## 2. When shuffling wins

Chapter 9 has losses on which shuffling loses to sampling with replacement. Here is the
other side. Take `Quadratics` with every $c_j = 1$, $n \ge 2$, $\sum_j z_j = 0$ and
$\frac1n\sum_j z_j^2 = \sigma^2 > 0$, so that $F(w) - F(w^\star) = w^2/2$. Let
$0 < \eta < 1$ and $q = 1 - \eta$.

**(a)** (7 marks) Take for granted that, for a uniform permutation $\pi$ and any numbers
$a_t$,

$$
\mathbb E\Big(\sum_{t=1}^n a_t z_{\pi(t)}\Big)^2
= \frac{n\sigma^2}{n-1}\Big(\sum_t a_t^2 - \frac1n\Big(\sum_t a_t\Big)^2\Big).
$$

Call this $V$ when $a_t = \eta q^{n-t}$. In terms of $V$, find $\mathbb Ew^2$ at the end
of epoch $K$ for multi-shuffle and for single-shuffle. Find it also after $nK$ steps
with replacement. Prove that, for every $\eta$ and $K$, multi-shuffle does at least as
well as single-shuffle, which does strictly better than replacement.
"""

# %% [markdown] written="shuffled_variance" points=7
r"""
A step maps $w$ to $qw + \eta z$. So epoch $k$ maps $w$ to $q^nw + X_k$, where
$X_k = \sum_t \eta q^{n-t}z_{\pi_k(t)}$ has mean 0 and variance $V$, and the run ends at
$\sum_k q^{n(K-k)}X_k$. Under multi-shuffle the $X_k$ are independent, and variances
add. Under single-shuffle they are all equal, and amplitudes add. With replacement all
$nK$ steps are independent. In that order, $\mathbb Ew^2$ is

$$
V\,\frac{1 - q^{2nK}}{1 - q^{2n}}, \qquad
V\Big(\frac{1 - q^{nK}}{1 - q^n}\Big)^2, \qquad
\frac{\eta\sigma^2}{2 - \eta}\big(1 - q^{2nK}\big).
$$

Put $Q = q^{nK}$. The first is $V\sum_k q^{2n(K-k)}$, and a sum of squares of positive
numbers is at most the square of their sum. So it is at most the second. As
$(1 - Q)^2 < 1 - Q^2$, it remains to show that $V/(1 - q^n)^2 \le \rho\sigma^2$, where
$\rho = \eta/(2 - \eta) = (1 - q)/(1 + q)$. Now $\sum a_t = 1 - q^n$ and
$\sum a_t^2 = \rho(1 - q^{2n})$, so this says

$$
n\rho\,\frac{1 + q^n}{1 - q^n} - 1 \le (n - 1)\rho,
\quad\text{that is,}\quad
nq^{n-1} \le \frac{1 - q^n}{1 - q}.
$$

The right side is $1 + q + \dots + q^{n-1}$, whose smallest term is $q^{n-1}$.

**Marking guide**
- 1: the map of one epoch.
- 3: one for each order, with its reason.
- 1: multi-shuffle against single-shuffle.
- 2: single-shuffle against replacement. At most 1 if only in a limit.
"""

# %% [markdown]
r"""
**(b)** (6 marks, SymPy) Let $K \to \infty$, and then find the leading term of each
$\mathbb Ew^2$ as $\eta \to 0$ with $n$ fixed: a constant, which may depend on $n$ and
$\sigma$, times a power of $\eta$. The arguments are positive symbols.
"""


# %% answer="noise_floors"
def noise_floors(eta, n, sigma):
    """Return the leading terms for (replacement, multi-shuffle, single-shuffle)."""
    ### BEGIN SOLUTION
    # V ignores a constant added to every a_t, and η q^k = η − kη² + O(η³).
    k = sp.Symbol("k", integer=True)
    spread = sp.summation((k - (n - 1) / 2) ** 2, (k, 0, n - 1))
    V = sp.factor(n * sigma**2 / (n - 1) * eta**4 * spread)
    return eta * sigma**2 / 2, V / (2 * n * eta), V / (n * eta) ** 2
    ### END SOLUTION


# %% check="noise_floors"
# Self-check
eta, sigma = sp.symbols("eta sigma", positive=True)
n = sp.Symbol("n", positive=True, integer=True)
floors = [sp.sympify(term).removeO() for term in noise_floors(eta, n, sigma)]
values = [[value_at(f, eta=e, n=5, sigma=1) for f in floors] for e in (0.1, 0.2, 0.4)]
powers, again = np.diff(np.log2(values), axis=0)
assert np.allclose(powers, again), "Keep only the leading term in η."
assert np.isclose(values[0][0], 0.1 / 2), "Check the constant for replacement."
assert powers[0] < powers[2] < powers[1], (
    f"Your powers of η are {powers.round(2)}. Multi-shuffle should have the highest, "
    "and replacement the lowest."
)

# %% test="noise_floors" points=6
eta, sigma = sp.symbols("eta sigma", positive=True)
n = sp.Symbol("n", positive=True, integer=True)
answers = [sp.sympify(term).removeO() for term in noise_floors(eta, n, sigma)]
for step, size, spread in ((0.3, 2, 3), (0.7, 7, 0.8), (0.1, 30, 2)):
    found = [value_at(term, eta=step, n=size, sigma=spread) for term in answers]
    single = step**2 * (size + 1) / 12
    wanted = np.array([step / 2, single * step * size / 2, single]) * spread**2
    assert np.allclose(found, wanted)

# %% [markdown]
r"""
**(c)** (5 marks, code) Now let the curvatures $c_j$ differ, and the $z_j$ have any
mean. Return $\mathbb Ew$ and $\mathbb Ew^2$ at the end of epoch $K$ exactly, with no
sampling. It must take under a second for $n \le 5$ and $K \le 300$, so you cannot try
every order. *Hint:* a step, or an epoch, maps $w$ to $Aw + B$. The self-check then asks
which orders aim at the minimiser.
"""


# %% answer="exact_moments"
def exact_moments(problem, step, epochs, scheme):
    """Return (E w, E w²) on a `Quadratics`, after n·epochs steps from 0.

    `scheme` is "replacement", "multi" or "single".
    """
    ### BEGIN SOLUTION
    # Each row is a stretch of steps, and the run strings together independent rows.
    if scheme == "replacement":
        rows, repeats = np.arange(problem.n)[:, None], problem.n * epochs
    else:
        rows, repeats = np.array(list(itertools.permutations(range(problem.n)))), epochs
    if scheme == "single":
        rows, repeats = np.tile(rows, epochs), 1
    A, B = 1.0, 0.0
    for j in rows.T:
        pull = step * problem.c[j]
        A, B = (1 - pull) * A, (1 - pull) * B + pull * problem.z[j]
    mean = square = 0.0
    for _ in range(repeats):
        square = np.mean(A**2 * square + 2 * A * B * mean + B**2)
        mean = np.mean(A * mean + B)
    return mean, square
    ### END SOLUTION


# %% check="exact_moments"
# Self-check
for scheme, wanted in (("single", 1 / 16), ("multi", 1 / 16), ("replacement", 5 / 16)):
    mean, square = map(float, exact_moments(Quadratics([-1, 1]), 0.5, 1, scheme))
    assert np.allclose([mean, square], [0, wanted]), (
        f"One epoch of {scheme} gives (0, {wanted}), not {mean, square}."
    )
uneven = Quadratics([-3, 1], c=[1, 3])  # The minimiser is 0.
for scheme in ("single", "multi", "replacement"):
    mean, square = map(float, exact_moments(uneven, 0.2, 300, scheme))
    print(f"{scheme:>11}: E w = {mean:+.3f}, E w² = {square:.3f}")
assert np.isclose(mean, 0), "With replacement, E w tends to the minimiser."

# %% test="exact_moments" points=5
z, c = np.array([-2, 0.5, 3]), np.array([1, 2.5, 0.4])
shuffles = list(itertools.permutations(range(3)))
for scheme, orders in {
    "replacement": list(itertools.product(range(3), repeat=9)),
    "multi": [sum(three, ()) for three in itertools.product(shuffles, repeat=3)],
    "single": [shuffle * 3 for shuffle in shuffles],
}.items():
    w = 0
    for j in np.transpose(orders):
        w = w - 0.3 * c[j] * (w - z[j])
    found = map(float, exact_moments(Quadratics(z, c), 0.3, 3, scheme))
    assert np.allclose(list(found), [np.mean(w), np.mean(w**2)])
z, weights = np.array([-4, -1, 0, 2, 3]), 0.3 * 0.7 ** np.arange(5)
V = 25 / 4 * np.var(z) * np.var(weights)
found = map(float, exact_moments(Quadratics(z), 0.3, 300, "multi"))
assert np.allclose(list(found), [0, V / (1 - 0.7**10)])

# %% [markdown]
r"""
## 3. Cheaper shuffles

Shuffling a large data set is expensive. So draw a new uniform permutation only every
$L$ epochs, and repeat it in between. $L = 1$ is multi-shuffle, and $L = K$ is
single-shuffle. The losses and the oracle are those of Theorem 6.

**(a)** (6 marks) Prove that every step has a bias of at most
$2\eta G^2(\sqrt{nL} + 2L)$. Deduce that for $L \le n$ a suitable step size gives the
uniform average an expected error of at most
$\sqrt{13}\,GD\,L^{1/4}/(n^{1/4}K^{1/2})$. Question 2 found shuffling far *better* than
replacement: give two reasons why that does not contradict Theorem 5.
"""

# %% [markdown] written="block_bias" points=6
r"""
Call the epochs that share a permutation a block. Fix a step, and condition on the
permutations of the earlier blocks. They fix the point at which this block starts, and
its own permutation $\pi$ is still uniform. So the block is a run of single-shuffle, for
at most $L$ epochs, from a fixed point. The swap lemma applies to it, since its proof
needs only that swapping two entries of $\pi$ preserves the distribution.

The original and the swapped run start the block together. They take at most $nL$ steps
in it, and differ in at most two steps of each epoch. By Lemma 11 they stay within
$2\eta G(\sqrt{nL} + 2L)$. Multiply by $G$, and average over the earlier blocks.

For $L \le n$, both $L$ and 1 are at most $\sqrt{nL}$. So Lemma 8.2 bounds the error by

$$
\frac{D^2}{2\eta nK} + \frac{13}2\,\eta G^2\sqrt{nL}.
$$

The step $\eta = D/(\sqrt{13}\,G n^{3/4}K^{1/2}L^{1/4})$ makes the two terms equal, and
gives the claim.

Theorem 5 says that bad losses *exist*, and its losses have kinks and a huge dimension;
question 2 is about one smooth problem. Also, question 2 fixes the losses and the step
and lets $K \to \infty$, whereas Theorem 5 needs $\eta \le 1/\sqrt{2nK}$ and builds its
losses for the given $\eta$ and $K$.

**Marking guide**
- 2: conditions on the earlier blocks, and says that the new permutation is uniform.
- 1: counts the steps and the differences within one block only.
- 2: the bound, and the step size.
- 1: two distinct, correct reasons.
"""

# %% [markdown]
r"""
**(b)** (4 marks, SymPy) Put the bias of (a), unsimplified, into Lemma 8.2, and return
the minimum over $\eta$. Lemma 8.4 bounds the mean bias of *any* permutations by
$\eta G^2(n - 1)$. Return also the real $L > 0$ at which the two bounds on the bias are
equal, beyond which our argument gains nothing from reshuffling. The arguments are
positive symbols.
"""


# %% answer="block_rate"
def block_rate(G, D, n, K, L):
    """Return (the minimised bound, the break-even L as an expression in n)."""
    ### BEGIN SOLUTION
    growth = G**2 * (2 * (sp.sqrt(n * L) + 2 * L) + sp.S.Half)
    # A/η + Bη has the minimum 2√(AB).
    bound = 2 * sp.sqrt(D**2 / (2 * n * K) * growth)
    root = sp.Symbol("root")
    roots = sp.solve(2 * (sp.sqrt(n) * root + 2 * root**2) - (n - 1), root)
    return bound, max(roots, key=lambda r: r.subs(n, 2)) ** 2
    ### END SOLUTION


# %% check="block_rate"
# Self-check
G, D, n, K, L = sp.symbols("G D n K L", positive=True)
bound, break_even = block_rate(G, D, n, K, L)
ones = dict.fromkeys("GDnKL", 1)
assert np.isclose(value_at(bound, **ones), 13**0.5), "With all ones, (a) is exact: √13."
even, other = (value_at(break_even, G=x, D=x, n=100, K=x, L=x) for x in (1, 2))
assert np.isclose(even, other), "The break-even L depends on n alone."
assert even < 25, "That L makes the bias too large. The wrong root?"

# %% test="block_rate" points=4
G, D, n, K, L = sp.symbols("G D n K L", positive=True)
bound, break_even = block_rate(G, D, n, K, L)
for size, period in ((50, 3), (7, 11)):
    at = {"G": 3, "D": 2, "n": size, "K": 40, "L": period}
    growth = 1 + 4 * np.sqrt(size * period) + 8 * period
    assert np.isclose(value_at(bound, **at), 6 * np.sqrt(growth / (40 * size)))
    even = value_at(break_even, **at)
    assert np.isclose(2 * (np.sqrt(size * even) + 2 * even), size - 1)

# %% [markdown]
r"""
**(c)** (5 marks, code) A data set that does not fit in memory is often shuffled through
a *buffer*. The indices arrive in the order $0, \dots, n - 1$, and the first `size` of
them fill the buffer. Each step takes out a uniformly random member, and lets in the
next index if any is left. Generate one epoch's order, for any `size` of at least 1.
Take all randomness from `rng`, a NumPy generator.
"""


# %% answer="buffer_shuffle"
def buffer_shuffle(n, size, rng):
    """Return the n indices, in the order in which they leave the buffer."""
    ### BEGIN SOLUTION
    buffer, order = list(range(min(size, n))), []
    for arrival in range(size, size + n):
        order.append(buffer.pop(rng.integers(len(buffer))))
        if arrival < n:
            buffer.append(arrival)
    return np.array(order)
    ### END SOLUTION


# %% check="buffer_shuffle"
# Self-check
for size in (400, 30):
    order = np.array(list(buffer_shuffle(300, size, np.random.default_rng(0))))
    assert sorted(order) == list(range(300)), "Each index must leave exactly once."
    assert (order < np.arange(300) + size).all(), "An index left before it arrived."
    plt.plot(range(1, 301), order, ".", label=size)
assert (order < np.arange(300) - 30).any(), "An index may wait for many steps."
plt.xlabel("step")
plt.ylabel("index used")
plt.legend(title="size of the buffer")
plt.show()

# %% test="buffer_shuffle" points=5
first, again = (list(buffer_shuffle(50, 7, np.random.default_rng(4))) for _ in range(2))
assert first == again
rng = np.random.default_rng(5)
for count, size in ((4, 1), (5, 2), (4, 3), (3, 5)):
    every = itertools.permutations(range(count))
    possible = [p for p in every if all(j < t + size for t, j in enumerate(p))]
    draws = [list(buffer_shuffle(count, size, rng)) for _ in range(200 * len(possible))]
    orders, counts = np.unique(draws, axis=0, return_counts=True)
    assert np.array_equal(orders, possible)
    # Each is expected 200 times, give or take 14.
    assert np.abs(counts - 200).max() < 85
