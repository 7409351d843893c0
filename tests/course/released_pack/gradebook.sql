BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('18cd3d99589a49b393083d0f48eeff3e','ps2',NULL,'benign-underfitting');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('8e442d8260564d308e16f2fd71b58b89','written-other_norms','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('b3e92852f55c431cbf000598254d60b5','test-uniform_constant','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('5088003cae0f401f85b7d9c6f335ed21','test-p_penalty','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('127bbad672ad4716b44b572cff17e117','written-momentum','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('5e1a89a84d1e4ebba89fdc8ae0d7e73c','test-heavy_ball','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('db3d9160e0864fdba1ff3367f1920525','written-rounding','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('c654e0cdc64c4285bf4fa9f9d58705c3','written-convexified','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('82897e641411402eb0dd260fcd55023c','test-transition','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('29c42bd170f44210be22af4b70524ee0','test-predicted_penalty','e0f419e17e544564af352f0655cc8782','GradeCell');
INSERT INTO "base_cell" VALUES('461fe3843cde406f8aee04308bfc66ff','written-other_norms','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('9a0c1728deb14a8b98c183728a0c5fb6','answer-uniform_constant','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('22dd3171fba34aa79727f1c6a7518838','answer-p_penalty','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('b45c04a788764069a861fe357123f5f0','written-momentum','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('ce9c9f9f375d4e5791eda8a787692c09','answer-heavy_ball','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('040703100c9e4edd9ea6455d68b77f7a','written-rounding','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('fd0a606778ea453eb8d9a63259a1ba31','written-convexified','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('f2b3e7e168d14a9e89ef104016d32809','answer-transition','e0f419e17e544564af352f0655cc8782','SolutionCell');
INSERT INTO "base_cell" VALUES('d5581d6e07344eb286afca3cb5a6d0c9','answer-predicted_penalty','e0f419e17e544564af352f0655cc8782','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('89cece44cd4e4b968d5e238d7089a419','628bd212e882495bb706797e04b9afac','461fe3843cde406f8aee04308bfc66ff',NULL,'Which vector attains it?');
INSERT INTO "comment" VALUES('866e9e70040d4c28a111dffcf95ca2f6','628bd212e882495bb706797e04b9afac','9a0c1728deb14a8b98c183728a0c5fb6',NULL,NULL);
INSERT INTO "comment" VALUES('ae6d2343b91e40cbb1a854363d36b8dd','628bd212e882495bb706797e04b9afac','22dd3171fba34aa79727f1c6a7518838',NULL,NULL);
INSERT INTO "comment" VALUES('8562445cd4644cdcb04e9412909a7cce','628bd212e882495bb706797e04b9afac','b45c04a788764069a861fe357123f5f0','No response.',NULL);
INSERT INTO "comment" VALUES('c2bc3c29f0ee4264a927096ac8327b18','628bd212e882495bb706797e04b9afac','ce9c9f9f375d4e5791eda8a787692c09',NULL,NULL);
INSERT INTO "comment" VALUES('ca93fec9792d49689a44f82a6703e7bd','628bd212e882495bb706797e04b9afac','040703100c9e4edd9ea6455d68b77f7a','No response.',NULL);
INSERT INTO "comment" VALUES('7f570bce95c9463e8657e1fc9639f3c5','628bd212e882495bb706797e04b9afac','fd0a606778ea453eb8d9a63259a1ba31','No response.',NULL);
INSERT INTO "comment" VALUES('f9d0788a81264ac5b1e9caec2dd0c54c','628bd212e882495bb706797e04b9afac','f2b3e7e168d14a9e89ef104016d32809',NULL,NULL);
INSERT INTO "comment" VALUES('54af453df67b4bc68e2a6ac808baf70d','628bd212e882495bb706797e04b9afac','d5581d6e07344eb286afca3cb5a6d0c9',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('benign-underfitting');
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('8036d0dd2f4c45f9b013ff0c6ee54dff','628bd212e882495bb706797e04b9afac','8e442d8260564d308e16f2fd71b58b89',NULL,5.0,NULL,0);
INSERT INTO "grade" VALUES('638acefef8bb4e1d957b338969999f22','628bd212e882495bb706797e04b9afac','b3e92852f55c431cbf000598254d60b5',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('9c4b9b9e5fc846c9908a926f0ef52690','628bd212e882495bb706797e04b9afac','5088003cae0f401f85b7d9c6f335ed21',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('810b397596c644358e7b9ce861ee8bc8','628bd212e882495bb706797e04b9afac','127bbad672ad4716b44b572cff17e117',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('57229319785b426a8f98c160e34e6ae7','628bd212e882495bb706797e04b9afac','5e1a89a84d1e4ebba89fdc8ae0d7e73c',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('4c87d9b559404f43992be4765af07588','628bd212e882495bb706797e04b9afac','db3d9160e0864fdba1ff3367f1920525',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('f3d3d13f0b6c4396a810961a3c586f0c','628bd212e882495bb706797e04b9afac','c654e0cdc64c4285bf4fa9f9d58705c3',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('e7407df83e994997b1283468118a2f44','628bd212e882495bb706797e04b9afac','82897e641411402eb0dd260fcd55023c',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('fa8083cca931496f8bdcc1c0c230b8ae','628bd212e882495bb706797e04b9afac','29c42bd170f44210be22af4b70524ee0',6.0,NULL,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('8e442d8260564d308e16f2fd71b58b89',6.0,'markdown');
INSERT INTO "grade_cells" VALUES('b3e92852f55c431cbf000598254d60b5',4.0,'code');
INSERT INTO "grade_cells" VALUES('5088003cae0f401f85b7d9c6f335ed21',4.0,'code');
INSERT INTO "grade_cells" VALUES('127bbad672ad4716b44b572cff17e117',7.0,'markdown');
INSERT INTO "grade_cells" VALUES('5e1a89a84d1e4ebba89fdc8ae0d7e73c',4.0,'code');
INSERT INTO "grade_cells" VALUES('db3d9160e0864fdba1ff3367f1920525',8.0,'markdown');
INSERT INTO "grade_cells" VALUES('c654e0cdc64c4285bf4fa9f9d58705c3',7.0,'markdown');
INSERT INTO "grade_cells" VALUES('82897e641411402eb0dd260fcd55023c',4.0,'code');
INSERT INTO "grade_cells" VALUES('29c42bd170f44210be22af4b70524ee0',6.0,'code');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('e0f419e17e544564af352f0655cc8782','ps2','18cd3d99589a49b393083d0f48eeff3e','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('461fe3843cde406f8aee04308bfc66ff');
INSERT INTO "solution_cells" VALUES('9a0c1728deb14a8b98c183728a0c5fb6');
INSERT INTO "solution_cells" VALUES('22dd3171fba34aa79727f1c6a7518838');
INSERT INTO "solution_cells" VALUES('b45c04a788764069a861fe357123f5f0');
INSERT INTO "solution_cells" VALUES('ce9c9f9f375d4e5791eda8a787692c09');
INSERT INTO "solution_cells" VALUES('040703100c9e4edd9ea6455d68b77f7a');
INSERT INTO "solution_cells" VALUES('fd0a606778ea453eb8d9a63259a1ba31');
INSERT INTO "solution_cells" VALUES('f2b3e7e168d14a9e89ef104016d32809');
INSERT INTO "solution_cells" VALUES('d5581d6e07344eb286afca3cb5a6d0c9');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('69d0d4839c254608b835950e0a21dbeb','given-0','markdown',1,'# Problem set 2: building and breaking the counterexample

For chapters 3 to 6. There are 50 marks, of which 22 are for code and SymPy.

Unless we say otherwise, the loss and the population are those of Definition 3.1, with
$n \ge 4$ and $d \ge n^{4n}$. $E$ is the good event, for the picks of the method at
hand, and $P(w)$ is the mean of the penalty over the sample. Experiments use a
*designed* sample, the bare triangle, so that $d = n$ is enough.','f2263e63ec03d8799d020532714f1464','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('0900b7dcbd1a4931974384b0b8599536','given-1','markdown',1,'**How to work.** Replace each `YOUR CODE HERE`, with the `raise` below it, and each
`YOUR ANSWER HERE`. You may quote any result of the book. A SymPy question wants exact
expressions, not decimals. A *self-check* catches common slips and carries no marks:
hidden tests, on other inputs, give each function all of its marks or none, whatever
your other answers. Add cells if you like, but do not copy or delete ours, or rename the
file. Before handing in, restart the kernel and run every cell; none may take over 30
seconds.

**To install,** run `pip install jupyterlab` and `pip install` the `.whl` file that came
with this notebook, under Python 3.11 or later.','7951950bb23fa01a4bce1d05dead6e1e','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('ce45d3339dc34b45b67ae3802a8b2091','given-2','code',1,'import matplotlib.pyplot as plt
import numpy as np
import sympy as sp

import benign_underfitting as bu


def triangle(n):
    """The sample in which example s has a one in column t exactly when s < t."""
    return np.triu(np.ones((n, n), dtype=int), k=1)


def designed(n, lam=0.0):
    """Theorem 1''s loss on that sample, with tiny flags. A point is (x, y)."""
    return bu.literal.Underfitting(n, n, sample=triangle(n), eps=1e-9, lam=lam)','a4c941fbadf177cfe1429fef16cb292b','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('b2a62a9373a14aec8b2b0f5e13d4f97e','given-3','markdown',1,'## 1. Why the Euclidean norm?

Replace the penalty by $\|z \odot x\|_p$, where $\|v\|_p = (\sum_i |v(i)|^p)^{1/p}$ and
$1 \le p < \infty$. SGD still takes the subgradient 0 where $z \odot x = 0$.

**(a)** (6 marks) Find the best Lipschitz constant of the new penalty, in the Euclidean
norm, over all $z$. For $\eta = 1/\sqrt{3n}$, find $P(w_{n+1})$ on $E$, and its order of
growth in $n$. Conclude that only $p = 2$ gives both a Lipschitz constant that is free
of $d$ and a penalty that does not vanish.','8dc8d0c0dfac58e2440cac22cd18b232','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('f712eb090cbf4b299a0a3791eb6c44c8','written-other_norms','markdown',0,'YOUR ANSWER HERE','6c2868feb85774937c6fd2e204515ae3','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('954f88276d9b49aa83ce15993703859f','given-5','markdown',1,'**(b)** (4 marks, SymPy) On $E$ and with no projection, find the limit of
$P(\hat w)/(\eta n^{1/p})$ for the *uniform average*, as $n \to \infty$. `p` is a
positive symbol. *Hint:* two Riemann sums, one inside the other.','35132933f60e320507f8aea08b680531','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('2ba81cc2929b4de0b7100cb6566813b8','answer-uniform_constant','code',0,'def uniform_constant(p):
    """Return the limit, as an expression in p."""
    # YOUR CODE HERE
    raise NotImplementedError()','aa01ae28d4aa313b6eadcc27a7bf2630','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('638a5e96cf084789812e41b73bd0089f','check-uniform_constant','code',1,'# Self-check
p = sp.Symbol("p", positive=True)
value = float(uniform_constant(p).subs(p, 2))
assert np.isclose(value, 2 / (5 * 3**0.5)), f"p = 2 is Proposition 4.5, not {value}."','48062f9b0c2279b4369530f8523046b8','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('04da5a9587ae44eabb10d5ce46e7f894','test-uniform_constant','code',1,'# Hidden tests for `uniform_constant` run here. Leave this cell in place.
### BEGIN HIDDEN TESTS
def _hidden_test():
    p = sp.Symbol("p", positive=True)
    formula = uniform_constant(p)
    sizes = np.arange(200_000) / 200_000
    for power in (1, 3, 7):
        riemann_sum = np.mean((np.cumsum(sizes**power) / len(sizes)) ** (1 / power))
        assert np.isclose(float(formula.subs(p, power)), riemann_sum, rtol=1e-4)


import warnings

with warnings.catch_warnings(action="ignore"):
    _hidden_test()
### END HIDDEN TESTS','bc0b42a4d88a8ea3de3bbb8210324997','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('fb0357d3b6ea4825be12ca489fc88d39','given-9','markdown',1,'**(c)** (4 marks, code) Return the new penalty and a subgradient in $x$. It must work
for $p = 1$, at the kink, and for $p = 200$ with entries near $10^{-3}$, whose 200th
powers are too small for a float.','aa23b266014df49a46e286ea4c755fc5','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('15ef7165672b4a3f871262c9114104db','answer-p_penalty','code',0,'def p_penalty(x, z, p):
    """Return (‖z ⊙ x‖_p, a subgradient in x), with the subgradient 0 at the kink."""
    # YOUR CODE HERE
    raise NotImplementedError()','5403c7a9c8ca35fec9e8c4d7cb349ab9','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('744a054d2d08473489a758eea307aca1','check-p_penalty','code',1,'# Self-check
value, g = p_penalty(np.array([3.0, -4.0, 9.0]), np.array([1, 1, 0]), 2)
assert np.isclose(value, 5), "Mask x by z before taking the norm."
assert np.allclose(g, [0.6, -0.8, 0]), f"For p = 2 expect a unit vector, not {g}."
value, g = p_penalty(np.array([0.0, 1.0]), np.array([1, 0]), 3)
assert np.array_equal(g, [0, 0]), "At the kink return 0, and do not divide by it."','a9a9131ba779f2ffa69d11d038a2dff5','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('11c943aa23294339a14a7249f52686bc','test-p_penalty','code',1,'# Hidden tests for `p_penalty` run here. Leave this cell in place.
### BEGIN HIDDEN TESTS
def _hidden_test():
    x, z = np.array([1.0, -1.02, 0, 5, 0.99, -0.3]), np.array([1, 1, 1, 0, 1, 1])
    for p in (1, 1.5, 3, 200):
        value, g = p_penalty(1e-3 * x, z, p)
        assert np.isclose(value, 1e-3 * np.linalg.norm(z * x, p))
        # These three conditions describe the subgradients of a masked norm.
        assert np.isclose(g @ x, 1e3 * value)
        assert np.linalg.norm(g, np.inf if p == 1 else p / (p - 1)) <= 1 + 1e-9
        assert g[3] == 0
    assert np.array_equal(p_penalty(x * (1 - z), z, 1.5)[1], np.zeros(6))


import warnings

with warnings.catch_warnings(action="ignore"):
    _hidden_test()
### END HIDDEN TESTS','be983215956a0b715a474b79a30aff89','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('06d55fd4d6a642009801f09348c953bd','given-13','markdown',1,'## 2. Does momentum help?

The *heavy ball* method, with $0 \le \mu < 1$ and $v_0 = 0$, steps by

$$
v_t = \mu v_{t-1} + g_t, \qquad w_{t+1} = \Pi_W(w_t - \eta v_t).
$$

**(a)** (7 marks) Prove that on $E$ its picks form the triangle of Lemma 3.5, for every
$\eta > 0$, and that $\mathbb P(E) \ge 4/5$ still. For
$\eta \le (1 - \mu)/(2\sqrt n)$, find $x_{n+1}(i_t)$, and show that on $E$ the last
iterate''s penalty $P$ is at least that of plain SGD with the same step.','d4528372cb896068a38c3b0a31b3c89d','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('a9a4c75f2274479786f834b9a4da5fe9','written-momentum','markdown',0,'YOUR ANSWER HERE','5a419f9bc7c31bfca86d57aa9c4b2ca1','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('6eb953383ca5471089380906a9a2f9fe','given-15','markdown',1,'**(b)** (4 marks, code) Implement one pass of the method, for any `bu.Problem`.','09be48b6329ac883d3d51d5dec6c6070','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('d8ab4acd5dc8439d9f555d26f9f72038','answer-heavy_ball','code',0,'def heavy_ball(problem, step, momentum):
    """Return the last iterate, w_{n+1}."""
    # YOUR CODE HERE
    raise NotImplementedError()','931e79eeb51418ea40beaee42297d8ad','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('ec400f13a5e4482da86028c75dc9764a','check-heavy_ball','code',1,'# Self-check
problem = designed(40)
plain = bu.sgd(problem, 0.5, average="last").output
assert np.allclose(heavy_ball(problem, 0.5, 0), plain), "μ = 0 is projected SGD."
for momentum in (0, 0.5, 0.8):
    plt.plot(range(1, 41), -heavy_ball(problem, 0.01, momentum)[:40], label=momentum)
plt.xlabel("step of the pick")
plt.ylabel("size of the pick in the last iterate")
plt.legend(title="momentum")
plt.show()','9cd59d5aa3131752c4fafd07518a6ef2','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('eb9d84502975446a88380ae4b02e1905','test-heavy_ball','code',1,'# Hidden tests for `heavy_ball` run here. Leave this cell in place.
### BEGIN HIDDEN TESTS
def _hidden_test():
    x = heavy_ball(designed(12), 0.02, 0.7)[:12]
    assert np.allclose(x, -0.02 * (1 - 0.7 ** np.arange(12, 0, -1)) / 0.3)
    # With a step of 1, both steps are projected, and the velocity must not be.
    sizes = np.array([2**-0.5 + 0.5, 1])
    x = heavy_ball(designed(2), 1.0, 0.5)[:2]
    assert np.allclose(x, -sizes / np.sqrt(2 * sizes @ sizes))


import warnings

with warnings.catch_warnings(action="ignore"):
    _hidden_test()
### END HIDDEN TESTS','28b7088c8df1edbf1d976a90c6f8951b','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('059e2bef8ec74ba58a4b055c36163dd9','given-19','markdown',1,'## 3. Breaking it by rounding

The flags are tiny, so try to erase them. After each step, and before projecting, round
every coordinate to a nearest multiple of $\eta$. Let $\eta \le 1/\sqrt{2n}$.

(8 marks) Prove that on *every* sample the picks are $i_t = t$. Deduce that any average
$\hat w$ of the iterates has $\mathbb E|\hat F(\hat w)| \le 2\eta n\delta$ and
$|F(\hat w)| \le 2\eta n\delta$, so that the underfitting is gone. Then show that this
is no cure: give a convex 1-Lipschitz problem on which the method learns nothing.','2d91cb85f901072bd7fb0c2dcc049d41','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('776a7ded8d16488aa61b1b77b7dd49b0','written-rounding','markdown',0,'YOUR ANSWER HERE','6e8769eeca8fadacc94d9ac4bd1af37d','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('baa4533510fe45d7b864ff69d6169d76','given-21','markdown',1,'## 4. Between non-convex and convex

Add $\mu\|x\|^2$, with $\mu > 0$, to the non-convex loss of Definition 5.3.

**(a)** (7 marks) Prove that the loss is convex for every $z$ exactly when $\mu \ge 1$.
Now let $\eta \le 1/\sqrt{2n}$ and $\eta\mu < 1/2$, and work on chapter 5''s good event
in the limit $d \to \infty$. You may take for granted that the picks still form the
triangle. Find the gap of the last iterate, and bound it by $\eta/(2\mu)$. Is convexity
needed for the overfitting to vanish?','9d721b1f8d9dcffd64a6532c84b87d94','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('d447f39bdf6641a996522677862b1efa','written-convexified','markdown',0,'YOUR ANSWER HERE','71d6a512b56400e703a81285ed180a40','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('8cf97a5a872b462bb3c905c4f1abcc03','given-23','markdown',1,'**(b)** (4 marks, SymPy) Look closely at the transition. Put $\mu = a/(\eta n)$, and
find the limit of that gap divided by $\eta^2 n$, as $n \to \infty$ with $a > 0$ fixed.','949644e9a8f848e60771637edab47aa7','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('c1ff9c5c7d4e4b4186d23cb7a3dde434','answer-transition','code',0,'def transition(a):
    """Return the limit, as an expression in the positive symbol a."""
    # YOUR CODE HERE
    raise NotImplementedError()','ea010e31c748155776950d544618f7d7','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('e5bb0e46df9e48219c6e2894da6f1559','check-transition','code',1,'# Self-check
a = sp.Symbol("a", positive=True)
curve = transition(a)
assert sp.limit(curve, a, 0) == sp.S.Half, "As a → 0 you must recover Proposition 5.8."
assert sp.limit(curve, a, sp.oo) == 0, "A strong regulariser must close the gap."','5af8a9a8de68234c32bc5bc70ac8569c','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('ff20c60bf7ea4721a668719ba53417f1','test-transition','code',1,'# Hidden tests for `transition` run here. Leave this cell in place.
### BEGIN HIDDEN TESTS
def _hidden_test():
    a = sp.Symbol("a", positive=True)
    formula, size = transition(a), 200_000
    t = np.arange(1, size + 1)
    for value in (0.1, 1, 5):
        gap = np.sum((t - 1) * (1 - 2 * value / size) ** (2 * (size - t))) / size**2
        assert np.isclose(float(formula.subs(a, value)), gap, rtol=1e-3)


import warnings

with warnings.catch_warnings(action="ignore"):
    _hidden_test()
### END HIDDEN TESTS','9daf6386e2a5519271f7466875efebf0','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('51d8f8fe1e5a425b969bbdbc899b841b','given-27','markdown',1,'## 5. Any schedule, with strong convexity

Chapter 6 adds $\frac\lambda2\|w\|^2$ to Theorem 1''s loss and uses
$\eta_t = 1/(\lambda t)$. Might another schedule escape Theorem 3?

(6 marks, code) Predict the last iterate''s $P$ on $E$, in the limit $d \to \infty$, for
any positive steps with $\lambda\eta_t < 1$ after the first. Allow for projection. Do
not run SGD: find a recursion for the sizes of the picks. The self-check then tries the
schedules $\eta_t = c/(\lambda(t + c - 1))$, of which $c = 1$ is the book''s.','8d5071320a1cb6225f4980c8c1b185db','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('15efddd724d947f7a5a1e6d7fda7f53e','answer-predicted_penalty','code',0,'def predicted_penalty(steps, lam):
    """Return P(w_{n+1}), where n = len(steps)."""
    # YOUR CODE HERE
    raise NotImplementedError()','294f1dbfd7f86118839e4cff343d90d5','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('f57f6e60e9094a14a8b9988b19951eca','check-predicted_penalty','code',1,'# Self-check
found = predicted_penalty(np.array([0.1, 0.2]), 0.0)
assert np.isclose(found, 0.1), "Example 1 pays for pick 2, and example 2 for nothing."
found = predicted_penalty(np.array([0.1, 0.1, 0.1]), 2.0)
assert np.isclose(found, (0.1 + np.hypot(0.1, 0.08)) / 3), "Only older picks decay."
for c in (1, 2, 4):
    found = predicted_penalty(c / (np.arange(900) + c), 1.0)
    print(f"c = {c}: P·λ√n = {30 * found:.2f}")','f09de681cbdea5c32dcda53a55362357','e0f419e17e544564af352f0655cc8782');
INSERT INTO "source_cell" VALUES('912d00e4484d4e749350f48f61f0a9cc','test-predicted_penalty','code',1,'# Hidden tests for `predicted_penalty` run here. Leave this cell in place.
### BEGIN HIDDEN TESTS
def _hidden_test():
    t = np.arange(1, 26)
    for lam, steps in ((1.5, 2 / (1.5 * (t + 1))), (0.2, 5 / t), (0.5, np.full(25, 0.6))):
        x = bu.sgd(designed(25, lam), steps, average="last").output[:25]
        measured = np.linalg.norm(triangle(25) * x, axis=1).mean()
        assert np.isclose(predicted_penalty(steps, lam), measured)


import warnings

with warnings.catch_warnings(action="ignore"):
    _hidden_test()
### END HIDDEN TESTS','65745e599e390288f5dfe664f71de344','e0f419e17e544564af352f0655cc8782');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ada',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('7c88fa3d4afa4983817da4666ae960f3','18cd3d99589a49b393083d0f48eeff3e','ada',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('628bd212e882495bb706797e04b9afac','7c88fa3d4afa4983817da4666ae960f3','e0f419e17e544564af352f0655cc8782',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
