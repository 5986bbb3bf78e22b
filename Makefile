PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: site diff serve test lint bench
.NOTPARALLEL:

site: .venv/installed
	$(BIN)/site-builder build

# Exit status 1 only says that something changed.
diff: .venv/installed
	$(BIN)/site-builder diff $(A) $(B) || test $$? -eq 1

serve: .venv/installed
	$(BIN)/site-builder serve

test: .venv/installed-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# For example: make bench ARGS="--ledger games.csv --odds odds.csv --only build"
bench: .venv/installed-bench
	$(BIN)/python -m compileall -q site_builder
	$(BIN)/python -m benchmarks $(ARGS)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(PIP) --editable '.[$*]'
	touch $@
