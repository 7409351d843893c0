PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
NOTEBOOKS ?= $(wildcard book/*.ipynb)
# Where Python may not write bytecode, as in many containers, each kernel would otherwise
# compile SymPy and Matplotlib again.
# rfc3987-syntax checks a format that nothing here uses, and adds a second to every
# start of Jupyter, nbgrader or the build.
INSTALL := echo rfc3987-syntax | "$(BIN)/uv" pip install --quiet --compile-bytecode --excludes - --python .venv
EXPORT := uv export --quiet --no-hashes --no-annotate --no-header --no-emit-project

.PHONY: serve course problem-sets slides handouts book pdf lint check test test-wheel lab notebooks refresh bench pins

# --all: Sphinx would otherwise keep a page whose source is unchanged, though the
# package that it runs has changed. With CHAPTER=4, only that page and edited ones run.
book: .venv/book-installed
	"$(BIN)/jupyter-book" build . $(if $(CHAPTER),,--all) -W -n --keep-going

# Python runs in the pages only over http. PORT=8001 picks another port.
serve: | _build/html/index.html
	"$(BIN)/python" book/_tools/serve.py $(PORT)

_build/html/index.html:
	$(MAKE) book

pdf: .venv/book-installed
	"$(BIN)/python" book/_tools/pdf.py check
	"$(BIN)/jupyter-book" build . --builder latex --all -W -n --keep-going
	"$(BIN)/python" book/_tools/pdf.py typeset _build/latex/book.tex _build/benign-underfitting.pdf

# nice: with --jobs, as in .ci/run, this takes only the time that the book leaves idle.
lint: .venv/test-installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	nice "$(BIN)/mypy"

# For use while working: no book, no course and no browser.
check: lint
	OPENBLAS_NUM_THREADS=1 "$(BIN)/pytest" --quiet --numprocesses auto -m "not (wheel or browser)" \
	  src tests --ignore tests/book --ignore tests/course

# tests/conftest.py makes the groups. In their own order the long ones come first, so
# no core waits for one at the end.
test: .venv/test-installed
	$(MAKE) lint slides CHAPTER=
	OPENBLAS_NUM_THREADS=1 "$(BIN)/pytest" --numprocesses auto --maxprocesses 4 \
	  --dist loadgroup --no-loadscope-reorder

# Apart from `test`, because it downloads the newest release of every dependency.
test-wheel: .venv/test-installed
	OPENBLAS_NUM_THREADS=1 nice "$(BIN)/pytest" -m wheel tests/test_wheel.py tests/scenes/test_colab.py

course: problem-sets handouts

# SETS=FOLDER builds your own sets, and PACK=DIRECTORY says where.
SETS ?= course/problem_sets
PACK ?= _build/course/problem-sets
problem-sets: .venv/test-installed
	"$(BIN)/python" course/build_problem_sets.py "$(PACK)" --sets "$(SETS)"
	"$(BIN)/uv" build --quiet --wheel --out-dir "$(patsubst ~/%,$(HOME)/%,$(PACK))/release"

# The figures are the built book's. -E: Sphinx cannot tell that they have changed.
slides: book .venv/test-installed
	rm -rf _build/course/slides
	"$(BIN)/sphinx-build" -b revealjs -E -W --keep-going -d _build/slide-doctrees course/slides _build/course/slides

handouts: slides
	"$(BIN)/python" course/slides/handouts.py _build/course/slides

lab: notebooks
	"$(BIN)/jupyter" lab notebooks

notebooks: .venv/book-installed
	"$(BIN)/python" book/_tools/export.py notebooks

refresh: .venv/book-installed
	"$(BIN)/python" book/_tools/refresh.py $(NOTEBOOKS)

bench: .venv/test-installed
	PYTHONPATH=book/_tools "$(BIN)/python" -m benchmarks.run

pins: .venv/bin/uv
	"$(BIN)"/$(EXPORT) --group book --output-file requirements.txt
	echo "-r ../requirements.txt" > tests/requirements.txt
	"$(BIN)"/$(EXPORT) --group test | grep -vxFf requirements.txt >> tests/requirements.txt

# uv installs in seconds what takes pip minutes.
.venv/bin/uv:
	@"$(PYTHON)" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' 2>/dev/null || { \
	  echo "The book needs Python 3.11 to 3.14, but $(PYTHON) is $$("$(PYTHON)" --version 2>/dev/null || echo 'missing or too old')."; \
	  echo "Name another, as in: make book PYTHON=python3.12"; exit 1; } >&2
	"$(PYTHON)" -m venv --clear .venv
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check uv==0.13.15

.venv/book-installed: requirements.txt pyproject.toml src/benign_underfitting/__init__.py | .venv/bin/uv
	$(INSTALL) -r requirements.txt -e .
	touch $@

.venv/test-installed: tests/requirements.txt .venv/book-installed
	$(INSTALL) -r tests/requirements.txt
	touch $@
