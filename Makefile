PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable

.PHONY: demo test bench lint docs lock
.PHONY: test-wheel test-git test-lowest

demo: .venv/.runtime
	$(BIN)/fourcounts demo

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

bench: .venv/.dev
	$(INSTALL) ".[dev,bench]"
	$(BIN)/python -m benchmarks.speed $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfluff lint sql
	$(BIN)/lint-imports

# Each installs into a new environment of $(PYTHON), outside the clone. See docs/install.md.
test-wheel test-git test-lowest:
	$(PYTHON) -m tests.installation $(@:test-%=%)

# Rewrites the generated pages.
docs: .venv/.dev
	$(BIN)/python -m tests.generated_docs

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
