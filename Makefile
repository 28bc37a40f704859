PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint bench

run: .venv/run.stamp
	$(BIN)/shockbook serve $(ARGS)

test: .venv/dev.stamp
	$(BIN)/pytest --numprocesses logical --dist worksteal $(ARGS)

quick: lint
	$(MAKE) test ARGS='-m "not slow" $(ARGS)'

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

bench: .venv/dev.stamp
	$(BIN)/python -m tests.benchmarks.scale $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Shockbook needs Python 3.11 or later. Try: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Shockbook. The first time takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/run.stamp
