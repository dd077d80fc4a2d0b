PYTHON ?= python3
BIN := .venv/bin
# The tests import torch before the plugin can set this. Spinning threads crawl on a busy machine.
export OMP_WAIT_POLICY ?= PASSIVE

.PHONY: install demo lint lint-page check test

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/spacy-temporal analyze assets/demo.txt

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

check: lint
	$(BIN)/pytest -m "not slow"

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

lint-page: node_modules/.package-lock.json
	npm run --silent lint
	npm run --silent types

test: lint lint-page
	$(BIN)/mypy
	$(BIN)/pytest
