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


def triangle(n):
    """The sample in which example s has a one in column t exactly when s < t."""
    return np.triu(np.ones((n, n), dtype=int), k=1)


def designed(n, lam=0.0):
    """Theorem 1's loss on that sample, with tiny flags. A point is (x, y)."""
    return bu.literal.Underfitting(n, n, sample=triangle(n), eps=1e-9, lam=lam)


# %% [markdown]
r"""
## 1. Why the Euclidean norm?

Replace the penalty by $\|z \odot x\|_p$, where $\|v\|_p = (\sum_i |v(i)|^p)^{1/p}$ and
$1 \le p < \infty$. SGD still takes the subgradient 0 where $z \odot x = 0$.

**(a)** (6 marks) Find the best Lipschitz constant of the new penalty, in the Euclidean
norm, over all $z$. For $\eta = 1/\sqrt{3n}$, find $P(w_{n+1})$ on $E$, and its order of
growth in $n$. Conclude that only $p = 2$ gives both a Lipschitz constant that is free
of $d$ and a penalty that does not vanish.
"""

# %% [markdown] written="other_norms" points=6
r"""
By the triangle inequality the penalty changes by at most $\|v\|_p$ when $x$ moves by
$v$, with equality from $x = 0$ if $z$ is all ones. So the constant is the largest
$\|v\|_p/\|v\|$. For $p \ge 2$ that is 1, attained at $e_1$. For $p < 2$ it is
$d^{1/p - 1/2}$ by Hölder's inequality, attained at a constant vector.

The proof of Lemma 3.5 uses the penalty only through its subgradient 0 at
$z_t \odot x_t = 0$. So on $E$ the run is the same for every $p$. By Lemma 4.1 a step
adds at most $3\eta^2$ to $\|w\|^2$, so with $3\eta^2 n = 1$ no projection acts, and
$x_{n+1}(i_t) = -\eta$. Example $s$ has ones on $n - s$ picks, whence

$$
P(w_{n+1}) = \frac\eta n\sum_{k=0}^{n-1} k^{1/p}
\sim \frac p{p+1}\,\frac{n^{1/p - 1/2}}{\sqrt3},
$$

by comparison with an integral. This vanishes for $p > 2$, and for $p < 2$ the
Lipschitz constant grows with $d$.

**Marking guide**
- 2: both constants, with vectors that attain them.
- 2: the run is unchanged, and no projection acts.
- 2: the sum, its order and the conclusion.
"""

# %% [markdown]
r"""
**(b)** (4 marks, SymPy) On $E$ and with no projection, find the limit of
$P(\hat w)/(\eta n^{1/p})$ for the *uniform average*, as $n \to \infty$. `p` is a
positive symbol. *Hint:* two Riemann sums, one inside the other.
"""


# %% answer="uniform_constant"
def uniform_constant(p):
    """Return the limit, as an expression in p."""
    ### BEGIN SOLUTION
    # A pick made with a share v of the run to go has the size ηv in the average.
    u, v = sp.symbols("u v", positive=True)
    inner = sp.integrate(v**p, (v, 0, u))
    root = sp.powdenest(sp.expand_power_base(inner ** (1 / p)), force=True)
    return sp.simplify(sp.integrate(root, (u, 0, 1)))
    ### END SOLUTION


# %% check="uniform_constant"
# Self-check
p = sp.Symbol("p", positive=True)
value = float(uniform_constant(p).subs(p, 2))
assert np.isclose(value, 2 / (5 * 3**0.5)), f"p = 2 is Proposition 4.5, not {value}."

# %% test="uniform_constant" points=4
p = sp.Symbol("p", positive=True)
formula = uniform_constant(p)
sizes = np.arange(200_000) / 200_000
for power in (1, 3, 7):
    riemann_sum = np.mean((np.cumsum(sizes**power) / len(sizes)) ** (1 / power))
    assert np.isclose(float(formula.subs(p, power)), riemann_sum, rtol=1e-4)

# %% [markdown]
r"""
**(c)** (4 marks, code) Return the new penalty and a subgradient in $x$. It must work
for $p = 1$, at the kink, and for $p = 200$ with entries near $10^{-3}$, whose 200th
powers are too small for a float.
"""


# %% answer="p_penalty"
def p_penalty(x, z, p):
    """Return (‖z ⊙ x‖_p, a subgradient in x), with the subgradient 0 at the kink."""
    ### BEGIN SOLUTION
    masked = z * x
    largest = np.abs(masked).max()
    if largest == 0:
        return 0.0, np.zeros(len(x))
    value = largest * np.linalg.norm(masked / largest, p)
    return value, np.sign(masked) * (np.abs(masked) / value) ** (p - 1)
    ### END SOLUTION


# %% check="p_penalty"
# Self-check
value, g = p_penalty(np.array([3.0, -4.0, 9.0]), np.array([1, 1, 0]), 2)
assert np.isclose(value, 5), "Mask x by z before taking the norm."
assert np.allclose(g, [0.6, -0.8, 0]), f"For p = 2 expect a unit vector, not {g}."
value, g = p_penalty(np.array([0.0, 1.0]), np.array([1, 0]), 3)
assert np.array_equal(g, [0, 0]), "At the kink return 0, and do not divide by it."

# %% test="p_penalty" points=4
x, z = np.array([1.0, -1.02, 0, 5, 0.99, -0.3]), np.array([1, 1, 1, 0, 1, 1])
for p in (1, 1.5, 3, 200):
    value, g = p_penalty(1e-3 * x, z, p)
    assert np.isclose(value, 1e-3 * np.linalg.norm(z * x, p))
    # These three conditions describe the subgradients of a masked norm.
    assert np.isclose(g @ x, 1e3 * value)
    assert np.linalg.norm(g, np.inf if p == 1 else p / (p - 1)) <= 1 + 1e-9
    assert g[3] == 0
assert np.array_equal(p_penalty(x * (1 - z), z, 1.5)[1], np.zeros(6))

# %% [markdown]
r"""
## 2. Does momentum help?

The *heavy ball* method, with $0 \le \mu < 1$ and $v_0 = 0$, steps by

$$
v_t = \mu v_{t-1} + g_t, \qquad w_{t+1} = \Pi_W(w_t - \eta v_t).
$$

**(a)** (7 marks) Prove that on $E$ its picks form the triangle of Lemma 3.5, for every
$\eta > 0$, and that $\mathbb P(E) \ge 4/5$ still. For
$\eta \le (1 - \mu)/(2\sqrt n)$, find $x_{n+1}(i_t)$, and show that on $E$ the last
iterate's penalty $P$ is at least that of plain SGD with the same step.
"""

# %% [markdown] written="momentum" points=7
r"""
We show by induction that the picks before step $t$ are distinct, that
$g_r = (e_{i_r},\, e_{i_r} - \varepsilon z_r)$ for $r < t$, and that
$w_t = -\sum_{r<t} m_{r,t}\,g_r$ with every $m_{r,t} > 0$. At $t = 1$ there is nothing
to show.

An unused coordinate $i$ has the height $\varepsilon\sum_r m_{r,t}z_r(i)$, which is
largest exactly when all the past examples have a one there. A used coordinate is
strictly below that value. By part (a) of $E$ an unused column of ones remains, so $i_t$
is one. By part (b), $z_t \odot x_t = 0$, so $g_t$ has the stated form. Since
$v_t = \sum_{r \le t}\mu^{t-r}g_r$ and projection scales by some $\rho_t > 0$,

$$
m_{r,t+1} = \rho_t\big(m_{r,t} + \eta\mu^{t-r}\big) > 0, \qquad m_{t,t} = 0 .
$$

This closes the induction. Lemma 3.4 used only that $i_t$ is a function of
$z_1, \dots, z_{t-1}$, which is still so. Hence $\mathbb P(E) \ge 4/5$.

Every weight, even before projection, is at most $M = \eta/(1 - \mu)$. The picks are
orthogonal and $\|\varepsilon z_r\| \le 1/\sqrt d$, so the point to be projected has
length at most $M\sqrt{2n} + Mn/\sqrt d \le 2M\sqrt n \le 1$. So every $\rho_t = 1$, and

$$
x_{n+1}(i_t) = -\eta\,\frac{1 - \mu^{n-t+1}}{1 - \mu} \le -\eta .
$$

Plain SGD is the case $\mu = 0$. Example $s$ has a one in the picks $t > s$ under both
methods, and each is now at least as large. Momentum does not help.

**Marking guide**
- 3: an induction with positive weights, which allows for projection.
- 1: the pick is independent of the present and future examples.
- 1: no projection acts at the small step.
- 2: the geometric sum, with the right exponent, and the comparison.
"""

# %% [markdown]
r"""
**(b)** (4 marks, code) Implement one pass of the method, for any `bu.Problem`.
"""


# %% answer="heavy_ball"
def heavy_ball(problem, step, momentum):
    """Return the last iterate, w_{n+1}."""
    ### BEGIN SOLUTION
    w = velocity = np.zeros(problem.dimension)
    for i in range(problem.n):
        velocity = momentum * velocity + problem.subgradient(w, i)
        w = problem.project(w - step * velocity)
    return w
    ### END SOLUTION


# %% check="heavy_ball"
# Self-check
problem = designed(40)
plain = bu.sgd(problem, 0.5, average="last").output
assert np.allclose(heavy_ball(problem, 0.5, 0), plain), "μ = 0 is projected SGD."
for momentum in (0, 0.5, 0.8):
    plt.plot(range(1, 41), -heavy_ball(problem, 0.01, momentum)[:40], label=momentum)
plt.xlabel("step of the pick")
plt.ylabel("size of the pick in the last iterate")
plt.legend(title="momentum")
plt.show()

# %% test="heavy_ball" points=4
x = heavy_ball(designed(12), 0.02, 0.7)[:12]
assert np.allclose(x, -0.02 * (1 - 0.7 ** np.arange(12, 0, -1)) / 0.3)
# With a step of 1, both steps are projected, and the velocity must not be.
sizes = np.array([2**-0.5 + 0.5, 1])
x = heavy_ball(designed(2), 1.0, 0.5)[:2]
assert np.allclose(x, -sizes / np.sqrt(2 * sizes @ sizes))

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
a = sp.Symbol("a", positive=True)
curve = transition(a)
assert sp.limit(curve, a, 0) == sp.S.Half, "As a → 0 you must recover Proposition 5.8."
assert sp.limit(curve, a, sp.oo) == 0, "A strong regulariser must close the gap."

# %% test="transition" points=4
a = sp.Symbol("a", positive=True)
formula, size = transition(a), 200_000
t = np.arange(1, size + 1)
for value in (0.1, 1, 5):
    gap = np.sum((t - 1) * (1 - 2 * value / size) ** (2 * (size - t))) / size**2
    assert np.isclose(float(formula.subs(a, value)), gap, rtol=1e-3)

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
found = predicted_penalty(np.array([0.1, 0.2]), 0.0)
assert np.isclose(found, 0.1), "Example 1 has a one in pick 2, and example 2 in none."
found = predicted_penalty(np.array([0.1, 0.1, 0.1]), 2.0)
assert np.isclose(found, (0.1 + np.hypot(0.1, 0.08)) / 3), "Only older picks decay."
for c in (1, 2, 4):
    found = predicted_penalty(c / (np.arange(900) + c), 1.0)
    print(f"c = {c}: P·λ√n = {30 * found:.2f}")

# %% test="predicted_penalty" points=6
t = np.arange(1, 26)
for lam, steps in ((1.5, 2 / (1.5 * (t + 1))), (0.2, 5 / t), (0.5, np.full(25, 0.6))):
    x = bu.sgd(designed(25, lam), steps, average="last").output[:25]
    measured = np.linalg.norm(triangle(25) * x, axis=1).mean()
    assert np.isclose(predicted_penalty(steps, lam), measured)
