# %% [markdown]
r"""
# Problem set 1: foundations and stability

For chapters 1 and 2. There are 50 marks, of which 24 are for code and SymPy.

Throughout, $W$ is convex and compact, contains $w_1 = 0$ and has diameter $D$, and
SGD steps to $w_{t+1} = \Pi_W(w_t - \eta_t g_t)$.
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


class Mean:
    """The loss ½‖w − z‖² on the cube [−1, 1]^d. Each row of the sample is a z."""

    def __init__(self, sample):
        self.z = np.array(sample, dtype=float).reshape(len(sample), -1)
        self.n, self.dimension = self.z.shape

    def loss(self, w, i):
        return np.sum((w - self.z[i]) ** 2) / 2

    def subgradient(self, w, i):
        return w - self.z[i]

    def project(self, w):
        return np.clip(w, -1, 1)


# %% [markdown]
r"""
## 1. A step size that needs neither $n$ nor $G$

The classical step $D/(G\sqrt n)$ asks for two numbers that you may not know.

**(a)** (5 marks) Let $f_1, \dots, f_T$ be convex, $g_t \in \partial f_t(w_t)$ and
$\eta_1 \ge \dots \ge \eta_T > 0$. Prove that for every $u \in W$,

$$
\sum_{t=1}^T \big(f_t(w_t) - f_t(u)\big)
\le \frac{D^2}{2\eta_T} + \frac12 \sum_{t=1}^T \eta_t \|g_t\|^2 .
$$
"""

# %% [markdown] written="falling_steps" points=5
r"""
Put $r_t = \|w_t - u\|^2 \le D^2$. Projection does not increase the distance to $u$, so
$r_{t+1} \le r_t - 2\eta_t\langle g_t, w_t - u\rangle + \eta_t^2\|g_t\|^2$. With the
subgradient inequality,

$$
f_t(w_t) - f_t(u) \le \frac{r_t - r_{t+1}}{2\eta_t} + \frac{\eta_t}2\|g_t\|^2 .
$$

The first terms no longer telescope, so collect the coefficient of each $r_t$:

$$
\sum_{t=1}^T \frac{r_t - r_{t+1}}{\eta_t} = \frac{r_1}{\eta_1}
+ \sum_{t=2}^T r_t\Big(\frac1{\eta_t} - \frac1{\eta_{t-1}}\Big)
- \frac{r_{T+1}}{\eta_T}.
$$

Each bracket is non-negative because the steps do not grow. So we may drop the last
term and replace every other $r_t$ by $D^2$. What remains telescopes to $D^2/\eta_T$.

**Marking guide**
- 2: the one-step inequality, citing projection and convexity.
- 2: summation by parts. None for telescoping as if the step were constant.
- 1: says where it matters that the steps do not grow.
"""

# %% [markdown]
r"""
**(b)** (4 marks, SymPy) Take $\eta_t = c\,t^{-p}$ with $0 \le p < 1$. In (a), replace
$\|g_t\|$ by $G$, and the sum over $t$ on the right by the integral from 0 to $T$.
Return the $c$ that minimises the resulting bound, and the minimum. `D`, `G` and `T`
are positive symbols and `p` is a SymPy rational. Notice which $p$ frees $c$ from $T$.
"""


# %% answer="tuned_schedule"
def tuned_schedule(D, G, T, p):
    """Return (the best c, the bound on the regret at that c)."""
    ### BEGIN SOLUTION
    c, t = sp.symbols("c t", positive=True)
    total = sp.integrate(c * t**-p, (t, 0, T))
    bound = D**2 * T**p / (2 * c) + G**2 * total / 2
    (best,) = sp.solve(sp.diff(bound, c), c)
    return best, sp.simplify(bound.subs(c, best))
    ### END SOLUTION


# %% check="tuned_schedule"
# Self-check
D, G, T = sp.symbols("D G T", positive=True)
c, bound = (value_at(f, D=3, G=2, T=25) for f in tuned_schedule(D, G, T, sp.Integer(0)))
assert np.isclose(c, 3 / (2 * 5)), "At p = 0, c is chapter 1's step, D/(G√T)."
assert np.isclose(bound, 2 * 3 * 5), "At p = 0 the bound is GD√T. Do not divide by T."

# %% test="tuned_schedule" points=4
D, G, T = sp.symbols("D G T", positive=True)
for p in (sp.Rational(1, 3), sp.Rational(1, 2), sp.Rational(4, 5)):
    c, bound = tuned_schedule(D, G, T, p)
    for diameter, slope, steps in ((3, 2, 7), (0.7, 5, 40)):
        at = {"D": diameter, "G": slope, "T": steps}
        root = np.sqrt(steps / (1 - float(p)))
        assert np.isclose(
            value_at(c, **at) * slope * root, diameter * steps ** float(p)
        )
        assert np.isclose(value_at(bound, **at), slope * diameter * root)

# %% [markdown]
r"""
**(c)** (7 marks) Now let the gradients set the step. Put
$V_t = \sum_{s \le t}\|g_s\|^2$ and $\eta_t = D/\sqrt{2V_t}$, and stay still while
$V_t = 0$. Prove that the regret is at most $D\sqrt{2V_T}$. Deduce that for convex
$G$-Lipschitz losses the uniform average of one pass has an expected population error
of at most $\sqrt2\,GD/\sqrt n$. The step $\eta_t$ depends on $z_t$: why is that
harmless?
"""

# %% [markdown] written="adaptive_regret" points=7
r"""
A step with $V_t = 0$ has $g_t = 0$. It does not move, and $w_t$ minimises $f_t$, so its
regret is at most 0. Discard these steps, which come first. If none is left we are done.
Otherwise the remaining $\eta_t$ are finite and do not grow, so (a) applies. With
$V_0 = 0$,

$$
\frac{\|g_t\|^2}{\sqrt{V_t}}
= \frac{(\sqrt{V_t} - \sqrt{V_{t-1}})(\sqrt{V_t} + \sqrt{V_{t-1}})}{\sqrt{V_t}}
\le 2\big(\sqrt{V_t} - \sqrt{V_{t-1}}\big),
$$

which sums to at most $2\sqrt{V_T}$. So the regret is at most
$D\sqrt{2V_T}/2 + D\sqrt{V_T}/\sqrt2 = D\sqrt{2V_T}$.

This holds for every sequence of losses, so it does not matter how the steps were
chosen. Online-to-batch (Lemma 1.7) asks only that $w_t$ depend on
$z_1, \dots, z_{t-1}$, and it does: $\eta_t$ first affects $w_{t+1}$. As
$V_n \le nG^2$, the expected population error is at most
$D\sqrt{2nG^2}/n = \sqrt2\,GD/\sqrt n$.

**Marking guide**
- 1: deals with $V_t = 0$.
- 3: bounds the sum by $2\sqrt{V_T}$, by telescoping, induction or an integral.
- 1: both constants.
- 2: checks the hypothesis of Lemma 1.7. None if $\eta_t$ is taken out of an
  expectation.
"""

# %% [markdown]
r"""
**(d)** (5 marks, code) Implement one pass of this method, for any problem with the
members of `Mean`.
"""


# %% answer="adaptive_iterates"
def adaptive_iterates(problem, diameter):
    """Return w_1, …, w_{n+1} as the rows of an array."""
    ### BEGIN SOLUTION
    path, squares = [np.zeros(problem.dimension)], 0.0
    for i in range(problem.n):
        g = problem.subgradient(path[-1], i)
        squares += g @ g
        step = diameter / np.sqrt(2 * squares) if squares else 0.0
        path.append(problem.project(path[-1] - step * g))
    return np.array(path)
    ### END SOLUTION


# %% check="adaptive_iterates"
# Self-check
path = np.array(adaptive_iterates(Mean([0.5, -0.5]), 2), dtype=float)
assert np.shape(path) == (3, 1), f"Return n + 1 rows, not the shape {np.shape(path)}."
assert np.allclose(path[:2], [[0], [1]]), "The first step has length D/√2. Project it."
assert np.allclose(path[2], 1 - 3 / np.sqrt(5)), "V_t sums squares, and includes g_t."

# %% test="adaptive_iterates" points=5
for silent_steps in (0, 2):
    sample = np.random.default_rng(1).uniform(-3, 3, (12, 3))
    sample[:silent_steps] = 0
    path = np.array(adaptive_iterates(Mean(sample), 2 * np.sqrt(3)), dtype=float)
    assert path.shape == (13, 3)
    squares = np.cumsum(np.sum((path[:-1] - sample) ** 2, axis=1))
    steps = np.sqrt(6 / np.where(squares > 0, squares, 1))
    assert np.allclose(path, list(bu.iterates(Mean(sample), steps)))

# %% [markdown]
r"""
## 2. A domain with corners

Let $W = \{w : \|w\|_1 \le 1\}$ and $\|a\|_1 > 1$. For $\theta \ge 0$, define
$p_\theta(i) = \operatorname{sign}(a(i)) \max\{|a(i)| - \theta,\, 0\}$.

**(a)** (5 marks) Prove that some $\theta > 0$ has $\|p_\theta\|_1 = 1$, and that then
$\Pi_W(a) = p_\theta$. Lemma 1.5 gives a necessary condition; if you use its converse,
prove it.
"""

# %% [markdown] written="soft_threshold" points=5
r"""
The function $\theta \mapsto \|p_\theta\|_1$ is continuous, exceeds 1 at $\theta = 0$
and vanishes at $\max_i |a(i)|$. So it equals 1 at some $\theta > 0$; call that point
$p$.

Every entry of $a - p$ has size at most $\theta$, and equals
$\theta \operatorname{sign} p(i)$ where $p(i) \ne 0$. Hence
$\langle a - p, p\rangle = \theta\|p\|_1 = \theta$, while
$\langle a - p, u\rangle \le \theta\|u\|_1 \le \theta$ for all $u \in W$. So
$\langle a - p, u - p\rangle \le 0$, and

$$
\|a - u\|^2 = \|a - p\|^2 - 2\langle a - p, u - p\rangle + \|u - p\|^2
\ge \|a - p\|^2 .
$$

As $p \in W$, it is the nearest point.

**Marking guide**
- 1: the threshold exists.
- 3: the variational inequality for every $u \in W$, or complete KKT conditions.
- 1: shows, or for KKT cites, that the condition is sufficient.
"""

# %% [markdown]
r"""
**(b)** (5 marks, code) Project any vector onto $W$, to within $10^{-9}$, and leave the
argument unchanged. Sorting finds $\theta$ exactly.
"""


# %% answer="project_l1"
def project_l1(a):
    """Return the nearest point to the array a whose absolute values sum to ≤ 1."""
    ### BEGIN SOLUTION
    # The k largest entries alone ask for θ ≥ (their sum − 1)/k; the right k is tight.
    excess = np.cumsum(np.sort(np.abs(a))[::-1]) - 1
    theta = max(0.0, np.max(excess / np.arange(1, len(a) + 1)))
    return np.sign(a) * np.maximum(np.abs(a) - theta, 0)
    ### END SOLUTION


# %% check="project_l1"
# Self-check
inside = np.array(project_l1(np.array([0.2, -0.3])), dtype=float)
assert np.allclose(inside, [0.2, -0.3]), "A point of W stays where it is."
a = np.array([2.0, -2.0])
assert np.allclose(np.array(project_l1(a), dtype=float), [0.5, -0.5]), "Keep the signs."
assert np.array_equal(a, [2, -2]), "Leave the argument unchanged."

# %% test="project_l1" points=5
rng = np.random.default_rng(2)
for size, scale in itertools.product((1, 2, 7, 300), (0.001, 0.6, 20)):
    a = scale * rng.normal(size=size)
    argument = a.copy()
    p = np.array(project_l1(argument), dtype=float)
    assert np.array_equal(argument, a)
    assert np.abs(p).sum() <= 1 + 1e-6
    # A linear function is largest at a corner, so this is the variational inequality.
    assert np.abs(a - p).max() <= (a - p) @ p + 1e-5

# %% [markdown]
r"""
## 3. SGD forgets

Lemma 2.7 says that a changed example never matters more as the run goes on. With
curvature it matters less and less. Let $f(w; z) = h(w; z) + \frac\lambda2\|w\|^2$ with
$\lambda > 0$, where each $h(\cdot\,; z)$ is convex and $\beta$-smooth on $\mathbb R^d$,
bounded uniformly on $W$, and has $\|\nabla h\| \le G$ there. Use a constant step
$\eta \le 1/(\beta + \lambda)$.

**(a)** (9 marks) Prove that a step on the same example shrinks the distance between two
points by the factor $1 - \eta\lambda$ at least. Deduce that replacing example $i$ moves
the last iterate of one pass by at most $2\eta G(1 - \eta\lambda)^{n-i}$, and that

$$
\big|\mathbb E[F(w_{n+1}) - \hat F(w_{n+1})]\big| \le \frac{2G^2}{\lambda n}.
$$

Does your argument give *uniform* stability of order $1/n$ at a fixed $\eta$?
"""

# %% [markdown] written="forgetting" points=9
r"""
Put $q = 1 - \eta\lambda \ge \eta\beta$. For two points let $u$ be their difference and
$v$ the difference of the gradients of $h$. Co-coercivity gives
$\|v\|^2 \le \beta\langle u, v\rangle$, and $\langle u, v\rangle \ge 0$ by convexity.
Before projection the new difference is $qu - \eta v$, and

$$
\|qu - \eta v\|^2 \le q^2\|u\|^2 - \eta(2q - \eta\beta)\langle u, v\rangle
\le q^2\|u\|^2 .
$$

Projection does not increase it.

The two runs agree up to $w_i$. At step $i$ the regulariser's gradients are equal, so
the runs part by at most $2\eta G$. Each of the $n - i$ later steps uses the same
example in both, and multiplies the distance by at most $q$.

The regulariser does not depend on $z$, so it cancels in $F - \hat F$: the gap of $f$ is
the gap of $h$, which is $G$-Lipschitz on $W$. Apply Proposition 2.6 to $h$:

$$
|\mathbb E[F - \hat F]| \le \frac1n\sum_{i=1}^n 2\eta G^2 q^{n-i}
\le \frac{2\eta G^2}{n(1 - q)} = \frac{2G^2}{\lambda n}.
$$

No. Uniform stability takes the worst $i$, and the last example has $q^0 = 1$. For $h$
the bound is $2\eta G^2$, whatever $n$ is. Only the average over $i$ is small.

**Marking guide**
- 3: the contraction, from co-coercivity, using the condition on $\eta$.
- 2: the three phases of the coupled runs, with projection.
- 3: on-average stability and the geometric sum. Withhold 1 if $f$ is called
  $G$-Lipschitz.
- 1: the last example defeats the uniform bound.
"""

# %% [markdown]
r"""
**(b)** (4 marks, code) Measure each example's influence: the distance by which the last
iterate of one pass moves when that example alone is replaced by `fresh`. Use `bu.sgd`,
and leave `sample` unchanged. `make_problem(sample)` returns a problem, as `Mean` does.
"""


# %% answer="influences"
def influences(make_problem, sample, fresh, step):
    """Return an array with one Euclidean distance for each row of the sample."""

    ### BEGIN SOLUTION
    def last(rows):
        return bu.sgd(make_problem(rows), step, average="last").output

    original, distances = last(sample), []
    for i in range(len(sample)):
        neighbour = np.array(sample, dtype=float)
        neighbour[i] = fresh
        distances.append(np.linalg.norm(last(neighbour) - original))
    return np.array(distances)
    ### END SOLUTION


# %% check="influences"
# Self-check
sample = np.zeros((30, 1))
found = np.array(influences(Mean, sample, np.ones(1), 0.2), dtype=float)
assert not sample.any(), "Leave the sample unchanged."
assert np.shape(found) == (30,), "Return one number for each example."
assert found[-1] > 0, 'The last example moves w_{n+1}: ask for average="last".'
assert np.isclose(found[-1], 0.2), "Replace one example at a time, in a copy."
plt.semilogy(range(1, 31), found, "o")
plt.xlabel("example replaced")
plt.ylabel("distance moved by the last iterate")
plt.show()

# %% test="influences" points=4
sample = np.random.default_rng(3).uniform(-1, 1, (9, 3))
argument, fresh = sample.copy(), np.array([0.5, -0.25, 1])
found = np.array(influences(Mean, argument, fresh, 0.3), dtype=float)
assert np.array_equal(argument, sample)
weights = 0.3 * 0.7 ** np.arange(8, -1, -1)
assert np.allclose(found, weights * np.linalg.norm(sample - fresh, axis=1))

# %% [markdown]
r"""
**(c)** (6 marks, SymPy) For `Mean` in one dimension everything is exact. Let
$z \in [-1, 1]$ have mean 0 and variance $\sigma^2$, and let $0 < \eta < 1$, so that no
projection acts. Return closed forms, with no `Sum`, for $\mathbb E[F - \hat F]$ at the
last iterate $w_{n+1}$ and at the uniform average of $w_1, \dots, w_n$. The arguments
are positive symbols. *Hint:* both outputs are linear in the sample.
"""


# %% answer="expected_gaps"
def expected_gaps(eta, n, sigma):
    """Return (the last iterate's expected gap, the uniform average's)."""
    ### BEGIN SOLUTION
    # F(w) − F̂(w) is w·mean(z) plus a term of mean 0. So an output Σ a_i z_i has the
    # expected gap σ² Σ a_i / n, and the weights of w_t sum to 1 − (1 − η)^(t − 1).
    last = 1 - (1 - eta) ** n
    uniform = 1 - last / (eta * n)
    return sigma**2 * last / n, sigma**2 * uniform / n
    ### END SOLUTION


# %% check="expected_gaps"
# Self-check
eta, sigma = sp.symbols("eta sigma", positive=True)
n = sp.Symbol("n", positive=True, integer=True)
formulas = [sp.sympify(gap) for gap in expected_gaps(eta, n, sigma)]
assert not any(gap.has(sp.Sum) for gap in formulas), "Evaluate each Sum, with .doit()."
last, uniform = (value_at(gap, eta=0.3, n=1, sigma=0.5) for gap in formulas)
assert np.isclose(last, 0.3 * 0.5**2), "Try n = 1 by hand. The gap is F − F̂."
assert np.isclose(uniform, 0), "At n = 1 the uniform average is w_1 = 0."

# %% test="expected_gaps" points=6
eta, sigma = sp.symbols("eta sigma", positive=True)
n = sp.Symbol("n", positive=True, integer=True)
formulas = expected_gaps(eta, n, sigma)
for formula, average in zip(formulas, ("last", "uniform"), strict=True):
    assert not sp.sympify(formula).has(sp.Sum)
    for size, step, spread in ((3, 0.25, 0.5), (5, 0.6, 0.8)):
        samples = itertools.product((-spread, spread), repeat=size)
        runs = [bu.sgd(Mean(z), step, average=average) for z in samples]
        gaps = [(r.output[0] ** 2 + spread**2) / 2 - r.empirical_risk for r in runs]
        found = value_at(formula, eta=step, n=size, sigma=spread)
        assert np.isclose(found, np.mean(gaps))
