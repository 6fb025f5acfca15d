PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable
# Tests start many processes, and each would otherwise compile the package again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-slow test-wheel test-git test-lowest bench lint lint-python docs lock

demo: .venv/.runtime
	$(BIN)/fourcounts demo

test: lint
	$(PYTEST) -m "not slow"

# Servers, clusters, killed processes and long end-to-end stories.
test-slow: .venv/.dev .venv/.oldest-duckdb
	$(PYTEST) -m slow

bench: .venv/.dev
	$(INSTALL) ".[dev,bench]"
	$(BIN)/python -m benchmarks.speed $(ARGS)

lint: .venv/.dev
	@$(MAKE) --no-print-directory --jobs 2 lint-python .venv/.sql-linted

lint-python:
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Only the files that changed since they last passed, unless something that they share did.
SQL_SHARED := .sqlfluff .venv/.dev $(wildcard sql/templates/*.sql tests/sql_lint/*.py)
.venv/.sql-linted: $(shell find sql -name '*.sql') $(SQL_SHARED)
	$(BIN)/sqlfluff lint --processes 0 $(if $(filter $(SQL_SHARED),$?),sql,$?)
	touch $@

# Each installs into a new environment of $(PYTHON), outside the clone. See docs/install.md.
test-wheel test-git test-lowest:
	$(PYTHON) -m tests.installation $(@:test-%=%)

# Rewrites the generated pages, and adds new public names to the pinned ones.
docs: .venv/.dev
	$(BIN)/python -m tests.generated_docs
	$(BIN)/python -m tests.release.surface

lock: .venv/.dev
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.dev: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) ".[dev]"
	touch $@ .venv/.runtime

# The oldest client that docs/warehouse.md promises. It has no wheel for later Pythons.
.venv/.oldest-duckdb: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-deps --only-binary :all: --target .venv/oldest-duckdb \
		"duckdb==1.1.0; python_version < '3.13'"
	touch $@
