# Each target installs what it needs into .venv. Choose the Python with: make lab PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
PACKAGING := pyproject.toml $(wildcard jupyter/*)

.PHONY: lab

lab: .venv/installed
	$(BIN)/econkit lab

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
