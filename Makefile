# Each target installs what it needs into .venv. Choose the Python with: make lab PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
PACKAGING := pyproject.toml $(wildcard jupyter/*)

# The tests already use every core, so more BLAS threads would only compete.
ONE_THREAD := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 MKL_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1

.PHONY: colab hub lab test lint notebooks book bench

lab: .venv/installed
	$(BIN)/econkit lab

test: lint
	$(ONE_THREAD) $(BIN)/pytest --nbval --nbval-current-env --nbval-cell-timeout 120 \
		--numprocesses auto --dist loadfile

lint: .venv/installed-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: .venv/installed-test
	$(ONE_THREAD) $(BIN)/python tools/refresh_notebooks.py

book: .venv/installed-publish
	$(BIN)/econkit publish site

bench: .venv/bench/installed
	.venv/bench/bin/python -m benchmarks

# This needs Colab's Python, as in: make colab COLAB_PYTHON=/path/to/python3.13
COLAB_PYTHON ?= python3.13
colab: .venv/installed-test
	$(COLAB_PYTHON) -m venv --clear .venv/colab
	.venv/colab/bin/python -m pip install --quiet --no-deps --requirement tools/colab-versions.txt
	$(ONE_THREAD) $(BIN)/python -m tools.try_colab .venv/colab/bin/python

# This needs Node.js and npm, for JupyterHub's proxy.
hub: .venv/pyvenv.cfg
	$(BIN)/python -m venv .venv/hub
	.venv/hub/bin/python -m pip install --quiet '.[publish]' jupyterhub nbgitpuller playwright
	npm install --global --prefix .venv/hub configurable-http-proxy
	.venv/hub/bin/python -m benchmarks.hub

# An environment works only where it was made, so it is made again if the folder has moved.
ifneq ($(shell test -x $(BIN)/pip && grep -qF " $$(pwd -P)/.venv" .venv/pyvenv.cfg && echo here),here)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Python 3.11 or later is needed. Name one, as in: make lab PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: $(PACKAGING) .venv/pyvenv.cfg
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/installed-publish: $(PACKAGING) .venv/pyvenv.cfg
	$(BIN)/python -m pip install --editable '.[publish]'
	touch $@ .venv/installed

.venv/installed-test: $(PACKAGING) .venv/pyvenv.cfg
	$(BIN)/python -m pip install --editable '.[test]'
	touch $@ .venv/installed .venv/installed-publish

# The peers get an environment of their own, because nbgrader would add its menus to JupyterLab.
.venv/bench/installed: $(PACKAGING) .venv/pyvenv.cfg
	$(BIN)/python -m venv .venv/bench
	.venv/bench/bin/python -m pip install --editable '.[bench]'
	touch $@
