# The students' Makefile has `make lab`, and the rules that make .venv.
include econkit/publish/kit/Makefile

# The tests already use every core, so more BLAS threads would only compete.
ONE_THREAD := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 MKL_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1

.PHONY: colab hub test lint notebooks book bench

# Hundreds of kernels import econkit, so it is compiled once for them all.
test: lint
	$(BIN)/python -m compileall -q econkit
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
