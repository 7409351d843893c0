"""Small ordinary problems."""

import numpy as np

Z = np.array([[1.0, 2.0], [3.0, -1.0], [0.0, 1.0], [-2.0, 0.5], [1.5, 4.0], [0.3, 0.7]])


class Mean:
    """f(w; z) = ‖w − z‖²/2. Keywords replace its members."""

    n, dimension = 3, 2

    def __init__(self, **members):
        vars(self).update(members)

    def loss(self, w, i):
        return (w - Z[i]) @ (w - Z[i]) / 2

    def subgradient(self, w, i):
        return w - Z[i]

    def project(self, w):
        return w

    def population_risk(self, w):
        return w @ w


class Hinge:
    n, dimension = 60, 5

    def __init__(self):
        rng = np.random.default_rng(0)
        self.features = rng.normal(size=(self.n, self.dimension))
        self.labels = np.sign(self.features[:, 0] + rng.normal(size=self.n) / 2)

    def loss(self, w, i):
        return max(0.0, 1 - self.labels[i] * self.features[i] @ w)

    def subgradient(self, w, i):
        return -self.labels[i] * self.features[i] * (self.loss(w, i) > 0)

    def project(self, w):
        return w


class Slide:
    """f(w; i) = −(i + 1) w on the interval [−10, 10]."""

    n, dimension = 3, 1

    def loss(self, w, i):
        return -(i + 1) * w[0]

    def subgradient(self, w, i):
        return np.array([-(i + 1.0)])

    def project(self, w):
        return np.clip(w, -10, 10)
