"""The claims, in the order of the chapters. Nothing here says which are true."""

import sympy as sp
from sympy import Rational, S, sqrt

from ._derivation import Entry
from ._methods import Identity, Inequality, Limit, Minimiser, NearMinimiser
from ._symbols import ANY_EPOCHS, FEW_EPOCHS, MANY_EPOCHS, D, G, K, eta, lam, n, t, v


def _sum(*terms: sp.Expr) -> sp.Expr:
    """A sum that is displayed in the order written."""
    return sp.Add(*terms, evaluate=False)


def _over_steps(term: sp.Expr) -> sp.Expr:
    return sp.Sum(term, (t, 1, n))


def _weighted(regret: sp.Expr) -> list[sp.Expr]:
    return [2 / n * term for term in regret.args]


def _power(of_n: int, of_k: int) -> sp.Expr:
    """n and K to these numbers of quarters."""
    return n ** Rational(of_n, 4) * K ** Rational(of_k, 4)


RATE = G * D / sqrt(n)
STEP = (eta, D / (G * sqrt(n)))
CLASSICAL = _sum(D**2 / (2 * eta * n), eta * G**2 / 2)
REGRET = _sum(D**2 / (2 * eta), n * eta * G**2 / 2)
PRINTED_REGRET = _sum(D**2 / (2 * eta), eta * G**2 / 2)
REGULARISED = _sum(lam * D**2 / 2, 4 * G**2 / (lam * n))
WEIGHT = (lam, 2 * G / (D * sqrt(n)))
RIEMANN = "that the sum of square roots tends to this integral. It is a Riemann sum."

SLOW, NOISE = D**2 / (2 * eta * n * K), eta * G**2 / 2
MULTI = _sum(2 * eta * G**2 * sqrt(n), SLOW, NOISE)
SINGLE = _sum(2 * eta * G**2 * sqrt(n * K), 4 * eta * G**2 * K, SLOW, NOISE)
ANY_ORDER = _sum(eta * G**2 * _sum(n, -1), SLOW, NOISE)
MULTI_STEP, MULTI_RATE = (eta, D / (G * _power(3, 2))), G * D / _power(1, 2)
SINGLE_STEP, SINGLE_RATE = (eta, D / (2 * G * _power(3, 3))), G * D / _power(1, 1)
RESHUFFLED = _sum(SLOW, 13 * NOISE, 3 * eta * G**2 * sqrt(n / K))

CATALOGUE = {
    "classical-step": Entry(
        "The population error of one pass is at most",
        Minimiser(CLASSICAL, S(1), RATE, STEP),
        r"It is tempting to give each of the $n$ steps the length $D/n$, so that "
        "together they just cross the domain.",
        {"at": (eta, D / (G * n))},
        lesson=r"That step is too short: the first term of $B$ stays at $GD/2$, "
        "however large $n$ is. The best step makes the two terms equal.",
    ),
    "last-iterate-limit": Entry(
        r"The last iterate's $\hat F/(\eta\sqrt n)$ tends to",
        Identity(sp.Integral(sqrt(v), (v, 0, 1)), Rational(2, 3)),
        r"A quick estimate gives every example the loss $\eta\sqrt n$, as if it had a "
        "one in all $n$ picked columns.",
        {"target": S(1)},
        by_hand=RIEMANN,
        lesson="An example has ones only in the columns picked after it arrives. So "
        "the quick estimate has the right order, but too large a constant.",
    ),
    "uniform-average-limit": Entry(
        r"The uniform average's $\hat F/(\eta\sqrt n)$ tends to",
        Identity(sp.Integral(sqrt(v**3 / 3), (v, 0, 1)), 2 / (5 * sqrt(3))),
        "The average keeps about half of a typical pick, so one may guess that it "
        "halves the last iterate's $2/3$.",
        {"target": Rational(1, 3)},
        by_hand=RIEMANN,
        lesson="Averaging does better than that. It shrinks the late picks most, and "
        "those are the columns in which most examples have a one.",
    ),
    "lemma-1-minimiser": Entry(
        "The ERM's advantage is at most",
        Minimiser(_sum(lam * D**2 / 2, 2 * G**2 / (lam * n)), S(2), RATE, WEIGHT),
        r"The $\lambda$ printed in the paper.",
        {"at": (lam, 2 * G * D / sqrt(n))},
    ),
    "lemma-1-lambda": Entry(
        "With the paper's stability bound, the ERM's advantage is at most",
        Inequality(REGULARISED, S(4), RATE, WEIGHT),
        r"The paper prints $\lambda$ with $D$ in the numerator.",
        {"at": (lam, 2 * G * D / sqrt(n))},
        lesson=r"The two choices agree at $D = 1$, which hides the misprint. Units "
        r"reveal it: $\lambda D^2$ is a loss, like $GD$, so $\lambda$ must scale as "
        "$G/D$.",
    ),
    "lemma-1-factor": Entry(
        r"Lemma 1's $\lambda$ nearly minimises",
        NearMinimiser(REGULARISED, 3 / (2 * sqrt(2)), at=WEIGHT),
        "Call it the exact minimiser.",
        {"target": S(1)},
    ),
    "corollary-1-constant": Entry(
        "The classical rate and Lemma 1, with its constant 2, bound the gap by",
        Inequality(_sum(*CLASSICAL.args, 2 * RATE), S(3), RATE, STEP),
        "Forget the population error.",
        {"target": S(2)},
    ),
    "nonconvex-last-limit": Entry(
        r"The last iterate's gap, over $\eta^2 n$, is",
        Limit(_over_steps(_sum(t, -1) / n**2), Rational(1, 2)),
        "Give all $n$ examples a $-1$ in every picked column.",
        {"target": S(1)},
    ),
    "nonconvex-uniform-limit": Entry(
        r"The uniform average's gap, over $\eta^2 n$, is",
        Limit(_over_steps(_sum(t, -1) * _sum(n, -t) ** 2 / n**4), Rational(1, 12)),
        "Guess that averaging halves every coordinate.",
        {"target": Rational(1, 8)},
    ),
    "strongly-convex-limit": Entry(
        r"For fixed $\lambda$, the last iterate's $-\text{gap} \cdot \lambda\sqrt n$ "
        "tends to",
        Identity(sp.Integral(sqrt(v), (v, 0, 1)), Rational(2, 3)),
        "Give every example a one in all $n$ picked columns.",
        {"target": S(1)},
        by_hand="that projection stops mattering, and that the sum of square roots "
        "then tends to this integral.",
    ),
    "fresh-chances": Entry(
        "The lower bounds on the chance of a fresh draw add up to",
        Identity(
            _over_steps(_sum(1, sp.Mul(-1, t - 1, 1 / n, evaluate=False))), (n + 1) / 2
        ),
        "Count the current draw as already seen.",
        {"expression": _over_steps(_sum(1, -t / n))},
    ),
    "linear-weights": Entry(
        "The weights of the linear average add up to",
        Identity(_over_steps(2 / (n * _sum(n, 1)) * _sum(n, -t, 1)), S(1)),
        "Off by one.",
        {"expression": _over_steps(2 / (n * _sum(n, 1)) * _sum(n, -t))},
    ),
    "theorem-4-step": Entry(
        "The regret of $n$ steps is at most",
        Minimiser(REGRET, S(1), G * D * sqrt(n), STEP),
        "The regret as printed in the paper, without its factor $n$.",
        {"expression": PRINTED_REGRET},
    ),
    "theorem-4-constant": Entry(
        "The regret, weighted by $2/n$, and the term for repeats add up to",
        Identity(_sum(*_weighted(REGRET), 8 * RATE), S(10), RATE, STEP),
        "The paper prints the regret without the factor $n$ in its second term.",
        {"expression": _sum(*_weighted(PRINTED_REGRET), 8 * RATE)},
        by_hand=r"that repeats add at most $8GD/\sqrt n$. Bound each $\sqrt t$ by "
        r"$\sqrt n$.",
        lesson=r"Each of the $n$ steps adds $\eta G^2/2$ to the regret bound. Only "
        "with that factor do the terms add up to the paper's 10, so the misprint is "
        "in one line and not in the theorem.",
    ),
    "corollary-2-constant": Entry(
        "The optimisation error is at most $2/n$ times the regret, or",
        Inequality(_sum(*_weighted(REGRET)), S(2), RATE, STEP),
        "Keep the uniform average's constant.",
        {"target": S(1)},
    ),
    "multi-shuffle-step": Entry(
        "The error of multi-shuffle SGD is at most",
        Inequality(MULTI, S(3), MULTI_RATE, MULTI_STEP, ANY_EPOCHS),
        "Forget the last term.",
        {"target": Rational(5, 2)},
    ),
    "single-shuffle-step": Entry(
        "The error of single-shuffle SGD is at most",
        Inequality(SINGLE, Rational(17, 4), SINGLE_RATE, SINGLE_STEP, FEW_EPOCHS),
        r"The paper states this rate for $K \ge n$, so one may try the same bound "
        "there.",
        {"where": MANY_EPOCHS},
        lesson=r"The term $4\eta G^2 K$ outgrows the others once $K$ passes $n$. That "
        "is why many epochs need a second argument, the bound for any order.",
    ),
    "any-order-step": Entry(
        "For any permutations, the error is at most",
        Inequality(ANY_ORDER, Rational(3, 2), SINGLE_RATE, SINGLE_STEP, MANY_EPOCHS),
        "Use this bound for few epochs.",
        {"where": FEW_EPOCHS},
    ),
    "theorem-6-constant": Entry(
        "Theorem 6(ii), as printed, follows from the bound for any permutations,",
        Inequality(ANY_ORDER, S(10), SINGLE_RATE, SINGLE_STEP, MANY_EPOCHS),
        "Claim the rate of multi-shuffle.",
        {"unit": MULTI_RATE},
    ),
    "multi-shuffle-factor": Entry(
        "The step size of Theorem 6(i) nearly minimises",
        NearMinimiser(MULTI, 3 / sqrt(5), at=MULTI_STEP, where=ANY_EPOCHS),
        "The run has $nK$ steps, so it is natural to take the classical step size for "
        "that many.",
        {"at": (eta, D / (G * sqrt(n * K)))},
        lesson=r"The classical step ignores the first term of $B$, which bounds the "
        r"bias of shuffling. That term calls for a step smaller by a factor $n^{1/4}$.",
    ),
    "single-shuffle-factor": Entry(
        "The step size of Theorem 6(ii) nearly minimises",
        NearMinimiser(SINGLE, Rational(6, 5), at=SINGLE_STEP, where=FEW_EPOCHS),
        "The step size of multi-shuffle.",
        {"at": MULTI_STEP},
    ),
    "any-order-minimiser": Entry(
        "For any permutations, the error is at most",
        Minimiser(
            ANY_ORDER,
            S(1),
            G * D * sqrt(2 * n - 1) / sqrt(n * K),
            (eta, D / (G * sqrt(n * K) * sqrt(2 * n - 1))),
            ANY_EPOCHS,
        ),
        "The step size of Theorem 6(ii).",
        {"at": SINGLE_STEP},
    ),
    "multi-shuffle-exponents": Entry(
        "The two leading terms of the multi-shuffle bound are",
        Minimiser(
            _sum(MULTI.args[0], SLOW),
            S(2),
            MULTI_RATE,
            (eta, MULTI_STEP[1] / 2),
            ANY_EPOCHS,
        ),
        "The rate of with-replacement SGD.",
        {"unit": G * D / sqrt(n * K)},
    ),
    "single-shuffle-exponents": Entry(
        "The two leading terms of the single-shuffle bound are",
        Minimiser(
            _sum(SINGLE.args[0], SLOW), S(2), SINGLE_RATE, SINGLE_STEP, ANY_EPOCHS
        ),
        "The rate of multi-shuffle.",
        {"unit": MULTI_RATE},
    ),
    "theorem-5-exponents": Entry(
        "At $J = K$, and up to constants, the penalty and the slow term add up to",
        Minimiser(
            _sum(eta * sqrt(n / K), 1 / (eta * n * K)),
            S(2),
            1 / _power(1, 3),
            (eta, 1 / _power(3, 1)),
            ANY_EPOCHS,
        ),
        "The exponents of the multi-shuffle upper bound.",
        {"unit": 1 / _power(1, 2)},
    ),
    "shared-exponents": Entry(
        "When averaging does not shrink the penalty, the two terms add up to",
        Minimiser(
            _sum(eta * sqrt(n), 1 / (eta * n * K)),
            S(2),
            1 / _power(1, 2),
            (eta, 1 / _power(3, 2)),
            ANY_EPOCHS,
        ),
        "The exponents of the single-shuffle upper bound.",
        {"unit": 1 / _power(1, 1)},
    ),
    "reshuffling-few-epochs": Entry(
        "The error of multi-shuffle SGD is at most",
        Inequality(
            RESHUFFLED,
            Rational(35, 8),
            G * D / _power(1, 3),
            (eta, D / (4 * G * _power(3, 1))),
            FEW_EPOCHS,
        ),
        "This rate falls like $K^{-3/4}$, so with many epochs it seems to beat the "
        r"$1/\sqrt{nK}$ of sampling with replacement.",
        {"where": MANY_EPOCHS},
        lesson="The step was tuned without the middle term of $B$, which is the "
        "largest once $K$ is well above $n$. A rate holds only while the terms that "
        "its tuning ignored stay small.",
    ),
    "reshuffling-many-epochs": Entry(
        "The error of multi-shuffle SGD is at most",
        Inequality(
            RESHUFFLED,
            Rational(35, 8),
            G * D / _power(2, 2),
            (eta, D / (4 * G * _power(2, 2))),
            MANY_EPOCHS,
        ),
        "Claim the rate of sampling for few epochs.",
        {"where": FEW_EPOCHS},
    ),
    "carousel-few-epochs": Entry(
        "With $m = nK$ rows, the carousel and the slow term add up to",
        Minimiser(
            _sum(eta * sqrt(n * K), 1 / (eta * n * K)),
            S(2),
            1 / _power(1, 1),
            (eta, 1 / _power(3, 3)),
            ANY_EPOCHS,
        ),
        "The exponents of the shared losses.",
        {"unit": 1 / _power(1, 2)},
    ),
    "carousel-many-epochs": Entry(
        "With $m = n^2$ rows, the carousel and the slow term add up to",
        Minimiser(
            _sum(eta * n, 1 / (eta * n * K)),
            S(2),
            1 / _power(0, 2),
            (eta, 1 / _power(4, 2)),
            ANY_EPOCHS,
        ),
        "The exponents of Theorem 6(ii).",
        {"unit": 1 / _power(1, 1)},
    ),
    "checksum-last-limit": Entry(
        r"For even $n$, the last iterate's $\hat F/(\eta\sqrt n)$ is about",
        Limit(sp.Sum(1 / (4 * n), (t, n / 2 + 1, n)), Rational(1, 8)),
        "Penalise all $n$ examples, and not only those on the list.",
        {"target": Rational(1, 4)},
    ),
    "checksum-uniform-limit": Entry(
        r"For even $n$, the uniform average's $\hat F/(\eta\sqrt n)$ is about",
        Limit(sp.Sum(_sum(n, -t) / (4 * n**2), (t, n / 2 + 1, n)), Rational(1, 32)),
        "Guess that averaging halves the last iterate's risk.",
        {"target": Rational(1, 16)},
    ),
    "dimension-bound-limit": Entry(
        r"At $d = n$, the bound in units of $GD \ln\ln n/\ln n$ is",
        Limit(
            _sum(2, 2 + 4 * sp.log(1 + 4 * sp.log(n)), 3 * sp.log(n) / sqrt(n))
            / sp.log(sp.log(n)),
            S(4),
        ),
        r"Take $\ln(1/\xi)$ for $\ln n$, when it is half of that.",
        {"target": S(2)},
    ),
}
