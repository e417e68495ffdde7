PYTHON ?= python3
DATA ?= data
BIN := .venv/bin

.PHONY: demo test setup bench check-install

demo: .venv/.base
	$(BIN)/textsim dedupe assets/tickets.csv --id-column id -o demo.csv --report demo.html
	$(BIN)/textsim search assets/tickets.csv "I want my money back" -k 3
	@echo "The rows are in demo.csv. Open demo.html to see the groups and the near misses."

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

setup: .venv/.all

# One alone: make bench ONLY=encoding
bench: .venv/.peers
	$(BIN)/python -m benchmarks --data $(DATA) $(ONLY)

check-install:
	scripts/check_install.sh wheel
	scripts/check_install.sh git
	scripts/check_install.sh lowest

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[test,ru,dask]"
	touch $@

.venv/.all: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[distill,transformers,ru,dask,test]"
	touch $@

.venv/.peers: .venv/.all
	$(BIN)/pip install --quiet --editable ".[peers]"
	touch $@
